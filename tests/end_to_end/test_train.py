import os
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from topics import SMALL, TOKENS, least_loss, purity, report, topic_text
from vector_helpers import load, save, unit


@pytest.fixture
def train(shardvec, topic_pack):
    def run(*flags, output="v.bin", corpus=topic_pack):
        shardvec("train", corpus, "-o", output, "--report", "r.json", *SMALL, *flags)
        return Path(output).read_bytes()

    return run


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--threads 16",
        "--model cbow",
        "--hs --negative 0",
        "--hs",
        "--model cbow --hs --negative 0",
        "--model cbow --hs",
        "--negatives-per pair",
        "--window 12 --negative 17 --fixed-window --dim 33 --alpha 0.005",
        "--ns-exponent 0 --min-alpha 0.01 --sample 1e-3",
        "--model cbow --hs --hot-rows 50",
        "--kernel reference",
        "--instruction-set portable --io read --pin off",
        "--deterministic",
        "--deterministic --model cbow --hs",
        "--bootstrap",
        "--ensemble 3",
    ],
)
def test_planted_topics_are_learned(train, flags):
    train("--epochs", 2, *flags.split())
    assert purity("v.bin") > 0.99
    first, second = report()["loss"]
    assert second < first


@pytest.mark.parametrize(
    ("negatives", "flags"),
    [
        (5, ""),
        (5, "--model cbow"),
        (0, "--hs"),
        (5, "--model cbow --hs"),
        (17, "--window 12 --fixed-window --dim 33"),
    ],
)
def test_the_loss_ends_at_the_entropy_of_the_corpus(train, negatives, flags):
    # On the way it may lie below: a tile is scored on rows that the window's earlier tiles have just moved.
    train("--epochs", 12, "--threads", 1, "--negative", negatives, *flags.split())
    assert purity("v.bin") > 0.99
    assert report()["loss"][-1] == pytest.approx(least_loss(negatives, hs="--hs" in flags), rel=0.01)


@pytest.mark.parametrize("flags", ["--threads 1", "--threads 2", "--threads 64", "--deterministic"])
def test_each_token_is_read_once_an_epoch(train, flags):
    Path("c.txt").write_text("a b c " * 20000 + "\nd e\nd e\nd e")
    train("--epochs", 3, "--min-count", 1, *flags.split(), corpus="c.txt")
    assert report()["tokens_read"] == 3 * 60006


def test_words_at_the_end_of_a_long_line_are_trained(train):
    Path("c.txt").write_text("a b c " * 10000 + "late words")
    flags = ("--min-count", 1, "--threads", 1, "--epochs", 3)
    train(*flags, "--alpha", 1e-20, corpus="c.txt", output="start.bin")
    train(*flags, corpus="c.txt")
    words, start = load("start.bin")
    assert words[-2:] == ["late", "words"]
    assert (np.abs(load("v.bin")[1] - start).max(axis=1) > 1e-3).all()


def test_short_lines_train_every_pair(train):
    Path("c.txt").write_text("a b c\n" * 50000)
    train("--epochs", 1, "--fixed-window", corpus="c.txt")
    assert report()["predictions"] == 6 * 50000


def test_the_loss_does_not_depend_on_threads(train):
    losses = []
    for threads in (1, 8):
        train("--threads", threads, "--epochs", 6, "--hot-rows", 0)
        losses.append(report()["loss"])
    assert losses[0][1:] == pytest.approx(losses[1][1:], rel=0.02)


def test_the_report_describes_the_run(shardvec, train, topic_pack):
    train("--epochs", 2, "--seed", 2**63 + 1, "--model", "cbow")
    found = report()
    assert found["tokens_read"] == 2 * TOKENS
    assert found["words_per_second"] == pytest.approx(found["tokens_read"] / found["train_seconds"])
    assert found["corpus"]["checksum"] == shardvec.json("info", topic_pack)["checksum"]
    assert found["version"] == shardvec("--version").stdout.split()[1]
    assert {"seed": 2**63 + 1, "alpha": 0.05, "window": 5, "dim": 24}.items() <= found["settings"].items()
    assert "tokenizer" not in found["settings"]


def test_threads_default_to_the_cpus_the_job_may_use(shardvec, topic_pack):
    def threads(**keywords):
        return shardvec.json("train", topic_pack, "-o", "v.bin", "--epochs", 1, *SMALL, **keywords)["settings"][
            "threads"
        ]

    assert threads(env=os.environ | {"SLURM_CPUS_PER_TASK": "1"}) == 1
    assert threads(preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])) == 1


