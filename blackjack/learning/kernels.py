"""The compiled game, a step at a time, and the two loops that drive it.

A `game` is a record of answers from the engine, and a `table` is one shoe and one player; both
are laid out in `records.py`. Hands are numbers, and so are actions, in the order of `Action`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from blackjack.jit import kernel

Record = Any
Array = NDArray[Any]

HIT, STAND, DOUBLE, SPLIT, SURRENDER, INSURE, DECLINE = range(7)
FIRST_BET = 7
BET, EARLY_SURRENDER, INSURANCE, PLAY, OVER = range(5)
FLOOR, TRUNCATE, NEAREST = range(3)
NO_CARDS = 0
HAND_FIELDS = 8
GREEDY_EVERY = 4
"""One round in this many is played without exploring, and measures the edge."""
WANDER_EVERY = 25
"""One exploring decision in this many tries any legal action, however bad it looks."""

# Sixty is a multiple of every number of choices, so a random column is a fair pick from a mask.
_MENUS = np.array(
    [np.resize([a for a in range(7) if mask >> a & 1] or [STAND], 60) for mask in range(128)],
    np.uint8,
)

# Nothing here allocates, so reference counting would only cost time.
_kernel = kernel(_nrt=False)
_inlined = kernel(_nrt=False, forceinline=True)


@_inlined
def _random_below(table: Record, stop: int) -> Any:
    """SplitMix64, by Steele, Lea and Flood."""
    table.random += np.uint64(0x9E3779B97F4A7C15)
    bits = table.random
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits >> np.uint64(32)) * np.uint64(stop) >> np.uint64(32))


@_kernel
def _restock(game: Record, table: Record, stock: int) -> None:
    """Put the first `stock` cards back. They are shuffled one at a time, as they are drawn."""
    table.stock, table.dealt, table.stacked = stock, 0, 0
    table.running, table.unseen = game.first_running, game.size
    for card in range(len(table.left)):
        table.left[card] = game.full[card]


@_inlined
def _show(game: Record, table: Record, card: int) -> int:
    table.running += game.tags[card]
    table.unseen -= 1
    table.left[card] -= 1
    return card


@_kernel
def _shuffle_discards(game: Record, table: Record) -> None:
    """The count restarts from the cards on the table. One player never holds a whole deck."""
    _restock(game, table, table.first_card)
    for place in range(table.first_card, game.size):
        if not (table.hole and place == table.first_card + 3):
            _show(game, table, table.cards[place])


@_inlined
def _draw(game: Record, table: Record) -> Any:
    if table.dealt == table.stock:
        _shuffle_discards(game, table)
    cards, top = table.cards, table.dealt
    table.dealt += 1
    if top >= table.stacked:
        if game.infinite:
            cards[top] = min(_random_below(table, 13) + 1, 10)
        else:
            other = top + _random_below(table, table.stock - top)
            cards[top], cards[other] = cards[other], cards[top]
    return cards[top]


@_inlined
def _hit(game: Record, table: Record, hand: int) -> Any:
    return game.after[hand, _show(game, table, _draw(game, table))]


@_inlined
def _true_count(game: Record, table: Record) -> Any:
    top, bottom = table.running * game.count_factor, game.count_divisor[table.unseen]
    if game.rounding == NEAREST:
        top, bottom = 2 * top + bottom, 2 * bottom
    # Both are small whole numbers, so the quotient is whole exactly when it should be.
    return int(top / bottom) if game.rounding == TRUNCATE else int(np.floor(top / bottom))


@_inlined
def _open_betting(game: Record, table: Record) -> None:
    if table.hole:  # the last round was abandoned
        _show(game, table, table.hole)
    if table.dealt >= game.cut_card or table.stock < game.size:
        _restock(game, table, game.size)
    table.stage, table.legal, table.first_card = BET, 0, table.dealt
    table.hands[0], table.hand_count, table.position = NO_CARDS, 1, 0
    table.upcard, table.hole, table.insured = 0, 0, False


@_inlined
def _deal(game: Record, table: Record) -> None:
    hand = _hit(game, table, NO_CARDS)
    table.upcard = _show(game, table, _draw(game, table))
    table.hands[0] = _hit(game, table, hand)
    if game.peek:
        table.hole = _draw(game, table)
    _advance(game, table)


@_inlined
def _act(game: Record, table: Record, action: int) -> None:
    hands, position = table.hands, table.position
    hand = hands[position]
    if action == HIT:
        hands[position] = _hit(game, table, hand)
    elif action == STAND:
        hands[position] = game.stood[hand]
    elif action == DOUBLE:
        hands[position] = _hit(game, table, game.doubled[hand])
    elif action == SPLIT:
        _make_room(hands, position, table.hand_count)
        table.hand_count += 1
        hands[position] = _hit(game, table, game.halved[hand])
        hands[position + 1] = _hit(game, table, game.halved[hand])
    elif action == SURRENDER:
        hands[position] = game.surrendered[hand]
    elif action == INSURE:
        table.insured = True
    _advance(game, table)


@_inlined
def _make_room(hands: Array, position: int, count: int) -> None:
    """Repeat the entry at `position`, moving the later ones along."""
    for place in range(np.int64(count), np.int64(position), -1):
        hands[place] = hands[place - 1]


@_inlined
def _advance(game: Record, table: Record) -> None:
    """Move on to the next real choice, or to the end."""
    upcard = table.upcard
    while table.stage < PLAY:
        table.stage += 1
        if table.stage < PLAY:
            table.legal = game.offers[table.hands[0], upcard, table.stage]
            if table.legal:
                return
        elif game.peek_ends[upcard, table.hole]:
            table.position = 1
    while table.position < table.hand_count:
        table.legal = game.plays[table.hand_count, table.hands[table.position], upcard]
        if table.legal:
            return
        table.position += 1
    _settle(game, table)


@_inlined
def _settle(game: Record, table: Record) -> None:
    second = table.hole if table.hole else _draw(game, table)
    dealer = game.after[game.after[NO_CARDS, table.upcard], _show(game, table, second)]
    table.stage, table.legal, table.position, table.hole = OVER, 1 << STAND, 0, 0
    awaited = 0
    for place in range(table.hand_count):
        awaited |= game.awaits_dealer[table.hands[place]]
    while awaited and game.dealer_hits[dealer]:
        dealer = _hit(game, table, dealer)
    ending = game.ending[dealer]
    table.net = table.insurance_net = game.insurance_pays[ending] * table.insured
    for place in range(table.hand_count):
        table.nets[place] = game.pays[int(place > 0), table.hands[place], ending]
        table.net += table.nets[place]


@_inlined
def _begin_episode(game: Record, table: Record, bets: Array) -> None:
    _open_betting(game, table)
    table.bet, table.net, table.steps, table.ended = 1.0, 0.0, 0, False
    table.nets[:] = 0.0
    if not len(bets):
        _deal(game, table)


@_inlined
def _allows(table: Record, action: int, bets: Array) -> Any:
    if table.stage == BET:
        return FIRST_BET <= action < FIRST_BET + len(bets)
    return 0 <= action < FIRST_BET and table.legal >> action & 1 == 1


@_inlined
def _step(game: Record, table: Record, action: int, bets: Array) -> Any:
    """The reward. A round decided on the deal waits at `OVER` for the step that pays it."""
    if table.stage == BET:
        table.bet = bets[action - FIRST_BET]
        edge = game.top_edge
        for card in range(len(table.left)):
            edge += game.edge_slopes[card] * table.left[card] / table.unseen
        _deal(game, table)
        return table.bet * edge
    if table.stage != OVER:
        table.history[table.steps] = action
        table.steps += 1
        _act(game, table, action)
    table.ended = table.stage == OVER
    return table.ended * table.net * (1.0 if game.pays_edge else table.bet)


@_inlined
def _observe(game: Record, table: Record, seen: Array, mask: Array) -> None:
    facts = game.facts[table.hands[table.position]]
    seen[0], seen[1], seen[2], seen[3] = table.stage, facts[0], facts[1], facts[2]
    seen[4], seen[5], seen[6], seen[7] = table.upcard, facts[3], table.hand_count, table.position
    if len(seen) > HAND_FIELDS:
        seen[HAND_FIELDS] = _true_count(game, table)
    for card in range(1, len(seen) - HAND_FIELDS):
        seen[HAND_FIELDS + card] = table.left[card]
    for action in range(len(mask)):
        mask[action] = table.legal >> action & 1 if action < FIRST_BET else table.stage == BET


@_kernel
def step_tables(
    games: Array,
    tables: Array,
    bets: Array,
    actions: Array,
    seen: Array,
    masks: Array,
    rewards: Array,
) -> None:
    """Step each table, or begin its next episode if the last has ended."""
    game = games[0]
    for number in range(len(tables)):
        table, action = tables[number], actions[number]
        table.refused = not table.ended and not _allows(table, action, bets)
        if table.refused:
            action = FIRST_BET if table.stage == BET else STAND if table.stage >= PLAY else DECLINE
        if table.ended:
            _begin_episode(game, table, bets)
            rewards[number] = 0.0
        else:
            rewards[number] = _step(game, table, action, bets)
        _observe(game, table, seen[number], masks[number])


@_kernel
def look_at_tables(
    games: Array, tables: Array, bets: Array, begin: Array, seen: Array, masks: Array
) -> None:
    """Observe each table, after beginning an episode at those marked in `begin`."""
    for number in range(len(tables)):
        if begin[number]:
            _begin_episode(games[0], tables[number], bets)
        _observe(games[0], tables[number], seen[number], masks[number])


@_inlined
def _count_bucket(game: Record, table: Record, space: Record) -> Any:
    if space.buckets == 1:
        return 0
    above = min(max(_true_count(game, table) - space.lowest_count, 0), space.count_span - 1)
    return space.bucket_of[above]


@_inlined
def _choose(table: Record, belief: Record, explore: bool) -> Any:
    if not explore:
        return belief.best
    dice = _random_below(table, 60 * WANDER_EVERY)
    return _MENUS[table.legal if dice < 60 else belief.contenders, dice % 60]


@_inlined
def _practise_round(
    game: Record, table: Record, space: Record, beliefs: Array, lessons: Array, explore: bool
) -> None:
    """Credit each decision with what followed: the next state's best value, or the hand's net.

    `table.lessons` has each hand's last decision. Both hands of a split credit the split, and
    insurance, a bet of its own, is credited with its own net. Lesson 0 collects what is nobody's.
    """
    last, insurance = table.lessons, 0
    last[0] = 0
    while table.stage != OVER:
        position = table.position
        spot = space.spot_of[table.stage, table.legal >> SPLIT & 1, table.hands[position]]
        state = (_count_bucket(game, table, space) * space.spots + spot) * 10 + table.upcard - 1
        action = _choose(table, beliefs[state], explore)
        lesson = 1 + state * FIRST_BET + action
        lessons[lesson].visits += 1
        lessons[last[position]].targets += beliefs[state].value
        if table.stage == INSURANCE:
            insurance = lesson
        else:
            last[position] = lesson
        if action == SPLIT:
            _make_room(last, position, table.hand_count)
        _act(game, table, action)
    lessons[insurance].targets += table.insurance_net
    for place in range(table.hand_count):
        lessons[last[place]].targets += table.nets[place]


@_kernel
def practise(
    games: Array,
    tables: Array,
    spaces: Array,
    beliefs: Array,
    lessons: Array,
    edges: Array,
    rounds: int,
) -> None:
    """Play by fixed beliefs. `edges` tallies rounds, nets and their squares by betting count."""
    game, table, space = games[0], tables[0], spaces[0]
    for number in range(rounds):
        _open_betting(game, table)
        bucket, explore = _count_bucket(game, table, space), number % GREEDY_EVERY != 0
        _deal(game, table)
        _practise_round(game, table, space, beliefs, lessons, explore)
        if not explore:
            edges[bucket, 0] += 1
            edges[bucket, 1] += table.net
            edges[bucket, 2] += table.net**2
