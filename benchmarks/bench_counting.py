"""Deriving indices and making plans, as whole commands.

CPU seconds are scaled by the yardstick, to a core on which it plays 18 million rounds a second.
A command's threads are added up, so it meets its target even on one core.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.measure import Figure, yardstick_rate

REFERENCE_RATE = 18e6
PLAN = "plan --rules us --penetration 5/6"
COMMANDS = (
    ("plan, first ever (compiles)", PLAN, 60),
    ("plan, a new game", "plan --rules us", 60),
    ("plan, another bankroll and spread", f"{PLAN} --bankroll 5000 --spread 8", 2),
    ("the same, with a sheet", f"{PLAN} --bankroll 5000 --spread 8 --sheet trip.pdf", None),
    ("indices, six decks, Hi-Lo", "indices --s17", 30),
    ("indices, one deck, Halves", "indices --rules helsinki --decks 1 --system halves", 30),
    ("systems", "systems", None),
)
"""A name, the command and the target. They run in this order, and share what is kept."""


def run() -> Iterator[Figure]:
    scale = yardstick_rate() / REFERENCE_RATE
    with tempfile.TemporaryDirectory() as folder:
        for name, command, target in COMMANDS:
            cpu, wall = _time(command, folder)
            detail = f"{cpu:.2f} s of CPU, {wall:.2f} s in all"
            yield Figure(name, cpu * scale, "scaled CPU seconds", at_most=target, detail=detail)


def _time(command: str, folder: str) -> tuple[float, float]:
    before = os.times()
    subprocess.run(
        [sys.executable, "-m", "blackjack", *command.split()],
        stdout=subprocess.DEVNULL,
        cwd=folder,
        env={**os.environ, "BLACKJACK_HOME": folder, "NUMBA_CACHE_DIR": folder},
        check=True,
    )
    *_, user, system, wall = (now - then for now, then in zip(os.times(), before, strict=True))
    return user + system, wall