def test_gensim_reads_every_output(train):
    flags = ("--threads", 1, "--epochs", 1)
    train(
        *flags,
        "--save-counts",
        "counts.txt",
        "--save-context",
        "context.bin",
        "--save-classes",
        "k.txt",
        "--classes",
        7,
    )
    train(*flags, output="v.vec")
    binary = KeyedVectors.load_word2vec_format("v.bin", fvocab="counts.txt", binary=True)
    assert np.array_equal(binary.vectors, KeyedVectors.load_word2vec_format("v.vec").vectors)
    counts = [binary.get_vecattr(word, "count") for word in binary.index_to_key]
    assert counts == sorted(counts, reverse=True) and sum(counts) == TOKENS
    context = KeyedVectors.load_word2vec_format("context.bin", binary=True)
    assert binary["t1w1"] @ context["t1w2"] > binary["t1w1"] @ context["t2w2"] + 1
    classes = dict(line.split() for line in Path("k.txt").read_text().splitlines())
    assert list(classes) == binary.index_to_key and set(classes.values()) <= set("0123456")


@pytest.mark.parametrize("flags", ["", "--model cbow --hs", "--bootstrap --ensemble 2", "--logical-workers 32"])
def test_deterministic_bytes_do_not_depend_on_threads(train, flags):
    flags = ("--deterministic", "--epochs", 1, *flags.split())
    assert len({train(*flags, "--threads", threads) for threads in (1, 2, 7)}) == 1
    assert set(report()["result_depends_on"]) == {"version", "instruction_set", "kernel", "logical_workers"}
    assert train(*flags, "--seed", 1) != train(*flags, "--seed", 2)


def test_many_logical_workers_learn_a_small_corpus(train):
    train("--deterministic", "--epochs", 1, "--logical-workers", 1)
    alone = report()["loss"][0]
    train("--deterministic", "--epochs", 1, "--logical-workers", 40)
    assert report()["loss"][0] < 1.5 * alone and purity("v.bin") > 0.99


def test_a_bootstrap_needs_documents(shardvec):
    command = ("train", "-", "-o", "v.bin", "--bootstrap", "--dim", 4)
    assert "has only 1;" in shardvec(*command, stdin="a b " * 20, status=1).stderr
    assert "has only 9;" in shardvec(*command, stdin="a b\n" * 9).stderr


def test_an_ensemble_is_the_aligned_mean_of_its_seeds(shardvec, topic_pack, train):
    flags = ("--threads", 1, "--epochs", 1)
    ensemble = ("train", topic_pack, "-o", "v.bin", "--report", "r.json", *SMALL, *flags, "--seed", 5, "--ensemble", 2)
    log = shardvec(*ensemble, "--verbose").stderr
    assert report()["tokens_read"] == 2 * TOKENS
    train(*flags, "--seed", 5, output="1.bin")
    train(*flags, "--seed", log.split("member 2 has the seed ")[1].split()[0], output="2.bin")
    first, second = unit(load("1.bin")[1]), unit(load("2.bin")[1])
    left, _, right = np.linalg.svd(second.T @ first)
    assert np.abs(load("v.bin")[1] - unit(first + second @ left @ right)).max() < 1e-3


def test_the_vocabulary_is_chosen_at_training_time(shardvec):
    Path("c.txt").write_text("the cat sat " * 6 + "the Zebra sat on the café\n")
    Path("keep.txt").write_bytes("\ufeffZEBRA\r\nCafe\u0301\r\nunicorn\r\n".encode())
    shardvec("pack", "c.txt", "-o", "c.svp")
    shardvec("train", "c.svp", "-o", "v.bin", "--max-vocab", 2)
    assert load("v.bin")[0] == ["the", "sat"]
    done = shardvec("train", "c.svp", "-o", "v.bin", "--keep-words", "keep.txt", "--epochs", 1, "--report", "r.json")
    assert load("v.bin")[0] == ["the", "sat", "cat", "café", "zebra"]
    assert report()["tokens_read"] == 23
    assert "1 of its 3 words" in done.stderr and "unicorn" in done.stderr


@pytest.mark.parametrize("earlier", ["state", "old.bin"])
def test_training_on_keeps_old_words_and_adds_new_ones(train, earlier):
    train("--checkpoint", "state", "--hs", output="old.bin")
    Path("new.txt").write_text(topic_text(1, 6000, topics=range(8, 12)))
    train("--continue-from", earlier, corpus="new.txt")
    old, new = dict(zip(*load("old.bin"))), dict(zip(*load("v.bin")))
    assert len(new) == 240 and purity("v.bin") > 0.99
    assert np.array_equal(new["t0w0"], old["t0w0"])
    assert 0.5 < unit(new["t8w0"]) @ unit(old["t8w0"]) < 0.99999


