"""What every call into the library needs: its settings, and a thread that can be watched and stopped."""

from __future__ import annotations

import os
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar, Union

from . import _core

T = TypeVar("T")
PathLike = Union[str, "os.PathLike[str]"]
ALL_WORDS = 2**32 - 1


class ShardvecWarning(UserWarning):
    """Something was dropped or repaired, or a result is doubtful."""


class TruncatedError(ValueError, EOFError):
    """A vector file ends before the rows that it promises."""


def is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def pack_path(corpus: Any) -> bytes:
    if not is_path(corpus):
        raise TypeError(f"corpus is a {type(corpus).__name__}, but must be a pack; make one with shardvec.pack")
    return os.fsencode(corpus)


def warn(text: str) -> None:
    """Names the caller's line, so that a filter or a notebook shows each call's warnings."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, ShardvecWarning, stacklevel=level)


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
