"""Phrases, merging, previews and reading a pack back, against the commands."""

import subprocess
from pathlib import Path

import gensim
import pytest
import shardvec

pytestmark = pytest.mark.filterwarnings("ignore::shardvec.ShardvecWarning")
TEXTS = [f"We love New York. Item{number} is no. {number % 7}!" for number in range(40)]


def command(*arguments):
    return subprocess.run([shardvec.sweeps.program(), *arguments], check=True, capture_output=True, text=True).stdout


def test_phrases_and_merging_give_the_commands_bytes():
    parts = [shardvec.pack(TEXTS[start::2], f"{start}.svp") for start in (0, 1)]
    joined = shardvec.merge(parts, "all.svp", min_count=2).phrases("joined.svp", score="npmi", threshold=0.9)
    command("merge", *parts, "-o", "their.svp", "--min-count=2")
    command("phrases", "their.svp", "-o", "their-joined.svp", "--score=npmi", "--threshold=0.9")
    assert joined.path.read_bytes() == Path("their-joined.svp").read_bytes()
    assert joined.documents == 40 and joined.counts()["new_york"] == 40


def test_lists_stand_for_files():
    corpus = shardvec.pack(["See blurb. Two here"] * 5, "c.svp", abbreviations=["blurb."])
    assert next(iter(corpus)) == ["see", "blurb", "two", "here"]
    assert next(iter(corpus.phrases("p.svp", list=["Blurb two here"]))) == ["see", "blurb_two_here"]


def test_a_preview_is_the_start_of_the_pack():
    def endless():
        while True:
            yield from TEXTS

    Path("text").write_text("\n".join(TEXTS))
    wanted = list(shardvec.pack(TEXTS, "c.svp", numbers="mask"))[:3]
    for source in ("text", endless(), {"text": TEXTS}):
        assert shardvec.preview(source, 3, numbers="mask") == wanted


def test_sentences_come_back_whole_and_again():
    given = [["a b", "c"], [f"w{at % 50}" for at in range(200_000)], ["d"]]
    corpus = shardvec.pack(given, "c.svp")
    assert list(corpus) == list(shardvec.Corpus.open("c.svp")) == given
    assert shardvec.Corpus.open("c.svp").tokens == corpus.tokens == 200_003
    Path("text").write_text("no pack")
    with pytest.raises(ValueError, match="text"):
        shardvec.Corpus.open("text")


def test_a_corpus_feeds_either_word2vec(sentences):
    corpus = shardvec.pack(sentences[:1000], "c.svp")
    for kind in (shardvec.Word2Vec, gensim.models.Word2Vec):
        model = kind(corpus, vector_size=4, epochs=1)
        assert model.corpus_total_words == corpus.tokens and len(model.wv) == corpus.vocabulary


def test_a_word_list_is_checked():
    found = shardvec.pack(TEXTS, "c.svp").check(["Love", "item3", "New York", "zebra"])
    assert [(row["token"], row["count"], row["status"]) for row in found] == [
        ("love", 40, "ok"),
        ("item3", 1, "rare"),
        ("new_york", 0, "missing"),
        ("zebra", 0, "missing"),
    ]
    assert found.data["phrases"] == [{"phrase": "New York", "count": 40}]
