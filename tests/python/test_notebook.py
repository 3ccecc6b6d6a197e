"""Results as frames and figures, lists in place of files, and queries in batches."""

import csv
import io
import pickle
import re
import subprocess
import sys
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
import shardvec

pytestmark = pytest.mark.filterwarnings("ignore::shardvec.ShardvecWarning")
WORDS = [f"t{topic}w{word}" for topic in range(4) for word in range(10)]
PAIRS = [("t1w1", "t1w2", 9), ("t1w1", "t2w2", 1), ("t2w3", "t2w4", 8), ("t3w1", "t0w2", 2)]


@pytest.fixture(scope="module")
def model(corpus):
    return shardvec.train(corpus, dim=24, sample=0, epochs=1, resamples=4)


@pytest.fixture(scope="module")
def results(corpus, model, runs):
    return {
        "score": shardvec.score(model, pairs=PAIRS),
        "cosine": shardvec.cosine(model, [pair[:2] for pair in PAIRS] + [("t1w1", "absent")]),
        "similar": shardvec.similar(model, WORDS[:9]),
        "analogy": shardvec.analogy(model, [WORDS[9:12]]),
        "align": shardvec.align(*runs[:2]),
        "stability": shardvec.stability(runs),
        "embed": shardvec.embed(model, WORDS),
        "predict": shardvec.predict(model, WORDS, [int(word[1]) for word in WORDS]),
        "associate": shardvec.associate(model, [WORDS[:3], WORDS[10:13]], [WORDS[3:6], WORDS[13:16]]),
        "axis": shardvec.axis(model, [("t1w1", "t2w1")], [*WORDS, "$5 $\\bad t1w33 t2w1 t1w3"]),
        "drift": shardvec.drift(
            {"early": runs[:2], "late": [runs[2], shardvec.train(corpus, **{**runs[2].report["settings"], "seed": 9})]}
        ),
        "choices": shardvec.predict_choices(
            model, [(a, b, max(a, b)) for a, b in permutations(WORDS[::3], 2)], [0, 1], 2
        ),
        "models": shardvec.predict({"one": runs[0], "two": runs[1]}, WORDS, [int(word[1]) for word in WORDS]),
        "curve": shardvec.curve(corpus, dim=8, sample=0, epochs=1),
        "check": corpus.check(["t1w1", "absent"]),
    }


@pytest.fixture
def pyplot():
    pytest.importorskip("matplotlib").use("agg")
    from matplotlib import pyplot

    yield pyplot
    pyplot.close("all")


def test_every_result_has_flat_frames(results):
    for name, result in results.items():
        for table in result.tables:
            frame = pickle.loads(pickle.dumps(result)).to_pandas(table)
            assert len(frame) and not any(isinstance(cell, (list, dict)) for cell in frame.to_numpy().flat), name
            assert frame.columns.is_unique, name
    fitted = results["predict"].to_pandas("items")
    assert list(fitted["item"]) == WORDS and fitted["predicted"].corr(fitted["rating"]) > 0.9
    with pytest.raises(ValueError, match="choose among.*main"):
        results["axis"].to_pandas("rows")


def test_a_frame_is_the_command_s_csv(model, results):
    model.save("m.svv")
    command = [shardvec.sweeps.program(), "similar", "m.svv", *WORDS[:9], "--csv"]
    rows = list(csv.DictReader(io.StringIO(subprocess.check_output(command, text=True))))
    frame = results["similar"].to_pandas()
    assert list(frame) == list(rows[0]) and list(frame["neighbour"]) == [row["neighbour"] for row in rows]
    assert list(frame["low"]) == pytest.approx([float(row["low"]) for row in rows], abs=1e-6)


def test_every_result_has_a_figure(results, pyplot):
    for name, result in results.items():
        for chart in result.charts or [None]:
            axes = result.plot(chart)
            assert axes.get_xlabel() and sum(len(marks.get_paths()) for marks in axes.collections), name
        pyplot.close("all")


def test_a_figure_shows_the_frame_s_values(results, pyplot):
    _, given = pyplot.subplots()
    assert results["axis"].plot(ax=given) is given
    given.figure.savefig("axis.png")
    frame = results["axis"].to_pandas().sort_values("place", ascending=False)
    bars, dots = given.collections
    assert list(dots.get_offsets()[:, 0]) == list(frame["place"]) and given.yaxis_inverted()
    assert [label.get_text().replace("\\$", "$") for label in given.get_yticklabels()] == list(frame["item"])
    assert bars.get_segments()[0][:, 0].tolist() == frame.filter(regex="low|high").iloc[0].tolist()


