"""From keywords to the library's settings, whose one declaration also gives each call's signature and help."""

from __future__ import annotations

import csv
import inspect
import io
import os
import re
import shutil
import textwrap
import weakref
import zlib
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, TypeVar

import numpy as np

from . import _core
from ._calls import is_path, pack_path
from ._files import writing
from ._tables import field_text, plain, texts_of, unordered_table

Function = TypeVar("Function", bound=Callable[..., Any])

# Functions whose settings the library lists under another name.
CALLS = {"phrases": "join_phrases", "check": "check_words", "preview": "pack", "estimate": "train", "submit": "train"}
# Settings that name a file, for which its words or its rows will do.
WORD_LISTS = ("keep_words", "list", "words", "abbreviations")
ROW_LISTS = ("pairs", "similarity", "analogies")
TYPES = {"size": "int | str", "time": "float | str", "text": "str | os.PathLike[str]", "list": "Any"}


class Settings(dict[str, list[bytes]]):
    """Its temporary files last as long as it does."""

    def temporary_folder(self) -> Path:
        folder = mkdtemp(prefix="shardvec-list-")
        weakref.finalize(self, shutil.rmtree, folder, True)
        return Path(folder)


def without_temporary_folders(text: str) -> str:
    """For a result that names its lists."""
    return re.sub(r'/[^\s"<>]*shardvec-list-\w+/', "", text) if "shardvec-list-" in text else text


def as_texts(value: Any) -> list[bytes]:
    if is_path(value) or isinstance(value, bytes):
        return [os.fsencode(value)]
    if isinstance(value, (bool, np.bool_)):
        return [b"true" if value else b"false"]
    if isinstance(value, Mapping):
        return [b"%s=%s" % (str(name).encode(), text) for name, part in value.items() for text in as_texts(part)]
    if isinstance(value, Iterable):
        return [text for part in value for text in as_texts(part)]
    return [field_text(value).encode()]


def names_files(name: str, value: Any) -> bool:
    return is_path(value) or (name in ROW_LISTS and isinstance(value, (list, tuple)) and all(map(is_path, value)))


def write_list(name: str, value: Any, folder: Path) -> Path:
    """In a layout that the library's reader cannot mistake."""
    rows: list[Any]
    if name in WORD_LISTS:
        # With one column, the word "item" would pass for the heading again.
        rows = [["item", "listed"], *([word, "yes"] for word in texts_of(value))]
    else:
        table = unordered_table(value)
        rows = [[*map(plain, row)] for row in table.rows(table.names, name)]
        if name != "analogies":
            is_named = all(isinstance(column, str) for column in table.names)
            rows.insert(0, table.names if is_named else ["word1", "word2", "score"][: len(table.names)])
    if name == "abbreviations":
        text = io.StringIO("".join(f"{word}\n" for word, _ in rows[1:]))
    else:
        csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    content = text.getvalue().encode()
    # A sweep tells its runs apart by their arguments, so other words must have another name.
    path = folder / (f"{name}-{zlib.crc32(content):08x}.csv" if name in WORD_LISTS else f"{name}.csv")
    folder.mkdir(parents=True, exist_ok=True)
    with writing(path) as file:
        file.write(content)
    return path


def settings_for(call: str, given: Mapping[str, Any], lists: Path | None = None) -> Settings:
    """Whatever a report gives for a setting that is off means the default, as None does.

    A plain number is seconds for a time, and bytes for a size. Lists that must outlast the call go in `lists`.
    """
    known = {name: (kind, default) for name, kind, _, default, _ in _core.settings_of(CALLS.get(call, call))}
    settings = Settings()
    for name, value in given.items():
        if name not in known:
            hint = "".join(f"; did you mean '{near}'?" for near in get_close_matches(name, known, n=1))
            raise TypeError(f"{call}() got an unexpected keyword argument '{name}'{hint}")
        kind, default = known[name]
        if isinstance(value, Mapping) and kind != "list":
            raise TypeError(f"{name} cannot be a mapping, as {value!r:.60} is; give one value")
        if kind == "time" and value is not None and not isinstance(value, str):
            value = f"{value:f}s" if value or default else None
        if value is None or (isinstance(value, (str, list)) and not value):
            continue
        if name in WORD_LISTS + ROW_LISTS and not names_files(name, value):
            value = write_list(name, value, lists or settings.temporary_folder())
        settings[name] = [pack_path(value)] if name == "corpus" else as_texts(value)
    return settings


def takes_settings(function: Function) -> Function:
    """Lists the library's settings for the call of that name in the function's signature and docstring."""
    signature = inspect.signature(function)
    parameters = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
    lines = [inspect.getdoc(function) or "", "", "Args:"]
    for name, kind, help_text, default, choices in _core.settings_of(CALLS.get(function.__name__, function.__name__)):
        if name in signature.parameters:
            continue
        takes = f"Literal{choices}" if choices else "Any" if name in WORD_LISTS + ROW_LISTS else TYPES.get(kind, kind)
        annotation = takes if takes == "Any" else f"{takes} | None"
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation))
        entry = f"{name} ({' | '.join(choices) or kind}): {help_text}" + (f". Default: {default}" if default else "")
        lines.append(textwrap.fill(entry, 100, initial_indent=" " * 4, subsequent_indent=" " * 8))
    function.__doc__ = "\n".join(lines)
    function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return function