def test_a_checkpoint_hands_on_its_context_vectors(train):
    train("--checkpoint", "state", "--save-context", "old-context.bin", "--hs")
    train("--continue-from", "state", "--alpha", 1e-20, "--epochs", 1, "--save-context", "context.bin")
    assert Path("context.bin").read_bytes() == Path("old-context.bin").read_bytes()


def test_starting_from_given_vectors(shardvec, train, topic_pack):
    save("given.bin", ["other", "t3w3"], np.full((2, 24), 0.25))
    train("--init", "given.bin", "--alpha", 1e-20, "--epochs", 1)
    vectors = dict(zip(*load("v.bin")))
    assert "other" not in vectors and (vectors["t3w3"] == 0.25).all() and np.abs(vectors["t3w4"]).max() < 0.03
    assert "add --dim 24" in shardvec("train", topic_pack, "-o", "v.bin", "--init", "given.bin", status=1).stderr
    save("foreign.bin", ["other"], np.ones((1, 300)))
    assert "shares no word" in shardvec("train", topic_pack, "-o", "v.bin", "--init", "foreign.bin", status=1).stderr


def test_a_dry_run_predicts_and_writes_nothing(shardvec, topic_pack):
    command = ("train", topic_pack, "-o", "v.bin", "--dim", 2000, "--epochs", 1)
    predicted = shardvec.json(*command, "--dry-run", "--checkpoint", "state")
    assert not list(Path().iterdir())
    assert predicted["words_to_train"] == shardvec.json(*command)["tokens_read"]
    assert predicted["output_bytes"] == pytest.approx(Path("v.bin").stat().st_size, rel=1e-3)
    assert int(predicted["slurm_mem"].removesuffix("M")) << 20 > predicted["memory_bytes"] > 2 * 200 * 2000 * 4
    assert predicted["slurm_time"].count(":") == 2


def test_options_come_from_a_file_unless_given(shardvec, topic_pack):
    Path("c.ini").write_text("# settings\ndim = 7\nepochs = 3\nhs = true\noutput = v.bin\n")
    settings = shardvec.json("train", topic_pack, "--config", "c.ini", "--epochs", 1)["settings"]
    assert (settings["dim"], settings["epochs"], settings["hs"]) == (7, 1, True)
    Path("c.ini").write_text("epoks = 3\n")
    assert (
        "c.ini: unknown option epoks; did you mean --epochs" in shardvec("train", "--config", "c.ini", status=2).stderr
    )


def test_bench_measures_each_thread_count_and_reader(shardvec, topic_pack):
    found = shardvec.json("bench", topic_pack, "--duration", "0.2s", "--threads", 3, *SMALL)
    assert [row["threads"] for row in found["training"]] == [1, 2, 3]
    for kind, threads in (("deterministic", [1, 2, 3]), ("replicated", [2, 3]), ("packing", [1, 2, 3])):
        assert [row["threads"] for row in found[kind]] == threads
    losses = [row["loss"] for kind in ("training", "deterministic", "replicated") for row in found[kind]]
    assert min(losses) > 0 and max(losses) < 6 * 0.7
    assert len({(row["io"], row["cache"]) for row in found["reader"]}) == 4
    for row in found["training"]:
        assert row["efficiency"] == pytest.approx(
            row["words_per_second"] / found["training"][0]["words_per_second"] / row["threads"]
        )
    shardvec("train", topic_pack, "-o", "v.bin", "--epochs", 1, *SMALL, *found["recommended_flags"].split())


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
def test_openmp_s_variables_limit_the_threads_unless_those_are_given(shardvec, topic_pack):
    def train(variables, *flags):
        command = ("train", topic_pack, "-o", "v.bin", "--report", "r.json", "--epochs", 1, *SMALL, *flags)
        log = shardvec(*command, env=os.environ | variables).stderr
        return report()["settings"]["threads"], "OMP_NUM_THREADS" in log, "gain nothing" in log

    assert train({"OMP_NUM_THREADS": "1"}) == (1, True, False)
    assert train({"OMP_NUM_THREADS": "1"}, "--threads", 2) == (2, False, False)
    assert train({"OMP_NUM_THREADS": "4000"}) == train({"OMP_PROC_BIND": "true"}) == train({})
    assert train({"OMP_PLACES": f"{{{min(os.sched_getaffinity(0))}}}"})[0] == 1
