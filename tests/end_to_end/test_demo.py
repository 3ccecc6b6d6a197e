import os
import subprocess
from pathlib import Path

DEMO = Path(__file__).resolve().parents[2] / "docs/demo"


def test_the_demo_without_a_dictionary(shardvec):
    environment = {**os.environ, "SHARDVEC_DEMO_DICTIONARY": "absent"}
    output = subprocess.check_output([DEMO / "demo.sh", shardvec.path, "demo"], env=environment, text=True)
    assert "the text is generated" in output
    neighbours = {line.split()[2] for line in output.splitlines() if line.startswith("violin ")}
    assert len(neighbours) == 10
    instruments = "cello flute harp piano trumpet oboe guitar organ horn viola clarinet"
    assert neighbours <= set(instruments.split())


def test_dictionary_markup_is_removed():
    entry = """Tune \\Tune\\ (t[=u]n), n. [A variant of [old] tone.]
   1. (Mus.) A series of {notes}. --Sir T.
      Browne.
      [1913 Webster]

   2. The state of giving the proper sound. [Obs.]
"""
    cleaned = subprocess.check_output(["awk", "-f", DEMO / "gcide.awk"], input=entry, text=True)
    assert [" ".join(line.split()) for line in cleaned.splitlines()] == [
        "Tune A series of notes",
        "Tune The state of giving the proper sound",
    ]
