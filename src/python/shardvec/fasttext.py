"""gensim's FastText, trained by shardvec."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._calls import PathLike, run
from ._files import plain_path
from .keyed_vectors import refuse_unless_default
from .models import Word2Vec


class FastText(Word2Vec):
    """Word2Vec with character n-grams, so that `wv` has a vector for any word."""

    def __init__(
        self,
        sentences: Iterable[Iterable[str]] | None = None,
        corpus_file: PathLike | None = None,
        sg: int = 0,
        hs: int = 0,
        vector_size: int = 100,
        *,
        min_n: int = 3,
        max_n: int = 6,
        bucket: int = 2_000_000,
        word_ngrams: int = 1,
        **others: Any,
    ) -> None:
        refuse_unless_default("only classifiers use it", word_ngrams=(word_ngrams, 1))
        self.min_n, self.max_n, self.bucket = min_n, max_n, bucket
        super().__init__(sentences, corpus_file, vector_size, sg=sg, hs=hs, **others)

    def _settings(self) -> dict[str, Any]:
        if self.max_n < self.min_n or self.max_n == 0 or self.bucket == 0:
            return super()._settings()
        ngrams = {"minn": max(self.min_n, 1), "maxn": self.max_n, "buckets": self.bucket}
        return {**super()._settings(), "subwords": True, **ngrams, "own_weight": 0, "whole_above": 2**62}

    def save_facebook_model(self, path: Any) -> None:
        with plain_path(path) as plain:
            run(self.wv._model(self.syn1neg).save, os.fsencode(plain), "fasttext")

    def to_gensim(self) -> Any:
        from gensim.models.fasttext import load_facebook_model

        refuse_unless_default("fastText's file has no room for the tree, so use wv.to_gensim()", hs=(self.hs, 0))
        with TemporaryDirectory() as folder:
            self.save_facebook_model(path := Path(folder, "model.bin"))
            theirs = load_facebook_model(str(path))
        for name in ("alpha", "min_alpha", "workers", "ns_exponent", "corpus_count"):
            setattr(theirs, name, getattr(self, name))
        return theirs
