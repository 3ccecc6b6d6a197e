"""gensim's Word2Vec, trained by shardvec. docs/migrating.md lists each difference."""

from __future__ import annotations

import json
import math
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import numpy as np

from . import _core
from ._archive import Saved, read_archive
from ._calls import PathLike, run, warn
from ._gensim_names import OF_MODELS, without
from ._keyed_rows import Floats
from ._settings import settings_for
from ._tables import values
from .keyed_vectors import KeyedVectors, refuse_unless_default
from .packing import Corpus, pack, pack_records

T = TypeVar("T")
TrimRule = Callable[[str, int, int], Any]
RULE_DISCARD, RULE_KEEP = 1, 2


class OnClassOnly(classmethod):  # type: ignore[type-arg]
    """`model.load(path)` looks as if it changed the model, and would not."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is not None:
            raise AttributeError(f"load makes a new model; write model = {type(instance).__name__}.load(path)")
        return super().__get__(instance, owner)


@without(OF_MODELS)
class Word2Vec(Saved):
    """Takes gensim 4's arguments. The corpus is read once, into a temporary pack, so it may be a generator."""

    # The only values that the constructor takes.
    max_vocab_size, hashfxn, null_word, sorted_vocab = None, staticmethod(hash), 0, 1

    def __init__(
        self,
        sentences: Iterable[Iterable[str]] | None = None,
        corpus_file: PathLike | None = None,
        vector_size: int = 100,
        alpha: float = 0.025,
        window: int = 5,
        min_count: int = 5,
        max_vocab_size: int | None = None,
        sample: float = 1e-3,
        seed: int = 1,
        workers: int = 3,
        min_alpha: float = 0.0001,
        sg: int = 0,
        hs: int = 0,
        negative: int = 5,
        ns_exponent: float = 0.75,
        cbow_mean: int = 1,
        hashfxn: Callable[[Any], int] = hash,
        epochs: int = 5,
        null_word: int = 0,
        trim_rule: TrimRule | None = None,
        sorted_vocab: int = 1,
        batch_words: int = 10000,
        compute_loss: bool = False,
        callbacks: Sequence[Any] = (),
        comment: str | None = None,
        max_final_vocab: int | None = None,
        shrink_windows: bool = True,
    ) -> None:
        refuse_unless_default(
            "counts are exact in bounded memory, so use max_final_vocab", max_vocab_size=(max_vocab_size, None)
        )
        refuse_unless_default(
            "leave it out",
            cbow_mean=(1 if sg else cbow_mean, 1),
            hashfxn=(hashfxn, hash),
            null_word=(null_word, 0),
            sorted_vocab=(sorted_vocab, 1),
        )
        if not hs and not negative:
            raise ValueError("hs and negative are both 0, so there is nothing to train; raise one")
        self.vector_size, self.window, self.shrink_windows = vector_size, window, shrink_windows
        self.sg, self.hs, self.negative, self.ns_exponent, self.cbow_mean = sg, hs, negative, ns_exponent, cbow_mean
        self.alpha, self.min_alpha, self.epochs, self.sample = alpha, min_alpha, epochs, sample
        self.min_count, self.max_final_vocab, self.effective_min_count = min_count, max_final_vocab, min_count
        self.seed, self.workers, self.compute_loss, self.comment = seed, workers, compute_loss, comment
        self.corpus_count = self.corpus_total_words = self.train_count = self._counted_tokens = 0
        self.total_train_time = self.running_training_loss = 0.0
        self.batch_words, self.layer1_size = batch_words, vector_size
        self.wv = self._new_vectors()
        self._forget_outputs()
        if sentences is None and corpus_file is None:
            if trim_rule or callbacks:
                raise ValueError("there is no corpus; give trim_rule to build_vocab, and callbacks to train")
            return
        with self._packed(sentences, corpus_file) as corpus:
            self._count(corpus, trim_rule, update=False)
            self._train(corpus, callbacks)

    def __setattr__(self, name: str, value: Any) -> None:
        # NumPy's numbers overflow in a seed, and are not JSON.
        super().__setattr__(name, value.item() if isinstance(value, np.generic) else value)

    def __str__(self) -> str:
        return f"{type(self).__name__}<vocab={len(self.wv)}, vector_size={self.vector_size}, alpha={self.alpha}>"

    def _new_vectors(self) -> KeyedVectors:
        return KeyedVectors(self.vector_size)

    def _forget_outputs(self) -> None:
        self.syn1neg: Floats = np.zeros((0, self.vector_size), np.float32)
        self.syn1 = self.syn1neg

    def _random_rows(self, first: int, count: int) -> Any:
        rows = np.random.default_rng([self.seed, first]).random((count, self.vector_size), np.float32)
        return (2 * rows - 1) / self.vector_size

    def _is_untouched(self) -> bool:
        """Then the library can draw a start of its own, which spares two copies of the model."""
        if self.train_count or self.syn1neg.any() or self.syn1.any():
            return False
        return np.array_equal(self.wv.vectors, self._random_rows(0, len(self.wv)))

    def _threads(self) -> int:
        if self.workers < 1:
            raise ValueError(f"workers is {self.workers}, but must be 1 or more")
        return min(self.workers, len(os.sched_getaffinity(0)))

    @contextmanager
    def _packed(self, sentences: Any, corpus_file: PathLike | None) -> Iterator[Corpus]:
        if isinstance(sentences, Corpus) and corpus_file is None:
            yield sentences
            return
        if (sentences is None) == (corpus_file is None) or isinstance(sentences, (str, os.PathLike)):
            raise TypeError("give either an iterable of token lists, or a path as corpus_file")
        with TemporaryDirectory() as folder:
            path = Path(folder, "corpus.svp")
            if corpus_file is None:
                yield pack_records(
                    zip(values(sentences), repeat(())), path, {"threads": self._threads()}, only_tokens=True
                )
            else:
                yield pack(
                    Path(corpus_file), path, tokenizer="whitespace", input_format="lines", threads=self._threads()
                )

    def _count(self, corpus: Corpus, trim_rule: TrimRule | None, update: bool) -> None:
        counts = corpus.counts(1 if trim_rule or update else max(self.min_count, 1))
        self.build_vocab_from_freq(counts, corpus_count=corpus.documents, trim_rule=trim_rule, update=update)
        self.corpus_total_words = corpus.tokens

    def build_vocab(
        self,
        corpus_iterable: Any = None,
        corpus_file: PathLike | None = None,
        update: bool = False,
        progress_per: int = 10000,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule | None = None,
    ) -> None:
        refuse_unless_default("use shardvec.pack(...).counts()", keep_raw_vocab=(keep_raw_vocab, False))
        with self._packed(corpus_iterable, corpus_file) as corpus:
            self._count(corpus, trim_rule, update)

    def build_vocab_from_freq(
        self,
        word_freq: Mapping[str, int],
        keep_raw_vocab: bool = False,
        corpus_count: int | None = None,
        trim_rule: TrimRule | None = None,
        update: bool = False,
    ) -> None:
        refuse_unless_default("keep word_freq yourself", keep_raw_vocab=(keep_raw_vocab, False))
        if update and not len(self.wv):
            raise RuntimeError("there is no vocabulary to update; call build_vocab without update first")
        ranked = sorted(word_freq.items(), key=lambda entry: -entry[1])
        least = self.min_count
        if self.max_final_vocab is not None and self.max_final_vocab < len(ranked):
            least = max(least, ranked[self.max_final_vocab][1] + 1)
        self.effective_min_count, self.corpus_count = least, corpus_count or 0

        def keeps(word: str, count: int) -> bool:
            verdict = trim_rule(word, count, least) if trim_rule else None
            return verdict == RULE_KEEP or (verdict != RULE_DISCARD and count >= least)

        kept = {word: count for word, count in ranked if keeps(word, count)}
        if not update:
            self.wv = self._new_vectors()
            self._forget_outputs()
        fresh = [word for word in kept if word not in self.wv.key_to_index]
        start = self._random_rows(len(self.wv), len(fresh))
        if self.wv.ngrams is not None:
            for row, composed in zip(start, map(self.wv.ngrams.compose, fresh)):
                row[: len(composed)] = composed
        self.wv.add_vectors(fresh, start)
        self.syn1neg = np.pad(self.syn1neg, ((0, len(fresh)), (0, 0)))
        # Other counts make another tree.
        self.syn1 = np.zeros((len(self.wv) if self.hs else 0, self.vector_size), np.float32)
        counts = self.wv.expandos.setdefault("count", np.zeros(len(self.wv), np.int64))
        rows, added = [self.wv.key_to_index[word] for word in kept], np.array(list(kept.values()), np.int64)
        if update:
            # As in gensim, each word is subsampled by its share of the last corpus that counted it.
            self.wv.expandos.setdefault("frequency", counts / max(counts.sum(), 1))[rows] = added / added.sum()
        counts[rows] += added
        self._counted_tokens = int(added.sum())

    def reset_from(self, other_model: Word2Vec) -> None:
        """Takes its words and their counts, with untrained vectors."""
        counts = dict(zip(other_model.wv.index_to_key, other_model.wv.expandos["count"].tolist()))
        self.build_vocab_from_freq(counts, corpus_count=other_model.corpus_count, trim_rule=lambda *_: RULE_KEEP)

    def train(
        self,
        corpus_iterable: Any = None,
        corpus_file: PathLike | None = None,
        total_examples: int | None = None,
        total_words: int | None = None,
        epochs: int | None = None,
        start_alpha: float | None = None,
        end_alpha: float | None = None,
        word_count: int = 0,
        queue_factor: int = 2,
        report_delay: float = 1.0,
        compute_loss: bool = False,
        callbacks: Sequence[Any] = (),
    ) -> tuple[int, int]:
        """Returns the tokens that subsampling leaves on average, and all. The rate follows the corpus's own count."""
        refuse_unless_default("leave it out", word_count=(word_count, 0))
        self._require_words()
        if total_examples is None and total_words is None:
            raise ValueError("give total_examples or total_words, such as total_examples=model.corpus_count")
        if not epochs or epochs < 1:
            raise ValueError("give epochs, such as epochs=model.epochs")
        self.alpha, self.min_alpha = start_alpha or self.alpha, end_alpha or self.min_alpha
        self.epochs, self.compute_loss = epochs, compute_loss
        with self._packed(corpus_iterable, corpus_file) as corpus:
            counts = corpus.counts()
            known = np.array([counts.get(word, 0) for word in self.wv.index_to_key])
            if known.any():
                self._train(corpus, callbacks)
            else:
                warn("the corpus has no word of the vocabulary, so nothing was trained; use build_vocab(update=True)")
        return round(known @ self._kept_shares() * self.epochs), corpus.tokens * self.epochs

    def _require_words(self) -> None:
        if not len(self.wv):
            raise RuntimeError("you must first build vocabulary; if you have, no word reached min_count, so lower it")
        if len(self.wv.expandos.get("count", ())) != len(self.wv):
            raise RuntimeError("the words were changed by hand, and no longer fit their counts; call build_vocab")

    def _train(self, corpus: Corpus, callbacks: Sequence[Any]) -> None:
        self._require_words()
        for name, locks in vars(self.wv).items():
            if name.endswith("_lockf") and np.any(np.not_equal(locks, 1)):
                raise NotImplementedError(f"shardvec cannot honour {name}, as it trains every word; set it to 1")
        started, self.running_training_loss = time.monotonic(), 0.0
        earlier = json.loads(self.wv._report or "null") if self.train_count else None
        rates = self._train_by_epochs(corpus, callbacks) if callbacks else self._train_at_once(corpus)
        report = json.loads(self.wv._report)
        report["settings"].update(alpha=rates[0], min_alpha=rates[-1], seed=self.seed)
        report["settings"]["continue_from"] = "an earlier training" if self.train_count else ""
        report["inputs"] = [{"file": "", "record": earlier}] if earlier else []
        report["epochs_trained"] = report["settings"]["epochs"]
        self.wv._report = json.dumps(report)
        self.train_count += 1
        self.total_train_time += time.monotonic() - started
        self._tell(callbacks, "on_train_end")

    def _tell(self, callbacks: Sequence[Any], event: str) -> None:
        for callback in callbacks:
            getattr(callback, event)(self)

    def _sample(self) -> float:
        """gensim takes a sample of 1 or more for a count."""
        total = self._counted_tokens or int(self.wv.expandos["count"].sum())
        return self.sample if self.sample < 1 else min(self.sample * (3 + math.sqrt(5)) / 2 / total, 1)

    def _kept_shares(self) -> Any:
        counts = self.wv.expandos["count"]
        frequencies = self.wv.expandos.get("frequency", counts / max(counts.sum(), 1))
        ratios = (self._sample() or 1) / np.maximum(frequencies, 1e-30)
        return np.minimum(np.sqrt(ratios) + ratios, 1)

    def _settings(self) -> dict[str, Any]:
        return {
            "preset": "classic",
            "model": "skipgram" if self.sg else "cbow",
            "dim": self.vector_size,
            "window": self.window,
            "fixed_window": not self.shrink_windows,
            "hs": bool(self.hs),
            "negative": self.negative,
            "ns_exponent": self.ns_exponent,
            "sample": self._sample(),
            "min_count": self.effective_min_count,
            "start_range": 1,
            "threads": self._threads(),
        }

    def _ranked(self) -> tuple[Any, list[tuple[Any, int]]]:
        """The rows by falling count, and their words and counts."""
        counts = np.maximum(self.wv.expandos["count"], 1)
        order = np.argsort(-counts, kind="stable")
        return order, [(self.wv.index_to_key[row], int(counts[row])) for row in order]

    def _rates(self, steps: int) -> list[float]:
        rates: list[float] = np.linspace(max(self.alpha, self.min_alpha), self.min_alpha, steps + 1).tolist()
        return rates

    def _start(self, call: Callable[..., T], corpus: Corpus) -> tuple[T, Any]:
        """Also returns where each of our rows is among the library's."""
        order, words = self._ranked()
        # Words that were added to the vectors directly have no context vector yet.
        self.syn1neg = np.pad(self.syn1neg, ((0, len(words) - len(self.syn1neg)), (0, 0)))
        self.wv._report, is_fresh = "", self._is_untouched()
        start = None if is_fresh else self.wv._model(self.syn1neg, self.syn1 if len(self.syn1) == len(words) else None)
        if is_fresh:
            self._forget_outputs()
            self.wv.vectors = self.syn1neg
        alpha, min_alpha = self._rates(1)
        schedule = {"epochs": self.epochs, "alpha": alpha, "min_alpha": min_alpha}
        settings = settings_for("train", {**self._settings(), **schedule, "seed": self.seed + (self.train_count << 40)})
        try:
            made = run(call, corpus, settings, self.negative > 0, words, self._kept_shares()[order].tolist(), start)
        except BaseException:
            if is_fresh:
                self.wv.vectors = self._random_rows(0, len(words))
            raise
        return made, slice(None) if (np.diff(order) > 0).all() else np.argsort(order)

    def _take_weights(self, vectors: Floats, context: Floats, tree: Floats, places: Any) -> None:
        self.wv.norms = None
        if len(vectors):
            self.wv.vectors = vectors[places]
        if self.negative > 0:
            self.syn1neg = context[places]
        if self.hs:
            self.syn1 = tree

    def _take_model(self, model: _core.Model, places: Any) -> None:
        vars(self.wv).pop("_compose", None)
        self._take_weights(model.matrix(), model.context(), model.tree(), places)
        self.wv.ngrams, self.wv._report = model.ngrams(), model.report()

    def _train_at_once(self, corpus: Corpus) -> list[float]:
        self._take_model(*self._start(_core.train, corpus))
        if self.compute_loss and (report := json.loads(self.wv._report))["loss"]:
            self.running_training_loss = report["predictions"] * sum(report["loss"]) / len(report["loss"])
        return self._rates(1)

    def _train_by_epochs(self, corpus: Corpus, callbacks: Sequence[Any]) -> list[float]:
        """Our arrays are meanwhile the library's own weights, unless an update has left their rows in another order."""
        self._tell(callbacks, "on_train_begin")
        trainer, places = self._start(_core.start_epochs, corpus)
        epochs, weights, rates = self.epochs, trainer.weights(), []

        def show() -> None:
            self._take_weights(*weights, places)
            if not len(weights[0]):
                self.wv._compose_when_read(lambda: run(trainer.finished), places)  # type: ignore[attr-defined]

        def take_back() -> None:
            for live, ours, rows in zip(
                weights, (vars(self.wv).get("vectors"), self.syn1neg, self.syn1), (places, places, ...)
            ):
                if len(live) and not np.may_share_memory(live, ours):
                    live[rows] = ours

        try:
            show()
            for epoch in range(epochs):
                self._tell(callbacks, "on_epoch_begin")
                take_back()
                # A callback may have changed either end.
                rates += self._rates(epochs)[epoch : epoch + 2]
                loss = run(trainer.train_epoch, *rates[-2:])
                self.running_training_loss += loss if self.compute_loss else 0
                show()
                self._tell(callbacks, "on_epoch_end")
            take_back()
        except BaseException:
            # Raising is how a callback stops early, and the model stays as it is then.
            with suppress(ValueError):
                self._take_model(run(trainer.finished), places)
            raise
        self._take_model(run(trainer.finished), places)
        return rates

    def init_sims(self, replace: bool = False) -> None:
        self.wv.init_sims(replace)

    def get_latest_training_loss(self) -> float:
        """Summed over the epochs so far of the last training with compute_loss."""
        return self.running_training_loss

    def predict_output_word(self, context_words_list: Sequence[Any], topn: int = 10) -> Any:
        if not self.negative or len(self.syn1neg) != len(self.wv):
            raise RuntimeError("predicting a word needs context vectors; train with negative above 0")
        known = [word for word in context_words_list if self.wv.has_index_for(word)]
        if not known:
            return None
        scores = self.syn1neg @ self.wv[known].mean(axis=0)
        odds = np.exp(scores - scores.max())
        return self.wv._best(odds / odds.sum(), topn, [])

    def score(self, sentences: Iterable[Iterable[str]], *arguments: Any, **keywords: Any) -> Any:
        """Each sentence's log likelihood under hs=1, by gensim, which must be installed."""
        return self.to_gensim().score(sentences, *arguments, **keywords)

    def _state(self) -> tuple[str, dict[str, Any]]:
        return type(self).__name__, {**vars(self), "wv": self.wv.__getstate__()}

    @OnClassOnly
    def load(cls: Any, fname: Any, mmap: str | None = None) -> Any:
        kind, state = read_archive(fname, mmap)
        if "wv" not in state or ("bucket" in state) != hasattr(cls(), "bucket"):
            raise AttributeError(f"{fname}: it holds a {kind}; read it with {kind}.load")
        model = cls()
        vars(model).update(state)
        model.wv = model._new_vectors()
        model.wv.__setstate__(state["wv"])
        return model

    def to_gensim(self) -> Any:
        """A copy as gensim's model of the same name."""
        from gensim.models import Word2Vec as Theirs

        names = (
            "vector_size alpha window sample seed workers min_alpha sg hs negative ns_exponent epochs shrink_windows"
        )
        theirs = Theirs(min_count=0, sorted_vocab=0, **{name: getattr(self, name) for name in names.split()})
        theirs.build_vocab_from_freq(dict(zip(self.wv.index_to_key, self.wv.expandos["count"].tolist())))
        theirs.min_count, theirs.corpus_count = self.min_count, self.corpus_count
        theirs.wv.vectors[:] = self.wv.vectors
        if self.negative:
            theirs.syn1neg[:] = self.syn1neg
        if self.hs:
            theirs.syn1[:] = self.syn1
            order, words = self._ranked()
            for row, (nodes, turns) in zip(order, _core.tree_paths(words)):
                theirs.wv.expandos["point"][row] = np.array(nodes, np.uint32)
                theirs.wv.expandos["code"][row] = np.array([~turns >> step & 1 for step in range(len(nodes))], np.uint8)
        return theirs
