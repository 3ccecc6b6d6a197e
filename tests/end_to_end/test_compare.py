import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

COMPARE = Path(__file__).resolve().parents[1] / "bench/compare.py"


def test_every_trainer_is_timed_on_the_same_words(shardvec):
    Path("text.txt").write_text("the cat sat on a mat\n" * 200 + "one rare line\n")
    flags = ["--dim=8", "--epochs=2", "--threads=1", "--json", "--peer", f"'{shardvec.path}' word2vec"]
    result = json.loads(
        subprocess.check_output([sys.executable, COMPARE, "text.txt", "--shardvec", shardvec.path, *flags])
    )
    assert result["words"] == 2 * 6 * 200
    assert [trainer["name"].split()[0] for trainer in result["trainers"]] == ["shardvec", "gensim", "peer"]
    for trainer in result["trainers"]:
        assert trainer["words_per_second"] * trainer["train_seconds"] == pytest.approx(result["words"])
        assert trainer["ratio"] == pytest.approx(trainer["train_seconds"] / result["trainers"][0]["train_seconds"])


@pytest.mark.skipif(not shutil.which("fasttext"), reason="fastText is not installed")
def test_fasttext_takes_part(shardvec):
    Path("text.txt").write_text("the cat sat on a mat\n" * 200)
    flags = ["--dim=2", "--epochs=1", "--threads=1", "--json", "--subwords", "--fasttext", "fasttext"]
    output = subprocess.check_output([sys.executable, COMPARE, "text.txt", "--shardvec", shardvec.path, *flags])
    assert [each["name"].split()[0] for each in json.loads(output)["trainers"]] == ["shardvec", "gensim", "fastText"]
