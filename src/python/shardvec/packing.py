"""From files or the caller's own documents to a pack."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, repeat
from math import inf
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import _core
from ._calls import Job, PathLike, run, run_unwatched, warn
from ._settings import as_texts, settings_for, takes_settings
from ._tables import ROWS, field_text, paths_in, plain, table_files, table_of, text_of, texts_of
from .results import Result

PRINTED_LIST = re.compile(r"""\[(['"].*['"])?\]""", re.DOTALL)
TOKENIZER_SETTINGS = "tokenizer tokenizer_rules keep_case numbers urls language abbreviations strip_markup join_lines"
# A document, and the text of its fields.
Record = tuple[Any, tuple[str, ...]]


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
        if (found := describe(path))["kind"] != "pack":
            raise ValueError(f"{os.fspath(path)}: it is not a pack; make one with shardvec.pack")
        totals = (found[name] for name in ("documents", "sentences", "tokens", "vocabulary"))
        return cls(Path(path).absolute(), *totals, notes=[])  # type: ignore[misc]

    def __iter__(self) -> Iterator[list[str]]:
        """Its sentences, as lists of tokens, as often as it is asked."""
        return self.read()

    def read(self, where: Any = ()) -> Iterator[list[str]]:
        """The sentences of the documents whose kept fields meet `where`."""
        return chain.from_iterable(iter(run(_core.SentenceReader, self, as_texts(where)).next, []))

    @takes_settings
    def phrases(self, output: PathLike, **settings: Any) -> Corpus:
        """A new pack, in which collocations such as new_york are single tokens."""
        return finished(output, run(_core.join_phrases, self, output, settings_for("phrases", settings)))

    @takes_settings
    def check(self, words: Any, **settings: Any) -> Result:
        """A row for each word, with its spelling and count here, and whether it is ok, rare or missing."""
        forms = run(_core.check_words, self, texts_of(words), settings_for("check", settings))
        return Result(forms, "words", plots="count")

    def counts(self, min_count: int = 1, where: Any = ()) -> dict[str, int]:
        """Most frequent first. `where` chooses documents by their kept fields."""
        return dict(run(_core.word_counts, self, min_count, as_texts(where)))


def records_in(source: Any, settings: dict[str, Any]) -> Iterator[Record]:
    """A list is a document's tokens, unless a field is named. Several fields are the lines of one document."""
    field = settings.pop("text_field", None)
    table = table_of(source, (tuple,) if field is None else ROWS)
    if field is None:
        field = table.names if len(table.names) == 1 else "text"
    texts = list(field) if isinstance(field, (list, tuple)) else [field]
    asked = settings_for("pack", {name: settings.get(name) for name in ("keep_field", "where")})
    columns = {str(name): name for name in table.names}
    fields = [columns.get(name, name) for name in _core.Packer.fields_of(asked)]
    if fields and table.is_column:
        raise ValueError(f"these documents have no field {fields[0]!r}; give a table, or dicts, with that column")
    if len(texts) == 1 and not fields:
        return zip(map(itemgetter(0), table.rows(texts, "text_field")), repeat(()))
    wanted = list(dict.fromkeys([*texts, *fields]))
    text_places, field_places = ([*map(wanted.index, names)] for names in (texts, fields))

    def record_of(row: Sequence[Any]) -> Record:
        document = row[0]
        if len(texts) > 1:
            document = "\n".join(filter(None, (text_of(plain(row[at])) for at in text_places))) or None
        return document, tuple(field_text(row[at]) for at in field_places)

    return map(record_of, table.rows(wanted, "text_field, keep_field or where" if fields else "text_field"))


def pack_records(
    source: Iterable[Record],
    output: PathLike,
    settings: dict[str, Any],
    *,
    only_tokens: bool = False,
    enough: float = inf,
) -> Corpus:
    """It stops reading soon after `enough` documents. A missing one keeps its row, as an empty one does."""
    missing = taken = 0

    def plain_records() -> Iterator[Record]:
        for document, fields in source:
            if type(document) is not list and type(document) is not str:
                document = plain(document)
                if isinstance(document, (Mapping, set, frozenset)) and not only_tokens:
                    raise TypeError(f"a document is {document!r:.60}, but must be a str or a list of tokens")
            yield document, fields

    def filled(records: Iterable[Record]) -> Iterator[Record]:
        nonlocal missing
        for record in records:
            if record[0] is None:
                missing += 1
                record = "" if are_texts else (), record[1]
            yield record

    records, ahead = plain_records(), []
    for record in records:
        ahead.append(record)
        if record[0] is not None:
            break
    else:
        raise ValueError("there are no documents; a generator can be read only once, so make it again")
    if are_texts := isinstance(ahead[-1][0], str) and not only_tokens:
        ahead += islice(records, 9)
        head = [document for document, _ in ahead if document is not None]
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
    records = filled(chain(ahead, records))
    with Job() as job:
        packer = _core.Packer(os.fsencode(output), settings_for("pack", settings), job.watch)
        try:
            # One batch is packed while the next is read.
            adding = job.start(lambda: 0)
            while taken < enough and (batch := _core.take_documents(records, are_texts)):
                taken += job.finish(adding)
                adding = job.start(packer.add, batch)
            job.finish(adding)
            summary = job.finish(job.start(packer.finish))
        finally:
            job.start(packer.close)
    return finished(output, summary, *[f"missing documents skipped: {missing}"] * (missing > 0))


def finished(output: PathLike, summary: _core.Summary, *more_notes: str) -> Corpus:
    documents, sentences, tokens, vocabulary, notes = summary.parts()
    # The library has warned of those of its own that need it.
    for note in more_notes:
        warn(note)
    return Corpus(Path(output).absolute(), documents, sentences, tokens, vocabulary, [*notes, *more_notes])


@takes_settings
def pack(source: Any, output: PathLike, **settings: Any) -> Corpus:
    """Packs a corpus in bounded memory, reading it once. If anything fails, `output` stays as it was.

    `source` is a path or a glob, a list of Path objects, a table, or any iterable of documents. A document is a string,
    which is tokenized, or a list of tokens, which are kept as they are. `text_field` names a table's columns of text,
    `keep_field` those to keep beside each document, and `where` tests any.
    """
    paths, tables = paths_in(source), table_files(source)
    if paths and not tables:
        summary = run(_core.pack, [*map(os.fsencode, paths)], os.fsencode(output), settings_for("pack", settings))
        return finished(output, summary)
    if any(os.path.exists(output) and path.samefile(output) for path in tables):
        raise ValueError(f"{os.fspath(output)}: it is an input too; name another output")
    return pack_records(records_in(source, settings), output, settings)


@takes_settings
def preview(source: Any, sentences: int = 20, **settings: Any) -> list[list[str]]:
    """The first sentences as `pack` would tokenize them. It reads only the start of the source."""
    if (paths := paths_in(source)) and not table_files(source):
        lines = run(_core.preview, [*map(os.fsencode, paths)], sentences, settings_for("preview", settings))
        return [line.split(" ") for line in lines]
    with TemporaryDirectory() as folder:
        start = pack_records(records_in(source, settings), Path(folder, "start.svp"), settings, enough=10 * sentences)
        return list(islice(start, sentences))


@takes_settings
def merge(parts: Iterable[PathLike], output: PathLike, **settings: Any) -> Corpus:
    """Joins packs, as if their sources had been packed together."""
    paths = [os.fsencode(part) for part in ([parts] if isinstance(parts, (str, os.PathLike)) else parts)]
    return finished(output, run(_core.merge, paths, output, settings_for("merge", settings)))


def describe(path: PathLike, verify: bool = False) -> dict[str, Any]:
    """What a pack, a checkpoint or a vector file holds. To verify is to check every checksum."""
    found: dict[str, Any] = json.loads(run_unwatched(_core.describe, os.fsencode(path), verify))
    return found
