"""`axis --documents` and `embed --documents` against NumPy, and `--where` in the analyses."""

import json
from collections import Counter

import numpy as np
import pytest
from finding_helpers import rows_of, write_lines
from vector_helpers import numbered, random_matrix, save, unit

WORDS = numbered(50)
ROWS = dict(zip(WORDS, unit(random_matrix(50, 20))))
CORPUS = ("a.bin", "--corpus", "a.svp")


@pytest.fixture
def texts(shardvec):
    """With empty documents at both ends, one of unknown words, one of one word, and one that spans blocks."""
    chance = np.random.default_rng(1)
    lengths = [0, 1, 10000, *chance.integers(0, 40, 600)]
    texts = [" ".join(chance.choice([*WORDS, "other"], length)) for length in lengths] + ["other", "", ""]
    records = ({"text": text, "place": "xy"[number % 2], "id": number} for number, text in enumerate(texts))
    source = write_lines("a.jsonl", map(json.dumps, records))
    shardvec("pack", source, "-o", "a.svp", "--keep-field", "id", "--keep-field", "place")
    save("a.bin", WORDS, random_matrix(50, 20))
    write_lines("poles.csv", ["w1,w2", "w3,w4"])
    return texts


def weighted_rows(texts):
    counts = Counter(" ".join(texts).split())
    for text in texts:
        known = [word for word in text.split() if word in ROWS]
        weights = [1e-4 / (1e-4 + counts[word] / counts.total()) for word in known]
        yield np.array(weights), np.array([ROWS[word] for word in known])


def test_places_and_their_errors_agree_with_numpy(shardvec, texts):
    command = ("axis", *CORPUS, "--documents", "--poles", "poles.csv")
    rows = rows_of(shardvec(*command, "--csv", "--threads", 3).stdout)
    assert list(rows[0]) == ["document", "id", "place_field", "tokens", "known", "place", "se"]
    assert [(int(row["id"]), int(row["tokens"])) for row in rows] == list(enumerate(map(len, map(str.split, texts))))
    axis = unit(ROWS["w1"] - ROWS["w2"] + ROWS["w3"] - ROWS["w4"])
    for row, (weights, vectors) in zip(rows, weighted_rows(texts)):
        known = len(weights)
        assert (int(row["known"]), row["place"] == "", row["se"] == "") == (known, known == 0, known < 2)
        if known > 1:
            place = np.average(vectors @ axis, weights=weights)
            error = np.linalg.norm(weights * (vectors @ axis - place)) / weights.sum() * np.sqrt(known / (known - 1))
            assert (float(row["place"]), float(row["se"])) == pytest.approx((place, error), abs=1e-6)
    result = shardvec.json(*command, "--threads", 1)
    assert [row["place"] for row in result["documents"]] == pytest.approx(
        [float(row["place"]) if row["place"] else None for row in rows], abs=1e-7
    )
    assert result["missing"] == sum(row["place"] == "" for row in rows)
    assert "each document was the mean of its tokens' places" in result["method"]
    assert f"{result['scored']} of {len(texts)} documents have a place" in shardvec(*command).stdout
    chosen = rows_of(shardvec(*command, "--csv", "--where", "place=y").stdout)
    assert [row["document"] for row in chosen] == [row["document"] for row in rows[1::2]]


def test_the_standard_error_covers_in_a_simulation(shardvec):
    chance = np.random.default_rng(2)
    shares = 1 / np.arange(1, 51) / (1 / np.arange(1, 51)).sum()
    texts = [" ".join(chance.choice(WORDS, 400, p=shares)) for _ in range(1000)]
    shardvec("pack", write_lines("a.txt", texts), "-o", "a.svp")
    save("a.bin", WORDS, random_matrix(50, 20))
    rows = shardvec.json("axis", *CORPUS, "--documents", "--poles", write_lines("poles.csv", ["w1,w2"]))["documents"]
    truth = np.average([ROWS[word] @ unit(ROWS["w1"] - ROWS["w2"]) for word in WORDS], weights=shares / (1e-4 + shares))
    assert 0.92 < np.mean([abs(row["place"] - truth) < 1.96 * row["se"] for row in rows]) < 0.97


def test_vectors_agree_with_numpy_in_csv_and_npy(shardvec, texts):
    expected = [unit(weights @ rows) if len(weights) else [np.nan] * 20 for weights, rows in weighted_rows(texts)]
    rows = rows_of(shardvec("embed", *CORPUS, "--documents", "-o", "-").stdout)
    assert [row["place"] for row in rows[:3]] == ["x", "y", "x"]
    found = [[float(row[f"d{column}"] or "nan") for column in range(1, 21)] for row in rows]
    np.testing.assert_allclose(found, expected, atol=1e-6)
    shardvec("embed", *CORPUS, "--documents", "-o", "a.npy")
    np.testing.assert_allclose(np.load("a.npy"), expected, atol=1e-6)


def test_a_long_document_of_many_words_is_summed_whole(shardvec):
    words, matrix = numbered(9000), random_matrix(9000, 4)
    chance = np.random.default_rng(3)
    long = np.concatenate([np.arange(9000), chance.integers(0, 9000, 6000)])
    texts = [" ".join(words[row] for row in rows) for rows in (long, long[:7])]
    shardvec("pack", write_lines("a.txt", texts), "-o", "a.svp")
    shardvec("embed", save("a.bin", words, matrix), "--corpus", "a.svp", "--documents", "-o", "a.npy")
    weights = 1e-4 / (1e-4 + np.bincount([*long, *long[:7]]) / (len(long) + 7))
    expected = [unit(weights[rows] @ unit(matrix)[rows]) for rows in (long, long[:7])]
    np.testing.assert_allclose(np.load("a.npy"), expected, atol=1e-5)


def test_where_chooses_documents_by_a_kept_field_and_rows_by_any_other(shardvec, texts):
    items = write_lines("items.csv", ["item,kind", "w1,good", "w2,bad"])
    where = ("--where", "place=y", "--where", "kind=good")
    result = shardvec.json("embed", *CORPUS, "--items", items, "-o", "a.csv", *where)
    count = " ".join(texts[1::2]).split().count("w1")
    assert [(item["item"], item["count"]) for item in result["items"]] == [("w1", count)]
    assert "documents with place=y" in result["method"]
    sets = [write_lines(f"{word}.txt", [word]) for word in ("w1", "w2", "w3")]
    result = shardvec.json("associate", *CORPUS, "--targets", sets[0], "--attributes", *sets[1:], *where[:2])
    assert result["items"][0]["count"] == count


def test_documents_need_a_pack_and_take_the_place_of_items(shardvec):
    axis = ("axis", "a.bin", "--poles", "poles.csv")
    assert "needs --corpus" in shardvec(*axis, "--documents", status=2).stderr
    assert "--items is missing" in shardvec(*axis, status=2).stderr
    assert "--items" in shardvec(*axis, "--corpus", "a.svp", "--documents", "--items", "a.txt", status=2).stderr
