import csv
import json
import os
import random
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from nodes import age, node

SWEEP = ["sweep", "corpus.svp", "-o", "runs", "--set", "sample=0", "--threads", "1"]
SMALL = [*SWEEP, "--set", "dim=8", "--set", "epochs=1"]
ENDLESS = [*SWEEP, "--set", "epochs=100000", "--set", "checkpoint-every=0.1s"]


@pytest.fixture(autouse=True)
def corpus(shardvec, in_scratch_folder):
    draw = random.Random(1)
    lines = (" ".join(f"{topic}{draw.randrange(10)}" for _ in range(10)) for topic in "abc" * 300)
    shardvec("pack", "-", "-o", "corpus.svp", "--tokenizer", "whitespace", stdin="\n".join(lines))
    Path("rated.tsv").write_text("".join(f"a{n}\t{t}{n + 1}\t{r}\n" for n in range(8) for t, r in (("a", 9), ("b", 1))))
    Path("questions.txt").write_text(": all\na0 a1 b0 b1\nb2 b3 c2 c3\n")


def report(run):
    return json.loads(Path("runs", run, "report.json").read_text())


def states(result):
    return {run["name"]: run["state"] for run in result["runs"]}


def test_each_run_has_its_settings_and_scores(shardvec):
    sets = ["--pairs", "rated.tsv", "--analogies", "questions.txt"]
    sweep = [*SMALL, "--vary", "window=1,3", "--seeds", 2, "--bootstrap", *sets]
    runs = shardvec.json(*sweep)["runs"]
    assert [run["settings"] for run in runs] == [{"window": w, "seed": s} for w in (1, 3) for s in (1, 2)]
    rows = list(csv.DictReader(shardvec(*sweep, "--csv").stdout.splitlines()))
    assert len(rows) == 4
    for run, row in zip(runs, rows):
        made = report(run["name"])
        assert made["settings"].items() >= {**run["settings"], "dim": 8, "bootstrap": True}.items()
        scores = shardvec.json("eval", run["vectors"], *sets)
        assert run["pairs"] == scores["pairs"]
        assert float(row["rated.tsv"]) == pytest.approx(scores["pairs"][0]["spearman"], abs=1e-6)
        assert float(row["questions.txt"]) == pytest.approx(scores["analogies"][0]["accuracy"], abs=1e-6)
        assert run["loss"] == made["loss"][-1] == pytest.approx(float(row["loss"]), abs=1e-6)
        assert (int(row["window"]), row["state"]) == (run["settings"]["window"], "finished")


def test_finished_runs_are_kept_when_the_grid_or_the_scoring_grows(shardvec):
    shardvec(*SMALL)
    written = Path("runs/seed=1/vectors.bin").stat().st_mtime_ns
    assert states(shardvec.json(*SMALL, "--seeds", 2, "--collect")) == {"seed=1": "finished", "seed=2": "waiting"}
    table = shardvec(*SMALL, "--seeds", 2, "--pairs", "rated.tsv").stdout
    assert table.count("finished") == 2
    assert "rated.tsv" in table
    before = shardvec.json(*SMALL, "--pairs", "rated.tsv")["runs"][0]["pairs"][0]["spearman"]
    Path("rated.tsv").write_text(Path("rated.tsv").read_text().replace("\t9", "\t0"))
    assert shardvec.json(*SMALL, "--pairs", "rated.tsv")["runs"][0]["pairs"][0]["spearman"] == pytest.approx(-before)
    assert Path("runs/seed=1/vectors.bin").stat().st_mtime_ns == written


def test_a_failed_run_spares_the_others_and_is_repeated(shardvec):
    Path("runs/seed=1/vectors.bin").mkdir(parents=True)
    result = shardvec.json(*SMALL, "--seeds", 2, status=1)
    assert states(result) == {"seed=1": "failed", "seed=2": "finished"}
    assert "vectors.bin" in result["runs"][0]["error"]
    Path("runs/seed=1/vectors.bin").rmdir()
    assert set(states(shardvec.json(*SMALL, "--seeds", 2)).values()) == {"finished"}


def test_a_folder_of_other_work_is_refused(shardvec):
    shardvec(*SMALL)
    assert "--window=2" in shardvec(*SMALL, "--set", "window=2", status=1).stderr
    shardvec("pack", "-", "-o", "corpus.svp", stdin="another corpus")
    assert "corpus_checksum" in shardvec(*SMALL, status=1).stderr


