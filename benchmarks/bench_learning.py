"""The default runs of `blackjack learn`: their time, their memory and how well they play."""

import json
import math
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.measure import Figure, Finished, in_fresh_python, yardstick_rate

SEED = 6
FRESH_SEED = 1000
"""The simulator shuffles in its own way, so the learner never met these shoes."""
TRIAL_ROUNDS = 10**9


def command(*words: object) -> tuple[dict[str, Any], Finished]:
    """Run it on two threads in a process of its own. Returns its JSON, and what it took."""
    line = [*map(str, words), "--workers=2", "--json"]
    done = in_fresh_python(f"from blackjack.cli.main import main; assert main({line!r}) == 0")
    return json.loads(done.output), done


def timing(name: str, rounds: int, done: Finished, most: float) -> Iterator[Figure]:
    """The targets are for two free cores. CPU time, both threads' together, is never kinder."""
    detail = f"{done.seconds:.0f} s on the clock, {rounds:,} rounds"
    yield Figure(f"{name}: the whole command", done.cpu_seconds, "s of CPU", None, most, detail)
    rate = rounds / done.cpu_seconds
    detail = f"{rate:,.0f} rounds a CPU second"
    yield Figure(f"{name}: speed", rate / yardstick_rate(), "x yardstick", detail=detail)


def share_of_the_illustrious_18(plan: Path) -> Figure:
    basic, published, learned = (
        command(
            *("simulate", "--rules=us", "--ramp=starter", player),
            *(f"--rounds={TRIAL_ROUNDS}", f"--seed={FRESH_SEED + number}"),
        )[0]
        for number, player in enumerate(("--indices=none", "--indices=i18", f"--plan={plan}"))
    )
    added = published["ev"] - basic["ev"]
    share = (learned["ev"] - basic["ev"]) / added
    errors = (learned["ev_se"], share * published["ev_se"], (1 - share) * basic["ev_se"])
    detail = (
        f"+/- {math.hypot(*errors) / added:.1%}; units a round: basic {basic['ev']:.5f}, "
        f"Illustrious 18 {published['ev']:.5f}, learned {learned['ev']:.5f}"
    )
    return Figure(
        "hi-lo: gain over basic strategy", 100 * share, "% of the I18's", 90, None, detail
    )


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        chart, plan = Path(folder, "chart.csv"), Path(folder, "plan.toml")
        result, done = command("learn", f"--seed={SEED}", f"--output={chart}")
        yield from timing("no count", result["rounds"], done, most=60)
        gap = result["ev_derived"] - result["ev_chart"]
        yield Figure("no count: EV short of the derived chart", gap, "bets a round", at_most=1e-4)
        result, done = command(
            "learn", "--rules=us", "--system=hi-lo", f"--seed={SEED}", f"--output={plan}"
        )
        yield from timing("hi-lo", result["rounds"], done, most=180)
        yield Figure("hi-lo: peak memory", done.megabytes, "MB", at_most=1000)
        yield share_of_the_illustrious_18(plan)
