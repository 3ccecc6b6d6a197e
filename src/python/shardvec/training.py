"""From a corpus to vectors, with the command line's settings."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import _core
from ._archive import is_archive
from ._calls import ALL_WORDS, PathLike, is_path, run
from ._keyed_rows import Floats, Key
from ._settings import WORD_LISTS, as_texts, names_files, settings_for, takes_settings
from ._tables import table_files, texts_of
from .keyed_vectors import KeyedVectors, refuse_unless_default
from .packing import pack

# Given to `train` again, these would replace the files of the run that they came from.
FILE_SETTINGS = "output format report save_counts save_context save_members save_classes checkpoint time_limit"


class Vectors(KeyedVectors):
    """What `train` and `load` give. Its arrays are the library's own, and stay valid after it is gone."""

    context: Floats | None = None
    tree: Floats | None = None
    positions: Floats | None = None
    _resampled: _core.Model | None = None

    @classmethod
    def _of(cls, model: _core.Model) -> Vectors:
        made = super()._of(model)
        tables = (model.context(), model.tree(), model.positions())
        made.context, made.tree, made.positions = (rows if len(rows) else None for rows in tables)
        if model.resamples():
            made._resampled = model
        return made

    @property
    def resamples(self) -> int:
        """How many models of random halves it has. The analyses use them for as long as the vectors are unchanged."""
        return self._resampled.resamples() if self._resampled else 0

    def resample(self, index: int) -> Vectors:
        """One of them, from 0: aligned, at length 1, and without the words that its half lacks."""
        if self._resampled is None or not 0 <= index < self.resamples:
            raise IndexError(f"there is no resample {index}, as there are {self.resamples}")
        return Vectors._of(self._resampled.resample(index))

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if self._resampled:
            with TemporaryDirectory() as folder:
                run(self._model().save, os.fsencode(path := Path(folder, "model.svv")), "")
                state["_resampled"] = path.read_bytes()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_resampled" in state:
            with TemporaryDirectory() as folder:
                (path := Path(folder, "model.svv")).write_bytes(state["_resampled"])
                self._resampled = load(path)._resampled

    @property
    def words(self) -> list[str]:
        return self.index_to_key

    @property
    def counts(self) -> Any:
        """By row. Most vector files hold none, and give None."""
        return self.expandos.get("count")

    @property
    def report(self) -> Any:
        """Of the training that made these vectors; for an average, of that step. None if nothing is known.

        `train(corpus, **report["settings"])` repeats the run. Where it wrote is under "files".
        """
        record = json.loads(self._report or "null")
        while record and record.get("keeps_run"):
            record = record["inputs"][-1]["record"]
        if settings := record and record.get("settings"):
            record["files"] = {name: settings.pop(name) for name in FILE_SETTINGS.split() if name in settings}
        return record

    def save(self, fname: PathLike, format: str = "") -> None:  # type: ignore[override]
        """In the format that the ending names. A .svv holds everything, and any other file gets a companion."""
        kept = self._without_missing()
        run(kept._model(kept.context, kept.tree).save, os.fsencode(fname), format)

    @classmethod
    def load(cls, fname: PathLike, mmap: str | None = None) -> Vectors:
        """From what `save` wrote."""
        refuse_unless_default("a .svv is mapped anyway", mmap=(mmap, None))
        return load(fname)

    def get_index(self, key: Key, default: int | None = None) -> int:
        """As in the commands, "New York" finds new_york if there is no such word."""
        if isinstance(key, str) and key not in self.key_to_index:
            key = next(filter(self.key_to_index.__contains__, _core.spellings_of(key)), key)
        return super().get_index(key, default)

    def __contains__(self, key: Any) -> bool:
        composes = self.ngrams is not None and isinstance(key, str) and self.ngrams.compose(key).size > 0
        return self.has_index_for(key) or composes

    def _no_vector(self, why: str) -> Floats:
        raise KeyError(why)


@contextmanager
def readable(corpus: Any, settings: dict[str, Any], call: str = "train") -> Iterator[bytes]:
    """A path that the library reads. Packing takes its own settings out of `settings`."""
    if is_path(corpus) and not table_files(corpus):
        yield os.fsencode(corpus)
        return
    settings_for(call, dict.fromkeys(settings))
    shared = {"threads": settings.get("threads")}
    own = {name for name, *_ in _core.settings_of("pack")} - {"min_count", "threads"}
    with TemporaryDirectory(dir=settings.get("temp_dir")) as folder:
        for_packing = {name: settings.pop(name) for name in own & settings.keys()}
        if field := settings.get("resample_by"):
            for_packing["keep_field"] = sorted({*as_texts(for_packing.get("keep_field") or ()), *as_texts(field)})
        yield os.fsencode(pack(corpus, Path(folder, "corpus.svp"), **for_packing, **shared))


@takes_settings
def train(corpus: Any, *, keep_context: bool = False, **settings: Any) -> Vectors:
    """Trains on a pack, or on anything that `pack` takes, which is then packed into a temporary file.

    Ctrl-C saves any checkpoint first, and the same call resumes it. A `time_limit` ends with TimeoutError.
    """
    given = {name: value for name, value in settings.items() if value is not None}
    listed = {name: texts_of(given[name]) for name in given.keys() & WORD_LISTS if not names_files(name, given[name])}
    if "where" in given:
        settings["where"] = given["where"] = [*map(os.fsdecode, as_texts(given["where"]))]
    settings.update(listed)
    with readable(corpus, settings) as path:
        vectors = Vectors._of(run(_core.train, path, settings_for("train", settings), keep_context, [], [], None))
    # The library knows lists only by temporary files, and has not seen the settings that packing took.
    if unseen := {name: given[name] for name in given.keys() - settings.keys()} | listed:
        record = json.loads(vectors._report)
        record["settings"].update(unseen)
        vectors._report = json.dumps(
            record, default=lambda value: value.tolist() if hasattr(value, "tolist") else str(value)
        )
    return vectors


@takes_settings
def estimate(corpus: Any, **settings: Any) -> Any:
    """The memory, disk and time that `train` would take, from a trial of two seconds."""
    with readable(corpus, settings, "estimate") as path:
        return json.loads(run(_core.estimate, path, settings_for("estimate", settings)))


def load(path: PathLike, limit: int | None = None) -> Vectors:
    """Reads any model, vector file, checkpoint or saved Python model, or only its first `limit` words."""
    if is_archive(path):
        state = KeyedVectors.load(path).__getstate__()
        state.update({name: state[name][:limit] for name in ("keys", "vectors")})
        state["attributes"] = {name: values[:limit] for name, values in state["attributes"].items()}
        vectors = Vectors(0)
        vectors.__setstate__(state)
        return vectors._without_missing()
    return Vectors._of(run(_core.load, os.fsencode(path), ALL_WORDS if limit is None else limit, False))
