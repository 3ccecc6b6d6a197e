"""What the tests of packing share."""

import io
import json
import random
import tarfile
import zipfile
from pathlib import Path


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def content_of(path):
    """A pack's sections and recipe, without the record of where its text came from."""
    data = Path(path).read_bytes()
    directory = int.from_bytes(data[24:32], "little")
    recipe, _ = json.JSONDecoder().raw_decode(data[data.index(b'{"tokenizer"', directory) :].decode(errors="replace"))
    del recipe["inputs"]
    return data[48:directory], recipe


def pack(shardvec, *arguments, output="out.svp", **keywords):
    """Returns the account, with the pack's content under "content"."""
    account = shardvec.json("pack", *arguments, "-o", output, **keywords)
    return {**account, "content": content_of(output)}


def sentences(shardvec, *arguments, **keywords):
    pack(shardvec, *arguments, **keywords)
    return shardvec("unpack", "out.svp").stdout.splitlines()


def refusal(shardvec, *arguments, status=1, **keywords):
    message = shardvec("pack", *arguments, "-o", "refused.svp", status=status, **keywords).stderr
    assert not list(Path().glob("refused.svp*"))
    return message


def counts(shardvec, path="out.svp"):
    return {word: int(count) for word, count in map(str.split, shardvec("vocab", path).stdout.splitlines())}


def random_lines(seed, lines, distinct=300, longest=12):
    draw = random.Random(seed)
    return [
        " ".join(f"w{int(distinct ** draw.random())}" for _ in range(draw.randint(1, longest))) for _ in range(lines)
    ]


def tar_of(members, mode="w"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def zip_of(members, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def zstd_of(content, window_log=20):
    """A frame of stored blocks that claims the window, as `zstd --long` does when it reads a pipe."""
    frame = b"\x28\xb5\x2f\xfd\x00" + bytes([(window_log - 10) << 3])
    for start in range(0, len(content), 1 << 16):
        block = content[start : start + (1 << 16)]
        is_last = start + len(block) == len(content)
        frame += (len(block) << 3 | is_last).to_bytes(3, "little") + block
    return frame


def lz4_of(content):
    """A frame of stored blocks."""
    blocks = (content[start : start + (1 << 16)] for start in range(0, len(content), 1 << 16))
    body = b"".join((len(block) | 1 << 31).to_bytes(4, "little") + block for block in blocks)
    return b"\x04\x22\x4d\x18\x60\x40\x82" + body + bytes(4)


def wet_record(body, kind="conversion", language="eng"):
    headers = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Identified-Content-Language: {language}\r\n"
    return f"{headers}Content-Length: {len(body.encode())}\r\n\r\n{body}\r\n\r\n".encode()
