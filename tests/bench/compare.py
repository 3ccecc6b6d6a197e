#!/usr/bin/env python3
"""Trains on one corpus with shardvec, gensim and other trainers in turn, and compares speed, memory and quality.

Run it with a Python that has gensim. Every trainer gets the same tokens, and every rate is the same count of words
(before subsampling, after --min-count, over all epochs) divided by seconds on the wall clock.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SETTINGS = ("model", "hs", "dim", "window", "negative", "sample", "min_count", "epochs", "alpha", "threads")
METHOD = """\
Words/s and train s cover training alone. Total s adds the vocabulary (packing, for shardvec), start-up and writing.
A peer's set-up is taken out by timing it at a second number of epochs and extrapolating to none.
Figures are medians. The ratio is shardvec's speed over that trainer's, as the median over rounds."""


@dataclass
class Process:
    seconds: float
    peak_bytes: int
    output: str


@dataclass
class Run:
    train_seconds: float
    total_seconds: float
    peak_memory_bytes: int
    scores: dict[str, float] = field(default_factory=dict)


def execute(command: Sequence[object], output: Path | None = None) -> Process:
    """A child's peak memory starts from its parent's, so this process imports nothing large."""
    words = [str(word) for word in command]
    with open(output, "w+b") if output else tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        child = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=out, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        log.seek(0)
        if child.returncode != 0:
            sys.exit(f"{shlex.join(words)} ended with {child.returncode}:\n{log.read().decode(errors='replace')}")
        return Process(seconds, usage.ru_maxrss * 1024, "" if output else out.read().decode(errors="replace"))


def ask_gensim(task: str, **request: object) -> Process:
    return execute([sys.executable, HERE / "gensim_tasks.py", task, json.dumps(request, default=str)])


class Benchmark:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.settings = {name: getattr(options, name) for name in SETTINGS}
        self.pack, self.text = folder / "corpus.svp", folder / "corpus.txt"
        self.counts, self.report = folder / "counts.json", folder / "report.json"
        self.vectors = folder / "vectors.bin"

        self.pack_seconds = 0.0
        if options.corpus.suffix == ".svp":
            self.pack = options.corpus
        else:
            flags = ["--tokenizer", options.tokenizer, "--threads", options.threads]
            self.pack_seconds = execute([options.shardvec, "pack", options.corpus, "-o", self.pack, *flags]).seconds
        execute([options.shardvec, "unpack", self.pack], self.text)
        self.scan = json.loads(ask_gensim("scan", text=self.text, counts=self.counts, **self.settings).output)
        self.words: int = self.scan["words"] * options.epochs

    def shardvec(self, seed: int) -> Run:
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in self.settings.items() if name != "hs"]
        flags += (
            ["--hs"] * self.options.hs
            + ["--subwords"] * self.options.subwords
            + [f"--seed={seed}", *shlex.split(self.options.shardvec_args)]
        )
        train = [self.options.shardvec, "train", self.pack, "-o", self.vectors, "--report", self.report]
        train += ["--preset=classic"]
        process = execute([*train, *flags])
        seconds = json.loads(self.report.read_text())["train_seconds"]
        return Run(seconds, self.pack_seconds + process.seconds, process.peak_bytes)

    def gensim(self, seed: int) -> Run:
        files = {"text": self.text, "counts": self.counts, "vectors": self.vectors}
        process = ask_gensim("train", seed=seed, subwords=self.options.subwords, **files, **self.settings)
        return Run(json.loads(process.output)["seconds"], self.scan["seconds"] + process.seconds, process.peak_bytes)

    def peer(self, command: list[str]) -> Run:
        options = self.options
        flags = {"train": self.text, "output": self.vectors, "binary": 1, "size": options.dim}
        flags |= {"cbow": int(options.model == "cbow"), "hs": int(options.hs), "min-count": options.min_count}
        flags |= {name: self.settings[name] for name in ("window", "negative", "sample", "alpha", "threads")}
        words = [word for name, value in flags.items() for word in (f"-{name}", value)]
        return self.timed_twice([*command, *words, "-iter"])

    def fasttext(self, program: list[str]) -> Run:
        options, prefix = self.options, self.vectors.with_name("fasttext")
        flags = {
            "input": self.text,
            "output": prefix,
            "dim": options.dim,
            "ws": options.window,
            "neg": options.negative,
        }
        flags |= {"t": options.sample, "lr": options.alpha, "minCount": options.min_count, "thread": options.threads}
        flags |= {"maxn": 6 * options.subwords, "loss": "hs" if options.hs else "ns"}
        words = [word for name, value in flags.items() for word in (f"-{name}", value)]
        run = self.timed_twice([*program, options.model, *words, "-epoch"])
        execute([options.shardvec, "convert", prefix.with_suffix(".vec"), self.vectors])
        return run

    def timed_twice(self, command: list[object]) -> Run:
        """The command ends with its flag for epochs. word2vec.c never ends with 0, so set-up is extrapolated."""
        options = self.options
        other_epochs = 1 if options.epochs > 1 else 2
        other = execute([*command, other_epochs])
        full = execute([*command, options.epochs])
        seconds = (full.seconds - other.seconds) / (options.epochs - other_epochs) * options.epochs
        # On a job too short for its noise, the whole process is the only figure there is.
        return Run(seconds if 0 < seconds < full.seconds else full.seconds, full.seconds, full.peak_bytes)

    def finish(self, name: str, run: Run) -> Run:
        """Scores the vectors and removes them, so that no trainer is credited with another's."""
        if not self.vectors.exists():
            sys.exit(f"{name} wrote no vectors")
        if self.options.analogies or self.options.pairs:
            sets = {key: getattr(self.options, key) for key in ("analogies", "pairs", "restrict")}
            run.scores = json.loads(ask_gensim("score", vectors=self.vectors, **sets).output)
        self.vectors.unlink()
        print(f"{name}: {self.words / run.train_seconds / 1e6:.3f}M words/s {run.scores or ''}", file=sys.stderr)
        return run


