"""gensim's classes, checked against gensim itself."""

import bz2
import gzip
import inspect
import io
import json
import lzma
import pickle
from copy import deepcopy
from pathlib import Path

import gensim
import numpy as np
import pytest
from shardvec import FastText, KeyedVectors, ShardvecWarning, Word2Vec, load, methods
from topics import purity

SMALL = {"vector_size": 24, "sample": 0, "epochs": 2}
FILES = Path(__file__).parents[1] / "files"


@pytest.fixture(scope="module")
def both():
    ours = KeyedVectors(30)
    ours.add_vectors([f"w{row}" for row in range(500)], np.random.default_rng(0).standard_normal((500, 30)))
    return ours, ours.to_gensim()


def purity_of(model):
    model.wv.save_word2vec_format("v.bin", binary=True)
    return purity("v.bin")


def test_the_arguments_and_defaults_are_gensim_s():
    def defaults(function):
        return [(name, each.default) for name, each in inspect.signature(function).parameters.items()]

    assert defaults(Word2Vec) == defaults(gensim.models.Word2Vec)
    assert defaults(KeyedVectors.most_similar) == defaults(gensim.models.KeyedVectors.most_similar)


@pytest.mark.parametrize(
    ("query", "arguments"),
    [
        ("most_similar", (["w1", ("w2", 0.5)], "w3", 20)),
        ("most_similar", ("w9", None, 5, 3, 90)),
        ("most_similar", (np.arange(30, dtype=np.float32),)),
        ("most_similar_cosmul", (["w1", "w2"], ["w3"])),
        ("similar_by_word", ("w4", 3, 50)),
        ("rank_by_centrality", (["w1", "w2", "w3", "w4"],)),
    ],
)
def test_ranked_answers_are_gensim_s(both, query, arguments):
    ours, theirs = (getattr(vectors, query)(*arguments) for vectors in both)
    assert len(ours) == len(theirs) > 0
    for found, wanted in zip(ours, theirs):
        assert found == pytest.approx(wanted, rel=1e-4)


def test_other_answers_are_gensim_s(both):
    for query, *arguments in (
        ("similarity", "w1", "w2"),
        ("n_similarity", ["w1", "w2"], ["w3"]),
        ("doesnt_match", ["w1", "w2", "w3", "w4"]),
        ("distances", "w1", ["w2", "w3"]),
        ("rank", "w1", "w2"),
        ("relative_cosine_similarity", "w1", "w2"),
        ("most_similar_to_given", "w1", ["w5", "w6", "w7"]),
        ("get_mean_vector", ["w1", "absent", "w2"], [1, 2, -3]),
    ):
        ours, theirs = (getattr(vectors, query)(*arguments) for vectors in both)
        assert ours == pytest.approx(theirs, abs=1e-6), query
    with pytest.raises(KeyError):
        both[0].most_similar("absent")


def test_the_evaluations_are_gensim_s(both):
    rows = np.random.default_rng(1).permuted(np.tile(np.arange(12), (300, 1)), axis=1)
    Path("q.txt").write_text(": s\n" + "".join(f"W{a} w{b} w{c} w{d}\n" for a, b, c, d in rows[:, :4]))
    Path("p.tsv").write_text("# rated\n" + "".join(f"w{a}\tW{b}\t{c}\n" for a, b, c in rows[:, :3]))
    ours, theirs = (vectors.evaluate_word_analogies("q.txt", restrict_vocab=10) for vectors in both)
    assert ours == theirs and ours[0] > 0
    ours, theirs = (vectors.evaluate_word_pairs("p.tsv", restrict_vocab=10) for vectors in both)
    assert [*ours[0], *ours[1], ours[2]] == pytest.approx([*theirs[0], *theirs[1], theirs[2]], abs=1e-3)


