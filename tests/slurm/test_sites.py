"""The scripts where the site, or the job that submits them, has settings of its own."""

import json
import os
import shlex
import shutil
from pathlib import Path

import pytest

AWKWARD = """100%j "a" #b"""


@pytest.fixture(autouse=True)
def corpus(slurm):
    Path("a.txt").write_text("one two three four\n" * 50)
    slurm("shardvec", "pack", "a.txt", "-o", "corpus.svp")


def shape(report):
    made = json.loads(Path(report).read_text())
    return made["ranks"], made["settings"]["threads"]


def train(slurm, *options):
    return ["sbatch", "--parsable", *options, slurm.scripts / "train.sbatch", "corpus.svp", "v.bin", "--dim=4"]


def from_another_job(slurm, command):
    """From a step that is bound to one of its job's two CPUs, and asked for memory by the CPU."""
    step = ["srun", "--ntasks=1", "--cpu-bind=map_cpu:0", "env", "SLURM_NTASKS=2", "SLURM_NPROCS=2"]
    return slurm("salloc", "--ntasks=2", "--mem-per-cpu=1", *step, *command)


def stand_in(slurm, program, script):
    """Returns a PATH on which `program` is this script. There, $real is the program itself."""
    real = shutil.which(program, path=slurm.environment["PATH"])
    file = Path("bin", program)
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"#!/bin/bash\nreal={shlex.quote(real)}\n{script}\n")
    file.chmod(0o755)
    return f"{file.parent.resolve()}{os.pathsep}{slurm.environment['PATH']}"


def test_training_takes_nothing_from_the_job_that_submitted_it(slurm):
    slurm.expect(from_another_job(slurm, train(slurm, "--cpus-per-task=2", "--mem=1G")))
    assert shape("v.bin.report.json") == (1, 2)


def test_tasks_are_counted_where_slurm_leaves_that_undone(slurm):
    if not slurm.has_mpi:
        pytest.skip("built without MPI")
    script = shlex.join(["bash", *map(str, train(slurm)[2:])])
    options = ["--ntasks-per-node=2", "--cpus-per-task=1"]
    slurm.expect(slurm.submit(*options, "--wrap", f"unset SLURM_NTASKS SLURM_NPROCS; exec {script}"))
    assert shape("v.bin.report.json") == (2, 1)


def test_memory_can_be_asked_for_by_the_cpu(slurm):
    for script in slurm.scripts.glob("*.sbatch"):
        slurm("sbatch", "--test-only", "--cpus-per-task=1", "--mem-per-cpu=1G", script)


def test_a_pipeline_keeps_its_chain_and_its_memory(slurm):
    first, second = (slurm.submit("--hold", "--wrap=true") for _ in range(2))
    common, last = f"-c1\n--dependency=afterok:{first}", f"-d afterany:{second} --mem-per-cpu=3G"
    job = slurm(slurm.scripts / "pipeline.sh", "--sbatch", common, "--train-sbatch", last, "out", "a.txt")
    pack = int(job) - 1
    queue = slurm("squeue", "--noheader", "--format=%m %E", "--sort=i", f"--jobs={pack},{job}")
    assert queue.replace("(unfulfilled)", "").splitlines() == [
        f"16G afterok:{first}",
        f"3G afterok:{pack},afterany:{second}",
    ]


def test_a_pipeline_keeps_its_logs_and_its_environment(slurm):
    options = ["--sbatch", "-c1 --mem=1G", "--train-sbatch", "--mem-per-cpu=1G", "--train", "--dim=4"]
    job = slurm(slurm.scripts / "pipeline.sh", *options, AWKWARD, "a.txt", SBATCH_EXPORT="NONE")
    slurm.expect(job)
    assert "wrote" in Path(AWKWARD, f"train-{job}.log").read_text()


