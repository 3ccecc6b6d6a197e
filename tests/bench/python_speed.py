"""Times the Python package on a plain-text corpus: against gensim, the command, and a loop that counts tokens."""

import argparse
import collections
import functools
import itertools
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gensim
import numpy as np
import shardvec

SETTINGS: dict[str, Any] = {"sg": 1, "vector_size": 300, "sample": 1e-4}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare_training(options: argparse.Namespace, folder: Path) -> None:
    """From the iterable to the vectors. gensim counts once, and its one epoch stands for five."""
    sentences = gensim.models.word2vec.LineSentence(str(options.corpus))
    models = []
    ours = seconds(lambda: models.append(shardvec.Word2Vec(sentences, workers=options.threads, **SETTINGS)))
    if options.vectors:
        models[0].wv.save_word2vec_format(options.vectors, binary=True)
    model = gensim.models.Word2Vec(workers=options.threads, **SETTINGS)
    theirs = seconds(lambda: model.build_vocab(sentences))
    theirs += 5 * seconds(lambda: model.train(sentences, total_examples=model.corpus_count, epochs=1))
    print(f"Word2Vec(LineSentence): {ours:.1f} s, gensim {theirs:.1f} s, {theirs / ours:.1f}x")


def compare_command(options: argparse.Namespace, folder: Path) -> None:
    """One epoch from a pack to a file, in turns."""
    corpus = shardvec.pack(options.corpus, folder / "corpus.svp", tokenizer="whitespace")
    command = [sys.executable, "-m", "shardvec", "train", str(corpus.path), "-o", str(folder / "command.bin"), "-q"]
    command += ["--epochs=1", f"--threads={options.threads}"]

    def in_python(**more: bool) -> None:
        shardvec.train(corpus, epochs=1, threads=options.threads, output=folder / "python.bin", **more)

    start_up = seconds(lambda: subprocess.run([*command[:3], "--version"], check=True, capture_output=True))
    ratios = [
        seconds(in_python) / (seconds(lambda: subprocess.run(command, check=True)) - start_up)
        for _ in range(options.runs)
    ]
    print(f"train, Python's time over the command's: {statistics.median(ratios):.3f} of", np.round(ratios, 2))
    in_python(deterministic=True)
    subprocess.run([*command, "--deterministic"], check=True)
    print("the same bytes:", (folder / "python.bin").read_bytes() == (folder / "command.bin").read_bytes())


def compare_streaming(options: argparse.Namespace, folder: Path) -> None:
    with options.corpus.open() as text:
        lines = list(itertools.islice(text, 100_000))

    def sentences(count: int) -> Iterator[list[str]]:
        return map(str.split, itertools.islice(itertools.cycle(lines), count))

    for count in (options.sentences // 10, options.sentences):
        ours = seconds(functools.partial(shardvec.pack, sentences(count), folder / "stream.svp", memory="256M"))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"pack of {count:,} sentences within 256 MiB: {ours:.1f} s, the process's peak {peak:.0f} MiB")
    theirs = seconds(lambda: collections.Counter(itertools.chain.from_iterable(sentences(options.sentences))))
    print(f"Counter: {theirs:.1f} s, so pack runs at {theirs / ours:.2f} of its speed")


def compare_queries(options: argparse.Namespace, folder: Path) -> None:
    ours = shardvec.train(options.corpus, epochs=1, preset="classic", tokenizer="whitespace", threads=options.threads)
    theirs = ours.to_gensim()
    words = np.random.default_rng(1).choice(ours.words, 1000).tolist()
    times, agreed = np.zeros(2), 0
    for word in words:
        answers = []
        for side, vectors in enumerate((ours, theirs)):
            start = time.perf_counter()
            answers.append(vectors.most_similar(word))
            times[side] += time.perf_counter() - start
        mine, other = (dict(answer) for answer in answers)
        agreed += mine.keys() == other.keys() and all(abs(mine[key] - other[key]) < 1e-5 for key in mine)
    ratios = [
        seconds(lambda: [theirs.most_similar(word) for word in words]) / seconds(lambda: ours.most_similar_each(words))
        for _ in range(options.runs)
    ]
    print(
        f"most_similar_each among {len(ours):,} words, over gensim's loop: {statistics.median(ratios):.1f}x of",
        np.round(ratios, 1),
    )
    print(f"most_similar: {agreed} of {len(words)} agree, in {times[0]:.1f} s against gensim's {times[1]:.1f} s")


def main() -> None:
    # Streaming comes first, since it reads the process's peak memory.
    parts = {
        "stream": compare_streaming,
        "gensim": compare_training,
        "command": compare_command,
        "query": compare_queries,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a sentence a line")
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--sentences", type=int, default=10_000_000)
    parser.add_argument("--vectors", type=Path, help="keep Word2Vec's vectors here, to score them")
    options = parser.parse_args()
    for name in options.only or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](options, Path(folder))


if __name__ == "__main__":
    main()
