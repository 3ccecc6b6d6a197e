"""Vectors stay with what is known of them: in a .svv, or in the companion of another tool's file."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from finding_helpers import write_lines
from topics import topic_text
from vector_helpers import load, numbered, random_matrix, save, unit

FILES = Path(__file__).resolve().parents[1] / "files"
SUBWORDS = ("--subwords", "--buckets", 3000, "--whole-above", 10**6)


@pytest.fixture
def train(shardvec, topic_pack):
    def run(output, *more, corpus=topic_pack):
        shardvec(
            "train", corpus, "-o", output, "--preset", "classic", "--dim", 12, "--epochs", 1, "--threads", 1, *more
        )
        return output

    return run


def source_of(shardvec, *runs):
    items = write_lines("items.txt", ["t1w1", "t1w1x"])
    return shardvec.json("embed", *runs, "--items", items, "-o", "e.csv")["items"][1]["source"]


def place(shardvec, *runs, item="t1w1", **keywords):
    lists = ("--poles", write_lines("poles.csv", ["t1w0,t2w0"]), "--items", write_lines("items.txt", [item]))
    return shardvec("axis", *runs, *lists, "--json", **keywords)


def spread(shardvec, *runs, **keywords):
    return json.loads(place(shardvec, *runs, **keywords).stdout)["items"][0]["place_spread"]


def paragraph(shardvec, *paths):
    return shardvec.json("methods", *paths)["paragraph"]


def test_a_model_that_is_moved_and_renamed_keeps_everything(shardvec, train):
    Path("far").mkdir()
    moved = shutil.move(train("m.svv", *SUBWORDS), "far/other.name")
    assert source_of(shardvec, moved) == "word:composed"
    assert "12 dimensions" in paragraph(shardvec, moved) and "n-grams" in paragraph(shardvec, moved)
    facts = shardvec.json("info", moved, "--verify")
    assert (facts["format"], facts["context"], facts["record"]["settings"]["buckets"]) == ("svv", True, 3000)


@pytest.mark.parametrize("name", ["v.bin", "v.vec", "v.glove", "v.npy", "v.csv", "v.tsv"])
def test_another_format_loses_nothing(shardvec, train, name):
    shardvec("convert", train("m.svv", *SUBWORDS), name)
    shardvec("convert", name, "back.svv")
    for path in ("m.svv", "back.svv"):
        shardvec("convert", path, f"{path}.bin", "--format", "fasttext")
    assert Path("back.svv.bin").read_bytes() == Path("m.svv.bin").read_bytes()
    assert paragraph(shardvec, "back.svv") == paragraph(shardvec, "m.svv")


def test_a_companion_of_other_bytes_is_never_believed(shardvec, train):
    train("v.bin", *SUBWORDS, "--report", "v.json")
    shutil.copyfile(train("w.bin", "--model", "cbow"), "v.bin")
    assert source_of(shardvec, "v.bin") == "none"
    refusal = shardvec("methods", "v.bin", status=1).stderr
    assert "v.bin.shardvec: is of other vectors" in refusal and "no record" in refusal
    train("v.bin", "--model", "cbow")
    assert "bag-of-words" in paragraph(shardvec, "v.bin")


def test_who_gets_no_companion(shardvec, train, topic_pack):
    train("v.bin")
    Path("text").write_text(topic_text())
    shardvec("word2vec", "-train", "text", "-output", "v.bin", "-size", 4, "-iter", 1)
    shardvec("fasttext", "cbow", "-input", "text", "-output", "f", "-dim", 4, "-epoch", 1, "-bucket", 99)
    shardvec("convert", "v.bin", "plain.vec")
    assert train("-") and not list(Path().glob("*.shardvec"))
    Path("mine.bin.shardvec").write_text("notes")
    assert "in the way" in shardvec("train", topic_pack, "-o", "mine.bin", status=1).stderr
    assert "companions" in shardvec("convert", "v.bin", "x.shardvec", status=2).stderr
    assert "stream" in shardvec("convert", "v.bin", "-", "--format", "svv", status=2).stderr


@pytest.mark.parametrize("report", ["v.json", "v.bin.report.json"])
def test_a_report_of_the_last_release_is_read_where_it_fits(shardvec, report):
    shutil.copyfile(FILES / "v1.1.bin", "v.bin")
    shutil.copyfile(FILES / "v1.1.json", report)
    assert "shardvec 1.1.0" in paragraph(shardvec, "v.bin")
    save("v.bin", numbered(3), random_matrix(3, 4))
    assert "no record" in shardvec("methods", "v.bin", status=1).stderr


def test_the_first_version_of_the_model_file_opens_whole(shardvec):
    facts = shardvec.json("info", FILES / "v1.svv", "--verify")
    assert (facts["subwords"], facts["context"], facts["record"]["settings"]["position_weights"]) == (True, True, True)
    assert shardvec("convert", FILES / "v1.svv", "-").stdout == (FILES / "v1.svv.vec").read_text()


def test_each_fault_of_a_model_file_has_its_message(shardvec, train):
    whole = Path(train("m.svv")).read_bytes()
    inside_rows = whole.index(load_bytes_of_first_row(shardvec))

    def flipped(at):
        return whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]

    faults = {"truncated": whole[:-1], "damaged": flipped(inside_rows), "newer": (FILES / "future.svv").read_bytes()}
    for message, content in faults.items():
        Path("bad.svv").write_bytes(content)
        for query in (["cosine", "bad.svv", "t1w1", "t2w2"], ["similar", "bad.svv", "t1w1"]):
            assert message in shardvec(*query, status=1).stderr
    for at in range(0, len(whole), 997):
        Path("bad.svv").write_bytes(flipped(at))
        assert "damaged" in shardvec("info", "bad.svv", "--verify", status=1).stderr


def load_bytes_of_first_row(shardvec):
    shardvec("convert", "m.svv", "m.bin")
    return load("m.bin")[1][0].tobytes()


def test_a_few_cosines_equal_those_of_the_whole_file(shardvec):
    shardvec("convert", save("v.bin", numbered(9000), random_matrix(9000, 20)), "v.svv")
    for words in (["w0", "w8999", "w4100", "w0"], ["W1", "w2"]):
        assert shardvec.json("cosine", "v.svv", *words)["pairs"] == shardvec.json("cosine", "v.bin", *words)["pairs"]


def test_a_deterministic_model_has_the_same_bytes_on_any_threads(shardvec, topic_pack):
    for threads in (1, 3):
        shardvec("train", topic_pack, "-o", f"{threads}.svv", "--dim", 8, "--deterministic", "--threads", threads)
    assert Path("1.svv").read_bytes() == Path("3.svv").read_bytes()


def test_the_record_says_what_happened_and_each_step_adds_to_it(shardvec, train):
    train("a.svv", "--epochs", 100000, "--time-budget", "1s")
    assert "100000 epochs" not in paragraph(shardvec, "a.svv").replace(",", "")
    train("b.bin", "--continue-from", "a.svv", "--seed", 2)
    shardvec("align", train("base.bin"), "b.bin", "-o", "c.vec")
    shardvec("convert", "c.vec", "d.svv", "--center")
    told = paragraph(shardvec, "d.svv")
    places = [told.index(step) for step in ("time", "further training", "Procrustes", "centred")]
    assert places == sorted(places)


def test_training_on_from_a_model_starts_where_it_ended(shardvec, train):
    cbow = ("--model", "cbow", "--position-weights", "--sample", 0)
    train("m.svv", *cbow, "--epochs", 3, "--report", "before.json")
    train("n.svv", *cbow, "--continue-from", "m.svv", "--alpha", 1e-7, "--report", "after.json")
    before, after = (json.loads(Path(f"{name}.json").read_text())["loss"] for name in ("before", "after"))
    assert after[0] == pytest.approx(before[-1], rel=0.1)


def test_ngrams_follow_an_alignment_an_average_and_a_choice_of_words(shardvec, train):
    runs = [train(f"{seed}.bin", *SUBWORDS, "--seed", seed) for seed in (1, 2)]
    shardvec("align", *runs, "-o", "aligned.bin")
    shardvec("convert", "1.bin", "few.vec", "--words", write_lines("words.txt", ["t1w1"]))
    assert source_of(shardvec, *runs) == source_of(shardvec, "few.vec") == "word:composed"
    before, after = (
        shardvec.json("cosine", name, "t1w1x", "t1w2")["pairs"][0]["cosine"] for name in ("2.bin", "aligned.bin")
    )
    assert after == pytest.approx(before, abs=1e-5)


def test_a_fasttext_file_of_plain_vectors_has_no_counts(shardvec):
    shardvec("convert", save("v.bin", ["t1w1", "b"], random_matrix(2, 3)), "f.bin", "--format", "fasttext")
    found = shardvec.json("embed", "f.bin", "--items", write_lines("i.txt", ["t1w1"]), "-o", "e.csv")
    assert found["items"][0]["source"] == "word"


@pytest.mark.parametrize("more", [("--center", "--add-context"), ("--ensemble", 3, *SUBWORDS)])
def test_a_finished_checkpoint_gives_the_vectors_that_were_delivered(shardvec, train, more):
    train("v.bin", *more, "--checkpoint", "state")
    shardvec("convert", "state", "w.bin")
    assert unit(load("w.bin")[1]) == pytest.approx(unit(load("v.bin")[1]), abs=1e-6)


def test_runs_know_their_kind_in_every_form(shardvec, train):
    runs = [train(name, "--bootstrap", "--seed", seed) for seed, name in enumerate(["a.svv", "b.bin", "c.vec"])]
    shardvec("align", "a.svv", "b.bin", "-o", "aligned.npy")
    assert spread(shardvec, *runs)["kind"] == spread(shardvec, "aligned.npy", "c.vec")["kind"] == "bootstrap"
    train("e.bin", "--ensemble", 2, "--save-members", "members")
    assert spread(shardvec, "members")["kind"] == "seeds"


def test_the_same_run_twice_is_refused_by_its_content(shardvec, train):
    shutil.copyfile(train("v.bin"), "copy.bin")
    shardvec("convert", "v.bin", "centred.svv", "--center")
    shardvec("convert", "copy.bin", "plain.vec")
    for other in ("copy.bin", "centred.svv", "plain.vec"):
        assert "twice" in place(shardvec, "v.bin", other, status=2).stderr
        assert "twice" in shardvec("stability", "v.bin", other, status=2).stderr


def test_context_vectors_are_no_runs(shardvec, train):
    Path("runs").mkdir()
    for seed in (1, 2):
        train(f"runs/{seed}.bin", "--seed", seed, "--save-context", f"runs/{seed}c.bin")
    assert len(spread(shardvec, "runs")["values"]) == 2
    assert "context" in place(shardvec, "runs/1.bin", "runs/2c.bin", status=2).stderr


def test_a_word_that_a_sample_lacks_has_no_vector_in_it(shardvec, train):
    shardvec(
        "pack", "-", "-o", "c.svp", stdin=topic_text(sentences=500) + "\nonce t1w0 " * 1 + "once t1w1 " * 40 + "\n"
    )
    runs = [train(f"{seed}.bin", "--bootstrap", "--sample", 0, "--seed", seed, corpus="c.svp") for seed in range(12)]
    rows = [dict(zip(*load(run))).get("once") for run in runs]
    assert 0 < sum(row is None for row in rows) < 12
    assert all(np.linalg.norm(row) > 0.1 for row in rows if row is not None)
    values = spread(shardvec, *runs, item="once")["values"]
    assert [value is None for value in values] == [row is None for row in rows]


def test_methods_joins_a_result_only_to_its_own_vectors(shardvec, train):
    Path("result.json").write_text(place(shardvec, train("used.bin")).stdout)
    assert "An axis" in paragraph(shardvec, "used.bin", "result.json")
    assert "other vectors" in shardvec("methods", train("other.bin", "--seed", 2), "result.json", status=1).stderr
