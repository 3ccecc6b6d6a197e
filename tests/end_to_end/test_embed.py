"""embed, and what vocab and similar say of phrases."""

from pathlib import Path

import numpy as np
import pytest
from finding_helpers import Page, noisy_runs, rows_of, write_lines
from topics import topic_text
from vector_helpers import load, numbered, random_matrix, save, unit

WORDS = ["new", "york", "new_york", "red", "wine", "c", "=sum"]
MATRIX = random_matrix(len(WORDS), 6)
ROW = dict(zip(WORDS, unit(MATRIX)))


def embed(shardvec, vectors, items, *options):
    write_lines("items.txt", items)
    return rows_of(shardvec("embed", vectors, "--items", "items.txt", "-o", "-", *options).stdout)


def vector_of(row):
    return np.array([float(value) for key, value in row.items() if key[0] == "d"])


def test_every_item_keeps_its_row_and_spelling(shardvec):
    items = ["Wine", "New York", '"Red, red wine!"', "red ale", "yak", "Wine", "C#", "red_wine", "=sum"]
    rows = embed(shardvec, save("v.bin", WORDS, MATRIX), items)
    assert list(rows[0])[:4] == ["item", "source", "count", "d1"]
    assert [row["item"] for row in rows] == [*items[:-1], "'=sum"]
    sources = ["word", "word", "words", "words:partial", "none", "word", "none", "words", "word"]
    assert [row["source"] for row in rows] == sources
    expected = {0: ROW["wine"], 1: ROW["new_york"], 2: 2 * ROW["red"] + ROW["wine"], 3: ROW["red"]}
    for index, vector in expected.items():
        assert vector_of(rows[index]) == pytest.approx(unit(vector), abs=1e-6)
    assert set(list(rows[4].values())[2:]) == {""}


def test_a_column_keeps_blank_cells_and_sentences_with_line_breaks(shardvec):
    Path("s.csv").write_text('Study 1\n\nid;Brand;year\n1;"red;\nwine";2001\n2;;2002\n3;york;1999\n')
    options = ("--items", "s.csv", "--column", "brand", "--where", "year>2000", "-o", "out.npy")
    found = shardvec.json("embed", save("v.bin", WORDS, MATRIX), *options)
    assert [(item["item"], item["source"]) for item in found["items"]] == [("red;\nwine", "words"), ("", "none")]
    assert np.load("out.npy") == pytest.approx(
        np.array([unit(ROW["red"] + ROW["wine"]), np.full(6, np.nan)]), abs=1e-6, nan_ok=True
    )


def test_refusals_leave_no_output(shardvec):
    save("v.bin", WORDS, MATRIX)
    write_lines("s.csv", ["id,brand", "1,yak"])
    command = ("embed", "v.bin", "--items", "s.csv", "--column")
    assert "[id, brand]" in shardvec(*command, "name", "-o", "out.csv", status=1).stderr
    assert "none of the items' words" in shardvec(*command, "brand", "-o", "out.csv", status=1).stderr
    shardvec(*command, "brand", "-o", "s.csv", status=2)
    assert sorted(path.name for path in Path().iterdir()) == ["s.csv", "v.bin"]


def test_several_runs_are_averaged_and_the_page_escapes_items(shardvec):
    paths, _ = noisy_runs(3, folder="runs")
    shardvec("align", "--average", *paths, "-o", "average.bin")
    rows = embed(shardvec, "runs", ["w3", "w4 <script>"], "--html", "page.html")
    assert vector_of(rows[0]) == pytest.approx(load("average.bin")[1][3], abs=1e-6)
    assert "script" not in Page("page.html").tags
    assert "w4 <script>" in Page("page.html").text


@pytest.fixture(scope="module")
def planted(shardvec, tmp_path_factory):
    """A pack with phrases in topic 3, and vectors that know the topics and nothing of those phrases."""
    folder = tmp_path_factory.mktemp("planted")
    lines = topic_text(sentences=9000).splitlines()
    extra = topic_text(1, 700, [3]).splitlines()
    lines += [line.replace(" ", " acme corp ", 1) for line in extra]
    lines += [f"{line} t7w1 t8w1" for line in extra[:40]] + [f"{extra[0]} once", "acme", "corp"]
    np.random.default_rng(0).shuffle(lines)
    shardvec("pack", "-", "-o", folder / "c.svp", stdin="\n".join(lines))
    words = [f"t{topic}w{word}" for topic in range(10) for word in range(20)]
    centres = unit(random_matrix(10, 16))
    save(folder / "v.bin", words, np.repeat(centres, 20, axis=0) + 0.05 * random_matrix(200, 16, 1))
    return folder / "v.bin", folder / "c.svp", centres


