"""Scores, comparisons and findings. Wherever runs are wanted, one will do, and each may be a path."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from . import _core
from ._archive import is_archive
from ._calls import ALL_WORDS, PathLike, is_path, run
from ._keyed_rows import Floats
from ._settings import settings_for, takes_settings
from ._tables import (
    declared_table,
    labelled_columns,
    plain,
    table_files,
    table_of,
    text_of,
    texts_of,
    unordered_table,
    values,
)
from .keyed_vectors import KeyedVectors
from .results import Result, scored_documents
from .training import Vectors, load, readable


def model_of(vectors: Any) -> _core.Model:
    if is_path(vectors) and not is_archive(vectors):
        return run(_core.load, os.fsencode(vectors), ALL_WORDS, False)
    vectors = load(vectors) if is_path(vectors) else getattr(vectors, "wv", vectors)
    if not hasattr(vectors, "index_to_key"):
        raise TypeError(f"a {type(vectors).__name__} is not vectors; put its rows in KeyedVectors with add_vectors")
    if not isinstance(vectors, KeyedVectors):
        theirs, vectors = vectors, KeyedVectors(0)
        vectors._assign(list(theirs.index_to_key), theirs.vectors)
        vectors.expandos = getattr(theirs, "expandos", {})
        if getattr(theirs, "bucket", 0):
            vectors.ngrams = _core.Ngrams(theirs.min_n, theirs.max_n, np.arange(theirs.bucket), theirs.vectors_ngrams)
    return vectors._without_missing()._model()  # type: ignore[no-any-return]


def models_of(runs: Any) -> list[_core.Model]:
    is_one = is_path(runs) or hasattr(runs, "index_to_key") or hasattr(runs, "wv") or declared_table(runs)
    models = []
    for each in [runs] if is_one else runs:
        models += run(_core.read_runs, os.fsencode(each)) if is_path(each) and os.path.isdir(each) else [model_of(each)]
    return models


def named_runs(runs: Mapping[Any, Any]) -> list[_core.PeriodRuns]:
    return [_core.PeriodRuns(str(name), models_of(each)) for name, each in runs.items()]


def sets_of(sets: Any, name: str) -> list[_core.NamedItems]:
    if isinstance(sets, Mapping):
        named = sets.items()
    elif table_files(sets) or (declared_table(sets) and not isinstance(sets, np.ndarray)):
        named = (table := table_of(sets)).columns(table.names, name).items()
    else:
        named = {f"{name} {at}": each for at, each in enumerate(values(sets), 1)}.items()
    # A table pads its shorter columns.
    return [_core.NamedItems(str(label), [text for text in texts_of(items) if text]) for label, items in named]


def pairs_of(poles: Any, name: str = "poles") -> list[tuple[str, str]]:
    table = unordered_table(poles)
    columns = table.columns(table.names, name) if len(table.names) == 2 else labelled_columns(table)
    if len(columns) != 2:
        raise ValueError(f'{name} must have two columns, not {len(columns)}, as in [("rich", "poor")]')
    names = ("positive", "negative") if {*columns} == {"positive", "negative"} else columns
    return [(text_of(positive), text_of(negative)) for positive, negative in zip(*(columns[name] for name in names))]


@takes_settings
def score(vectors: Any, **settings: Any) -> Result:
    """A row for each set in `analogies` and `pairs`, each of which is paths, or one set's rows."""
    forms = run(_core.score, model_of(vectors), settings_for("score", settings))
    return Result(forms, "analogies", "pairs", plots="score")


def cosine(vectors: Any, pairs: Any) -> Result:
    """A row for each pair of words, with `low` and `high` if the vectors have resamples."""
    return Result(run(_core.cosines, model_of(vectors), pairs_of(pairs, "pairs")), "pairs", plots="cosine")


def answers(forms: _core.Forms) -> Result:
    result = Result(forms, plots="cosine")
    result.clear()
    for answer in result.data["results"]:
        asked = {key: word for key, word in answer.items() if key != "neighbours"}
        for near in answer["neighbours"]:
            result.append({**asked, "neighbour": near["word"], **{key: near[key] for key in near if key != "word"}})
    return result


@takes_settings
def similar(vectors: Any, words: Any, **settings: Any) -> Result:
    """A row for each neighbour of each word. Resamples add `low`, `high`, and how often it `stays` in the top."""
    texts = texts_of([words] if isinstance(words, str) else words)
    return answers(run(_core.similar, model_of(vectors), texts, settings_for("similar", settings)))


