"""Lists of tokens, JSON arrays, and filters on ranges."""

import csv
import json
import subprocess
from pathlib import Path

import pytest
from corpora import pack, refusal, sentences, write

WHITESPACE = ("--tokenizer", "whitespace")


def documents(shardvec, *arguments):
    pack(shardvec, *arguments)
    return [text.split("\n") for text in shardvec("unpack", "out.svp", "--documents").stdout.strip().split("\n\n")]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (["It's", "é\\", '"a"', ",", "]"], ['It\'s é\\ "a" , ]']),
        ([["a", "b"], [], ["c"], ["d", None, "e"]], ["a b", "c", "d e"]),
        ([17, 4, 17], ["17 4 17"]),
        (["a", "\n\n", "b", "🙂\u200d"], ["a b 🙂\u200d"]),
        (["One whole sentence", "Yes", "And one more"], ["One whole sentence", "Yes", "And one more"]),
    ],
)
def test_a_list_reads_the_same_in_json_and_in_a_cell(shardvec, value, expected):
    assert documents(shardvec, write("a.jsonl", json.dumps({"text": value})), *WHITESPACE) == [expected]
    for cell in (repr(value), json.dumps(value)):
        with Path("a.csv").open("w", encoding="utf-8") as file:
            csv.writer(file).writerows([("id", "text"), (1, cell)])
        assert documents(shardvec, "a.csv", *WHITESPACE) == [expected]


def test_lists_of_other_tools(shardvec):
    parsed = {"s": [{"t": [{"w": "a"}, {"w": "b"}]}, {"t": [{"w": "c"}, {"w": "d"}]}]}
    assert sentences(shardvec, write("a", json.dumps(parsed)), "--text-field", "s.t.w") == ["a b", "c d"]
    write("a.tsv", "id\ttext\n1\t\"['a' 'b'\n 'c']\"\n2\t[deleted]\n3\t['x'] or ['y']\n")
    assert sentences(shardvec, "a.tsv", *WHITESPACE) == ["a b c", "[deleted]", "['x'] or ['y']"]
    assert "NumPy" in refusal(shardvec, write("a.tsv", "id\ttext\n1\t['a' ... 'z']\n"))
    notes = pack(shardvec, write("a.jsonl", '["in", "new york", "now"]\n'))["notes"]
    assert (notes["spaced_tokens"]["count"], shardvec("unpack", "out.svp").stdout) == (1, "in new york now\n")


ROWS = [{"year": 1990, "body": ["a", "b"]}, {"year": 2000, "body": ["c", "d"]}, {"year": 2010, "body": "e f"}]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "table",
    [
        {name: dict(zip("379", (row[name] for row in ROWS), strict=True)) for name in ROWS[0]},
        dict(zip("379", ROWS, strict=True)),
        dict(zip("xyz", ROWS, strict=True)),
        {"columns": list(ROWS[0]), "index": [3, 7, 9], "data": [list(row.values()) for row in ROWS]},
        {"schema": {"fields": []}, "data": ROWS},
    ],
    ids=["columns", "index", "named-index", "split", "table"],
)
def test_a_whole_table_in_one_object(shardvec, table, indent):
    write("a.json", json.dumps(table, indent=indent))
    assert documents(shardvec, "a.json", "--text-field", "body") == [["a b"], ["c d"], ["e f"]]
    assert documents(shardvec, "a.json", "--text-field", "body", "--where", "year>1990") == [["c d"], ["e f"]]
    assert "--text-field" in refusal(shardvec, "a.json")


def test_a_series_is_a_table_and_a_lone_record_is_not(shardvec):
    for series in ({"4": ["a", "b"], "5": "c d"}, {"name": "s", "index": [4, 5], "data": [["a", "b"], "c d"]}):
        assert documents(shardvec, write("a.json", json.dumps(series))) == [["a b"], ["c d"]]
    assert sentences(shardvec, write("a.json", '{"text": {"en": "a b", "de": "c"}}'), "--text-field", "text.en") == [
        "a b"
    ]
    assert "[year, body]" in refusal(shardvec, write("a.json", '{"year": {"0": 1}, "body": {"0": "a b"}}'))
    assert "--text-field" in refusal(shardvec, write("a.json", '{"year": {"0": 1}, "text": {"1": "a b"}}'))
    assert "[page.id, page.body]" in refusal(shardvec, write("a.json", '{"page": {"id": 1, "body": "a b"}}'))
    assert "[user.text]" in refusal(shardvec, write("a.json", '{"user": {"text": "a b"}}\n' * 2))


def test_rows_without_names_are_read_by_place(shardvec):
    write("a.json", '[[1990,"a b"],[2010,"c d"]]')
    assert "--text-field" in refusal(shardvec, "a.json")
    assert sentences(shardvec, "a.json", "--text-field", 2, "--where", "1>2000") == ["c d"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a", '[{"text": "a \\"]}\\\\"}]\n[]\n\ufeff[{"text": "b"}]'),
        ("a.js", 'const posts = ["a", "b"];\n'),
        ("a.mjs", 'export default [{"text": "a"}, {"text": "b"}]'),
        ("a.js", 'var posts = {"text": "a. b"};'),
        ("a", '[{"text": "a", "n": [-1.5E+999,\n' + "9" * 400 + '\n]}, {"text": "b"}]'),
    ],
    ids=range(5),
)
def test_json_in_other_layouts(shardvec, name, text):
    assert sentences(shardvec, write(name, text)) == ["a", "b"]


