"""Words and their vectors, with gensim's names for what can be asked of them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from copy import copy
from typing import IO, Any, TypeVar, Union

import numpy as np
from numpy.typing import NDArray

from . import _core, _gensim_scores
from ._archive import Saved, read_archive
from ._calls import ALL_WORDS, PathLike, run, warn
from ._files import plain_path, reading
from ._gensim_names import OF_VECTORS, without
from ._tables import plain

Key = Union[str, int]
Floats = NDArray[np.float32]
Self = TypeVar("Self", bound="KeyedVectors")


def unit(vector: Floats) -> Floats:
    length = float(np.linalg.norm(vector))
    return vector / length if length > 0 else vector


def cosine(left: Floats, right: Floats) -> Any:
    """In doubles, so that a vector's cosine with itself rounds to 1."""
    return np.float32(unit(left.astype(float)) @ unit(right.astype(float)))


def is_key(value: object) -> bool:
    return isinstance(value, (str, int, np.integer))


def as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    is_vector = isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind not in "USO"
    return [value] if is_key(value) or is_vector else [*map(plain, value)]


def decoded(words: list[str], errors: str) -> list[str]:
    """The library spells a stray byte as \\xff. That stays where mending would leave nothing, or another word."""
    taken, mended = {"", *words}, []
    for word in words:
        raw = re.sub(rb"\\x([89a-f][0-9a-f])", lambda byte: bytes([int(byte[1], 16)]), word.encode())
        spelling = raw.decode(errors=errors)
        mended.append(word if spelling in taken else spelling)
        taken.add(spelling)
    return mended


def refuse_unless_default(remedy: str, **arguments: tuple[Any, Any]) -> None:
    """Each argument is its value and its default."""
    for name, (value, default) in arguments.items():
        if value != default:
            raise NotImplementedError(f"shardvec cannot honour {name}={value!r}; {remedy}")