def test_neither_pandas_nor_matplotlib_is_imported():
    loaded = subprocess.check_output([sys.executable, "-c", "import shardvec, sys; print(*sys.modules)"], text=True)
    assert {"pandas", "matplotlib", "gensim"}.isdisjoint(loaded.split())


def test_lists_give_what_their_files_give(model, runs):
    questions = [("t1w1", "t1w2", "t2w1", f"t2w{at}") for at in range(2, 10)]
    Path("p.tsv").write_text("".join("\t".join(map(str, pair)) + "\n" for pair in PAIRS))
    Path("q.txt").write_text(": s\n" + "".join(" ".join(words) + "\n" for words in questions))
    listed, filed = (
        shardvec.score(model, pairs=PAIRS, analogies=questions),
        shardvec.score(model, pairs=["p.tsv"], analogies="q.txt"),
    )
    assert listed.to_pandas().drop(columns="set").equals(filed.to_pandas().drop(columns="set"))
    assert [row["file"] for row in listed] == ["analogies.csv", "pairs.csv"]
    found = shardvec.stability(runs, words=WORDS[:2], pairs=[pair[:2] for pair in PAIRS])
    assert [(row["word1"], row["word2"]) for row in found.data["pairs"]] == [pair[:2] for pair in PAIRS]


def test_any_word_can_be_listed(sentences):
    odd = ["# x", "a,b", 'say "no"', "item", "12", "NA", "word", "total"]
    corpus = shardvec.pack([*sentences[:500], [word.replace(" ", "_") for word in odd]], "c.svp")
    kept = shardvec.train(corpus, dim=4, epochs=1, sample=0, keep_words=odd)
    assert {word.replace(" ", "_") for word in odd} <= set(kept.words)


def test_a_batch_gives_what_a_loop_gives():
    vectors = shardvec.KeyedVectors(20)
    vectors.add_vectors([f"w{row}" for row in range(300)], np.random.default_rng(0).standard_normal((300, 20)))
    vectors["zero"] = np.zeros(20)
    vectors["long"] = 1000 * vectors["w3"] + vectors["w4"]
    asked = ["w3", 7, vectors["w9"] + 1, "w299"]
    for limits in ({}, {"topn": 400}, {"topn": 3, "restrict_vocab": 50}):
        for found, term in zip(vectors.most_similar_each(asked, **limits), asked):
            assert dict(found) == pytest.approx(dict(vectors.most_similar([term], **limits)), abs=1e-6)
            assert [score for _, score in found] == sorted((score for _, score in found), reverse=True)
    with pytest.raises(KeyError, match="absent"):
        vectors.most_similar_each(["w1", "absent"])


def test_our_vectors_find_other_spellings_and_gensim_s_classes_do_not():
    Path("v.txt").write_text("4 2\nnew_york 1 0\nparis 1 1\nParis 0 1\nrome -1 0\n")
    vectors = shardvec.load("v.txt")
    assert "New York" in vectors and list(vectors["PARIS"]) == [1, 1] and list(vectors["Paris"]) == [0, 1]
    assert vectors.most_similar("New York", topn=1)[0][0] == vectors.most_similar_each(["New York"])[0][0][0] == "paris"
    assert "Rome" not in shardvec.KeyedVectors.load_word2vec_format("v.txt")


# For each command, the calls that do its job, or why there is none.
CALLS = {
    "info": "describe",
    "phrases": "Corpus.phrases",
    "unpack": "Corpus.__iter__",
    "vocab": "Corpus.counts Corpus.check",
    "convert": "load Vectors.save",
    "eval": "score",
    "fasttext": "FastText",
    "word2vec": "Word2Vec",
}
REASONS = {
    "bench": "It measures a node, in a job of its own, and recommends flags.",
    "word2phrase": "It serves old shell scripts; Corpus.phrases does the same work.",
}


def test_every_command_has_a_call_or_a_reason():
    commands = re.findall(r"(?m)^  (\w+)  ", subprocess.check_output([shardvec.sweeps.program(), "--help"], text=True))
    assert "train" in commands and {*CALLS, *REASONS} <= {*commands}
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    for command in commands:
        for call in [] if command in REASONS else CALLS.get(command, command).split():
            owner, _, name = call.rpartition(".")
            assert callable(getattr(getattr(shardvec, owner) if owner else shardvec, name, None)), command
        assert command not in REASONS or f"`{command}`" in manual
    assert (
        subprocess.check_output([shardvec.sweeps.program(), "--version"], text=True).split()[1] == shardvec.__version__
    )
