"""stability against an independent computation, and its page."""

import csv
import itertools
import json
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from vector_helpers import numbered, random_matrix, random_rotation, save, unit

ROWS, DIM = 700, 18
WORDS = numbered(ROWS)
WORDS[5] = '<script>alert("&")</script>'


def make_runs(count):
    """Rarer words are noisier. Later runs have their rows in another order, and the second lacks w3."""
    noise = np.linspace(0.1, 0.6, ROWS)[:, None]
    runs = []
    for seed in range(1, count + 1):
        matrix = (random_matrix(ROWS, DIM) + noise * random_matrix(ROWS, DIM, seed)) @ random_rotation(DIM, seed)
        order = np.arange(ROWS) if seed == 1 else np.random.default_rng(seed).permutation(ROWS)
        order = order[order != 3] if seed == 2 else order
        save(f"run{seed}.bin", [WORDS[row] for row in order], matrix[order])
        runs.append(unit(matrix.astype(np.float32)))
    return [f"run{seed}.bin" for seed in range(1, count + 1)], runs


def overlap(runs, row, candidates, top):
    others = np.array([other for other in candidates if other != row])
    nearest = [set(others[np.argsort(-run[others] @ run[row])[:top]]) for run in runs]
    return np.mean([len(left & right) / top for left, right in itertools.combinations(nearest, 2)])


def test_overlap_matches_numpy(shardvec):
    files, runs = make_runs(4)
    Path("words").write_text("W650\nw3\n")
    result = shardvec.json(
        "stability", *files, "--among", 600, "--limit", 300, "--top", 7, "--words", "words", "--per-word", "out.csv"
    )
    candidates = [row for row in range(600) if row != 3]
    expected = {row: overlap(runs, row, candidates, 7) for row in [*candidates[:299], 650]}
    assert [(word["word"], word["rank"]) for word in result["words"]] == [(WORDS[row], row + 1) for row in expected]
    assert [word["overlap"] for word in result["words"]] == pytest.approx(list(expected.values()))
    written = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [float(row["overlap"]) for row in written] == pytest.approx(list(expected.values()), abs=1e-6)

    def mean(first, last):
        return pytest.approx(np.mean([value for row, value in expected.items() if first <= row + 1 <= last]))

    assert (result["overlap"], result["measured"], result["candidates"]) == (mean(1, 300), 299, 599)
    assert result["bands"] == [
        {"first_rank": first, "last_rank": last, "words": words, "overlap": mean(first, last)}
        for first, last, words in [(1, 100, 99), (101, 200, 100), (201, 300, 100)]
    ]


# The quantiles are from a table of Student's distribution.
@pytest.mark.parametrize("count", [2, 6])
def test_pairs_have_mean_sd_and_range(shardvec, count):
    files, runs = make_runs(count)
    Path("pairs").write_text("w1,w690\nw1,w3\nw1,absent\n")
    full, partial, absent = shardvec.json("stability", *files, "--among", 50, "--pairs", "pairs")["pairs"]
    cosines = np.array([run[1] @ run[690] for run in runs])
    expected = [cosines.mean(), cosines.std(ddof=1), cosines.min(), cosines.max()]
    assert [full["mean"], full["sd"], *full["range"]] == pytest.approx(expected, abs=1e-5) and full["interval"] is None
    assert (partial["runs"], partial["cosines"][1]) == (count - 1, None)
    assert (absent["runs"], absent["mean"]) == (0, None)


@pytest.mark.parametrize("is_told", [False, True])
def test_bootstrap_runs_get_the_bootstraps_interval(shardvec, is_told):
    files, _ = make_runs(11)
    for seed, file in enumerate([] if is_told else files):
        report = {
            "corpus": {},
            "vocabulary": ROWS - (seed == 1),
            "settings": {"dim": DIM, "seed": seed, "bootstrap": True},
        }
        Path(file).with_suffix(".json").write_text(json.dumps(report))
    Path("pairs").write_text("w1,w2\n")
    told = ["--spread", "bootstrap"] if is_told else []
    result = shardvec.json("stability", ".", "--among", 50, "--pairs", "pairs", *told)
    low, high = result["pairs"][0]["interval"]
    assert result["spread"] == "bootstrap"
    assert (high - low) / 2 == pytest.approx(2.22814 * result["pairs"][0]["sd"], rel=1e-5)


