#!/usr/bin/env python3
"""Times `shardvec eval` against gensim on the same vectors and sets, in turn, and prints both scores and the ratio.

Run it with a Python that has gensim. shardvec is timed as a whole process. gensim is timed loading and scoring, without
Python's start-up and imports, and it loads only the rows that the scores depend on, as shardvec does.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path

from gensim.models import KeyedVectors


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("vectors", help="word2vec binary if it ends in .bin, and otherwise word2vec text")
    parser.add_argument("--analogies", action="append", default=[], metavar="FILE")
    parser.add_argument("--pairs", action="append", default=[], metavar="FILE", help="tab-separated, for gensim's sake")
    parser.add_argument("--restrict", type=int, default=300000, metavar="N")
    parser.add_argument("--rounds", type=int, default=3, metavar="N")
    parser.add_argument("--shardvec", default=str(Path(__file__).resolve().parents[2] / "build" / "shardvec"))
    arguments = parser.parse_args()
    if not arguments.analogies and not arguments.pairs:
        parser.error("give --analogies or --pairs")
    if arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")
    return arguments


def score_with_shardvec(arguments: argparse.Namespace) -> list[float]:
    command = [arguments.shardvec, "eval", arguments.vectors, "--json", f"--restrict={arguments.restrict}"]
    command += [f"--analogies={path}" for path in arguments.analogies] + [f"--pairs={path}" for path in arguments.pairs]
    scores = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    found = [entry["accuracy"] for entry in scores["analogies"]] + [entry["spearman"] for entry in scores["pairs"]]
    return [float("nan") if score is None else score for score in found]


def score_with_gensim(arguments: argparse.Namespace) -> list[float]:
    rows = arguments.restrict
    vectors = KeyedVectors.load_word2vec_format(
        arguments.vectors, binary=arguments.vectors.endswith(".bin"), limit=rows
    )
    scores = [vectors.evaluate_word_analogies(path, restrict_vocab=rows)[0] for path in arguments.analogies]
    return scores + [vectors.evaluate_word_pairs(path, restrict_vocab=rows)[1][0] for path in arguments.pairs]


def main() -> None:
    arguments = parse_arguments()
    ratios = []
    for number in range(1, arguments.rounds + 1):
        start = time.perf_counter()
        ours = score_with_shardvec(arguments)
        middle = time.perf_counter()
        theirs = score_with_gensim(arguments)
        our_seconds, their_seconds = middle - start, time.perf_counter() - middle
        ratios.append(their_seconds / our_seconds)
        print(f"round {number}: shardvec {our_seconds:.2f} s, gensim {their_seconds:.2f} s", flush=True)
    print(f"\n{'shardvec':>9} {'gensim':>9}  set")
    for our_score, their_score, path in zip(ours, theirs, arguments.analogies + arguments.pairs):
        print(f"{our_score:9.5f} {their_score:9.5f}  {path}")
    print(f"\nshardvec is {statistics.median(ratios):.1f} times as fast (the median over rounds)")


if __name__ == "__main__":
    main()
