"""Runs the tests that gensim installs for Word2Vec, FastText and KeyedVectors, with shardvec's classes in their place.

Arguments go to pytest. It needs testfixtures, and POT for word mover's distance. docs/migrating.md explains what fails.
"""

import functools
import sys
from collections.abc import Callable
from typing import Any

import gensim
import pytest
import shardvec

OURS = {
    "Word2Vec": shardvec.Word2Vec,
    "FastText": shardvec.FastText,
    "KeyedVectors": shardvec.KeyedVectors,
    "FastTextKeyedVectors": shardvec.fasttext.FastTextKeyedVectors,
    "load_facebook_model": shardvec.fasttext.load_facebook_model,
    "load_facebook_vectors": shardvec.fasttext.load_facebook_vectors,
    "save_facebook_model": shardvec.fasttext.save_facebook_model,
}
MODULES = (gensim.models, gensim.models.word2vec, gensim.models.fasttext, gensim.models.keyedvectors)
THEIRS = [(module, name, getattr(module, name)) for module in MODULES for name in OURS if hasattr(module, name)]


def use(ours: bool) -> None:
    for module, name, theirs in THEIRS:
        setattr(module, name, OURS[name] if ours else theirs)


def with_gensim(method: Callable[..., Any]) -> Callable[..., Any]:
    """For our calls that hand their work to gensim itself."""

    @functools.wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        use(ours=False)
        try:
            return method(*arguments, **keywords)
        finally:
            use(ours=True)

    return call


if __name__ == "__main__":
    for kind, method in ((shardvec.Word2Vec, "score"), (shardvec.KeyedVectors, "wmdistance")):
        setattr(kind, method, with_gensim(getattr(kind, method)))
    use(ours=True)
    suites = [f"gensim.test.test_{name}" for name in ("word2vec", "fasttext", "keyedvectors")]
    sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", "--pyargs", *suites, *sys.argv[1:]]))
