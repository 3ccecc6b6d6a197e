"""Every public name of gensim's classes, and gensim's own helpers with ours."""

import re
import warnings
from pathlib import Path

import gensim
import numpy as np
import pytest
import shardvec
from gensim.models.callbacks import CallbackAny2Vec
from gensim.test.utils import datapath
from shardvec import FastText, KeyedVectors, Word2Vec

SMALL = {"vector_size": 24, "sample": 0, "epochs": 2}
KINDS = [(Word2Vec, {}), (Word2Vec, {"hs": 1}), (FastText, {"bucket": 999})]
needs_samples = pytest.mark.skipif(not Path(datapath("lee_fasttext.bin")).exists(), reason="this gensim has no samples")


class Each(CallbackAny2Vec):
    def __init__(self, on_epoch_end):
        self.on_epoch_end = on_epoch_end


@pytest.mark.parametrize(("kind", "more"), KINDS)
def test_every_name_is_there_or_names_the_way(sentences, kind, more):
    ours, theirs = (each(sentences[:500], **SMALL, **more) for each in (kind, getattr(gensim.models, kind.__name__)))
    manual = (Path(__file__).parents[2] / "docs/migrating.md").read_text()
    for mine, other in ((ours, theirs), (ours.wv, theirs.wv), (KeyedVectors(2), gensim.models.KeyedVectors(2))):
        for name in (name for name in dir(other) if name[0] != "_" and (name != "load" or mine is not ours)):
            try:
                found = getattr(mine, name)
            except AttributeError as error:
                assert re.search(r"; .*(use|leave|give|print) ", str(error)) and f"`{name}`" in manual, name
            else:
                assert callable(found) == callable(getattr(other, name)), name


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_lesser_calls_do_what_gensim_s_do():
    ours = KeyedVectors(2)
    ours.add_vectors(["a", "b", "c"], [[3, 4], [0, 2], [-1, 1]], {"count": [1, 9, 5]})
    seen = []
    for vectors in (ours.to_gensim(), ours):
        vectors.allocate_vecattrs(["mark"], [int])
        vectors.set_vecattr("a", "mark", 7)
        vectors.sort_by_descending_frequency()
        vectors.init_sims(replace=True)
        vectors.add_lifecycle_event("checked", by="me")
        seen.append(
            [vectors.key_to_index, vectors.word_vec("a").tolist(), vectors.expandos["mark"].tolist()]
            + [vectors.words_closer_than("a", "c"), vectors.lifecycle_events[-1]["by"]]
        )
    assert seen[0] == seen[1]


@needs_samples
@pytest.mark.parametrize("name", ["lee_fasttext.bin", "lee_fasttext_new.bin", "crime-and-punishment.bin"])
def test_fasttext_s_models_load_as_in_gensim(name):
    """The first is of the oldest layout, which has no magic number."""
    ours, theirs = (module.load_facebook_model(datapath(name)) for module in (shardvec, gensim.models.fasttext))
    for setting in ("sg", "hs", "negative", "window", "epochs", "min_count", "sample", "corpus_total_words"):
        assert getattr(ours, setting) == getattr(theirs, setting), setting
    assert ours.wv.index_to_key == theirs.wv.index_to_key and (ours.syn1neg == theirs.syn1neg).all()
    assert (ours.wv.vectors_ngrams == theirs.wv.vectors_ngrams).all()
    assert ours.wv.vectors_vocab == pytest.approx(theirs.wv.vectors_vocab, abs=1e-4)
    ours.save_facebook_model("again.bin")
    again = gensim.models.fasttext.load_facebook_model("again.bin")
    assert (again.sg, again.negative, again.window) == (ours.sg, ours.negative, ours.window)
    words = ["unheardof", ours.wv.index_to_key[5]]
    assert shardvec.load_facebook_vectors(datapath(name))[words] == pytest.approx(theirs.wv[words], abs=1e-5)
    text, before = [["unheardof", *ours.wv.index_to_key[:20]]] * 9, ours.wv[words]
    ours.sample = 0
    ours.build_vocab(text, update=True)
    ours.train(text, total_examples=9, epochs=1, start_alpha=1e-3)
    assert 0 < np.abs(ours.wv[words] - before).max() < 0.1


@needs_samples
def test_another_kind_of_file_is_no_fasttext_model():
    with pytest.raises(ValueError, match="shardvec.load"):
        shardvec.load_facebook_model(datapath("lee_fasttext.vec"))


def test_gensim_s_readers_and_phrases_feed_ours(sentences):
    Path("text").write_text("".join(" ".join([*words, "new", "york"]) + "\n" for words in sentences[:900]))
    lines = gensim.models.word2vec.LineSentence("text")
    joined = gensim.models.Phrases(lines, scoring="npmi", threshold=0.9).freeze()[lines]
    assert Word2Vec(joined, **SMALL).wv.get_vecattr("new_york", "count") == 900
    assert shardvec.pack(gensim.models.word2vec.Text8Corpus("text"), "c.svp").tokens == 900 * 12


@pytest.mark.parametrize(("kind", "more"), KINDS)
def test_callbacks_see_the_weights_in_place(sentences, kind, more):
    seen = []
    model = kind(
        sentences, callbacks=[Each(lambda model: seen.append((model.wv.vectors, model.syn1neg)))], **SMALL, **more
    )
    assert np.shares_memory(seen[0][1], seen[1][1]) and np.shares_memory(seen[0][0], seen[1][0]) == (kind is Word2Vec)
    assert (seen[1][0] == model.wv.vectors).all() and (seen[1][1] == model.syn1neg).all()
    assert model.wv.most_similar("t1w1")[0][0].startswith("t1")


@pytest.mark.parametrize(("kind", "more"), KINDS)
def test_a_callback_can_save_and_stop_early(sentences, kind, more):
    def stop(model):
        model.save("first.model")
        raise StopAsyncIteration

    model = kind(**SMALL, **more)
    model.build_vocab(sentences)
    with pytest.raises(StopAsyncIteration):
        model.train(sentences, total_examples=1, epochs=9, callbacks=[Each(stop)])
    saved = kind.load("first.model")
    assert (saved.wv.vectors == model.wv.vectors).all() and (saved.syn1neg == model.syn1neg).all()
    assert saved.wv.most_similar("t1w1")[0][0].startswith("t1")


@pytest.mark.parametrize("is_updated", [False, True])
def test_what_a_callback_changes_is_trained_on(sentences, is_updated):
    def mark(model):
        seen.append(model.wv["t2w2"].copy())
        model.wv.vectors = model.wv.vectors.copy()
        model.wv["t2w2"] = np.full(24, 0.5)

    model, seen = Word2Vec(sentences, **SMALL), []
    text = [["fresh", "t1w1"]] * 2000
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if is_updated:
            model.build_vocab(text, update=True)
        before = model.wv["t2w2"].copy()
        model.train(text + [["t1w1", "t1w2"]], total_examples=1, epochs=2, callbacks=[Each(mark)])
    assert (seen[0] == before).all() and (seen[1] == 0.5).all() and (model.wv["t2w2"] == 0.5).all()
