#!/usr/bin/env python3
"""Draws quality against time, for docs/performance.md, from the lines that presets.py printed."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

from matplotlib import pyplot

OURS, THEIRS = "#1f6fb2", "#777777"
OVERLAP = "neighbours that two runs share"


def draw_measure(axes: Any, measure: str, lines: list[Any]) -> None:
    values = {line["name"]: line["overlap"] if measure == OVERLAP else line["scores"][measure] for line in lines}
    # gensim's two points may coincide, so the lower one's name goes under it.
    lower = min((name for name in values if name.startswith("gensim")), key=values.__getitem__, default="")
    for line in lines:
        value = values[line["name"]]
        color = THEIRS if line["name"].startswith("gensim") else OURS
        is_centred = line["name"].endswith("centred")
        style = {"color": color, "markerfacecolor": "none" if is_centred else color}
        axes.plot(line["seconds"], value, "o", **style)
        place = {"xytext": (0, -13 if line["name"] == lower else 6), "textcoords": "offset points"}
        axes.annotate(line["name"], (line["seconds"], value), ha="center", color=color, fontsize=9, **place)
    axes.set(title=measure, xscale="log", xlabel="Seconds of training")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(x=0.22, y=0.15)
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, help="its ending picks the format")
    options = parser.parse_args()
    lines = [line for line in map(json.loads, options.results.read_text().splitlines()) if "scores" in line]
    measures = [*lines[0]["scores"], OVERLAP]

    # Text stays text, and the same figures give the same file.
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "shardvec", "axes.titlesize": 10})
    figure, panels = pyplot.subplots(1, len(measures), figsize=(2.8 * len(measures), 3.2), layout="constrained")
    for axes, measure in zip(panels, measures):
        draw_measure(axes, measure, lines)
    figure.savefig(options.output, metadata={"Date": None})


if __name__ == "__main__":
    main()
