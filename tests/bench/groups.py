"""How often `compare` errs and finds, on real text whose groups are dealt at random.

    zstdcat news.jsonl.zst | python3 tests/bench/groups.py model.svv --cluster source

Reads JSON lines with `text` and the cluster's field. For the last row, five pairs of words change places on one side.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PAIRS = [("tax", "police"), ("school", "border"), ("court", "military"), ("marriage", "market"), ("gun", "budget")]
SWAPS = dict(PAIRS) | {second: first for first, second in PAIRS}
SWAPPED = re.compile(rf"\b({'|'.join(SWAPS)})\b", re.IGNORECASE)


def write_dealt(lines, cluster, deals, folder):
    chance = random.Random(1)
    sides = [{} for _ in range(deals)]
    with open(folder / "dealt.jsonl", "w") as output:
        for record in map(json.loads, lines):
            for deal, known in enumerate(sides):
                record[f"deal{deal}"] = known.setdefault(record[cluster], chance.choice("ab"))
            record["coin"] = chance.choice("ab")
            record["swapped"] = record["text"]
            if record["deal0"] == "a":
                record["swapped"] = SWAPPED.sub(lambda found: SWAPS.get(found[0].lower(), found[0]), record["text"])
            output.write(json.dumps(record) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--cluster", required=True)
    parser.add_argument("--deals", type=int, default=5)
    parser.add_argument("--threads", default="2")
    parser.add_argument("--shardvec", default=Path(__file__).resolve().parents[2] / "build" / "shardvec")
    options = parser.parse_args()

    def shardvec(*arguments):
        command = [options.shardvec, *arguments, "--json", "--quiet", "--threads", options.threads]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_dealt(sys.stdin, options.cluster, options.deals, folder)
        deals = [f"deal{deal}" for deal in range(options.deals)]
        kept = [f"--keep-field={field}" for field in (options.cluster, "coin", *deals)]
        for text in ("text", "swapped"):
            shardvec("pack", folder / "dealt.jsonl", "--text-field", text, *kept, "-o", folder / f"{text}.svp")
        runs = [("text", deal) for deal in deals]
        runs += [("text", "deal0", "--no-cluster", "--permutations=500"), ("text", "coin"), ("swapped", "deal0")]
        for text, *by in runs:
            result = shardvec("compare", options.model, "--corpus", folder / f"{text}.svp", "--by", *by)
            tested = [item for item in result["items"] if item["p"] is not None]
            small = sum(item["p"] < 0.05 for item in tested) / len(tested)
            found = {item["item"] for item in tested if item["q"] < 0.05}
            print(
                f"{text} by {by[0]}, {result['independent']}: p < 0.05 for {small:.1%}; q < 0.05 for {len(found)}, "
                f"with {len(found & set(SWAPS))} of the {len(SWAPS)} words",
                flush=True,
            )


if __name__ == "__main__":
    main()
