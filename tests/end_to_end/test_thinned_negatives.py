"""Thinned negatives need a large vocabulary, which the other tests' corpora lack."""

from pathlib import Path

import numpy as np
import pytest
from finding_helpers import write_lines
from vector_helpers import load, unit

TOPICS = 100


def topical_text(name, words):
    """Word n is of topic n mod TOPICS, and a line keeps to one topic."""
    random = np.random.default_rng(1)
    lines = random.integers(words // TOPICS, size=(12000, 12)) * TOPICS + random.integers(TOPICS, size=(12000, 1))
    return write_lines(name, (" ".join(f"w{word}" for word in line) for line in lines))


def train(shardvec, text, *flags):
    return shardvec.json("train", text, "-o", "v.bin", "--dim", 24, "--epochs", 6, "--sample", 0, *flags)


@pytest.mark.parametrize("flags", [(), ("--deterministic",), ("--subwords",), ("--kernel", "reference")])
def test_three_draws_find_the_topics(shardvec, flags):
    assert train(shardvec, topical_text("a.txt", 1500), *flags)["negative_draws"] == 3
    words, rows = load("v.bin")
    topics = np.array([int(word[1:]) % TOPICS for word in words])
    cosines = unit(rows) @ unit(rows).T - 2 * np.eye(len(words))
    assert np.mean(topics[cosines.argmax(axis=1)] == topics) > 0.95
    assert "estimated from 3 weighted draws" in " ".join(shardvec("methods", "v.bin").stdout.split())


def test_a_thinned_run_repeats_on_any_threads(shardvec):
    text = topical_text("a.txt", 1500)
    results = set()
    for threads in (1, 3):
        assert train(shardvec, text, "--deterministic", "--threads", threads)["negative_draws"] == 3
        results.add(Path("v.bin").read_bytes())
    assert len(results) == 1


@pytest.mark.parametrize(
    ("words", "flags"),
    [
        (200, ()),
        (1500, ("--alpha", 0.1)),
        (1500, ("--negative", 3)),
        (1500, ("--model", "cbow")),
        (1500, ("--no-thin-negatives",)),
    ],
)
def test_all_are_drawn_where_thinning_is_unsafe_or_useless(shardvec, words, flags):
    assert "negative_draws" not in train(shardvec, topical_text("a.txt", words), *flags)
    assert "weighted draws" not in " ".join(shardvec("methods", "v.bin").stdout.split())
