"""Text in: files, iterables and tables."""

import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest
import shardvec

TEXTS = ["The cat sat. A dog ran!", "Café cat"]
COUNTS = {"cat": 2, "a": 1, "café": 1, "dog": 1, "ran": 1, "sat": 1, "the": 1}


def test_every_kind_of_source_gives_the_same_words():
    Path("a.txt").write_text(TEXTS[0])
    Path("b.txt").write_text(TEXTS[1])
    for source, settings in (
        (iter(TEXTS), {}),
        ("*.txt", {}),
        ([Path("a.txt"), Path("b.txt")], {}),
        (pd.Series(TEXTS, index=[7, 3]), {}),
        (pd.DataFrame({"id": [1, 2], "body": TEXTS}), {"text_field": "body"}),
        (({"body": text} for text in TEXTS), {"text_field": "body"}),
    ):
        assert shardvec.pack(source, "c.svp", **settings).counts() == COUNTS


def test_tokens_are_kept_as_given_even_from_one_reused_list():
    def reused():
        tokens = []
        for sentence in (["New York", "C#"], ["New York", "İ"]):
            tokens[:] = sentence
            yield tokens

    assert shardvec.pack(reused(), "c.svp").counts() == {"New York": 2, "C#": 1, "İ": 1}


def test_empty_cells_are_counted():
    with pytest.warns(shardvec.ShardvecWarning, match="missing documents skipped: 3") as caught:
        corpus = shardvec.pack(pd.Series([None, *TEXTS, float("nan"), pd.NA]), "c.svp")
    assert corpus.counts() == COUNTS and caught[0].filename == __file__


@pytest.mark.parametrize("ending", ["parquet", "feather"])
def test_table_files_are_read_by_column(ending, build):
    pyarrow = pytest.importorskip("pyarrow")
    getattr(pd.DataFrame({"body": TEXTS}), f"to_{ending}")(f"t.{ending}")
    assert shardvec.pack(f"*.{ending}", "c.svp", text_field="body").counts() == COUNTS
    assert shardvec.pack(pyarrow.chunked_array([TEXTS[:1], TEXTS[1:]]), "c.svp").counts() == COUNTS
    with pytest.raises(ValueError, match="one of .'body'"):
        shardvec.pack(f"t.{ending}", "c.svp")
    refusal = subprocess.run([build / "shardvec", "pack", f"t.{ending}", "-o", "x.svp"], capture_output=True, text=True)
    assert f'shardvec.pack("t.{ending}"' in refusal.stderr


def test_an_exception_in_the_iterable_comes_out_as_itself_and_leaves_nothing():
    error = ZeroDivisionError("half-way")

    def failing():
        yield from [["a", "b"]] * 500_000
        raise error

    with pytest.raises(ZeroDivisionError) as caught:
        shardvec.pack(failing(), "c.svp")
    assert caught.value is error and not os.listdir()


@pytest.mark.parametrize(
    ("source", "settings", "kind", "cause"),
    [
        ([["a"], "b c"], {}, TypeError, "a list of tokens"),
        (["a", 7], {}, TypeError, "a str, like the first"),
        ([[1, 2]], {}, TypeError, "convert it with str"),
        ([{"text": "a"}], {}, TypeError, "text_field"),
        (pd.DataFrame({"text": TEXTS}), {}, TypeError, "text_field"),
        ({"d1": "a b"}, {}, TypeError, "values"),
        ([["The"]], {"keep_case": False}, ValueError, "kept as given"),
        ([], {}, ValueError, "no documents"),
        (TEXTS, {"where": "id=1"}, ValueError, "for text files"),
        (TEXTS, {"mincount": 2}, TypeError, "did you mean 'min_count'"),
        (TEXTS, {"tokenizer": "bpe"}, ValueError, "^tokenizer is 'bpe'"),
        ("absent.txt", {}, FileNotFoundError, "absent.txt"),
    ],
)
def test_bad_input_raises_the_usual_type_with_its_cause(source, settings, kind, cause):
    with pytest.raises(kind, match=cause):
        shardvec.pack(source, "c.svp", **settings)
    assert not os.listdir()
