"""The `willitfit` command."""

import _signal  # `signal` imports `enum`, which takes longer than most checks.
import sys

from . import _engine


def main() -> int:
    # Python's own handler would hold Ctrl-C back until the command has ended.
    if _signal.getsignal(_signal.SIGINT) is _signal.default_int_handler:
        _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    return _engine.run_command(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
