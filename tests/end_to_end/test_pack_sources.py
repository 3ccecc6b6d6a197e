"""Containers, codecs, encodings, and what is not text."""

import bz2
import gzip
import lzma
import os
import re
import resource
import subprocess
import zipfile
from pathlib import Path

import pytest
from corpora import counts, lz4_of, pack, random_lines, refusal, sentences, tar_of, write, zip_of, zstd_of

FIRST = ("Café society isn’t dead. Dr. No paid 3.14!\n" + "\n".join(random_lines(1, 9000)) + "\n").encode()
SECOND = ("\n".join(random_lines(2, 9000)) + "\n").encode()
TEXT = FIRST + SECOND
MEMBERS = {"corpus/a.txt": FIRST, "corpus/ü.txt": SECOND}
CONTAINERS = {
    "gzip": lambda: gzip.compress(TEXT, 1),
    "gzip of two members": lambda: gzip.compress(FIRST, 1) + gzip.compress(SECOND, 1),
    "bzip2 of two streams": lambda: bz2.compress(FIRST, 1) + bz2.compress(SECOND, 1),
    "xz of two streams": lambda: lzma.compress(FIRST, preset=0) + lzma.compress(SECOND, preset=0),
    "zstd of two frames": lambda: zstd_of(FIRST) + zstd_of(SECOND),
    "zstd with a 2 GiB window": lambda: zstd_of(TEXT, window_log=31),
    "lz4 of two frames": lambda: lz4_of(FIRST) + lz4_of(SECOND),
    "tar": lambda: tar_of(MEMBERS),
    "tar.gz": lambda: gzip.compress(tar_of(MEMBERS), 1),
    "tar.zst of gzip": lambda: zstd_of(tar_of({name: gzip.compress(text, 1) for name, text in MEMBERS.items()})),
    "two tar.gz joined": lambda: b"".join(tar_of({name: text}, "w:gz") for name, text in MEMBERS.items()),
    "bzip2 padded with zeros": lambda: bz2.compress(TEXT, 1) + bytes(512),
    "zip": lambda: zip_of(MEMBERS),
    "stored zip in a zip": lambda: zip_of({"inner.zip": zip_of(MEMBERS, zipfile.ZIP_STORED)}),
}
SAVED_OTHERWISE = {
    "BOM and CRLF": lambda: b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n"),
    "CR": lambda: TEXT.replace(b"\n", b"\r"),
    "no last line end": lambda: TEXT[:-1],
    "blank lines": lambda: b"\n" + TEXT.replace(b"\n", b"\n \n"),
    **{name: lambda name=name: TEXT.decode().encode(name) for name in ("utf-16", "utf-32")},
}


@pytest.mark.parametrize("form", [*CONTAINERS, *SAVED_OTHERWISE])
def test_every_form_gives_the_same_pack_from_a_misnamed_file_or_a_pipe(shardvec, form):
    expected = pack(shardvec, write("plain.txt", TEXT))["content"]
    content = {**CONTAINERS, **SAVED_OTHERWISE}[form]()
    assert pack(shardvec, write("input.txt", content))["content"] == expected
    assert pack(shardvec, "-", stdin=content)["content"] == expected


@pytest.mark.parametrize("form", CONTAINERS)
def test_a_truncated_container_is_an_error_with_its_name_and_place(shardvec, form):
    content = CONTAINERS[form]()
    for kept in (len(content) // 4, len(content) * 3 // 4):
        message = refusal(shardvec, write("cut.data", content[:kept]), "--skip-bad")
        assert "cut.data" in message
        assert "truncated" in message
        assert 0 < int(re.search(r"near byte (\d+)", message)[1]) <= kept


@pytest.mark.parametrize("form", ["gzip", "tar.gz", "bzip2 of two streams", "xz of two streams"])
def test_damage_to_the_last_bytes_is_found(shardvec, form):
    content = bytearray(CONTAINERS[form]())
    assert "truncated" in refusal(shardvec, write("cut.data", content[:-2]))
    content[-3] ^= 0x10
    assert "damaged" in refusal(shardvec, write("flipped.data", content))


@pytest.mark.parametrize("compress", [bytes, gzip.compress, lzma.compress])
@pytest.mark.parametrize("at", [0, 100, 124, 148, 156])
def test_a_tar_whose_first_header_is_damaged(shardvec, compress, at):
    content = bytearray(tar_of({"a": b"one\n", "b": b"two\n"}))
    content[at] ^= 0x41
    message = refusal(shardvec, write("harmed.data", compress(content)))
    assert "harmed.data" in message and "damaged" in message


def test_an_encrypted_zip_is_called_so(shardvec):
    content = bytearray(zip_of({"a": b"one two three four five six\n"}, zipfile.ZIP_STORED))
    content[6] |= 1  # the flag in the member's header
    assert "the archive is encrypted" in refusal(shardvec, write("locked.zip", content))


def test_no_room_for_a_zstd_window_is_not_called_damage(shardvec):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    message = refusal(shardvec, write("long.zst", zstd_of(TEXT, window_log=31)), "--threads", 1, preexec_fn=limit)
    assert "long.zst: there is no memory" in message


def test_a_tar_cut_between_members_is_truncated(shardvec):
    assert "truncated" in refusal(shardvec, write("cut.tar", tar_of({"a": b"one\n", "b": b"two\n"})[:1024]))


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, zstd_of])
def test_damage_between_streams_is_found(shardvec, compress):
    first, second = compress(b"one\n"), compress(b"two\n")
    for rest in (b"?" + second[1:], second[:3], second[:8], b"junk" + second):
        assert "truncated or damaged" in refusal(shardvec, write("a.data", first + rest))


