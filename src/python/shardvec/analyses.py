"""Scores, comparisons and findings. Wherever runs are wanted, one will do, and each may be a path."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _core
from ._calls import is_path, run, settings_for, takes_settings
from .keyed_vectors import ALL_WORDS, Floats, KeyedVectors
from .packing import Present
from .training import Vectors


class Result(list[dict[str, Any]]):
    """The main table's rows, as `pandas.DataFrame` takes them. `data` is all that the command's --json prints."""

    vectors: Any = None

    def __init__(self, document: str, *tables: str, text: str = "", html: str = "") -> None:
        self.data: dict[str, Any] = json.loads(document)
        self.text, self.html = text, html
        super().__init__(row for table in tables for row in self.data.get(table, ()))

    def __str__(self) -> str:
        return self.text or super().__str__()


def result_of(forms: _core.Forms, table: str) -> Result:
    return Result(forms.json, table, text=forms.text, html=forms.html)


def model_of(vectors: Any) -> _core.Model:
    if is_path(vectors):
        return run(_core.load, os.fsencode(vectors), ALL_WORDS)
    vectors = getattr(vectors, "wv", vectors)
    if isinstance(vectors, KeyedVectors):
        return vectors._model()
    ours = KeyedVectors(0)
    ours._assign(list(vectors.index_to_key), vectors.vectors)
    return ours._model()


def models_of(runs: Any) -> list[_core.Model]:
    is_one = is_path(runs) or hasattr(runs, "index_to_key") or hasattr(runs, "wv")
    return [model_of(each) for each in ([runs] if is_one else runs)]


def texts_of(items: Iterable[Any]) -> list[str]:
    if isinstance(items, str):
        raise TypeError(f"'{items}' is one string, where a list of items is wanted; put it in a list")
    return ["" if Present.is_missing(item) else str(item) for item in items]


def sets_of(sets: Any, name: str) -> list[tuple[str, list[str]]]:
    named = sets.items() if isinstance(sets, Mapping) else ((f"{name} {at}", each) for at, each in enumerate(sets, 1))
    return [(str(label), texts_of(items)) for label, items in named]


@takes_settings
def score(vectors: Any, **settings: Any) -> Result:
    """A row for each set in `analogies` and `pairs`."""
    return Result(run(_core.score, model_of(vectors), settings_for("score", settings)), "analogies", "pairs")


@takes_settings
def align(base: Any, other: Any, **settings: Any) -> Result:
    """Rotates `other` onto `base`, as the result's `vectors`. The rows are the words that moved most."""
    model, document = run(_core.align, model_of(base), model_of(other), settings_for("align", settings))
    result = Result(document, "moved")
    result.vectors = Vectors._of(model)
    return result


def average(runs: Any) -> Vectors:
    """The mean of the aligned runs, for the words that all have."""
    return Vectors._of(run(_core.average, models_of(runs)))


@takes_settings
def stability(runs: Any, **settings: Any) -> Result:
    """A row for each word, with the share of its neighbours that runs agree on; `data["overlap"]` is their mean."""
    return result_of(run(_core.stability, models_of(runs), settings_for("stability", settings)), "words")


@takes_settings
def embed(vectors: Any, items: Iterable[str], **settings: Any) -> Result:
    """A row for each item, saying how its vector was made. `vectors` is their matrix, with NaN for an item without."""
    model = model_of(vectors)
    forms, rows = run(_core.embed, model, texts_of(items), settings_for("embed", settings))
    matrix: Floats = np.full((len(rows), model.matrix().shape[1]), np.nan, np.float32)
    for place, row in zip(matrix, rows):
        place[: len(row)] = row
    result = result_of(forms, "items")
    result.vectors = matrix
    return result


@takes_settings
def predict(runs: Any, rated: Iterable[str], ratings: Any, new_items: Iterable[str] = (), **settings: Any) -> Result:
    """Cross-validated ridge regression, with a row for each target.

    `ratings` has a number or NaN for each of the `rated` items: one column of them, or a table or mapping of columns.
    """
    is_table = isinstance(ratings, Mapping) or hasattr(ratings, "columns")
    columns = ratings.items() if is_table else [(getattr(ratings, "name", None) or "rating", ratings)]
    targets = [
        (str(name), [math.nan if Present.is_missing(value) else float(value) for value in column])
        for name, column in columns
    ]
    arguments = models_of(runs), texts_of(rated), targets, texts_of(new_items)
    return result_of(run(_core.predict, *arguments, settings_for("predict", settings)), "targets")


@takes_settings
def associate(runs: Any, targets: Any, attributes: Any, **settings: Any) -> Result:
    """WEAT, for one or two lists of targets and two of attributes, by name or not. `data` has `effect_size` and `p`."""
    sets = sets_of(targets, "targets"), sets_of(attributes, "attributes")
    return result_of(run(_core.associate, models_of(runs), *sets, settings_for("associate", settings)), "items")


@takes_settings
def axis(runs: Any, poles: Iterable[tuple[str, str]], items: Iterable[str], **settings: Any) -> Result:
    """Each item's place between the poles. The first of each pair is the positive one."""
    pairs = [(positive, negative) for positive, negative in map(texts_of, poles)]
    return result_of(run(_core.axis, models_of(runs), pairs, texts_of(items), settings_for("axis", settings)), "items")


@takes_settings
def drift(periods: Mapping[Any, Any], words: Iterable[str] = (), **settings: Any) -> Result:
    """The words that changed most between the periods, each of which maps to its runs."""
    named = [(str(name), models_of(runs)) for name, runs in periods.items()]
    return result_of(run(_core.drift, named, texts_of(words), settings_for("drift", settings)), "words")


def methods(*steps: Any) -> tuple[str, str]:
    """A methods paragraph and its BibTeX, from trained vectors and results."""
    records = [
        json.dumps(step.data) if isinstance(step, Result) else getattr(step, "wv", step)._report for step in steps
    ]
    return run(_core.methods, records)
