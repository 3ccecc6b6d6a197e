"""Arrow's and polars's tables, in memory and in files."""

import subprocess
from pathlib import Path

import pytest
import shardvec

pa = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")
pl = pytest.importorskip("polars")

pytestmark = pytest.mark.filterwarnings("ignore::shardvec.ShardvecWarning")
WORDS = [f"t{topic}w{word}" for topic in range(10) for word in range(6)]
COLUMNS = {"body": [*WORDS, None], "size": [None, *(int(word[1]) for word in WORDS[1:]), 3]}
TABLE = pa.table(COLUMNS)


def write_stream(table, path):
    with pa.ipc.new_stream(str(path), table.schema) as stream:
        stream.write_table(table, max_chunksize=7)


def folder_of(write, ending, aside):
    Path("parts/year=1").mkdir(parents=True, exist_ok=True)
    Path("parts", aside).write_text("{}")
    write(TABLE[:25], f"parts/year=1/0.{ending}")
    write(TABLE[25:], f"parts/year=1/1.{ending}")
    return "parts"


def file_of(write, name):
    write(TABLE, name)
    return name


SOURCES = {
    "table": lambda: TABLE,
    "batch": lambda: TABLE.to_batches()[0],
    "batches": lambda: TABLE.to_batches(9),
    "reader": lambda: TABLE.to_reader(9),
    "structs": lambda: TABLE.to_batches()[0].to_struct_array(),
    "polars": lambda: pl.DataFrame(COLUMNS, schema_overrides={"body": pl.Categorical}),
    "parquet": lambda: file_of(parquet.write_table, "t.parquet"),
    "feather": lambda: Path(file_of(lambda table, name: pl.from_arrow(table).write_ipc(name), "t.feather")),
    "stream": lambda: file_of(write_stream, "t.arrow"),
    "glob": lambda: folder_of(parquet.write_table, "parquet", "notes") + "/*/*.parquet",
    "spark": lambda: folder_of(parquet.write_table, "parquet", "_SUCCESS"),
    "hugging face": lambda: folder_of(write_stream, "arrow", "dataset_info.json"),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_call_reads_the_same_columns(runs, kind):
    source = SOURCES[kind]
    corpus = shardvec.pack(source(), "c.svp", text_field="body")
    assert corpus.counts() == dict.fromkeys(WORDS, 1) and corpus.notes == ["missing documents skipped: 1"]
    with pytest.raises(ValueError, match="no two words"):
        shardvec.train(source(), text_field="body", min_count=1, dim=8, epochs=1)
    assert [row["item"] for row in shardvec.embed(runs[0], source())] == [*WORDS, ""]
    assert shardvec.predict(runs[0], source(), source()) == shardvec.predict(runs[0], COLUMNS, COLUMNS)
    with pytest.raises(ValueError, match="one of .'body', 'size'"):
        shardvec.pack(source(), "c.svp")


def test_a_null_in_a_column_is_missing(runs):
    cells = ["t1w1", None]
    for column in (
        pa.chunked_array([cells]),
        pa.array(cells).dictionary_encode(),
        list(pa.array(cells)),
        pl.Series(cells),
    ):
        assert [row["item"] for row in shardvec.embed(runs[0], column)] == ["t1w1", ""]


def test_a_column_of_lists_holds_tokens():
    tokens = [["New York", "C#"], None, ["C#"]]
    for column in (pa.array(tokens), pl.Series(tokens), pl.DataFrame({"tokens": tokens}), pa.array(tokens).to_pandas()):
        assert shardvec.pack(column, "c.svp").counts() == {"C#": 2, "New York": 1}
    assert shardvec.Word2Vec(pa.array(tokens), min_count=1).wv.index_to_key == ["C#", "New York"]


def test_poles_are_rows_and_sets_are_columns(runs):
    sets = {"up": ["t1w1", "t1w2"], "down": ["t2w1", "t2w2"]}
    for table in (pa.table(sets), pl.DataFrame(sets)):
        assert shardvec.axis(runs[0], table, WORDS) == shardvec.axis(runs[0], zip(*sets.values()), WORDS)
        assert shardvec.associate(runs[0], [WORDS[:9]], table) == shardvec.associate(runs[0], [WORDS[:9]], sets)


def test_a_file_that_cannot_be_read_is_named(build):
    Path("bad.parquet").write_text("words")
    with pytest.raises(ValueError, match="bad.parquet: it is not a sound"):
        shardvec.pack("bad.parquet", "c.svp")
    for name in (SOURCES["parquet"](), SOURCES["feather"]()):
        refusal = subprocess.run([build / "shardvec", "pack", name, "-o", "x.svp"], capture_output=True, text=True)
        assert f'shardvec.pack("{name}"' in refusal.stderr