def test_a_pipeline_stays_on_the_cluster_that_took_its_first_job(slurm):
    stand_in(slurm, "scancel", 'echo "$@" >cancelled')
    path = stand_in(slurm, "sbatch", '[[ $* != *afterok* ]] || { echo "$@" >refused; exit 1; }; echo "7;east"')
    slurm(slurm.scripts / "pipeline.sh", "out", "a.txt", status=2, PATH=path)
    assert {"--dependency=afterok:7", "--clusters=east"} <= set(Path("refused").read_text().split())
    assert Path("cancelled").read_text() == "--clusters=east 7\n"


@pytest.mark.parametrize("arguments", [["back\\slash", "a.txt"], ["out", "a.txt", "two\nlines.txt"]])
def test_a_pipeline_refuses_names_that_it_cannot_pass_on(slurm, arguments):
    Path("two\nlines.txt").write_text("one two\n")
    slurm(slurm.scripts / "pipeline.sh", "--sbatch", "-c1", *arguments, status=2)
    assert not Path(arguments[0]).exists()


def test_a_pipeline_takes_no_memory_limit_from_the_job_that_submitted_it(slurm):
    path = stand_in(slurm, "shardvec", 'echo "${SLURM_MEM_PER_CPU-}" >"$1.limit"; exec "$real" "$@"')
    command = [slurm.scripts / "pipeline.sh", "--sbatch", "-c1 --mem=1G", "--train", "--dim=4", "out", "a.txt"]
    slurm.expect(from_another_job(slurm, ["env", f"PATH={path}", *command]))
    assert Path("pack.limit").read_text() == Path("train.limit").read_text() == "\n"


def sweep(*options, folder="runs"):
    return ["shardvec", "sweep", "corpus.svp", "-o", folder, "--set=dim=4", "--slurm", *options]


def test_a_sweep_with_more_runs_than_an_array_has_tasks(slurm):
    slurm.expect(slurm(*sweep("--seeds=7", "--sbatch=cpus-per-task=1")))
    assert len(list(Path("runs").glob("seed=*/vectors.bin"))) == 7
    assert sorted(log.read_text().count(": seed=") for log in Path("runs/logs").iterdir()) == [2, 2, 3]


def test_a_sweep_takes_nothing_from_the_job_that_submitted_it(slurm):
    slurm.expect(from_another_job(slurm, sweep("--sbatch=cpus-per-task=2")))
    assert shape("runs/seed=1/report.json") == (1, 2)


def test_a_sweep_keeps_its_logs_its_options_and_its_environment(slurm):
    command = sweep("--sbatch=cpus-per-task=1", "--sbatch=partition=main", "--sbatch=mem-per-cpu=1G", folder=AWKWARD)
    path = stand_in(slurm, "srun", 'touch started; exec "$real" "$@"')
    job = slurm(*command, SBATCH_EXPORT="NONE", SBATCH_PARTITION="another", PATH=path)
    slurm.expect(job)
    assert "run 1 of 1" in Path(AWKWARD, f"logs/{job}_0.log").read_text() and Path("started").exists()


@pytest.mark.parametrize("comment", [AWKWARD, "it's $HOME", "a\\", "a\\' --job-name=other '"])
def test_a_sweep_option_stays_one_option(slurm, comment):
    script = slurm(*sweep("--no-submit", "--sbatch=cpus-per-task=1", f"--sbatch=comment={comment}"))
    job = slurm.submit("--hold", script)
    assert slurm("squeue", "--noheader", "--format=%j:%k", "--jobs", job) == f"shardvec-sweep:{comment}"


def test_a_sweep_reads_what_another_site_answers(slurm):
    stand_in(slurm, "scontrol", "echo 'MaxArraySize = 50'; echo 'SchedulerParameters = bf_window=9,max_array_tasks=4'")
    assert slurm(*sweep("--seeds=9"), PATH=stand_in(slurm, "sbatch", 'echo "7;east"')) == "7"
    assert "--array=0-3\n" in Path("runs/sweep.sbatch").read_text()
