"""The command `ratecheck`, which becomes the program that lies in this package."""

import os
import signal
import sys

from ._program import ORIGIN, PROGRAM


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execve(PROGRAM, ["ratecheck", *sys.argv[1:]], {**os.environ, **ORIGIN})


if __name__ == "__main__":
    main()
