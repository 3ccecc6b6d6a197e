"""The file that `save` writes: NumPy's .npz, with all that is not an array as JSON. Loading it runs no code."""

from __future__ import annotations

import json
import os
import uuid
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from ._calls import PathLike

VERSION = 1
HEADER = "shardvec"


def write_archive(path: PathLike, kind: str, state: dict[str, Any]) -> None:
    arrays: dict[str, Any] = {}

    def set_aside(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"{os.fspath(path)}: cannot save {value!r}; use strings and numbers, or pickle the object")
        if value.dtype == object:
            return value.tolist()
        arrays[name := f"array{len(arrays)}"] = value
        return {"$array": name}

    header = json.dumps({"version": VERSION, "kind": kind, "state": state}, default=set_aside)
    arrays[HEADER] = np.frombuffer(header.encode(), np.uint8)
    target = Path(path).resolve()
    partial = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with open(partial, "wb") as file:
            np.savez(file, **arrays)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def read_archive(path: PathLike) -> tuple[str, dict[str, Any]]:
    name = os.fspath(path)
    with open(path, "rb") as file:
        try:
            arrays = np.load(file, allow_pickle=False)
            header = json.loads(
                arrays[HEADER].tobytes(), object_hook=lambda part: arrays[part["$array"]] if "$array" in part else part
            )
        except (zipfile.BadZipFile, LookupError, ValueError, EOFError) as error:
            raise ValueError(
                f"{name}: it is damaged, or shardvec's save() did not write it. Read a vector file with "
                "load_word2vec_format; export a model of gensim's with its save_word2vec_format"
            ) from error
    if header["version"] > VERSION:
        raise ValueError(f"{name}: a newer shardvec wrote it; upgrade to read it")
    return header["kind"], header["state"]
