"""The fast kernel: any table, seats and count, without forced cards or a log.

A plain simulator loses its time to mispredicted branches. Here a hand takes three steps through
the state table whether it needs them or not, and the shoes take turns, a round each, so that the
processor overlaps their look-ups. `at` is a place in `shoes.cards`; a shoe's next card is one
row on. `counts` and `bots` are `None` or `True`, so that Numba compiles away what is not used.
"""

import numpy as np

from blackjack.engine.cards import TEN
from blackjack.simulation.counts import answer, true_count
from blackjack.simulation.layout import (
    BEFORE_PLAY,
    BOT,
    DEALER_ENDS,
    EVEN,
    GROUPS,
    LANES,
    PLAYER,
    SPLIT_END,
    SPLITS,
    STAKES,
    STATE_BITS,
    Array,
    Record,
    Whole,
    unsigned,
)
from blackjack.simulation.shuffle import draw_rows, entry, fill_lane, inlined, part, stream_of

Switch = bool | None
Sight = tuple[Whole, Whole]
"""Where the deal ended, and the tag of the hole card, which the count must leave out."""

_ROW = unsigned(LANES)
_TEN = unsigned(TEN)
_BITS = unsigned(STATE_BITS)
_ONE = unsigned(1)
_MORE_ROWS = 4


@entry
def play_fast(
    tables: Record,
    shoes: Record,
    tally: Array,
    unfinished: Array,
    key: Whole,
    first_shoe: int,
    most_rounds: int,
    counts: Switch,
    bots: Switch,
) -> None:
    """Play a shoe for each item of `unfinished`.

    A shoe that runs out is left for the general kernel: its item is set to where that round began.
    """
    size = tables.bounds[0, TEN - 1]
    likely_rows = min(size, tables.cut + 3 * tables.seats + 6)
    for first in range(0, len(unfinished), LANES):
        for lane in range(LANES):
            shoes.streams[lane] = stream_of(key, first_shoe + first + lane)
            shoes.queue[lane] = lane
            shoes.running[lane] = tables.first_running
            fill_lane(tables, shoes, lane, 0)
        shoes.drawn = 0
        _draw(tables, shoes, likely_rows, counts)
        playing = min(LANES, len(unfinished) - first)
        for _ in range(most_rounds):
            playing = _play_pass(tables, shoes, tally, unfinished[first:], playing, counts, bots)
            if not playing:
                break


@part
def _draw(tables: Record, shoes: Record, rows: Whole, counts: Switch) -> None:
    first = shoes.drawn
    draw_rows(tables, shoes, rows)
    if counts is not None:
        for row in range(first, shoes.drawn):
            start = (row & 1023) * LANES
            for at in range(start, start + LANES):
                shoes.running[at + LANES] = shoes.running[at] + tables.tags[shoes.cards[at]]


