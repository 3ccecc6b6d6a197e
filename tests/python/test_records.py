"""Vectors keep their record, counts and n-grams on every way into an analysis."""

import pickle

import gensim
import numpy as np
import pytest
import shardvec

SMALL = {"dim": 8, "sample": 0, "threads": 1, "epochs": 2}
TEXT = [f"red{n % 5} blue{n % 7} red{n % 3} gold{n % 11}" for n in range(600)]
POLES = [("red0", "blue0")]


@pytest.fixture
def folder(tmp_path):
    for seed in (1, 2):
        shardvec.train(TEXT, **SMALL, seed=seed, bootstrap=True).save(tmp_path / f"{seed}.bin")
    return tmp_path


def test_runs_are_known_in_memory_as_paths_and_as_a_folder(folder):
    paths = sorted(folder.glob("*.bin"))
    spreads = [
        shardvec.axis(runs, POLES, ["red1"])[0]["place_spread"]
        for runs in (paths, folder, [shardvec.load(path) for path in paths])
    ]
    assert spreads[0]["kind"] == "bootstrap" and spreads[0] == spreads[1] == spreads[2]
    assert len(shardvec.embed(paths, ["red0"])) == 1


def test_one_run_twice_is_refused(folder):
    with pytest.raises(ValueError, match="twice"):
        shardvec.axis([folder / "1.bin", shardvec.load(folder / "1.bin")], POLES, ["red1"])


def test_methods_follows_the_record(folder):
    assert shardvec.load(folder / "1.bin").report["settings"]["dim"] == 8
    assert "8 dimensions" in shardvec.methods(folder / "1.bin")[0]
    assert "Procrustes" in shardvec.methods(shardvec.average(folder))[0]
    with pytest.warns(shardvec.ShardvecWarning, match="not described: 1"):
        shardvec.methods(folder / "1.bin", shardvec.axis(folder, POLES, ["red1"]))
    with pytest.raises(ValueError, match="other vectors"):
        shardvec.methods(folder / "1.bin", shardvec.axis(folder / "2.bin", POLES, ["red1"]))


def test_gensims_fasttext_keeps_its_ngrams():
    theirs = gensim.models.FastText([["green", "red"]] * 9, vector_size=4, bucket=100, workers=1)
    assert shardvec.embed(theirs, ["red", "greenish"])[1]["source"] == "word:composed"


def test_a_saved_model_is_vectors(tmp_path):
    shardvec.Word2Vec([["cat", "dog"]] * 9, vector_size=4, workers=1).save(tmp_path / "w.model")
    assert shardvec.embed(tmp_path / "w.model", ["cat"])[0]["source"] == "word"


def test_resamples_stay_with_vectors_that_are_unchanged(tmp_path):
    vectors = shardvec.train(TEXT, **SMALL, resamples=4)
    (row,) = shardvec.cosine(vectors, POLES)
    halves = [vectors.resample(index).similarity(*POLES[0]) for index in range(vectors.resamples)]
    assert row["sd"] == pytest.approx(np.std(halves, ddof=1), abs=1e-5) and row["low"] < row["cosine"]
    vectors.save(tmp_path / "m.svv")
    for kept in (tmp_path / "m.svv", shardvec.load(tmp_path / "m.svv"), pickle.loads(pickle.dumps(vectors))):
        assert shardvec.cosine(kept, POLES) == [row]
    assert {"word", "neighbour", "low", "stays"} <= shardvec.similar(vectors, "red0", top=3)[2].keys()
    vectors["red0"] = vectors["red1"]
    assert "low" not in shardvec.cosine(vectors, POLES)[0]


def test_a_curve_has_a_row_for_each_size():
    assert [row["parts"] for row in shardvec.curve(TEXT, **SMALL, top=3)] == [8, 4, 2]
