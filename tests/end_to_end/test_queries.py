"""similar, analogy and cosine against NumPy."""

import csv
import os
import pty
import subprocess
from pathlib import Path

import numpy as np
import pytest
from vector_helpers import numbered, random_matrix, save, unit

WORDS = ["river", "new_york", "=1+1", "Paris", "paris", *numbered(9000)]
MATRIX = random_matrix(len(WORDS), 37)
UNIT = unit(MATRIX)


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    return save(tmp_path_factory.mktemp("queries") / "v.bin", WORDS, MATRIX)


def check(result, target, left_out, top=10, among=None):
    cosines = UNIT[:among] @ unit(target)
    best = [row for row in np.argsort(-cosines)[: top + 3] if row not in left_out][:top]
    assert [neighbour["word"] for neighbour in result["neighbours"]] == [WORDS[row] for row in best]
    assert [neighbour["cosine"] for neighbour in result["neighbours"]] == pytest.approx(cosines[best], abs=1e-6)


@pytest.mark.parametrize("threads", [1, 7])
def test_similar_is_exact(shardvec, vectors, threads):
    rows = range(0, len(WORDS), 41)
    Path("list").write_text("\n".join(WORDS[row] for row in rows))
    results = shardvec.json("similar", vectors, "--words", "list", "--threads", threads)["results"]
    assert [result["word"] for result in results] == [WORDS[row] for row in rows]
    for row, result in zip(rows, results):
        check(result, UNIT[row], [row])


def test_top_and_among(shardvec, vectors):
    first, rare = shardvec.json("similar", vectors, "river", "w500", "--top", 4e9, "--among", 7)["results"]
    check(first, UNIT[0], [0], top=7, among=7)
    check(rare, UNIT[505], [], top=7, among=7)


def test_analogy_is_exact(shardvec, vectors):
    results = shardvec.json("analogy", vectors, stdin=": section\nw0 w1 w2\nw3 nothing w4\nw5 w6 w7 w8\n")["results"]
    assert [result["a"] for result in results] == ["w0", "w5"]
    for a, result in zip((5, 10), results):
        check(result, UNIT[a + 1] - UNIT[a] + UNIT[a + 2], [a, a + 1, a + 2])
    assert "3 words" in shardvec("analogy", vectors, "w0", "w1", status=2).stderr
    assert "line 2" in shardvec("analogy", vectors, stdin="w0 w1 w2\nw0 w1\n", status=1).stderr


def test_words_are_found_as_typed_first(shardvec, vectors):
    results = shardvec.json("similar", vectors, "RIVER", "New York", "Paris", "PARIS")["results"]
    assert [result["word"] for result in results] == ["river", "new_york", "Paris", "paris"]


def test_an_unknown_word_gets_a_suggestion(shardvec, vectors):
    done = shardvec("similar", vectors, "rivre", "paris", "-k", 1, status=1)
    assert "did you mean 'river'?" in done.stderr
    assert [line.split()[:2] for line in done.stdout.splitlines()] == [["word", "rank"], ["paris", "1"]]
    listed = shardvec.json("similar", vectors, stdin="rivre\nparis\n")
    assert listed["unknown"] == [{"word": "rivre", "suggestion": "river"}]


def test_a_query_keeps_its_symbols_and_a_miss_gets_tagged_forms(shardvec):
    save("v.bin", ["f", "net", "oslo", "run_VERB", "run_NOUN", "run_away", "/c/en/walk"], MATRIX[:7])
    done = shardvec("similar", "v.bin", "F#", ".NET", "Run", "walk", "Oslo", "-k", 1, "--csv", status=1)
    assert [row["word"] for row in csv.DictReader(done.stdout.splitlines())] == ["oslo"]
    assert "'Oslo' as 'oslo'" in done.stderr
    assert "did you mean 'run_VERB' or 'run_NOUN'?" in done.stderr and "did you mean '/c/en/walk'?" in done.stderr


def test_csv_guards_formulas(shardvec, vectors):
    (row,) = csv.DictReader(shardvec("similar", vectors, "=1+1", "-k", 1, "--csv").stdout.splitlines())
    second = np.argsort(-UNIT @ UNIT[2])[1]
    assert (row["word"], row["rank"], row["neighbour"]) == ("'=1+1", "1", WORDS[second])
    assert float(row["cosine"]) == pytest.approx(UNIT[2] @ UNIT[second], abs=1e-6)


def test_the_prompt_survives_mistakes(shardvec, vectors):
    keyboard, terminal = pty.openpty()
    process = shardvec.start("analogy", vectors, "-k", 1, stdin=terminal, stdout=subprocess.PIPE)
    os.write(keyboard, b"w0 w1\nw0 w1 rivre\nw0 w1 river\n\x04")
    output, log = process.communicate(timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert process.returncode == 0
    assert "a b c> " in log and "3 words" in log and "did you mean 'river'" in log
    assert output.splitlines()[1].split()[:4] == ["w0", "w1", "river", "1"]


@pytest.mark.parametrize(
    "listing",
    [
        "river paris\nriver #none\n#none w0\nNew_York w0\n",
        "Word 1,Word 2\nriver,paris\nriver,#none\n#none,w0\nNew York,w0\n",
        "# a comment\nx\ty\tscore\nriver\tparis\t1\nriver\t#none\t2\n#none\tw0\t3\nNew York\tw0\t4\n",
    ],
)
def test_cosines_line_up_with_the_list(shardvec, vectors, listing):
    Path("pairs").write_text(listing)
    cosines = [pair["cosine"] for pair in shardvec.json("cosine", vectors, "--pairs", "pairs")["pairs"]]
    assert cosines == [pytest.approx(UNIT[0] @ UNIT[4]), None, None, pytest.approx(UNIT[1] @ UNIT[5])]


def test_a_row_of_zeros_is_no_vector(shardvec):
    save("v.bin", ["a", "zero", "b"], [[1, 0], [0, 0], [-1, 0]])
    assert shardvec.json("cosine", "v.bin", "a", "zero", status=1)["pairs"][0]["cosine"] is None
    assert shardvec.json("similar", "v.bin", "a")["results"][0]["neighbours"] == [{"word": "b", "cosine": -1}]
