"""The learner's compiled loop: play by fixed beliefs, and note what each decision brought."""

from typing import Any

import numpy as np

from blackjack.learning.kernels import (
    FIRST_BET,
    INSURANCE,
    OVER,
    SPLIT,
    STAND,
    Array,
    Record,
    act,
    compiled,
    deal,
    inlined,
    make_room,
    open_betting,
    random_below,
    shuffle_ahead,
    true_count,
)

GREEDY_EVERY = 4
"""One round in this many is played without exploring, and measures the edge."""
WANDER_EVERY = 25
"""One exploring decision in this many tries any legal action, however bad it looks."""

# Sixty is a multiple of every number of choices, so a random column is a fair pick from a mask.
_MENUS = np.array(
    [np.resize([a for a in range(7) if mask >> a & 1] or [STAND], 60) for mask in range(128)],
    np.uint8,
)


@inlined
def _count_bucket(game: Record, table: Record, space: Record) -> Any:
    if space.buckets == 1:
        return 0
    above = min(max(true_count(game, table) - space.lowest_count, 0), space.count_span - 1)
    return space.bucket_of[above]


@inlined
def _choose(table: Record, belief: Record, explore: bool) -> Any:
    if not explore:
        return belief.best
    dice = random_below(table, 60 * WANDER_EVERY)
    return _MENUS[table.legal if dice < 60 else belief.contenders, dice % 60]


@inlined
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
            make_room(last, position, table.hand_count)
        act(game, table, action)
    lessons[insurance].targets += table.insurance_net
    for place in range(table.hand_count):
        lessons[last[place]].targets += table.nets[place]


@compiled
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
        open_betting(game, table)
        if table.dealt == 0:
            shuffle_ahead(game, table)
        bucket, explore = _count_bucket(game, table, space), number % GREEDY_EVERY != 0
        deal(game, table)
        _practise_round(game, table, space, beliefs, lessons, explore)
        if not explore:
            edges[bucket, 0] += 1
            edges[bucket, 1] += table.net
            edges[bucket, 2] += table.net**2
            edges[bucket, 3] += table.net**2