def test_contexts_place_items_that_have_no_vector(shardvec, planted):
    vectors, pack, centres = planted
    rows = embed(shardvec, vectors, ["Acme Corp.", "once", "corp acme", "t7w1 t8w1", "t2w2"], "--corpus", pack)
    assert [(row["source"], int(row["count"])) for row in rows[:4]] == [
        ("contexts", 700),
        ("contexts:rare", 1),
        ("none", 0),
        ("words+contexts", 40),
    ]
    assert rows[4]["source"] == "word+contexts"
    assert vector_of(rows[0]) @ centres[3] > 0.95
    own = unit(unit(load(vectors)[1][[141, 161]]).sum(axis=0))
    assert vector_of(rows[3]) @ unit(own + centres[3]) > 0.95


def test_an_item_depends_on_neither_threads_nor_other_items(shardvec, planted):
    vectors, pack, _ = planted
    alone = embed(shardvec, vectors, ["acme corp"], "--corpus", pack, "--threads", 1)
    among = embed(shardvec, vectors, ["t3w1", "acme", "acme_corp"], "--corpus", pack, "--threads", 3)
    assert list(alone[0].values())[1:] == list(among[2].values())[1:]


def test_phrases_are_found_when_the_pack_has_joined_them(shardvec, planted):
    vectors, pack, _ = planted
    shardvec("phrases", pack, "--list", write_lines("list.txt", ["acme corp"]), "-o", "joined.svp")
    items = ["acme corp", "t3w1 acme corp"]
    counts = [[row["count"] for row in embed(shardvec, vectors, items, "--corpus", p)] for p in (pack, "joined.svp")]
    in_text = shardvec("unpack", pack).stdout.count("t3w1 acme corp")
    assert counts == [["700", str(in_text)]] * 2


def test_induction_follows_the_formula(shardvec):
    """No word is frequent enough here for its contexts to be sampled."""
    random = np.random.default_rng(2)
    lines = [[f"w{word}" for word in random.integers(150, size=12)] for _ in range(500)]
    shardvec("pack", "-", "-o", "c.svp", stdin="\n".join(" ".join(line) for line in lines))
    counts = {entry["word"]: entry["count"] for entry in shardvec.json("vocab", "c.svp")["words"]}
    rows = dict(zip(numbered(150), unit(random_matrix(150, 5))))
    sums = {word: np.zeros(5) for word in counts}
    for line in lines:
        for at, word in enumerate(line):
            for near in line[max(at - 5, 0) : at] + line[at + 1 : at + 6]:
                sums[word] += rows[near] * 1e-4 / (1e-4 + counts[near] / 6000)
    anchors = list(counts)[150 // 20 :]
    matrix = np.linalg.lstsq(unit([sums[word] for word in anchors]), [rows[word] for word in anchors], rcond=None)[0]
    (found,) = embed(shardvec, save("v.bin", list(rows), list(rows.values())), ["w9"], "--corpus", "c.svp")
    assert vector_of(found) == pytest.approx(unit(rows["w9"] + unit(sums["w9"] @ matrix)), abs=2e-3)


def test_vocab_counts_a_phrase_and_similar_answers_it(shardvec, planted):
    vectors, pack, _ = planted
    done = shardvec("vocab", pack, "--words", write_lines("list.txt", ["Acme Corp", "corp acme"]))
    assert "'Acme Corp' 700" in done.stderr
    assert "embed --corpus" in done.stderr
    assert [phrase["count"] for phrase in shardvec.json("vocab", pack, "--words", "list.txt")["phrases"]] == [700, 0]

    results = shardvec.json("similar", vectors, "t5w0 t5w1", "t2w0", "--top", 18)["results"]
    assert [result["word"] for result in results] == ["t5w0 t5w1", "t2w0"]
    assert {near["word"] for near in results[0]["neighbours"]} == {f"t5w{word}" for word in range(2, 20)}
    assert "'t5w0 yak' is not in" in shardvec("similar", vectors, "t5w0 yak", status=1).stderr


@pytest.mark.parametrize("name", ["e.csv", "e.npy", "e.bin", "e.vec", "e.tsv"])
def test_a_missing_item_is_never_zeros_and_reads_back_as_missing(shardvec, name):
    items = write_lines("items.txt", ["red", "yak", "wine"])
    shardvec("embed", save("v.bin", WORDS, MATRIX), "--items", items, "-o", name)
    assert b" 0 0" not in Path(name).read_bytes() and bytes(24) not in Path(name).read_bytes()
    assert [line.split()[0] for line in shardvec("convert", name, "-").stdout.splitlines()] == ["2", "red", "wine"]


def test_a_phrase_counts_inside_a_longer_item_and_a_stem_is_no_word(shardvec):
    (row,) = embed(shardvec, save("v.bin", WORDS, MATRIX), ["New York wine"])
    assert vector_of(row) == pytest.approx(unit(ROW["new_york"] + ROW["wine"]), abs=1e-6)
    stems = write_lines("stems.txt", ["wine", "red*"])
    assert "'red*' is a stem" in shardvec("embed", "v.bin", "--items", stems, "-o", "-", status=1).stderr
