"""Playing a game by a chart, pricing each of its cells, and finding the best chart."""

import numpy as np

from blackjack.analysis.draws import Floats, Ints
from blackjack.analysis.game import ACTIONS, HIT, SPLIT, STAND, Game, Play, chosen, hand_of
from blackjack.strategy.chart import PAIR_ROWS, ROWS, UPCARDS, Cell, Chart, row_of

CELLS = tuple(Cell)

_ROWS = (*ROWS, "H4", "S12", "H21", "S21")
_ALWAYS_STAND = Chart(((Cell.STAND,) * len(UPCARDS),) * len(ROWS))
_FIRST = np.array([ACTIONS.index(cell.actions[0]) for cell in CELLS])
_FALLBACK = np.array([ACTIONS.index(cell.actions[-1]) for cell in CELLS])

# Far below any real gain, and above rounding: it only settles ties.
_NUDGE = 1e-15


class Charting:
    """A chart is held as `[row, upcard]`, each a place in `CELLS`."""

    def __init__(self, game: Game) -> None:
        self._game = game
        tree = game.tree
        self._rows = np.zeros(tree.size, dtype=np.intp)
        for level in tree.levels:
            self._rows[level.states] = _ROWS.index(level.row)
        can_split = game.legal[SPLIT, :, 0]
        self._two_rows = np.array(
            [
                _ROWS.index(row_of(hand_of(cards), splits))
                for cards, splits in zip(tree.two_cards, can_split, strict=True)
            ]
        )
        first, fallback = (actions[:, None, None] for actions in (_FIRST, _FALLBACK))
        self._choices = np.where(
            game.legal[_FIRST], first, np.where(game.legal[_FALLBACK], fallback, STAND)
        )
        """`[cell, two, upcard]`: what each cell would make each two-card state do."""

    def numbers(self, chart: Chart) -> Ints:
        upcards = self._game.upcards
        return np.array([[CELLS.index(chart[row, upcard]) for upcard in upcards] for row in _ROWS])

    def play(self, cells: Ints) -> Play:
        choice = np.take_along_axis(self._choices, cells[self._two_rows][None], axis=0)[0]
        return self._game.play((_FALLBACK[cells] == HIT)[self._rows], choice)

    def scores(self, play: Play) -> Floats:
        """`[cell, row, upcard]`: what the hands that a row governs would return under each cell.

        No hand passes through a row twice, so the difference between two of these is exactly what
        the one change does to the round.
        """
        game, twos = self._game, self._game.tree.twos
        paths = game.paths(play)
        entries = paths[twos]
        paths[twos] = 0
        later = np.zeros((len(ACTIONS), len(_ROWS), len(game.upcards)))
        for row, states, _ in game.tree.levels:
            for action, returns in ((STAND, game.stand), (HIT, play.hit)):
                later[action, _ROWS.index(row)] = (paths[states] * returns[states]).sum(axis=0)
        opening = [self._by_row(entries * chosen(play.options, c)) for c in self._choices]
        scores = later[_FALLBACK] + opening
        scores[np.ix_(_FALLBACK == SPLIT, [row not in PAIR_ROWS for row in _ROWS])] = -np.inf
        return np.asarray(scores)

    def best_cells(self, best: Play) -> Ints:
        """Start from best play, then make the best single change until none gains."""
        nudges = _NUDGE * self._preference(best)
        cells = self.numbers(_ALWAYS_STAND)  # for the rows that no chart prints
        cells[: len(ROWS)] = (self.scores(best) + nudges).argmax(axis=0)[: len(ROWS)]
        columns = np.arange(cells.shape[1])
        while True:
            scores = self.scores(self.play(cells)) + nudges
            gains = (scores.max(axis=0) - chosen(scores, cells))[: len(ROWS)]
            gaining = columns[gains.max(axis=0) > _NUDGE / 2]
            if not len(gaining):
                return cells
            rows = gains.argmax(axis=0)[gaining]
            cells[rows, gaining] = scores.argmax(axis=0)[rows, gaining]

    def in_play(self, cells: Ints) -> dict[tuple[str, int], Cell]:
        """The cells that govern some hand which the shoe can deal."""
        game, tree = self._game, self._game.tree
        # A split hand's two cards count too: at the limit, a pair goes by its total.
        dealt = self._unsplit_by_row(game.chance, game.chance[tree.twos])
        dealt += self._by_row(game.chance[tree.unsplit[tree.twos]])
        return {
            (ROWS[row], game.upcards[column]): CELLS[cells[row, column]]
            for row, column in zip(*np.nonzero(dealt[: len(ROWS)]), strict=True)
        }

    def _preference(self, best: Play) -> Floats:
        """Among equal cells: one that falls back on the better play, then a plain one.

        A fallback that the rules never call on still serves a player who is short of chips.
        """
        game = self._game
        returns = np.full((len(ACTIONS), len(_ROWS), len(game.upcards)), -np.inf)
        returns[STAND] = self._unsplit_by_row(game.stand, best.options[STAND])
        returns[HIT] = self._unsplit_by_row(best.hit, best.options[HIT])
        returns[SPLIT] = self._by_row(best.options[SPLIT] * game.legal[SPLIT])
        returns[SPLIT, [row not in PAIR_ROWS for row in _ROWS]] = -np.inf
        falls_back_well = _FALLBACK[:, None, None] == returns.argmax(axis=0)
        return np.asarray(2.0 * falls_back_well + (_FIRST == _FALLBACK)[:, None, None])

    def _unsplit_by_row(self, by_state: Floats, by_two: Floats) -> Floats:
        """Sums over the hands that were never split."""
        tree = self._game.tree
        sums = self._by_row(by_two * (self._game.deals > 0)[:, None])
        later = np.setdiff1d(np.flatnonzero(tree.layer == 0), tree.twos)
        np.add.at(sums, self._rows[later], by_state[later])
        return sums

    def _by_row(self, by_two: Floats) -> Floats:
        sums = np.zeros((len(_ROWS), by_two.shape[1]))
        np.add.at(sums, self._two_rows, by_two)
        return sums
