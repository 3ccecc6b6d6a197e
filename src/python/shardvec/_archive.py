"""What gensim's classes save: a model file, with the rest of their state attached to it. Loading runs no code.

The attachment is NumPy's .npz, with all that is not an array as JSON. Release 1.1 saved that alone, as is still done
for what is no model: one with no words yet, or with values that are not finite float32.
"""

from __future__ import annotations

import io
import json
import os
import shutil
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from tempfile import NamedTemporaryFile
from typing import IO, Any

import numpy as np

from . import _core
from ._calls import ALL_WORDS, PathLike, run
from ._files import plain_path, reading, writing

VERSION = 1
HEADER = "shardvec"
MODEL_MAGIC = b"\x89SVVEC"
# Where the tables of a model file go in the state.
TABLES = {"vectors": "matrix", "context": "context", "syn1neg": "context", "syn1": "tree"}


class Saved:
    """gensim's `save`. Its other arguments lay out a pickle's files, and this is always one file."""

    lifecycle_events: Sequence[dict[str, Any]] = ()

    def _state(self) -> tuple[str, dict[str, Any]]:
        raise NotImplementedError

    def add_lifecycle_event(self, event_name: str, log_level: int = 20, **event: Any) -> None:
        """Notes it in `lifecycle_events`, which is saved. Training notes nothing there."""
        self.lifecycle_events = [*self.lifecycle_events, {**event, "event": event_name}]

    def save(
        self,
        fname: PathLike | IO[bytes],
        separately: Any = None,
        sep_limit: int = 10 * 1024**2,
        ignore: Any = frozenset(),
        pickle_protocol: int = 4,
    ) -> None:
        """As a model file, which every command reads, with all that training on needs. gensim does not read it."""
        if ignore:
            raise NotImplementedError(f"shardvec cannot honour ignore={ignore!r}; delete those attributes first")
        kind, state = self._state()
        words: Any = getattr(self, "wv", self)
        parts = [state, state.get("wv", state)]
        tables = {
            name: rows
            for part in parts
            for name in TABLES
            if (rows := part.get(name)) is not None and rows.dtype == np.float32 and len(rows) == len(words)
        }
        model = None
        if "vectors" in tables:
            rest, inner = (
                {name: None if name in {*tables, "ngrams"} else value for name, value in part.items()} for part in parts
            )
            attachment = packed(kind, {**rest, "wv": inner} if "wv" in state else rest)
            with suppress(ValueError):
                model = words._model(tables.get("syn1neg", tables.get("context")), tables.get("syn1"), attachment)
        with plain_path(fname) as path:
            if model is None:
                with writing(path) as file:
                    file.write(packed(kind, state))
            else:
                run(model.save, os.fsencode(path), "svv")


def packed(kind: str, state: dict[str, Any]) -> bytes:
    arrays: dict[str, Any] = {}

    def set_aside(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"cannot save {value!r}; use strings and numbers, or pickle the object")
        if value.dtype == object:
            return value.tolist()
        arrays[name := f"array{len(arrays)}"] = value
        return {"$array": name}

    header = json.dumps({"version": VERSION, "kind": kind, "state": state}, default=set_aside)
    arrays[HEADER] = np.frombuffer(header.encode(), np.uint8)
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()


def unpacked(file: IO[bytes], name: object) -> tuple[str, dict[str, Any]]:
    try:
        arrays = np.load(file, allow_pickle=False)
        header = json.loads(
            arrays[HEADER].tobytes(), object_hook=lambda part: arrays[part["$array"]] if "$array" in part else part
        )
    except (zipfile.BadZipFile, LookupError, ValueError, EOFError) as error:
        raise ValueError(
            f"{name}: it is damaged, or this class's save() did not write it. Read a vector file with shardvec.load; "
            "export a model of gensim's with its save_word2vec_format"
        ) from error
    if header["version"] > VERSION:
        raise ValueError(f"{name}: a newer shardvec wrote it; upgrade to read it")
    return header["kind"], header["state"]


def is_archive(path: PathLike) -> bool:
    """Whether only Python can read it."""
    if not (os.path.isfile(path) and zipfile.is_zipfile(path)):
        return False
    with open(path, "rb") as file, zipfile.ZipFile(path) as archive:
        return file.read(2) == b"PK" and f"{HEADER}.npy" in archive.namelist()


def read_archive(path: Any, mmap: str | None = None) -> tuple[str, dict[str, Any]]:
    """A model file is always mapped, and changes never reach it."""
    if mmap not in (None, "r", "c"):
        raise NotImplementedError(f"shardvec cannot honour mmap={mmap!r}, as the file has checksums; use 'r' or 'c'")
    with reading(path) as file:
        start = file.tell()
        is_model = file.read(len(MODEL_MAGIC)) == MODEL_MAGIC
        file.seek(start)
        if not is_model:
            return unpacked(file, path)
        if isinstance(file, io.BufferedReader) and file is not path:
            model = run(_core.load, os.fsencode(path), ALL_WORDS, True)
        else:
            with NamedTemporaryFile() as plain:
                shutil.copyfileobj(file, plain)
                plain.flush()
                model = run(_core.load, os.fsencode(plain.name), ALL_WORDS, True)
    if model.attachment():
        kind, state = unpacked(io.BytesIO(model.attachment()), path)
    else:
        kind, state = "KeyedVectors", {"keys": model.words(), "vectors": None, "attributes": {"count": model.counts()}}
    words = state.get("wv", state)
    for part in (state, words):
        tables = {name: getattr(model, TABLES[name])() for name in part.keys() & TABLES if part[name] is None}
        part.update({name: rows for name, rows in tables.items() if len(rows)})
    words.update(ngrams=model.ngrams(), report=model.report())
    return kind, state
