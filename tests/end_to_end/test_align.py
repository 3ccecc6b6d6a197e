"""align and align --average against known rotations and NumPy."""

from pathlib import Path

import numpy as np
import pytest
from vector_helpers import load, numbered, random_matrix, random_rotation, save, unit


def procrustes(source, target):
    left, _, right = np.linalg.svd(source.T @ target)
    return left @ right


@pytest.mark.parametrize(("rows", "dim"), [(17000, 1), (17000, 21), (900, 130)])
def test_a_known_rotation_is_recovered(shardvec, rows, dim):
    truth, words = random_matrix(rows, dim), numbered(rows)
    order = np.random.default_rng(1).permutation(rows)[:-20]
    save("base.bin", words[:-50], truth[:-50])
    save("other.bin", [words[row] for row in order], -truth[order] @ random_rotation(dim, 2))
    result = shardvec.json("align", "base.bin", "other.bin", "-o", "out.bin")
    assert result["shared_words"] == sum(order < rows - 50)
    assert result["mean_cosine"] == pytest.approx(1)
    aligned_words, aligned = load("out.bin")
    assert aligned_words == [words[row] for row in order]
    assert np.abs(aligned - truth[order]).max() < 2e-5


def test_words_that_moved_are_listed(shardvec):
    base = random_matrix(500, 20)
    other = base.copy()
    other[300], other[400] = -base[300], random_matrix(1, 20, 9)
    save("base.bin", numbered(500), base)
    save("other.bin", numbered(500), other @ random_rotation(20, 1))
    result = shardvec.json("align", "base.bin", "other.bin", "--anchors", 100, "--top", 3)
    assert [(word["word"], word["base_rank"]) for word in result["moved"][:2]] == [("w300", 301), ("w400", 401)]
    expected = [-1, unit(base[400]) @ unit(other[400]), 1]
    assert [word["cosine"] for word in result["moved"]] == pytest.approx(expected, abs=1e-6)
    table = shardvec("align", "base.bin", "other.bin", "--among", 350).stdout
    assert "w300" in table and "w400" not in table


def test_too_few_shared_words_still_give_a_rotation(shardvec):
    other = random_matrix(60, 40, 1)
    save("base.bin", numbered(3), random_matrix(3, 40))
    save("other.bin", numbered(60), other)
    assert "cannot fix a rotation" in shardvec("align", "base.bin", "other.bin", "-o", "out.bin").stderr
    aligned = load("out.bin")[1]
    assert np.allclose(aligned @ aligned.T, other @ other.T, atol=1e-4)


def test_average_matches_numpy_on_any_threads(shardvec):
    truth, words = random_matrix(9000, 50), numbered(9000)
    runs = [(truth + random_matrix(9000, 50, seed) / 2) @ random_rotation(50, seed) for seed in (1, 2, 3)]
    files = [save("1.bin", words, runs[0]), save("2.bin", words[:0:-1], runs[1][:0:-1]), save("3.bin", words, runs[2])]
    total = unit(runs[0][1:])
    for run in runs[1:]:
        total += unit(run[1:]) @ procrustes(unit(run[1:]), total)

    for threads in (1, 7):
        log = shardvec("align", "--average", *files, "-o", f"on{threads}.bin", "--threads", threads).stderr
        assert "1 of 9,000" in log
    assert Path("on1.bin").read_bytes() == Path("on7.bin").read_bytes()
    averaged_words, average = load("on1.bin")
    assert averaged_words == words[1:]
    assert np.abs(average - unit(total)).max() < 1e-5


@pytest.mark.parametrize("command", [["align"], ["align", "--average", "-o", "out.bin"], ["stability"]])
def test_mismatched_files_are_named(shardvec, command):
    save("base.bin", "abc", random_matrix(3, 4))
    save("wide.bin", "abc", random_matrix(3, 5))
    save("apart.bin", "xyz", random_matrix(3, 4))
    wide = shardvec(*command, "base.bin", "wide.bin", status=1).stderr
    assert "wide.bin: row 1 ('a') has 5 dimensions, but base.bin has 4" in wide
    assert "apart.bin: shares no word with base.bin" in shardvec(*command, "base.bin", "apart.bin", status=1).stderr
    assert not Path("out.bin").exists()


def test_an_input_is_never_replaced(shardvec):
    save("a.bin", "abc", random_matrix(3, 2))
    save("b.bin", "abc", random_matrix(3, 2, 1))
    for name in ("a.bin", "b.bin"):
        assert "would replace the input" in shardvec("align", "a.bin", "b.bin", "-o", name, status=2).stderr


def test_a_loop_may_align_the_base_onto_itself(shardvec):
    save("base.bin", [f"w{row}" for row in range(9)], random_matrix(9, 4))
    assert shardvec.json("align", "base.bin", "base.bin")["shared_words"] == 9
