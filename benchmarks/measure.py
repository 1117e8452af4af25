"""What the benchmarks share: figures, timers and the yardstick."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

YARDSTICK_ROUNDS = 20_000_000


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""
    """The raw numbers behind the ratio."""

    @property
    def is_met(self) -> bool:
        low_enough = self.at_most is None or self.value <= self.at_most
        return low_enough and (self.at_least is None or self.value >= self.at_least)


def best_seconds(
    work: Callable[[], object], repeats: int = 5, clock: Callable[[], float] = time.process_time
) -> float:
    """The best of several runs. CPU time, the default, is the clock that the yardstick uses."""
    times = []
    for _ in range(repeats):
        began = clock()
        work()
        times.append(clock() - began)
    return min(times)


def yardstick_rate(repeats: int = 3) -> float:
    """The rounds a second of `yardstick.c`, measured now. It needs a C compiler."""
    command = [str(Path(_built_yardstick().name) / "yardstick"), str(YARDSTICK_ROUNDS)]
    runs = (json.loads(subprocess.check_output(command)) for _ in range(repeats))
    return max(float(run["rounds_per_second"]) for run in runs)


class Finished(NamedTuple):
    output: str
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The most memory that it held."""


def in_fresh_python(code: str) -> Finished:
    report = "\nimport resource; print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    if sys.platform == "linux":  # there, ru_maxrss starts from the parent's peak
        report = "\nprint(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    before = os.times()
    said = subprocess.check_output([sys.executable, "-c", code + report], text=True)
    *_, user, system, wall = (now - then for now, then in zip(os.times(), before, strict=True))
    output, _, peak = said.rstrip().rpartition("\n")
    megabytes = int(peak) / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Finished(output, wall, user + system, megabytes)


def peak_megabytes(code: str) -> float:
    return in_fresh_python(code).megabytes


@cache
def _built_yardstick() -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    source = Path(__file__).with_name("yardstick.c")
    program = Path(folder.name) / "yardstick"
    subprocess.run(["cc", "-O3", "-march=native", source, "-o", program, "-lm"], check=True)
    return folder
