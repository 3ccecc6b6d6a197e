#!/usr/bin/env python3
"""How often predict's 95% intervals hold the truth, with simulated ratings and choices of real words.

People's tastes follow one direction of the first model. The second model is its rival.
"""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

RATED = 200
TRUE_RS = (0.0, 0.15, 0.35, 0.65)
PENALTIES = np.logspace(-3, 3, 25)
GOODS, SUBJECTS, TRIALS, OPTIONS = 24, 12, 720, 3
# The sd of an item's utility that is from its meaning, that is its own, and that is from a subject's taste.
TASTES = {"unrelated": (0, 1, 0), "meaning": (1, 0.5, 0), "subjects": (1, 0.5, 1)}


class Ridge:
    """The model of all of one sample's items, which is what r is about."""

    def __init__(self, rows: Any) -> None:
        self.left, self.values, self.right = np.linalg.svd(rows - rows.mean(0), full_matrices=False)
        self.kept = self.values[:, None] ** 2 / (self.values[:, None] ** 2 + PENALTIES)
        self.free = 1 - 1 / len(rows) - self.left**2 @ self.kept

    def weights(self, ratings: Any) -> Any:
        parts = self.left.T @ (ratings - ratings.mean())
        misses = ((ratings - ratings.mean())[:, None] - self.left @ (self.kept * parts[:, None])) / self.free
        penalty = PENALTIES[(misses**2).sum(0).argmin()]
        return self.right.T @ (parts * self.values / (self.values**2 + penalty))


