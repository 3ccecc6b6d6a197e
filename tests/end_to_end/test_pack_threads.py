"""One file on many threads: plain text by ranges, and compressed streams by their blocks or frames."""

import bz2
import functools
import gzip
import json
import os
import random
import re
import subprocess
import time
import zlib
from pathlib import Path

import pytest
from corpora import pack, random_lines, refusal, sentences, tar_of, write, zstd_of

LINES = random_lines(4, 60000)
TEXT = ("\n".join(LINES) + "\n").encode()
MANY = "--threads", 5, "--memory", "16G"


def in_parts(compress, content, size):
    return b"".join(compress(content[start : start + size]) for start in range(0, len(content), size))


def xz_in_blocks(content):
    command = ["xz", "-0", "--threads=2", "--block-size=100000"]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout


def zstd_with_checksum(content):
    return subprocess.run(["zstd", "-1"], input=content, capture_output=True, check=True).stdout


FORMS = {
    "bzip2": lambda: bz2.compress(TEXT, 1),
    "bzip2 streams": lambda: in_parts(lambda part: bz2.compress(part, 1) + bz2.compress(b""), TEXT, 130001),
    "xz": lambda: xz_in_blocks(TEXT),
    "zstd": lambda: in_parts(zstd_with_checksum, TEXT, 200001),
    "gzip": lambda: in_parts(gzip.compress, TEXT, 200001),
    "zstd of several windows": lambda: b"".join(
        zstd_of(TEXT[start : start + 300000], 31 if start == 600000 else 20) for start in range(0, len(TEXT), 300000)
    ),
    "tar": lambda: tar_of({".hidden": b"no\n", "text": TEXT, ".last": b"no\n"}),
    "tar in bzip2": lambda: bz2.compress(tar_of({"text": TEXT}), 1),
    "xz in a tar": lambda: tar_of({"text": xz_in_blocks(TEXT)}),
}


@functools.cache
def content_in(form):
    return FORMS[form]()


@pytest.mark.parametrize("form", FORMS)
def test_threads_do_not_change_the_pack(shardvec, form):
    expected = pack(shardvec, "-", "--threads", 1, stdin=TEXT)
    write("input", content_in(form))
    for source, options in (("input", MANY), ("-", MANY), ("input", ("--threads", 2, "--memory", "300M"))):
        found = pack(shardvec, source, *options, stdin=content_in(form))
        assert (found["content"], found["text_bytes"]) == (expected["content"], len(TEXT))


@pytest.mark.parametrize("form", ["bzip2", "bzip2 streams", "xz", "zstd", "gzip"])
@pytest.mark.parametrize("options", [("--threads", 1), MANY])
def test_damage_is_reported_with_its_place(shardvec, form, options):
    content = content_in(form)
    middle = len(content) // 2
    flipped = content[:middle] + bytes([content[middle] ^ 4]) + content[middle + 1 :]
    for harmed in (content[:middle], flipped, content[:middle] + content[middle + 9 :]):
        message = refusal(shardvec, write("input", harmed), "--skip-bad", *options)
        assert f"input: the {form.split()[0]} data is truncated or damaged" in message
        place, in_text = re.search(r"near byte (\d+)|after (\d+) bytes of text", message).groups()
        share = int(place) / len(content) if place else int(in_text) / len(TEXT)
        assert 0.3 < share < 0.7


@pytest.mark.parametrize("form", ["bzip2", "xz"])
def test_decoders_have_all_the_cpus_when_openmp_binds_its_threads(shardvec, form):
    os.mkfifo("pipe")
    bound = {**os.environ, "OMP_PROC_BIND": "true"}
    with (
        shardvec.start("pack", "pipe", "-o", "out.svp", *MANY, "--quiet", env=bound) as process,
        open("pipe", "wb") as pipe,
    ):
        pipe.write(content_in(form) * 2)
        pipe.flush()
        deadline = time.monotonic() + 60
        while True:
            masks = [os.sched_getaffinity(int(task.name)) for task in Path(f"/proc/{process.pid}/task").iterdir()]
            if len(masks) > 6 and all(mask == os.sched_getaffinity(0) for mask in masks):
                break
            assert time.monotonic() < deadline, masks
            time.sleep(0.01)
    assert process.returncode == 0


