"""What a user sees on a terminal while a long command runs."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios

import pytest
from topics import SMALL


def bars(shardvec, topic_pack, columns):
    """The first two lines that a run of endless epochs draws."""
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    command = [shardvec.path, "train", topic_pack, "-o", "v.bin", "--epochs", 10000, *SMALL]
    child = subprocess.Popen(list(map(str, command)), stderr=terminal)
    os.close(terminal)
    shown = b""
    try:
        while shown.count(b"\x1b[K") < 2:
            assert select.select([screen], [], [], 120)[0], shown
            shown += os.read(screen, 4096)
    finally:
        child.kill()
        child.wait()
        os.close(screen)
    return [line.rsplit("\r", 1)[-1] for line in shown.decode().split("\x1b[K")[:2]]


def test_the_bar_gives_speed_loss_and_time_left(shardvec, topic_pack):
    for bar in bars(shardvec, topic_pack, 200):
        assert all(part in bar for part in ("[", "%", "/s", "loss", "left"))
        assert "\n" not in bar


@pytest.mark.parametrize("columns", [10, 40])
def test_the_bar_never_wraps(shardvec, topic_pack, columns):
    assert [len(bar) for bar in bars(shardvec, topic_pack, columns)] == [columns - 1] * 2
