"""SIGKILL at any moment loses nothing. SHARDVEC_TEST_KILLS is the number of kills, which the tests share out."""

import os
import random
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from nodes import partials
from topics import SMALL, TOKENS, report, topic_text
from vector_helpers import save

KILLS = int(os.environ.get("SHARDVEC_TEST_KILLS", "100"))
KILLS_IN_EACH_OUTPUT = KILLS * 3 // 10
KILLS_IN_TRAINING = KILLS - 2 * KILLS_IN_EACH_OUTPUT


def kill(process, delay):
    time.sleep(delay)
    process.kill()
    errors = process.communicate()[1]
    assert process.returncode in (0, -signal.SIGKILL), errors
    return process.returncode != 0


def test_kills_during_training_and_saving(shardvec, topic_pack):
    # One thread is repeatable, so equal bytes show that no token was skipped or trained twice.
    command = ("train", topic_pack, "--report", "r.json", *SMALL, "--threads", 1, "--epochs", 30)
    shardvec(*command, "-o", "unbroken.bin")
    command = (*command, "-o", "v.bin", "--checkpoint", "state")
    moments = random.Random(1)
    kills = kills_in_a_save = 0
    while kills < KILLS_IN_TRAINING or kills_in_a_save == 0:
        # Too few for the run to finish.
        for _ in range(40):
            process = shardvec.start(*command, "--checkpoint-every", "0.002s")
            assert any("saved" in line for line in process.stderr)
            kills += kill(process, moments.uniform(0, 0.004))
            kills_in_a_save += any(Path("state").glob("*.partial"))
        shardvec(*command)
        assert report()["tokens_read"] == 30 * TOKENS
        assert Path("v.bin").read_bytes() == Path("unbroken.bin").read_bytes()
        assert sorted(os.listdir("state")) == ["checkpoint.svc", "lock"] and not partials()
        shutil.rmtree("state")


def start_writing(shardvec, command):
    left = partials()
    process = shardvec.start(*command)
    while process.poll() is None and partials() <= left:
        time.sleep(0.0002)
    return process


@pytest.mark.parametrize("command", ["pack c.txt -o out --threads 2", "convert v.bin out --format text"])
def test_kills_during_packing_and_writing(shardvec, command):
    Path("c.txt").write_text(topic_text(sentences=5000))
    save("v.bin", [f"w{row}" for row in range(2000)], np.random.default_rng(1).normal(size=(2000, 50)))
    output = Path("out")
    process = start_writing(shardvec, command.split())
    start = time.monotonic()
    process.communicate()
    seconds, whole = time.monotonic() - start, output.read_bytes()
    moments = random.Random(2)
    kills = kills_in_a_write = 0
    while kills < KILLS_IN_EACH_OUTPUT or kills_in_a_write == 0:
        output.write_bytes(b"earlier")
        killed = kill(start_writing(shardvec, command.split()), moments.uniform(0, seconds))
        assert output.read_bytes() in ([b"earlier", whole] if killed else [whole])
        kills += killed
        kills_in_a_write += any(path.stat().st_size for path in partials())
    shardvec(*command.split())
    assert output.read_bytes() == whole and not partials()
