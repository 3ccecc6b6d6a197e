"""Many threads in one process: replicas, members that train apart, and deterministic workers."""

import os
from pathlib import Path

import numpy as np
import pytest
from topics import SMALL, TOKENS, purity, report
from vector_helpers import load, unit


@pytest.fixture
def command(topic_pack):
    return ("train", topic_pack, "-o", "v.bin", "--report", "r.json", "--epochs", 3, *SMALL)


@pytest.mark.parametrize(
    "flags",
    [
        "--replicas 2 --threads 5",
        "--replicas 8 --threads 8",
        "--replicas 3 --threads 3 --model cbow --hs",
        "--replicas 2 --threads 4 --ensemble 3",
        "--threads 128",
    ],
)
def test_threads_share_the_work_and_learn(shardvec, command, flags):
    shardvec(*command, *flags.split())
    assert purity("v.bin") > 0.99
    assert report()["tokens_read"] == 3 * TOKENS * report()["settings"]["ensemble"]


def test_a_checkpoint_resumes_on_other_replicas(shardvec, command):
    command = (*command, "--threads", 4, "--checkpoint", "state")
    for replicas in (3, 1):
        shardvec(*command, "--replicas", replicas, "--time-limit", "0.000001s", status=75)
    shardvec(*command, "--replicas", 2)
    assert (report()["resumes"], report()["tokens_read"]) == (2, 3 * TOKENS) and purity("v.bin") > 0.99


def test_an_ensemble_has_the_same_bytes_on_any_replicas_and_after_stops(shardvec, command):
    command = (*command, "--threads", 3, "--deterministic", "--ensemble", 3)
    shardvec(*command)
    alone = Path("v.bin").read_bytes()
    command = (*command, "--checkpoint", "state")
    shardvec(*command, "--replicas", 3, "--time-limit", "0.000001s", status=75)
    assert {file.name for file in Path("state").glob("*.svc")} == {"checkpoint.svc", "member-2.svc", "member-3.svc"}
    shardvec(*command, "--replicas", 2)
    assert Path("v.bin").read_bytes() == alone and report()["tokens_read"] == 3 * 3 * TOKENS


def test_info_counts_the_members_that_trained_apart(shardvec, command):
    shardvec(*command, "--threads", 3, "--replicas", 3, "--ensemble", 3, "--checkpoint", "state")
    assert shardvec.json("info", "state", "--verify")["runs_done"] == 3


@pytest.mark.parametrize(
    ("flags", "remedy"), [("--replicas 3 --threads 2", "raise --threads"), ("--replicas 2 --deterministic", "drop")]
)
def test_impossible_replicas_are_refused(shardvec, command, flags, remedy):
    assert remedy in shardvec(*command, *flags.split(), status=2).stderr


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
def test_two_sockets_get_a_replica_each_and_a_failed_placement_is_reported(shardvec, command):
    # hwloc is told of a second memory node, on which the system then refuses to put pages.
    first, second = sorted(os.sched_getaffinity(0))[:2]
    machine = f"package:2 numa:1(indexes=0,63) core:1 pu:1(indexes={first},{second})"
    two_sockets = os.environ | {"HWLOC_SYNTHETIC": machine, "HWLOC_THISSYSTEM": "1"}
    done = shardvec(*command, "--threads", 16, "--ensemble", 2, env=two_sockets)
    assert report()["settings"]["replicas"] == 2 and "may lie far from its threads" in done.stderr
    for flags in ("--threads 16", "--threads 16 --ensemble 2 --replicas 1"):
        shardvec(*command, *flags.split(), env=two_sockets)
        assert report()["settings"]["replicas"] == 1


@pytest.mark.parametrize("nodes", [30, 400])
def test_deterministic_workers_keep_a_small_vocabulary_spread_out(shardvec, nodes):
    steps = np.random.default_rng(nodes).choice([-7, -2, -1, 1, 2, 7], (2000, 60))
    walks = (np.arange(2000)[:, None] + steps.cumsum(axis=1)) % nodes
    np.savetxt("walks.txt", walks, fmt="n%d")

    def mean_cosine(*flags):
        shardvec("train", "walks.txt", "-o", "v.bin", "--tokenizer", "whitespace", "--window", 15, *SMALL, *flags)
        return np.linalg.norm(unit(load("v.bin")[1]).mean(axis=0)) ** 2

    assert mean_cosine("--deterministic", "--logical-workers", 32) < mean_cosine("--threads", 1) + 0.1
