"""What kept fields cost, and the time and memory of `compare` and of scoring documents, against training.

    zstdcat news.jsonl.zst | python3 tests/bench/fields_speed.py model.svv --by bias --cluster source --keep date

Reads JSON lines with `text` and those fields. The model is of that text, at 300 dimensions. Every time is a whole
command's, but an epoch's, which is the report's training time alone. `classic` trains for five epochs.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("--by", required=True)
    parser.add_argument("--cluster", required=True)
    parser.add_argument("--keep", nargs="*", default=[], help="further fields")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--threads", default="2")
    parser.add_argument("--shardvec", type=Path, default=Path(__file__).resolve().parents[2] / "build" / "shardvec")
    options = parser.parse_args()
    program, model = options.shardvec.resolve(), options.model.resolve()

    def run(*arguments: str | Path) -> tuple[float, float]:
        """Its seconds, and its peak memory in MiB."""
        start = time.perf_counter()
        command = [program, *arguments, "--quiet", "--threads", options.threads]
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        if status != 0:
            raise SystemExit(f"{arguments[0]} failed")
        return time.perf_counter() - start, usage.ru_maxrss / 1024

    def epoch(pack: str) -> float:
        run("train", pack, "--preset=classic", "--epochs=1", "-o", "epoch.bin", "--report", "report.json")
        return float(json.loads(Path("report.json").read_text())["train_seconds"])

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        with open("all.jsonl", "wb") as whole, open("tenth.jsonl", "wb") as tenth:
            for number, line in enumerate(sys.stdin.buffer):
                whole.write(line)
                tenth.write(line if number % 10 == 0 else b"")
        kept = [f"--keep-field={field}" for field in (options.by, options.cluster, *options.keep)]
        run("pack", "all.jsonl", "-o", "plain.svp")
        for name in ("all", "tenth"):
            run("pack", f"{name}.jsonl", *kept, "-o", f"{name}.svp")
        print(f"the fields add {os.path.getsize('all.svp') / os.path.getsize('plain.svp') - 1:.2%} to the pack")

        Path("poles.csv").write_text("good,bad\n")
        compare = ("compare", model, "--by", options.by, "--cluster", options.cluster, "--csv", "--corpus")
        documents = (model, "--corpus", "all.svp", "--documents")
        jobs = {
            "compare": (*compare, "all.svp"),
            "compare, a tenth of the documents": (*compare, "tenth.svp"),
            "axis --documents": ("axis", *documents, "--poles", "poles.csv", "--csv"),
            "embed --documents, as CSV": ("embed", *documents, "-o", "-"),
            "embed --documents, as .npy": ("embed", *documents, "-o", "rows.npy"),
        }
        plain, with_fields = [], []
        found: dict[str, list[tuple[float, float]]] = {name: [] for name in jobs}
        for _ in range(options.rounds):
            plain.append(epoch("plain.svp"))
            with_fields.append(epoch("all.svp"))
            for name, arguments in jobs.items():
                found[name].append(run(*arguments))
    for name, times in (("without fields", plain), ("with fields", with_fields)):
        print(f"an epoch {name}: {statistics.median(times):.2f} s, from {min(times):.2f} to {max(times):.2f}")
    for name, runs in found.items():
        seconds, memory = (statistics.median(run[figure] for run in runs) for figure in (0, 1))
        print(f"{name}: {seconds:.2f} s, {seconds / statistics.median(plain):.2f} epochs, {memory:.0f} MiB")


if __name__ == "__main__":
    main()
