"""Text in: files, iterables and tables."""

import os
import threading
from collections import namedtuple
from pathlib import Path

import numpy as np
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
        (pd.DataFrame({"id": [1, 2], "text": pd.Categorical(TEXTS)}), {}),
        ((pd.DataFrame({"body": [text]}) for text in TEXTS), {}),
        ({"id": [1, 2], "text": TEXTS}, {}),
        (np.array(TEXTS), {}),
        (np.array([TEXTS, ["x", "y"]]).T, {"text_field": 0}),
        (np.rec.fromarrays([[1, 2], TEXTS], names="id,text"), {}),
        ([(text,) for text in TEXTS], {}),
        (list(enumerate(TEXTS)), {"text_field": 1}),
        (map(namedtuple("Post", "id text"), [1, 2], TEXTS), {}),
        ([text.encode() for text in TEXTS], {}),
    ):
        assert shardvec.pack(source, "c.svp", **settings).counts() == COUNTS


@pytest.mark.filterwarnings("ignore::shardvec.ShardvecWarning")
def test_several_columns_are_packed_as_from_a_file():
    posts = pd.DataFrame({"title": ["Owls hunt", None, "Mice hide"], "body": ["at night", "Rain falls", None]})
    posts.to_csv("posts.csv")
    ours, filed = (
        shardvec.pack(each, name, text_field=["title", "body"]) for each, name in ((posts, "a"), ("posts.csv", "b"))
    )
    assert ours.counts() == filed.counts() and (ours.documents, ours.sentences) == (3, filed.sentences)


def test_a_table_is_read_while_it_is_packed():
    def records():
        yield from ({"text": "a b c " * 100} for _ in range(5000))
        raise EOFError(threading.active_count())

    # The packer's thread exists only once packing has begun.
    with pytest.raises(EOFError) as caught:
        shardvec.pack(records(), "c.svp")
    assert caught.value.args[0] > threading.active_count()


def test_tokens_are_kept_as_given_even_from_one_reused_list():
    def reused():
        tokens = []
        for sentence in (["New York", "C#"], ["New York", "İ"]):
            tokens[:] = sentence
            yield tokens

    assert shardvec.pack(reused(), "c.svp").counts() == {"New York": 2, "C#": 1, "İ": 1}


def test_a_doubt_is_one_warning_and_routine_is_only_noted():
    with pytest.warns(shardvec.ShardvecWarning) as caught:
        corpus = shardvec.pack(["cats -- nap " + "z" * 5000], "c.svp")
    assert len(caught) == 1 and "longer than" in str(caught[0].message) and len(corpus.notes) == 2


def test_empty_cells_are_counted():
    with pytest.warns(shardvec.ShardvecWarning, match="missing documents skipped: 6") as caught:
        corpus = shardvec.pack(
            pd.Series([None, *TEXTS, float("nan"), pd.NA, pd.NaT, np.float32("nan"), np.ma.masked], dtype=object),
            "c.svp",
        )
    assert corpus.counts() == COUNTS and caught[0].filename == __file__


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
        ([{"id": 1, "body": "a"}], {}, ValueError, "text_field to one of .'id', 'body'"),
        (pd.DataFrame([["a", "b"]], columns=["text", "text"]), {}, ValueError, "several columns"),
        (list(zip(TEXTS, TEXTS)), {}, ValueError, "text_field"),
        ([("a",), ("b", "c")], {}, TypeError, "make them alike"),
        ({"a": TEXTS, "b": TEXTS[:1]}, {"text_field": ["a", "b"]}, ValueError, "lengths differ"),
        (TEXTS, {"text_field": "body"}, ValueError, "no column named 'body'"),
        (set(TEXTS), {}, TypeError, "no order"),
        ([{"a", "b"}], {}, TypeError, "a list of tokens"),
        (["[]", str(["a", "b"])], {}, ValueError, "literal_eval"),
        (TEXTS, {"max_record": 99}, ValueError, "max_record is for text files"),
        ({"d1": "a b"}, {}, TypeError, "values"),
        ([["The"]], {"keep_case": False}, ValueError, "kept as given"),
        ([], {}, ValueError, "no documents"),
        (TEXTS, {"no_header": True}, ValueError, "for text files"),
        (TEXTS, {"mincount": 2}, TypeError, "did you mean 'min_count'"),
        (TEXTS, {"tokenizer": "bpe"}, ValueError, "^tokenizer is 'bpe'"),
        ("absent.txt", {}, FileNotFoundError, "absent.txt"),
    ],
)
def test_bad_input_raises_the_usual_type_with_its_cause(source, settings, kind, cause):
    with pytest.raises(kind, match=cause):
        shardvec.pack(source, "c.svp", **settings)
    assert not os.listdir()
