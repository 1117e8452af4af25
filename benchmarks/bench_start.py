"""How soon the table shows its first prompt, beside the time that Python takes to import NumPy."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from benchmarks.measure import Figure

REPEATS = 9
GAME = [sys.executable, "-m", "blackjack", "--quick", "--bots=3", "--seat=4"]


def run() -> Iterator[Figure]:
    baseline, warm, first, first_hand = [], [], [], []
    for _ in range(REPEATS):  # in turn, so that a busy moment slows them all alike
        with tempfile.TemporaryDirectory() as home:
            prompt, hand = _seconds_to_prompt_and_hand(home)
            first.append(prompt)
            first_hand.append(hand)
            warm.append(_seconds_to_prompt_and_hand(home)[0])
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import numpy"], check=True)
        baseline.append(time.perf_counter() - began)
    for name, times, most in (
        ("first prompt, chart cached", warm, 3),
        ("first prompt, first-ever start", first, None),
        ("first hand, first-ever start, betting at once", first_hand, None),
    ):
        detail = f"{min(times):.3f} s against {min(baseline):.3f} s"
        yield Figure(name, min(times) / min(baseline), "x import numpy", None, most, detail)
    yield Figure("first-ever start, slowest of all", max(first), "s", at_most=5)


def _seconds_to_prompt_and_hand(home: str) -> tuple[float, float]:
    """Three bots play before the player's hand can be shown, so that needs the chart."""
    env = {**os.environ, "BLACKJACK_HOME": home}
    command, pipe = [*GAME, "--cards=K,6", "--dealer-cards=9,8"], subprocess.PIPE
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, bufsize=0) as game:
        assert game.stdin
        assert game.stdout
        times, shown = [], b""
        for sign, answer in ((b"Your bet", b"\n"), (b"You have", b"q\n")):
            while sign not in shown:
                if not (more := game.stdout.read(4096)):
                    raise RuntimeError(f"the game ended before it showed {sign!r}")
                shown += more
            times.append(time.perf_counter() - began)
            game.stdin.write(answer)
        game.communicate()
    return times[0], times[1]
