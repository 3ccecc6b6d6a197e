"""Results, as pandas takes them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shardvec


def topic(number, words=range(8)):
    return [f"t{number}w{word}" for word in words]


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
    later = [shardvec.average([run, run]) for run in runs]
    for run in later:
        run["t1w1"] = run["t5w1"]
    assert shardvec.drift({1990: runs, 2000: later})[0]["word"] == "t1w1"
