"""Runs the built program as a user would. SHARDVEC_BUILD names the build folder."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from topics import topic_text

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SHARDVEC_BUILD", ROOT / "build")).resolve()


class Shardvec:
    path = BUILD / "shardvec"

    def __call__(self, *arguments, status=0, stdin=b"", **keywords):
        """Checks the exit status, and returns the process with its output decoded."""
        data = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run(
            [self.path, *map(str, arguments)], input=data, capture_output=True, timeout=300, check=False, **keywords
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
        assert done.returncode == status, done.stderr
        return done

    def json(self, *arguments, **keywords):
        return json.loads(self(*arguments, "--json", **keywords).stdout)

    def start(self, *arguments, **keywords):
        return subprocess.Popen([self.path, *map(str, arguments)], stderr=subprocess.PIPE, text=True, **keywords)


@pytest.fixture(scope="session")
def shardvec():
    return Shardvec()


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def topic_pack(shardvec, tmp_path_factory):
    path = tmp_path_factory.mktemp("topics") / "topics.svp"
    shardvec("pack", "-", "-o", path, "--tokenizer", "whitespace", stdin=topic_text())
    return path