@pytest.mark.parametrize(
    "start", ["[1] one", '["One," he said]', "[[one]]", "[1]\n[2] one", "[2020-01-01] one", 'x = ["one"]']
)
@pytest.mark.parametrize("name", ["a.txt", "a"])
def test_text_that_starts_with_a_bracket_is_text(shardvec, name, start):
    assert sentences(shardvec, write(name, f"{start}\ntwo\n"), *WHITESPACE) == [*start.split("\n"), "two"]


def test_a_damaged_array_names_its_line(shardvec):
    good = '{"text": "good words"},\n' * 20000
    assert "a.json:20002: " in refusal(shardvec, write("a.json", f'[\n{good}{{"text": bad}},\n{good}]'))
    assert pack(shardvec, "a.json", "--skip-bad")["documents"] == 40000
    for end in ("", '{"text": "cut', '{"text": "whole"}'):
        assert "truncated" in refusal(shardvec, write("a.json", f"[\n{good}{end}"))
    assert "follows" in refusal(shardvec, write("a.json", '["a b"]\nmore'))


def test_an_array_is_streamed(shardvec):
    block = json.dumps({"pad": "x" * 1000, "text": "a b"}) + ","
    options = ["-o", "a.svp", "--max-record", "2K", "--threads", 2]
    with shardvec.start("pack", "-", *options, stdin=subprocess.PIPE) as process:
        messages = process.communicate("[" + block * 5000 + '"c d"]')[1]
    assert "5,001 documents" in messages


DAYS = ["1999-12-31", "2000-01-01T00:30:00+01:00", "2000-02-29 23:59:59.5", "2000-03", "2001", "2001-06-01T12:00Z"]


@pytest.mark.parametrize(
    ("values", "conditions", "kept"),
    [
        ([-2, 9, 10, 10.5, 1e3], ["v>9", "v <= 10.5"], [2, 3]),
        ([-2, 9, 10, 10.5, 1e3], ["v<1e1", "v!=9"], [0]),
        (DAYS, ["v>=2000-01-01", "v<=2000-02-29"], [2]),
        (DAYS, ["v<2000-01-01"], [0, 1]),
        (DAYS, ["v>2000"], [4, 5]),
        (DAYS, ["v>2000-02", "v<=2000"], [3]),
        (["<5", ">5", "5"], ["v=>5"], [1]),
    ],
)
def test_ranges(shardvec, values, conditions, kept):
    write("a.jsonl", "".join(json.dumps({"v": value, "text": f"w{at}"}) + "\n" for at, value in enumerate(values)))
    write("a.csv", "v,text\n" + "".join(f"{value},w{at}\n" for at, value in enumerate(values)))
    options = [f"--where={condition}" for condition in conditions]
    for name in ("a.jsonl", "a.csv"):
        assert "uncompared_records" not in pack(shardvec, name, *options)["notes"]
        assert shardvec("unpack", "out.svp").stdout.split() == [f"w{at}" for at in kept]


def test_what_cannot_be_compared_stops_the_run_unless_it_is_blank(shardvec):
    write("a.csv", "v;text\n1999-01-01;a\n01/02/1999;b\n;c\n1,5;d\n1999-02-30;e\n1999-06;f\nnan;g\n2020-01-01;h\n")
    for bound, kept, malformed in (("v<1999-06-15", "a", 4), ("v<2000", "a f", 3)):
        assert "a.csv:3: --where cannot compare v, which is '01/02/1999'" in refusal(
            shardvec, "a.csv", "--where", bound
        )
        notes = pack(shardvec, "a.csv", "--where", bound, "--skip-bad")["notes"]
        assert shardvec("unpack", "out.svp").stdout.split() == kept.split()
        assert notes["uncompared_records"] == {"count": 2, "first": "a.csv:4: v"}
        assert (notes["malformed_records"]["count"], notes["filtered_records"]["count"]) == (malformed, 1)
    assert "no record has the field 'v'" in refusal(shardvec, write("a.jsonl", '{"text": "a"}'), "--where", "v<1")
    for bound in ("v>1/2/1999", "1<v<2", "v>=", "<3", "v"):
        assert "--where" in refusal(shardvec, "a.csv", "--where", bound, status=2)


def test_a_year_is_not_compared_with_a_count_of_days_or_seconds(shardvec):
    write("a.csv", "v,text\n36500,a\n946684800,b\n2005,c\n")
    assert "2020.0" in refusal(shardvec, "a.csv", "--where", "v>2001")
    assert sentences(shardvec, "a.csv", "--where", "v>2001.0") == ["a", "b", "c"]
    assert sentences(shardvec, "a.csv", "--where", "v>5000") == ["a", "b"]
    assert "cannot compare" in refusal(shardvec, "a.csv", "--where", "v>2010-01-01")


def test_a_filter_that_keeps_nothing_takes_the_blame(shardvec):
    write("a.jsonl", '{"forum": "Tea", "body": "green"}\n')
    message = refusal(shardvec, "a.jsonl", "--text-field", "body", "--where", "forum=tea")
    assert "--where" in message and "no record has" not in message
