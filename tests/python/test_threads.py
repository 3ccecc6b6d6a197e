"""OpenMP's variables, which only a new process reads."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CPUS = sorted(os.sched_getaffinity(0))[:2]
BINDINGS = [{"OMP_PROC_BIND": "true"}, {"OMP_PLACES": "threads"}]
pytestmark = pytest.mark.skipif(len(CPUS) < 2, reason="needs two CPUs")


def python(variables, *arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OMP_")} | variables
    command = ["taskset", "-c", ",".join(map(str, CPUS)), sys.executable, *map(str, arguments)]
    return json.loads(subprocess.check_output(command, env=environment))


def trained(corpus, variables, first="pass", **settings):
    """The threads and CPUs of a run, and whether the caller's CPUs are as they were before the import."""
    script = f"""import ctypes, json, os
{first}
before = os.sched_getaffinity(0)
import shardvec
used = shardvec.train({str(corpus.path)!r}, dim=8, epochs=1, sample=0, **{settings}).report["hardware"]
print(json.dumps([used["threads"], used["cpus"], os.sched_getaffinity(0) == before]))"""
    return python(variables, "-c", script)


@pytest.mark.parametrize("variables", BINDINGS)
def test_binding_leaves_the_command_and_the_package_all_the_cpus(corpus, variables):
    train = ("train", corpus.path, "-o", "v.bin", "--dim=8", "--epochs=1", "--json")
    assert python(variables, "-m", "shardvec", *train)["hardware"]["threads"] == 2
    assert trained(corpus, variables) == [2, 2, True]


@pytest.mark.parametrize("variables", BINDINGS)
def test_another_package_s_openmp_may_come_first(corpus, variables):
    # Wheels carry their own copy, under a name of its own.
    system = subprocess.check_output(["cc", "-print-file-name=libgomp.so.1"], text=True).strip()
    copy = Path(shutil.copy(system, "libgomp-other.so.1")).absolute()
    copy.write_bytes(copy.read_bytes().replace(b"libgomp.so.1\0", b"libgomp.so.7\0"))
    first = f"ctypes.CDLL({str(copy)!r}); assert len(os.sched_getaffinity(0)) == 1"
    assert trained(corpus, variables, first) == [2, 2, True]


def test_omp_num_threads_holds_unless_threads_are_given(corpus):
    assert trained(corpus, {"OMP_NUM_THREADS": "1"})[0] == 1
    assert trained(corpus, {"OMP_NUM_THREADS": "1"}, threads=2)[0] == 2
