"""From files or the caller's own documents to a pack."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import _core
from ._calls import Job, PathLike, run, run_unwatched, warn
from ._settings import settings_for, takes_settings
from ._tables import ROWS, paths_in, plain, table_files, table_of, text_of, texts_of, values
from .results import Result

PRINTED_LIST = re.compile(r"""\[(['"].*['"])?\]""", re.DOTALL)
TOKENIZER_SETTINGS = "tokenizer tokenizer_rules keep_case numbers urls language abbreviations"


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

    @classmethod
    def open(cls, path: PathLike) -> Corpus:
        """A pack that was made earlier."""
        _core.SentenceReader(path)
        found = describe(path)
        totals = (found[name] for name in ("documents", "sentences", "tokens", "vocabulary"))
        return cls(Path(path).absolute(), *totals, notes=[])  # type: ignore[misc]

    def __iter__(self) -> Iterator[list[str]]:
        """Its sentences, as lists of tokens, as often as it is asked."""
        return chain.from_iterable(iter(_core.SentenceReader(self).next, []))

    @takes_settings
    def phrases(self, output: PathLike, **settings: Any) -> Corpus:
        """A new pack, in which collocations such as new_york are single tokens."""
        return finished(output, run(_core.join_phrases, self, output, settings_for("phrases", settings)))

    @takes_settings
    def check(self, words: Any, **settings: Any) -> Result:
        """A row for each word, with its spelling and count here, and whether it is ok, rare or missing."""
        forms = run(_core.check_words, self, texts_of(words), settings_for("check", settings))
        return Result(forms, "words", plots="count")

    def counts(self, min_count: int = 1) -> dict[str, int]:
        """Most frequent first."""
        return dict(run_unwatched(_core.word_counts, os.fsencode(self), min_count, []))


def documents_in(source: Any, field: Any) -> Iterator[Any]:
    """A list is a document's tokens, unless a field is named. Several fields are the lines of one document."""
    table = table_of(source, (tuple,) if field is None else ROWS)
    if field is None:
        field = table.names if len(table.names) == 1 else "text"
    fields = list(field) if isinstance(field, (list, tuple)) else [field]
    rows = table.rows(fields, "text_field")
    if len(fields) == 1:
        return map(itemgetter(0), rows)
    return ("\n".join(filter(None, (text_of(plain(cell)) for cell in row))) or None for row in rows)


def pack_documents(
    source: Iterable[Any], output: PathLike, settings: dict[str, Any], *, only_tokens: bool = False
) -> Corpus:
    missing = 0

    def present() -> Iterator[Any]:
        nonlocal missing
        for document in values(source):
            if type(document) is not list and type(document) is not str:
                document = plain(document)
                if isinstance(document, (Mapping, set, frozenset)) and not only_tokens:
                    raise TypeError(f"a document is {document!r:.60}, but must be a str or a list of tokens")
            if document is None:
                missing += 1
            else:
                yield document

    documents = present()
    head = list(islice(documents, 1))
    if not head:
        raise ValueError("there are no documents; a generator can be read only once, so make it again")
    if are_texts := isinstance(head[0], str) and not only_tokens:
        head += islice(documents, 9)
        if all(isinstance(text, str) and PRINTED_LIST.fullmatch(text) for text in head):
            raise ValueError(
                f"the documents are lists of tokens that became text, as in {head[0]!r:.60}; "
                "read each back with ast.literal_eval"
            )
    else:
        if unusable := [name for name in TOKENIZER_SETTINGS.split() if settings.get(name) not in (None, "whitespace")]:
            raise ValueError(
                f"{unusable[0]} is for text, and lists of tokens are kept as given; join them into strings"
            )
        settings = {**settings, "tokenizer": "whitespace"}
    documents = chain(head, documents)
    with Job() as job:
        packer = _core.Packer(os.fsencode(output), settings_for("pack", settings), job.watch)
        try:
            # One batch is packed while the next is read.
            adding = job.start(lambda: None)
            while batch := _core.take_documents(documents, are_texts):
                job.finish(adding)
                adding = job.start(packer.add, batch)
            job.finish(adding)
            summary = job.finish(job.start(packer.finish))
        finally:
            job.start(packer.close)
    return finished(output, summary, *[f"missing documents skipped: {missing}"] * (missing > 0))


def finished(output: PathLike, summary: _core.Summary, *more_notes: str) -> Corpus:
    documents, sentences, tokens, vocabulary, notes = summary.parts()
    for note in (notes := [*notes, *more_notes]):
        warn(note)
    return Corpus(Path(output).absolute(), documents, sentences, tokens, vocabulary, notes)


@takes_settings
def pack(source: Any, output: PathLike, **settings: Any) -> Corpus:
    """Packs a corpus in bounded memory, reading it once. If anything fails, `output` stays as it was.

    `source` is a path or a glob, a list of Path objects, a table, or any iterable of documents. A document is a string,
    which is tokenized, or a list of tokens, which are kept as they are. `text_field` names a table's columns of text.
    """
    paths, tables = paths_in(source), table_files(source)
    if paths and not tables:
        summary = run(_core.pack, [*map(os.fsencode, paths)], os.fsencode(output), settings_for("pack", settings))
        return finished(output, summary)
    if any(os.path.exists(output) and path.samefile(output) for path in tables):
        raise ValueError(f"{os.fspath(output)}: it is an input too; name another output")
    return pack_documents(documents_in(source, settings.pop("text_field", None)), output, settings)


@takes_settings
def preview(source: Any, sentences: int = 20, **settings: Any) -> list[list[str]]:
    """The first sentences as `pack` would tokenize them. It reads only the start of the source."""
    if (paths := paths_in(source)) and not table_files(source):
        lines = run(_core.preview, [*map(os.fsencode, paths)], sentences, settings_for("preview", settings))
        return [line.split(" ") for line in lines]
    documents = documents_in(source, settings.pop("text_field", None))
    with TemporaryDirectory() as folder:
        return list(
            islice(pack_documents(islice(documents, 50 * sentences), Path(folder, "start.svp"), settings), sentences)
        )


@takes_settings
def merge(parts: Iterable[PathLike], output: PathLike, **settings: Any) -> Corpus:
    """Joins packs, as if their sources had been packed together."""
    paths = [os.fsencode(part) for part in ([parts] if isinstance(parts, (str, os.PathLike)) else parts)]
    return finished(output, run(_core.merge, paths, output, settings_for("merge", settings)))


def describe(path: PathLike, verify: bool = False) -> dict[str, Any]:
    """What a pack, a checkpoint or a vector file holds. To verify is to check every checksum."""
    found: dict[str, Any] = json.loads(run_unwatched(_core.describe, os.fsencode(path), verify))
    return found