class Study:
    def __init__(self, program: Path, folder: Path, paths: list[Path], samples: int) -> None:
        self.program, self.folder, self.samples = program, folder, samples
        self.random = np.random.default_rng(1)
        spaces = []
        for path in paths:
            self.run("convert", path.resolve(), "all.vec", "--limit", 10000)
            lines = (folder / "all.vec").read_text(encoding="utf-8").splitlines()[201:]
            spaces.append({line.split()[0]: np.array(line.split()[1:], float) for line in lines})
        words = [word for word in spaces[0] if word in spaces[1]]
        matrices = [np.array([space[word] for word in words]) for space in spaces]
        self.models = [rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in matrices]
        self.meaning = self.direction()
        self.covariances = [np.cov(rows.T, self.meaning) for rows in self.models]

    def run(self, *arguments: object) -> str:
        command = [str(self.program), *map(str, arguments), "--quiet"]
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True).stdout

    def direction(self) -> Any:
        places = self.models[0] @ self.random.normal(size=self.models[0].shape[1])
        return (places - places.mean()) / places.std()

    def predict(self, items: Any, table: list[Any], *options: str) -> tuple[Any, Any]:
        """The first model's result, and its differences from the second."""
        for name, rows in zip("ab", self.models):
            body = b"".join(b"w%d %b\n" % (i, row.astype("<f4").tobytes()) for i, row in enumerate(rows[items]))
            (self.folder / f"{name}.bin").write_bytes(b"%d %d\n" % rows[items].shape + body)
        (self.folder / "table.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in table))
        alone, paired = (
            json.loads(self.run("predict", *models, *options, "--json", "--threads", 1))
            for models in (["a.bin"], ["--model", "b=b.bin", "a=a.bin"])
        )
        return alone, paired["differences"]

    def rate(self, items: Any, noise: Any, signal: float) -> Any:
        return signal * self.meaning[items] + np.sqrt(1 - signal**2) * noise

    def true_r(self, model: int, weights: Any, signal: float) -> float:
        """Over all the words."""
        covariance = self.covariances[model]
        return float(signal * weights @ covariance[-1, :-1] / np.sqrt(weights @ covariance[:-1, :-1] @ weights))

    def ratings(self) -> None:
        drawn = [
            (self.random.choice(len(self.meaning), RATED, replace=False), self.random.normal(size=RATED))
            for _ in range(self.samples)
        ]
        ridges = [[Ridge(rows[items]) for items, _ in drawn] for rows in self.models]

        def truths(model: int, signal: float) -> Any:
            fitted = (ridge.weights(self.rate(*sample, signal)) for ridge, sample in zip(ridges[model], drawn))
            return np.array([self.true_r(model, weights, signal) for weights in fitted])

        for wanted in TRUE_RS:
            signal = 0.0
            for step in 0.5 ** np.arange(1, 13):
                signal += step if truths(0, signal + step).mean() <= wanted else 0
            intervals = []
            for items, noise in drawn:
                table = [("item", "y"), *((f"w{i}", y) for i, y in enumerate(self.rate(items, noise, signal)))]
                alone, (pair,) = self.predict(items, table, "--ratings", "table.csv", "--target", "y")
                intervals.append([alone["targets"][0]["interval"], [pair["low"], pair["high"]]])
            own = truths(0, signal)
            for column, (name, truth) in enumerate({"r": own, "difference": own - truths(1, signal)}.items()):
                ends = np.array(intervals)[:, column]
                each = np.mean((ends[:, 0] <= truth) & (truth <= ends[:, 1]))
                print(f"{coverage(name, ends, truth.mean())}; each sample's own truth {each:.1%}", flush=True)

    def choose(self, items: Any, utilities: Any, personal: float) -> tuple[Any, Any]:
        tastes = np.array([utilities + personal * self.direction()[items] for _ in range(SUBJECTS)])
        subjects = np.arange(TRIALS) % SUBJECTS
        options = self.random.random((TRIALS, GOODS)).argsort()[:, :OPTIONS]
        places = (tastes[subjects[:, None], options] + self.random.gumbel(size=options.shape)).argmax(1)
        table: list[Any] = [("who", "a", "b", "c", "taken")]
        table += [(who, *(f"w{i}" for i in row), place + 1) for who, row, place in zip(subjects, options, places)]
        columns = ["--option", "a", "b", "c", "--chosen", "taken", *(["--subject", "who"] if personal else [])]
        return self.predict(items, table, "--choices", "table.csv", *columns)

    def choices(self) -> None:
        """The truth is a figure's mean over the samples. Items are drawn anew only to test new items."""
        for name, (meant, own, personal) in TASTES.items():
            found: dict[str, list[list[float]]] = defaultdict(list)
            for test in ("new_trials", "new_items"):
                for sample in range(self.samples):
                    if sample == 0 or test == "new_items":
                        items = self.random.choice(len(self.meaning), GOODS, replace=False)
                        utilities = meant * self.meaning[items] + own * self.random.normal(size=GOODS)
                    alone, pairs = self.choose(items, utilities, personal)
                    for pair in (pair for pair in pairs if pair["target"] == test):
                        measure, figures = pair["measure"], alone["choices"][test]
                        found[f"{test} {measure}"].append([figures[measure], *figures[f"{measure}_interval"]])
                        found[f"{test} {measure} difference"].append([pair["difference"], pair["low"], pair["high"]])
            for figure, rows in found.items():
                print(coverage(f"{name}: {figure}", np.array(rows)[:, 1:], np.mean(rows, 0)[0]), flush=True)


def coverage(name: str, ends: Any, truth: float) -> str:
    covered = np.mean((ends[:, 0] <= truth) & (truth <= ends[:, 1]))
    width = np.diff(ends).mean() / (2 * 1.96 * ends.mean(1).std())
    return f"{name:42} truth {truth:6.3f}, covered {covered:.1%}, {width:.2f} times the width needed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["ratings", "choices"])
    parser.add_argument("models", type=Path, nargs=2)
    parser.add_argument("--shardvec", type=Path, default=Path("build/shardvec"))
    parser.add_argument("--samples", type=int, default=400)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        study = Study(arguments.shardvec.resolve(), Path(scratch), arguments.models, arguments.samples)
        getattr(study, arguments.what)()


if __name__ == "__main__":
    main()
