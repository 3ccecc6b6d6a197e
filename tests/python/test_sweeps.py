"""Sweeps that run here, and what is checked before Slurm is asked. tests/slurm has the real cluster."""

import json
import shutil
from pathlib import Path

import pytest
import shardvec

SMALL = {"dim": 8, "epochs": 1, "sample": 0, "threads": 1}
PAIRS = [(f"t1w{at}", f"t{1 + at % 2}w{at + 1}", 9 - 8 * (at % 2)) for at in range(8)]


@pytest.fixture(autouse=True)
def with_no_sbatch(monkeypatch):
    Path("bin").mkdir()
    Path("bin/env").symlink_to(shutil.which("env"))
    monkeypatch.setenv("PATH", str(Path("bin").absolute()))
    monkeypatch.delenv("SHARDVEC", raising=False)


def test_a_grid_is_run_scored_and_read_back(corpus):
    done = shardvec.sweep(corpus, "runs", {"window": [2, 10]}, seeds=2, pairs=PAIRS, min_count=2, **SMALL)
    assert [(row["window"], row["seed"], row["state"]) for row in done] == [
        (window, seed, "finished") for window in (2, 10) for seed in (1, 2)
    ]
    assert shardvec.read_sweep("runs") == done and done.job is None
    assert all(row["runs/lists/pairs.csv"] > 0.7 for row in done)
    assert [shardvec.load(path).report["settings"]["min_count"] for path in done.runs(window=10)] == [2, 2]
    assert shardvec.stability(done.runs(window=2)).data["spread"] == "seeds"
    written = done.runs()[0].stat().st_mtime_ns
    assert len(shardvec.sweep(corpus, "runs", {"window": [2]}, seeds=3, min_count=2, **SMALL)) == 3
    assert done.runs()[0].stat().st_mtime_ns == written


def test_a_half_finished_folder_shows_what_waits(corpus):
    grid = {"sample": [0, 1e-2], "center": [True]}
    shardvec.sweep(corpus, "runs", grid, dim=8, epochs=1, only="sample=0,center=true,seed=1")
    sbatch = {"partition": "short", "cpus_per_task": 2, "exclusive": True, "qos": None}
    written = shardvec.sweep(corpus, "runs", grid, dim=8, epochs=1, sbatch=sbatch, no_submit=True)
    script = Path(written.data["script"]).read_text()
    assert "'--cpus-per-task=2'" in script and "'--exclusive'" in script and "qos" not in script
    assert str(shardvec.sweeps.program()) in script
    found = shardvec.read_sweep("runs")
    assert [(row["sample"], row["center"], row["state"]) for row in found] == [
        (0, True, "finished"),
        (0.01, True, "waiting"),
    ]
    with pytest.raises(ValueError, match="has finished"):
        found.runs(sample=0.01)


def test_a_failed_run_is_a_warning_and_a_row(corpus):
    with pytest.warns(shardvec.ShardvecWarning, match="train failed"):
        shardvec.sweep(corpus, "runs", {"min_count": [1, 10**9]}, **SMALL)
    assert [row["state"] for row in shardvec.read_sweep("runs")] == ["finished", "failed"]


def test_mistakes_are_found_before_any_work(corpus):
    for error, message, call in (
        (TypeError, "did you mean 'dim'", lambda: shardvec.sweep(corpus, "runs", dims=3)),
        (ValueError, "window is '0'", lambda: shardvec.sweep(corpus, "runs", {"window": [5, 0]})),
        (ValueError, "set twice", lambda: shardvec.sweep(corpus, "runs", {"dim": [5]}, dim=6)),
        (FileNotFoundError, "runs", lambda: shardvec.read_sweep("runs")),
        (ValueError, "holds no run", lambda: shardvec.read_sweep(".")),
        (ValueError, "dim is '0'", lambda: shardvec.submit(corpus, "m.svv", dim=0)),
        (ValueError, "checkpoint itself", lambda: shardvec.submit(corpus, "m.svv", checkpoint="state")),
        (FileNotFoundError, "absent", lambda: shardvec.submit(corpus, "absent/m.svv")),
        (ValueError, "shardvec-mpi", lambda: shardvec.submit(corpus, "m.svv", sbatch={"nodes": 2})),
        (ValueError, "sbatch.*No such file", lambda: shardvec.submit(corpus, "m.svv")),
    ):
        with pytest.raises(error, match="(?s)" + message):
            call()
    assert [path.name for path in Path().iterdir()] == ["bin"]


def test_a_report_s_settings_repeat_its_run(corpus):
    first = shardvec.train(corpus, dim=8, sample=0, deterministic=True, keep_words=["t1w1"], output="m.svv", epochs=2)
    written = Path("m.svv").stat().st_mtime_ns
    again = shardvec.train(corpus, **json.loads(json.dumps(first.report["settings"])))
    assert (again.vectors == first.vectors).all() and again.report["settings"]["keep_words"] == ["t1w1"]
    assert first.report["files"]["output"] == "m.svv" and Path("m.svv").stat().st_mtime_ns == written


@pytest.mark.parametrize(
    "more", [{"preset": "best", "ensemble": 2}, {"subwords": True, "buckets": 99}, {"model": "cbow"}]
)
def test_a_report_of_text_repeats_its_run_too(sentences, more):
    Path("text").write_text("".join(" ".join(words) + "\n" for words in sentences[:2000]))
    shardvec.train("text", **SMALL, **more, numbers="mask").save("m.svv")
    first = shardvec.load("m.svv")
    assert (shardvec.train("text", **first.report["settings"]).vectors == first.vectors).all()
