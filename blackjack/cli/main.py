"""`blackjack [COMMAND] [options]`. With no command, it plays."""

import sys
from collections.abc import Sequence

from blackjack.cli.exits import run_guarded


def main(argv: Sequence[str] | None = None, *, prefer_window: bool = True) -> int:
    def work() -> int:
        from blackjack.cli.dispatch import parse  # under guard, as Ctrl-C may come while it loads

        args = parse(sys.argv[1:] if argv is None else argv, prefer_window=prefer_window)
        return int(args.run(args))

    return run_guarded("blackjack", work)