def summarise(name: str, runs: list[Run], ours: list[Run], words: int) -> dict[str, Any]:
    median = statistics.median
    return {
        "name": name,
        "words_per_second": median(words / run.train_seconds for run in runs),
        "ratio": median(run.train_seconds / our.train_seconds for run, our in zip(runs, ours)),
        "train_seconds": median(run.train_seconds for run in runs),
        "total_seconds": median(run.total_seconds for run in runs),
        "peak_memory_bytes": median(run.peak_memory_bytes for run in runs),
        "scores": {key: median(run.scores[key] for run in runs) for key in runs[0].scores},
        "runs": [vars(run) for run in runs],
    }


def print_table(trainers: list[dict[str, Any]]) -> None:
    rows = [["trainer", "M words/s", "ratio", "train s", "total s", "peak MiB", *trainers[0]["scores"]]]
    for trainer in trainers:
        row = [trainer["name"], f"{trainer['words_per_second'] / 1e6:.3f}", f"{trainer['ratio']:.2f}"]
        row += [f"{trainer[key]:.1f}" for key in ("train_seconds", "total_seconds")]
        row += [f"{trainer['peak_memory_bytes'] / 2**20:.0f}"]
        rows.append(row + [f"{score:.4f}" for score in trainer["scores"].values()])
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        print(row[0].ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(row[1:], widths[1:])), sep="  ")
    print(f"\n{METHOD}")


def peer_command(text: str) -> list[str]:
    command = [text] if Path(text).is_file() else shlex.split(text)
    if not command or not shutil.which(command[0]):
        raise argparse.ArgumentTypeError(f"'{text}' is not an executable")
    return command


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"'{text}' does not exist")
    return Path(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("corpus", type=existing, help="anything `shardvec pack` reads, or a .svp pack")
    add("--tokenizer", choices=["whitespace", "words"], default="whitespace")
    add("--model", choices=["skipgram", "cbow"], default="skipgram")
    add("--hs", action="store_true", help="hierarchical softmax; add --negative 0 to use it alone")
    for name, default in {"dim": 300, "window": 5, "negative": 5, "min-count": 5, "epochs": 5}.items():
        add(f"--{name}", type=int, default=default, help="default: %(default)s")
    add("--sample", type=float, default=1e-4, help="default: %(default)s")
    add("--alpha", type=float, help="default: 0.025, or 0.05 for CBOW")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)))
    add("--runs", type=int, default=1, help="rounds, in each of which every trainer runs once")
    add("--shardvec", type=existing, default=str(HERE.parents[1] / "build" / "shardvec"), help="the program")
    add("--shardvec-args", default="", metavar="FLAGS", help="more for `train`, as --shardvec-args='--deterministic'")
    add(
        "--peer",
        type=peer_command,
        action="append",
        default=[],
        metavar="'PATH [FLAGS]'",
        help="an executable with word2vec.c's flags, and any flags of its own; may be repeated",
    )
    add("--subwords", action="store_true", help="with n-grams of 3 to 6 characters; gensim then trains its FastText")
    add("--fasttext", type=peer_command, metavar="PATH", help="train with this fastText program too")
    add("--no-gensim", action="store_true", help="do not train with gensim; it still counts and scores")
    add("--analogies", type=existing, action="append", default=[], metavar="FILE")
    add("--pairs", type=existing, action="append", default=[], metavar="FILE")
    add("--restrict", type=int, default=300000, metavar="N", help="words that analogies use; default: %(default)s")
    add("--temp-dir", type=existing, help="needs room for the corpus as plain text")
    add("--json", action="store_true")
    options = parser.parse_args()
    if options.runs < 1 or options.epochs < 1:
        parser.error("--runs and --epochs must be 1 or more")
    if options.alpha is None:
        options.alpha = 0.05 if options.model == "cbow" else 0.025
    options.shardvec = options.shardvec.absolute()
    return options


def main() -> None:
    options = parse_options()
    runs: dict[str, list[Run]] = {}
    with tempfile.TemporaryDirectory(dir=options.temp_dir) as folder:
        benchmark = Benchmark(options, Path(folder))

        def record(name: str, run: Run) -> None:
            runs.setdefault(name, []).append(benchmark.finish(name, run))

        for seed in range(1, options.runs + 1):
            record("shardvec", benchmark.shardvec(seed))
            if not options.no_gensim:
                record(f"gensim {benchmark.scan['version']}", benchmark.gensim(seed))
            if options.fasttext:
                record("fastText", benchmark.fasttext(options.fasttext))
            for number, command in enumerate(options.peer, 1):
                record(f"peer {number}: {shlex.join([Path(command[0]).name, *command[1:]])}", benchmark.peer(command))
    trainers = [summarise(name, its_runs, runs["shardvec"], benchmark.words) for name, its_runs in runs.items()]
    if options.json:
        result = {"settings": benchmark.settings, "words": benchmark.words, "method": METHOD, "trainers": trainers}
        print(json.dumps(result, indent=2))
    else:
        print_table(trainers)


if __name__ == "__main__":
    main()
