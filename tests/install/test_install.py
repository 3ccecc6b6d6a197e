"""What `cmake --install` and CPack deliver, used from outside the checkout."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SHARDVEC_BUILD", ROOT / "build")).resolve()


def slow(test):
    """It builds again, so it is a test only when asked for."""
    test.__test__ = bool(os.environ.get("SHARDVEC_TEST_CLONES"))
    return test


def run(*command, **keywords):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **keywords)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(autouse=True)
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text(run("awk", "-f", ROOT / "docs/demo/sentences.awk"))


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def check_program(prefix):
    program = prefix / "bin/shardvec"
    run(program, "pack", "text.txt", "-o", "corpus.svp")
    run(program, "train", "corpus.svp", "-o", "vectors.bin", "--dim=32", "--sample=1e-3")
    assert "cello" in run(program, "similar", "vectors.bin", "violin", "--top=12")


def check_example(*options):
    shutil.copytree(ROOT / "docs/example", "example")
    run("cmake", "-S", "example", "-B", "built", *options)
    run("cmake", "--build", "built", "--parallel", min(8, len(os.sched_getaffinity(0))))
    assert set(run("built/example", "text.txt", "violin").split()) & {"cello", "flute", "harp", "piano", "oboe"}


def test_installed_files(prefix):
    check_program(prefix)
    assert {file.name for file in (prefix / "bin").iterdir()} == {file.name for file in BUILD.glob("shardvec*")} & {
        "shardvec",
        "shardvec-mpi",
    }
    assert sorted(os.listdir(prefix / "include/shardvec")) == sorted(os.listdir(ROOT / "include/shardvec"))
    assert "--window" in (prefix / "share/man/man1/shardvec-train.1").read_text().replace("\\", "")
    run("bash", "-n", prefix / "share/bash-completion/completions/shardvec")
    assert "usage" in run(prefix / "share/shardvec/slurm/pipeline.sh", "--help")


def test_the_word2vec_link(prefix):
    run(prefix / "libexec/shardvec/word2vec", "-train", "text.txt", "-output", "old.txt", "-size", "8", "-iter", "1")
    assert Path("old.txt").read_text().splitlines()[1].startswith("</s> ")


@pytest.mark.skipif(not shutil.which("modulecmd"), reason="Environment Modules is not installed")
def test_the_module_file(prefix):
    script = 'eval "$(modulecmd bash load shardvec)"; command -v shardvec; echo "$SHARDVEC_SLURM"'
    found = run("bash", "-c", script, env={**os.environ, "MODULEPATH": str(prefix / "share/modulefiles")})
    assert found.splitlines() == [str(prefix / "bin/shardvec"), str(prefix / "share/shardvec/slurm")]


def test_find_package(prefix):
    check_example(f"-DCMAKE_PREFIX_PATH={prefix}")


def test_the_tarball():
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "TGZ", "-B", Path.cwd())
    (tarball,) = Path().glob("*.tar.gz")
    run("tar", "xf", tarball)
    check_program(Path(tarball.name.removesuffix(".tar.gz")).absolute())


def test_the_portable_program_loads_nothing_from_outside():
    run(ROOT / "src/install/portable.sh", BUILD / "shardvec", "first")
    folder = Path("first").rename("moved here").absolute()
    assert sum(file.stat().st_size for file in folder.rglob("*")) < 60e6
    Path("link").symlink_to(folder / "shardvec")
    run("./link", "pack", "text.txt", "-o", "corpus.svp")
    sweep = ("sweep", "corpus.svp", "-o", "runs", "--vary", "dim=8", "--set", "epochs=1")
    run("./link", *sweep, env={"PATH": os.defpath, "LD_DEBUG": "files", "LD_DEBUG_OUTPUT": "loaded"})
    assert len(list(Path("runs").glob("*/vectors.bin"))) == 1
    logs = [log.read_text() for log in Path().glob("loaded.*")]
    ours = [log[log.index("file=" + str(folder)) :] for log in logs if "file=" + str(folder) in log]
    loaded = {line.split("calling init: ")[1] for log in ours for line in log.splitlines() if "calling init: " in line}
    assert len(ours) == 2 and {Path(name).parent for name in loaded} == {folder / "lib"}


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="dpkg-dev is not installed")
def test_the_deb():
    if ".tools/env" in run("ldd", BUILD / "shardvec"):
        pytest.skip("built with conda-forge's libraries, which a .deb cannot depend on")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "DEB", "-B", Path.cwd())
    (package,) = Path().glob("*.deb")
    assert "libzstd1" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, "root")
    check_program(Path("root/usr").absolute())


@slow
def test_fetch_content():
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    check_example(f"-DSHARDVEC_REPOSITORY={ROOT.as_uri()}", f"-DSHARDVEC_TAG={commit}", "-DCMAKE_BUILD_TYPE=None")


@slow
def test_a_clone_without_mpi():
    run("git", "clone", ROOT.as_uri(), "clone")
    run("clone/run", "build", "-DSHARDVEC_MPI=OFF", "-DSHARDVEC_TESTS=OFF")
    run("cmake", "--install", "clone/build", "--prefix", Path("prefix").absolute())
    shutil.rmtree("clone/build")
    check_program(Path("prefix").absolute())
