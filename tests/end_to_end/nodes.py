"""Runs the program as if on another node of a cluster; see tests/support/other_node.cpp."""

import os
import time
from pathlib import Path

from conftest import BUILD


def preloading(shim, **variables):
    """An environment with one of the libraries of tests/support."""
    library = BUILD / f"tests/lib{shim}.so"
    assert library.exists()
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return os.environ | {"LD_PRELOAD": str(library), "ASAN_OPTIONS": sanitizer} | variables


def node(name, locks="absent", **variables):
    """An environment. The locks are "absent" or "local"."""
    return preloading("other_node", NODE_NAME=name, NODE_LOCKS=locks, **variables)


def partials():
    return set(Path().rglob("*.partial"))


def age(paths, seconds):
    for path in paths:
        os.utime(path, (time.time() - seconds,) * 2)
