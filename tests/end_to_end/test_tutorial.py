"""Runs the tutorial's code as it is printed, with made-up files in place of its downloads."""

import os
import random
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

TUTORIAL = (Path(__file__).resolve().parents[2] / "docs" / "tutorial.md").read_text(encoding="utf-8")
TOPICS = [["king", "queen", "crown"], ["man", "woman", "love"], ["death", "sword", "grave"]]


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", TUTORIAL, re.MULTILINE | re.DOTALL)


def write_downloads(folder):
    """Laid out as Project Gutenberg's books are. Each paragraph keeps to one topic."""
    chance = random.Random(1)
    paragraphs = []
    for _ in range(1500):
        topic = chance.choice(TOPICS)
        words = topic + [f"{topic[0]}{number}" for number in range(60)]
        sentences = (" ".join(chance.choices(words, k=15)).capitalize() + "." for _ in range(4))
        paragraphs.append(textwrap.fill(" ".join(sentences)))
    (folder / "shakespeare.txt").write_bytes("\n\n".join(paragraphs).replace("\n", "\r\n").encode("utf-8-sig"))
    (folder / "simlex.txt").write_text("king\tqueen\t9\nman\twoman\t8\nking\tsword\t2\nlove\tdeath\t1\n")


@pytest.fixture(scope="module")
def followed(shardvec, tmp_path_factory):
    """The folder after every command, and the cosine that the examples should print."""
    folder = tmp_path_factory.mktemp("tutorial")
    write_downloads(folder)
    commands = [line for block in blocks("sh") for line in block.splitlines() if not line.startswith("curl ")]
    environment = {**os.environ, "PATH": f"{shardvec.path.parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", "-exc", "\n".join(commands)], cwd=folder, env=environment, check=True, timeout=600)
    return folder, shardvec.json("cosine", folder / "vectors.bin", "king", "queen")["pairs"][0]["cosine"]


def test_the_commands_learn_the_topics(shardvec, followed):
    folder, related = followed
    unrelated = shardvec.json("cosine", folder / "vectors.bin", "king", "sword")["pairs"][0]["cosine"]
    assert related > unrelated + 0.3
    assert "The mean of each epoch" in (folder / "stability.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("library", ["gensim", "numpy"])
def test_python_prints_the_same_cosine(followed, library):
    pytest.importorskip(library)
    folder, cosine = followed
    (code,) = (block for block in blocks("python") if library in block)
    assert float(subprocess.check_output([sys.executable, "-c", code], cwd=folder)) == pytest.approx(cosine, abs=1e-5)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_prints_the_same_cosine(followed):
    folder, cosine = followed
    (code,) = blocks("r")
    (folder / "load.R").write_text(code)
    assert float(subprocess.check_output(["Rscript", "load.R"], cwd=folder)) == pytest.approx(cosine, abs=1e-5)
