"""Vector files: every format in and out, and damaged ones."""

import bz2
import csv
import gzip
import lzma
import resource
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from vector_helpers import binary, load, numbered, random_matrix, save, text_rows, unit

WORDS = ["the", "naïve", "東京", "=sum(a1)", "'=x", "-ing", 'say"so', "a,b", "NA", "#tag", "007", "€" * 40, "</s>"]
GUARDED = ["'" + word if word in ("=sum(a1)", "'=x", "-ing") else word for word in WORDS]
MATRIX = random_matrix(len(WORDS), 19)
MATRIX[1, :5] = [0, 1e-45, -1.17549435e-38, 3.4028235e38, 1e-7]
HEADER = "{} {}\n".format(*MATRIX.shape)


@pytest.fixture
def convert(shardvec):
    save("in.bin", WORDS, MATRIX)
    return lambda output, *more, **keywords: shardvec("convert", "in.bin", output, *more, **keywords)


def lines(path):
    return Path(path).read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    ("name", "how"), [("v.bin", {"binary": True}), ("v.vec", {}), ("v.txt", {}), ("v.glove", {"no_header": True})]
)
def test_gensim_loads_equal_values(convert, name, how):
    models = pytest.importorskip("gensim.models")
    convert(name)
    loaded = models.KeyedVectors.load_word2vec_format(name, **how)
    assert loaded.index_to_key == WORDS
    assert np.array_equal(loaded.vectors, MATRIX)


def test_numpy_loads_equal_values(convert):
    convert("v.npy")
    convert("v.tsv")
    assert np.load("v.npy").dtype == np.float32
    assert np.array_equal(np.load("v.npy", mmap_mode="r"), MATRIX)
    assert np.array_equal(np.loadtxt("v.tsv", dtype=np.float32, delimiter="\t"), MATRIX)
    assert lines("v.words.txt") == WORDS
    assert [label.lstrip(" ") for label in lines("v.metadata.tsv")] == WORDS


def test_projector_labels_stay_text_and_keep_their_lines(shardvec):
    words = ['"open', "=1+1", "@name", "\u3000", 'close"', "[x]"]
    save("in.bin", words, MATRIX[:6])
    shardvec("convert", "in.bin", "v.tsv")
    labels = [label for (label,) in csv.reader(lines("v.metadata.tsv"), delimiter="\t")]
    assert labels == [' "open', " =1+1", " @name", " [\u3000]", 'close"', "[x]"]
    shardvec("convert", "v.tsv", "back.bin")
    assert load("back.bin")[0] == words


@pytest.mark.parametrize("name", ["v.npy", "v.csv", "v.tsv"])
def test_what_is_written_is_read(shardvec, convert, name):
    convert(name)
    shardvec("convert", name, "back.bin")
    assert Path("back.bin").read_bytes() == Path("in.bin").read_bytes()


def test_an_array_needs_its_own_word_list(shardvec):
    np.save("v.npy", np.array([[0.5, 1], [2, -3]]))
    assert "put v.words.txt beside it" in shardvec("convert", "v.npy", "-", status=1).stderr
    Path("v.words.txt").write_text("one\n")
    assert "has 2 rows, but v.words.txt lists 1" in shardvec("convert", "v.npy", "-", status=1).stderr
    Path("v.words.txt").write_bytes(b"\xef\xbb\xbfone\r\nSan Jose\r\n")
    assert shardvec("convert", "v.npy", "-").stdout == "2 2\none 0.5 1\nSan_Jose 2 -3\n"
    assert "would replace the input" in shardvec("convert", "v.npy", "v.words.txt", status=2).stderr
    np.save("v.npy", np.ones((2, 2), dtype=int))
    assert "float32 or float64" in shardvec("convert", "v.npy", "-", status=1).stderr