@pytest.mark.parametrize("binary", [False, True])
def test_each_reads_the_other_s_files(both, binary):
    for writer, reader in (both, both[::-1]):
        writer.save_word2vec_format("v", binary=binary)
        read = type(reader).load_word2vec_format("v", binary=binary, limit=9)
        assert read.index_to_key == writer.index_to_key[:9] and (read.vectors == writer.vectors[:9]).all()


@pytest.mark.parametrize("more", [{}, {"sg": 1}, {"hs": 1, "negative": 0}])
def test_a_generator_or_a_file_trains(sentences, more):
    assert purity_of(Word2Vec(iter(sentences), **SMALL, **more)) > 0.99
    Path("text").write_text("".join(" ".join(words) + "\n" for words in sentences))
    model = Word2Vec(corpus_file="text", **SMALL, **more)
    assert purity_of(model) > 0.99 and (model.corpus_count, model.corpus_total_words) == (20_000, 200_000)


def test_an_update_adds_words_and_leaves_the_others_in_place(sentences):
    model = Word2Vec(sg=1, **SMALL)
    model.build_vocab(sentences)
    assert model.train(sentences, total_examples=model.corpus_count, epochs=2) == (400_000, 400_000)
    words, before = list(model.wv.index_to_key), model.wv["t2w2"].copy()
    more = [["new york", *words] for words in sentences if words[0].startswith("t1")]
    model.build_vocab(more, update=True)
    model.train(more, total_examples=len(more), epochs=2)
    assert model.wv.index_to_key == [*words, "new york"] and model.wv.get_vecattr("new york", "count") == len(more)
    assert model.wv.most_similar("new york")[0][0].startswith("t1") and (model.wv["t2w2"] == before).all()


def test_a_new_word_starts_from_its_ngrams(sentences):
    model = FastText(sentences, bucket=999, **SMALL)
    composed = model.wv["t1w1x"]
    model.build_vocab([["t1w1x"] * 5], update=True)
    assert model.wv.has_index_for("t1w1x") and (model.wv["t1w1x"] == composed).all()


def test_words_are_chosen_as_gensim_chooses_them():
    text = [["a"] * 9 + ["b"] * 7 + ["c"] * 5 + ["d"] * 5 + ["e"] * 2]
    for choice in ({"max_final_vocab": 3}, {"trim_rule": lambda word, *_: {"a": 1, "e": 2}.get(word, 0)}):
        models = (
            Word2Vec(max_final_vocab=choice.get("max_final_vocab")),
            gensim.models.Word2Vec(max_final_vocab=choice.get("max_final_vocab")),
        )
        for model in models:
            model.build_vocab(text, trim_rule=choice.get("trim_rule"))
        assert set(models[0].wv.key_to_index) == set(models[1].wv.key_to_index)


def test_callbacks_see_each_epoch(sentences):
    seen = []

    class Watcher(gensim.models.callbacks.CallbackAny2Vec):
        def on_epoch_end(self, model):
            seen.append((model.get_latest_training_loss(), model.wv["t1w1"][0]))

    model = Word2Vec(sentences, sg=1, compute_loss=True, callbacks=[Watcher()], **SMALL)
    assert "2 epochs, at a learning rate that fell from 0.025" in methods(model)[0]
    (first, early), (both, late) = seen
    assert first > both - first > 0 and early != late == model.wv["t1w1"][0] and purity_of(model) > 0.99


@pytest.mark.parametrize(("kind", "more", "word"), [(Word2Vec, {}, "t1w1"), (FastText, {"bucket": 999}, "t1w1x")])
def test_a_model_is_saved_pickled_and_handed_to_gensim(sentences, kind, more, word):
    model = kind(sentences, sg=1, **SMALL, **more)
    model.save("m.model")
    for copy in (kind.load("m.model"), pickle.loads(pickle.dumps(model)), model.to_gensim()):
        assert copy.wv[word] == pytest.approx(model.wv[word], abs=1e-5) and (copy.syn1neg == model.syn1neg).all()
        assert (copy.sg, copy.epochs) == (1, 2)
        copy.train(sentences[:2000], total_examples=2000, epochs=1)
        assert copy.wv.most_similar(word)[0][0].startswith("t1")
    assert (KeyedVectors.load("m.model")[word] == model.wv[word]).all()