def test_no_member_of_a_zip_goes_missing(shardvec):
    whole = zip_of({"a": "one\n", "b": "two\n", "c": "three\n"})
    second = whole.index(b"PK\3\4", 1)
    assert "3 members" in refusal(shardvec, write("a.zip", whole[:second] + b"Q" + whole[second + 1 :]))
    assert "joined" in refusal(shardvec, write("a.zip", whole + whole))
    assert "truncated" in refusal(shardvec, write("a.zip", whole[:-5]))
    assert "unzip -p" in refusal(shardvec, write("a.zip", whole[:8] + b"\x09" + whole[9:]))


def test_links_in_an_archive_and_repeated_files_are_counted(shardvec):
    os.link(write("folder/a", "one\n"), "folder/b")
    subprocess.run(["tar", "cf", "a.tar", "folder/a", "folder/b"], check=True)
    assert "a.tar(folder/b)" in pack(shardvec, "a.tar")["notes"]["unreadable_files"]["first"]
    assert pack(shardvec, "folder")["notes"]["repeated_files"] == {"count": 1, "first": "folder/b"}
    assert counts(shardvec) == {"one": 1}
    assert "given twice" in shardvec("merge", "out.svp", "./out.svp", "-o", "twice.svp", status=2).stderr


def test_layers_past_the_limit_are_refused(shardvec):
    compressed = archived = b"one\n"
    for _ in range(4):
        compressed, archived = gzip.compress(compressed), tar_of({"inner": archived})
    for content in (compressed, archived):
        assert sentences(shardvec, write("a", content)) == ["one"]
    assert "more than 4" in refusal(shardvec, write("a", gzip.compress(compressed)))
    assert "more than 4" in refusal(shardvec, write("a", tar_of({"inner": archived})))


def test_a_forgotten_output_name_replaces_no_text(shardvec):
    assert ".svp" in shardvec("pack", "-o", write("1.txt", "one\n"), write("2.txt", "two\n"), status=2).stderr
    assert Path("1.txt").read_text() == "one\n"


def test_folders_globs_and_dev_stdin(shardvec):
    expected = pack(shardvec, "/dev/stdin", stdin=TEXT)["content"]
    write("corpus/AA/wiki_00.bz2", bz2.compress(FIRST, 1))
    write("corpus/AB/wiki_00", SECOND[:-1])
    write("corpus/AB/wiki_01", b"")
    assert pack(shardvec, "corpus/*/wiki*")["content"] == expected
    Path("corpus/AB/loop").symlink_to("..")
    for _ in range(2):
        assert pack(shardvec, "corpus", output="corpus/out.svp")["content"] == expected
    assert "would replace" in shardvec("pack", "corpus", "-o", "corpus/AB/wiki_00", status=2).stderr


def test_files_decoded_at_once_keep_their_order_and_their_faults(shardvec):
    parts = [f"part{index}\n".encode() * (600000 if index == 3 else 9) for index in range(9)]
    for index, part in enumerate(parts):
        write(f"corpus/{index}.xz", lzma.compress(part, preset=0))
    assert pack(shardvec, "corpus", "--threads", 4)["content"] == pack(shardvec, "-", stdin=b"".join(parts))["content"]
    write("corpus/5.xz", lzma.compress(parts[5])[:-9])
    assert "5.xz: the xz data is truncated" in refusal(shardvec, "corpus", "--threads", 4)


def test_members_are_picked_by_glob(shardvec):
    members = {"lm/train/news-1": b"one\n", "lm/heldout/news-1": b"two\n", "lm/README": b"three\n", "lm/.x": b"no\n"}
    write("lm.tgz", tar_of(members, "w:gz"))
    assert sentences(shardvec, "lm.tgz", "--include", "train/*") == ["one"]
    assert sentences(shardvec, "lm.tgz", "--exclude", "README") == ["one", "two"]
    assert "--include" in refusal(shardvec, "lm.tgz", "--include", "nothing")


@pytest.mark.parametrize("source", ["heldout/lm", "heldout/lm.tar", "heldout/lm/*/*"])
@pytest.mark.parametrize("glob", ["heldout", "heldout/", "heldout/news*"])
def test_a_folder_is_left_out_however_it_is_reached(shardvec, source, glob):
    members = {"lm/train/news-1": b"one\n", "lm/heldout/news-1": b"two\n"}
    for name, content in {**members, "lm.tar": tar_of(members)}.items():
        write(f"heldout/{name}", content)
    assert sentences(shardvec, source, "--exclude", glob) == ["one"]
    assert pack(shardvec, source, "--exclude", "held-out")["notes"]["unused_globs"]["first"] == "held-out"


