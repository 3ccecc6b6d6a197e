"""Times `shardvec pack` on one plain-text corpus: against gensim's vocabulary scan, and cut into bzip2 files."""

import argparse
import bz2
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from gensim.models import Word2Vec

TOKENIZERS = ("whitespace", "words")
BZIP2_FILES = 16


def time_pack(program: Path, corpus: Path, tokenizer: str, threads: int) -> float:
    """The whole process, to a finished pack."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--tokenizer", tokenizer, "--threads", str(threads), "--quiet"]
        start = time.perf_counter()
        subprocess.run([str(program), "pack", str(corpus), "-o", f"{folder}/corpus.svp", *options], check=True)
        return time.perf_counter() - start


def time_scan(corpus: Path) -> float:
    """Only the counting: no import, no sorting and no weights."""
    model = Word2Vec()
    start = time.perf_counter()
    model.scan_vocab(corpus_file=str(corpus))
    return time.perf_counter() - start


def write_bzip2_files(corpus: Path, folder: Path) -> None:
    with corpus.open("rb") as text:
        for number in range(BZIP2_FILES):
            share = text.read(corpus.stat().st_size // BZIP2_FILES + 1) + text.readline()
            (folder / f"{number:02}.bz2").write_bytes(bz2.compress(share))


def compare_threads_on_bzip2(arguments: argparse.Namespace) -> None:
    program, threads = arguments.shardvec, arguments.threads
    alone, together = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_bzip2_files(arguments.corpus, folder)
        for _ in range(arguments.runs):
            alone.append(time_pack(program, folder, "words", 1))
            together.append(time_pack(program, folder, "words", threads))
    print(f"{f'{BZIP2_FILES} bzip2 files, 1 thread':<28}{statistics.median(alone):7.2f} s")
    print_against(f"{BZIP2_FILES} bzip2 files, {threads} threads", together, alone)


def print_against(label: str, times: list[float], baseline: list[float]) -> None:
    ratios = [slow / fast for slow, fast in zip(baseline, times, strict=True)]
    each = ", ".join(f"{ratio:.2f}" for ratio in ratios)
    print(f"{label:<28}{statistics.median(times):7.2f} s  {statistics.median(ratios):5.2f}x  (median of {each})")


def compare_with_gensim(arguments: argparse.Namespace) -> None:
    # So that the first to be timed does not pay for the disk.
    time_pack(arguments.shardvec, arguments.corpus, "whitespace", arguments.threads)
    scans: list[float] = []
    packs: dict[str, list[float]] = {tokenizer: [] for tokenizer in TOKENIZERS}
    for _ in range(arguments.runs):
        scans.append(time_scan(arguments.corpus))
        for tokenizer, times in packs.items():
            times.append(time_pack(arguments.shardvec, arguments.corpus, tokenizer, arguments.threads))

    print(f"{'gensim vocabulary scan':<28}{statistics.median(scans):7.2f} s")
    for tokenizer, times in packs.items():
        print_against(f"pack --tokenizer {tokenizer}", times, scans)


def main() -> None:
    cases = {"gensim": compare_with_gensim, "bzip2": compare_threads_on_bzip2}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--shardvec", type=Path, default=Path(__file__).resolve().parents[2] / "build" / "shardvec")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cases", nargs="+", choices=cases, default=list(cases))
    arguments = parser.parse_args()
    if "bzip2" in arguments.cases and arguments.threads < 2:
        parser.error("the bzip2 case compares one thread with several; give more --threads, or --cases gensim")
    for case in arguments.cases:
        cases[case](arguments)


if __name__ == "__main__":
    main()
