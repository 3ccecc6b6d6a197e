"""The one way from Python's tables and columns to named columns of plain values, in which None is missing."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from datetime import date
from glob import glob
from itertools import chain, repeat
from numbers import Number, Real
from pathlib import Path
from typing import Any

import numpy as np

from ._calls import is_path

ENDINGS = (".parquet", ".pq", ".feather", ".arrow", ".arrows")
# Hugging Face saves these beside its Arrow files.
METADATA = ("dataset_info.json", "state.json")
BATCH_ROWS = 4096
ROWS = (tuple, list, np.ndarray)


@dataclass
class Table:
    """Columns without names have their positions. A column that was given alone has its own name, or None."""

    names: list[Any]
    read: Callable[[Sequence[Any]], Iterable[Sequence[Any]]]
    is_column: bool = False
    index: Any = None  # pandas's labels for the rows

    def rows(self, names: Sequence[Any], keyword: str) -> Iterable[Sequence[Any]]:
        """Streams them, with cells that are not plain yet. A source that is an iterator gives its rows only once."""
        for name in names:
            if self.names.count(name) != 1:
                problem = "several columns" if name in self.names else "no column"
                raise ValueError(f"the table has {problem} named {name!r}; set {keyword} to one of {self.names}")
        return self.read(names)

    def columns(self, names: Sequence[Any], keyword: str) -> dict[Any, list[Any]]:
        rows = list(self.rows(names, keyword))
        return {name: [plain(row[at]) for row in rows] for at, name in enumerate(names)}


def plain(cell: Any) -> Any:
    if type(cell) is str or type(cell) is list:
        return cell
    cell = cell.as_py() if hasattr(cell, "as_py") else cell
    is_nan = isinstance(cell, (Number, np.generic)) and cell != cell
    if is_nan or type(cell).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return None
    return cell.decode() if isinstance(cell, bytes) else cell


def text_of(cell: Any) -> str:
    """A missing cell is empty. Whole numbers pass, since a reader turns a column of years into them."""
    if cell is None or isinstance(cell, str):
        return cell or ""
    if isinstance(cell, Real) and not isinstance(cell, bool) and float(cell).is_integer():
        return str(int(cell))
    raise TypeError(f"{cell!r:.60} is not text; give a column of strings")


def field_text(cell: Any) -> str:
    """Any cell, as a file of records would spell it. A date is ISO 8601, and a missing cell is empty."""
    if type(cell) is str:
        return cell
    if isinstance(cell := plain(cell), (bool, np.bool_)):
        return "true" if cell else "false"
    if isinstance(cell, date):
        return cell.isoformat().removesuffix("T00:00:00")
    if isinstance(cell, np.datetime64):
        return str(np.datetime_as_string(cell, "auto"))
    if isinstance(cell, (Mapping, *ROWS)):
        raise TypeError(f"{cell!r:.60} is several values, where a cell must be one; join them, or choose one")
    is_whole = isinstance(cell, (float, np.floating)) and float(cell).is_integer()
    return "" if cell is None else str(int(cell) if is_whole else cell)


def values(column: Any) -> Iterator[Any]:
    if isinstance(column, (bytes, Mapping)) or is_path(column):
        raise TypeError(
            f"{column!r:.60} is one value, where several are wanted; put it in a list, or read the file with pandas"
        )
    if isinstance(column, (set, frozenset)):
        raise TypeError("a set has no order, and here the order matters; give a list")
    if hasattr(type(column), "slice") and not declared_table(column):
        return sliced(column)
    return iter(column)


def sliced(column: Any) -> Iterator[Any]:
    """Arrow's and polars's columns are slow to give one cell at a time."""
    parts = (column.slice(start, BATCH_ROWS) for start in range(0, len(column), BATCH_ROWS))
    return chain.from_iterable(part.to_pylist() if hasattr(part, "to_pylist") else part.to_list() for part in parts)


def table_files(source: Any) -> list[Path]:
    """Of paths, globs or folders that hold nothing but Parquet and Arrow. Otherwise there are none."""
    files = []
    for given in map(os.fspath, paths_in(source)):
        for path in map(Path, [given] if os.path.exists(given) else sorted(glob(given)) or [given]):
            found = []
            for file in path.rglob("*") if path.is_dir() else [path]:
                if file.is_dir() or any(part[0] in "._" or part in METADATA for part in file.relative_to(path).parts):
                    continue
                if file.suffix.lower() not in ENDINGS:
                    return []
                found.append(file)
            files += sorted(found)
    return files


def paths_in(source: Any) -> list[Any]:
    """A list of strings is documents, so several files are named by Path objects or a glob."""
    if is_path(source):
        return [source]
    is_listed = isinstance(source, (list, tuple)) and all(isinstance(part, os.PathLike) for part in source)
    return list(source) if is_listed else []


def open_table(path: Path) -> Any:
    try:
        from pyarrow import dataset, ipc
    except ImportError as error:
        raise ImportError(f"{path}: reading it needs pyarrow; install that") from error
    with open(path, "rb") as file:
        layout = {b"PAR1": "parquet", b"ARRO": "feather"}.get(file.read(4))
    try:
        return dataset.dataset(str(path), format=layout) if layout else ipc.open_stream(str(path))
    except (ValueError, OSError) as error:
        raise ValueError(f"{path}: it is not a sound Parquet, Feather or Arrow file; save it again") from error


def index_of(source: Any) -> Any:
    return source.index if hasattr(source, "iloc") else None


def by_column(names: Iterable[Any], source: Any) -> Table:
    def read(wanted: Sequence[Any]) -> Any:
        columns = [source[name] for name in wanted]
        if len(lengths := {len(column) for column in columns if isinstance(column, Sized)}) > 1:
            raise ValueError(f"the columns' lengths differ, {sorted(lengths)}; give None for a missing value")
        indexes = [index for index in map(index_of, columns) if index is not None]
        if not all(index.equals(indexes[0]) for index in indexes):
            raise ValueError("the columns' indexes differ; join them in one DataFrame")
        return zip(*map(values, columns))

    return Table(list(names), read, index=index_of(source))


def declared_table(source: Any) -> Table | None:
    """If the source knows its columns without being read."""
    if hasattr(type(source), "scanner"):
        lazy = {"batch_size": BATCH_ROWS, "batch_readahead": 1, "fragment_readahead": 1}
        return Table(source.schema.names, lambda names: stacked(source.to_batches(columns=[*names], **lazy), names))
    if hasattr(type(source), "read_next_batch"):
        return Table(source.schema.names, lambda names: stacked(source, names))
    if hasattr(type(source), "columns") or hasattr(type(source), "column"):
        return by_column(source.schema.names if hasattr(type(source), "column") else source.columns, source)
    if isinstance(source, np.ndarray) and source.dtype.names:
        return by_column(source.dtype.names, source)
    if isinstance(source, np.ndarray) and source.ndim == 2:
        return by_column(range(source.shape[1]), source.T)
    return None


def stacked(tables: Iterable[Any], names: Sequence[Any]) -> Iterator[Any]:
    return chain.from_iterable(table_of(part).rows(names, "the column") for part in tables)


def table_of(source: Any, row_types: tuple[type, ...] = ROWS) -> Table:
    """Elements of the `row_types` are rows, and other sequences are cells."""
    if files := table_files(source):
        return Table(table_of(open_table(files[0])).names, lambda names: stacked(map(open_table, files), names))
    if isinstance(source, Mapping):
        if not all(isinstance(column, Iterable) and not isinstance(column, str) for column in source.values()):
            raise TypeError("a mapping must hold columns; give its keys() or its values()")
        source = {name: column if isinstance(column, Sized) else list(column) for name, column in source.items()}
        table = by_column(source, source)
        table.index = next((index for index in map(index_of, source.values()) if index is not None), None)
        return table
    if declared := declared_table(source):
        return declared
    first: Any = None
    elements, skipped = values(source), 0
    for element in elements:
        if (first := plain(element)) is not None:
            break
        skipped += 1
    elements = chain(repeat(None, skipped), [] if first is None else [first], elements)
    if part := None if isinstance(first, np.ndarray) else declared_table(first):
        return Table(part.names, lambda names: stacked(elements, names))
    if not isinstance(first, (Mapping, *row_types)):
        name = getattr(source, "name", None) or None
        return Table([name], lambda _: zip(elements), is_column=True, index=index_of(source))
    if isinstance(first, Mapping):
        records = [each for each in source if isinstance(each, Mapping)] if isinstance(source, list) else [first]
        names = list(dict.fromkeys(chain.from_iterable(records)))
    else:
        names = list(getattr(first, "_fields", range(len(first))))

    def fields(row: Any, wanted: Sequence[Any]) -> list[Any]:
        if isinstance(row, row_types) and len(row) == len(names):
            row = dict(zip(names, row))
        elif type(row) is not dict and not isinstance(row := {} if plain(row) is None else plain(row), Mapping):
            raise TypeError(f"a row is {row!r:.60}, but the first has the columns {names}; make them alike")
        return [*map(row.get, wanted)]

    return Table(names, lambda wanted: (fields(row, wanted) for row in elements), index=index_of(source))


def labelled_columns(table: Table) -> dict[Any, list[Any]]:
    """With pandas's index first, unless it only numbers the rows."""
    levels = [table.index.get_level_values(at) for at in range(getattr(table.index, "nlevels", 0))]
    labels = {level.name or "index": [*map(plain, level)] for level in levels if level.dtype.kind not in "iu"}
    return {**labels, **table.columns(table.names, "the column")}


def items_in(table: Table, column: Any = None) -> list[str]:
    """The named column, or else the only one with text. A column that is given alone goes before its index."""
    columns = labelled_columns(table)
    texts = [name for name, cells in columns.items() if any(isinstance(cell, str) for cell in cells)]
    if column is None and len(table.names) == 1 and (not texts or (table.is_column and table.names[0] in texts)):
        texts = table.names
    choices = texts if column is None else [name for name in columns if name == column]
    if len(choices) != 1:
        problem = f"{len(texts)} columns hold text" if column is None else f"there is no column {column!r}"
        raise ValueError(f"{problem}; pass the items alone, or set column to one of {list(columns)}")
    return [text_of(cell) for cell in columns[choices[0]]]


def unordered_table(rows: Any) -> Table:
    """For rows whose order means nothing, so that a set will do."""
    return table_of(sorted(rows, key=str) if isinstance(rows, (set, frozenset)) else rows)


def texts_of(items: Any, column: Any = None) -> list[str]:
    return items_in(unordered_table(items), column)
