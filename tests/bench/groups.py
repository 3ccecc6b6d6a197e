"""How often `compare` errs and finds, on real text whose groups are dealt at random.

    zstdcat news.jsonl.zst | python3 tests/bench/groups.py model.svv --cluster source

Reads JSON lines with `text` and the cluster's field. Words err together, so only the mean over many deals shows the
error rate; each deal tests every tenth of the 1,000 most frequent words. Last, five pairs of words change places on one
side, and all 1,000 are ranked.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

# Each must be among the 1,000 most frequent words, since only those are ranked.
PAIRS = [("tax", "police"), ("school", "border"), ("court", "military"), ("marriage", "market"), ("gun", "budget")]
SWAPS = dict(PAIRS) | {second: first for first, second in PAIRS}
SWAPPED = re.compile(rf"\b({'|'.join(SWAPS)})\b", re.IGNORECASE)


def write_dealt(lines: Iterable[str], cluster: str, deals: int, folder: Path) -> None:
    chance = random.Random(1)
    sides: list[dict[str, str]] = [{} for _ in range(deals)]
    with open(folder / "dealt.jsonl", "w") as output:
        for record in map(json.loads, lines):
            for deal, known in enumerate(sides):
                record[f"deal{deal}"] = known.setdefault(record[cluster], chance.choice("ab"))
            record["coin"] = chance.choice("ab")
            record["swapped"] = record["text"]
            if record["deal0"] == "a":
                record["swapped"] = SWAPPED.sub(lambda found: SWAPS.get(found[0].lower(), found[0]), record["text"])
            output.write(json.dumps(record) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--cluster", required=True)
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--threads", default="2")
    parser.add_argument("--shardvec", default=Path(__file__).resolve().parents[2] / "build" / "shardvec")
    options = parser.parse_args()

    def shardvec(*arguments: str | Path) -> str:
        command = [options.shardvec, *arguments, "--quiet"]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def compare(pack: Path, *arguments: str | Path) -> tuple[float, set[str]]:
        """The share of words with p < 0.05, and those with q < 0.05."""
        command = ("compare", options.model, "--corpus", pack, *arguments, "--json", "--threads", options.threads)
        tested = [item for item in json.loads(shardvec(*command))["items"] if item["p"] is not None]
        small = statistics.fmean(item["p"] < 0.05 for item in tested)
        return small, {item["item"] for item in tested if item["q"] < 0.05}

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_dealt(sys.stdin, options.cluster, options.deals, folder)
        deals = [f"deal{deal}" for deal in range(options.deals)]
        kept = [f"--keep-field={field}" for field in (options.cluster, "coin", *deals)]
        plain, swapped, words = folder / "plain.svp", folder / "swapped.svp", folder / "words.txt"
        for text, pack in (("text", plain), ("swapped", swapped)):
            shardvec("pack", folder / "dealt.jsonl", "--text-field", text, *kept, "-o", pack)
        words.write_text("".join(line.split()[0] + "\n" for line in shardvec("vocab", plain).splitlines()[9:1000:10]))

        _, found = compare(swapped, "--by", "deal0", "--cluster", options.cluster)
        print(
            f"swapped: q < 0.05 for {len(found & set(SWAPS))} of the {len(SWAPS)}, and {len(found - set(SWAPS))} others"
        )
        for field, dealt in (("coin", "documents"), ("deal0", "clusters")):
            small, found = compare(plain, "--items", words, "--by", field, "--no-cluster")
            print(f"{dealt} dealt, documents as units: p < 0.05 for {small:.0%}, q < 0.05 for {len(found)}", flush=True)
        runs = [compare(plain, "--items", words, "--by", deal, "--cluster", options.cluster) for deal in deals]
    shares = sorted(small for small, _ in runs)
    print(
        f"clusters dealt, and as units: p < 0.05 for {statistics.fmean(shares):.1%} "
        f"(standard error {statistics.stdev(shares) / len(runs) ** 0.5:.1%}); "
        f"q < 0.05 for {statistics.fmean(len(found) for _, found in runs):.2f} words, "
        f"and for any in {sum(bool(found) for _, found in runs)} of {len(runs)} deals"
    )
    print("each deal's share:", *(f"{small:.0%}" for small in shares))


if __name__ == "__main__":
    main()
