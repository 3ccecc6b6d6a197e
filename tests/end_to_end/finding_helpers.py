"""Small files for the commands that make findings, and readers of what they write."""

import csv
import io
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
from vector_helpers import numbered, random_matrix, random_rotation, save


def write_lines(path, lines):
    Path(path).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def noisy_runs(count, rows=120, dim=12, noise=0.3, folder="."):
    """Runs that differ by noise and a rotation: their paths, and their matrices."""
    base = random_matrix(rows, dim)
    matrices = [
        ((base + noise * random_matrix(rows, dim, run + 1)) @ random_rotation(dim, run)).astype(np.float32)
        for run in range(count)
    ]
    Path(folder).mkdir(exist_ok=True)
    return [save(f"{folder}/run{run}.bin", numbered(rows), matrix) for run, matrix in enumerate(matrices)], matrices


class Page(HTMLParser):
    """A page's tags and text."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data
