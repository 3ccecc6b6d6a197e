"""Packs a raw Wikipedia dump, and reads it with gensim's WikiCorpus on the same cores: their times, and their words."""

import argparse
import bz2
import collections
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from gensim.corpora.wikicorpus import WikiCorpus, tokenize
from pack_speed import print_against, time_pack


def write_repeated(dump: Path, megabytes: int, path: Path) -> None:
    """As a multistream dump: the head, the pages and the end are streams, so the pages are compressed only once."""
    xml = bz2.decompress(dump.read_bytes())
    start, end = xml.index(b"<page>"), xml.rindex(b"</mediawiki>")
    copies = -(-megabytes * 10**6 // (end - start))
    path.write_bytes(bz2.compress(xml[:start]) + bz2.compress(xml[start:end]) * copies + bz2.compress(xml[end:]))
    print(f"{copies} copies of the pages, {copies * (end - start) / 1e6:.0f} MB of XML")


def read_with_gensim(dump: Path, processes: int) -> Iterator[list[str]]:
    # A dictionary spares it a first pass over the dump.
    yield from WikiCorpus(str(dump), processes=processes, dictionary={}).get_texts()


def compare_speed(arguments: argparse.Namespace, folder: Path) -> None:
    write_repeated(arguments.dump, arguments.megabytes, dump := folder / "repeated.xml.bz2")
    theirs, ours = [], []
    for _ in range(arguments.runs):
        start = time.perf_counter()
        collections.deque(read_with_gensim(dump, arguments.threads), maxlen=0)
        theirs.append(time.perf_counter() - start)
        ours.append(time_pack(arguments.shardvec, dump, "words", arguments.threads))
    print_against("pack, against WikiCorpus", ours, theirs)


def compare_words(arguments: argparse.Namespace, folder: Path) -> None:
    """Counts each word as often as it occurs. gensim's tokenizer splits both, so that only the reading differs."""
    pack = folder / "dump.svp"
    subprocess.run([arguments.shardvec, "pack", arguments.dump, "-o", pack, "--quiet"], check=True)
    text = subprocess.run([arguments.shardvec, "unpack", pack], capture_output=True, text=True, check=True).stdout
    ours = collections.Counter(tokenize(text))
    theirs = collections.Counter(word for article in read_with_gensim(arguments.dump, 1) for word in article)
    for name, own, other in (("pack", ours, theirs), ("gensim", theirs, ours)):
        print(
            f"{name}: {own.total():,} words, {(own & other).total() / own.total():.2%} of them in the other's reading"
        )
        print("  most in excess:", *(word for word, _ in (own - other).most_common(20)))
    tokens = text.split()
    unsplit = (collections.Counter(tokens) & theirs).total() / len(tokens)
    print(f"pack's own tokens, with numbers, single letters and hyphens: {unsplit:.2%} in gensim's reading")


def main() -> None:
    cases = {"words": compare_words, "speed": compare_speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path, help="a small .xml.bz2")
    parser.add_argument("--shardvec", type=Path, default=Path(__file__).resolve().parents[2] / "build" / "shardvec")
    parser.add_argument("--megabytes", type=int, default=100)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cases", nargs="+", choices=cases, default=list(cases))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for case in arguments.cases:
            cases[case](arguments, Path(folder))


if __name__ == "__main__":
    main()
