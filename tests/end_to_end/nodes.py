"""Runs the program as if on another node of a cluster; see tests/support/other_node.cpp."""

import os
import time
from pathlib import Path

from conftest import BUILD


def node(name, locks="absent", **variables):
    """An environment. The locks are "absent" or "local"."""
    library = BUILD / "tests/libother_node.so"
    assert library.exists()
    sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    shim = {"LD_PRELOAD": str(library), "NODE_NAME": name, "NODE_LOCKS": locks, "ASAN_OPTIONS": sanitizer}
    return os.environ | shim | variables


def partials():
    return set(Path().rglob("*.partial"))


def age(paths, seconds):
    for path in paths:
        os.utime(path, (time.time() - seconds,) * 2)
