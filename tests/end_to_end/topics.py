"""A corpus with planted structure: each sentence draws its words from one topic."""

import json
from pathlib import Path

import numpy as np
from vector_helpers import load, unit

TOPICS, WORDS_EACH, SENTENCES, LENGTH = 10, 20, 20000, 10
TOKENS = SENTENCES * LENGTH
SMALL = ("--dim", 24, "--sample", 0)


def topic_text(seed=0, sentences=SENTENCES, topics=range(TOPICS)):
    random = np.random.default_rng(seed)
    chosen = random.choice(list(topics), sentences)
    words = random.integers(WORDS_EACH, size=(sentences, LENGTH))
    return "".join(" ".join(f"t{topic}w{word}" for word in row) + "\n" for topic, row in zip(chosen, words))


def purity(path):
    """The share of each word's ten nearest neighbours that are of its topic; 0.1 by chance."""
    words, matrix = load(path)
    topic = np.array([word.split("w")[0] for word in words])
    cosines = unit(matrix) @ unit(matrix).T
    np.fill_diagonal(cosines, -2)
    return (topic[np.argsort(-cosines)[:, :10]] == topic[:, None]).mean()


def report(path="r.json"):
    return json.loads(Path(path).read_text())
