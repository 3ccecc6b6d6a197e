"""The file that `save` writes: NumPy's .npz, with all that is not an array as JSON. Loading it runs no code."""

from __future__ import annotations

import io
import json
import os
import struct
import zipfile
from typing import IO, Any

import numpy as np

from ._calls import PathLike
from ._files import plain_path, reading, writing

VERSION = 1
HEADER = "shardvec"
# A zip member's own header: the lengths of its name and of its extra fields come last.
MEMBER_HEADER = struct.Struct("<26xHH")
# Only some versions of NumPy give this module types.
NPY: Any = np.lib.format


def write_aligned(file: IO[bytes], arrays: dict[str, Any]) -> None:
    """As numpy.savez, but each array starts on a cache line, so that it can be mapped and used in place."""
    padding_field, fields_bytes = 0xD935, 24
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            gap = -(file.tell() + MEMBER_HEADER.size + len(member.filename) + fields_bytes) % 64
            member.extra = struct.pack("<HH", padding_field, gap) + bytes(gap)
            with archive.open(member, "w", force_zip64=True) as stream:
                NPY.write_array(stream, array, allow_pickle=False)


def map_array(file: IO[bytes], member: zipfile.ZipInfo, mode: Any) -> Any:
    file.seek(member.header_offset)
    file.seek(sum(MEMBER_HEADER.unpack(file.read(MEMBER_HEADER.size))), os.SEEK_CUR)
    NPY.read_magic(file)
    shape, by_column, dtype = NPY.read_array_header_1_0(file)
    if member.compress_type != zipfile.ZIP_STORED or dtype.hasobject:
        raise ValueError("it cannot be mapped")
    if 0 in shape:
        return np.zeros(shape, dtype)
    return np.memmap(file, dtype, mode, file.tell(), shape, "F" if by_column else "C")


class Saved:
    """gensim's `save`. Its other arguments lay out a pickle's files, and this is always one file."""

    def _state(self) -> tuple[str, dict[str, Any]]:
        raise NotImplementedError

    def save(
        self,
        fname: PathLike | IO[bytes],
        separately: Any = None,
        sep_limit: int = 10 * 1024**2,
        ignore: Any = frozenset(),
        pickle_protocol: int = 4,
    ) -> None:
        """In shardvec's own format, which keeps all that training on needs. gensim does not read it."""
        if ignore:
            raise NotImplementedError(f"shardvec cannot honour ignore={ignore!r}; delete those attributes first")
        write_archive(fname, *self._state())


def write_archive(target: Any, kind: str, state: dict[str, Any]) -> None:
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
    with plain_path(target) as path, writing(path) as file:
        write_aligned(file, arrays)


def is_archive(path: PathLike) -> bool:
    if not (os.path.isfile(path) and zipfile.is_zipfile(path)):
        return False
    with zipfile.ZipFile(path) as archive:
        return f"{HEADER}.npy" in archive.namelist()


def read_archive(path: Any, mmap: str | None = None) -> tuple[str, dict[str, Any]]:
    if mmap not in (None, "r", "c"):
        raise NotImplementedError(f"shardvec cannot honour mmap={mmap!r}, as the file has checksums; use 'r' or 'c'")
    with reading(path) as file:
        if mmap and not isinstance(file, io.BufferedReader):
            raise ValueError(f"{path}: only an uncompressed file can be mapped; leave out mmap")
        try:
            arrays = np.load(file, allow_pickle=False)

            def fill_in(part: dict[str, Any]) -> Any:
                if "$array" not in part:
                    return part
                array = part["$array"]
                return map_array(file, arrays.zip.getinfo(f"{array}.npy"), mmap) if mmap else arrays[array]

            header = json.loads(arrays[HEADER].tobytes(), object_hook=fill_in)
        except (zipfile.BadZipFile, LookupError, ValueError, EOFError, struct.error) as error:
            raise ValueError(
                f"{path}: it is damaged, or shardvec's save() did not write it. Read a vector file with "
                "load_word2vec_format; export a model of gensim's with its save_word2vec_format"
            ) from error
    if header["version"] > VERSION:
        raise ValueError(f"{path}: a newer shardvec wrote it; upgrade to read it")
    return header["kind"], header["state"]
