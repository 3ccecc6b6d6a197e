"""gensim's FastText, trained by shardvec."""

from __future__ import annotations

import json
import os
import struct
from collections.abc import Callable, Iterable
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from . import _core
from ._calls import ALL_WORDS, PathLike, run
from ._files import plain_path, reading
from ._gensim_names import OF_SUBWORD_MODELS, OF_SUBWORD_VECTORS, without
from ._keyed_rows import Floats
from .keyed_vectors import KeyedVectors, refuse_unless_default
from .models import Word2Vec

MAGIC = b"\xba\x16\x4f\x2f"
# What follows it and the version: the settings, three counts of words, and the tokens.
HEADER = struct.Struct("<12id3iq")


@without(OF_SUBWORD_VECTORS)
class FastTextKeyedVectors(KeyedVectors):
    compatible_hash = True

    def __init__(self, vector_size: int, min_n: int = 3, max_n: int = 6, bucket: int = 2_000_000) -> None:
        super().__init__(vector_size)
        self.min_n, self.max_n, self.bucket = min_n, max_n, bucket
        self.vectors_vocab_lockf, self.vectors_ngrams_lockf = np.ones(1, np.float32), np.ones(1, np.float32)

    def _compose_when_read(self, finish: Callable[[], _core.Model], places: Any) -> None:
        """Between epochs a word is still in parts, and most callbacks never look."""
        for name in ("vectors", "ngrams"):
            vars(self).pop(name, None)
        self._compose = finish, places

    @property
    def vectors_ngrams(self) -> Floats:
        """A copy, with a row for each bucket."""
        table = np.zeros((self.bucket, self.vector_size), np.float32)
        if self.ngrams is not None:
            _, _, row_of_bucket, rows = self.ngrams.parts()
            filled = np.flatnonzero(row_of_bucket < len(rows))
            table[filled] = rows[row_of_bucket[filled]]
        table.setflags(write=False)
        return table

    @property
    def vectors_vocab(self) -> Floats:
        """A copy of each word's own row, whose mean with the word's n-grams is its vector."""
        table = np.array(self.vectors)
        for row, word in zip(table, self.index_to_key):
            if self.ngrams is not None and len(mean := self.ngrams.compose(word)):
                # Within its brackets, neither of which is an n-gram alone.
                sizes = range(max(self.min_n, 1), self.max_n + 1)
                row += sum(max(len(word) + 3 - size, 0) if size > 1 else len(word) for size in sizes) * (row - mean)
        table.setflags(write=False)
        return table

    def get_sentence_vector(self, sentence: Any) -> Any:
        return self.get_mean_vector(sentence)

    def __getattr__(self, name: str) -> Any:
        if name in ("vectors", "ngrams") and "_compose" in vars(self):
            finish, places = vars(self).pop("_compose")
            self.vectors, self.ngrams = (model := finish()).matrix()[places], model.ngrams()
        return object.__getattribute__(self, name)


@without(OF_SUBWORD_MODELS)
class FastText(Word2Vec):
    """Word2Vec with character n-grams, so that `wv` has a vector for any word."""

    word_ngrams = 1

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

    def _new_vectors(self) -> FastTextKeyedVectors:
        return FastTextKeyedVectors(self.vector_size, self.min_n, self.max_n, self.bucket)

    def _settings(self) -> dict[str, Any]:
        if self.max_n < self.min_n or self.max_n == 0 or self.bucket == 0:
            return super()._settings()
        ngrams = {"minn": max(self.min_n, 1), "maxn": self.max_n, "buckets": self.bucket}
        return {**super()._settings(), "subwords": True, **ngrams, "own_weight": 0, "whole_above": 2**62}

    def save_facebook_model(self, path: Any) -> None:
        # The file's header comes from a record, which a model lacks until it is trained here.
        words = copy(self.wv)
        words._report = json.dumps({"settings": {**self._settings(), "epochs": self.epochs}, "corpus": {}})
        with plain_path(path) as plain:
            run(words._model(self.syn1neg).save, os.fsencode(plain), "fasttext")

    def to_gensim(self) -> Any:
        from gensim.models import fasttext

        refuse_unless_default("fastText's file has no room for the tree, so use wv.to_gensim()", hs=(self.hs, 0))
        with TemporaryDirectory() as folder:
            self.save_facebook_model(path := Path(folder, "model.bin"))
            theirs = fasttext.load_facebook_model(str(path))
        for name in ("alpha", "min_alpha", "workers", "ns_exponent", "corpus_count"):
            setattr(theirs, name, getattr(self, name))
        return theirs


def load_facebook_model(path: PathLike, encoding: str = "utf-8") -> FastText:
    """fastText's .bin, ready to train on."""
    refuse_unless_default("convert the words to UTF-8", encoding=(encoding.lower().replace("-", ""), "utf8"))
    loaded = run(_core.load, path, ALL_WORDS, True)
    with reading(path) as file:
        head = file.read(8 + HEADER.size).ljust(8 + HEADER.size)
    dim, window, epochs, min_count, negative, _, loss, kind, bucket, min_n, max_n, _, sample, *_, tokens = (
        HEADER.unpack_from(head, 8 if head.startswith(MAGIC) else 0)
    )
    if dim != loaded.matrix().shape[1]:
        raise ValueError(f"{os.fspath(path)}: it is not a plain or gzipped fastText .bin; read it with shardvec.load")
    model = FastText(
        sg=int(kind == 2),
        hs=int(loss == 1),
        vector_size=dim,
        min_n=min_n,
        max_n=max_n,
        bucket=bucket,
        window=window,
        epochs=epochs,
        min_count=min_count,
        negative=negative if loss != 1 else 0,
        sample=sample,
    )
    model.wv._assign(loaded.words(), loaded.matrix())
    model.wv.ngrams, model.wv.expandos = loaded.ngrams(), {"count": np.maximum(loaded.counts(), 1).astype(np.int64)}
    model.syn1neg, model.corpus_total_words, model.train_count = loaded.context(), tokens, 1
    if not len(model.syn1neg):
        model._forget_outputs()
    return model


def load_facebook_vectors(path: PathLike, encoding: str = "utf-8") -> KeyedVectors:
    return load_facebook_model(path, encoding).wv


def save_facebook_model(
    model: FastText, path: Any, encoding: str = "utf-8", lr_update_rate: int = 100, word_ngrams: int = 1
) -> None:
    refuse_unless_default(
        "leave it out",
        encoding=(encoding.lower().replace("-", ""), "utf8"),
        lr_update_rate=(lr_update_rate, 100),
        word_ngrams=(word_ngrams, 1),
    )
    model.save_facebook_model(path)
