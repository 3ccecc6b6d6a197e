"""gensim's calls take open files as well as paths, and compress by the ending."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from ._calls import is_path

# Each ending's module, which a Python may lack, and the bytes that begin its files.
CODECS = {".gz": ("gzip", b"\x1f\x8b"), ".bz2": ("bz2", b"BZh"), ".xz": ("lzma", b"\xfd7z")}


def reading(source: Any, mode: str = "rb", **how: Any) -> Any:
    if not is_path(source):
        return nullcontext(source)
    module, magic = CODECS.get(Path(source).suffix.lower(), ("io", b""))
    with open(source, "rb") as file:
        # Earlier releases saved models uncompressed, whatever the ending.
        module = module if file.read(len(magic)) == magic else "io"
    return import_module(module).open(source, mode, **how)


@contextmanager
def writing(target: Any) -> Iterator[IO[bytes]]:
    """A path is replaced whole, or not at all."""
    if not is_path(target):
        yield target
        return
    module, _ = CODECS.get(Path(target).suffix.lower(), ("", b""))
    path = Path(target).resolve()
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with open(partial, "wb") as file:
            with import_module(module).open(file, "wb") if module else nullcontext(file) as stream:
                yield stream
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def is_plain(target: Any) -> bool:
    return is_path(target) and Path(target).suffix.lower() not in CODECS


@contextmanager
def plain_path(target: Any) -> Iterator[Any]:
    """For a writer that needs an ordinary file."""
    if is_plain(target):
        yield target
        return
    with writing(target) as stream, TemporaryDirectory() as folder:
        yield (path := Path(folder, "vectors"))
        with open(path, "rb") as file:
            shutil.copyfileobj(file, stream)
