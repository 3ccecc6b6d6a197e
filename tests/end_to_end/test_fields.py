"""Kept fields: from each kind of record, through each rewriting of a pack, and as a slice of it."""

import csv
import json
import random
from pathlib import Path

import pytest
from finding_helpers import rows_of, write_lines

RECORDS = [
    {"text": "", "who": "ann", "year": 1999},
    {"text": "One two. Three four", "who": 'bo, "b"', "year": 2001},
    {"text": "?!", "who": None, "year": -5},
    {"text": "Three four", "who": "=cy", "year": 2003},
    {"text": "", "who": "di", "year": 2004},
]
ROWS = [
    ["1", "ann", "1999", ""],
    ["2", 'bo, "b"', "2001", "one two\nthree four"],
    ["3", "", "-5", ""],
    ["4", "'=cy", "2003", "three four"],
    ["5", "di", "2004", ""],
]
KEEP = ("--keep-field", "who", "--keep-field", "year")


def write_json(path, records):
    return write_lines(path, map(json.dumps, records))


def cells(shardvec, *arguments):
    return [list(row.values()) for row in rows_of(shardvec("unpack", *arguments, "--fields").stdout)]


@pytest.fixture(scope="module")
def posts(shardvec, tmp_path_factory):
    """Several chunks and sections of records, with empty documents and one that outlasts a block."""
    chance = random.Random(1)
    words = [f"w{number}" for number in range(400)]
    records = [
        {
            "text": " ".join(chance.choices(words, k=9000 if number == 77 else chance.randrange(12))),
            "who": f"author {number % 40}",
            "year": 1990 + number % 30,
            "id": f"{number:0100}",
        }
        for number in range(12000)
    ]
    source = write_json(tmp_path_factory.mktemp("posts") / "posts.jsonl", records)
    shardvec("pack", source, "-o", source.with_suffix(".svp"), *KEEP, "--keep-field", "id", "--threads", 3)
    return source, source.with_suffix(".svp"), records


def test_json_and_tables_keep_a_row_for_every_record(shardvec):
    with open("a.csv", "w", newline="") as table:
        writer = csv.DictWriter(table, RECORDS[0])
        writer.writeheader()
        writer.writerows(RECORDS)
    for source in (write_json("a.jsonl", RECORDS), "a.csv"):
        shardvec("pack", source, "-o", "a.svp", *KEEP)
        assert cells(shardvec, "a.svp") == ROWS
    info = shardvec.json("info", "a.svp", "--verify")
    assert (info["documents"], info["empty_documents"]) == (2, 3)
    assert info["fields"]["year"] == {
        "kind": "number",
        "blank": 0,
        "distinct": 5,
        "least": "-5",
        "most": "2004",
        "other": 0,
    }
    assert (info["fields"]["who"]["blank"], info["fields"]["who"]["commonest"]["ann"]) == (1, 1)
    shardvec("pack", "a.jsonl", "-o", "b.svp", *KEEP, "--where", "year>2002")
    assert [row[1:] for row in cells(shardvec, "b.svp")] == [row[1:] for row in ROWS[3:]]


def test_the_kept_pack_of_version_2_opens(shardvec):
    assert cells(shardvec, Path(__file__).parents[1] / "files" / "v2.svp") == ROWS


@pytest.mark.parametrize(
    ("text", "field", "values"),
    [
        ('{"text": "a", "by": {"tags": ["x", "y"]}}\n{"text": "b"}\n', "by.tags", ["x|y", ""]),
        ('<doc id="7" title="A &amp; B">\nA &amp; B\n\nsome text\n</doc>\n', "title", ["A & B"]),
        ("WARC/1.0\r\nWARC-Type: conversion\r\nHost: x\r\nContent-Length: 3\r\n\r\nabc\r\n", "host", ["x"]),
        ("@@11 " + "word " * 150000 + "\n@@12 more\n", "textID", ["11", "12"]),
    ],
    ids=["nested", "wikiextractor", "wet", "coca"],
)
def test_other_kinds_of_record(shardvec, text, field, values):
    shardvec("pack", "-", "-o", "a.svp", "--keep-field", field, stdin=text)
    lines = shardvec("unpack", "a.svp", "--fields").stdout.splitlines()[1:]
    assert [line.split('"')[1] for line in lines] == values


def test_lines_keep_their_numbers_and_their_files_names(shardvec):
    Path("a.txt").write_text("one\n\ntwo")
    Path("b.txt").write_text("three\n")
    shardvec("pack", "a.txt", "b.txt", "-o", "a.svp")
    assert cells(shardvec, "a.svp") == [["1", "one"], ["2", ""], ["3", "two"], ["4", "three"]]
    shardvec("pack", "a.txt", "b.txt", "-o", "a.svp", "--keep-file")
    assert [row[1] for row in cells(shardvec, "a.svp")] == ["a.txt"] * 3 + ["b.txt"]


def test_fields_stay_with_their_text_on_any_threads(shardvec, posts):
    source, pack, records = posts
    assert [row[1:] for row in cells(shardvec, pack)] == [
        [record["who"], str(record["year"]), record["id"], record["text"]] for record in records
    ]
    shardvec("pack", source, "-o", "a.svp", *KEEP, "--keep-field", "id", "--threads", 1, "--memory", "1M")
    assert Path("a.svp").read_bytes() == pack.read_bytes()
    shardvec("pack", source, "-o", "plain.svp")
    assert shardvec.json("info", "plain.svp")["checksum"] == shardvec.json("info", pack)["checksum"]


