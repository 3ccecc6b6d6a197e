"""Fast, repeatable word vectors: pack a corpus, train on it, and carry the vectors to a finding."""

from . import _openmp  # noqa: F401 (before anything loads the compiled library)
from ._calls import ShardvecWarning, TruncatedError
from .analyses import (
    Result,
    align,
    associate,
    average,
    axis,
    cosine,
    curve,
    drift,
    embed,
    methods,
    predict,
    score,
    similar,
    stability,
)
from .fasttext import FastText
from .keyed_vectors import KeyedVectors
from .models import Word2Vec
from .packing import Corpus, describe, pack
from .training import Vectors, estimate, load, train

__all__ = [
    "Corpus",
    "FastText",
    "KeyedVectors",
    "Result",
    "ShardvecWarning",
    "TruncatedError",
    "Vectors",
    "Word2Vec",
    "align",
    "associate",
    "average",
    "axis",
    "cosine",
    "curve",
    "describe",
    "drift",
    "embed",
    "estimate",
    "load",
    "methods",
    "pack",
    "predict",
    "score",
    "similar",
    "stability",
    "train",
]
