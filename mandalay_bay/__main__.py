"""`python3 -m mandalay_bay`."""

import sys

from blackjack.cli.exits import run_guarded


def _start() -> int:
    from mandalay_bay.cli import main  # under guard, as Ctrl-C may come while it loads

    return main()


if __name__ == "__main__":
    sys.exit(run_guarded("mandalay_bay", _start))