@takes_settings
def analogy(vectors: Any, questions: Any, **settings: Any) -> Result:
    """A row for each answer to each question, which is three words: a is to b as c is to what?"""
    table = unordered_table(questions)
    if len(table.names) != 3:
        raise ValueError('each question must be three words, as in [("man", "king", "woman")]')
    words = [text_of(plain(cell)) for row in table.rows(table.names, "questions") for cell in row]
    return answers(run(_core.analogy, model_of(vectors), words, settings_for("analogy", settings)))


@takes_settings
def curve(corpus: Any, **settings: Any) -> Result:
    """A row for disjoint eighths, quarters and halves of the corpus, with their agreement and scores."""
    with readable(corpus, settings, "curve") as path:
        return Result(run(_core.curve, path, settings_for("curve", settings)), "sizes")


@takes_settings
def align(base: Any, other: Any, **settings: Any) -> Result:
    """Rotates `other` onto `base`, as the result's `vectors`. The rows are the words that moved most."""
    model, forms = run(_core.align, model_of(base), model_of(other), settings_for("align", settings))
    return Result(forms, "moved", vectors=Vectors._of(model), plots="cosine")


def average(runs: Any) -> Vectors:
    """The mean of the aligned runs, for the words that all have."""
    return Vectors._of(run(_core.average, models_of(runs)))


@takes_settings
def stability(runs: Any, **settings: Any) -> Result:
    """A row for each word, with the share of its neighbours that runs agree on; `data["overlap"]` is their mean."""
    return Result(run(_core.stability, models_of(runs), settings_for("stability", settings)), "words")


def wants_documents(items: Any, documents: bool) -> bool:
    if (items is None) != documents:
        raise TypeError("give either items, or a corpus and documents=True")
    return documents


@takes_settings
def embed(vectors: Any, items: Any = None, *, documents: bool = False, **settings: Any) -> Result:
    """A row for each item, or each document of `corpus`. `vectors` is their matrix, with NaN for one that has none."""
    if wants_documents(items, documents):
        return scored_documents(
            run(_core.embed_documents, models_of(vectors), settings_for("embed_documents", settings))
        )
    models, texts = models_of(vectors), texts_of(items, settings.pop("column", None))
    forms, rows = run(_core.embed, models, texts, settings_for("embed", settings))
    matrix: Floats = np.full((len(rows), models[0].matrix().shape[1]), np.nan, np.float32)
    for place, row in zip(matrix, rows):
        place[: len(row)] = row
    return Result(forms, "items", vectors=matrix)


@takes_settings
def associate(runs: Any, targets: Any, attributes: Any, **settings: Any) -> Result:
    """WEAT, for one or two lists of targets and two of attributes, by name or not. `data` has `effect_size` and `p`."""
    sets = sets_of(targets, "targets"), sets_of(attributes, "attributes")
    return Result(run(_core.associate, models_of(runs), *sets, settings_for("associate", settings)), "items")


@takes_settings
def axis(runs: Any, poles: Any, items: Any = None, *, documents: bool = False, **settings: Any) -> Result:
    """The place of each item, or each document of `corpus`. The first of each pair of poles is the positive one."""
    if wants_documents(items, documents):
        given = settings_for("axis_documents", settings)
        return scored_documents(run(_core.axis_documents, models_of(runs), pairs_of(poles), given))
    pairs, texts = pairs_of(poles), texts_of(items, settings.pop("column", None))
    return Result(run(_core.axis, models_of(runs), pairs, texts, settings_for("axis", settings)), "items")


@takes_settings
def compare(vectors: Any, corpus: PathLike, by: str, items: Any = None, **settings: Any) -> Result:
    """Do the groups of the kept field `by` use each item differently? Without items, it ranks the frequent words.

    `data["independent"]` says what the test took to be so.
    """
    texts = (
        [] if items is None else texts_of([items] if isinstance(items, str) else items, settings.pop("column", None))
    )
    if items is not None and not texts:
        raise ValueError("items is empty; leave it out to rank the frequent words")
    given = settings_for("compare", {"corpus": corpus, "by": by, **settings})
    return Result(run(_core.compare, model_of(vectors), texts, given), "items")


@takes_settings
def drift(periods: Mapping[Any, Any], words: Any = (), **settings: Any) -> Result:
    """The words that changed most between the periods, each of which maps to its runs."""
    return Result(run(_core.drift, named_runs(periods), texts_of(words), settings_for("drift", settings)), "words")


def methods(*steps: Any) -> tuple[str, str]:
    """A methods paragraph and its BibTeX, from vectors, their paths, and results."""
    records = []
    for step in steps:
        if isinstance(step, Result):
            records.append(json.dumps(step.data))
        elif is_path(step) and os.fspath(step).endswith(".json"):
            records.append(Path(step).read_text("utf-8-sig"))
        else:
            records += [model.report() for model in models_of(step)]
    return run(_core.methods, records)
