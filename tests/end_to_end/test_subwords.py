"""Character n-grams: training with them, composing unknown words, and fastText's models and flags."""

import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from gensim.models.fasttext import load_facebook_model, load_facebook_vectors
from topics import SMALL, purity, report, topic_text
from vector_helpers import load, unit

NGRAMS = ("--subwords", "--minn", 2, "--maxn", 4, "--buckets", 5000, "--whole-above", 10**6)
ALPHABETS = ["abcdefgh", "äöüßéñçå", "абвгдежз", "αβγδεζηθ", "猫犬鳥魚山川", "كلمتبا", "😀😺𝒜ab"]
needs_fasttext = pytest.mark.skipif(not shutil.which("fasttext"), reason="fastText is not installed")


@pytest.fixture
def command(topic_pack):
    return ("train", topic_pack, "--epochs", 2, *SMALL, *NGRAMS)


@pytest.fixture(scope="module")
def model(shardvec, topic_pack, tmp_path_factory):
    path = tmp_path_factory.mktemp("subwords") / "model.bin"
    shardvec("train", topic_pack, "-o", path, "--format", "fasttext", "--epochs", 2, "--center", *SMALL, *NGRAMS)
    return path


@pytest.fixture
def many_scripts():
    """Writes text.txt with 1,000 words, and returns them with 1,000 that it lacks."""
    random = np.random.default_rng(0)
    spelt = ("".join(random.choice(list(random.choice(ALPHABETS)), random.integers(1, 9))) for _ in range(4000))
    words = list(dict.fromkeys(spelt))[:2000]
    Path("text.txt").write_text("".join(" ".join(random.permutation(words[:1000])) + "\n" for _ in range(20)))
    return words


def printed(text):
    return np.array([line.split()[1:] for line in text.splitlines()], dtype=float)


def our_vectors(shardvec, path, words):
    return printed(shardvec("fasttext", "print-word-vectors", path, stdin="\n".join(words)).stdout)


