"""`--cli --ai` beside blackjack-gui's and the yardstick, each as a whole command.

blackjack-gui also installs a `blackjack` command, so it needs an environment of its own. Set
BLACKJACK_GUI to the path of that command.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.measure import Figure, best_seconds, yardstick_rate

OURS = [sys.executable, "-m", "blackjack"]
OUR_ROUNDS = 100_000_000
PEER_ROUNDS = 100_000


def run() -> Iterator[Figure]:
    named = os.environ.get("BLACKJACK_GUI")
    if not named:
        print("  skipped: set BLACKJACK_GUI to the path of blackjack-gui's blackjack command")
        return
    peer = shutil.which(named)
    if peer is None:
        raise SystemExit(f"BLACKJACK_GUI is {named!r}, which is not a command")
    yardstick = yardstick_rate()
    for name, flags in (("--cli --ai", []), ("--cli --ai --count", ["--count"])):
        ours, theirs = _rate([*OURS, *flags], OUR_ROUNDS), _rate([peer, *flags], PEER_ROUNDS)
        for who, rate in (("blackjack-gui", theirs), ("blackjack-lab", ours)):
            detail = f"{rate:,.0f} against {yardstick:,.0f} rounds a second"
            yield Figure(f"{who} {name}", rate / yardstick, "x yardstick", detail=detail)
        detail = f"{OUR_ROUNDS / ours:.1f} s for {OUR_ROUNDS:,} rounds, on every core"
        yield Figure(name, ours / theirs, "x blackjack-gui", detail=detail)


def _rate(command: list[str], rounds: int) -> float:
    """Rounds a second by the wall clock, start-up included. The best run has a warm cache."""
    words = [*command, "--cli", "--ai", f"--n-games={rounds}", "--loglevel=INFO"]

    def play() -> None:
        summary = subprocess.run(words, capture_output=True, text=True, check=True).stderr
        if f"Number of rounds played: {rounds}\n" not in summary:
            raise RuntimeError(f"{command[0]} did not play {rounds} rounds: {summary}")

    return rounds / best_seconds(play, repeats=3, clock=time.perf_counter)
