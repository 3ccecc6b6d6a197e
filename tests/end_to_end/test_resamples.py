"""Intervals from random halves of the corpus, and agreement between disjoint samples."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from finding_helpers import Page, write_lines
from vector_helpers import load, random_matrix, save, unit

WORDS = [f"w{word}" for word in range(300)]
TRAIN = ("--dim", 12, "--sample", 0, "--epochs", 8, "--threads", 1)
STUDENT = 2.262157  # for ten resamples
ONCE = "zork w0 w1 " * 6 + "\n"


def running_text(seed, articles=400):
    """An article is five lines on one subject, and nothing marks its end."""
    random = np.random.default_rng(seed)
    logits = 5 * unit(random.standard_normal((articles, 8))) @ unit(random_matrix(len(WORDS), 8)).T
    shares = np.exp(logits - np.log(30 + np.arange(len(WORDS)))).cumsum(axis=1)
    lines = (row.searchsorted(row[-1] * random.random(15)) for row in shares for _ in range(5))
    return "".join(" ".join(WORDS[word] for word in line) + "\n" for line in lines)


@pytest.fixture(scope="module")
def study(shardvec, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    shardvec("pack", "-", "-o", folder / "c.svp", stdin=running_text(0) + ONCE)
    shardvec("train", folder / "c.svp", "-o", folder / "m.svv", *TRAIN, "--resamples", 10)
    return folder


def test_intervals_cover_what_other_corpora_give(shardvec):
    """A simulation. The truth is the mean over corpora that are drawn from one language."""
    random = np.random.default_rng(0)
    pairs = write_lines("pairs.txt", [" ".join(random.choice(WORDS, 2, replace=False)) for _ in range(400)])
    items = write_lines("items.txt", WORDS[20:])
    poles = write_lines("poles.txt", [f"w{word} w{word + 10}" for word in range(4)])
    figures = []
    for seed in range(24):
        resamples = ("--resamples", 10 if seed < 12 else 0)
        shardvec("train", "-", "-o", "m.svv", *TRAIN, "--seed", seed, *resamples, stdin=running_text(seed))
        cosines = shardvec.json("cosine", "m.svv", "--pairs", pairs)["pairs"]
        places = shardvec.json("axis", "m.svv", "--poles", poles, "--items", items)["items"]
        figures.append(
            [[row["cosine"], row.get("low"), row.get("high")] for row in cosines]
            + [[row["place"], *(row["place_spread"] or {"interval": [None, None]})["interval"]] for row in places]
        )
    values, lows, highs = np.array(figures, float).transpose(2, 0, 1)
    covered = ((lows <= values.mean(0)) & (values.mean(0) <= highs))[:12]
    assert 0.91 < covered[:, :400].mean() < 0.985 and 0.91 < covered[:, 400:].mean() < 0.985


def test_the_whole_corpus_gives_the_centre_and_the_resamples_the_width(shardvec, study):
    errors = shardvec("train", study / "c.svp", "-o", "plain.svv", *TRAIN).stderr
    assert shardvec("convert", "plain.svv", "-").stdout == shardvec("convert", study / "m.svv", "-").stdout
    axis = ("--poles", write_lines("p.txt", ["w0 w1"]), "--items", write_lines("i.txt", ["w2"]))
    (row,) = shardvec.json("axis", study / "m.svv", *axis)["items"]
    margin = STUDENT * np.std(row["place_spread"]["values"], ddof=1)
    assert row["place"] == shardvec.json("axis", "plain.svv", *axis)["items"][0]["place"]
    assert row["place_spread"]["interval"] == pytest.approx([row["place"] - margin, row["place"] + margin])
    assert "resample" not in errors and "--resamples" in shardvec("axis", "plain.svv", *axis).stdout
    assert "201 stretches of 10 consecutive documents" in shardvec("methods", study / "m.svv").stdout


def test_every_figure_has_its_interval(shardvec, study):
    model = study / "m.svv"
    sets = [write_lines(f"{at}.txt", WORDS[6 * at : 6 * at + 6]) for at in range(4)]
    test = shardvec.json("associate", model, "--targets", *sets[:2], "--attributes", *sets[2:], "--html", "a.html")
    ratings = write_lines("r.csv", ["item,size", *(f"{word},{at % 7}" for at, word in enumerate(WORDS[:40]))])
    fit = shardvec.json("predict", model, "--ratings", ratings, "--target", "size", "--corpus", study / "c.svp")
    trials = write_lines("t.csv", ["a,b,taken", *(f"w{at % 9},w{9 + at % 10},{1 + at % 7 // 4}" for at in range(60))])
    choices = shardvec.json("predict", model, "--choices", trials, "--option", "a", "b", "--chosen", "taken")["choices"]
    judged = write_lines("set.txt", [f"w{at} w{at + 1} {at % 5}" for at in range(30)])
    score = shardvec.json("eval", model, "--pairs", judged)["pairs"][0]
    for row, key in (
        (test, "effect_size"),
        (test["items"][0], "leaning"),
        (fit["targets"][0], "r"),
        (choices["new_items"], "log_loss"),
        (choices["utilities"][0], "utility"),
        (score, "spearman"),
    ):
        low, high = row[f"{key}_spread"]["interval"]
        assert low < row[key] < high and row[f"{key}_spread"]["runs"] == 10
    assert test["p_spread"] is None and "95% interval" in Page("a.html").text
    nearest = shardvec.json("similar", model, "w0", "--top", 40)["results"][0]["neighbours"]
    assert all(row["low"] < row["cosine"] < row["high"] for row in nearest if row["word"] != "zork")
    assert nearest[0]["stays"] == 1 and nearest[-1]["stays"] < 1


def test_a_word_of_one_document_gets_no_interval(shardvec, study):
    (row,) = shardvec.json("cosine", study / "m.svv", "zork", "w0")["pairs"]
    assert (row["low"], row["resamples"]) == (None, 5) and row["cosine"] is not None
    axis = (
        "axis",
        study / "m.svv",
        "--poles",
        write_lines("p.txt", ["w0 w1"]),
        "--items",
        write_lines("i.txt", ["zork"]),
    )
    assert "get no interval: 1 of 3 ('zork')" in shardvec(*axis).stderr
    assert shardvec.json(*axis)["items"][0]["place_spread"]["interval"] is None


def test_resamples_follow_the_vectors(shardvec, study):
    def interval(model):
        (row,) = shardvec.json("cosine", model, "w3", "w200")["pairs"]
        return [row["low"], row["high"]]

    words = load(shardvec("convert", study / "m.svv", "m.bin") and "m.bin")[0]
    shardvec("convert", "m.bin", "few.svv", "--words", write_lines("few.txt", ["w200", "w9", "w3"]))
    shardvec("align", save("base.bin", words, random_matrix(len(words), 12)), "m.bin", "-o", "turned.svv")
    for model in ("m.bin", "few.svv", "turned.svv"):
        assert interval(model) == pytest.approx(interval(study / "m.svv"), abs=1e-3)


@pytest.mark.parametrize("more", [(), ("--ensemble", 2, "--subwords", "--buckets", 99)])
def test_the_same_bytes_on_any_threads_and_replicas_and_after_stops(shardvec, study, more):
    command = ("train", study / "c.svp", *TRAIN, "--epochs", 1, "--resamples", 3, "--deterministic", *more)
    shardvec(*command, "-o", "one.svv")
    shardvec(*command, "-o", "apart.svv", "--threads", 3, "--replicas", 3)
    stopping = (*command, "-o", "resumed.svv", "--checkpoint", "state", "--time-limit", "0.000001s")
    while not Path("state/sample-1.svv").exists():
        shardvec(*stopping, status=75)
    assert shardvec("convert", "state", "-").stdout == shardvec("convert", "one.svv", "-").stdout
    shutil.copytree("state", "broken", ignore=shutil.ignore_patterns("sample-0.svv"))
    assert "is missing" in shardvec(*command, "-o", "v.svv", "--checkpoint", "broken", status=1).stderr
    shardvec(*stopping[:-2], "--threads", 2)
    assert Path("one.svv").read_bytes() == Path("apart.svv").read_bytes() == Path("resumed.svv").read_bytes()


def test_a_dry_run_counts_them(shardvec, study):
    plain, more = (
        shardvec.json("train", study / "c.svp", "-o", "m.svv", *TRAIN, "--dry-run", "--resamples", count)
        for count in (0, 10)
    )
    assert more["words_to_train"] == 6 * plain["words_to_train"]
    assert all(more[key] > plain[key] for key in ("memory_bytes", "output_bytes", "checkpoint_bytes"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--resamples 1", "2 or more"),
        ("--bootstrap", "its own samples"),
        ("--time-budget 1h", "unlike"),
        ("-o -", "stream"),
    ],
)
def test_what_cannot_be_resampled_is_refused(shardvec, study, flags, cause):
    assert cause in shardvec("train", study / "c.svp", "-o", "m.svv", "--resamples", 4, *flags.split(), status=2).stderr


def test_one_long_document_is_resampled_by_stretches(shardvec):
    command = ("train", "-", "-o", "m.svv", *TRAIN, "--resamples", 2)
    assert "stretches of text" in shardvec(*command, stdin=running_text(0, 1000).replace("\n", " ")).stderr
    assert "add text" in shardvec(*command, stdin=running_text(0, 2), status=1).stderr


def test_disjoint_halves_agree_less_than_seeds(shardvec, study):
    chosen = ("--words", write_lines("words.txt", ["w5"]), "--pairs", write_lines("pairs.txt", ["w5 w6"]))
    halves = shardvec.json("stability", study / "m.svv", *chosen, "--html", "s.html")
    for seed in (1, 2):
        shardvec("train", study / "c.svp", "-o", f"{seed}.svv", *TRAIN, "--seed", seed)
    seeds = shardvec.json("stability", "1.svv", "2.svv", *chosen)
    assert (
        0.2 < halves["overlap"] < seeds["overlap"] - 0.1
        and halves["bands"][0]["overlap"] > halves["bands"][-1]["overlap"]
    )
    assert halves["pairs"][0]["interval"] and seeds["pairs"][0]["interval"] is None
    assert "disjoint halves" in Page("s.html").text and "--resamples" in shardvec("stability", "1.svv", status=2).stderr


def test_agreement_rises_along_the_curve(shardvec):
    judged = write_lines("set.txt", [f"w{at} w{at + 1} {at % 5}" for at in range(30)])
    sizes = shardvec.json("curve", "-", *TRAIN, "--pairs", judged, "--html", "c.html", stdin=running_text(0, 3000))[
        "sizes"
    ]
    assert [size["tokens"] for size in sizes] == pytest.approx([225_000 / parts for parts in (8, 4, 2)], rel=0.3)
    assert sizes[0]["overlap"] < sizes[1]["overlap"] < sizes[2]["overlap"] < 1
    assert sizes[0]["scores"][0]["set"] == judged and "svg" in Page("c.html").tags