TABLES = {
    "pandas, words as the index": ",0,1\nsea,0.5,-1.25\nsky,2.0,0.0\n",
    "pandas, numbered rows": ",word,0,1\n0,sea,0.5,-1.25\n1,sky,2.0,0.0\n",
    "R": '"","V1","V2"\n"sea",0.5,-1.25\n"sky",2,0\n',
    "R's write.table": '"V1" "V2"\n"sea" 0.5 -1.25\n"sky" 2 0\n',
    "R's write.table, with no header": '"sea" 0.5 -1.25\n"sky" 2 0\n',
    "counts beside the values": "word,count,0,1\nsea,7,0.5,-1.25\nsky,3,2,0\n",
    "a row of totals": "word,d1,d2\nsea,0.5,-1.25\nsky,2,0\nTotal,2.5,-1.25\n",
    "UTF-16": "word\td1\td2\r\nsea\t0.5\t-1.25\r\nsky\t2\t0\r\n".encode("utf-16"),
    "a German spreadsheet": "\ufeffword;d1;d2\r\nsea;0,5;-1,25\r\nsky;2;0\r\n;;\r\n",
    "a title, a note and moved columns": "My vectors\n\nd2,note,word,d1\n-1.25,wet,sea,0.5\n0,,sky,2\n",
    "no header": "sea,0.5,-1.25\nsky,2,0\n",
    "decimal commas": "2 2\nsea 0,5 -1,25\nsky 2 0\n",
    "bare carriage returns": "2 2\rsea 0.5 -1.25\rsky 2 0\r",
}


@pytest.mark.parametrize("kind", TABLES)
def test_tables_as_other_tools_save_them(shardvec, kind):
    assert shardvec("convert", "-", "-", stdin=TABLES[kind]).stdout == "2 2\nsea 0.5 -1.25\nsky 2 0\n"


def test_phrases_are_joined_and_displace_nothing(shardvec):
    done = shardvec("convert", "-", "-", stdin="4 2\nred wine 1 2\nred_wine 3 4\napollo 11 0.5 6\n  7 8\n")
    assert done.stdout.splitlines()[1:] == [r"red\x20wine 1 2", "red_wine 3 4", "apollo_11 0.5 6", r"\x20 7 8"]
    assert "not UTF-8: 3" in done.stderr


def test_a_zip_stands_for_its_one_vector_file(shardvec):
    with zipfile.ZipFile("v.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", "About these vectors")
        archive.writestr("model/small.bin", INPUTS["binary"])
    shardvec("convert", "v.zip", "out.bin")
    assert Path("out.bin").read_bytes() == INPUTS["binary"]
    with zipfile.ZipFile("v.zip", "a") as archive:
        archive.writestr("model/large.bin", INPUTS["binary"])
    assert "model/large.bin" in shardvec("convert", "v.zip", "out.bin", status=1).stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.csv", 'count;Word\n3;a,b\n2;"\'-ing"\n'),
        ("list.csv", ',0\n0,"a,b"\n1,-ing\n'),
        ("list.tsv", "a,b\n-ing\n"),
        ("list.txt", "a,b\n-ing\n"),
    ],
)
def test_word_lists_from_spreadsheets(convert, name, content):
    Path(name).write_text(content)
    assert "0 missing" in convert("out.bin", "--words", name).stderr
    assert load("out.bin")[0] == ["a,b", "-ing"]


def test_an_ending_that_names_another_format_is_refused_before_the_work(shardvec, convert, topic_pack):
    for name, more in ("v.h5", []), ("v.PARQUET", ["--format", "csv"]), ("v.npy", ["--format", "text"]), ("v.kv", []):
        assert name in convert(name, *more, status=2).stderr
    for more in ["-o", "t.model"], ["-o", "t.bin", "--save-context", "c.pkl"], ["-o", "t.bin", "--report", "r.xlsx"]:
        assert "training" not in shardvec("train", topic_pack, *more, status=2).stderr
    assert [path.name for path in Path().iterdir()] == ["in.bin"]
    for name, more in ("v.w2v", []), ("v.txt", ["--format", "glove"]), ("v.model", ["--format", "binary"]):
        assert "warning" not in convert(name, *more).stderr


@pytest.mark.parametrize(
    "content",
    [
        binary("anb", [[1, 2], [0, 0], [3, 4]]),
        binary("anb", [[1, 2], [np.nan, np.nan], [3, 4]]),
        b"a 1 2\nn nan nan\nb 3 4\n",
        b"word,d1,d2\nn,,\na,1,2\nb,3,4\n",
        b'"","V1","V2"\n"a",1,2\n"n",NA,NA\n"b",3,4\n',
    ],
)
def test_zeros_nan_and_blanks_all_mean_no_vector(shardvec, content):
    done = shardvec("convert", "-", "-", stdin=content)
    assert done.stdout == "2 2\na 1 2\nb 3 4\n" and "no vector, only zeros or NaN: 1" in done.stderr


