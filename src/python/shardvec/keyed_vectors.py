"""What can be asked of word vectors, by gensim's names, and their word2vec files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from typing import IO, Any, TypeVar

import numpy as np

from . import _core, _gensim_scores
from ._calls import ALL_WORDS, PathLike, run, warn
from ._files import plain_path, reading
from ._gensim_names import OF_VECTORS, without
from ._keyed_rows import Floats, Key, KeyedRows, as_list, is_key, unit
from ._tables import plain

Self = TypeVar("Self", bound="KeyedVectors")


def cosine(left: Floats, right: Floats) -> Any:
    """In doubles, so that a vector's cosine with itself rounds to 1."""
    return np.float32(unit(left.astype(float)) @ unit(right.astype(float)))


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
class KeyedVectors(KeyedRows):
    """`vectors` has a row for each of `index_to_key`. With subwords, an unknown word is composed from its n-grams."""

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

    def to_gensim(self) -> Any:
        """A copy as gensim's KeyedVectors, of the trained words alone."""
        from gensim.models import KeyedVectors as Theirs

        theirs = Theirs(self.vector_size)
        theirs.add_vectors(list(self.index_to_key), np.array(self.vectors))
        theirs.expandos = {name: values.copy() for name, values in self.expandos.items()}
        return theirs
