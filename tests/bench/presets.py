#!/usr/bin/env python3
"""Trains one pack with gensim and with each preset, and prints their times, scores and steadiness as JSON lines.

Run it with a Python that has gensim. Times cover training alone. Scores are means over the seeds, and the overlap is
the share of neighbours that the seeds have in common.
"""

from __future__ import annotations

import argparse
import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

from compare import HERE, ask_gensim, execute, existing

EPOCHS = 5
GENSIM = {"model": "skipgram", "hs": False, "window": 5, "negative": 5, "sample": 1e-4, "min_count": 5, "alpha": 0.025}


class Comparison:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder

    def ask(self, *arguments: object) -> Any:
        return json.loads(execute([self.options.shardvec, *arguments, "--json"]).output)

    def scores_of(self, vectors: Path) -> dict[str, float]:
        measures = {"analogies": "accuracy", "pairs": "spearman"}
        sets = [f"--{kind}={file}" for kind in measures for file in getattr(self.options, kind)]
        found = self.ask("eval", vectors, "--restrict=30000", "--restrict-pairs=300000", *sets)
        return {Path(each["file"]).stem: each[measure] for kind, measure in measures.items() for each in found[kind]}

    def report(self, name: str, seconds: list[float], runs: list[Path]) -> None:
        line: dict[str, Any] = {"name": name, "seconds": statistics.median(seconds), "each_seconds": seconds}
        if runs:
            each = line["each_scores"] = [self.scores_of(run) for run in runs]
            line["scores"] = {key: statistics.mean(scores[key] for scores in each) for key in each[0]}
        if len(runs) > 1:
            line["overlap"] = self.ask("stability", *runs, "--limit=5000")["overlap"]
        print(json.dumps(line), flush=True)

    def train_gensim(self) -> None:
        options = self.options
        files = {"text": self.folder / "corpus.txt", "counts": self.folder / "counts.json"}
        execute([options.shardvec, "unpack", options.pack], files["text"])
        ask_gensim("scan", **files, **GENSIM)
        request = {**files, **GENSIM, "dim": options.dim, "threads": options.threads, "subwords": False}

        def train(seed: int, epochs: int, vectors: Path) -> float:
            process = ask_gensim("train", seed=seed, epochs=epochs, vectors=vectors, **request)
            return float(json.loads(process.output)["seconds"])

        if options.gensim == "time":
            self.report("gensim", [EPOCHS * train(1, 1, self.folder / "gensim.bin")], [])
            return
        runs = [self.folder / f"gensim-{seed}.bin" for seed in (1, 2)]
        seconds = [train(seed, EPOCHS, run) for seed, run in enumerate(runs, 1)]
        self.report("gensim", seconds, runs)
        centred = [run.with_name(f"centred-{run.name}") for run in runs]
        for source, target in zip(runs, centred):
            execute([options.shardvec, "convert", source, target, "--center"])
        self.report("gensim, centred", seconds, centred)

    def train_preset(self, preset: str) -> None:
        options, report = self.options, self.folder / "report.json"
        runs = [self.folder / f"{preset}-{seed}.bin" for seed in ((1, 2) if preset == "best" else (1, 2, 3))]
        flags = [f"--preset={preset}", f"--dim={options.dim}", f"--threads={options.threads}", f"--report={report}"]
        seconds = []
        for seed, run in enumerate(runs, 1):
            execute([options.shardvec, "train", options.pack, "-o", run, f"--seed={seed}", *flags])
            seconds.append(json.loads(report.read_text())["train_seconds"])
        self.report(preset, seconds, runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("pack", type=existing)
    add("--analogies", type=existing, action="append", default=[], metavar="FILE")
    add("--pairs", type=existing, action="append", default=[], metavar="FILE")
    add("--presets", nargs="+", default=["classic", "balanced", "fast", "best"])
    add("--gensim", choices=["score", "time", "no"], default="score", help="`time` takes one epoch for all five")
    add("--dim", type=int, default=300)
    add("--threads", type=int, default=2)
    add("--keep", type=existing, metavar="FOLDER", help="leave the vectors here")
    add("--shardvec", type=existing, default=HERE.parents[1] / "build" / "shardvec", help="the program")
    options = parser.parse_args()
    if not options.analogies and not options.pairs:
        parser.error("give --analogies or --pairs")
    with tempfile.TemporaryDirectory() as scratch:
        comparison = Comparison(options, options.keep or Path(scratch))
        if options.gensim != "no":
            comparison.train_gensim()
        for preset in options.presets:
            comparison.train_preset(preset)


if __name__ == "__main__":
    main()
