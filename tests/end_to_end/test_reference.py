import shutil
import subprocess
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


def test_the_reference_is_current(shardvec):
    generated = shardvec("reference", "--markdown", "-").stdout
    assert (DOCS / "commands.md").read_text() == generated, "run `./run docs`"


@pytest.mark.skipif(not shutil.which("groff"), reason="groff is not installed")
def test_man_pages_render_without_warnings(shardvec):
    shardvec("reference", "--man", "man")
    pages = {}
    for page in Path("man").iterdir():
        done = subprocess.run(["groff", "-k", "-man", "-Tutf8", "-P-cbou", "-ww", page], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), page
        pages[page.stem] = done.stdout
    assert "shardvec-unpack(1)" in pages["shardvec"]
    assert "--documents" in pages["shardvec-unpack"]
    assert "shardvec-reference" not in pages


@pytest.mark.parametrize(
    ("line", "expected"),
    [("unp", ["unpack"]), ("unpack --doc", ["--documents"]), ("train --model c", ["cbow"]), ("unpack cor", [])],
)
def test_completion(shardvec, line, expected):
    shardvec("reference", "--completion", "completion.bash")
    script = f"""source completion.bash
        COMP_WORDS=(shardvec {line}) COMP_CWORD={len(line.split())}
        _shardvec
        echo "${{COMPREPLY[@]}}" """
    assert subprocess.check_output(["bash", "-c", script], text=True).split() == expected
