"""What every call into the library needs: its settings, and a thread that can be watched and stopped."""

from __future__ import annotations

import inspect
import os
import sys
import textwrap
import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future, wait
from difflib import get_close_matches
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar, Union

import numpy as np

from . import _core

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])
PathLike = Union[str, "os.PathLike[str]"]
ALL_WORDS = 2**32 - 1


class ShardvecWarning(UserWarning):
    """Something was dropped or repaired, or a result is doubtful."""


class TruncatedError(ValueError, EOFError):
    """A vector file ends before the rows that it promises."""


def is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def warn(text: str) -> None:
    """Names the caller's line, so that a filter or a notebook shows each call's warnings."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, ShardvecWarning, stacklevel=level)


def as_texts(value: Any) -> list[bytes]:
    if is_path(value) or isinstance(value, bytes):
        return [os.fsencode(value)]
    if isinstance(value, (bool, np.bool_)):
        return [b"true" if value else b"false"]
    if isinstance(value, Mapping):
        raise TypeError(f"a setting cannot be a mapping, as {value!r:.60} is; give text, or a list of texts")
    if isinstance(value, Iterable):
        return [text for part in value for text in as_texts(part)]
    return [str(value).encode()]


def settings_for(call: str, given: Mapping[str, Any]) -> dict[str, list[bytes]]:
    """None means the default. A plain number is seconds for a time, and bytes for a size."""
    kinds = {name: kind for name, kind, *_ in _core.settings_of(call)}
    settings = {}
    for name, value in given.items():
        if name not in kinds:
            hint = "".join(f"; did you mean '{near}'?" for near in get_close_matches(name, kinds, n=1))
            raise TypeError(f"{call}() got an unexpected keyword argument '{name}'{hint}")
        if value is not None:
            is_seconds = kinds[name] == "time" and not isinstance(value, str)
            settings[name] = as_texts(f"{value:f}s" if is_seconds else value)
    return settings


def takes_settings(function: Function) -> Function:
    """Lists the library's settings for the call of that name in the function's signature and docstring."""
    signature = inspect.signature(function)
    parameters = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
    lines = [inspect.getdoc(function) or "", "", "Settings:"]
    for name, kind, help_text, default, choices in _core.settings_of(function.__name__):
        if name in signature.parameters:
            continue
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None))
        entry = f"{name} ({' | '.join(choices) or kind}): {help_text}" + (f". Default: {default}" if default else "")
        lines.append(textwrap.fill(entry, 100, initial_indent=" " * 4, subsequent_indent=" " * 8))
    function.__doc__ = "\n".join(lines)
    function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return function


class Job:
    """Runs the library's calls on a thread of their own.

    The caller's thread then stays free for Ctrl-C, and is never pinned. OpenMP's threads end with the job, so a process
    that is forked later can start its own.
    """

    QUIET_SECONDS = 1

    def __init__(self) -> None:
        self.watch = _core.Watch()
        # An executor would refuse work once the main thread has ended.
        self._calls: SimpleQueue[Any] = SimpleQueue()
        self._thread = Thread(target=self._serve)
        self._started = time.monotonic()
        self._shown = ""
        self._shows = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())

    def __enter__(self) -> Job:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.watch.cancel()
        self._calls.put(None)
        self._thread.join()
        self._show("")

    def start(self, call: Callable[..., T], *arguments: object) -> Future[T]:
        future: Future[T] = Future()
        self._calls.put((future, call, arguments))
        return future

    def _serve(self) -> None:
        while task := self._calls.get():
            future, call, arguments = task
            try:
                future.set_result(call(*arguments))
            except BaseException as error:
                future.set_exception(error)

    def finish(self, future: Future[T]) -> T:
        while not wait([future], timeout=0.1).done:
            self._report()
        self._report()
        return future.result()

    def _report(self) -> None:
        (stage, unit, done, total), texts = self.watch.poll()
        for text in texts:
            self._show("")
            warn(text.decode(errors="replace"))
        if stage and self._shows and time.monotonic() - self._started > self.QUIET_SECONDS:
            self._show(f"{stage}: {done / total:.0%}" if total else f"{stage}: {done:,} {unit}")

    def _show(self, line: str) -> None:
        if line != self._shown:
            print(f"\r{line:{len(self._shown)}}", end="" if line else "\r", file=sys.stderr, flush=True)
            self._shown = line


def run(call: Callable[..., T], *arguments: object) -> T:
    """For a call whose last argument is a Watch."""
    with Job() as job:
        return job.finish(job.start(call, *arguments, job.watch))


def run_unwatched(call: Callable[..., T], *arguments: object) -> T:
    return run(lambda _: call(*arguments))
