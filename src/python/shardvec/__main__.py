"""Runs the shardvec command that the package carries."""

import os
import signal
import sys

from . import _core


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(_core.__file__), "shardvec")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()