def test_runs_share_no_file(shardvec):
    result = shardvec.json(*SMALL, "--seeds", 2, "--set", "ensemble=3", "--set", "save-counts=counts.txt")
    assert list(states(result)) == ["seed=1", "seed=2"]
    assert len(list(Path("runs").glob("*/counts.txt"))) == 2


def test_a_flag_can_be_varied(shardvec):
    shardvec(*SMALL, "--vary", "hs=true,false")
    assert [report(f"hs={value},seed=1")["settings"]["hs"] for value in ("true", "false")] == [True, False]


def test_a_flag_that_is_off_overrules_the_preset(shardvec):
    shardvec(*SMALL, "--set", "preset=fast", "--vary", "center=true,false")
    shardvec(*SMALL, "--set", "preset=fast", "--set", "no-center")
    runs = ("center=true,seed=1", "center=false,seed=1", "seed=1")
    assert [report(run)["settings"]["center"] for run in runs] == [True, False, False]
    assert "holds a run" in shardvec(*SMALL, "--set", "preset=fast", status=1).stderr


def test_a_run_that_recorded_no_such_flag_is_kept_only_if_it_was_off(shardvec):
    fast = (*SMALL, "--set", "preset=fast")
    shardvec(*fast)
    assert "1 of 1 runs" in shardvec(*fast, "--set", "hs=false").stderr
    assert "holds a run" in shardvec(*fast, "--set", "center=false", status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--vary", "windw=1,2"], "did you mean --window"),
        (["--vary", "window=1,wide"], "'wide'"),
        (["--vary", "window"], "has no values"),
        (["--vary", "window=2,2"], "twice"),
        (["--vary", "dim=2,4"], "set twice"),
        (["--set", "output=x"], "cannot set"),
        (["--vary", "seed=4,5", "--seeds", "2"], "both choose the seed"),
        (["--vary", "negative=5,0"], "negative=0: --negative is 0"),
        (["--only", "seed=9"], "no run named"),
        (["--sbatch", "time=5"], "add --slurm"),
        (["--slurm", "--no-submit", "--sbatch=-pshort"], "long option"),
        (["--slurm", "--no-submit", "--sbatch=--"], "long option"),
        (["--slurm", "--no-submit", "--sbatch=comment=a\nb"], "on one line"),
        (["--slurm", "--no-submit", "-o", "runs/a\rb"], "line break"),
        (["--slurm", "--no-submit", "-o", "runs/a\nb"], "line break"),
        (["--slurm", "--no-submit", "-o", "runs/a\\b"], "backslash"),
    ],
)
def test_mistakes_are_refused_before_any_run(shardvec, arguments, message):
    assert message in shardvec(*SMALL, *arguments, status=2).stderr
    assert not Path("runs").exists()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def at_work(shardvec, *command, env=None, until="saved"):
    """A sweep whose first run has logged a word, and the process number of that run."""
    log = Path("runs/seed=1/log.txt")
    with shardvec.start(*command, stdout=subprocess.DEVNULL, env=env) as sweep:
        try:
            wait_until(lambda: log.exists() and until in log.read_text())
            yield sweep, int(Path(f"/proc/{sweep.pid}/task/{sweep.pid}/children").read_text())
        finally:
            sweep.kill()


def has_ended(process):
    try:
        return ") Z " in Path(f"/proc/{process}/stat").read_text()
    except OSError:
        return True


def test_a_signal_stops_the_run_with_a_checkpoint(shardvec):
    with at_work(shardvec, *ENDLESS, "--seeds", 2) as (sweep, _):
        assert "another job" in shardvec(*ENDLESS).stderr
        sweep.terminate()
        assert sweep.wait(timeout=60) == 75
    assert states(shardvec.json(*ENDLESS, "--seeds", 2, "--collect")) == {"seed=1": "started", "seed=2": "waiting"}


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGHUP])
def test_a_killed_sweep_takes_its_run_with_it(shardvec, how):
    with at_work(shardvec, *ENDLESS) as (sweep, child):
        sweep.send_signal(how)
        wait_until(lambda: has_ended(child))
    with at_work(shardvec, *ENDLESS, until="resuming") as (again, _):
        assert again.poll() is None


