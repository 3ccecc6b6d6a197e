#!/usr/bin/env python3
"""Trains one pack on several numbers of MPI ranks, and prints speed, traffic and scores, with rare words apart.

Speed means something only while every rank has a core. Traffic and scores do not depend on that.
"""

from __future__ import annotations

import argparse
import json
import shlex
import subprocess
import tempfile
from pathlib import Path


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], stdout=subprocess.PIPE, text=True, check=True).stdout


def with_rare_items(source: Path, rare_words: set[str], target: Path) -> list[Path]:
    """The set, and a copy with only its headings and the items that have a rare word."""
    lines = source.read_text().splitlines(keepends=True)
    target.write_text("".join(line for line in lines if line[0] == ":" or rare_words & set(line.lower().split())))
    return [source, target]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("pack", type=Path)
    add("--ranks", type=int, nargs="+", default=[1, 2, 4, 8])
    add("--launcher", default="mpirun -n", help="what comes before the number of ranks; default: %(default)s")
    add("--train-args", default="", metavar="FLAGS", help="more for `train`, as --train-args='--seed 2'")
    add("--analogies", type=Path, action="append", default=[], metavar="FILE")
    add("--pairs", type=Path, action="append", default=[], metavar="FILE")
    add("--restrict", type=int, default=300000, metavar="N", help="words that analogies use")
    add("--rare-below", type=int, default=100, metavar="COUNT", help="default: %(default)s")
    add("--keep", type=Path, metavar="FOLDER", help="leave the vectors here")
    add("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    options = parser.parse_args()
    if not options.analogies and not options.pairs:
        parser.error("give --analogies or --pairs")
    program = options.build / "shardvec"
    counts = (line.split() for line in output_of(program, "vocab", options.pack).splitlines())
    rare_words = {word for word, count in counts if int(count) < options.rare_below}

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        sets = [
            f"--{kind}={path}"
            for kind in ("analogies", "pairs")
            for source in getattr(options, kind)
            for path in with_rare_items(source, rare_words, folder / f"rare-{source.name}")
        ]
        for ranks in options.ranks:
            vectors, report = (options.keep or folder) / f"ranks-{ranks}.bin", folder / "report.json"
            train = [f"{program}-mpi", "train", options.pack, "-o", vectors, "--report", report, "--quiet"]
            train += ["--preset=classic"]
            output_of(*shlex.split(options.launcher), ranks, *train, "--threads=1", *shlex.split(options.train_args))
            run = json.loads(report.read_text())
            speed, traffic = run["words_per_second"] / 1e6, run.get("bytes_exchanged_per_token", 0)
            print(f"{ranks} ranks: {speed:.2f}M words/s, {traffic:.0f} bytes a token")
            limits = [f"--restrict={options.restrict}", "--restrict-pairs=300000"]
            scores = json.loads(output_of(program, "eval", vectors, "--json", *limits, *sets))
            for kind, measure in (("analogies", "accuracy"), ("pairs", "spearman")):
                for entry in scores[kind]:
                    score = "none" if entry[measure] is None else f"{entry[measure]:.4f}"
                    print(f"  {Path(entry['file']).name:<28}{score:>7} on {entry['attempted']}", flush=True)


if __name__ == "__main__":
    main()
