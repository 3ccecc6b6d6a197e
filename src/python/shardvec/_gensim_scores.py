"""gensim's two evaluations, whose results list each question. `shardvec.score` is faster, and reads more layouts."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ._calls import PathLike, warn
from ._files import reading

if TYPE_CHECKING:
    from .keyed_vectors import KeyedVectors


def rows_by_word(vectors: KeyedVectors, limit: int, folds: bool) -> dict[str, int]:
    """Of the words that fold alike, the first stands for all."""
    words = [str(key).upper() if folds else str(key) for key in vectors.index_to_key[:limit]]
    return {word: row for row, word in reversed(list(enumerate(words)))}


def evaluate_word_analogies(
    self: KeyedVectors,
    analogies: PathLike,
    restrict_vocab: int = 300000,
    case_insensitive: bool = True,
    dummy4unknown: bool = False,
    similarity_function: str = "most_similar",
) -> tuple[float, list[dict[str, Any]]]:
    if similarity_function not in ("most_similar", "most_similar_cosmul"):
        raise ValueError(f"similarity_function is {similarity_function!r}; use most_similar or most_similar_cosmul")
    rows = rows_by_word(self, restrict_vocab, case_insensitive)
    sections: list[dict[str, Any]] = []
    asked = []
    with reading(analogies, "rt", encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            words = tuple((line.upper() if case_insensitive else line).split())
            if line.startswith(": "):
                sections.append({"section": line[2:].strip(), "correct": [], "incorrect": []})
            elif words and not sections:
                raise ValueError(
                    f"{analogies}: line {number} comes before any section; begin with a line like ': name'"
                )
            elif len(words) == 4 and all(word in rows for word in words):
                asked.append((sections[-1], words))
            elif len(words) == 4 and dummy4unknown:
                sections[-1]["incorrect"].append(words)
            elif len(words) not in (0, 4):
                warn(f"{analogies}: line {number} is not four words, and was skipped")

    units = self.vectors[:restrict_vocab] / self._divisors(0, restrict_vocab)[:, None]
    keys = self.index_to_key[:restrict_vocab]
    stands_for = np.array([rows[str(key).upper() if case_insensitive else str(key)] for key in keys])
    for start in range(0, len(asked), 256):
        batch = asked[start : start + 256]
        questions = np.array([[rows[word] for word in words] for _, words in batch])
        a, b, c = (units[questions[:, term]] for term in range(3))
        if similarity_function == "most_similar":
            all_scores = (b - a + c) @ units.T
        else:
            all_scores = (1 + b @ units.T) * (1 + c @ units.T) / (1 + a @ units.T + 2e-6)
        all_scores[np.isnan(all_scores)] = -np.inf
        for (section, words), question, scores in zip(batch, questions, all_scores):
            while stands_for[best := scores.argmax()] in question[:3] and scores[best] > -np.inf:
                scores[best] = -np.inf
            section["correct" if stands_for[best] == question[3] else "incorrect"].append(words)
    total = {outcome: [words for each in sections for words in each[outcome]] for outcome in ("correct", "incorrect")}
    right, wrong = map(len, total.values())
    return right / max(right + wrong, 1), [*sections, {"section": "Total accuracy", **total}]


def evaluate_word_pairs(
    self: KeyedVectors,
    pairs: PathLike,
    delimiter: str = "\t",
    encoding: str = "utf8",
    restrict_vocab: int = 300000,
    case_insensitive: bool = True,
    dummy4unknown: bool = False,
) -> tuple[Any, Any, float]:
    """Pearson's and Spearman's correlations, as SciPy gives them, and the percentage of pairs with an unknown word."""
    from scipy import stats

    rows = rows_by_word(self, restrict_vocab, case_insensitive)
    keys = self.index_to_key
    judged, cosines, unknown, skipped = [], [], 0, 0
    with reading(pairs, "rt", encoding=encoding) as lines:
        for line in (line.lstrip("\ufeff").strip() for line in lines):
            if not line or line.startswith("#"):
                continue
            try:
                first, second, text = (line.upper() if case_insensitive else line).split(delimiter)
                rating = float(text)
            except ValueError:
                skipped += 1
                continue
            is_known = first in rows and second in rows
            unknown += not is_known
            if is_known or dummy4unknown:
                judged.append(rating)
                cosines.append(self.similarity(keys[rows[first]], keys[rows[second]]) if is_known else 0)
    if skipped:
        warn(f"{pairs}: lines skipped as they are not two words and a score: {skipped}")
    if not judged:
        raise ValueError(f"{pairs}: no pair has two known words; check the delimiter and the language")
    share = unknown / (len(judged) + (0 if dummy4unknown else unknown))
    return stats.pearsonr(judged, cosines), stats.spearmanr(judged, cosines), 100 * share
