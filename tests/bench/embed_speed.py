#!/usr/bin/env python3
"""Times `shardvec embed --corpus` against one epoch of training on the same pack, and on ten times the corpus.

The items are drawn from the pack's text: half are words, and half are phrases of two or three words. `embed` is timed
as a whole process, with reading the vectors and writing its CSV; the epoch is the report's training time alone.
"""

from __future__ import annotations

import argparse
import itertools
import json
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pack")
    parser.add_argument("vectors", help="trained on the pack at the defaults")
    parser.add_argument("--items", type=int, default=10000, metavar="N")
    parser.add_argument("--copies", type=int, default=10, metavar="N", help="of the pack, in the larger corpus")
    parser.add_argument("--rounds", type=int, default=3, metavar="N")
    parser.add_argument("--threads", type=int, default=2, metavar="N")
    parser.add_argument("--shardvec", default=str(Path(__file__).resolve().parents[2] / "build" / "shardvec"))
    arguments = parser.parse_args()
    if min(arguments.items, arguments.copies, arguments.rounds, arguments.threads) < 1:
        parser.error("every number must be 1 or more")
    return arguments


def draw_items(shardvec: str, pack: str, count: int) -> list[str]:
    with subprocess.Popen([shardvec, "unpack", pack], stdout=subprocess.PIPE, text=True, errors="replace") as unpack:
        lines = [line.split() for line in itertools.islice(unpack.stdout or [], 20 * count)]
    chance = random.Random(1)
    items: dict[str, None] = {}
    for _ in range(100 * count):
        words = chance.choice(lines)
        size = 1 if len(items) % 2 == 0 else chance.choice([2, 3])
        start = chance.randrange(len(words))
        items[" ".join(words[start : start + size])] = None
        if len(items) == count:
            return list(items)
    raise SystemExit(f"{pack}: found only {len(items)} distinct items; lower --items")


def main() -> None:
    arguments = parse_arguments()

    def run(*words: str | Path) -> float:
        start = time.perf_counter()
        command = [arguments.shardvec, *map(str, words), "--quiet", f"--threads={arguments.threads}"]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return time.perf_counter() - start

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        items, larger, report = folder / "items.txt", folder / "larger.svp", folder / "report.json"
        items.write_text("\n".join(draw_items(arguments.shardvec, arguments.pack, arguments.items)), encoding="utf-8")
        run("merge", *[arguments.pack] * arguments.copies, "-o", larger)
        embed = ("embed", arguments.vectors, f"--items={items}", "-o", folder / "items.csv", "--corpus")
        shares, growths = [], []
        for number in range(1, arguments.rounds + 1):
            run("train", arguments.pack, "--epochs=1", "-o", folder / "epoch.bin", "--report", report)
            epoch = json.loads(report.read_text())["train_seconds"]
            once, many = run(*embed, arguments.pack), run(*embed, larger)
            shares.append(once / epoch)
            growths.append(many / once)
            print(
                f"round {number}: epoch {epoch:.2f} s, embed {once:.2f} s, on the larger corpus {many:.2f} s",
                flush=True,
            )
    print(f"\nembed takes {statistics.median(shares):.2f} of an epoch (the median over rounds)")
    print(f"{arguments.copies} times the corpus takes {statistics.median(growths):.1f} times as long")


if __name__ == "__main__":
    main()
