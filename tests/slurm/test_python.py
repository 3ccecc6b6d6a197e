"""The Python package's jobs, on real Slurm."""

import json
import random
import sys
from pathlib import Path

import pytest
from conftest import BUILD

pytestmark = pytest.mark.skipif(not any(BUILD.glob("python/shardvec/_core*.so")), reason="built without the package")
SMALL = "preset='classic', dim=32, sample=0, sbatch={'cpus_per_task': 1}"


@pytest.fixture
def python(slurm):
    """Gives the value of an expression, in a process that knows only the tests' cluster."""

    def value_of(expression, **variables):
        script = f"import json, shardvec; print(json.dumps({expression}))"
        return json.loads(slurm(sys.executable, "-B", "-c", script, PYTHONPATH=str(BUILD / "python"), **variables))

    draw = random.Random(1)
    lines = (" ".join(topic + draw.choice("abcdefghij") for _ in range(10)) for topic in "abc" * 2000)
    Path("text").write_text("\n".join(lines))
    slurm("shardvec", "pack", "text", "-o", "corpus.svp")
    return value_of


def test_a_sweep_is_submitted_and_read_back(slurm, python):
    pairs = [("aa", topic + letter, int(topic == "a")) for topic in "ab" for letter in "bcdef"]
    job = python(f"shardvec.sweep('corpus.svp', 'runs', {{'window': [2, 5]}}, pairs={pairs}, {SMALL}).job")
    slurm.expect(job)
    rows = python("shardvec.read_sweep('runs')")
    assert [(row["window"], row["state"]) for row in rows] == [(2, "finished"), (5, "finished")]
    assert all(row["runs/lists/pairs.csv"] > 0.8 for row in rows)
    assert python("shardvec.load(*shardvec.read_sweep('runs').runs(window=5)).report['settings']['window']") == 5


def test_a_submitted_training_requeues_and_finishes(slurm, python):
    call = f"shardvec.submit('corpus.svp', 'm.svv', epochs=20, checkpoint_every=1e-6, keep_words=['aa'], {SMALL})"
    job = python(call, **slurm.pausing_after("checkpoint.svc"))
    slurm.signal_paused("--batch", job)
    slurm.release_requeued(job)
    slurm.expect(job)
    report = python("shardvec.load('m.svv').report")
    assert (report["resumes"], report["tokens_read"]) == (1, 20 * 60000)
