"""The `esker` command, which a wheel holds as a program of its own."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    package = Path(__file__).parent
    program = package / "bin/esker"
    if not program.exists():  # In the build tree, the package is python/esker.
        program = package.parent.parent / "bin/esker"
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, ["esker", *sys.argv[1:]])


if __name__ == "__main__":
    main()
