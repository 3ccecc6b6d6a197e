#!/usr/bin/env python3
"""How often the 95% intervals of `train --resamples` hold the truth, on disjoint eighths of a real corpus.

The last eighth only chooses the words. Some of the others are resampled, and for each the truth is the mean figure of
the remaining six. Options after `--` go to `train`.
"""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

PARTS = 8
SET_SIZE = 8
RARE_COUNTS = range(8, 40)
Space = dict[str, Any]


def unit(rows: Any) -> Any:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def cosine(one: str, other: str, space: Space) -> float:
    return float(space[one] @ space[other])


def effect_size(space: Space, sets: list[list[str]]) -> float:
    x, y, a, b = (np.array([space[word] for word in words]) for words in sets)
    leanings = np.concatenate([x, y]) @ (a.mean(0) - b.mean(0))
    return float((leanings[: len(x)].mean() - leanings[len(x) :].mean()) / leanings.std(ddof=1))


class Study:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        self.random = np.random.default_rng(1)
        self.spaces: list[Space] = []
        self.hits: dict[str, list[float]] = defaultdict(list)

    def run(self, *arguments: object) -> str:
        command = [str(self.program), *map(str, arguments), "--quiet"]
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True).stdout

    def write(self, name: str, lines: list[str]) -> str:
        (self.folder / name).write_text("".join(f"{line}\n" for line in ["item", *lines][name == "pairs.txt" :]))
        return name

    def deal(self, corpus: Path, together: int) -> None:
        documents = self.run("unpack", corpus, "--documents").strip().split("\n\n")
        for part in range(PARTS):
            own = (text for at, text in enumerate(documents) if at // together % PARTS == part)
            (self.folder / "part.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in own))
            self.run("pack", "part.jsonl", "-o", f"{part}.svp", "--tokenizer", "whitespace")

    def load(self, part: int) -> None:
        self.run("convert", f"{part}.svv", "rows.npy", "--normalize")
        words = (self.folder / "rows.words.txt").read_text().split("\n")
        self.spaces.append(dict(zip(words, np.load(self.folder / "rows.npy"))))

    def choose_words(self) -> None:
        counts = {word: int(count) for word, count in map(str.split, self.run("vocab", "7.svp").splitlines())}
        known = [word for word in self.spaces[-1] if word.isalpha() and all(word in each for each in self.spaces)]
        self.bands = {"frequent": known[100:5000], "rare": [word for word in known if counts[word] in RARE_COUNTS]}
        self.rows = {band: np.array([self.spaces[-1][word] for word in words]) for band, words in self.bands.items()}

    def draw(self, band: str, count: int) -> list[str]:
        return [str(word) for word in self.random.choice(self.bands[band], count, replace=False)]

    def near(self, word: str, band: str) -> list[str]:
        order = np.argsort(-self.rows[band] @ self.spaces[-1][word])[: SET_SIZE + 1]
        return [self.bands[band][row] for row in order if self.bands[band][row] != word][:SET_SIZE]

    def judge(self, name: str, part: int, value: float, interval: Any, figure: Callable[[Space], float]) -> None:
        others = [figure(space) for at, space in enumerate(self.spaces[:-1]) if at != part]
        # The truth has an error of its own, which this takes out of the miss.
        truth = value + (np.mean(others) - value) * np.sqrt(len(others) / (len(others) + 1))
        self.hits[name].append(interval[0] <= truth <= interval[1] if interval and interval[0] is not None else np.nan)

    def measure(self, part: int, band: str) -> None:
        pairs = [(word, self.near(word, "frequent")[3]) for word in self.draw(band, 500)]
        pairs += zip(self.draw(band, 500), self.draw(band, 500))
        listed = self.write("pairs.txt", [f"{a}\t{b}" for a, b in pairs])
        rows = json.loads(self.run("cosine", f"{part}.svv", "--pairs", listed, "--json"))["pairs"]
        asked = self.write("words.txt", self.draw(band, 200))
        answers = json.loads(self.run("similar", f"{part}.svv", "--words", asked, "--json"))["results"]
        cosines = [("cosines", row["word1"], row["word2"], row) for row in rows]
        cosines += [("neighbours", each["word"], row["word"], row) for each in answers for row in each["neighbours"]]
        for kind, a, b, row in cosines:
            if a != b and all(b in space for space in self.spaces):
                self.judge(f"{band} {kind}", part, row["cosine"], [row["low"], row["high"]], partial(cosine, a, b))

        tests = [
            [self.near(seed, own) for seed in self.draw("frequent", 2)]
            for _ in range(150)
            for own in (band, "frequent")
        ]
        items = self.draw(band, 400)
        needed = {*items, *(word for sets in tests for words in sets for word in words)}
        self.run("convert", f"{part}.svv", "few.svv", "--words", self.write("words.txt", sorted(needed)))
        for targets, attributes in zip(tests[::2], tests[1::2]):
            self.measure_sets(
                part, band, [*targets, *attributes], [str(word) for word in self.random.choice(items, 10)]
            )

    def measure_sets(self, part: int, band: str, sets: list[list[str]], items: list[str]) -> None:
        x, y, a, b = (self.write(f"{name}.txt", words) for name, words in zip("xyab", sets))
        found = json.loads(
            self.run("associate", "few.svv", "--targets", x, y, "--attributes", a, b, "--permutations", 1, "--json")
        )
        interval = found["effect_size_spread"]["interval"]
        self.judge(f"{band} effect sizes", part, found["effect_size"], interval, lambda s: effect_size(s, sets))
        poles = self.write("pairs.txt", [f"{one}\t{other}" for one, other in zip(*sets[2:])])
        for row in json.loads(
            self.run("axis", "few.svv", "--poles", poles, "--items", self.write("x.txt", items), "--json")
        )["items"]:

            def place(space: Space, item: str = row["item"]) -> float:
                return float(space[item] @ unit(sum(space[one] - space[other] for one, other in zip(*sets[2:]))))

            self.judge(f"{band} axis places", part, row["place"], row["place_spread"]["interval"], place)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a pack")
    parser.add_argument("--shardvec", type=Path, default=Path("build/shardvec"))
    parser.add_argument("--together", type=int, default=1, help="documents that are dealt at a time")
    parser.add_argument("--resampled", type=int, default=2, help="eighths that get resamples")
    parser.add_argument("--resamples", type=int, default=10)
    parser.add_argument("--keep", type=Path, help="a folder for the models, which a later call then uses again")
    arguments, more = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        study = Study(arguments.shardvec.resolve(), arguments.keep or Path(scratch))
        study.folder.mkdir(exist_ok=True)
        if not (study.folder / "7.svp").exists():
            study.deal(arguments.corpus.resolve(), arguments.together)
        for part in range(PARTS):
            resamples = arguments.resamples if part < arguments.resampled else 0
            if not (study.folder / f"{part}.svv").exists():
                options = [option for option in more if option != "--"]
                study.run(
                    "train", f"{part}.svp", "-o", f"{part}.svv", "--seed", part, "--resamples", resamples, *options
                )
            study.load(part)
        study.choose_words()
        for part in range(arguments.resampled):
            for band in study.bands:
                study.measure(part, band)
    for name, hits in study.hits.items():
        print(f"{name:22} cover {np.nanmean(hits):.1%} of {len(hits):,}; {np.isnan(hits).mean():.0%} have no interval")


if __name__ == "__main__":
    main()
