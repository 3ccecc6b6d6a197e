"""What the result of every analysis has."""

import pytest
from finding_helpers import noisy_runs, write_lines

COMMANDS = [
    "eval run0.bin --pairs scores.txt",
    "align run0.bin run1.bin",
    "align run0.bin run1.bin --average -o average.bin",
    "stability run0.bin run1.bin",
    "similar run0.bin w1",
    "analogy run0.bin w1 w2 w3",
    "cosine run0.bin w1 w2",
    "embed run0.bin --items a.txt -o rows.csv",
    "axis run0.bin --poles poles.csv --items a.txt",
    "associate run0.bin --targets a.txt --attributes a.txt b.txt",
    "predict run0.bin --ratings ratings.csv --target size",
    "drift --period a=run0.bin --period b=run1.bin",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_result_says_what_made_it_and_how(shardvec, command):
    noisy_runs(2)
    write_lines("scores.txt", ["w1 w2 1", "w1 w3 2", "w2 w3 3"])
    write_lines("poles.csv", ["w1,w2"])
    write_lines("a.txt", ["w3", "w4"])
    write_lines("b.txt", ["w5", "w6"])
    write_lines("ratings.csv", ["item,size", *(f"w{row},{row}" for row in range(12))])
    result = shardvec.json(*command.split())
    assert result["command"] == command.split()[0]
    assert result["version"] in shardvec("--version").stdout
    assert "run0.bin" in str(result["runs"][0])
    assert result["sentences"] and result["method"] == " ".join(result["sentences"])
    assert not any(". " in sentence for sentence in result["sentences"])
