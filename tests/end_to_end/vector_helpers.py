"""Vector files made and read without shardvec, and NumPy's answers to compare with."""

from pathlib import Path

import numpy as np


def random_matrix(rows, dim, seed=0):
    return np.random.default_rng(seed).standard_normal((rows, dim)).astype(np.float32)


def random_rotation(dim, seed):
    return np.linalg.qr(np.random.default_rng(seed).standard_normal((dim, dim)))[0]


def numbered(count):
    return [f"w{row}" for row in range(count)]


def unit(matrix):
    matrix = np.asarray(matrix, dtype=np.float64)
    return matrix / np.linalg.norm(matrix, axis=-1, keepdims=True)


def binary(words, matrix, ending=b"\n"):
    rows = (
        (word if isinstance(word, bytes) else word.encode()) + b" " + np.asarray(row, "<f4").tobytes() + ending
        for word, row in zip(words, matrix)
    )
    return b"%d %d\n" % np.shape(matrix) + b"".join(rows)


def text_rows(words, matrix, ending="\n"):
    return "".join(f"{word} {' '.join(f'{value:.9g}' for value in row)}{ending}" for word, row in zip(words, matrix))


def save(path, words, matrix):
    Path(path).write_bytes(binary(words, matrix))
    return path


def load(path):
    header, rest = Path(path).read_bytes().split(b"\n", 1)
    rows, dim = map(int, header.split())
    words, matrix, start = [], [], 0
    for _ in range(rows):
        space = rest.index(b" ", start)
        words.append(rest[start:space].decode())
        matrix.append(np.frombuffer(rest, "<f4", dim, space + 1))
        start = space + 2 + 4 * dim
    assert start == len(rest)
    return words, np.array(matrix)
