"""The wheel, made from the build folder and used outside the checkout."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import shardvec

ROOT = Path(__file__).resolve().parents[2]


def output(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_wheel_carries_its_libraries_and_the_command(build, corpus, monkeypatch):
    shutil.copytree(ROOT / "src/python", "source/src/python")
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, "source")
    monkeypatch.setenv("SHARDVEC_BUILD", str(build))
    pip = (sys.executable, "-m", "pip", "--disable-pip-version-check")
    output(*pip, "wheel", "./source", "--no-deps", "--no-build-isolation", "--no-index")
    (wheel,) = Path().glob("shardvec-*linux_*.whl")
    output(*pip, "install", wheel, "--no-deps", "--no-index", "--target", "site")
    monkeypatch.setenv("PYTHONPATH", os.path.abspath("site"))

    assert output("site/bin/shardvec", "--version").split()[1] == wheel.name.split("-")[1]
    for part in ("shardvec", Path(shardvec._core.__file__).name):
        found = [line.split() for line in output("ldd", f"site/shardvec/{part}").splitlines() if "=>" in line]
        outside = {name.split(".")[0] for name, _, path, *_ in found if "/site/" not in path}
        assert outside <= {"libc", "libm", "libdl", "librt", "libpthread", "libgcc_s", "libstdc++"}
        assert all(re.search(r"-[0-9a-f]{8}\.so", name) for name, _, path, *_ in found if "/site/" in path)
    carried = ["Boost", "Eigen3", "nlohmann_json", "pybind11"]
    for library in Path("site/shardvec/lib").glob("*.so*"):
        assert output("patchelf", "--print-soname", library).strip() == library.name
        carried.append(library.name.rsplit("-", 1)[0])
    assert {"libisal", "libxml2"} < {*carried}
    for name in carried:
        notices = os.listdir(f"site/shardvec/lib/licences/{name}")
        assert notices and "MISSING" not in notices, name
    script = (
        f"import shardvec; print(shardvec.train({str(corpus.path)!r}, dim=24, sample=0).most_similar('t3w1')[0][0])"
    )
    for imports in ("import sklearn.cluster, shardvec", "import shardvec, sklearn.cluster"):
        clusters = "sklearn.cluster.KMeans(2, n_init=1).fit([[0], [1], [9]])"
        assert output(sys.executable, "-c", f"{imports}; {clusters}; {script}").startswith("t3")
    assert os.access("site/shardvec/train.sbatch", os.X_OK)

    # What an editor reads.
    stubs = {
        node.name: node
        for path in Path("site/shardvec").glob("[a-z]*.pyi")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.FunctionDef)
    }
    for name in ("pack", "phrases", "train", "sweep", "predict_choices"):
        assert stubs[name].args.kwarg is None and "threads (int): Threads to use" in ast.get_docstring(stubs[name])
    types = {each.arg: ast.unparse(each.annotation) for each in stubs["train"].args.kwonlyargs}
    assert types.keys() >= {name for name, *_ in shardvec._core.settings_of("train")}
    assert (types["dim"], types["model"]) == ("int | None", "Literal['skipgram', 'cbow'] | None")
