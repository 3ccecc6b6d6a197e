"""Imports the package from the build folder, which SHARDVEC_BUILD names."""

import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SHARDVEC_BUILD", ROOT / "build")).resolve()
sys.path[:0] = [str(BUILD / "python"), str(ROOT / "tests/end_to_end")]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "python"))


@pytest.fixture(scope="session")
def build():
    return BUILD


@pytest.fixture(scope="session")
def sentences():
    from topics import topic_text

    return [line.split() for line in topic_text().splitlines()]


@pytest.fixture(scope="session")
def corpus(sentences, tmp_path_factory):
    import shardvec

    return shardvec.pack(sentences, tmp_path_factory.mktemp("corpus") / "topics.svp")


@pytest.fixture(scope="session")
def runs(corpus):
    import shardvec

    return [shardvec.train(corpus, dim=24, sample=0, epochs=2, center=True, seed=seed) for seed in (1, 2, 3)]
