"""Runs the shell code of docs/findings.md as it is printed, with made-up files in place of its downloads."""

import json
import os
import random
import re
import subprocess
import textwrap
from pathlib import Path

from finding_helpers import Page, rows_of, write_lines

MANUAL = (Path(__file__).resolve().parents[2] / "docs" / "findings.md").read_text(encoding="utf-8")
TOPICS = [[first, *(f"{first}{number}" for number in range(30))] for first in ("fool", "sword", "crown", "grave")]


def follow(shardvec, heading):
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    lines = "".join(re.findall(r"^```sh\n(.*?)^```", section, re.MULTILINE | re.DOTALL)).splitlines()
    script = "\n".join(line for line in lines if not line.startswith("curl "))
    environment = {**os.environ, "PATH": f"{shardvec.path.parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", "-exc", script], env=environment, check=True, timeout=600)


def test_from_a_download_to_a_figure_and_its_paragraph(shardvec):
    chance = random.Random(1)
    paragraphs = []
    for _ in range(2500):
        topic = chance.choice(TOPICS)
        words = chance.choices(topic, k=60)
        words.insert(30, "Sir John" if topic is TOPICS[0] else "")
        paragraphs.append(textwrap.fill(" ".join(words) + "."))
    Path("shakespeare.txt").write_text("\n\n".join(paragraphs))
    ratings = [f"{word}\t{4 - place + chance.random()}" for place, topic in enumerate(TOPICS) for word in topic[1:]]
    write_lines("humour.tsv", ["word\thumorousness", *ratings])

    follow(shardvec, "Tutorial")
    (target,) = json.loads(Path("humour.json").read_text())["targets"]
    assert target["r"] > 0.8
    fool, sword, sir_john, unknown = (item["predicted"] for item in target["predictions"])
    assert min(fool, sir_john) > sword
    assert unknown is None
    assert Page("humour.html").tags.count("circle") == len(ratings)
    assert re.search("shakespeare.txt.*10 random halves.*ridge regression", Path("methods.txt").read_text())
    assert "richie2019" in Path("methods.bib").read_text()


def test_from_a_dated_table_to_change_over_time(shardvec):
    chance = random.Random(1)
    rows = ["date,text"]
    for _ in range(9000):
        year, topic = chance.randrange(1990, 2020), chance.choice(TOPICS)
        has_cloud = topic is TOPICS[0 if year < 2010 else 1]
        rows.append(f"{year}-06-30," + " ".join(chance.choices(topic + ["cloud"] * has_cloud, k=80)))
    write_lines("speeches.csv", rows)

    follow(shardvec, "Change over time")
    first = rows_of(Path("drift.csv").read_text())[0]
    assert (first["word"], first["to"], first["spread"]) == ("cloud", "2010s", "seeds")
    assert "cloud 2010s" in Page("drift.html").text
