"""Playing one chunk of shoes. This is all that a worker does."""

import hashlib
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from blackjack.simulation import layout
from blackjack.simulation.fast import play_fast
from blackjack.simulation.general import LINE_BYTES, LOG_NUMBERS, PLAY, play_general
from blackjack.simulation.job import Chunk, Job
from blackjack.simulation.layout import GROUPS, HANDS, ONE_HAND, STAKES, Array, Record, new_record
from blackjack.simulation.tables import tables_for
from blackjack.simulation.tallies import Tally


class Played(NamedTuple):
    tally: Array
    """A row for each count. Tallies are integers, so they add up exactly in any order."""
    numbers: Array
    """For the log, each round's shoe, running count, true count and column of the tally."""
    text: bytes
    """For the log, a line of cards and plays for each round."""

    @property
    def rounds(self) -> int:
        return int(self.tally[:, :STAKES].sum())


def play_chunk(job: Job, chunk: Chunk) -> Played:
    tables = new_record(layout.TABLES, like=tables_for(job).record)  # kernels write on theirs
    shoes = new_record(layout.SHOES)
    tally = np.zeros((2 * tables["reach"] + 1, layout.COLUMNS), np.int64)
    dealt = np.zeros(chunk.shoes, np.int16)
    if job.is_fast:
        dealt -= 1
        key = key_of(chunk.seed)
        play_fast(tables, shoes, tally.ravel(), dealt, key, chunk.first_shoe, chunk.most_rounds)
        # Group by the shoe's number, not by its lane, so that chunking leaves no trace.
        tally[:, GROUPS:HANDS] = np.roll(tally[:, GROUPS:HANDS], chunk.first_shoe, axis=1)
    (unfinished,) = np.nonzero(dealt >= 0)
    starts = np.column_stack((chunk.first_shoe + unfinished.astype(np.int64), dealt[unfinished]))
    log = _play_slowly(job, chunk, tables, shoes, tally.ravel(), starts)
    tally[:, HANDS], tally[:, STAKES] = np.divmod(tally[:, STAKES], ONE_HAND)
    return Played(tally, *log)


def _play_slowly(
    job: Job, chunk: Chunk, tables: Record, shoes: Record, tally: Array, starts: Array
) -> tuple[Array, bytes]:
    room = chunk.shoes * job.most_rounds_a_shoe if job.logs else 0
    numbers, text = np.empty((room, LOG_NUMBERS), np.int64), np.empty(room * LINE_BYTES, np.uint8)
    play = new_record(PLAY)
    if len(starts):
        key = key_of(chunk.seed)
        play_general(tables, shoes, play, tally, key, starts, chunk.most_rounds, numbers, text)
    return numbers[: play["rounds_logged"]], text[: play["bytes_logged"]].tobytes()


def key_of(seed: int) -> np.uint64:
    """Where the seed's shoes begin in the generator's cycle. Near seeds land far apart."""
    return np.uint64(int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:8], "little"))


def compile_for(job: Job) -> None:
    """Build the tables and compile, or load, the kernels that this job is likely to need."""
    play_chunk(
        job, Chunk(seed=0, first_shoe=0, shoes=layout.LANES, most_rounds=job.most_rounds_a_shoe)
    )


def read_tallies(job: Job, tally: Array) -> tuple[Tally, ...]:
    nets, reach = tables_for(job).nets, len(tally) // 2
    tallies = []
    for number in np.flatnonzero(tally[:, :STAKES].any(axis=1)).tolist():
        count, row = number - reach, tally[number].tolist()
        results: Counter[Fraction] = Counter()
        for net, rounds in zip(nets, row, strict=False):
            if rounds:
                results[net] += rounds
        staked = Fraction(row[STAKES], 2)
        groups = tuple(row[GROUPS:HANDS]) if job.playbook.counter else ()
        tallies.append(Tally(count, dict(sorted(results.items())), row[HANDS], staked, groups))
    return tuple(tallies)
