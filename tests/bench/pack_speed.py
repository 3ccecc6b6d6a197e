"""Times `shardvec pack` on one plain-text corpus: against gensim's vocabulary scan, and as one compressed file."""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from gensim.models import Word2Vec

TOKENIZERS = ("whitespace", "words")
COMPRESSORS = {
    "plain": ["cat"],
    "gzip": ["gzip"],
    "zstd": ["pzstd", "--quiet"],
    "xz": ["xz", "-1", "--threads=2"],
    "bzip2": ["bzip2"],
}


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


def compressed(corpus: Path, codec: str, folder: Path) -> Path:
    """Made only if the folder lacks it, since compressing takes longer than all the timings."""
    path = folder / f"{corpus.name}.{codec}"
    if not path.exists():
        with corpus.open("rb") as text:
            path.write_bytes(subprocess.run(COMPRESSORS[codec], stdin=text, capture_output=True, check=True).stdout)
    return path


def compare_codecs(arguments: argparse.Namespace) -> None:
    threads = arguments.threads
    times: dict[tuple[str, int], list[float]] = {}
    with tempfile.TemporaryDirectory() as name:
        folder = arguments.keep or Path(name)
        files = {codec: compressed(arguments.corpus, codec, folder) for codec in ["plain", *arguments.codecs]}
        for _ in range(arguments.runs):
            for codec, path in files.items():
                for count in (1, threads):
                    times.setdefault((codec, count), []).append(time_pack(arguments.shardvec, path, "words", count))
    for codec in files:
        print_against(f"{codec}, {threads} threads against 1", times[codec, threads], times[codec, 1])
        for count in (1, threads) if codec != "plain" else ():
            print_against(f"  plain against it, on {count}", times["plain", count], times[codec, count])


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
    cases = {"gensim": compare_with_gensim, "codecs": compare_codecs}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--shardvec", type=Path, default=Path(__file__).resolve().parents[2] / "build" / "shardvec")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cases", nargs="+", choices=cases, default=list(cases))
    parser.add_argument("--codecs", nargs="+", choices=COMPRESSORS, default=list(COMPRESSORS)[1:])
    parser.add_argument("--keep", type=Path, help="a folder that keeps the compressed files for the next run")
    arguments = parser.parse_args()
    if "codecs" in arguments.cases and arguments.threads < 2:
        parser.error("the codecs case compares one thread with several; give more --threads, or --cases gensim")
    for case in arguments.cases:
        cases[case](arguments)


if __name__ == "__main__":
    main()
