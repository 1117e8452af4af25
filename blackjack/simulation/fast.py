"""The fast kernel: any table, seats and count, without forced cards or a log.

A plain simulator loses its time to mispredicted branches. Here many shoes play a round together,
a stage at a time. In a stage every hand takes two steps through the state table, whether it
needs them or not. The few that need more, or the count, or a split, go on a list for later: each
is written to the list, whose end then moves on or not, so that takes no branch either.

`at` is a place in `shoes.cards`, where a shoe's next card is one row on. A `turn` is a place in
the queue of shoes that have yet to reach the cut card.
"""

import numpy as np

from blackjack.engine.cards import TEN
from blackjack.simulation.counts import answer, count_rows, find_tally_rows, true_count
from blackjack.simulation.layout import (
    AWAITS_DEALER,
    BEFORE_PLAY,
    BOT,
    DEALER,
    DEALER_ENDS,
    EVEN,
    FIRST_SUM,
    GROUP_COUNT,
    GROUPS,
    LANES,
    NEVER,
    PLAYER,
    ROWS,
    SPLITS,
    STAKES,
    STATE_BITS,
    Array,
    Record,
    Whole,
    unsigned,
)
from blackjack.simulation.shuffle import draw_rows, entry, inlined, part, stream_of

_ROW = unsigned(LANES)
_TEN = unsigned(TEN)
_BITS = unsigned(STATE_BITS)
_SPLITS = unsigned(SPLITS)
_ONE = unsigned(1)
_MORE_ROWS = 2


@entry
def play_fast(
    tables: Record,
    shoes: Record,
    tally: Array,
    unfinished: Array,
    key: Whole,
    first_shoe: int,
    most_rounds: int,
) -> None:
    """Play a shoe for each item of `unfinished`.

    A shoe that runs out is left for the general kernel: its item is set to where that round began.
    """
    # A round that reads past the cards drawn is played again in the next pass. So passes count
    # rounds only if every card is drawn first.
    stops_early = most_rounds * (2 * tables.seats + 2) < tables.cut
    likely_rows = ROWS if stops_early else tables.cut + 3 * tables.seats + 6
    for first in range(0, len(unfinished), LANES):
        _open_shoes(tables, shoes, key, first_shoe + first)
        _draw(tables, shoes, likely_rows)
        playing, passes = unsigned(min(LANES, len(unfinished) - first)), 0
        while playing and not (stops_early and passes == most_rounds):
            _play_round(tables, shoes, playing)
            playing = _settle(tables, shoes, tally, unfinished[first:], playing)
            passes += 1


@part
def _open_shoes(tables: Record, shoes: Record, key: Whole, first_shoe: int) -> None:
    shoes.drawn = 0
    running, size = tables.first_running, tables.bounds[0, TEN - 1]
    for lane in range(LANES):
        shoes.streams[lane] = stream_of(key, first_shoe + lane)
        shoes.starts[lane], shoes.running[lane], shoes.sizes[lane] = lane, running, size
    for card in range(TEN):
        bound = tables.bounds[0, card]
        for lane in range(LANES):
            shoes.bounds[card, lane] = bound


@part
def _draw(tables: Record, shoes: Record, rows: Whole) -> None:
    first = shoes.drawn
    draw_rows(tables, shoes, min(rows, shoes.sizes[0]))
    if tables.counts:
        count_rows(tables, shoes, first)


@part
def _play_round(tables: Record, shoes: Record, playing: Whole) -> None:
    dealt = (2 * tables.seats + 1 + tables.peek) * LANES
    for turn in range(LANES):
        shoes.ats[turn] = shoes.starts[turn] + dealt
        shoes.live[turn] = 0
    for seat in range(tables.seats):
        who = unsigned(PLAYER if seat == tables.seat else BOT)
        listed = _open_hands(tables, shoes, playing, unsigned(seat), who)
        splits = _finish_hands(tables, shoes, listed, who)
        for turn in range(LANES):
            shoes.live[turn] |= shoes.states[who, turn] & AWAITS_DEALER
        for number in range(splits):
            _play_split(tables, shoes, unsigned(shoes.splits[number]), unsigned(seat), who)
    if tables.insure_from < NEVER:
        _insure(tables, shoes, playing)
    _finish_hands(tables, shoes, _open_dealers(tables, shoes, playing), unsigned(DEALER))


