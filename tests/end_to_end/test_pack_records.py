"""The formats that divide a file into documents."""

import csv
import gzip
import html
import io
import json
import textwrap

import pytest
from corpora import pack, random_lines, refusal, sentences, wet_record, write

DOCUMENTS = ['She said, "Café & crème; 1 < 2." Then 𝒳 left!', *random_lines(3, 9000, longest=30)]


def table(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


ROWS = [("id", "text", "note"), *((index, text, "two\nlines") for index, text in enumerate(DOCUMENTS))]
FORMATS = {
    "c4.json.gz": (lambda: gzip.compress(json_lines({"text": text} for text in DOCUMENTS).encode(), 1), []),
    "nested": (lambda: json_lines({"a": [{"b": text}]} for text in DOCUMENTS), ["--text-field", "a.b"]),
    "array": (lambda: json.dumps([{"id": [1], "text": text} for text in DOCUMENTS], indent=1), []),
    "strings": (lambda: json.dumps(DOCUMENTS, ensure_ascii=False), []),
    "spread": (lambda: "\n".join(json.dumps({"text": text}, indent=2) for text in DOCUMENTS), []),
    "tweets.js": (
        lambda: f"window.YTD.tweets.part0 = {json.dumps([{'tweet': {'full_text': text}} for text in DOCUMENTS])};",
        ["--text-field", "tweet.full_text"],
    ),
    "token-field": (lambda: json_lines({"text": text.split()} for text in DOCUMENTS), []),
    "token-lines": (lambda: json_lines(text.split() for text in DOCUMENTS), []),
    "token-array": (lambda: json.dumps([text.split() for text in DOCUMENTS]), []),
    "token-cells.csv": (lambda: table([("", "text"), *enumerate(text.split() for text in DOCUMENTS)]), []),
    "coca": (lambda: "".join(f"@@{index} {text}\n" for index, text in enumerate(DOCUMENTS)), []),
    "comma.csv": (lambda: table(ROWS), []),
    "comma-unnamed": (lambda: table(ROWS), []),
    "titled.csv": (lambda: "Survey, 2020\r\n;;\r\n" + table(ROWS, delimiter=";") + ";;\r\n", []),
    "excel.txt": (lambda: table(ROWS, delimiter="\t").encode("utf-16"), ["--text-field", "TEXT"]),
    "one-column.csv": (lambda: table([row[1]] for row in ROWS), []),
    "headless.csv": (lambda: table(ROWS[1:], quoting=csv.QUOTE_ALL), ["--no-header", "--text-field", "2"]),
    "gutenberg.txt": (
        lambda: "\ufeff" + "\r\n\r\n".join("\r\n".join(textwrap.wrap(text, 30)) for text in DOCUMENTS),
        ["--join-lines"],
    ),
    "wiki_00": (
        lambda: "".join(f'<doc id="1" title="A &amp; B">\nA &amp; B\n\n{html.escape(t)}\n</doc>\n' for t in DOCUMENTS),
        [],
    ),
    "wiki_01": (lambda: json_lines({"url": "w?curid=1", "text": html.escape(text)} for text in DOCUMENTS), []),
    "crawl.wet.gz": (
        lambda: b"".join(gzip.compress(r, 1) for r in [wet_record("a: b", "warcinfo"), *map(wet_record, DOCUMENTS)]),
        [],
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_pack_of_the_plain_text(shardvec, name):
    content, options = FORMATS[name]
    write(name, content())
    for tokenizer in ("words", "whitespace"):
        expected = pack(shardvec, write("plain", "\n".join(DOCUMENTS)), "--tokenizer", tokenizer)
        assert expected["documents"] == len(DOCUMENTS)
        assert pack(shardvec, name, *options, "--tokenizer", tokenizer)["content"] == expected["content"]


def test_a_record_is_one_document_however_many_lines_and_fields(shardvec):
    posts = [
        {"subreddit": "a", "title": "One", "selftext": "two\nthree"},
        {"subreddit": "b", "title": "Four", "selftext": None},
        {"subreddit": "c", "title": "Five", "selftext": "[deleted]"},
        {"subreddit": "a", "title": "Six", "selftext": "[deleted]"},
    ]
    options = [write("RS", json_lines(posts)), "--text-field", "title", "--text-field", "selftext"]
    options += ["--where", "subreddit=a", "--where", "subreddit=b", "--where", "selftext!=[deleted]"]
    assert pack(shardvec, *options)["notes"]["filtered_records"] == {"count": 2, "first": "RS:3"}
    assert shardvec("unpack", "out.svp", "--documents").stdout == "one\ntwo\nthree\n\nfour\n\n"


def test_filters_on_tables_and_wet(shardvec):
    assert sentences(shardvec, write("a.csv", "Lang,text\nen,one\nde,eins\n"), "--where", "lang=de") == ["eins"]
    write("a.wet", wet_record("one") + wet_record("WARC/1.0\r\neins", language="deu"))
    assert sentences(shardvec, "a.wet", "--where", "WARC-Identified-Content-Language=deu") == ["warc 1.0", "eins"]
    assert "--where" in refusal(shardvec, write("a.txt", "plain\n"), "--where", "lang=de")


def test_a_field_that_never_occurs_lists_those_that_do(shardvec):
    message = refusal(shardvec, write("oscar", json_lines([{"content": "a", "meta": {"id": 1}}])))
    assert "[content, meta.id]" in message
    assert "--text-field" in message
    assert "[id, body]" in refusal(shardvec, write("a.csv", "id,body\n1,a\n"))
    assert "[id, body]" in refusal(shardvec, "-", "--text-field", "bdoy", stdin="id;body\n1;a\n")
    mistyped = ("oscar", "--text-field", "content", "--text-field", "titel")
    assert "no record has the field 'titel'" in refusal(shardvec, *mistyped)
    notes = pack(shardvec, *mistyped, "--skip-bad")["notes"]
    assert notes["unseen_fields"]["first"] == "titel"


WORD_ROWS = "# text = Tea cools\n1\tTea\ttea\tNOUN\t2\n2\tcools\tcool\tVERB\t0\n\n" * 9000
TABLES_AS_TEXT = {
    "a header": ("id,body\n" + "1,tea cools\n" * 9000, "--text-field body"),
    "numbers and tabs": (
        "".join(f'{n}\t"Tea" cools\n' if n % 9 == 0 else f"{n}\tTea cools\n" for n in range(9000)),
        "--no-header --text-field 2 --no-quotes",
    ),
    "numbers and stops": ("".join(f"{n}. Tea cools\n" for n in range(1, 9001)), "--no-header --text-field 2"),
    "labels": ("ham\tTea cools\nspam\tTea cools\n" * 4500, "--no-header --text-field 2 --no-quotes"),
    "a word a row": (WORD_ROWS, "--no-header --text-field 2 --no-quotes --word-rows"),
}


@pytest.mark.parametrize("kind", TABLES_AS_TEXT)
def test_a_table_is_not_packed_as_prose_and_the_refusal_names_the_options(shardvec, kind):
    content, options = TABLES_AS_TEXT[kind]
    message = refusal(shardvec, write("a.txt", content)).replace("'", "").replace(", with", "")
    assert options in message
    assert sentences(shardvec, "a.txt", *options.split()) == ["tea cools"] * 9000


@pytest.mark.parametrize(
    "line", ["some, text, here", "Well, it is {}", "{} 7 12 9", "{}\t7\t12", "it cost 1,000 marks", "a b\tc d"]
)
def test_prose_and_walks_are_no_tables(shardvec, line):
    text = "".join(line.format(number) + "\n" for number in range(20))
    assert sentences(shardvec, "-", "--tokenizer", "whitespace", stdin=text) == text.replace("\t", " ").splitlines()


def test_an_escaped_or_bare_sign_makes_no_tag(shardvec):
    write("a", "if a&lt;b&gt;c or n<k and so m>2 <a href='x'>then</a> &alpha;&OElig;")
    assert sentences(shardvec, "a", "--strip-markup") == ["if a b c or n k and so m 2 then αœ"]


GOOD_JSON = json_lines([{"text": "good " * 20}] * 5000)
GOOD_ROWS = "id,text\n" + '1,"good\ngood"\n' * 30000


@pytest.mark.parametrize(
    ("name", "before", "bad", "after"),
    [
        ("a.jsonl", GOOD_JSON, '{"text": "bad\n', GOOD_JSON),
        ("a.jsonl", GOOD_JSON, '["bad"]\n', ""),
        ("a.jsonl", GOOD_JSON, '{"text":' + "[" * 5000 + "]" * 5000 + "}\n", ""),
        ("a.csv", GOOD_ROWS, "1,bad,bad\n", "2,good\n"),
        ("a.csv", GOOD_ROWS, "bad\n", "2,good\n"),
        ("a.csv", GOOD_ROWS, '1,"bad\n', '2,good\n3,"good"\n'),
        ("wiki", '<doc id="1">\ngood\n</doc>\n', '<doc id="2">\nbad\n', '<doc id="3">\ngood\n</doc>\n'),
        ("wet", wet_record("good").decode(), wet_record("bad bad bad").decode()[:-8], ""),
    ],
    ids=range(8),
)
def test_a_malformed_record_names_its_line_or_is_skipped_alone(shardvec, name, before, bad, after):
    place = f"{name}:{len(before.splitlines()) + 1}: "
    write(name, before + bad + after)
    message = refusal(shardvec, name, "--threads", 4)
    assert place in message
    assert "--skip-bad" in message
    account = pack(shardvec, name, "--skip-bad")
    assert account["notes"]["malformed_records"]["count"] == 1
    assert account["notes"]["malformed_records"]["first"].startswith(place)
    assert (account["vocabulary"], account["tokens"]) == (1, (before + after).count("good"))


def test_json_as_python_writes_it(shardvec):
    records = [{"text": "half \ud83d pair"}, {"score": float("nan"), "id": 10**30, "text": "NaN"}, {"id": 3}]
    notes = pack(shardvec, write("a", json_lines(records)))["notes"]
    assert shardvec("unpack", "out.svp").stdout == "half pair\nnan\n"
    assert notes["mended_records"] == {"count": 2, "first": "a:1"}
    assert notes["records_without_text"] == {"count": 1, "first": "a:3"}


def test_tweets_with_bare_quotes(shardvec):
    write("a.tsv", 'id\ttext\n1\t"Hi" she said\n2\t"open\n')
    assert "--no-quotes" in refusal(shardvec, "a.tsv")
    assert sentences(shardvec, "a.tsv", "--no-quotes") == ["hi she said", "open"]


def test_a_named_field_finds_a_lone_column_but_not_a_word_of_prose(shardvec):
    assert sentences(shardvec, "-", "--text-field", "text", stdin='text\n"a, b"\nc\n') == ["a b", "c"]
    assert "no record has" in refusal(shardvec, "-", "--text-field", "body", stdin="a\nb, body, c\nd\n")


def test_a_short_row_is_not_guessed_at(shardvec):
    assert "a.csv:2" in refusal(shardvec, write("a.csv", "id,text,year\n1,broken\nline,2020\n"))
    assert "--short-rows" in refusal(shardvec, write("a.csv", "id,text,note\n1,one\n2\n3,<b>three</b>,x\n"))
    assert sentences(shardvec, "a.csv", "--short-rows", "--strip-markup") == ["one", "three"]


def test_wikiextractor_leftovers(shardvec):
    body = (
        "H&lt;sub&gt;2&lt;/sub&gt;O&lt;br&gt;caf&amp;eacute;&amp;nbsp;&#x41; &lt;templatestyles src=&quot;a&quot;/&gt;b"
    )
    assert sentences(shardvec, write("wiki", f'<doc id="1" title="T">\n{body}\n</doc>\n')) == ["h2o café a b"]


@pytest.mark.parametrize("words", [2000, 400000])
def test_a_record_past_the_limit_is_refused(shardvec, words):
    write("a.jsonl", json_lines([{"text": "small"}, {"text": "word " * words}]))
    message = refusal(shardvec, "a.jsonl", "--max-record", "4K")
    assert "a.jsonl:2" in message
    assert "--max-record" in message
    assert pack(shardvec, "a.jsonl")["tokens"] == words + 1


def test_a_row_of_data_is_never_taken_for_the_header(shardvec):
    assert "[id, type, message]" in refusal(shardvec, write("chat.csv", "id,type,message\n1,text,Hi\n2,photo,Me\n"))
    assert "--no-header" in refusal(shardvec, write("a.txt", "1\tone\n2\ttwo\n3\tthree\n"), "--text-field", "2")
    assert sentences(shardvec, write("b.txt", "a\tb\nc\ttext\nd\te\n")) == ["a b", "c text", "d e"]
    assert sentences(shardvec, write("titled.csv", "Survey, 2020\n\nid,text\n1,one\n")) == ["one"]


@pytest.mark.parametrize("name", ["2020", "How did you feel " * 20])
def test_odd_column_names_do_not_hide_a_table(shardvec, name):
    content = table([("id", "text", name), *[(1, "one", "two")] * 3])
    assert sentences(shardvec, "-", stdin=content) == ["one"] * 3
    assert sentences(shardvec, "-", "--text-field", name, stdin=content) == ["two"] * 3


def test_filters_see_every_element_and_report_unknown_fields(shardvec):
    write("a", json_lines([{"tags": ["a", "b"], "text": "one"}, {"tags": ["c"], "text": "two"}]))
    assert sentences(shardvec, "a", "--where", "tags=b") == ["one"]
    assert sentences(shardvec, "a", "--where", "tags!=b") == ["two"]
    assert "no record has the field 'tgas'" in refusal(shardvec, "a", "--where", "tgas!=b")


def test_only_inline_tags_keep_a_word_together(shardvec):
    write("a", "x <h1>one</h1><p class='c'>t<B>w</B>o<BR>don&#146;t")
    assert sentences(shardvec, "a", "--strip-markup") == ["x one two don't"]


def test_a_colour_code_may_start_a_cell_or_a_wrapped_line(shardvec):
    assert sentences(shardvec, write("a.csv", "id,text\n1,\x1b[32mone\x1b[0m\n")) == ["one"]
    assert sentences(shardvec, write("a.txt", "one\n\x1b[32mtwo\n"), "--join-lines") == ["one two"]
