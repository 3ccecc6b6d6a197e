"""Loads the compiled library so that it sees all the job's CPUs, and so that the importing thread keeps its own.

Told to bind threads, each copy of OpenMP takes the loading thread's CPUs for the job's, and then pins that thread. What
comes later, be it another copy or a child process, finds one place.
"""

from __future__ import annotations

import ctypes
import importlib
import os
import re
from pathlib import Path


def cpus_of_loaded_runtimes() -> set[int]:
    cpus: set[int] = set()
    for path in set(re.findall(rb"(?m) (/.*/lib[gi]?omp[^/\n]*\.so[.\d]*)$", Path("/proc/self/maps").read_bytes())):
        runtime = ctypes.CDLL(os.fsdecode(path))
        for place in range(runtime.omp_get_num_places() if hasattr(runtime, "omp_get_num_places") else 0):
            ids = (ctypes.c_int * runtime.omp_get_place_num_procs(place))()
            runtime.omp_get_place_proc_ids(place, ids)
            cpus.update(ids)
    return cpus


if os.environ.keys() & {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY"}:
    own = os.sched_getaffinity(0)
    try:
        os.sched_setaffinity(0, own | cpus_of_loaded_runtimes())
        importlib.import_module("._core", __package__)
        # LLVM's runtime looks at the CPUs only when it is first asked something.
        cpus_of_loaded_runtimes()
    finally:
        os.sched_setaffinity(0, own)