def fasttext(*arguments, stdin=""):
    command = ["fasttext", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def topic_of(word):
    return word.split("w")[0]


@pytest.mark.parametrize(
    "flags",
    [
        "--threads 9",
        "--model cbow --position-weights --add-context",
        "--deterministic --decay 1",
        "--threads 2 --replicas 2",
        "--hs --negative 0",
        "--preset best --ensemble 2",
    ],
)
def test_every_trainer_learns_topics_and_places_an_unknown_word_in_its_own(shardvec, command, flags):
    shardvec(*command, "-o", "m.bin", "--format", "fasttext", *flags.split())
    shardvec("convert", "m.bin", "v.bin")
    assert purity("v.bin") > 0.99
    found = shardvec.json("similar", "m.bin", "t3w77", "t8w45")
    assert found["composed"] == ["t3w77", "t8w45"] and not found["unknown"]
    for result in found["results"]:
        assert {topic_of(near["word"]) for near in result["neighbours"]} == {topic_of(result["word"])}


@pytest.mark.parametrize("more", [(), ("--ensemble", 2)])
def test_a_resumed_run_has_the_same_bytes(shardvec, command, more):
    command = (*command, "-o", "m.bin", "--format", "fasttext", "--deterministic", *more)
    shardvec(*command, "--threads", 3)
    whole = Path("m.bin").read_bytes()
    for _ in range(2):
        shardvec(*command, "--checkpoint", "state", "--time-limit", "0.000001s", status=75)
    shardvec(*command, "--checkpoint", "state", "--threads", 1)
    assert Path("m.bin").read_bytes() == whole


def test_a_checkpoint_composes_and_is_trained_on_from(shardvec, command):
    shardvec(*command, "-o", "m.bin", "--format", "fasttext", "--checkpoint", "state", "--report", "r.json")
    assert 0 < report()["ngrams"] < 1000
    words = ["t1w1", "t1w99", "t7w3"]
    before = our_vectors(shardvec, "m.bin", words)
    assert our_vectors(shardvec, "state", words) == pytest.approx(before, abs=1e-5)
    shardvec(*command, "-o", "on.bin", "--format", "fasttext", "--continue-from", "state", "--alpha", 1e-9)
    assert our_vectors(shardvec, "on.bin", words) == pytest.approx(before, abs=1e-4)
    assert (
        "n-grams are left out" in shardvec(*command, "-o", "x.bin", "--continue-from", "state", "--buckets", 7).stderr
    )


def test_the_kept_checkpoint_with_subwords_still_composes(shardvec):
    files = Path(__file__).parents[1] / "files"
    words, wanted = load(files / "v2-subwords.bin")
    assert our_vectors(shardvec, files / "v2-subwords.svc", words) == pytest.approx(wanted, abs=1e-6)


def test_every_query_and_export_composes_and_says_so(shardvec, model):
    unknown, known = our_vectors(shardvec, model, ["t2w88", "t2w1"])
    done = shardvec("cosine", model, "T2W88", "t2w1")
    assert "composed from their spelling alone: 1 ('T2W88')" in done.stderr
    found = shardvec.json("cosine", model, "T2W88", "t2w1")
    assert found["pairs"][0]["cosine"] == pytest.approx(unit(unknown) @ unit(known), abs=1e-6)
    answer = shardvec.json("analogy", model, "t1w1", "t1w77", "t5w2")["results"][0]
    assert topic_of(answer["neighbours"][0]["word"]) == "t5"
    assert shardvec.json("similar", model, "????", status=1)["unknown"][0]["word"] == "????"

    Path("words.txt").write_text("t2w88\nt2w1\n")
    assert shardvec.json("convert", model, "some.bin", "--words", "words.txt")["composed"] == ["t2w88"]
    assert load("some.bin")[1] == pytest.approx(np.array([unknown, known]), abs=1e-6)
    shardvec("embed", model, "--items", "words.txt", "-o", "items.csv")
    sources = [line.split(",")[1].strip('"') for line in Path("items.csv").read_text().splitlines()[1:]]
    assert sources == ["word:composed", "word"]


def test_eval_scores_with_and_without_composed_words(shardvec, model):
    pairs = ["t1w1 t1w2 9", "t1w1 t2w2 1", "t3w1 t4w1 2", "t5w55 t5w1 8", "t6w66 t7w1 1"]
    Path("pairs.txt").write_text("\n".join(pairs))
    found = shardvec.json("eval", model, "--pairs", "pairs.txt")
    whole = found["with_composed"]["pairs"][0]
    assert (found["pairs"][0]["attempted"], whole["attempted"]) == (3, 5) and whole["pearson"] > 0.9


@pytest.mark.parametrize("flags", [("--whole-above", 10), ("--center", "--add-context", "--minn", 1)])
def test_gensim_gives_our_vectors_from_our_model(shardvec, many_scripts, flags):
    command = ("train", "text.txt", "--tokenizer", "whitespace", *SMALL, *NGRAMS, "--threads", 1, *flags)
    shardvec(*command, "-o", "m.bin", "--format", "fasttext")
    shardvec(*command, "-o", "v.bin")
    theirs = load_facebook_model("m.bin").wv
    words, trained = load("v.bin")
    assert theirs[words] == pytest.approx(trained, abs=1e-5)
    assert theirs[many_scripts] == pytest.approx(our_vectors(shardvec, "m.bin", many_scripts), abs=1e-5)


@needs_fasttext
def test_we_and_fasttext_agree_on_each_other_s_models(shardvec, many_scripts):
    flags = ("skipgram", "-input", "text.txt", "-dim", 10, "-bucket", 9000, "-t", 1, "-minCount", 2, "-verbose", 0)
    shardvec("fasttext", *flags, "-output", "ours")
    fasttext(*flags, "-output", "theirs")
    for path in ("ours.bin", "theirs.bin"):
        # fastText prints five significant digits.
        wanted = printed(fasttext("print-word-vectors", path, stdin="\n".join(many_scripts)))
        assert our_vectors(shardvec, path, many_scripts) == pytest.approx(wanted, abs=1e-6, rel=6e-5)
    ours = our_vectors(shardvec, "theirs.bin", many_scripts)
    assert load_facebook_vectors("theirs.bin")[many_scripts] == pytest.approx(ours, abs=1e-5)
    question = ("nn", "theirs.bin", 3)
    answer = shardvec("fasttext", *question, stdin=many_scripts[1500]).stdout
    assert answer.split()[::2] == fasttext(*question, stdin=many_scripts[1500]).split()[::2]


@needs_fasttext
def test_classifiers_are_refused_by_name(shardvec):
    Path("labelled.txt").write_text("__label__a one two\n__label__b three four\n")
    fasttext("supervised", "-input", "labelled.txt", "-output", "c", "-dim", 2, "-thread", 1)
    assert "supervised fastText model" in shardvec("similar", "c.bin", "one", status=1).stderr


def test_a_link_named_fasttext_writes_its_files(shardvec):
    Path("text.txt").write_text(topic_text())
    Path("fasttext").symlink_to(shardvec.path)
    flags = "cbow -input text.txt -output m -dim 16 -ws 3 -epoch 2 -t 1 -maxn 0 -lr 0.03 -thread 2 -saveOutput"
    subprocess.run(["./fasttext", *flags.split()], check=True)
    shardvec("convert", "m.vec", "v.bin")
    assert purity("v.bin") > 0.99 and Path("m.output").read_text().startswith("200 16\n")
    model = load_facebook_model("m.bin")
    assert (model.sg, model.window, model.epochs, model.wv.bucket) == (0, 3, 2, 0)
    assert "not offered" in shardvec("fasttext", "supervised", status=2).stderr


@pytest.mark.parametrize(
    ("offset", "value", "cause"),
    [
        (4, 13, "version 13"),
        (8, 2**31 - 1, "settings are impossible"),
        (36, 3, "supervised"),
        (40, 2**31 - 1, "does not fit its dictionary"),
        (68, 2**31 - 1, "counts of words disagree"),
        (88, 0, "quantised"),
    ],
)
def test_a_model_that_cannot_be_served_is_refused_with_its_cause(shardvec, model, offset, value, cause):
    damaged = bytearray(model.read_bytes())
    struct.pack_into("<i", damaged, offset, value)
    Path("bad.bin").write_bytes(damaged)
    assert cause in shardvec("info", "bad.bin", status=1).stderr


def test_a_model_is_read_compressed_and_refused_if_cut_short(shardvec, model):
    Path("cut.bin").write_bytes(model.read_bytes()[:-1])
    assert "cut short" in shardvec("info", "cut.bin", status=1).stderr
    shutil.copy(model, "m.bin")
    subprocess.run(["gzip", "m.bin"], check=True)
    found = shardvec.json("info", "m.bin.gz")
    assert (found["format"], found["subwords"], found["vocabulary"]) == ("fasttext", True, 200)


@pytest.mark.parametrize(("flags", "remedy"), [("--minn 4", "needs --subwords"), ("--subwords --minn 7", "--maxn")])
def test_settings_that_cannot_work_are_refused(shardvec, topic_pack, flags, remedy):
    assert remedy in shardvec("train", topic_pack, "-o", "v.bin", *flags.split(), status=2).stderr