def test_a_saved_model_is_mapped_in_place(sentences):
    model = FastText(sentences, bucket=999, **SMALL)
    model.save("m.model", separately=[])
    mapped = FastText.load("m.model", mmap="r")
    assert (
        str(Path("m.model").resolve()) in Path("/proc/self/maps").read_text()
        and mapped.wv.vectors.ctypes.data % 64 == 0
    )
    assert (mapped.wv.vectors == model.wv.vectors).all() and (mapped.wv["t1w1x"] == model.wv["t1w1x"]).all()
    assert load("m.model", limit=3).words == model.wv.index_to_key[:3]
    with pytest.raises(AttributeError, match=r"FastText\.load"):
        model.load("m.model")
    with pytest.raises(AttributeError, match="holds a FastText"):
        Word2Vec.load("m.model")


def test_building_and_training_apart_gives_what_the_constructor_gives(sentences):
    model = Word2Vec(workers=1, **SMALL)
    model.build_vocab(sentences)
    model.train(sentences, total_examples=model.corpus_count, epochs=model.epochs)
    assert (model.wv.vectors == Word2Vec(sentences, workers=1, **SMALL).wv.vectors).all()


@pytest.mark.parametrize("negative", [0, 3])
def test_a_tree_is_trained_on_and_scored_by_gensim(sentences, negative):
    model = Word2Vec(sentences, sg=1, hs=1, negative=negative, **SMALL)
    tree = model.syn1.copy()
    model.train(sentences[:9], total_examples=9, epochs=1, start_alpha=1e-4, end_alpha=1e-5)
    assert np.abs(tree).max() > 0.1 and model.syn1 == pytest.approx(tree, abs=0.01)
    one_topic, mixed = model.score([["t1w1", "t1w2", "t1w3"], ["t1w1", "t2w2", "t3w3"]], 2)
    assert one_topic > mixed + 10
    model.build_vocab([["fresh"] * 5], update=True)
    assert model.syn1.shape == model.wv.vectors.shape and not model.syn1.any()


def test_a_cut_file_is_an_eof_error(both):
    both[0].save_word2vec_format("v", binary=True)
    Path("v").write_bytes(Path("v").read_bytes()[:-50])
    with pytest.raises(EOFError, match="cut short"):
        KeyedVectors.load_word2vec_format("v", binary=True)


def test_analogies_by_the_product_of_cosines_agree_with_the_query(both):
    ours = both[0]
    answers = {row: ours.most_similar_cosmul(["w2", f"w{row}"], ["w1"], topn=1)[0][0] for row in range(3, 40)}
    Path("q.txt").write_text(": s\n" + "".join(f"w1 w2 w{row} {word}\n" for row, word in answers.items()))
    assert ours.evaluate_word_analogies("q.txt", similarity_function="most_similar_cosmul")[0] == 1
    assert ours.evaluate_word_analogies("q.txt")[0] < 1


def test_the_kept_file_of_version_1_loads_and_trains_on():
    model = FastText.load(FILES / "v1.model")
    assert model.wv.get_vecattr("the", "count") == 4 and model.wv["cats"].any() and model.max_n == 2
    model.sample = 0
    assert model.train([["the", "cat", "sat"]], total_examples=1, epochs=1) == (3, 3)


def test_a_foreign_file_is_refused_without_running_it(both):
    both[1].save("theirs.kv")
    with pytest.raises(ValueError, match="theirs.kv.*save_word2vec_format"):
        KeyedVectors.load("theirs.kv")


@pytest.mark.parametrize("argument", [{"cbow_mean": 0}, {"max_vocab_size": 9}, {"sorted_vocab": 0}, {"hashfxn": len}])
def test_what_cannot_be_honoured_is_an_error(argument):
    with pytest.raises(NotImplementedError, match=next(iter(argument))):
        Word2Vec(**argument)