def test_csv_keeps_formulas_as_text(convert):
    convert("v.csv")
    header, *rows = csv.reader(lines("v.csv"))
    assert header == ["word"] + [f"d{column}" for column in range(1, 20)]
    assert [row[0] for row in rows] == GUARDED
    assert np.array_equal(np.array([row[1:] for row in rows], dtype=np.float32), MATRIX)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_loads_equal_values(convert):
    convert("v.csv")
    script = """
        frame <- read.csv("v.csv", na.strings = character(), colClasses = c(word = "character"), encoding = "UTF-8")
        writeLines(sub("^'('*[-=+@])", "\\\\1", frame$word), "words", useBytes = TRUE)
        writeBin(as.vector(t(frame[-1])), "values", size = 4)
    """
    Path("load.R").write_text(script)
    subprocess.run(["Rscript", "load.R"], check=True)
    assert lines("words") == WORDS
    assert np.array_equal(np.fromfile("values", np.float32).reshape(MATRIX.shape), MATRIX)


INPUTS = {
    "binary": binary(WORDS, MATRIX),
    "binary without newlines": binary(WORDS, MATRIX, b""),
    "text": (HEADER + text_rows(WORDS, MATRIX)).encode(),
    "text with trailing spaces": (HEADER + text_rows(WORDS, MATRIX, " \n")).encode(),
    "text from Windows": ("\ufeff" + (HEADER + text_rows(WORDS, MATRIX) + "\n").replace("\n", "\r\n")).encode(),
    "glove without a last newline": text_rows(WORDS, MATRIX)[:-1].encode(),
    "gzip": gzip.compress(binary(WORDS, MATRIX)),
    "bzip2": bz2.compress(text_rows(WORDS, MATRIX).encode()),
    "xz": lzma.compress((HEADER + text_rows(WORDS, MATRIX)).encode()),
}


@pytest.mark.parametrize("kind", INPUTS)
def test_inputs_are_told_by_content(shardvec, kind):
    Path("in.txt").write_bytes(INPUTS[kind])
    shardvec("convert", "in.txt", "out.bin")
    shardvec("convert", "-", "piped.bin", stdin=INPUTS[kind])
    assert Path("out.bin").read_bytes() == Path("piped.bin").read_bytes() == INPUTS["binary"]


def test_large_text_round_trip_on_any_threads(shardvec):
    save("in.bin", numbered(9000), random_matrix(9000, 120))
    shardvec("convert", "in.bin", "one", "--format", "glove", "--threads", 1)
    shardvec("convert", "in.bin", "many.glove", "--threads", 7)
    shardvec("convert", "many.glove", "back.bin", "--threads", 3)
    assert Path("one").read_bytes() == Path("many.glove").read_bytes()
    assert Path("back.bin").read_bytes() == Path("in.bin").read_bytes()


def test_word_list_with_unknown_and_repeated_words(shardvec):
    save("in.bin", WORDS, MATRIX)
    Path("list").write_text("東京\nThe\nnaïv\nthe\n東京\nzzzzzz\nnaïv\n", encoding="utf-8")
    result = shardvec.json("convert", "in.bin", "out.bin", "--words", "list")
    assert result["unknown"] == [{"word": "naïv", "suggestion": "naïve"}, {"word": "zzzzzz", "suggestion": None}]
    words, matrix = load("out.bin")
    assert words == ["東京", "the"]
    assert np.array_equal(matrix, MATRIX[[2, 0]])
    Path("list").write_text("zzzzzz\n")
    assert "none of its words" in shardvec("convert", "in.bin", "none.bin", "--words", "list", status=1).stderr
    assert not Path("none.bin").exists()


def test_limit_and_normalize(convert):
    convert("out.bin", "--limit", 3, "--normalize")
    words, matrix = load("out.bin")
    assert words == WORDS[:3]
    assert np.allclose(matrix, unit(MATRIX[:3]), atol=1e-7)


def test_foreign_words_become_valid_and_unique(shardvec):
    save("in.bin", [b"ok", b"cut\xe2\x82", b"ok", b"cut\xe2", "no\u00a0break"], MATRIX[:5])
    log = shardvec("convert", "in.bin", "out.bin").stderr
    assert "same word: 1" in log and "not UTF-8: 2" in log
    words, matrix = load("out.bin")
    assert words == ["ok", r"cut\xe2\x82", r"cut\xe2", "no\u00a0break"]
    assert np.array_equal(matrix, MATRIX[[0, 1, 3, 4]])
    glove = shardvec("convert", "-", "-", stdin="a 1 2\n. . . +3 1e-60\n").stdout
    assert glove == "2 2\na 1 2\n._._. 3 0\n"


