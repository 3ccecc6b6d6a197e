"""From files or the caller's own documents to a pack."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from glob import glob
from itertools import chain
from pathlib import Path
from typing import Any

from . import _core
from ._calls import Job, PathLike, is_path, run, run_unwatched, settings_for, takes_settings, warn

TABLE_FORMATS = {".parquet": "parquet", ".pq": "parquet", ".feather": "feather", ".arrow": "feather"}
# Documents in memory are past these steps.
FILE_SETTINGS = (
    "where include exclude input_format join_lines strip_markup no_header no_quotes short_rows skip_bad encoding"
)
TOKENIZER_SETTINGS = "tokenizer keep_case numbers urls language abbreviations"


@dataclass(frozen=True)
class Corpus:
    """A pack, which goes wherever a path does. `notes` count whatever was dropped or repaired."""

    path: Path
    documents: int
    sentences: int
    tokens: int
    vocabulary: int
    notes: list[str]

    def __fspath__(self) -> str:
        return str(self.path)

    def counts(self, min_count: int = 1) -> dict[str, int]:
        """Most frequent first."""
        return dict(run_unwatched(_core.word_counts, os.fsencode(self), min_count))


def paths_in(source: Any) -> list[PathLike]:
    """A list of strings is documents, so several files are named by Path objects or a glob."""
    if is_path(source):
        return [source]
    is_listed = isinstance(source, (list, tuple)) and all(isinstance(part, os.PathLike) for part in source)
    return list(source) if is_listed else []


def matches_of(path: str) -> list[str]:
    return [path] if os.path.exists(path) else sorted(glob(path)) or [path]


def table_format(path: PathLike) -> str | None:
    return TABLE_FORMATS.get(Path(path).suffix.lower())


def arrow_values(column: Any) -> Iterator[Any]:
    step = 4096
    for start in range(0, len(column), step):
        yield from column.slice(start, step).to_pylist()


def table_column(paths: list[PathLike], name: str) -> Iterator[Any]:
    try:
        from pyarrow import dataset
    except ImportError as error:
        raise ImportError(f"{os.fspath(paths[0])}: reading it needs pyarrow; install that") from error
    tables = [dataset.dataset(os.fspath(path), format=table_format(path)) for path in paths]
    for path, table in zip(paths, tables):
        if name not in table.schema.names:
            raise ValueError(
                f"{os.fspath(path)}: it has no column '{name}'; set text_field to one of {table.schema.names}"
            )
    for table in tables:
        for batch in table.to_batches(columns=[name], batch_size=4096, batch_readahead=1, fragment_readahead=1):
            yield from batch.column(0).to_pylist()


class Present:
    """The documents that are not None, NaN or pandas's NA, as empty cells become. It counts the others."""

    def __init__(self, source: Iterable[Any]) -> None:
        self.source = source
        self.missing = 0

    def __iter__(self) -> Iterator[Any]:
        for document in self.source:
            if type(document) is list or isinstance(document, str) or not self.is_missing(document):
                yield document
            else:
                self.missing += 1

    @staticmethod
    def is_missing(value: Any) -> bool:
        return value is None or (isinstance(value, float) and value != value) or type(value).__name__ == "NAType"


def documents_in(source: Any, field: str | None) -> Any:
    if isinstance(source, Mapping):
        raise TypeError("a mapping would give its keys as the documents; give its values(), or one of them")
    if hasattr(source, "columns") and hasattr(source, "shape") and field:
        source, field = source[field], None
    elif hasattr(source, "columns"):
        raise TypeError("a table has several columns; give the one with the text, or name it in text_field")
    if hasattr(source, "to_pylist"):
        return arrow_values(source)
    return (record[field] for record in source) if field else source


def pack_documents(
    source: Iterable[Any], output: PathLike, settings: dict[str, Any], *, only_tokens: bool = False
) -> Corpus:
    present = Present(source)
    documents = iter(present)
    first = next(documents, None)
    if first is None:
        raise ValueError("there are no documents; a generator can be read only once, so make it again")
    if isinstance(first, (dict, bytes)):
        raise TypeError("each document must be a str or a list of tokens; decode bytes, or name a record's text_field")
    are_texts = isinstance(first, str) and not only_tokens
    if not are_texts:
        if unusable := [name for name in TOKENIZER_SETTINGS.split() if settings.get(name) not in (None, "whitespace")]:
            raise ValueError(
                f"{unusable[0]} is for text, and lists of tokens are kept as given; join them into strings"
            )
        settings = {**settings, "tokenizer": "whitespace"}
    documents = chain([first], documents)
    with Job() as job:
        packer = _core.Packer(os.fsencode(output), settings_for("pack", settings), job.watch)
        try:
            # One batch is packed while the next is read.
            adding = job.start(lambda: None)
            while batch := _core.take_documents(documents, are_texts):
                job.finish(adding)
                adding = job.start(packer.add, batch)
            job.finish(adding)
            *totals, notes = job.finish(job.start(packer.finish))
        finally:
            job.start(packer.close)
    if present.missing:
        notes.append(f"missing documents skipped: {present.missing}")
    return finished(output, totals, notes)


def finished(output: PathLike, totals: list[int], notes: list[str]) -> Corpus:
    for note in notes:
        warn(note)
    documents, sentences, tokens, vocabulary = totals
    return Corpus(Path(output).absolute(), documents, sentences, tokens, vocabulary, notes)


@takes_settings
def pack(source: Any, output: PathLike, **settings: Any) -> Corpus:
    """Packs a corpus in bounded memory, reading it once. If anything fails, `output` stays as it was.

    `source` is a path or a glob, a list of Path objects, or any iterable of documents. A document is a string, which is
    tokenized, or a list of tokens, which are kept as they are. `text_field` names the text of records, or the column of
    a table or of Parquet and Feather files.
    """
    paths = paths_in(source)
    if paths and not all(map(table_format, paths)):
        *totals, notes = run(
            _core.pack, [*map(os.fsencode, paths)], os.fsencode(output), settings_for("pack", settings)
        )
        return finished(output, totals, notes)
    field = settings.pop("text_field", None)
    if unusable := [name for name in FILE_SETTINGS.split() if settings.get(name)]:
        raise ValueError(f"{unusable[0]} is for text files; prepare the documents in Python instead")
    paths = [match for path in paths for match in matches_of(os.fspath(path))]
    if any(os.path.exists(output) and os.path.samefile(path, output) for path in paths):
        raise ValueError(f"{os.fspath(output)}: it is an input too; name another output")
    return pack_documents(
        table_column(paths, field or "text") if paths else documents_in(source, field), output, settings
    )


def describe(path: PathLike, verify: bool = False) -> dict[str, Any]:
    """What a pack, a checkpoint or a vector file holds. To verify is to check every checksum."""
    found: dict[str, Any] = json.loads(run_unwatched(_core.describe, os.fsencode(path), verify))
    return found
