"""Has setuptools build the compiled parts with CMake. SHARDVEC_BUILD names a build folder to reuse."""

from __future__ import annotations

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from setuptools.command.build_py import build_py
from wheel.bdist_wheel import bdist_wheel


def cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], check=True)


class BuildWithCMake(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        folder = os.environ.get("SHARDVEC_BUILD")
        if not folder:
            folder = "build/wheel"
            settings = ["SHARDVEC_BINDINGS=ON", "SHARDVEC_TESTS=OFF", "SHARDVEC_MPI=OFF"]
            settings.append(f"SHARDVEC_PYTHON={sys.executable}")
            if (pybind11 := find_spec("pybind11")) and pybind11.origin:
                settings.append(f"pybind11_ROOT={Path(pybind11.origin).parent}")
            cmake("-S", ".", "-B", folder, *(f"-D{setting}" for setting in settings))
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or min(8, len(os.sched_getaffinity(0)))
        cmake("--build", folder, "--parallel", jobs, "--target", "shardvec_python")
        cmake("--install", folder, "--component", "wheel", "--strip", "--prefix", Path(self.build_lib).resolve())


class PlatformWheel(bdist_wheel):  # type: ignore[misc]
    def finalize_options(self) -> None:
        self.distribution.has_ext_modules = lambda: True
        super().finalize_options()
