"""Has setuptools build the compiled parts with CMake. SHARDVEC_BUILD names a build folder to reuse."""

from __future__ import annotations

import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from setuptools.command.build_py import build_py
from wheel.bdist_wheel import bdist_wheel

SYSTEM_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so")


def cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], check=True)


def output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def licences_of(file: Path) -> list[Path]:
    """From the package that installed it: pip's, conda's, Debian's or RPM's."""
    for inner, root in zip(file.parents, file.parents[1:]):
        if found := list(root.glob(f"{inner.name}-*.dist-info/**/LICENSE*")):
            return found
        for record in root.glob("conda-meta/*.json"):
            package = json.loads(record.read_text())
            if str(file.relative_to(root)) in package["files"]:
                return list(Path(package.get("extracted_package_dir", ""), "info/licenses").rglob("*"))
    with suppress(OSError, subprocess.CalledProcessError):
        name = output("dpkg-query", "--search", f"*/{file.parent.name}/{file.name}").split(":")[0]
        notice = Path("/usr/share/doc", name, "copyright")
        return [notice, *map(Path, re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text("latin-1")))]
    with suppress(OSError, subprocess.CalledProcessError):
        return [*map(Path, output("rpm", "--query", "--licensefiles", "--file", file).splitlines())]
    return []


def copy_licences(file: Path, notices: Path) -> None:
    notices.mkdir(parents=True)
    for licence in filter(Path.is_file, licences_of(file)):
        shutil.copyfile(licence, notices / licence.name)
    if not any(notices.iterdir()):
        (notices / "MISSING").write_text(f"Add the licence of {notices.name} before passing this wheel on.\n")


def copy_licences_of_headers(build: Path, package: Path) -> None:
    """These libraries are compiled in, so only CMake knows where they came from."""
    cache = (build / "CMakeCache.txt").read_text()
    for name, folder in re.findall(r"(?m)^(Boost|Eigen3|nlohmann_json|pybind11)_DIR:\w+=(.*)", cache):
        copy_licences(Path(folder, f"{name}Config.cmake").resolve(), package / "lib/licences" / name)


def bundle_libraries(built: Path, package: Path) -> None:
    """Each is renamed by its content, or the loader would give it to any other module that asks for its usual name."""
    if not shutil.which("patchelf"):
        raise SystemExit("a wheel needs patchelf; install it with ./run build, apt or conda")
    parts = [path.name for path in (built / "shardvec", *built.glob("_core*.so"))]
    found = re.findall(r"(\S+) => (/.*) \(", output("ldd", *(built / part for part in parts)))
    shutil.rmtree(folder := package / "lib", ignore_errors=True)
    renamed = {}
    for name, library in {name: Path(path).resolve() for name, path in found if not SYSTEM_LIBRARY.match(name)}.items():
        renamed[name] = name.replace(".so", f"-{hashlib.sha256(library.read_bytes()).hexdigest()[:8]}.so", 1)
        copy_licences(library, folder / "licences" / name.split(".so")[0])
        output("patchelf", "--set-soname", renamed[name], shutil.copyfile(library, folder / renamed[name]))
    for file in (*(package / part for part in parts), *folder.glob("*.so*")):
        for name in renamed.keys() & output("patchelf", "--print-needed", file).split():
            output("patchelf", "--replace-needed", name, renamed[name], file)
        output("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN" if file.parent == folder else "$ORIGIN/lib", file)


class BuildWithCMake(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        folder = os.environ.get("SHARDVEC_BUILD")
        if not folder:
            folder = "build-wheel"
            settings = ["SHARDVEC_BINDINGS=ON", "SHARDVEC_TESTS=OFF", "SHARDVEC_MPI=OFF"]
            settings.append(f"SHARDVEC_PYTHON={sys.executable}")
            if (pybind11 := find_spec("pybind11")) and pybind11.origin:
                settings.append(f"pybind11_ROOT={Path(pybind11.origin).parent}")
            cmake("-S", ".", "-B", folder, *(f"-D{setting}" for setting in settings))
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or min(8, len(os.sched_getaffinity(0)))
        cmake("--build", folder, "--parallel", jobs, "--target", "shardvec_python")
        package = Path(self.build_lib, "shardvec").resolve()
        cmake("--install", folder, "--component", "wheel", "--strip", "--prefix", package.parent)
        # Under conda, the environment supplies the libraries.
        if "CONDA_BUILD" not in os.environ:
            bundle_libraries(Path(folder, "python/shardvec"), package)
            copy_licences_of_headers(Path(folder), package)
        script = Path(__file__).with_name("write_stubs.py")
        subprocess.run([sys.executable, "-B", script, package.parent], check=True)


class PlatformWheel(bdist_wheel):  # type: ignore[misc]
    def finalize_options(self) -> None:
        self.distribution.has_ext_modules = lambda: True
        super().finalize_options()

    def get_tag(self) -> tuple[str, str, str]:
        """With a manylinux tag, pip refuses a system that is too old for the wheel."""
        python, abi, system = super().get_tag()
        library, version = platform.libc_ver()
        # Another compiler's C++ library may be newer than any system of this age has.
        compiler = Path(shutil.which(os.environ.get("CXX", "c++")) or "").resolve()
        if library == "glibc" and compiler.parent == Path("/usr/bin") and system.startswith("linux_"):
            system = system.replace("linux", "manylinux_" + version.replace(".", "_"))
        return python, abi, system
