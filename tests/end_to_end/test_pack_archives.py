"""Zips as their writers make them, the limit on expansion, and reading several files at once."""

import bz2
import gzip
import io
import lzma
import random
import zipfile

import pytest
from corpora import counts, pack, random_lines, refusal, sentences, tar_of, write, zip_of, zstd_of

METHODS = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
# Makes a zip too large to be held in memory.
BALLAST = ".ballast", bytes(9 << 20)


class Pipe(io.BytesIO):
    def seek(self, *_):
        raise OSError


def written_zip(method, sink, ballast=False):
    with zipfile.ZipFile(sink, "w", method) as archive:
        archive.writestr("first", "one two\n" * 3)
        link = zipfile.ZipInfo("current")
        link.create_system, link.external_attr, link.compress_type = 3, 0o120755 << 16, method
        archive.writestr(link, "first")
        archive.writestr("empty", "")
        archive.writestr("second", "three\n")
        if ballast:
            archive.writestr(*BALLAST, zipfile.ZIP_STORED)
    return sink.getvalue()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sink", [io.BytesIO, Pipe])
def test_a_zip_with_a_link_however_it_was_written_and_comes(shardvec, method, sink):
    content = written_zip(method, sink())
    large = write("large.zip", written_zip(method, sink(), ballast=True))
    for source in (write("a.zip", content), write("a", content), write("a.tar", tar_of({"z": content})), "-", large):
        note = pack(shardvec, source, stdin=content)["notes"]["unreadable_files"]
        assert note["count"] == 1 and "(current): it is only a link" in note["first"]
        assert counts(shardvec) == {"one": 3, "two": 3, "three": 1}


def test_a_large_piped_zip_says_what_it_could_not_know(shardvec):
    piped = written_zip(zipfile.ZIP_DEFLATED, io.BytesIO(), ballast=True)
    assert "as a file of its own" in refusal(shardvec, "-", stdin=piped)
    with open(write("a", written_zip(zipfile.ZIP_BZIP2, Pipe(), ballast=True))) as streamed:
        done = shardvec.start("pack", "-", "-o", "out.svp", stdin=streamed)
    message = done.communicate()[1]
    # Newer versions of libarchive can read it.
    assert done.returncode == 0 or "written to a stream" in message


def test_zip64_and_long_comments(shardvec, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 1)
    content = written_zip(zipfile.ZIP_BZIP2, Pipe())
    assert b"PK\6\6" in content
    assert sentences(shardvec, write("a.zip", content)) == ["one two"] * 3 + ["three"]
    commented = zip_of({"a": "one\n"})[:-2] + (30000).to_bytes(2, "little") + b"c" * 30000
    assert sentences(shardvec, write("a.zip", commented)) == ["one"]


def nested_bomb():
    content = bz2.compress(b" " * (8 << 20))
    for _ in range(3):
        content = zip_of({str(copy): content for copy in range(100)})
    return content


BOMBS = {
    "nested.zip": nested_bomb,
    "streams.bz2": lambda: bz2.compress(b" " * (8 << 20)) * 10000,
    "layers.gz": lambda: gzip.compress(gzip.compress(b" " * (8 << 20)) * 1000),
    "unread.tar.bz2": lambda: bz2.compress(tar_of({"a": b"one\n"})) + bz2.compress(bytes(8 << 20)) * 10000,
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused(shardvec, name):
    message = refusal(shardvec, write(name, BOMBS[name]()), "--skip-bad")
    assert f"{name}: it unpacks to over 500 times" in message and "--max-expansion" in message


def test_the_limit_on_expansion_can_be_lifted(shardvec):
    content = bz2.compress(tar_of({"a": b"one\n"})) + bz2.compress(bytes(8 << 20)) * 9
    assert "standard input: it unpacks" in refusal(shardvec, "-", stdin=content)
    assert sentences(shardvec, "-", "--max-expansion", 0, stdin=content) == ["one"]


def test_parts_read_at_once_give_the_same_pack_and_account(shardvec):
    draw = random.Random(3)
    codecs = [bytes, bz2.compress, gzip.compress, lzma.compress, lambda text: zstd_of(text, window_log=30)]
    texts = ["\n".join(random_lines(seed, draw.choice([1, 50, 12000]))).encode() + b" \xe9\n" for seed in range(30)]
    parts = [codecs[index % len(codecs)](text) for index, text in enumerate(texts)]

    def members(start):
        return {**{f"{index}": parts[index] for index in range(start, start + 6)}, ".hidden": b"no\n", "z": bytes(99)}

    write("corpus/0.zip", zip_of(members(0)))
    write("corpus/1.tar", tar_of(members(6)))
    write("corpus/2.tgz", tar_of(members(12), "w:gz"))
    write("corpus/3.zip", zip_of({"inner": zip_of(members(18))}))
    for index in range(24, 30):
        write(f"corpus/4/{index}", parts[index])
    alone = pack(shardvec, "corpus", "--skip-bad", "--threads", 1)
    assert alone["files"] == 30
    assert shardvec("unpack", "out.svp").stdout.splitlines() == sentences(
        shardvec, "-", "--skip-bad", stdin=b"".join(texts)
    )
    for threads, memory in ((2, "200M"), (7, "400M"), (16, "20G")):
        shared = pack(shardvec, "corpus", "--skip-bad", "--threads", threads, "--memory", memory)
        assert all(shared[key] == alone[key] for key in ("content", "notes", "files", "text_bytes"))


def test_the_earliest_fault_is_reported_though_a_later_is_found_first(shardvec):
    write("corpus/a.bz2", bz2.compress("\n".join(random_lines(1, 60000)).encode(), 1)[:-9])
    write("corpus/b.gz", gzip.compress(b"two\n")[:-9])
    assert "a.bz2" in refusal(shardvec, "corpus", "--skip-bad", "--threads", 3, "--memory", "1G")


@pytest.mark.parametrize("threads", [1, 4])
def test_giving_up_on_a_field_follows_the_order_of_the_input(shardvec, threads):
    options = "--threads", threads, "--memory", "1G"
    lacking, having = write("lacking.jsonl", '{"a":1}\n' * 100000), write("having.jsonl", '{"text":"one"}\n')
    assert "lacking.jsonl:1" in refusal(shardvec, lacking, having, *options)
    assert sentences(shardvec, having, lacking, *options) == ["one"]
    # The same records, divided otherwise, and behind a file that is slow to end.
    slow = write("slow.jsonl.bz2", bz2.compress(b'{"a":1}\n' * 50000) + bz2.compress(b"") * 3000)
    rest = '{"a":1}\n' * 49999 + '{"text":"one"}\n'
    assert sentences(shardvec, slow, write("rest.jsonl", rest), *options) == ["one"]
    assert "slow.jsonl.bz2:1" in refusal(shardvec, slow, write("rest.jsonl", '{"a":1}\n' + rest), *options)


def test_a_word_list_in_an_archive(shardvec):
    pack(shardvec, write("a.txt", "one two two\n"))
    members = {"lists/": b"", "__MACOSX/lists/._a": b"\0", "lists/a.gz": gzip.compress("two\r\n".encode("utf-16"))}
    for source in (write("a.zip", zip_of(members)), write("a.tgz", tar_of(members, "w:gz")), "-"):
        assert shardvec("vocab", "out.svp", "--words", source, stdin=zip_of(members)).stdout.split()[:2] == ["two", "2"]
    several = zip_of({"a": "one\n", "b": "two\n"})
    for source in (write("a.zip", several), "-"):
        assert "several files (a, b)" in shardvec("vocab", "out.svp", "--words", source, stdin=several, status=1).stderr
