import gzip
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from topics import SMALL, TOKENS, purity, report, topic_text
from vector_helpers import load, save

FILES = Path(__file__).parents[1] / "files"
SAVED = Path("state/checkpoint.svc")
# So short that the job stops at its first chance.
AT_ONCE = ("--time-limit", "0.000001s")


@pytest.fixture
def command(topic_pack):
    return ("train", topic_pack, "-o", "v.bin", "--report", "r.json", "--checkpoint", "state", *SMALL)


def unbroken(shardvec, command):
    shardvec(*command, "--checkpoint", "other", "-o", "unbroken.bin")
    return Path("unbroken.bin").read_bytes()


def start_and_await_saves(shardvec, *command, saves=1, **keywords):
    process = shardvec.start(*command, "--checkpoint-every", "0.000001s", **keywords)
    for _ in range(saves):
        assert any("saved" in line for line in process.stderr)
    return process


@pytest.mark.parametrize(
    "flags", ["", "--model cbow --hs", "--hot-rows 9", "--bootstrap", "--deterministic --ensemble 2"]
)
def test_a_resumed_run_equals_an_unbroken_one(shardvec, command, flags):
    command = (*command, "--threads", 1, "--epochs", 1, *flags.split())
    wanted, wanted_loss = unbroken(shardvec, command), report()["loss"]
    for _ in range(9):
        shardvec(*command, *AT_ONCE, status=75)
    assert not Path("v.bin").exists()
    assert "resuming" in shardvec(*command).stderr
    assert Path("v.bin").read_bytes() == wanted
    assert (report()["resumes"], report()["loss"]) == (9, pytest.approx(wanted_loss, rel=1e-12))


@pytest.mark.parametrize("flags", ["", "--deterministic"])
def test_resuming_on_other_threads(shardvec, command, flags):
    command = (*command, "--epochs", 2, *flags.split())
    for threads in (1, 2, 7, 3, 2):
        shardvec(*command, "--threads", threads, *AT_ONCE, status=75)
    shardvec(*command, "--threads", 4)
    assert report()["tokens_read"] == 2 * TOKENS and purity("v.bin") > 0.99
    if flags:
        assert Path("v.bin").read_bytes() == unbroken(shardvec, command)


@pytest.mark.parametrize("stop", [signal.SIGUSR1, signal.SIGTERM, signal.SIGINT])
def test_a_signal_saves_and_exits_75(shardvec, command, stop):
    process = shardvec.start(*command, "--epochs", 100000)
    try:
        assert any("training" in line for line in process.stderr)
    finally:
        process.send_signal(stop)
    assert process.wait() == 75
    assert shardvec.json("info", "state", "--verify")["tokens_read"] > 0
    assert sorted(path.name for path in Path().rglob("*")) == ["checkpoint.svc", "lock", "state"]


def test_a_second_job_in_the_folder_is_refused(shardvec, command):
    process = start_and_await_saves(shardvec, *command, "--epochs", 100000)
    try:
        assert "another job is using" in shardvec(*command, "-o", "w.bin", "--report", "s.json", status=1).stderr
    finally:
        process.terminate()
        process.communicate()


def test_another_run_is_refused_with_the_difference(shardvec, command, topic_pack):
    shardvec(*command, *AT_ONCE, status=75)
    saved = SAVED.read_bytes()
    errors = shardvec(*command, "--window", 3, "--max-vocab", 500, status=1).stderr
    assert "--window is 5 there and 3 here" in errors and "--max-vocab is unset there and 500 here" in errors
    Path("c.txt").write_text(topic_text(seed=1))
    assert "the corpus's checksum is" in shardvec("train", "c.txt", *command[2:], status=1).stderr
    assert SAVED.read_bytes() == saved
    shutil.copy(topic_pack, "moved.svp")
    assert "resuming" in shardvec("train", "moved.svp", *command[2:]).stderr


def test_a_checkpoint_resumes_by_its_own_settings(shardvec, command):
    # Leaving options out stands for a release whose defaults or presets are not those that the run began with.
    command = (*(part for part in command if part not in ("--preset", "classic")), "--threads", 1)
    begun = (*command, "--preset", "fast", "--epochs", 2, "--window", 3, "--max-vocab", 150)
    shardvec(*begun, *AT_ONCE, status=75)
    assert "--preset is fast there and classic here" in shardvec(*command, "--preset", "classic", status=1).stderr
    assert "--window is 3 there and 5 here" in shardvec(*command, "--window", 5, status=1).stderr
    assert "as it began" not in shardvec(*begun, *AT_ONCE, status=75).stderr
    assert "--window=3" in shardvec(*command).stderr and report()["settings"]["preset"] == "fast"
    assert Path("v.bin").read_bytes() == unbroken(shardvec, begun)


