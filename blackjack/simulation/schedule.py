"""Sharing a run out in chunks, so that its result does not depend on how.

A run is the first `rounds` rounds of its seed's endless line of shoes. Every shoe is played to its
cut card, except the very last. A chunk is handed out only if it cannot overshoot, so chunks shrink
towards the end, and nothing is played twice.
"""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, wait
from typing import Protocol, TypeVar

from blackjack.simulation.chunks import Played
from blackjack.simulation.job import Chunk, Job
from blackjack.simulation.layout import MAX_CARDS
from blackjack.simulation.workers import Workers

Value = TypeVar("Value")

_POLL_SECONDS = 0.05
_CHUNKS_A_THREAD = 3
_GENERAL_SLOWDOWN = 8
_LOGGED_ROUNDS_A_CHUNK = 8192


class Stop(Protocol):
    """Such as a `threading.Event`."""

    def is_set(self) -> bool: ...


class StoppedError(Exception):
    pass


def finish(future: Future[Value], workers: Workers, stop: Stop | None) -> Value:
    """Wait in short spells, so that Ctrl-C gets through on every system."""
    while not (stop and stop.is_set()):
        if wait([future], _POLL_SECONDS).done:
            return future.result()
        workers.check()
    raise StoppedError


def play_in_order(
    job: Job, seed: int, rounds: int, workers: Workers, stop: Stop | None
) -> Iterator[Played]:
    most, full_chunk = job.most_rounds_a_shoe, _shoes_a_chunk(job, workers)
    pending: deque[tuple[Future[Played], int]] = deque()
    next_shoe, unclaimed = 0, rounds
    while unclaimed or pending:
        has_room = len(pending) < _CHUNKS_A_THREAD * workers.threads
        shoes = min(full_chunk, unclaimed // most)
        if has_room and (shoes or not pending):
            chunk = Chunk(seed, next_shoe, max(1, shoes), min(most, unclaimed))
            claim = chunk.shoes * chunk.most_rounds
            pending.append((workers.submit(chunk), claim))
            next_shoe, unclaimed = next_shoe + chunk.shoes, unclaimed - claim
        else:
            future, claim = pending.popleft()
            played = finish(future, workers, stop)
            unclaimed += claim - played.rounds
            yield played


def _shoes_a_chunk(job: Job, workers: Workers) -> int:
    if job.logs:
        return _LOGGED_ROUNDS_A_CHUNK // job.most_rounds_a_shoe
    cards = MAX_CARDS if job.forced.subset else job.cut + 6 * (job.seats + 1)
    return workers.cards_a_chunk // cards // (1 if job.is_fast else _GENERAL_SLOWDOWN)
