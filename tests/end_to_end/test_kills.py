"""SIGKILL loses nothing, at whichever write, sync or rename it comes. Between two of those, the files do not change."""

import itertools
import os
import signal
from pathlib import Path

import numpy as np
import pytest
from nodes import partials, preloading
from topics import SMALL, TOKENS, report, topic_text
from vector_helpers import save


def is_killed_at(step, shardvec, *command):
    process = shardvec.start(*command, env=preloading("interruptions", KILL_AT_STEP=str(step)))
    errors = process.communicate()[1]
    assert process.returncode in (0, -signal.SIGKILL), errors
    return process.returncode != 0


def test_kills_during_training_and_saving(shardvec, topic_pack):
    # One thread is repeatable, so equal bytes show that no token was skipped or trained twice.
    command = ("train", topic_pack, "--report", "r.json", *SMALL, "--threads", 1, "--epochs", 8)
    shardvec(*command, "-o", "unbroken.bin")
    command = (*command, "-o", "v.bin", "--checkpoint", "state", "--checkpoint-every", "0.000001s")
    kills_in_a_save = 0
    # Each attempt resumes the last, and lives one step longer.
    for step in itertools.count(1):
        if not is_killed_at(step, shardvec, *command):
            break
        kills_in_a_save += any(path.stat().st_size for path in Path("state").glob("*.partial"))
    assert kills_in_a_save > 10 and report()["resumes"] > 10
    assert report()["tokens_read"] == 8 * TOKENS
    assert Path("v.bin").read_bytes() == Path("unbroken.bin").read_bytes()
    assert sorted(os.listdir("state")) == ["checkpoint.svc", "lock"] and not partials()


@pytest.mark.parametrize("command", ["pack c.txt -o out --threads 2", "convert v.bin out --format text"])
def test_kills_during_packing_and_writing(shardvec, command):
    Path("c.txt").write_text(topic_text(sentences=5000))
    save("v.bin", [f"w{row}" for row in range(2000)], np.random.default_rng(1).normal(size=(2000, 50)))
    output = Path("out")
    shardvec(*command.split())
    whole, kills_in_a_write = output.read_bytes(), 0
    for step in itertools.count(1):
        output.write_bytes(b"earlier")
        if not is_killed_at(step, shardvec, *command.split()):
            break
        assert output.read_bytes() in (b"earlier", whole)
        kills_in_a_write += any(path.stat().st_size for path in partials())
    assert kills_in_a_write > 0 and output.read_bytes() == whole and not partials()