@pytest.mark.parametrize(("name", "step"), [("v1.svc", 1), ("v2.svc", 1), ("v2-best.svc", 1_000_000)])
def test_a_released_ensemble_goes_on_with_the_seeds_that_it_began_with(shardvec, name, step):
    SAVED.parent.mkdir()
    shutil.copy(FILES / name, SAVED)
    command = ("train", FILES / "v1.svp", "-o", "v.bin", "--checkpoint", "state", "--verbose")
    # The second time, the checkpoint is one that this release saved.
    for _ in range(2):
        assert f"member 2 has the seed {1 + step}\n" in shardvec(*command).stderr


@pytest.fixture
def small_disk():
    Path("state").mkdir()
    mounted = subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", "state"], capture_output=True, check=False
    )
    if mounted.returncode != 0:
        pytest.skip("only root can mount a small disk")
    yield
    subprocess.run(["umount", "state"], check=True)


def check_failed_saves(shardvec, command, hinder, cause, **keywords):
    command = (*command, "--threads", 1, "--epochs", 1)
    shardvec(*command, *AT_ONCE, status=75)
    saved = SAVED.read_bytes()
    hinder()
    errors = shardvec(*command, *AT_ONCE, status=1, **keywords).stderr
    assert cause in errors and "earlier checkpoint is intact" in errors
    assert "the job goes on" in shardvec(*command, "--checkpoint-every", "0.000001s", **keywords).stderr
    assert SAVED.read_bytes() == saved
    assert report()["tokens_read"] == TOKENS
    assert Path("v.bin").read_bytes() == unbroken(shardvec, command)


def test_a_disk_that_fills_during_a_save(shardvec, command, small_disk):
    def fill():
        Path("state/filler").write_bytes(bytes(shutil.disk_usage("state").free - SAVED.stat().st_size // 2))

    check_failed_saves(shardvec, command, fill, "No space left")


def test_a_file_size_limit_during_a_save(shardvec, command):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30000, 30000))

    check_failed_saves(shardvec, command, lambda: None, "ulimit -f", preexec_fn=limit)


def test_divergence_keeps_the_last_good_checkpoint(shardvec):
    # One block, which this seed does not begin with, holds a word whose vector overflows whatever meets it.
    Path("c.txt").write_text("a b c d\n" * 4000 + "a huge\n" * 5)
    save("start.bin", ["huge"], np.full((1, 24), 3e38))
    command = ("train", "c.txt", "-o", "v.bin", "--checkpoint", "state", "--init", "start.bin", "--threads", 1, *SMALL)
    command = (*command, "--seed", 2)
    shardvec(*command, *AT_ONCE, status=75)
    assert "diverged" in shardvec(*command, "--checkpoint-every", "0.000001s", status=1).stderr
    shardvec("convert", "state", "saved.bin")
    assert np.isfinite(load("saved.bin")[1]).all() and not Path("v.bin").exists()


def test_a_finished_checkpoint_gives_the_same_vectors_again(shardvec, command):
    shardvec(*command, "--epochs", 1)
    shardvec("convert", "state", "converted.bin")
    shardvec(*command, "--epochs", 1, "-o", "again.bin")
    assert Path("v.bin").read_bytes() == Path("converted.bin").read_bytes() == Path("again.bin").read_bytes()
    assert report()["tokens_read"] == TOKENS


def test_a_time_budget_delivers_finished_vectors(shardvec, command):
    done = shardvec(*command, "--epochs", 100000, "--time-budget", "0.5s")
    assert "--time-budget allowed" in done.stderr
    assert np.isfinite(load("v.bin")[1]).all() and shardvec.json("info", "state")["runs_done"] == 1
    assert report()["epochs_trained"] == pytest.approx(report()["tokens_read"] / TOKENS)
    assert "--time-budget" in shardvec(*command, "--epochs", 100000, status=1).stderr
    shardvec(*command, "--epochs", 100000, "--time-budget", "0.5s")