def with_value(value):
    matrix = MATRIX.copy()
    matrix[2, 7] = value
    return binary(WORDS, matrix)


DAMAGED = {
    "empty": (b"", "is empty"),
    "a corpus": (b"the cat sat on the mat\n", "not a vector file"),
    "a gensim pickle": (b"\x80\x04\x95" + bytes(40), "save_word2vec_format"),
    "values alone": (b"0.5\t1\t2\n-0.5\t3\t4\n", "values without words"),
    "no rows": (b"0 3\n", "header claims 0 rows"),
    "absurd rows": (b"99999999999999999999 3\na 1 2 3\n", "header claims"),
    "absurd dimension": (b"1 4000000000\na 1 2 3\n", "header claims"),
    "absurd size": (b"4000000000 1000000\na 1 2 3\n", "but this job may use"),
    "too few rows": (b"3 2\na 1 2\nb 3 4\n", "ends after row 2, but its header promises 3"),
    "too many rows": (b"1 2\na 1 2\nb 3 4\n", "goes on after row 1"),
    "short first row": (b"2 3\na 1 2\nb 3 4 5\n", "row 1 ('a') has 2 values, but should have 3"),
    "long row": (b"2 2\na 1 2\nb 3 4 5\n", "row 2 ('b') has 3 values, but should have 2"),
    "short glove row": (b"a 1 2\nb 3 4\nc 5\n", "row 3 ('c') has 1 values"),
    "nan": (b"2 2\na 1 2\nb nan 4\n", "row 2 ('b') holds 'nan'"),
    "overflow": (b"2 2\na 1 2\nb 3 1e39\n", "row 2 ('b') holds '1e39'"),
    "decimal comma": (b"2 2\na 1 2\nb 0,5 4\n", "row 2 ('b') holds '0,5'"),
    "csv with bare decimal commas": (b"word,d1,d2\na,1,2\nb,0,5,4\n", "row 2 ('b') has 4 cells"),
    "csv with a line break in a word": (b'word,d1,d2\n"a\nb",1,2\n', "or a cell holds a line break"),
    "a fastText model with no magic number": (np.array([100, 5, 5, 5, 5, 1], "<i4").tobytes(), "from before 2017"),
    "csv without words": (b"d1,d2\n0.5,2\n", "not a vector file"),
    "csv with an empty cell": (b"word,d1,d2\na,1,2\nb,,4\n", "row 2 ('b') has no value in column 2"),
    "binary nan": (with_value(np.nan), "row 3 ('東京') holds NaN"),
    "binary infinity": (with_value(-np.inf), "row 3 ('東京') holds NaN or infinity"),
    "binary cut short": (INPUTS["binary"][:-9], "row 13 ('</s>') is cut short"),
    "binary with a small dimension": (INPUTS["binary"].replace(b"13 19", b"13 18", 1), "row 2"),
    "binary with a large dimension": (INPUTS["binary"].replace(b"13 19", b"13 20", 1), "row "),
    "gzip cut short": (INPUTS["gzip"][:-30], "truncated"),
}


@pytest.mark.parametrize("kind", DAMAGED)
def test_damage_is_named_and_the_output_survives(shardvec, kind):
    content, message = DAMAGED[kind]
    Path("bad").write_bytes(content)
    Path("out.bin").write_text("earlier")
    log = shardvec("convert", "bad", "out.bin", status=1).stderr
    assert "bad: " in log and message in log
    assert Path("out.bin").read_text() == "earlier"


def test_a_file_size_limit_leaves_both_earlier_files(convert):
    for name in ("v.npy", "v.words.txt"):
        Path(name).write_text("earlier")
    log = convert("v.npy", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))).stderr
    assert "v.npy: cannot write" in log
    assert lines("v.npy") == lines("v.words.txt") == ["earlier"]
    assert not list(Path().glob("*.partial"))


def test_bad_outputs_are_refused_before_reading(shardvec):
    Path("v.words.txt").write_text("not vectors")
    for output, status, message in [
        ("missing/out.bin", 1, "missing/out.bin: cannot write"),
        ("out.vec.gz", 2, "uncompressed"),
        ("v.words.txt", 2, "would replace the input"),
        ("v.npy", 2, "would replace the input"),
    ]:
        assert message in shardvec("convert", "v.words.txt", output, status=status).stderr
    assert "two files" in shardvec("convert", "v.words.txt", "-", "--format", "npy", status=2).stderr
