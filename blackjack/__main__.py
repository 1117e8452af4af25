"""`python3 -m blackjack`: the same parser as `blackjack`, opening the terminal menu."""

import sys

from blackjack.cli.main import main

if __name__ == "__main__":
    sys.exit(main(prefer_window=False))
