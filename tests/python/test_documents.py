"""Tables' fields, slices, groups and documents' scores, against files and the commands; and the manual's study."""

import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import shardvec

pytestmark = pytest.mark.filterwarnings("ignore::shardvec.ShardvecWarning")
KEPT = ["party", "speaker", "day", "age"]


def speeches_of(count):
    """The parties put "tax" in different topics, and agree on the rest."""
    draw, rows = np.random.default_rng(0), []
    for number in range(count):
        speaker, topic = number % 16, draw.integers(6)
        words = [f"t{topic}w{word}" for word in draw.integers(150, size=20)]
        words[10] = {speaker % 2: "tax", 2: "health care", 3: "school"}.get(topic, words[10])
        rows.append((" ".join(words), "ab"[speaker % 2], f"s{speaker}"))
    return pd.DataFrame(rows, columns=["text", "party", "speaker"])


@pytest.fixture(scope="module")
def table():
    table = speeches_of(3000)
    table["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(table.index % 700, "D")
    table["age"] = (table.index % 50).where(table.index % 9 > 0)
    table.loc[[0, 7], "text"] = None
    table.loc[3, "text"] = "<b>t1w1</b> &amp; t1w2"
    return table


@pytest.fixture(scope="module")
def packed(table, tmp_path_factory):
    return shardvec.pack(table, tmp_path_factory.mktemp("fields") / "c.svp", keep_field=KEPT)


@pytest.fixture(scope="module")
def model(packed):
    return shardvec.train(packed, dim=16, sample=0, epochs=3)


def command(*arguments):
    return subprocess.check_output([shardvec.sweeps.program(), *arguments], text=True)


@pytest.mark.parametrize("where", [[], ["party=a", "day>=2020-06"], {"speaker": ["s3", "s4"]}, "age<10"])
def test_a_table_is_packed_as_its_file_is(table, where):
    table.to_csv("t.csv", index=False, float_format="%g")
    settings = {"keep_field": KEPT, "where": where, "strip_markup": True}
    wanted = command("unpack", shardvec.pack("t.csv", "file.svp", **settings), "--fields")
    for source in (table, iter(table.to_dict("records")), (table[:9], table[9:])):
        assert command("unpack", shardvec.pack(source, "c.svp", **settings), "--fields") == wanted
    assert shardvec.preview(table, 2, **settings) == list(shardvec.Corpus.open("file.svp"))[:2]


def test_other_frames_and_token_lists_keep_their_fields(table, packed):
    polars = pytest.importorskip("polars")
    table.to_parquet("t.parquet")
    wanted = command("unpack", packed, "--fields", "--where=party=b")
    for source in ("t.parquet", polars.from_pandas(table)):
        shardvec.pack(source, "c.svp", keep_field=KEPT)
        assert command("unpack", "c.svp", "--fields", "--where=party=b") == wanted
    rows = [(None, True), (["A b"], False), (["c", "d"], True)]
    assert list(shardvec.pack(rows, "c.svp", text_field=0, keep_field=1, where={1: True})) == [["c", "d"]]


def test_a_field_s_faults_are_named(table):
    for source, settings, error, message in (
        (table, {"where": "side=a"}, ValueError, "no column named 'side'"),
        (table, {"where": "party>3"}, ValueError, "documents:1: where cannot compare party"),
        (["one", "two"], {"keep_field": "party"}, ValueError, "no field 'party'"),
        ([{"text": "a", "tags": ["x"]}], {"keep_field": "tags"}, TypeError, "several values"),
        ([["a", "b"]], {"strip_markup": True}, ValueError, "strip_markup is for text"),
    ):
        with pytest.raises(error, match=message):
            shardvec.pack(source, "c.svp", **settings)
    assert not Path("c.svp").exists()


def test_a_slice_is_the_pack_of_those_rows(table, packed):
    own, where = shardvec.pack(table[table["party"] == "a"], "a.svp"), {"party": "a"}
    assert packed.counts(where=where) == own.counts() and list(packed.read(where)) == list(own)
    assert packed.check(["tax"], where=where) == own.check(["tax"])
    small = {"dim": 4, "epochs": 1, "deterministic": True}
    assert (shardvec.train(packed, where=where, **small).vectors == shardvec.train(own, **small).vectors).all()
    assert "speaker" in shardvec.train(table, resamples=2, resample_by="speaker", **small).report["resampled"]


def test_a_report_repeats_a_run_on_a_table(table):
    rows = table.rename(columns={"text": "said"})
    reading = {"text_field": "said", "where": {"party": "a"}, "numbers": "mask", "strip_markup": np.True_}
    first = shardvec.train(rows, dim=4, epochs=1, deterministic=True, abbreviations={"approx"}, **reading)
    again = shardvec.train(rows, **first.report["settings"])
    assert again.report["corpus"]["documents"] == 1499 and (again.vectors == first.vectors).all()
    paragraph = shardvec.methods(first)[0]
    assert "1,499 documents (" in paragraph and paragraph.count("party=a") == 1


def test_a_table_is_no_pack(table, model):
    for call in (lambda: shardvec.compare(model, table, "party"), lambda: shardvec.sweep(table, "runs")):
        with pytest.raises(TypeError, match="shardvec.pack"):
            call()


def test_groups_are_compared(packed, model):
    found = shardvec.compare(model, packed, "party", ["tax", "school"], cluster="speaker")
    tax, school = found.to_pandas("items").itertuples()
    assert tax.q < 0.01 < school.q and "speaker" in found.data["independent"]
    assert shardvec.compare(model, packed, "party", cluster="speaker", limit=20)[0]["item"] == "tax"


def test_every_document_has_its_row(table, packed, model):
    model.save("m.svv")
    Path("poles").write_text("t0w1 t1w1\n")
    printed = command("axis", "m.svv", "--poles=poles", f"--corpus={packed.path}", "--documents", "--csv")
    found = shardvec.axis(model, [("t0w1", "t1w1")], corpus=packed, documents=True)
    pd.testing.assert_frame_equal(found.to_pandas(), pd.read_csv(io.StringIO(printed)), atol=1e-5, check_dtype=False)
    assert list(found.to_pandas()["speaker"]) == list(table["speaker"]) and np.isnan(found[7]["place"])
    vectors = shardvec.embed(model, corpus=packed, documents=True, where="party=b")
    assert vectors.vectors.shape == (1500, 16) and np.isnan(vectors.vectors[3]).all() and vectors[3]["document"] == 8
    assert "document" in shardvec.methods(model, found)[0]
    with pytest.raises(TypeError, match="either items"):
        shardvec.embed(model, corpus=packed)

    pytest.importorskip("matplotlib").use("agg")
    assert found.plot().collections[0].get_segments()[0][:, 1].sum() == 2 * (len(table) - 2)
    assert len(vectors.plot().collections[0].get_offsets()) == 1499


def write_study():
    """The manual's script, and the files that it reads."""
    speeches_of(4000).to_csv("speeches.csv", index=False)
    draw = np.random.default_rng(1)
    topics = draw.integers(6, size=(2, 400))
    left, right = ([f"t{topic}w{draw.integers(4)}" for topic in side] for side in topics)
    taken = np.where(topics[0] - topics[1] + draw.logistic(size=400) > 0, left, right)
    pd.DataFrame({"left": left, "right": right, "taken": taken, "subject": np.arange(400) % 8}).to_csv("trials.csv")
    manual = (Path(__file__).parents[2] / "docs/python.md").read_text()
    Path("study.py").write_text(re.search(r"(?s)## A whole study.*?```python\n(.*?)```", manual)[1])


def test_the_manual_s_study_runs():
    pytest.importorskip("matplotlib")
    write_study()
    assert "New items: accuracy" in subprocess.check_output([sys.executable, "study.py"], text=True)
    model = shardvec.load("model.svv")
    assert model.resamples == 10 and "health_care" in model.key_to_index
    assert pd.read_csv("usage.csv").query("q < 0.01")["item"].tolist() == ["tax"]
    assert Path("utilities.pdf").read_bytes().startswith(b"%PDF") and "@" in Path("methods.bib").read_text()
    assert all(word in Path("methods.txt").read_text() for word in ("speaker", "party", "logit"))
