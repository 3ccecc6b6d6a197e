"""Results, as pandas takes them."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shardvec


def topic(number, words=range(8)):
    return [f"t{number}w{word}" for word in words]


WORDS = [word for number in range(10) for word in topic(number)]
SIZES = [float(word[1]) for word in WORDS]


def test_scores_alignment_and_stability(runs):
    Path("pairs.txt").write_text("t1w1 t1w2 9\nt1w1 t2w2 1\nt3w1 t3w4 8\n")
    assert pd.DataFrame(shardvec.score(runs[0], pairs="pairs.txt")).pearson[0] > 0.9
    aligned = shardvec.align(runs[0], runs[1], top=4)
    assert len(pd.DataFrame(aligned)) == 4 and aligned.vectors["t1w1"] @ runs[0]["t1w1"] > 0.9
    runs[2].save("third.bin")
    assert len(shardvec.average([runs[0].to_gensim(), "third.bin"])) == 200
    found = shardvec.stability(runs, top=19)
    assert pd.DataFrame(found).overlap.mean() == pytest.approx(found.data["overlap"]) and found.data["overlap"] > 0.99


def test_items_keep_their_rows(runs):
    with pytest.warns(shardvec.ShardvecWarning, match="without a vector"):
        found = shardvec.embed(runs[0], pd.Series(["t1w1", "zebra", "t1w1 t1w2"]))
    assert list(pd.DataFrame(found).source) == ["word", "none", "words"]
    assert found.vectors[0] == pytest.approx(runs[0]["t1w1"], abs=1e-6) and np.isnan(found.vectors[1]).all()
    with pytest.raises(TypeError, match="put it in a list"):
        shardvec.embed(runs[0], "t1w1")


@pytest.mark.filterwarnings("ignore::shardvec.ShardvecWarning")
def test_a_finding_and_its_paragraph(runs):
    table = pd.DataFrame([(word, number) for number in range(10) for word in topic(number)], columns=["word", "size"])
    table.loc[0, "size"] = None
    found = shardvec.predict(runs, table.word, table[["size"]], topic(9, [15]))
    row = pd.DataFrame(found).iloc[0]
    assert (row["name"], row["missing"], found.data["spread"]) == ("size", 1, "seeds") and row.r > 0.9
    paragraph, bibtex = shardvec.methods(*runs, found)
    assert "ridge" in paragraph and "24 dimensions" in paragraph and "hoerl1970" in bibtex and "<svg" in found.html


@pytest.mark.filterwarnings("ignore::shardvec.ShardvecWarning")
def test_association_axis_and_drift(runs):
    rest = range(10, 18)
    assert (
        shardvec.associate(runs, [topic(1), topic(2)], {"a": topic(1, rest), "b": topic(2, rest)}).data["effect_size"]
        > 1.5
    )
    places = pd.DataFrame(shardvec.axis(runs, zip(topic(1), topic(2)), ["t1w15", "t2w15"])).place
    assert places[0] > 0.5 > -0.5 > places[1]
    later = [shardvec.align(runs[0], run).vectors for run in runs]
    for run in later:
        run["t1w1"] = run["t5w1"]
    assert shardvec.drift({1990: runs, 2000: later})[0]["word"] == "t1w1"


@pytest.mark.filterwarnings("ignore::shardvec.ShardvecWarning")
def test_a_row_of_zeros_or_nan_is_no_vector(runs):
    vectors = shardvec.average(runs)
    vectors["t1w1"], vectors["t1w2"] = np.zeros(24), np.full(24, np.nan)
    shardvec.KeyedVectors.save(vectors, "kept.model")
    for given in (vectors, vectors.to_gensim(), "kept.model"):
        with pytest.warns(shardvec.ShardvecWarning, match="all zeros or hold NaN: 2"):
            assert [row["source"] for row in shardvec.embed(given, topic(1)[1:4])] == ["none", "none", "word"]
    assert len(shardvec.average([vectors, runs[0]])) == len(shardvec.load("kept.model")) == 198
    assert len(vectors.most_similar("t1w3", topn=500)) == 197
    vectors.save("v.vec")
    assert Path("v.vec").read_text().startswith("198 24\n")


def test_made_up_counts_make_no_word_rare(runs):
    runs[0].save_word2vec_format("v.bin", binary=True)
    loaded = shardvec.KeyedVectors.load_word2vec_format("v.bin")
    assert shardvec.embed(loaded, loaded.index_to_key[-1:]) == [
        {"item": loaded.index_to_key[-1], "source": "word", "count": None}
    ]


@pytest.mark.parametrize(
    ("call", "arguments", "settings", "cause"),
    [
        ("embed", [WORDS], {"where": "a=b"}, "where is for a table in a file"),
        ("embed", [WORDS], {"column": "word"}, "no column 'word'"),
        ("axis", [[("t1w1", "t2w1")], WORDS], {"where": "a=b"}, "where is for a table in a file"),
        ("predict", [WORDS, SIZES], {"where": "a=b"}, "where is for a table in a file"),
        ("predict", [WORDS, SIZES], {"target": "size"}, "no column named 'size'"),
        ("predict", [WORDS, SIZES, WORDS], {"items": "new.txt"}, "leave one out"),
    ],
)
def test_an_argument_that_cannot_be_used_is_an_error(runs, call, arguments, settings, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(shardvec, call)(runs[0], *arguments, **settings)


def test_every_analysis_heeds_its_watch(runs):
    Path("q.txt").write_text("t1w1 t1w2 t2w1 t2w2\n")
    models, watch = [run._model() for run in runs], shardvec._core.Watch()
    sets = [shardvec._core.NamedItems(name, topic(at)) for at, name in enumerate("ab", 1)]
    watch.cancel()
    for call, *arguments in (
        ("score", models[0], {"analogies": [b"q.txt"]}),
        ("align", *models[:2], {}),
        ("average", models),
        ("stability", models, {}),
        ("embed", models, WORDS, {}),
        ("predict", models, shardvec._core.RatedItems(WORDS, [("size", SIZES)]), [], {}),
        ("associate", models, sets, sets, {}),
        ("axis", models, [("t1w1", "t2w1")], WORDS, {}),
        ("drift", [shardvec._core.PeriodRuns(name, models) for name in ("then", "now")], [], {}),
    ):
        with pytest.raises(TimeoutError, match="stopped early"):
            getattr(shardvec._core, call)(*arguments, watch)


def test_ctrl_c_stops_a_test_that_has_begun(runs):
    runs[0].save("v.bin")
    script = """
import signal, shardvec
vectors = shardvec.load("v.bin")
def interrupt_once_begun(job):
    if job.watch.poll()[0][0]:
        signal.raise_signal(signal.SIGINT)
shardvec._calls.Job._report = interrupt_once_begun
shardvec.associate(vectors, [vectors.words[:80]], [vectors.words[80:140], vectors.words[140:]], permutations=4 * 10**9)
"""
    # Uninterrupted, it would take days.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert done.stderr.endswith("KeyboardInterrupt\n")
