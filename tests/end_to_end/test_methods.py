"""methods, and the records that it reads."""

import json
import re
from pathlib import Path

import pytest
from finding_helpers import write_lines
from topics import topic_text

SMALL = ("--dim", 12, "--epochs", 1, "--threads", 1)


@pytest.fixture(scope="module")
def study(shardvec, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    rows = [f"{1990 + row % 20},{line}" for row, line in enumerate(topic_text(sentences=2000).splitlines())]
    write_lines(folder / "speeches.csv", ["year,text", *rows])
    shardvec("pack", folder / "speeches.csv", "--where", "year>=2000", "--numbers", "mask", "-o", folder / "c.svp")
    shardvec(
        "sweep", folder / "c.svp", "-o", folder / "runs", "--seeds", 3, "--set", "dim=12", "--set", "ns-exponent=0.5"
    )
    return folder


def test_a_sweep_is_described_with_its_corpus_and_agreement(shardvec, study):
    found = shardvec.json("methods", study / "runs")
    overlap = shardvec.json("stability", study / "runs")["overlap"]
    for fact in [
        "10,000 tokens in 1,000 documents from speeches.csv (records with year>=2000)",
        "lower-cased, with numbers masked",
        "skip-gram",
        "12 dimensions",
        "Further settings were: ns_exponent 0.5; start_range 5; decay 1; smooth 0.5.",
        "3 runs, with seeds 1, 2 and 3",
        f"{100 * overlap:.0f}% of a word's 10 nearest neighbours",
    ]:
        assert fact in found["paragraph"]
    cited = re.findall(r"(\w+) (?:et al\.|& \w+), (\d{4}\w?)", found["paragraph"])
    assert re.findall(r"@\w+\{(\w+),", found["bibtex"]) == [name.lower() + year for name, year in cited]
    assert found["bibtex"].count("{") == found["bibtex"].count("}")


def test_later_steps_carry_the_history(shardvec, study):
    shardvec("align", "--average", *(study / "runs").glob("*/vectors.bin"), "-o", "mean.bin", "--report", "mean.json")
    items = ("--items", write_lines("items.txt", ["t0w0 t0w1"]), "--corpus", study / "c.svp")
    shardvec("embed", "mean.bin", *items, "-o", "items.csv", "--report", "items.json")
    poles = write_lines("poles.txt", ["t0w0 t1w0"])
    Path("axis.json").write_text(shardvec("axis", "mean.bin", *items, "--poles", poles, "--json").stdout)
    paragraph = shardvec("methods", "items.csv", "axis.json", "--bibtex", "refs.bib").stdout
    facts = ["There were 3 runs", "Procrustes", "Khodak", "Kozlowski"]
    assert re.findall("|".join(facts), paragraph) == facts
    assert "@inproceedings{khodak2018," in Path("refs.bib").read_text()


@pytest.mark.parametrize(
    ("first", "second", "kind", "words"),
    [
        ((), (), "seeds", "2 runs, with seeds 1 and 2."),
        (("--bootstrap",), ("--bootstrap",), "bootstrap", "each trained on a bootstrap sample"),
        ((), ("--window", 3), "settings", "a window of 5 or 3 words"),
    ],
)
def test_reports_tell_the_kind_of_spread(shardvec, study, first, second, kind, words):
    for seed, options in enumerate([first, second], 1):
        shardvec(
            "train", study / "c.svp", "-o", f"{seed}.bin", "--report", f"{seed}.json", "--seed", seed, *SMALL, *options
        )
    lists = ("--poles", write_lines("poles.txt", ["t0w0 t1w0"]), "--items", write_lines("items.txt", ["t0w1"]))
    assert shardvec.json("axis", "1.bin", "2.bin", *lists)["spread"] == kind
    assert words in shardvec("methods", "1.json", "2.json").stdout


def test_what_is_no_record_is_refused(shardvec, study):
    report = json.loads((study / "runs" / "seed=1" / "report.json").read_text())
    report["corpus"]["tokens"] = "many"
    Path("edited.json").write_text(json.dumps(report))
    assert "edited.json: the record is damaged" in shardvec("methods", "edited.json", status=1).stderr
    assert "notes.json: is not a record" in shardvec("methods", write_lines("notes.json", ["hello"]), status=1).stderr
    assert "has no record" in shardvec("methods", write_lines("v.vec", ["1 1", "a 1"]), status=1).stderr