def test_locked_vectors_are_an_error(sentences):
    model = Word2Vec(sentences, **SMALL)
    model.wv.vectors_lockf = np.zeros(len(model.wv))
    model.save("m.model")
    for each in (model, deepcopy(model), Word2Vec.load("m.model")):
        with pytest.raises(NotImplementedError, match="vectors_lockf"):
            each.train(sentences, total_examples=len(sentences), epochs=1)


def test_an_argument_without_a_use_is_an_error(both):
    with pytest.raises(ValueError, match="callbacks to train"):
        Word2Vec(callbacks=[gensim.models.callbacks.CallbackAny2Vec()])
    with pytest.raises(ValueError, match="leave one out"):
        both[0].most_similar("w1", restrict_vocab=9, clip_start=3)


def test_an_update_is_subsampled_and_counted_as_in_gensim(sentences):
    more, totals = [["left", "right"] * 5] * 2000, []
    for kind in (gensim.models.Word2Vec, Word2Vec):
        model = kind(sentences, vector_size=8, epochs=1, workers=1)
        model.build_vocab(more, update=True)
        totals.append(model.train(more, total_examples=len(more), epochs=1))
    assert totals[1] == pytest.approx(totals[0], rel=0.15) and totals[0][0] < 1200
    # CBOW predicts each word that is left, unless it is alone in its sentence.
    assert 0 < json.loads(model.wv._report)["predictions"] < totals[0][0]


def test_a_batch_may_have_one_known_word_or_none(sentences):
    model = Word2Vec(sentences, **SMALL)
    before = model.wv.vectors.copy()
    with pytest.warns(ShardvecWarning, match="nothing was trained"):
        assert model.train([["red", "fox", "ran"]], total_examples=1, epochs=2) == (0, 6)
    assert (model.wv.vectors == before).all()
    assert model.train([["t1w1", "fox", "t1w1"]], total_examples=1, epochs=1) == (2, 3)


def test_numpy_s_numbers_are_numbers(sentences):
    plain = {"seed": 7, "epochs": 1, "vector_size": 8, "window": 3, "min_count": 2, "workers": 1}
    models = [
        Word2Vec(sentences, **given) for given in (plain, {name: np.int32(value) for name, value in plain.items()})
    ]
    for model in models:
        model.train(sentences, total_examples=1, epochs=np.int64(1), start_alpha=np.float32(0.03125))
    assert (models[0].wv.vectors == models[1].wv.vectors).all()


def test_a_callback_sets_the_rate_of_the_next_epoch(sentences):
    starts = []

    class Brake(gensim.models.callbacks.CallbackAny2Vec):
        def on_epoch_begin(self, model):
            starts.append(model.wv.vectors.copy())
            if len(starts) == 2:
                model.alpha = model.min_alpha = 1e-10

    model = Word2Vec(sentences, callbacks=[Brake()], **SMALL)
    assert np.abs(starts[1] - starts[0]).max() > 0.1 and model.wv.vectors == pytest.approx(starts[1], abs=1e-5)


def test_words_that_were_cut_by_hand_are_saved_and_searched(sentences):
    model = Word2Vec(sentences, **SMALL)
    vectors, words = model.wv, ["t1w1", "t2w1", "t1w2"]
    vectors.fill_norms()
    vectors.vectors, vectors.index_to_key = vectors[words], words
    vectors.key_to_index = {word: row for row, word in enumerate(words)}
    vectors.save_word2vec_format("v.txt")
    assert load("v.txt").words == words and vectors.most_similar("t1w1")[0][0] == "t1w2"
    with pytest.raises(RuntimeError, match="changed by hand"):
        model.train(sentences, total_examples=1, epochs=1)


