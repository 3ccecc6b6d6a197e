from pathlib import Path

import numpy as np
import pytest
from finding_helpers import Page, rows_of, write_lines
from vector_helpers import numbered, random_matrix, random_rotation, save, unit

TOPICS, WORDS_EACH = 20, 30
# Each takes the contexts of the next topic.
MOVED = {f"t{topic}w{topic}": topic + 1 for topic in range(0, TOPICS, 2)}


def sample_text(seed, moved):
    random = np.random.default_rng(seed)
    topics = [[f"t{topic}w{word}" for word in range(WORDS_EACH)] for topic in range(TOPICS)]
    for word, topic in moved.items():
        topics[topic - 1].remove(word)
        topics[topic].append(word)
    lines = []
    for topic in random.integers(TOPICS, size=9000):
        weights = 1 / (5 + np.arange(len(topics[topic])))
        lines.append(" ".join(random.choice(topics[topic], 10, p=weights / weights.sum())))
    return "\n".join(lines)


@pytest.fixture(scope="module")
def periods(shardvec, tmp_path_factory):
    """Three seeds each of two samples of one language, and of a third in which ten words have moved."""
    folder = tmp_path_factory.mktemp("periods")
    for seed, name in enumerate("abc"):
        shardvec("pack", "-", "-o", folder / f"{name}.svp", stdin=sample_text(seed, MOVED if name == "c" else {}))
        (folder / name).mkdir()
        for run in range(3):
            outputs = ("-o", folder / name / f"{run}.bin", "--report", folder / name / f"{run}.json")
            settings = ("--dim", 24, "--sample", 0, "--seed", 3 * seed + run, "--threads", 1)
            shardvec("train", folder / f"{name}.svp", *outputs, *settings)
    return folder


@pytest.mark.parametrize("runs", ["", "/0.bin"])
def test_moved_words_rank_first(shardvec, periods, runs):
    found = shardvec.json("drift", *(f"--period={name}={periods / name}{runs}" for name in "acb"))
    assert {word["word"] for word in found["words"][:10]} == set(MOVED)
    assert all("p" not in word and "c" in (word["from"], word["to"]) for word in found["words"][:10])
    assert found["spread"] == (None if runs else "seeds")


def test_unlike_settings_are_refused_unless_told(shardvec, periods):
    shardvec("train", periods / "b.svp", "-o", "b.svv", "--dim", 24, "--sample", 0, "--window", 2, "--resamples", 2)
    both = ("drift", f"--period=a={periods / 'a'}", "--period=b=b.svv")
    assert "with window 5, and b.svv with 2" in shardvec(*both, status=1).stderr
    assert "This is no test" in shardvec(*both, "--unlike-settings").stdout


def test_a_followed_word_has_its_path_and_neighbours(shardvec, periods):
    words = write_lines("words.txt", ["T0w0", "t0w1", "<i>yak"])
    early = sorted((periods / "a").glob("*.bin"))
    options = ("--period", f"early={early[0]}", *early[1:], "--period", f"late={periods}/c", "--words", words)
    found = shardvec.json("drift", *options, "--html", "page.html", "--per-word", "words.csv")
    assert [len(period["runs"]) for period in found["periods"]] == [3, 3]
    moved, steady, unknown = found["paths"]
    topics = [{near["word"].split("w")[0] for near in period["neighbours"]} for period in moved["periods"]]
    assert topics == [{"t0"}, {"t1"}]
    assert moved["periods"][1]["distance"] == pytest.approx(moved["test"]["change"])
    assert moved["periods"][1]["distance"] > 10 * steady["periods"][1]["distance"]
    assert (unknown["test"], unknown["periods"][0]["distance"]) == (None, None)
    assert len(rows_of(Path("words.csv").read_text())) == found["tested"]
    assert Page("page.html").tags.count("svg") == 2
    assert "i" not in Page("page.html").tags


def test_the_one_distance_between_two_runs_has_no_spread(shardvec, periods):
    both = [f"--period={name}={periods / name}/0.bin {periods / name}/1.bin".split() for name in "ac"]
    first, later = shardvec.json("drift", *both[0], *both[1])["paths"][0]["periods"]
    assert first["distance"] > 0 and first["distance_spread"]["sd"] is None and later["distance_spread"]["sd"] > 0


def test_change_is_the_distance_once_aligned(shardvec):
    early = unit(random_matrix(100, 8))
    late = unit(early + 0.3 * random_matrix(100, 8, 1)) @ random_rotation(8, 0)
    left, _, right = np.linalg.svd(late.T @ early)
    distances = 1 - (late @ left @ right * early).sum(axis=1)
    save("a.bin", numbered(100), early)
    save("b.bin", numbered(100)[::-1], late[::-1])
    words = shardvec.json("drift", "--period", "a=a.bin", "b=b.bin", "--top", 100)["words"]
    assert {word["word"]: word["change"] for word in words} == pytest.approx(
        dict(zip(numbered(100), distances)), abs=1e-5
    )


def test_refusals(shardvec):
    save("a.bin", numbered(30), random_matrix(30, 4))
    save("b.bin", numbered(30), random_matrix(30, 5))
    assert "two or more" in shardvec("drift", "--period", "a=a.bin", status=2).stderr
    assert "NAME=VECTORS" in shardvec("drift", "--period", "a.bin", status=2).stderr
    assert "same --dim" in shardvec("drift", "--period", "a=a.bin", "b=b.bin", status=1).stderr
    shardvec("drift", "--period", "a=a.bin", "b=b.bin", "--html", "a.bin", status=2)
