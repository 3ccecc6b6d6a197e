"""Fast, repeatable word vectors: pack a corpus, train on it, and carry the vectors to a finding."""

from . import _openmp  # noqa: F401 (before anything loads the compiled library)
from ._calls import ShardvecWarning, TruncatedError
from ._core import version as __version__
from .analyses import (
    align,
    analogy,
    associate,
    average,
    axis,
    compare,
    cosine,
    curve,
    drift,
    embed,
    methods,
    score,
    similar,
    stability,
)
from .fasttext import FastText, load_facebook_model, load_facebook_vectors
from .keyed_vectors import KeyedVectors
from .models import Word2Vec
from .packing import Corpus, describe, merge, pack, preview
from .predictions import predict, predict_choices
from .results import Result
from .sweeps import Sweep, read_sweep, submit, sweep
from .training import Vectors, estimate, load, train

__all__ = [
    "Corpus",
    "FastText",
    "KeyedVectors",
    "Result",
    "ShardvecWarning",
    "Sweep",
    "TruncatedError",
    "Vectors",
    "Word2Vec",
    "__version__",
    "align",
    "analogy",
    "associate",
    "average",
    "axis",
    "compare",
    "cosine",
    "curve",
    "describe",
    "drift",
    "embed",
    "estimate",
    "load",
    "load_facebook_model",
    "load_facebook_vectors",
    "merge",
    "methods",
    "pack",
    "predict",
    "predict_choices",
    "preview",
    "read_sweep",
    "score",
    "similar",
    "stability",
    "submit",
    "sweep",
    "train",
]