def test_words_are_saved_in_gensim_s_order():
    ours = KeyedVectors(1)
    ours.add_vectors(["a", "b", "c"], [[1], [2], [3]], {"count": [2, 9, 2]})
    for vectors, name in ((ours, "ours"), (ours.to_gensim(), "theirs")):
        vectors.save_word2vec_format(name, f"{name}.counts")
    assert Path("ours.counts").read_text() == Path("theirs.counts").read_text() == "b 9\na 2\nc 2\n"
    assert load("ours").words == ["b", "a", "c"] and load("ours")["b"] == [2]


def test_reserved_rows_are_not_saved():
    vectors = KeyedVectors(2, count=2)
    vectors.add_vector("a", [1, 2])
    vectors.save_word2vec_format("v.txt")
    assert Path("v.txt").read_text() == "1 2\na 1 2\n"


@pytest.mark.parametrize(("ending", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_an_ending_compresses(sentences, ending, codec):
    model = Word2Vec(sentences[:2000], **SMALL)
    model.wv.save_word2vec_format("v.bin", "counts", binary=True)
    model.wv.save_word2vec_format(f"v.bin.{ending}", f"counts.{ending}", binary=True)
    model.save("m")
    model.save(f"m.{ending}")
    for name in ("v.bin", "counts", "m"):
        assert codec.decompress(Path(f"{name}.{ending}").read_bytes()) == Path(name).read_bytes()
    for read in (
        KeyedVectors.load_word2vec_format(f"v.bin.{ending}", f"counts.{ending}"),
        Word2Vec.load(f"m.{ending}").wv,
    ):
        assert (read.vectors == model.wv.vectors).all() and (read.expandos["count"] == model.wv.expandos["count"]).all()
    assert len(Word2Vec.load(f"m.{ending}", mmap="r").wv) == 200
    assert len(Word2Vec.load(Path("m").replace(f"m.{ending}")).wv) == 200


def test_an_open_file_is_saved_to_and_loaded(both):
    both[0].save(file := io.BytesIO())
    file.seek(0)
    assert (KeyedVectors.load(file).vectors == both[0].vectors).all()


@pytest.mark.filterwarnings("ignore::shardvec.ShardvecWarning")
@pytest.mark.parametrize("errors", ["ignore", "replace"])
def test_stray_bytes_are_mended_as_gensim_mends_them(errors):
    Path("v.bin").write_bytes(b"2 2\n" + b"".join(word + np.ones(2, "f4").tobytes() for word in (b"tea ", b"caf\xc3 ")))
    ours, theirs = (
        kind.load_word2vec_format("v.bin", binary=True, unicode_errors=errors).index_to_key
        for kind in (KeyedVectors, gensim.models.KeyedVectors)
    )
    assert ours == theirs


def test_a_file_s_vectors_replace_the_shared_words(sentences):
    model = Word2Vec(vector_size=2)
    model.build_vocab(sentences)
    Path("v.txt").write_text("2 2\nzebra 1 2\nt1w1 3 4\n")
    model.wv.intersect_word2vec_format("v.txt", lockf=1.0)
    assert list(model.wv["t1w1"]) == [3, 4] and "zebra" not in model.wv
    model.train(sentences, total_examples=1, epochs=1)
    model.wv.intersect_word2vec_format("v.txt")
    with pytest.raises(NotImplementedError, match="vectors_lockf"):
        model.train(sentences, total_examples=1, epochs=1)


@pytest.mark.parametrize(("hs", "negative"), [(1, 0), (0, 5)])
def test_gensim_trains_on_from_fasttext_s_file(sentences, hs, negative):
    FastText(sentences[:2000], hs=hs, negative=negative, bucket=999, **SMALL).save_facebook_model("m.bin")
    theirs = gensim.models.fasttext.load_facebook_model("m.bin")
    before = theirs.wv["t1w1"].copy()
    theirs.train(sentences[:2000], total_examples=2000, epochs=1)
    assert (theirs.hs, theirs.negative) == (hs, negative) and (theirs.wv["t1w1"] != before).any()