@pytest.mark.parametrize("locks", ["absent", "local"])
def test_sweeps_on_several_nodes_train_each_run_once(shardvec, locks):
    command = [*SMALL, "--seeds", 6]
    sweeps = [shardvec.start(*command, stdout=subprocess.DEVNULL, env=node(name, locks)) for name in "abc"]
    logs = [sweep.communicate()[1] for sweep in sweeps]
    assert [sweep.returncode for sweep in sweeps] == [0] * 3, logs
    assert set(states(shardvec.json(*command, "--collect")).values()) == {"finished"}
    assert [log.read_text().count(" trained ") for log in Path("runs").glob("*/log.txt")] == [1] * 6


def test_a_stalled_sweep_leaves_its_run_to_the_one_that_took_it(shardvec):
    with at_work(shardvec, *ENDLESS, env=node("a")) as (stalled, child):
        for process in (stalled.pid, child):
            os.kill(process, signal.SIGSTOP)
        os.waitpid(stalled.pid, os.WUNTRACED)
        age(Path("runs").rglob("lock.held/*"), 3600)
        with at_work(shardvec, *ENDLESS, env=node("b"), until="resuming"):
            os.kill(stalled.pid, signal.SIGCONT)
            # The sweep may have ended its child already.
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGCONT)
            assert "left to that one" in stalled.stderr.read() and stalled.wait() == 0
            assert states(shardvec.json(*ENDLESS, "--collect")) == {"seed=1": "started"}


def test_a_run_can_be_quiet_or_verbose(shardvec):
    shardvec(*SMALL, "--vary", "quiet=true,false")
    shardvec(*SMALL, "--set", "verbose")
    quiet, plain, verbose = (
        len(Path("runs", run, "log.txt").read_text().splitlines())
        for run in ("quiet=true,seed=1", "quiet=false,seed=1", "seed=1")
    )
    assert quiet < plain < verbose


def test_a_run_is_recorded_as_earlier_releases_expect(shardvec):
    shardvec(*SMALL, "--bootstrap")
    recipe = json.loads(Path("runs/seed=1/settings.json").read_text())
    assert list(recipe) == ["corpus_checksum", "arguments"]
    assert recipe["arguments"] == ["--bootstrap", "--dim=8", "--epochs=1", "--sample=0", "--seed=1"]


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
def test_openmp_binding_leaves_a_run_all_the_cpus(shardvec):
    arguments = ["sweep", "corpus.svp", "-o", "runs", "--set", "epochs=1", "--only"]
    shardvec(*arguments, "seed=1")
    shardvec(*arguments, "seed=2", "--seeds", 2, env={**os.environ, "OMP_PROC_BIND": "true"})
    assert report("seed=2")["settings"]["threads"] == report("seed=1")["settings"]["threads"]


def test_the_array_holds_only_unfinished_runs(shardvec):
    shardvec(*SMALL)
    result = shardvec.json(*SMALL, "--seeds", 3, "--slurm", "--no-submit", "--sbatch", "mem-per-cpu=1G")
    assert (result["tasks"], result["job"]) == (["seed=2", "seed=3"], None)
    script = Path(result["script"]).read_text()
    assert "--array=0-1\n" in script
    assert "--mem=" not in script


@pytest.mark.parametrize(("flags", "last"), [([], 1000), (["--max-tasks", 7], 6)])
def test_the_array_is_no_larger_than_sites_allow(shardvec, flags, last):
    result = shardvec.json(*SMALL, "--seeds", 1500, "--slurm", "--no-submit", *flags)
    assert len(result["tasks"]) == 1500 and f"--array=0-{last}\n" in Path(result["script"]).read_text()


def test_a_sweep_keeps_the_default_preset_that_it_began_with(shardvec):
    shardvec(*SMALL)
    first = Path("runs/seed=1/report.json")
    first.write_text(first.read_text().replace('"balanced"', '"classic"'))
    shardvec(*SMALL, "--seeds", 2)
    shardvec(*SMALL, "--vary", "preset=fast")
    presets = [
        json.loads(Path("runs", run, "report.json").read_text())["settings"]["preset"]
        for run in ("seed=2", "preset=fast,seed=1")
    ]
    assert presets == ["classic", "fast"]
