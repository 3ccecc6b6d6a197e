"""Fast, repeatable word vectors: pack a corpus, train on it, and carry the vectors to a finding."""

from ._calls import ShardvecWarning
from .analyses import Result, align, associate, average, axis, drift, embed, methods, predict, score, stability
from .keyed_vectors import KeyedVectors
from .models import FastText, Word2Vec
from .packing import Corpus, describe, pack
from .training import Vectors, estimate, load, train

__all__ = [
    "Corpus",
    "FastText",
    "KeyedVectors",
    "Result",
    "ShardvecWarning",
    "Vectors",
    "Word2Vec",
    "align",
    "associate",
    "average",
    "axis",
    "describe",
    "drift",
    "embed",
    "estimate",
    "load",
    "methods",
    "pack",
    "predict",
    "score",
    "stability",
    "train",
]
