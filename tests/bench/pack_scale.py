"""Pipes generated Zipf text into `shardvec pack`, at a tenth of the size and then in full.

Reports peak memory, peak disk and time a token, and checks every word's count against the generator's.
With --train-vocab, it then trains an epoch on the tenth, the whole and the tenth again, since a machine's speed drifts.
With --leave-mib too, the whole is trained from a cold cache while another process holds the rest of the memory.
"""

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20


@dataclass
class Result:
    account: dict[str, int]
    seconds: float
    cpu_seconds: float
    peak_memory: int
    peak_disk: int
    counts_match: bool

    def nanoseconds(self, seconds: float) -> float:
        return 1e9 * seconds / self.account["tokens"]


def disk_in_use(pid: int, folder: Path) -> int:
    """Goes by the process's open files, since its temporary files have no name."""
    blocks = {}
    with contextlib.suppress(OSError):
        for link in Path(f"/proc/{pid}/fd").iterdir():
            with contextlib.suppress(OSError):
                if link.readlink().is_relative_to(folder):
                    status = link.stat()
                    blocks[status.st_ino] = status.st_blocks
    return 512 * sum(blocks.values())


def digest(lines: Iterable[bytes]) -> tuple[int, int]:
    """The number of lines and the sum of their hashes, which any order gives alike."""
    count = total = 0
    for line in lines:
        count += 1
        total += hash(line)
    return count, total


def measure(arguments: argparse.Namespace, sentences: int, folder: Path) -> Result:
    program = arguments.build / "shardvec"
    counts, pack = folder / "counts.txt", folder / "corpus.svp"
    generate = [arguments.build / "tests/bench/zipf_corpus", str(sentences), str(arguments.words), "1", counts]
    options = ["--memory", arguments.memory, "--threads", str(arguments.threads), "--tokenizer", arguments.tokenizer]
    start = time.perf_counter()
    with subprocess.Popen(generate, stdout=subprocess.PIPE) as generator:
        command = [program, "pack", "-", "-o", pack, "--json", "--quiet", *options]
        packer = subprocess.Popen(command, stdin=generator.stdout, stdout=subprocess.PIPE)
        assert generator.stdout and packer.stdout
        generator.stdout.close()
        peak_disk = 0
        while True:
            peak_disk = max(peak_disk, disk_in_use(packer.pid, folder))
            pid, status, usage = os.wait4(packer.pid, os.WNOHANG)
            if pid:
                break
            time.sleep(0.02)
        seconds = time.perf_counter() - start
        packer.returncode = os.waitstatus_to_exitcode(status)
    if packer.returncode or generator.returncode:
        sys.exit(f"pack ended with status {packer.returncode}, and the generator with {generator.returncode}")
    account = json.load(packer.stdout)

    with subprocess.Popen([program, "vocab", pack], stdout=subprocess.PIPE) as vocab, counts.open("rb") as expected:
        assert vocab.stdout
        counts_match = digest(vocab.stdout) == digest(expected)
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Result(account, seconds, cpu_seconds, usage.ru_maxrss * 1024, max(peak_disk, account["bytes"]), counts_match)


def available_memory() -> int:
    fields = dict(line.split(":") for line in Path("/proc/meminfo").read_text().splitlines())
    return 1024 * int(fields["MemAvailable"].split()[0])


@contextlib.contextmanager
def out_of_core(pack: Path, leave_mib: int) -> Iterator[None]:
    """The holder is a process apart, since a child's peak memory starts from its parent's."""
    with pack.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    hold = f"import sys; held = b'x' * {available_memory() - leave_mib * MIB}; print(flush=True); sys.stdin.read()"
    with subprocess.Popen([sys.executable, "-c", hold], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout
        holder.stdout.readline()
        print(f"with {available_memory() / MIB:,.0f} MiB of memory available:", flush=True)
        yield
        if holder.poll() is not None:
            sys.exit("the process that held the memory ended early; raise --leave-mib")


def train_epoch(arguments: argparse.Namespace, folder: Path) -> float:
    """Prints the epoch's figures, and returns its words a second."""
    train = [arguments.build / "shardvec", "train", folder / "corpus.svp", "-o", folder / "vectors.bin", "--json"]
    train += ["--preset=classic"]
    options = ["--epochs=1", f"--max-vocab={arguments.train_vocab}", f"--threads={arguments.threads}", "--quiet"]
    report = json.loads(subprocess.run([*train, *options], stdout=subprocess.PIPE, check=True).stdout)
    speed: float = report["words_per_second"]
    model, words = report["model_bytes"], report["vocabulary"]
    print(
        f"an epoch of {report['tokens_read']:,} tokens\n"
        f"  time         {report['train_seconds']:.1f} s at {speed / 1e6:.2f}M words/s, {words:,} words\n"
        f"  peak memory  the model's {model / MIB:,.0f} MiB and {(report['peak_memory_bytes'] - model) / MIB:,.0f} MiB",
        flush=True,
    )
    return speed


def describe(result: Result) -> str:
    account = result.account
    return (
        f"{account['sentences']:,} sentences, {account['tokens']:,} tokens, {account['vocabulary']:,} distinct\n"
        f"  time         {result.seconds:.1f} s; a token takes {result.nanoseconds(result.seconds):.1f} ns, "
        f"and {result.nanoseconds(result.cpu_seconds):.1f} ns of pack's own CPU time\n"
        f"  peak memory  {result.peak_memory / MIB:,.0f} MiB, with {account['spills']} spills\n"
        f"  peak disk    {result.peak_disk / MIB:,.0f} MiB, {result.peak_disk / account['bytes']:.2f}x "
        f"the pack of {account['bytes'] / MIB:,.0f} MiB\n"
        f"  counts       {'match' if result.counts_match else 'DIFFER from'} the generator's"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--sentences", type=int, default=100_000_000)
    parser.add_argument("--words", type=int, default=12_000_000, help="distinct words to draw from")
    parser.add_argument("--memory", default="2G")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--tokenizer", default="words")
    parser.add_argument("--folder", type=Path, help="where the pack and temporary files go")
    parser.add_argument("--train-vocab", type=int, metavar="WORDS", help="also train, with this --max-vocab")
    parser.add_argument("--leave-mib", type=int, help="memory left for the model and the pack; needs swap to be off")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        small, large = (Path(folder, name).resolve() for name in ("tenth", "whole"))
        results = []
        for sentences, place in ((arguments.sentences // 10, small), (arguments.sentences, large)):
            place.mkdir()
            results.append(measure(arguments, sentences, place))
            print(describe(results[-1]), flush=True)
        tenth, full = (result.nanoseconds(result.seconds) for result in results)
        print(f"time a token, full size against a tenth: {full / tenth:.2f}x", flush=True)
        if arguments.train_vocab:
            before = train_epoch(arguments, small)
            with contextlib.ExitStack() as conditions:
                if arguments.leave_mib:
                    conditions.enter_context(out_of_core(large / "corpus.svp", arguments.leave_mib))
                whole = train_epoch(arguments, large)
            after = train_epoch(arguments, small)
            print(f"training speed, full size against a tenth: {2 * whole / (before + after):.0%}")
    if not all(result.counts_match for result in results):
        sys.exit(1)


if __name__ == "__main__":
    main()