def test_intervals_stay_within_their_measures_bounds(shardvec):
    save("one.bin", "abcde", [[1, 0], [1, 0.1], [0, 1], [0.1, 1], [-1, -1]])
    save("two.bin", "abcde", [[1, 0], [0, 1], [1, 0.1], [-1, -1], [0.1, 1]])
    Path("pairs").write_text("a b\n")
    Path("questions").write_text("a b c d\n")
    arguments = [
        "stability",
        "one.bin",
        "two.bin",
        "--spread",
        "bootstrap",
        "--top",
        1,
        "--pairs",
        "pairs",
        "--analogies",
        "questions",
    ]
    assert shardvec.json(*arguments)["pairs"][0]["interval"] == [-1, 1]
    (row,) = (line.split() for line in shardvec(*arguments).stdout.splitlines() if "accuracy" in line)
    assert [float(cell) for cell in row[-4:-2]] == [0, 1]


def test_no_overlap_is_given_where_every_word_is_a_neighbour(shardvec):
    save("v.bin", "abcd", random_matrix(4, 3))
    save("w.bin", "abcd", random_matrix(4, 3, 1))
    assert "lower --top" in shardvec("stability", "v.bin", "w.bin", status=1).stderr
    assert "two vector files" in shardvec("stability", "v.bin", status=2).stderr


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


def test_the_page_is_self_contained_and_escaped(shardvec):
    files, _ = make_runs(2)
    for seed in (1, 2):
        report = {
            "loss": [3.5, 2 + seed / 8],
            "vocabulary": ROWS - (seed == 2),
            "settings": {"dim": DIM, "window": 17, "tokenizer": "idle", "seed": 40 + seed},
            "corpus": {"file": "<b>"},
        }
        Path(f"run{seed}.json").write_text(json.dumps(report))
    Path("words").write_text(f"{WORDS[5]}\nw1\nw2\n")
    Path("set").write_text(f"w1 w2 1\nw1 w4 2\nw2 {WORDS[5]} 3\n")
    shardvec("stability", *files, "--words", "words", "--pairs", "set", "--similarity", "set", "--html", "page.html")
    page = Page("page.html")
    names = [name for name, _ in page.tags]
    assert names.count("svg") == 5
    assert not {"script", "b", "link", "img"} & set(names)
    assert not any({"src", "href"} & set(attributes) for _, attributes in page.tags)
    assert {WORDS[5], "<b>", "17", "41", "42", "run2.bin: 2.2500"} <= set(page.texts)
    assert "idle" not in page.texts
    assert "is not a report" in shardvec("stability", *files, *["--train-report", "set"] * 2, status=1).stderr


def test_the_map_undoes_rotation_and_keeps_the_widest_direction(shardvec):
    matrix = random_matrix(50, 6)
    matrix[:3] = [[-1, 1, 0, 0, 0, 0], [0, 1, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0]]
    save("a.bin", numbered(50), matrix)
    save("b.bin", numbered(50), matrix @ random_rotation(6, 1))
    Path("words").write_text("w0\nw1\nw2\n")
    shardvec("stability", "a.bin", "b.bin", "--words", "words", "--html", "page.html")
    dots = [[float(dot["cx"]), float(dot["cy"])] for name, dot in Page("page.html").tags if name == "circle"]
    left, middle, right = np.array(dots[::2])
    assert np.allclose(dots[::2], dots[1::2], atol=0.2)
    assert abs(left[0] - right[0]) > 400 and abs(middle[0] - (left[0] + right[0]) / 2) < 0.2
