"""Training, its arrays, and its manners."""

import gc
import inspect
import multiprocessing
import os
import pickle
import pty
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import shardvec
from topics import purity

SMALL = {"dim": 24, "sample": 0, "epochs": 2}


def test_the_bytes_are_the_command_line_s(corpus, build):
    shardvec.train(corpus, dim=24, preset="fast", deterministic=True).save("python.bin")
    flags = ["-o", "shell.bin", "--dim=24", "--preset=fast", "--deterministic"]
    subprocess.run([build / "shardvec", "train", corpus, *flags], check=True)
    assert Path("python.bin").read_bytes() == Path("shell.bin").read_bytes()


def test_an_iterable_is_packed_with_its_own_settings(sentences):
    vectors = shardvec.train((" ".join(words).upper() for words in sentences), keep_case=True, **SMALL)
    assert "T1W1" in vectors and "t1w1" not in vectors and vectors.counts.sum() == 200_000 and not os.listdir()


def test_arrays_are_not_copies_and_outlive_their_owner(corpus):
    vectors = shardvec.train(corpus, keep_context=True, output="v.bin", **SMALL)
    matrix, context, row = vectors.vectors, vectors.context, vectors["t1w1"]
    assert not matrix.flags.owndata and np.shares_memory(matrix, row) and vectors.report["settings"]["dim"] == 24
    assert (pickle.loads(pickle.dumps(vectors)).context == context).all()
    del vectors
    gc.collect()
    assert (matrix == shardvec.load("v.bin").vectors).all() and context.shape == (200, 24) and purity("v.bin") > 0.99


def test_subwords_compose_and_are_saved(corpus):
    vectors = shardvec.train(corpus, subwords=True, buckets=999, whole_above=10**6, **SMALL)
    vectors.save("m.bin", "fasttext")
    assert vectors.most_similar("t4w1x")[0][0].startswith("t4w") and not vectors.has_index_for("t4w1x")
    assert shardvec.load("m.bin")["t4w1x"] == pytest.approx(vectors["t4w1x"])


def test_a_word_without_a_trained_ngram_has_no_vector(corpus):
    vectors = shardvec.train(corpus, subwords=True, whole_above=10**6, **SMALL)
    assert "zebra" not in vectors and "t4w1x" in vectors
    for query in (vectors.get_vector, vectors.most_similar, lambda word: vectors.get_mean_vector([word])):
        with pytest.raises(KeyError):
            query("zebra")


def test_saving_warns_of_a_respelt_word():
    vectors = shardvec.Vectors(2)
    vectors["new york"] = [1, 2]
    for save in (vectors.save, vectors.save_word2vec_format):
        with pytest.warns(shardvec.ShardvecWarning, match="respelt"):
            save("v.vec")


def test_a_thread_can_train_after_the_main_one_has_ended(corpus):
    script = f"""
import threading, shardvec
def work():
    threading.main_thread().join()
    print(len(shardvec.train({str(corpus.path)!r}, dim=8, epochs=1)))
threading.Thread(target=work).start()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "200\n"


def test_keywords_and_help_come_from_the_settings():
    assert "position_weights" in inspect.signature(shardvec.train).parameters
    assert "preset (balanced | classic | fast | best)" in shardvec.train.__doc__


def test_a_time_limit_is_an_error_and_the_same_call_resumes(corpus):
    settings = {"checkpoint": "state", "deterministic": True, **SMALL}
    with pytest.raises(TimeoutError):
        shardvec.train(corpus, time_limit=1e-5, **settings)
    assert shardvec.describe("state")["runs_done"] < 1 and shardvec.train(corpus, **settings).report["resumes"] == 1


def test_a_terminal_shows_progress_and_ctrl_c_saves(corpus):
    script = f"import shardvec; shardvec.train({str(corpus.path)!r}, epochs=100000, sample=0, checkpoint='state')"
    ours, theirs = pty.openpty()
    child = subprocess.Popen([sys.executable, "-c", script], stderr=theirs)
    os.close(theirs)
    try:
        shown = b""
        while b"training: " not in shown:
            shown += os.read(ours, 100)
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == -signal.SIGINT
    finally:
        child.kill()
    assert 0 < shardvec.describe("state")["runs_done"] < 1


def words_trained(corpus):
    return len(shardvec.train(corpus, threads=2, **SMALL))


@pytest.mark.filterwarnings("ignore")
def test_a_forked_process_can_train_after_its_parent(corpus):
    cpus = os.sched_getaffinity(0)
    assert words_trained(corpus) == 200 and os.sched_getaffinity(0) == cpus
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(words_trained, [corpus] * 2).get(60) == [200, 200]
