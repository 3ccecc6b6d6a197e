import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD
from topics import SMALL, TOKENS, purity, report

PROGRAM = BUILD / "shardvec-mpi"
pytestmark = pytest.mark.skipif(
    not (PROGRAM.exists() and shutil.which("mpirun")), reason="needs shardvec-mpi and mpirun"
)

# Open MPI's names for: more ranks than cores, as root if need be, over shared memory and loopback only.
ON_THIS_MACHINE = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMP_WAIT_POLICY": "passive",
    "ASAN_OPTIONS": "detect_leaks=0",
}


def launch(*groups):
    """Each group is a number of ranks and their arguments."""
    words = [word for ranks, arguments in groups for word in (":", "-n", ranks, PROGRAM, *arguments)][1:]
    return subprocess.Popen(
        ["mpirun", *map(str, words)],
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | ON_THIS_MACHINE,
    )


def finish(process, status=0):
    try:
        errors = process.communicate(timeout=120)[1]
    finally:
        process.terminate()
    assert process.returncode == status, errors
    return errors


@pytest.fixture
def command(topic_pack):
    return ("train", topic_pack, "-o", "v.bin", "--report", "r.json", "--threads", 1, "--epochs", 3, *SMALL)


@pytest.mark.parametrize(
    ("ranks", "flags"),
    [(2, ""), (2, "--hs --negative 0"), (3, "--model cbow --hs --threads 2"), (4, "--ensemble 2 --merge-every 20000")],
)
def test_ranks_share_the_work_and_learn(command, ranks, flags):
    finish(launch((ranks, (*command, *flags.split()))))
    assert purity("v.bin") > 0.99
    assert (report()["ranks"], report()["tokens_read"]) == (ranks, 3 * TOKENS * report()["settings"]["ensemble"])
    assert report()["bytes_exchanged_per_token"] > 0


def test_ranks_resample_together(command):
    finish(launch((2, (*command, "--bootstrap"))))
    assert purity("v.bin") > 0.9


def test_one_rank_s_spent_budget_ends_training_for_all(command):
    endless = (*command, "--epochs", 100000, "--time-budget")
    assert "--time-budget allowed" in finish(launch((1, (*endless, "9h")), (1, (*endless, "0.000001s"))))
    assert 0 < report()["epochs_trained"] < 100000


def test_ranks_on_one_node_share_its_memory(command, monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "60")
    finish(launch((1, command)))
    assert "this node's 2 ranks" in finish(launch((2, command)), status=1)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
@pytest.mark.parametrize("openmp", [{}, {"OMP_PROC_BIND": "true"}])
def test_unbound_ranks_divide_the_cpus(topic_pack, monkeypatch, openmp):
    for name, value in openmp.items():
        monkeypatch.setenv(name, value)
    mask = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(mask)[:2])
    try:
        endless = ("--epochs", 100000, "--checkpoint", "state", "--checkpoint-every", "0.000001s")
        process = launch((2, ("train", topic_pack, "-o", "v.bin", *endless, *SMALL)))
    finally:
        os.sched_setaffinity(0, mask)
    try:
        assert "threads 1 on each" in next(line for line in process.stderr if "ranks" in line)
        assert any("saved" in line for line in process.stderr)
        ranks = list(map(int, Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()))
        cpus = sorted(sorted(os.sched_getaffinity(rank)) for rank in ranks)
        os.kill(ranks[0], signal.SIGUSR1)
        finish(process, status=75)
    finally:
        process.terminate()
    assert cpus == [[cpu] for cpu in sorted(mask)[:2]]


def test_a_checkpoint_resumes_on_other_ranks(shardvec, command):
    command = (*command, "--checkpoint", "state")
    finish(launch((3, (*command, "--time-limit", "0.000001s"))), status=75)
    shardvec(*command, "--time-limit", "0.000001s", status=75)
    finish(launch((1, command), (1, (*command, "--threads", 3))))
    assert (report()["resumes"], report()["tokens_read"]) == (2, 3 * TOKENS) and purity("v.bin") > 0.99


def test_members_that_train_apart_give_the_bytes_of_one_process(shardvec, command):
    command = (*command, "--deterministic", "--ensemble", 4)
    shardvec(*command)
    alone = Path("v.bin").read_bytes()
    finish(launch((3, (*command, "--checkpoint", "state", "--time-limit", "0.000001s"))), status=75)
    finish(launch((3, (*command, "--checkpoint", "state"))))
    assert Path("v.bin").read_bytes() == alone and report()["tokens_read"] == 4 * 3 * TOKENS


def test_a_signal_to_any_rank_stops_them_all_with_a_checkpoint(shardvec, command):
    process = launch((2, (*command, "--checkpoint", "state", "--epochs", 100000, "--checkpoint-every", "0.000001s")))
    assert any("saved" in line for line in process.stderr)
    ranks = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    os.kill(int(ranks[-1]), signal.SIGUSR1)
    finish(process, status=75)
    assert shardvec.json("info", "state", "--verify")["tokens_read"] > 0


def test_a_fault_on_all_ranks_gives_one_message(command):
    assert finish(launch((3, (*command, "--deterministic"))), status=2).count("error: ") == 1


def test_one_failed_rank_ends_the_job(command):
    errors = finish(launch((2, command), (1, ("train", "missing.svp", *command[2:]))), status=1)
    assert errors.count("error: ") == 1 and "rank 2: missing.svp" in errors
    assert not Path("v.bin").exists()


def test_ranks_that_disagree_are_refused(command):
    assert "the ranks see different" in finish(launch((1, command), (1, (*command, "--dim", 9))), status=1)


def test_an_mpi_that_allows_no_threads_is_refused(command, monkeypatch):
    monkeypatch.setenv("LD_PRELOAD", str(BUILD / "tests/libthreadless_mpi.so"))
    assert "MPI_THREAD_FUNNELED" in finish(launch((2, command)), status=1)


def test_tasks_that_mpi_has_not_joined_do_not_each_train_alone(command, monkeypatch):
    monkeypatch.setenv("SLURM_STEP_NUM_TASKS", "4")
    assert "SLURM_MPI_TYPE" in finish(launch((1, command)), status=1)