def test_a_budget_below_one_epoch_is_a_warning(shardvec, command):
    assert "never read" in shardvec(*command, "--time-budget", "0.000001s", "--dim", 2000, "--quiet").stderr


def test_outputs_may_share_the_folder_but_not_replace_the_checkpoint(shardvec, command):
    shardvec(*command, "--epochs", 1, "-o", "state/v.bin")
    saved = SAVED.read_bytes()
    for other in (("convert", "state", SAVED), (*command[:2], "-o", SAVED, *SMALL, "--continue-from", "state")):
        assert "would replace" in shardvec(*other, status=2).stderr
    assert SAVED.read_bytes() == saved
    assert "needs --checkpoint" in shardvec(*command[:4], "--checkpoint-every", "1m", status=2).stderr


def test_files_of_format_version_1_still_open(shardvec):
    assert shardvec("unpack", FILES / "v1.svp", "--documents").stdout == (FILES / "v1.txt").read_text()
    info = shardvec.json("info", FILES / "v1.svp", "--verify")
    assert (info["format_version"], info["recipe"]["tokenizer"]) == (1, "words")

    shardvec("convert", FILES / "v1.svc", "saved.vec")
    assert Path("saved.vec").read_text() == (FILES / "v1.vec").read_text()
    SAVED.parent.mkdir()
    shutil.copy(FILES / "v1.svc", SAVED)
    flags = ("--dim", 2, "--min-count", 2, "--sample", 0, "--hs", "--ensemble", 2, "--epochs", 3)
    flags += ("--negative-reuse", 8)
    found = shardvec.json("train", FILES / "v1.svp", "-o", "v.bin", "--checkpoint", "state", *flags)
    counts = [int(line.split()[1]) for line in shardvec("vocab", FILES / "v1.svp").stdout.splitlines()]
    assert (found["resumes"], found["tokens_read"]) == (4, 6 * sum(count for count in counts if count >= 2))


def test_a_checkpoint_of_format_version_2_still_resumes(shardvec):
    # It was stopped in the ensemble's second run, so all three of its tables have rows.
    info = shardvec.json("info", FILES / "v2.svc", "--verify")
    assert (info["format_version"], info["runs_done"]) == (2, pytest.approx(4 / 3))
    shardvec("convert", FILES / "v2.svc", "saved.bin")
    words, vectors = load("saved.bin")
    assert (words, vectors.shape) == (["the", "a", "cat", "dog", "on", "sat"], (6, 2))

    SAVED.parent.mkdir()
    shutil.copy(FILES / "v2.svc", SAVED)
    flags = ("--dim", 2, "--min-count", 2, "--sample", 0, "--hs", "--ensemble", 2, "--epochs", 3, "--threads", 1)
    found = shardvec.json("train", FILES / "v1.svp", "-o", "v.bin", "--checkpoint", "state", *flags)
    # Two runs of three epochs, on the 14 tokens of those words.
    assert (found["resumes"], found["tokens_read"]) == (4, 2 * 3 * 14)


@pytest.mark.parametrize("name", ["v1.svp", "v1.svc", "v2.svc"])
def test_info_detects_flipped_bytes_and_cuts(shardvec, name):
    # The unit tests try every byte; SHARDVEC_TEST_EVERY_BYTE does so here too.
    data = (FILES / name).read_bytes()
    for at in range(len(data)) if os.environ.get("SHARDVEC_TEST_EVERY_BYTE") else [*range(9), *range(9, len(data), 53)]:
        for harmed in (data[:at], data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]):
            Path("harmed").write_bytes(harmed)
            assert "harmed: " in shardvec("info", "harmed", "--verify", status=1).stderr


@pytest.mark.parametrize(("name", "kind"), [("v1.svp", "pack"), ("v1.svc", "checkpoint")])
def test_a_compressed_or_piped_file_is_named_for_what_it_is(shardvec, name, kind):
    data = (FILES / name).read_bytes()
    Path("small.gz").write_bytes(gzip.compress(data))
    for source in ("small.gz", "/dev/stdin"):
        message = shardvec("info", source, stdin=data, status=1).stderr
        assert f"is a {kind}" in message and "plain file" in message


def test_a_time_needs_its_unit(shardvec, command):
    assert "with its unit" in shardvec(*command, "--time-limit", 3600, status=2).stderr
