"""Jobs that share files, where locks work, are local to a node, or are absent."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from nodes import age, node, partials
from topics import SMALL
from vector_helpers import save

HOUR = 3600


def race(shardvec, *jobs):
    """Each job is a command and an environment. Returns their statuses and logs."""
    processes = [shardvec.start(*command, env=environment) for command, environment in jobs]
    logs = [process.communicate()[1] for process in processes]
    return [process.returncode for process in processes], logs


@contextmanager
def training(shardvec, pack, *flags, env=None, until="training"):
    """A job that never ends, and is killed afterwards."""
    process = shardvec.start(
        "train", pack, "-o", "v.bin", "--format", "svv", *SMALL, "--threads", 1, "--epochs", 100000, *flags, env=env
    )
    try:
        assert any(until in line for line in process.stderr)
        yield process
    finally:
        process.kill()
        process.communicate()


def two_models(shardvec, ending):
    for seed, name in enumerate("ab"):
        words = [f"{name}{row}" for row in range(300 + 100 * seed)]
        save(f"{name}.bin", words, np.random.default_rng(seed).normal(size=(len(words), 40)))
        shardvec("convert", f"{name}.bin", name + ending)


def test_two_writers_without_locks_leave_one_whole_file(shardvec):
    two_models(shardvec, ".vec")
    whole = {Path(f"{name}.vec").read_bytes() for name in "ab"}
    for turn in range(100):
        hosts, locks = ("ab", "aa")[turn % 2], ("absent", "local")[turn // 2 % 2]
        jobs = [(("convert", f"{name}.bin", "out.vec"), node(host, locks)) for name, host in zip("ab", hosts)]
        statuses, logs = race(shardvec, *jobs)
        assert statuses == [0, 0], logs
        assert Path("out.vec").read_bytes() in whole and not partials()


def test_an_output_in_two_files_is_never_mixed_in_silence(shardvec):
    def halves(name):
        return Path(f"{name}.npy").read_bytes(), Path(f"{name}.words.txt").read_bytes()

    two_models(shardvec, ".npy")
    for _ in range(20):
        statuses, logs = race(shardvec, *[(("convert", f"{name}.bin", "out.npy"), node(name)) for name in "ab"])
        assert halves("out") in (halves("a"), halves("b")) or (1 in statuses and "may not match" in "".join(logs))


def test_of_writers_that_start_together_one_goes_on(shardvec):
    # Each opens its output, and then waits for its input.
    for _ in range(10):
        jobs = [shardvec.start("pack", "-", "-o", "c.svp", stdin=subprocess.PIPE) for _ in range(3)]
        while sum(job.poll() is None for job in jobs) > 1:
            os.sched_yield()
        refused = [job for job in jobs if job.returncode is not None]
        assert len(refused) == 2 and all("already being written" in job.stderr.read() for job in refused)
        (winner,) = set(jobs) - set(refused)
        winner.communicate("a b c\n")
        assert winner.returncode == 0


def test_leftovers_go_once_their_writer_is_known_to_be_dead(shardvec, topic_pack):
    def write(environment):
        shardvec("convert", "small.vec", "v.bin", "--format", "svv", env=environment)
        return len(partials())

    Path("small.vec").write_text("1 2\ncat 1 2\n")
    with training(shardvec, topic_pack, env=node("a")) as job:
        job.send_signal(signal.SIGSTOP)
        age(partials(), 20 * HOUR)
        assert write(node("b")) == write(node("a")) == 1
    assert write(node("b")) == 1
    assert write(node("a")) == 0

    with training(shardvec, topic_pack, env=node("a")):
        (left,) = partials()
    left.write_text("half a file")
    assert write(node("b")) == 1
    age([left], HOUR)
    assert write(node("b")) == 0


def test_a_leftover_that_is_an_input_stays(shardvec, topic_pack):
    with training(shardvec, topic_pack):
        (left,) = partials()
    left.write_text("1 2\ncat 1 2\n")
    shardvec("convert", left, "v.bin", "--format", "svv")
    assert left.exists()
    Path("c.txt").write_text("only this\n")
    shardvec("pack", ".", "--exclude", "v.bin", "-o", "c.svp")
    assert shardvec("unpack", "c.svp").stdout == "only this\n"


def test_two_jobs_without_locks_never_share_a_checkpoint_folder(shardvec):
    Path("c.txt").write_text("a b c d e f\n" * 300)
    shardvec("pack", "c.txt", "-o", "c.svp")
    command = ("train", "c.svp", *SMALL, "--threads", 1, "--epochs", 3, "--checkpoint-every", "0.001s")
    whole = []
    for seed in (1, 2):
        shardvec(*command, "--seed", seed, "-o", "v.bin", "--checkpoint", f"alone{seed}")
        whole.append(Path("v.bin").read_bytes())
    for turn in range(100):
        locks = ("absent", "local")[turn % 2]
        jobs = [
            ((*command, "--seed", s, "-o", f"{s}.bin", "--checkpoint", "state"), node(f"n{s}", locks)) for s in (1, 2)
        ]
        statuses, logs = race(shardvec, *jobs)
        # The second finds the first at work, or its finished checkpoint.
        assert sorted(statuses) == [0, 1], logs
        assert any(cause in logs[statuses.index(1)] for cause in ("another job is using", "--seed is")), logs
        shardvec("convert", "state", "saved.bin")
        assert Path("saved.bin").read_bytes() == whole[statuses.index(0)]
        assert sorted(os.listdir("state")) == ["checkpoint.svc", "lock"]
        shutil.rmtree("state")


SAVING = ("--checkpoint", "state", "--checkpoint-every", "0.2s")
ONE_STEP = (*SMALL, "--epochs", 100000, "-o", "v.bin", *SAVING, "--time-limit", "0.000001s")


def test_a_heartbeat_keeps_the_folder(shardvec, topic_pack):
    with training(shardvec, topic_pack, *SAVING, env=node("a", "local"), until="saved"):
        age(Path("state/lock.held").iterdir(), HOUR)
        errors = shardvec("train", topic_pack, *ONE_STEP, env=node("b", "local"), status=1).stderr
    assert "another job is using" in errors


@pytest.mark.parametrize("hosts", ["aa", "ab"])
def test_a_rerun_or_requeued_job_does_not_wait(shardvec, topic_pack, hosts):
    job = {"SLURM_JOB_ID": "7"} if hosts == "ab" else {}
    with training(shardvec, topic_pack, *SAVING, env=node(hosts[0], **job), until="saved"):
        pass
    errors = shardvec(
        "train", topic_pack, *ONE_STEP, env=node(hosts[1], **job, SLURM_RESTART_COUNT="1"), status=75
    ).stderr
    assert "resuming" in errors and "silent" not in errors and not partials()


def test_a_stalled_job_loses_the_folder_and_saves_no_more(shardvec, topic_pack):
    with training(shardvec, topic_pack, *SAVING, env=node("a"), until="saved") as stalled:
        stalled.send_signal(signal.SIGSTOP)
        os.waitpid(stalled.pid, os.WUNTRACED)
        age(Path("state/lock.held").iterdir(), HOUR)
        errors = shardvec("train", topic_pack, *ONE_STEP, env=node("b"), status=75).stderr
        assert "silent" in errors and "resuming" in errors
        saved = Path("state/checkpoint.svc").read_bytes()
        stalled.send_signal(signal.SIGCONT)
        assert "took this folder over" in stalled.stderr.read() and stalled.wait() == 1
    assert Path("state/checkpoint.svc").read_bytes() == saved
