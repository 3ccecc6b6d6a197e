"""Items, ratings, poles and sets, from the tables that need no Arrow."""

import numpy as np
import pandas as pd
import pytest
import shardvec

pytestmark = pytest.mark.filterwarnings("ignore::shardvec.ShardvecWarning")
WORDS = [f"t{topic}w{word}" for topic in range(10) for word in range(6)]
SIZES = [float(word[1]) for word in WORDS]
SHEET = pd.DataFrame({"word": WORDS, "size": SIZES})
SHUFFLED = SHEET.sample(frac=1, random_state=0)


@pytest.mark.parametrize(
    ("items", "column"),
    [
        (SHEET, None),
        (SHEET.assign(kind="noun"), "word"),
        (SHEET.set_index("word"), None),
        (SHEET.set_index("word")["size"], None),
        (SHEET.assign(kind="noun").set_index(["kind", "word"]), "word"),
        (pd.Series(WORDS, index=WORDS[::-1], dtype="category"), None),
        (SHEET.to_dict("list"), None),
        (SHEET.to_dict("records"), None),
        (SHEET.to_records(), None),
        (SHEET.to_numpy(), None),
        (list(SHEET.itertuples()), "word"),
        (np.array(WORDS, "S"), None),
        (np.array(WORDS)[:, None], None),
        (set(WORDS), None),
        (dict.fromkeys(WORDS).keys(), None),
    ],
)
def test_every_table_gives_the_same_items(runs, items, column):
    assert [row["item"] for row in shardvec.embed(runs[0], items, column=column)] == WORDS


def test_a_missing_item_is_never_a_word():
    vectors = shardvec.KeyedVectors(2)
    vectors.add_vectors(["none", "nan", "nat", "na", "1990"], np.ones((5, 2)))
    missing = [None, np.nan, np.float32("nan"), pd.NA, pd.NaT, np.datetime64("NaT"), np.ma.masked]
    found = shardvec.embed(vectors, [*missing, 1990.0])
    assert [row["source"] for row in found] == ["none"] * 7 + ["word"] and np.isnan(found.vectors[:7]).all()


@pytest.mark.parametrize(
    ("rated", "ratings", "settings", "name"),
    [
        (SHEET, SHEET, {}, "size"),
        (SHUFFLED.word, SHUFFLED["size"], {}, "size"),
        (WORDS, SHEET.set_index("word"), {}, "size"),
        (WORDS, SHEET.astype({"size": "Int64"}).to_dict("records"), {}, "size"),
        (SHEET.assign(kind="noun"), SHEET.assign(kind="noun"), {"column": "word", "target": "size"}, "size"),
        (WORDS, np.array(SIZES)[:, None], {}, "rating 0"),
        (iter(WORDS), iter(SIZES), {}, "rating"),
    ],
)
def test_every_table_gives_the_same_ratings(runs, rated, ratings, settings, name):
    (row,) = shardvec.predict(runs[0], rated, ratings, **settings)
    assert (row["name"], row["r"]) == (name, shardvec.predict(runs[0], WORDS, SIZES)[0]["r"])


@pytest.mark.parametrize(
    ("rated", "ratings", "cause"),
    [
        (SHEET.word, SHUFFLED["size"], "not in the items' order"),
        (WORDS, SHUFFLED.set_index("word"), "not in the items' order"),
        (WORDS, {"a": SHEET["size"], "b": SHUFFLED["size"]}, "indexes differ"),
        (WORDS, SHEET.assign(kind="noun"), "'kind' holds 'noun'.*target"),
        (WORDS, pd.date_range("2020", periods=60).to_numpy(), "give numbers"),
        (WORDS, SIZES[1:], "59 ratings for 60 items"),
        (WORDS, np.array([SIZES, SIZES]), "2 ratings for 60 items"),
        (WORDS, dict(zip(WORDS, SIZES)), "values"),
        (set(WORDS), SIZES, "no order"),
        (list(zip(WORDS, WORDS[::-1])), SIZES, "2 columns hold text"),
        (pd.Series([(word, word) for word in WORDS]), SIZES, "2 columns hold text"),
        (np.linspace(0, 1, 60), SIZES, "is not text"),
    ],
)
def test_ratings_that_may_not_be_the_items_are_refused(runs, rated, ratings, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        shardvec.predict(runs[0], rated, ratings)


def test_poles_are_rows_even_in_a_square_table(runs):
    pairs = [("t1w1", "t2w1"), ("t1w2", "t2w2")]
    frame = pd.DataFrame(pairs, columns=["positive", "negative"])
    for poles in (
        frame,
        frame[["negative", "positive"]],
        frame.set_index("positive"),
        frame.to_numpy(),
        set(pairs),
        frame.to_dict("list"),
    ):
        assert shardvec.axis(runs[0], poles, WORDS) == shardvec.axis(runs[0], pairs, WORDS)
    for poles in (pairs[0], [set(pair) for pair in pairs], frame.assign(third="t3w1")):
        with pytest.raises(ValueError, match="poles must have two columns"):
            shardvec.axis(runs[0], poles, WORDS)


def test_a_table_s_columns_are_sets_without_their_padding(runs):
    targets, attributes = {"x": WORDS[:3], "y": WORDS[6:8]}, {"a": WORDS[3:6], "b": WORDS[8:12]}
    frames = (pd.DataFrame({name: pd.Series(words) for name, words in sets.items()}) for sets in (targets, attributes))
    assert shardvec.associate(runs[0], *frames).data == shardvec.associate(runs[0], targets, attributes).data