@inlined
def _dealer_places(tables: Record) -> tuple[Whole, Whole]:
    """How far the upcard and the hole card are from the start of a round."""
    to_up = unsigned(tables.seats) * _ROW
    return to_up, to_up + to_up + _ROW


@inlined
def _two_steps(tables: Record, shoes: Record, state: Whole, at: Whole) -> tuple[Whole, Whole]:
    second = unsigned(tables.steps[state + shoes.cards[at]])
    last = unsigned(tables.steps[second + shoes.cards[at + _ROW]])
    return last, at + (state + second & unsigned(3)) * _ROW  # the odd states took a card


@inlined
def _advance(
    tables: Record, shoes: Record, who: Whole, turn: Whole, state: Whole, at: Whole, listed: Whole
) -> Whole:
    """Play a hand on, write it just past the end of the list, and return its state."""
    state, shoes.ats[turn] = _two_steps(tables, shoes, state, at)
    shoes.states[who, turn], shoes.listed[listed] = state, turn
    return state


@part
def _open_hands(tables: Record, shoes: Record, playing: Whole, seat: Whole, who: Whole) -> Whole:
    """Deal a seat in and begin its play. Returns how many unfinished hands are listed."""
    to_up, to_hole = _dealer_places(tables)
    to_first = seat * _ROW
    to_second = to_first + to_up + _ROW
    listed = unsigned(0)
    for turn in range(playing):
        start = unsigned(shoes.starts[turn])
        # With no peek that is not the dealer's second card, and `columns` ignores it.
        column = unsigned(tables.columns[shoes.cards[start + to_up], shoes.cards[start + to_hole]])
        spot = column + shoes.cards[start + to_first] * _TEN + shoes.cards[start + to_second]
        state = unsigned(tables.openings[who, spot])
        state = _advance(tables, shoes, who, turn, state, unsigned(shoes.ats[turn]), listed)
        listed += unsigned(state >= _SPLITS)
    return listed


@part
def _open_dealers(tables: Record, shoes: Record, playing: Whole) -> Whole:
    to_up, to_hole = _dealer_places(tables)
    peek, listed = tables.peek, unsigned(0)
    for turn in range(playing):
        start, at = unsigned(shoes.starts[turn]), unsigned(shoes.ats[turn])
        hole, at = (start + to_hole, at) if peek else (at, at + _ROW)
        up, second = shoes.cards[start + to_up], shoes.cards[hole]
        state = unsigned(tables.dealer_starts[shoes.live[turn], up, second])
        state = _advance(tables, shoes, unsigned(DEALER), turn, state, at, listed)
        listed += unsigned(state > _SPLITS)
    return listed


@part
def _finish_hands(tables: Record, shoes: Record, listed: Whole, who: Whole) -> Whole:
    """Play the listed hands to their ends, but for the splits. Returns how many those are."""
    asks, splits = tables.counts and who == PLAYER, unsigned(0)
    while listed:
        left = unsigned(0)
        for number in range(listed):
            turn = unsigned(shoes.listed[number])
            state, at = unsigned(shoes.states[who, turn]), unsigned(shoes.ats[turn])
            if asks:
                state = _consult_count(tables, shoes, turn, state, at)
            state = _advance(tables, shoes, who, turn, state, at, left)
            shoes.splits[splits] = turn
            splits += unsigned(state == _SPLITS)
            left += unsigned(state > _SPLITS)
        listed = left
    return splits


@inlined
def _consult_count(tables: Record, shoes: Record, turn: Whole, state: Whole, at: Whole) -> Whole:
    """A state that asks nothing stays as it is."""
    question = tables.questions[state >> _BITS]
    running, seen = _count_at(tables, shoes, turn, at, question.kind & BEFORE_PLAY)
    return answer(tables, question, running, seen)


@inlined
def _count_at(
    tables: Record, shoes: Record, turn: Whole, at: Whole, before_play: Whole
) -> tuple[Whole, Whole]:
    """The running count and the number of cards seen, which both leave out the hole card."""
    hole, peek = unsigned(shoes.starts[turn]) + _dealer_places(tables)[1], unsigned(tables.peek)
    at = hole + peek * _ROW if before_play else at
    return shoes.running[at] - tables.tags[shoes.cards[hole]] * tables.peek, at // _ROW - peek


