"""Run the benchmarks, and fail if a target is missed."""

import argparse
import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.measure import Figure


def describe(figure: Figure) -> str:
    bounds = ((">=", figure.at_least), ("<=", figure.at_most))
    target = " ".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)
    verdict = "" if not target else "ok" if figure.is_met else "MISSED"
    return (
        f"  {figure.name:<46}{figure.value:>9.4g} {figure.unit:<25}{target:<10}{verdict:<7}"
        f"{figure.detail}"
    ).rstrip()


def main() -> int:
    modules = sorted(Path(__file__).parent.glob("bench_*.py"))
    known = [path.stem.removeprefix("bench_") for path in modules]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(known)}")
    names = parser.parse_args().names or known
    if unknown := set(names) - set(known):
        parser.error(f"no benchmark is called {', '.join(unknown)}; use {', '.join(known)}")
    missed = 0
    with tempfile.TemporaryDirectory() as home:
        os.environ["BLACKJACK_HOME"] = home
        for name in names:
            print(name, flush=True)
            for figure in import_module(f"benchmarks.bench_{name}").run():
                print(describe(figure), flush=True)
                missed += not figure.is_met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