def test_include_takes_an_archive_whole_and_spares_broken_neighbours(shardvec):
    write("folder/a.zip", zip_of({"a.txt": "one\n"}))
    write("folder/b.gz.part", gzip.compress(b"two\n")[:-9])
    Path("folder/dangling").symlink_to("absent")
    for glob in ("*.zip", "*.txt"):
        assert sentences(shardvec, "folder", "--include", glob) == ["one"]


def test_markup_is_told_by_its_name_too(shardvec):
    assert "XML" in refusal(shardvec, write("A00.xml", "<bncDoc><w>one</w></bncDoc>"))
    assert sentences(shardvec, "A00.xml", "--input-format", "lines", "--strip-markup") == ["one"]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"PAR1\x15\x04 column", "Parquet"),
        (b"%PDF-1.7\n1 0 obj", "pdftotext"),
        (b"<!DOCTYPE html>\n<p>Not found", "HTML"),
        (zip_of({"[Content_Types].xml": "<Types/>", "xl/a.xml": "<a/>"}), "spreadsheet"),
        (b"WARC/1.0\r\nWARC-Type: response\r\n", "WET"),
        (bytes(range(256)) * 8, "binary"),
        (bytes(4000), "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_refused_if_named_and_skipped_if_found(shardvec, content, advice):
    assert advice in refusal(shardvec, write("folder/stray", content))
    write("folder/text", "only this\n")
    note = pack(shardvec, "folder")["notes"]["unreadable_files"]
    assert note["count"] == 1
    assert note["first"].startswith("folder/stray")
    assert counts(shardvec) == {"only": 1, "this": 1}


def test_a_pack_among_text_gets_advice(shardvec):
    pack(shardvec, write("a.txt", "one\n"))
    assert "shardvec merge" in refusal(shardvec, "a.txt", "out.svp")


@pytest.mark.parametrize(
    ("name", "content", "options", "strays"),
    [
        ("a.txt", b"one\ntwo\xff\xfe\n", [], 2),
        ("a.txt", b"one\ntwo" + bytes(2), [], 2),
        ("a.txt", b"one\ntwo\xc3", [], 1),
        ("a.jsonl", b'"one"\n"two\xe9"\n', [], 1),
        ("a.csv", b"text\none\xa0\ntwo\n", [], 1),
        ("a.txt", b"one\ntwo \x81 \n", ["--encoding", "gbk"], 1),
    ],
)
def test_a_stray_byte_stops_the_run_at_its_line_or_is_counted(shardvec, name, content, options, strays):
    message = refusal(shardvec, write(name, content), *options)
    assert f"{name}:2: " in message and "--encoding" in message and "--skip-bad" in message
    notes = pack(shardvec, name, "--skip-bad", *options)["notes"]
    assert notes["stray_bytes"] == {"count": strays, "first": f"{name}:2"}
    assert counts(shardvec) == {"one": 1, "two": 1}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("реки и города", "cp1251"),
        ("北京 上海", "gbk"),
        ("东京", "gb18030"),
        ("déjà vu", "cp1252"),
        ("a b", "utf-16le"),
    ],
)
def test_no_encoding_is_guessed(shardvec, text, encoding):
    write("a.txt", f"{text}\n".encode(encoding) * 50)
    assert "--encoding" in refusal(shardvec, "a.txt")
    assert sentences(shardvec, "a.txt", "--encoding", encoding, "--tokenizer", "whitespace") == [text] * 50


def test_a_binary_file_that_holds_utf16_is_skipped(shardvec):
    write("folder/a.lnk", b"L" + bytes(99) + "C:/Users/corpus".encode("utf-16-le") * 20 + b"\x00\xdc")
    write("folder/b.txt", "one\n")
    assert sentences(shardvec, "folder") == ["one"]


def test_a_named_encoding(shardvec):
    write("a.txt", "Привет, мир\n".encode("cp1251"))
    assert sentences(shardvec, "a.txt", "--encoding", "windows-1251") == ["привет мир"]
    for name in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
        assert sentences(shardvec, write("b.txt", "one two\n".encode(name)), "--encoding", name) == ["one two"]
        assert f"--encoding {name[:6]}le or" in refusal(shardvec, "b.txt", "--encoding", name[:6])
    assert "--encoding" in refusal(shardvec, "a.txt", "--encoding", "klingon", status=2)
    assert "--encoding" in refusal(shardvec, write("odd.txt", "a b\n".encode("utf-16")[:-1]))


def test_missing_and_empty_inputs(shardvec):
    write("empty.txt", "")
    assert "absent.txt" in refusal(shardvec, "empty.txt", "absent.txt")
    assert "no file matches" in refusal(shardvec, "*.absent")
    for content in (b"", b" \n\n", gzip.compress(b""), bz2.compress(b""), lzma.compress(b"")):
        assert "empty.txt: no words" in refusal(shardvec, write("empty.txt", content))