@part
def _play_split(tables: Record, shoes: Record, turn: Whole, seat: Whole, who: Whole) -> None:
    start, at = unsigned(shoes.starts[turn]), unsigned(shoes.ats[turn])
    up, pair = shoes.cards[start + _dealer_places(tables)[0]], shoes.cards[start + seat * _ROW]
    state, hands, waiting, later = _SPLITS, 1, unsigned(0), unsigned(0)
    while state == _SPLITS or waiting:
        if state == _SPLITS:
            hands += 1
            second, shoes.waiting[waiting] = shoes.cards[at], shoes.cards[at + _ROW]
            waiting += _ONE
            at += _ROW + _ROW
        else:
            waiting -= _ONE
            second = shoes.waiting[waiting]
        room = unsigned(hands < tables.most_hands[pair])
        state = unsigned(tables.split_openings[who, room, up, pair, second])
        while True:
            if tables.counts:
                state = _consult_count(tables, shoes, turn, state, at)
            state, at = _two_steps(tables, shoes, state, at)
            if state <= _SPLITS:
                break
        shoes.live[turn] |= state & AWAITS_DEALER
        if who == PLAYER and state != _SPLITS:
            _add_to_sum(tables, shoes, turn, state, later)
            later = _ONE
    shoes.ats[turn] = at


@inlined
def _add_to_sum(tables: Record, shoes: Record, turn: Whole, state: Whole, later: Whole) -> Whole:
    """Begin the turn's own end with a hand, or add a `later` one. Returns that end's row."""
    end = unsigned(FIRST_SUM) + turn
    tables.stakes[end] = tables.stakes[end] * np.int64(later) + tables.stakes[state >> _BITS]
    for dealer in range(unsigned(DEALER_ENDS)):
        before = tables.payouts[0, end, dealer] * np.int16(later)
        tables.payouts[0, end, dealer] = before + tables.payouts[later, state >> _BITS, dealer]
    shoes.states[PLAYER, turn] = end << _BITS
    return end


@part
def _insure(tables: Record, shoes: Record, playing: Whole) -> None:
    to_up, aces = _dealer_places(tables)[0], unsigned(0)
    for turn in range(playing):
        shoes.listed[aces] = turn
        aces += unsigned(shoes.cards[shoes.starts[turn] + to_up] == 0)
    for number in range(aces):
        turn = unsigned(shoes.listed[number])
        running, seen = _count_at(tables, shoes, turn, unsigned(0), unsigned(BEFORE_PLAY))
        state = unsigned(shoes.states[PLAYER, turn])
        wants = true_count(tables, running, seen) >= tables.insure_from
        if wants and tables.may_insure[state >> _BITS]:
            end = _add_to_sum(tables, shoes, turn, state, unsigned(0))
            tables.stakes[end] += tables.insurance_stakes[state >> _BITS]
            for dealer in range(DEALER_ENDS):
                tables.payouts[0, end, dealer] += tables.insurance_payouts[dealer]


@part
def _settle(
    tables: Record, shoes: Record, tally: Array, unfinished: Array, playing: Whole
) -> Whole:
    """Tally the round, and queue the shoes that go on. Returns how many those are."""
    cut, undrawn = unsigned(tables.cut) * _ROW, unsigned(shoes.drawn + 1) * _ROW
    counts, kept, is_short = tables.counts, unsigned(0), False
    if counts:
        find_tally_rows(tables, shoes, playing)
    for turn in range(playing):
        start, at = unsigned(shoes.starts[turn]), unsigned(shoes.ats[turn])
        if at >= undrawn:  # it read cards that are not drawn yet, or are not there
            if shoes.drawn < shoes.sizes[0]:
                shoes.starts[kept] = start
                kept, is_short = kept + _ONE, True
            else:
                unfinished[start % _ROW] = start // _ROW
            continue
        row = unsigned(0)
        if counts:
            row = unsigned(shoes.tally_rows[turn])
            tally[row + unsigned(GROUPS) + start % unsigned(GROUP_COUNT)] += 1
        mine, dealer = shoes.states[PLAYER, turn] >> _BITS, shoes.states[DEALER, turn] >> _BITS
        tally[row + unsigned(EVEN + tables.payouts[0, mine, dealer])] += 1
        tally[row + unsigned(STAKES)] += tables.stakes[mine]
        shoes.starts[kept] = at
        kept += unsigned(at < cut)
    if is_short:
        _draw(tables, shoes, shoes.drawn + _MORE_ROWS)
    return kept