@inlined
def _play_pass(
    tables: Record,
    shoes: Record,
    tally: Array,
    unfinished: Array,
    playing: int,
    counts: Switch,
    bots: Switch,
) -> Whole:
    """Play a round from each queued shoe, and say how many have yet to reach the cut card."""
    cut, size = unsigned(tables.cut) * _ROW, tables.bounds[0, TEN - 1]
    kept = turn = unsigned(0)
    while turn < unsigned(playing):
        start = unsigned(shoes.queue[turn])
        at, column, stakes = _play_round(tables, shoes, start, counts, bots)
        if at // _ROW > unsigned(shoes.drawn):  # it read cards that are not drawn yet
            if shoes.drawn < size:
                _draw(tables, shoes, min(size, shoes.drawn + _MORE_ROWS), counts)
            else:
                unfinished[start % _ROW] = start // _ROW
                turn += _ONE
            continue
        row = unsigned(0)
        if counts is not None:
            row = unsigned(true_count(tables, shoes.running[start], start // _ROW) + tables.reach)
            tally[row, unsigned(GROUPS) + start % _ROW] += 1
        tally[row, unsigned(EVEN + column)] += 1
        tally[row, STAKES] += stakes
        shoes.queue[kept] = at
        kept += unsigned(at < cut)
        turn += _ONE
    return np.int64(kept)


@inlined
def _play_round(
    tables: Record, shoes: Record, start: Whole, counts: Switch, bots: Switch
) -> tuple[Whole, Whole, Whole]:
    """Where the round ends, and the player's result and stakes."""
    seats = _ONE if bots is None else unsigned(tables.seats)
    seconds = (seats + _ONE) * _ROW
    up = shoes.cards[start + seats * _ROW]
    at = start + seats * _ROW + seconds
    hole = shoes.cards[at]  # with no peek this is not the dealer's, and `columns` ignores it
    at += unsigned(tables.peek) * _ROW
    sight = (at, tables.tags[hole] * tables.peek)
    column = unsigned(tables.columns[up, hole])
    mine = live = unsigned(0)
    for seat in range(seats):
        who = unsigned(PLAYER if bots is None or seat == unsigned(tables.seat) else BOT)
        first = shoes.cards[start + seat * _ROW]
        second = shoes.cards[start + seat * _ROW + seconds]
        state = unsigned(tables.openings[who, column + first * _TEN + second])
        state, at = _play_hand(tables, shoes, state, at, sight, counts)
        if state == SPLITS:
            state, at = _play_split(tables, shoes, who, up, first, at, sight, counts)
        live |= tables.awaits_dealer[state >> _BITS]
        mine = state if who == PLAYER else mine
    if not tables.peek:
        hole = shoes.cards[at]
        at += _ROW
    dealer = unsigned(tables.dealer_starts[live, up, hole])
    dealer, at = _play_hand(tables, shoes, dealer, at, sight, None)
    result = tables.payouts[0, mine + (dealer >> _BITS)]
    stakes = tables.stakes[mine >> _BITS]
    if counts is not None and up == 0 and tables.may_insure[mine >> _BITS]:
        running, seen = _count_at(tables, shoes, sight[0], sight)
        if true_count(tables, running, seen) >= tables.insure_from:
            result += tables.insurance_payouts[dealer >> _BITS]
            stakes += tables.insurance_stakes[mine >> _BITS]
    return at, result, stakes


@inlined
def _play_hand(
    tables: Record, shoes: Record, state: Whole, at: Whole, sight: Sight, counts: Switch
) -> tuple[Whole, Whole]:
    """Play on until the hand is finished or splits."""
    while True:
        second = unsigned(tables.steps[state + shoes.cards[at]])
        third = unsigned(tables.steps[second + shoes.cards[at + _ROW]])
        last = unsigned(tables.steps[third + shoes.cards[at + _ROW + _ROW]])
        at += (state + second + third & unsigned(3)) * _ROW  # the odd states took a card
        state = last
        if state <= unsigned(SPLITS):
            return state, at
        if counts is not None and not state & _ONE:
            question = tables.questions[state >> _BITS]
            asked_at = sight[0] if question.kind & BEFORE_PLAY else at
            running, seen = _count_at(tables, shoes, asked_at, sight)
            state = answer(tables, question, running, seen)


@inlined
def _count_at(tables: Record, shoes: Record, at: Whole, sight: Sight) -> tuple[Whole, Whole]:
    return shoes.running[at] - sight[1], at // _ROW - unsigned(tables.peek)


@part
def _play_split(
    tables: Record,
    shoes: Record,
    who: Whole,
    up: Whole,
    pair: Whole,
    at: Whole,
    sight: Sight,
    counts: Switch,
) -> tuple[Whole, Whole]:
    """Play all the hands, and add them up into one state that settles like any other."""
    end = unsigned(SPLIT_END) + who
    tables.stakes[end] = tables.awaits_dealer[end] = 0
    for dealer in range(DEALER_ENDS):
        tables.payouts[0, (end << _BITS) + unsigned(dealer)] = 0
    state = unsigned(SPLITS)
    hands, waiting, later = 1, unsigned(0), unsigned(0)
    while state == SPLITS or waiting:
        if state == SPLITS:
            hands += 1
            second, shoes.waiting[waiting] = shoes.cards[at], shoes.cards[at + _ROW]
            waiting += _ONE
            at += _ROW + _ROW
        else:
            waiting -= _ONE
            second = shoes.waiting[waiting]
        room = unsigned(hands < tables.most_hands[pair])
        state = unsigned(tables.split_openings[who, room, up, pair, second])
        state, at = _play_hand(tables, shoes, state, at, sight, counts)
        if state != SPLITS:
            _add_hand(tables, end, state, later)
            later = _ONE
    return end << _BITS, at


@inlined
def _add_hand(tables: Record, end: Whole, state: Whole, later: Whole) -> None:
    tables.stakes[end] += tables.stakes[state >> _BITS]
    tables.awaits_dealer[end] |= tables.awaits_dealer[state >> _BITS]
    for dealer in range(DEALER_ENDS):
        payout = tables.payouts[later, state + unsigned(dealer)]
        tables.payouts[0, (end << _BITS) + unsigned(dealer)] += payout
