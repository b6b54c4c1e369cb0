"""`python -m willitfit`, which is the command."""

import signal
import sys

from . import _engine


def main() -> int:
    # Python's own handler would hold Ctrl-C back until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _engine.run_command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
