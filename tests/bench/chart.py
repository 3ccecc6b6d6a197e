#!/usr/bin/env python3
"""Draws the chart of docs/performance.md from what `compare.py --json` and `shardvec bench --json` printed."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

from matplotlib import pyplot

OURS, THEIRS = "#1f6fb2", "#9a9a9a"


def draw_jobs(axes: Any, jobs: dict[str, Any]) -> None:
    places, names = [], []
    place = 0.0
    for job, result in jobs.items():
        ours, *peers = result["trainers"]
        for trainer in (ours, *peers):
            speed = trainer["words_per_second"] / 1e6
            axes.barh(place, speed, height=0.85, color=OURS if trainer is ours else THEIRS)
            label = f" {speed:.2f}" + ("" if trainer is ours else f"  (shardvec is {trainer['ratio']:.1f}x)")
            axes.text(speed, place, label, va="center", fontsize=8)
            places.append(place)
            names.append(f"{job}: shardvec" if trainer is ours else trainer["name"].split(": ")[-1])
            place += 1
        place += 0.6
    axes.set_yticks(places, names, fontsize=8)
    axes.invert_yaxis()
    axes.margins(x=0.12, y=0.02)
    axes.set_xlabel("Million words a second")


def draw_scaling(axes: Any, bench: Any) -> None:
    for place, row in enumerate(bench["training"]):
        axes.bar(place, row["peak_gflops"], color=THEIRS, label=None if place else "FMA peak")
        axes.bar(place, row["gflops"], color=OURS, label=None if place else "Training")
        axes.text(place, row["gflops"], f"{row['share_of_peak']:.0%}", ha="center", va="top", color="white")
    axes.set_xticks(range(len(bench["training"])), [row["threads"] for row in bench["training"]])
    axes.set_xlabel("Threads")
    axes.set_ylabel("GFLOP/s")
    axes.legend(frameon=False, fontsize=8, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", type=Path, nargs="+", help="from compare.py; each file's name labels its job")
    parser.add_argument("--bench", type=Path, required=True)
    parser.add_argument("-o", "--output", type=Path, required=True, help="its ending picks the format")
    options = parser.parse_args()

    # Text stays text, and the same figures give the same file.
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "shardvec"})
    figure, (left, right) = pyplot.subplots(1, 2, figsize=(9, 4.2), width_ratios=[3, 1], layout="constrained")
    draw_jobs(left, {path.stem: json.loads(path.read_text()) for path in options.jobs})
    draw_scaling(right, json.loads(options.bench.read_text()))
    for axes in (left, right):
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(options.output, metadata={"Date": None})


if __name__ == "__main__":
    main()
