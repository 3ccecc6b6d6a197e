"""A corpus with planted structure: each sentence draws its words from one topic."""

import json
from pathlib import Path

import numpy as np
from vector_helpers import load, unit

TOPICS, WORDS_EACH, SENTENCES, LENGTH = 10, 20, 20000, 10
TOKENS = SENTENCES * LENGTH
SMALL = ("--preset", "classic", "--dim", 24, "--sample", 0)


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


def least_loss(negatives, hs):
    """The loss of a model that knows the topic, after which every word of it is equally likely."""
    # Only negatives of the same topic can be mistaken for the target, and the target is never its own negative.
    rivals = negatives * (WORDS_EACH - 1) / (TOPICS * WORDS_EACH)
    sampling = np.log(1 + rivals) + rivals * np.log(1 + 1 / rivals) if negatives else 0
    return sampling + (np.log(WORDS_EACH) if hs else 0)


def report(path="r.json"):
    return json.loads(Path(path).read_text())
