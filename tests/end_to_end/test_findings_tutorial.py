"""Runs the shell code of docs/findings.md as it is printed, with made-up files in place of its downloads."""

import json
import os
import random
import re
import subprocess
import tarfile
from pathlib import Path

from finding_helpers import Page, rows_of, write_lines

MANUAL = (Path(__file__).resolve().parents[2] / "docs" / "findings.md").read_text(encoding="utf-8")
TOPICS = [[first, *(f"{first}{number}" for number in range(30))] for first in ("fool", "sword", "crown", "grave")]


def follow(shardvec, heading):
    section = MANUAL.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    lines = "".join(re.findall(r"^```sh\n(.*?)^```", section, re.MULTILINE | re.DOTALL)).splitlines()
    script = "\n".join(line for line in lines if not line.startswith("npm "))
    environment = {**os.environ, "PATH": f"{shardvec.path.parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", "-exc", script], env=environment, check=True, timeout=600)


def test_from_a_download_to_a_figure_and_its_paragraph(shardvec):
    chance = random.Random(1)
    topics = [[*topic, pole] for topic, pole in zip(TOPICS, ("war", "peace", "enemy", "friend"))]
    Path("package/data").mkdir(parents=True)
    Path("package/package.json").write_text('{"name": "no address"}')
    for year in range(1850, 2010):
        sentences = [chance.choices(chance.choice(topics), k=10) for _ in range(40)]
        sentences += [[*chance.choices(topics[year >= 1950], k=8), "energy"], ["tax", *chance.choices(topics[2], k=8)]]
        party = ("Democratic", "Republican")[year // 4 % 2]
        address = {"year": year, "name": f"P{year // 4}", "party": party, "text": ". ".join(map(" ".join, sentences))}
        Path(f"package/data/{year}.json").write_text(json.dumps(address))
    with tarfile.open("sotu.tgz", "w:gz") as archive:
        archive.add("package")

    follow(shardvec, "Tutorial")
    energy, _, tax, _ = json.loads(Path("periods.json").read_text())["items"]
    assert energy["q"] < 0.001 < tax["q"]
    assert energy["groups"][2]["nearest"][0] in topics[1]
    assert "from 1950" in Page("periods.html").text
    assert len(rows_of(Path("parties.csv").read_text())) > 100
    assert [int(row["year"]) for row in rows_of(Path("places.csv").read_text())] == list(range(1850, 2010))
    assert re.search("sotu.tgz.*41 values of 'name'", Path("methods.txt").read_text())
    assert "rodriguez2023" in Path("methods.bib").read_text()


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
