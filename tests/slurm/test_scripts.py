"""The shipped scripts, unedited, on real Slurm."""

import json
import random
from pathlib import Path

import pytest

TOKENS = 60000
EPOCHS = 20
SMALL = ["--preset=classic", "--dim=32", "--sample=0"]


@pytest.fixture(autouse=True)
def corpus(slurm):
    draw = random.Random(1)
    for topic in "abc":
        lines = (" ".join(topic + draw.choice("abcdefghij") for _ in range(10)) for _ in range(TOKENS // 30))
        Path(f"{topic}.txt").write_text("\n".join(lines) + "\n")
    slurm("shardvec", "pack", "a.txt", "b.txt", "c.txt", "-o", "corpus.svp")


def check_trained(slurm, vectors, epochs, report=None):
    made = json.loads(Path(report or f"{vectors}.report.json").read_text())
    assert made["tokens_read"] == epochs * TOKENS
    Path("rated.tsv").write_text("".join(f"aa\t{t}{w}\t{int(t == 'a')}\n" for t in "ab" for w in "bcdef"))
    # With five pairs of each rating, a perfect ranking gives 0.87.
    assert json.loads(slurm("shardvec", "eval", vectors, "--pairs=rated.tsv", "--json"))["pairs"][0]["spearman"] > 0.8
    return made


def pipeline(slurm, *arguments, **keywords):
    options = ["--sbatch", "--partition=main --cpus-per-task=1", "--train", " ".join(SMALL)]
    return slurm(slurm.scripts / "pipeline.sh", *options, *arguments, **keywords)


def test_pipeline_of_one_input(slurm):
    slurm.expect(pipeline(slurm, "--train-sbatch", "--cpus-per-task=2", "out", "?.txt", OMP_NUM_THREADS="1"))
    assert check_trained(slurm, "out/vectors.bin", 5)["settings"]["threads"] == 2


def test_a_sweep_s_task_uses_its_whole_allocation_and_its_flags(slurm):
    sweep = ["sweep", "corpus.svp", "-o", "runs", "--set=dim=8", "--set=preset=fast", "--set=center=false"]
    slurm.expect(slurm("shardvec", *sweep, "--slurm", "--sbatch=cpus-per-task=2", OMP_NUM_THREADS="1"))
    settings = json.loads(Path("runs/seed=1/report.json").read_text())["settings"]
    assert (settings["threads"], settings["center"]) == (2, False)


def test_pipeline_with_more_inputs_than_an_array_has_tasks(slurm):
    slurm.expect(pipeline(slurm, "out", "a.txt", "b.txt", "c.txt"))
    assert slurm("shardvec", "unpack", "out/corpus.svp") == slurm("shardvec", "unpack", "corpus.svp")
    assert check_trained(slurm, "out/vectors.bin", 5)["settings"]["threads"] == 1


def test_pipeline_drops_duplicates_across_its_inputs(slurm):
    Path("again.txt").write_text(Path("a.txt").read_text())
    slurm.expect(pipeline(slurm, "--pack", "--dedup", "out", "a.txt", "b.txt", "c.txt", "again.txt"))
    check_trained(slurm, "out/vectors.bin", 5)


def test_a_failed_part_cancels_the_rest(slurm):
    Path("b.txt").write_bytes(b"\x1f\x8b\x08\x00cut short")
    slurm.expect(pipeline(slurm, "out", "a.txt", "b.txt"), "CANCELLED")
    assert not Path("out/corpus.svp").exists()


@pytest.mark.parametrize(
    "arguments",
    [["out", "missing.txt"], ["--train", "--dims=3", "out", "a.txt"], ["--train-sbatch", "-p no", "o", "a.txt"]],
)
def test_a_mistake_leaves_nothing_queued(slurm, arguments):
    pipeline(slurm, *arguments, status=2)
    assert slurm("squeue", "--noheader", "--states=pending,running") == ""


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_signalled_job_requeues_and_finishes(slurm, ranks):
    if ranks > 1 and not slurm.has_mpi:
        pytest.skip("built without MPI")
    shape = [f"--ntasks={ranks}", "--cpus-per-task=1"]
    settings = [*SMALL, f"--epochs={EPOCHS}", "--checkpoint-every=0.000001s"]
    variables = {"SHARDVEC_STAGE": "local", **slurm.pausing_after("checkpoint.svc")}
    job = slurm.submit(*shape, slurm.scripts / "train.sbatch", "corpus.svp", "v.bin", *settings, **variables)
    slurm.signal_paused("--batch", job)
    slurm.release_requeued(job)
    slurm.expect(job)

    report = check_trained(slurm, "v.bin", EPOCHS)
    assert (report["resumes"], report["ranks"]) == (1, ranks)
    assert "local/" in report["corpus"]["file"]
    assert list(Path("local").iterdir()) == []


def test_a_cancelled_job_stays_cancelled(slurm):
    settings = [*SMALL, "--epochs=100000", "--checkpoint-every=0.000001s"]
    job = slurm.submit("--cpus-per-task=1", slurm.scripts / "train.sbatch", "corpus.svp", "v.bin", *settings)
    slurm.wait_until(Path("v.bin.checkpoint/checkpoint.svc").exists)
    slurm("scancel", job)
    slurm.expect(job, "CANCELLED")


def test_sweep_as_an_array_with_a_requeued_task(slurm):
    settings = ["--set=dim=32", "--set=sample=0", "--set=checkpoint-every=0.000001s", f"--vary=epochs=5,{EPOCHS}"]
    sweep = ["shardvec", "sweep", "corpus.svp", "-o", "runs", *settings, "--slurm", "--sbatch=cpus-per-task=1"]
    job = slurm(*sweep, **slurm.pausing_after(f"epochs={EPOCHS},seed=1/checkpoint/checkpoint.svc"))
    slurm.signal_paused(f"{job}_1")
    slurm.release_requeued(f"{job}_1")
    slurm.expect(job)

    runs = json.loads(slurm(*sweep, "--json"))["runs"]
    assert [run["state"] for run in runs] == ["finished"] * 2
    reports = [
        check_trained(slurm, run["vectors"], run["settings"]["epochs"], f"runs/{run['name']}/report.json")
        for run in runs
    ]
    assert [report["resumes"] for report in reports] == [0, 1]
