"""The `deepen` command, which `python -m deepen` runs too."""

import signal
import sys
from typing import NoReturn

from . import _native


def main(program: str = sys.argv[0]) -> NoReturn:
    """Run the command. The name of the `program` can choose a game's engine."""
    # The command looks after Ctrl-C itself. Python's handler would only note it for later.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.command([program, *sys.argv[1:]]))


if __name__ == "__main__":
    main("deepen")