def test_a_bzip2_block_that_is_missing_whole_is_missed(shardvec):
    content = content_in("bzip2")
    bits = f"{int.from_bytes(content, 'big'):0{8 * len(content)}b}"
    starts = [found.start() for found in re.finditer(f"{0x314159265359:048b}", bits)]
    end = bits.rindex(f"{0x177245385090:048b}") + 80
    bits = bits[: starts[3]] + bits[starts[4] : end]
    harmed = (int(bits, 2) << -len(bits) % 8).to_bytes((len(bits) + 7) // 8, "big")
    assert "checksum" in refusal(shardvec, write("input", harmed), *MANY)


@pytest.mark.parametrize("mark", [0x314159265359, 0x177245385090])
@pytest.mark.parametrize("options", [("--threads", 1), MANY])
def test_a_bzip2_mark_inside_a_block(shardvec, mark, options):
    # A block lists the bytes that it uses as a map of bits, so these letters spell the mark in every block.
    letters = [chr(64 + bit) for bit in range(48) if mark >> (47 - bit) & 1]
    draw = random.Random(1)
    lines = [" ".join("".join(draw.sample(letters, 3)) for _ in range(9)) for _ in range(9000)]
    content = bz2.compress("\n".join(lines).encode(), 1)
    assert f"{int.from_bytes(content, 'big'):b}".count(f"{mark:048b}") >= 5
    assert sentences(shardvec, write("input", content), "--tokenizer", "whitespace", *options) == lines


def test_pieces_that_unpack_to_more_than_is_decoded_ahead(shardvec):
    for compress, spaces in ((bz2.compress, 5 << 20), (zstd_with_checksum, 33 << 20)):
        content = compress(b"one\n") + compress(b"two" + b" " * spaces + b"three\n") + compress(b"four\n")
        assert sentences(shardvec, write("input", content), *MANY) == ["one", "two three", "four"]


def test_a_gzip_header_with_every_field_and_longer_than_a_read(shardvec):
    header = b"\x1f\x8b\x08\x1e" + bytes(6) + b"\xff\xff" + bytes(65535) + b"name\0comment\0"
    member = header + zlib.crc32(header).to_bytes(4, "little")[:2] + gzip.compress(b"one\n")[10:]
    assert sentences(shardvec, write("input", member * 2)) == ["one", "one"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("record", [str, lambda line: json.dumps({"text": line})], ids=["lines", "json"])
def test_ranges_read_as_a_pipe_does_and_know_their_lines(shardvec, end, record):
    lines = [record(line) for line in [*LINES[:20000], "long " * 150000, *LINES[20000:50000], "stray", *LINES[50000:]]]
    content = ("\ufeff" + end.join(lines)).encode().replace(b"stray", b"str\xffy")
    piped = pack(shardvec, "-", "--skip-bad", stdin=content)
    named = pack(shardvec, write("input", content), "--skip-bad", *MANY)
    assert (named["content"], named["text_bytes"]) == (piped["content"], piped["text_bytes"])
    assert named["notes"]["stray_bytes"] == {"count": 1, "first": "input:50002"}
    assert "input:50002: " in refusal(shardvec, "input", *MANY)


def test_a_line_end_that_two_ranges_share_counts_once(shardvec):
    content = b"a" + b" \r\n" * 300000 + b"\xff"
    for shift in range(3):
        assert "input:300001: " in refusal(shardvec, write("input", b"a" * shift + content), *MANY)


def test_a_record_that_is_too_large_for_a_range_is_given_its_line(shardvec):
    records = [json.dumps({"text": line}) for line in [*LINES, "long " * 300000]]
    message = refusal(shardvec, write("input", "\n".join(records)), "--max-record", "100K", *MANY)
    assert "input:60001: the record is larger" in message