@without(OF_VECTORS)
class KeyedVectors(Saved):
    """`vectors` has a row for each of `index_to_key`. With subwords, an unknown word is composed from its n-grams."""

    def __init__(self, vector_size: int, count: int = 0, dtype: Any = np.float32) -> None:
        self.vector_size = vector_size
        self.vectors: Floats = np.zeros((count, vector_size), dtype)
        self.index_to_key: list[Any] = [None] * count
        self.key_to_index: dict[Key, int] = {}
        self.expandos: dict[str, NDArray[Any]] = {}
        self.norms: Floats | None = None
        self.ngrams: _core.Ngrams | None = None
        self._report = ""

    @classmethod
    def _of(cls: type[Self], model: _core.Model) -> Self:
        made = cls(0)
        made._assign(model.words(), model.matrix())
        counts = model.counts().astype(np.int64)
        made.expandos = {"count": counts} if counts.any() else {}
        made.ngrams, made._report = model.ngrams(), model.report()
        return made

    def _assign(self, keys: list[Any], vectors: Floats) -> None:
        self.index_to_key, self.vectors, self.norms = keys, vectors, None
        self.key_to_index = {key: index for index, key in enumerate(keys) if key is not None}
        self.vector_size = vectors.shape[1]

    def _make_up_counts(self) -> None:
        """As gensim does where there are none: they fall with the row."""
        self.expandos.setdefault("count", np.arange(len(self), 0, -1))

    def _model(self, context: Floats | None = None, tree: Floats | None = None, attachment: bytes = b"") -> _core.Model:
        """A copy for the library, since the arrays may have been changed."""
        counts = self.expandos.get("count", np.zeros(0))
        # Counts may be made up, or left from before the words were cut by hand.
        is_real = len(counts) == len(self) and (self._report or not np.array_equal(counts, np.arange(len(self), 0, -1)))
        tables = (context, tree, vars(self).get("positions"))
        context, tree, positions = (self.vectors[:0] if rows is None else rows for rows in tables)
        words = [str(key) for key in self.index_to_key]
        return _core.Model(
            words,
            self.vectors,
            counts.tolist() if is_real else [],
            context,
            self.ngrams,
            self._report,
            tree,
            positions,
            attachment,
            vars(self).get("_resampled"),
        )

    def _without_missing(self: Self) -> Self:
        """A row of zeros, or with NaN, is no vector."""
        rows = np.flatnonzero(self.vectors.any(axis=1) & ~np.isnan(self.vectors.min(axis=1, initial=0)))
        if len(rows) == len(self.vectors) or len(self.vectors) != len(self):
            return self
        warn(f"rows left out because they are all zeros or hold NaN: {len(self) - len(rows)}")
        kept = copy(self)
        kept._assign([self.index_to_key[row] for row in rows], self.vectors[rows])
        kept.expandos = {name: each[rows] for name, each in self.expandos.items() if len(each) == len(self)}
        vars(kept)["tree"] = None
        vars(kept)["context"] = None if (context := vars(self).get("context")) is None else context[rows]
        return kept

    def _no_vector(self, why: str) -> Floats:
        """gensim's scripts count on zeros."""
        warn(f"{why}, so the vector is zero")
        return np.zeros(self.vector_size, self.vectors.dtype)

    def __len__(self) -> int:
        return len(self.index_to_key)

    def __str__(self) -> str:
        return f"{type(self).__name__}<vector_size={self.vector_size}, {len(self)} keys>"

    __repr__ = __str__

    def __contains__(self, key: Any) -> bool:
        """As in gensim, a model with subwords has every word; `has_index_for` tells which were trained."""
        return self.has_index_for(key) or (self.ngrams is not None and isinstance(key, str))

    def __getitem__(self, keys: Key | Iterable[Key]) -> Floats:
        if isinstance(keys, Iterable) and not isinstance(keys, str):
            return np.vstack([self.get_vector(key) for key in map(plain, keys)])
        return self.get_vector(keys)

    def __setitem__(self, keys: Any, weights: Any) -> None:
        self.add_vectors(as_list(keys), np.reshape(weights, (-1, self.vector_size)), replace=True)

    def get_index(self, key: Key, default: int | None = None) -> int:
        if key in self.key_to_index:
            return self.key_to_index[key]
        if isinstance(key, (int, np.integer)) and 0 <= key < len(self):
            return int(key)
        if default is None:
            raise KeyError(f"Key '{key}' not present")
        return default

    def has_index_for(self, key: Key) -> bool:
        return self.get_index(key, -1) >= 0

    def get_vector(self, key: Key, norm: bool = False) -> Floats:
        if self.ngrams is not None and isinstance(key, str) and not self.has_index_for(key):
            vector = self.ngrams.compose(key)
            if not vector.size:
                vector = self._no_vector(f"none of the n-grams of '{key}' was trained")
        else:
            vector = self.vectors[self.get_index(key)]
            vector.setflags(write=False)
        return unit(vector) if norm else vector

    def word_vec(self, key: Key, norm: bool = False) -> Floats:
        return self.get_vector(key, norm)

    @property
    def next_index(self) -> int:
        return len(self.key_to_index)

    def allocate_vecattrs(self, attrs: Iterable[str] | None = None, types: Iterable[Any] = ()) -> None:
        for name, kind in zip(attrs, types) if attrs else [(name, each.dtype) for name, each in self.expandos.items()]:
            earlier = self.expandos.get(name, np.zeros(0, kind))[: len(self)]
            self.expandos[name] = np.pad(earlier, (0, len(self) - len(earlier)))

    def sort_by_descending_frequency(self) -> None:
        order = np.argsort(-self.expandos["count"], kind="stable") if len(self) else np.zeros(0, int)
        self._assign([self.index_to_key[row] for row in order], self.vectors[order])
        self.expandos = {name: each[order] for name, each in self.expandos.items()}
        if vars(self).get("context") is not None:
            vars(self)["context"] = vars(self)["context"][order]

    def get_vecattr(self, key: Key, attr: str) -> Any:
        return self.expandos[attr][self.get_index(key)]

    def set_vecattr(self, key: Key, attr: str, val: Any) -> None:
        if attr not in self.expandos:
            self.expandos[attr] = np.zeros(len(self), object if isinstance(val, str) else type(val))
        self.expandos[attr][self.get_index(key)] = val

    def add_vectors(self, keys: Any, weights: Any, extras: Any = None, replace: bool = False) -> None:
        keys, weights = as_list(keys), np.asarray(weights, self.vectors.dtype).reshape(-1, self.vector_size)
        if len(keys) != len(weights):
            raise ValueError(f"there are {len(keys)} keys and {len(weights)} vectors; give one for each")
        fresh = list(dict.fromkeys(key for key in keys if key not in self.key_to_index))
        changed = [at for at, key in enumerate(keys) if replace or key not in self.key_to_index]
        # Rows that the constructor reserved are filled first.
        used = len(self.key_to_index)
        grown = max(used + len(fresh) - len(self), 0)
        if grown:
            self.vectors = np.pad(self.vectors, ((0, grown), (0, 0)))
            self.expandos = {name: np.pad(values, (0, grown)) for name, values in self.expandos.items()}
        self.index_to_key[used : used + len(fresh)] = fresh
        self.key_to_index.update(zip(fresh, range(used, len(self))))
        self.vectors[[self.key_to_index[keys[at]] for at in changed]] = weights[changed]
        self.norms = None
        for name, values in (extras or {}).items():
            for at in changed:
                self.set_vecattr(keys[at], name, values[at])

    def add_vector(self, key: Key, vector: Any) -> int:
        self[key] = vector
        return self.key_to_index[key]

    def vectors_for_all(
        self, keys: Iterable[Key], allow_inference: bool = True, copy_vecattrs: bool = False
    ) -> KeyedVectors:
        kept = [key for key in dict.fromkeys(keys) if (key in self if allow_inference else key in self.key_to_index)]
        chosen = KeyedVectors(self.vector_size)
        chosen.add_vectors(kept, [self[key] for key in kept])
        chosen._make_up_counts()
        for name in self.expandos if copy_vecattrs else ():
            for key in filter(self.has_index_for, kept):
                chosen.set_vecattr(key, name, self.get_vecattr(key, name))
        return chosen

    def fill_norms(self, force: bool = False) -> Floats:
        if self.norms is not None and len(self.norms) == len(self.vectors) and not force:
            return self.norms
        norms: Floats = np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors))
        self.norms = norms
        return norms

    def get_normed_vectors(self) -> Floats:
        normed: Floats = self.vectors / self._divisors()[:, None]
        return normed

    def unit_normalize_all(self) -> None:
        self.vectors, self.norms = self.get_normed_vectors(), None

    def init_sims(self, replace: bool = False) -> None:
        self.unit_normalize_all() if replace else self.fill_norms()

    def _divisors(self, start: int = 0, end: int | None = None) -> Any:
        norms = self.fill_norms()[start:end]
        return np.where(norms > 0, norms, np.nan)

    def _cosines(self, direction: Any, start: int = 0, end: int | None = None) -> Any:
        return self.vectors[start:end] @ direction.astype(self.vectors.dtype) / self._divisors(start, end)

    def _best(self, scores: Any, topn: int | None, own: Sequence[Any], start: int = 0) -> Any:
        if topn is None:
            return scores
        left_out = {self.get_index(key, -1) - start for key in own if is_key(key)}
        wanted = min(topn + len(left_out), len(scores))
        if topn < 1 or wanted == 0:
            return []
        rows = np.argpartition(-scores, wanted - 1)[:wanted]
        rows = rows[~np.isnan(scores[rows])]
        rows = rows[np.argsort(-scores[rows], kind="stable")]
        return [(self.index_to_key[row + start], float(scores[row])) for row in rows if row not in left_out][:topn]

    def get_mean_vector(
        self,
        keys: Sequence[Any],
        weights: Any = None,
        pre_normalize: bool = True,
        post_normalize: bool = False,
        ignore_missing: bool = True,
    ) -> Any:
        weights = [1.0] * len(keys) if weights is None else list(weights)
        if len(keys) == 0 or len(keys) != len(weights):
            raise ValueError("cannot compute a mean without keys, or without a weight for each")
        total, weight_sum = np.zeros(self.vector_size, self.vectors.dtype), 0.0
        for key, weight in zip(map(plain, keys), weights):
            if isinstance(key, np.ndarray) or key in self or not ignore_missing:
                total += weight * (key if isinstance(key, np.ndarray) else self.get_vector(key, pre_normalize))
                weight_sum += abs(weight)
        mean = total / weight_sum if weight_sum else self._no_vector("none of the words has a vector and a weight")
        return unit(mean) if post_normalize else mean

    def most_similar(
        self,
        positive: Any = None,
        negative: Any = None,
        topn: int | None = 10,
        clip_start: int = 0,
        clip_end: int | None = None,
        restrict_vocab: int | None = None,
        indexer: Any = None,
    ) -> Any:
        """The nearest words by cosine, with their cosines. Each term is a word, a vector, or either with a weight."""
        refuse_unless_default("its search is exact", indexer=(indexer, None))
        if restrict_vocab and (clip_start or clip_end):
            raise ValueError("restrict_vocab takes the place of clip_start and clip_end; leave one out")
        terms = [
            (term, sign) if is_key(term) or isinstance(term, np.ndarray) else term
            for sign, side in ((1.0, positive), (-1.0, negative))
            for term in as_list(side)
        ]
        keys = [key for key, _ in terms]
        mean = self.get_mean_vector(keys, [weight for _, weight in terms], post_normalize=True, ignore_missing=False)
        start, end = (0, restrict_vocab) if restrict_vocab else (clip_start, clip_end)
        return self._best(self._cosines(mean, start, end), topn, keys, start)

    def most_similar_each(
        self, keys: Iterable[Any], topn: int = 10, restrict_vocab: int | None = None
    ) -> list[list[tuple[Any, float]]]:
        """`most_similar` for each word or vector, in one search, which is far faster than a loop."""
        if not (terms := as_list(keys)):
            return []
        queries = np.vstack([self.get_vector(term) if is_key(term) else term for term in terms])
        found = run(_core.nearest_rows, self.vectors[:restrict_vocab], queries, max(topn, 0) + 1)
        own = [self.get_index(term, -1) if is_key(term) else -1 for term in terms]
        return [
            [(self.index_to_key[row], cosine) for row, cosine in near if row != left_out][:topn]
            for left_out, near in zip(own, found)
        ]

    def most_similar_cosmul(
        self, positive: Any = None, negative: Any = None, topn: int | None = 10, restrict_vocab: int | None = None
    ) -> Any:
        """By Levy and Goldberg's product of cosines."""
        positive, negative = as_list(positive), as_list(negative)
        if not positive:
            raise ValueError("cannot compute similarity without a positive word")

        def product(terms: list[Any]) -> Any:
            directions = (self.get_vector(term, norm=True) if is_key(term) else term for term in terms)
            return np.prod([(1 + self._cosines(each, 0, restrict_vocab)) / 2 for each in directions], axis=0)

        return self._best(product(positive) / (product(negative) + 1e-6), topn, positive + negative)

    def similar_by_key(self, key: Any, topn: int | None = 10, restrict_vocab: int | None = None) -> Any:
        return self.most_similar([key], topn=topn, restrict_vocab=restrict_vocab)

    def similar_by_word(self, word: Key, topn: int | None = 10, restrict_vocab: int | None = None) -> Any:
        return self.similar_by_key(word, topn, restrict_vocab)

    def similar_by_vector(self, vector: Any, topn: int | None = 10, restrict_vocab: int | None = None) -> Any:
        return self.similar_by_key(np.asarray(vector), topn, restrict_vocab)

    def similarity(self, w1: Key, w2: Key) -> Any:
        return cosine(self[w1], self[w2])

    def relative_cosine_similarity(self, wa: Key, wb: Key, topn: int = 10) -> float:
        """Their cosine, as a share of the sum of the first word's with its nearest."""
        nearest = self.most_similar([wa], topn=topn)
        if not nearest:
            raise ValueError(f"'{wa}' has no neighbours to compare with; raise topn")
        return float(self.similarity(wa, wb) / sum(score for _, score in nearest))

    def wmdistance(self, document1: Sequence[str], document2: Sequence[str], norm: bool = True) -> Any:
        """Word mover's distance, by gensim and POT, which must be installed."""
        return self.vectors_for_all([*document1, *document2]).to_gensim().wmdistance(document1, document2, norm)

    def n_similarity(self, ws1: Sequence[Key], ws2: Sequence[Key]) -> Any:
        if not (len(ws1) and len(ws2)):
            raise ZeroDivisionError("a list of words is empty")
        return cosine(*(self.get_mean_vector(side, pre_normalize=False) for side in (ws1, ws2)))

    def distance(self, w1: Key, w2: Key) -> Any:
        return 1 - self.similarity(w1, w2)

    @staticmethod
    def cosine_similarities(vector_1: Any, vectors_all: Any) -> Any:
        return vectors_all @ unit(vector_1) / np.linalg.norm(vectors_all, axis=1)

    def distances(self, word_or_vector: Any, other_words: Sequence[Key] = ()) -> Any:
        vector = self[word_or_vector] if is_key(word_or_vector) else word_or_vector
        return 1 - self.cosine_similarities(vector, self[other_words] if len(other_words) else self.vectors)

    def closer_than(self, key1: Key, key2: Key) -> list[Key]:
        distances = self.distances(key1)
        rows = np.flatnonzero(distances < distances[self.get_index(key2)])
        return [self.index_to_key[row] for row in rows if row != self.get_index(key1)]

    words_closer_than = closer_than

    def rank(self, key1: Key, key2: Key) -> int:
        return len(self.closer_than(key1, key2)) + 1

    def most_similar_to_given(self, key1: Key, keys_list: Sequence[Key]) -> Key:
        return max(keys_list, key=lambda other: float(self.similarity(key1, other)))

    def rank_by_centrality(self, words: Sequence[Key], use_norm: bool = True) -> list[tuple[Any, Key]]:
        known = [word for word in words if word in self]
        if not known:
            raise ValueError("none of the words has a vector")
        if len(known) < len(words):
            warn(f"words without a vector were left out: {[word for word in words if word not in self]}")
        rows = np.vstack([self.get_vector(word, use_norm) for word in known])
        return sorted(zip(rows @ self.get_mean_vector(known, None, use_norm, post_normalize=True), known), reverse=True)

    def doesnt_match(self, words: Sequence[Key]) -> Key:
        return self.rank_by_centrality(words)[-1][1]

    evaluate_word_analogies = _gensim_scores.evaluate_word_analogies
    evaluate_word_pairs = _gensim_scores.evaluate_word_pairs

    @classmethod
    def load_word2vec_format(
        cls: type[Self],
        fname: PathLike,
        fvocab: PathLike | None = None,
        binary: bool = False,
        encoding: str = "utf8",
        unicode_errors: str = "strict",
        limit: int | None = None,
        datatype: Any = np.float32,
        no_header: bool = False,
    ) -> Self:
        """The layout is told from the content, so `binary` and `no_header` need not be right."""
        refuse_unless_default("convert the file to UTF-8", encoding=(encoding.lower().replace("-", ""), "utf8"))
        made = cls._of(run(_core.load, os.fsencode(fname), limit or ALL_WORDS, True))
        # Or else `in` would hold for every word.
        made.ngrams = None
        if unicode_errors != "strict":
            made._assign(decoded(made.index_to_key, unicode_errors), made.vectors)
        made.vectors = made.vectors.astype(datatype, copy=False)
        made._make_up_counts()
        if fvocab is not None:
            with reading(fvocab, "rt", encoding="utf-8-sig", errors=unicode_errors) as lines:
                for word, count in (line.rsplit(maxsplit=1) for line in lines if line.strip()):
                    if word in made.key_to_index:
                        made.set_vecattr(word, "count", int(count))
        return made

    def intersect_word2vec_format(
        self,
        fname: PathLike,
        lockf: float = 0.0,
        binary: bool = False,
        encoding: str = "utf8",
        unicode_errors: str = "strict",
    ) -> None:
        """Takes the file's vectors for the words that both have. Training on needs lockf=1.0."""
        other = KeyedVectors.load_word2vec_format(fname, None, binary, encoding, unicode_errors)
        if other.vector_size != self.vector_size:
            raise ValueError(f"{fname}: its vectors have {other.vector_size} values; use that as vector_size")
        shared = [key for key in other.index_to_key if key in self.key_to_index]
        self.add_vectors(shared, [other[key] for key in shared], replace=True)
        self.vectors_lockf = np.resize(vars(self).get("vectors_lockf", np.float32(1)), len(self))
        self.vectors_lockf[[self.key_to_index[key] for key in shared]] = lockf

    def save_word2vec_format(
        self,
        fname: PathLike | IO[bytes],
        fvocab: PathLike | None = None,
        binary: bool = False,
        total_vec: int | None = None,
        write_header: bool = True,
        prefix: str = "",
        append: bool = False,
        sort_attr: str = "count",
    ) -> None:
        refuse_unless_default(
            "it writes one whole file",
            append=(append, False),
            total_vec=(total_vec or len(self), len(self)),
            write_header=(write_header or not binary, True),
        )
        layout = "binary" if binary else "text" if write_header else "glove"
        # Rows that the constructor reserved may be left over.
        rows = np.flatnonzero([key is not None for key in self.index_to_key])
        ranks = self.expandos.get(sort_attr, np.zeros(0))
        if len(ranks) == len(self):
            rows = rows[np.argsort(-ranks[rows].astype(float), kind="stable")]
        elif fvocab is not None or sort_attr != "count":
            raise ValueError(f"these words have no '{sort_attr}'; leave out fvocab and sort_attr, or use set_vecattr")
        words, is_whole = KeyedVectors(0), np.array_equal(rows, np.arange(len(self)))
        words._assign(
            [f"{prefix}{self.index_to_key[row]}" for row in rows], self.vectors if is_whole else self.vectors[rows]
        )
        with plain_path(fname) as path:
            run(words._model().save, os.fsencode(path), layout)
        if fvocab is not None:
            with plain_path(fvocab) as path, open(path, "w", encoding="utf-8") as file:
                file.writelines(f"{key} {rank}\n" for key, rank in zip(words.index_to_key, ranks[rows]))

    def __getstate__(self) -> dict[str, Any]:
        ngrams = None if self.ngrams is None else list(self.ngrams.parts())
        return {
            # Such as context and vectors_lockf.
            **{name: value for name, value in vars(self).items() if name not in vars(KeyedVectors(0))},
            "keys": self.index_to_key,
            "vectors": self.vectors,
            "attributes": self.expandos,
            "ngrams": ngrams,
            "report": self._report,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: state[name] for name in state.keys() - KeyedVectors(0).__getstate__().keys()})
        self._assign(list(state["keys"]), state["vectors"])
        self.expandos = {
            name: np.asarray(values, object if isinstance(values, list) else None)
            for name, values in state["attributes"].items()
        }
        self.ngrams = _core.Ngrams(*state["ngrams"]) if isinstance(state["ngrams"], list) else state["ngrams"]
        self._report = state["report"]

    def _state(self) -> tuple[str, dict[str, Any]]:
        return "KeyedVectors", self.__getstate__()

    @classmethod
    def load(cls: type[Self], fname: Any, mmap: str | None = None) -> Self:
        """From what `save` wrote, here or on a model."""
        kind, state = read_archive(fname, mmap)
        made = cls(0)
        made.__setstate__(state if kind == "KeyedVectors" else state["wv"])
        return made

    def to_gensim(self) -> Any:
        """A copy as gensim's KeyedVectors, of the trained words alone."""
        from gensim.models import KeyedVectors as Theirs

        theirs = Theirs(self.vector_size)
        theirs.add_vectors(list(self.index_to_key), np.array(self.vectors))
        theirs.expandos = {name: values.copy() for name, values in self.expandos.items()}
        return theirs
