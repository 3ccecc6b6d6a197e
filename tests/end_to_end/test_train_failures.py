"""Whatever goes wrong, the message names the cause and the earlier output survives."""

import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from topics import SMALL

ENDLESS = ("--epochs", 100000)


@pytest.fixture(autouse=True)
def earlier_output(in_scratch_folder):
    Path("v.bin").write_text("earlier")
    yield
    assert Path("v.bin").read_text() == "earlier"
    assert not list(Path().glob("*.partial*"))


def start_training(shardvec, corpus, *flags):
    process = shardvec.start("train", corpus, "-o", "v.bin", *SMALL, *ENDLESS, *flags)
    assert any("training" in line for line in process.stderr)
    return process


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--dim 0", "--dim is '0'"),
        ("--window 0", "--window is '0'"),
        ("--epochs 0", "--epochs is '0'"),
        ("--epochs 2.5", "whole number"),
        ("--threads -1", "--threads is '-1'"),
        ("--negative 0", "add --hs"),
        ("--alpha 0", "--alpha is 0"),
        ("--alpha nan", "--alpha is 'nan'"),
        ("--min-alpha 1", "--min-alpha is 1"),
        ("--model glove", "one of skipgram, cbow"),
        ("--windw 3", "did you mean --window"),
        ("--time-limit 1h", "needs --checkpoint"),
        ("--time-budget 1h --deterministic", "cannot be --deterministic"),
        ("--ensemble 2 --save-context c.bin", "--save-context"),
        ("--save-classes k.txt --classes 201", "only 200 words"),
        ("--instruction-set mmx", "it offers"),
    ],
)
def test_an_impossible_setting(shardvec, topic_pack, flags, message):
    assert message in shardvec("train", topic_pack, "-o", "v.bin", *flags.split(), status=2).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "c.txt"),
        ("", "c.txt"),
        ("a b c a b", "no word reaches --min-count 5, and training needs two; lower --min-count to 2"),
        ("a a a a a b", "only one word reaches --min-count 5"),
        ("a a a a a", "needs two distinct words"),
    ],
)
def test_nothing_to_train(shardvec, text, message):
    if text is not None:
        Path("c.txt").write_text(text)
    assert message in shardvec("train", "c.txt", "-o", "v.bin", status=1).stderr


@pytest.mark.parametrize("flag", ["-o", "--report", "--save-counts", "--save-context"])
def test_a_missing_folder_is_found_before_any_work(shardvec, topic_pack, flag):
    errors = shardvec("train", topic_pack, "-o", "v.bin", *ENDLESS, flag, "nowhere/out.txt", status=1).stderr
    assert "nowhere/out.txt" in errors and "folder exists" in errors and "training" not in errors


def test_an_output_that_names_an_input(shardvec, topic_pack):
    shutil.copy(topic_pack, "c.svp")
    os.link("c.svp", "same.bin")
    assert "would replace the input" in shardvec("train", "c.svp", "-o", "same.bin", status=2).stderr
    assert "would replace the input" in shardvec("train", "c.svp", "-o", "v.bin", "--init", "v.bin", status=2).stderr
    assert Path("c.svp").read_bytes() == topic_pack.read_bytes()


def test_a_model_too_large_for_the_job(shardvec, topic_pack):
    job = os.environ | {"SLURM_MEM_PER_NODE": "100"}
    errors = shardvec("train", topic_pack, "-o", "v.bin", "--dim", 60000, env=job, status=1).stderr
    assert "Slurm's --mem is 100.0 MiB" in errors and "--max-vocab" in errors


def test_a_file_size_limit_and_a_full_disk(shardvec, topic_pack):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    assert "ulimit -f" in shardvec("train", topic_pack, "-o", "v.bin", *ENDLESS, preexec_fn=limit, status=1).stderr
    assert "No space left" in shardvec("train", topic_pack, "-o", "/dev/full", *SMALL, status=1).stderr


@pytest.mark.parametrize("flags", ["", "--model cbow", "--deterministic", "--hs --negative 0"])
def test_divergence_stops_early(shardvec, topic_pack, flags):
    done = shardvec("train", topic_pack, "-o", "v.bin", *SMALL, *ENDLESS, "--alpha", 100, *flags.split(), status=1)
    assert "diverged" in done.stderr and "lower --alpha" in done.stderr


def test_a_damaged_or_truncated_pack(shardvec, topic_pack):
    data = bytearray(topic_pack.read_bytes())
    Path("c.svp").write_bytes(data[:-1])
    assert "c.svp: the pack is truncated" in shardvec("train", "c.svp", "-o", "v.bin", status=1).stderr
    data[len(data) // 2] ^= 1
    Path("c.svp").write_bytes(data)
    assert "c.svp: the file is damaged" in shardvec("train", "c.svp", "-o", "v.bin", status=1).stderr


@pytest.mark.parametrize("io", ["mmap", "read"])
@pytest.mark.parametrize("harm", ["truncated", "overwritten"])
def test_a_pack_that_changes_during_training(shardvec, topic_pack, io, harm):
    shutil.copy(topic_pack, "c.svp")
    process = start_training(shardvec, "c.svp", "--io", io)
    with open("c.svp", "r+b") as pack:
        if harm == "truncated":
            pack.truncate(0)
        else:
            pack.write(bytes(topic_pack.stat().st_size))
    errors = process.stderr.read()
    assert process.wait() == 1
    assert "c.svp: the file" in errors and ("truncated" if harm == "truncated" else "damaged") in errors


def test_a_second_copy_on_one_output_and_an_interrupt(shardvec, topic_pack):
    process = start_training(shardvec, topic_pack)
    try:
        assert "shardvec-mpi" in shardvec("train", topic_pack, "-o", "v.bin", status=1).stderr
    finally:
        process.terminate()
    assert process.wait() == -signal.SIGTERM


def test_a_closed_pipe_ends_quietly(shardvec, topic_pack):
    process = shardvec.start("unpack", topic_pack, stdout=subprocess.PIPE)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 1)


def test_an_option_for_text_is_refused_with_a_pack(shardvec, topic_pack):
    command = ("train", topic_pack, "-o", "other.bin", "--dim", 4, "--epochs", 1)
    assert "packed already" in shardvec(*command, "--text-field", "body", status=2).stderr
    shardvec(*command, "--temp-dir", ".", "--memory", "1G")


def test_vectors_that_learnt_nothing_are_not_written(shardvec):
    Path("c.txt").write_text("".join(f"{word} rare{line}\n" for line, word in enumerate(["cat", "dog"] * 9)))
    assert "nothing was learnt" in shardvec("train", "c.txt", "-o", "v.bin", "--sample", 0, status=1).stderr
    assert "nothing was learnt" in shardvec("train", "-", "-o", "v.bin", stdin="cat\ndog\n" * 9, status=1).stderr
