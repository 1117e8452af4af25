"""What the commands that simulate share: where the work runs, and how it is shown."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from blackjack.cli.parser import add_seed_flag, whole
from blackjack.simulation.limits import MAX_WORKERS
from blackjack.terminal.progress import OnProgress, progress_bar


def add_run_flags(parser: argparse._ActionsContainer) -> None:
    add_seed_flag(parser, "repeat a run: one seed gives one result, on any workers")
    parser.add_argument(
        "--workers", type=whole(1, MAX_WORKERS), metavar="N", help="threads to use (one a core)"
    )
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="run on a Dask cluster, such as tcp://HOST:8786"
    )


@contextmanager
def simulation_progress(
    *, color: bool = True, scheduler: str | None = None
) -> Iterator[OnProgress]:
    """An `on_progress` for `simulate`: a notice while it gets ready, and then a bar."""
    notice = "Reaching the cluster" if scheduler else "Loading the simulator (a first run compiles)"
    with ExitStack() as showing:
        showing.enter_context(progress_bar(notice, color=color))
        bars: list[OnProgress] = []

        def on_progress(done: int, total: int) -> None:
            if not bars:
                showing.close()
                bars.append(showing.enter_context(progress_bar("Simulating", color=color)))
            bars[0](done, total)

        yield on_progress