def test_fields_survive_merge_phrases_and_dedup(shardvec):
    for name, part in (("a", RECORDS[:3]), ("b", RECORDS[3:]), ("whole", RECORDS)):
        shardvec("pack", write_json(f"{name}.jsonl", part), "-o", f"{name}.svp", *KEEP)
    shardvec("merge", "a.svp", "b.svp", "-o", "merged.svp")
    assert cells(shardvec, "merged.svp") == ROWS
    shardvec("phrases", "merged.svp", "-o", "joined.svp", "--list", write_lines("list.txt", ["three four"]))
    assert cells(shardvec, "joined.svp") == [[*row[:3], row[3].replace("e f", "e_f")] for row in ROWS]
    shardvec("pack", "whole.jsonl", "-o", "once.svp", "--dedup", *KEEP)
    assert cells(shardvec, "once.svp") == [*ROWS[:3], [*ROWS[3][:3], ""], ROWS[4]]
    shardvec("pack", "b.jsonl", "-o", "b.svp", "--keep-field", "year")
    assert "lack a field" in shardvec("merge", "b.svp", "a.svp", "-o", "mixed.svp").stderr
    assert [row[1:3] for row in cells(shardvec, "mixed.svp")[1:3]] == [["2004", ""], ["1999", "ann"]]


def test_a_slice_is_the_pack_that_its_documents_would_make(shardvec, posts):
    source, pack, _ = posts
    where = ("--where", "year>=2005", "--where", "who!=author 3")
    shardvec("pack", source, "-o", "own.svp", *where)
    for command in ("unpack", "vocab"):
        assert shardvec(command, pack, *where).stdout == shardvec(command, "own.svp").stdout
    train = ("--dim", 8, "--epochs", 1, "--deterministic")
    shardvec("train", pack, *where, *train, "-o", "slice.vec", "--report", "slice.json")
    shardvec("train", "own.svp", *train, "-o", "own.vec", "--report", "own.json")
    assert Path("slice.vec").read_bytes() == Path("own.vec").read_bytes()
    of_slice, own = (json.loads(Path(name).read_text())["corpus"] for name in ("slice.json", "own.json"))
    for key in ("checksum", "tokens", "sentences", "documents", "vocabulary"):
        assert of_slice[key] == own[key]
    paragraph = shardvec("methods", "slice.json").stdout
    assert "documents with year>=2005 and who!=author 3" in paragraph
    assert "with each document's who, year and id" in paragraph
    shardvec("sweep", pack, "-o", "runs", *where, "--set", "dim=8", "--set", "epochs=1")
    assert json.loads(Path("runs/seed=1/report.json").read_text())["corpus"]["checksum"] == own["checksum"]


def test_resamples_take_whole_authors(shardvec):
    records = [{"who": number % 20, "text": f"a b c d own{number % 20} " * 5} for number in range(400)]
    train = ("train", write_json("a.jsonl", records), "-o", "a.svv", "--dim", 8, "--resamples", 4)
    pair = ("cosine", "a.svv", "a", "own3", "--csv")
    shardvec(*train)
    assert rows_of(shardvec(*pair).stdout)[0]["low"] != ""
    shardvec(*train, "--resample-by", "who")
    # One author's word is in only one half of each two.
    assert rows_of(shardvec(*pair).stdout)[0]["low"] == ""
    assert "4 random halves of the corpus's 20 values of 'who'" in shardvec("methods", "a.svv").stdout


def test_what_is_missing_is_named_or_counted(shardvec):
    def error(*arguments, status=1):
        return shardvec(*arguments, status=status).stderr

    dates = ["2020-01-05", "", "7/23/17", "2010-01-01"]
    write_json("a.jsonl", [{"text": f"a{place} b", "date": date} for place, date in enumerate(dates)])
    assert "no record has the field 'day'; check --keep-field" in error(
        "pack", "a.jsonl", "-oa.svp", "--keep-field=day"
    )
    assert "--keep-field needs the column 'x'" in error(
        "pack", write_lines("a.csv", ["text,y", "a b,1"]), "-oa.svp", "--keep-field=x"
    )
    assert "plain text" in error("pack", write_lines("a.txt", ["a b"]), "-oa.svp", "--keep-field=x")
    shardvec("pack", "a.jsonl", "-o", "a.svp", "--keep-field", "date")
    done = shardvec("unpack", "a.svp", "--where", "date>=2015")
    assert done.stdout == "a0 b\n"
    assert "finds no date to compare: 1" in done.stderr
    assert "'7/23/17'" in done.stderr
    assert "keeps only 'date'" in error("vocab", "a.svp", "--where", "day=1")
    assert "no document with words meets 'date=x'" in error("vocab", "a.svp", "--where", "date=x")
    assert "add --resamples" in error("train", "a.svp", "-oa.svv", "--resample-by=date", status=2)
    assert "finer field" in error("train", "a.svp", "-oa.svv", "--resample-by=date", "--resamples=2")


def test_an_empty_input_is_refused_as_empty_and_not_for_its_fields(shardvec):
    Path("none.jsonl").touch()
    message = shardvec("pack", "none.jsonl", "-o", "a.svp", *KEEP, status=1).stderr
    assert "none.jsonl" in message
    assert "no record has the field" not in message
