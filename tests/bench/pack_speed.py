"""Times `shardvec pack` with both tokenizers against gensim's vocabulary scan, in turn, on one plain-text corpus."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from gensim.models import Word2Vec

TOKENIZERS = ("whitespace", "words")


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--shardvec", type=Path, default=Path(__file__).resolve().parents[2] / "build" / "shardvec")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()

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
        ratios = [scan / pack for scan, pack in zip(scans, times, strict=True)]
        each = ", ".join(f"{ratio:.1f}" for ratio in ratios)
        label = f"pack --tokenizer {tokenizer}"
        print(f"{label:<28}{statistics.median(times):7.2f} s  {statistics.median(ratios):5.1f}x  (median of {each})")


if __name__ == "__main__":
    main()
