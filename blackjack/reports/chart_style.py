"""How a chart is laid out and coloured, on paper and in the terminal alike."""

from collections.abc import Iterable, Mapping

from blackjack.engine.actions import Action
from blackjack.engine.cards import TEN, value_name
from blackjack.strategy.chart import HARD_ROWS, PAIR_ROWS, SOFT_ROWS, Cell

Spot = tuple[str, int]
"""A row and an upcard."""

SECTIONS: Mapping[str, tuple[str, ...]] = {"Hard": HARD_ROWS, "Soft": SOFT_ROWS, "Pair": PAIR_ROWS}

# Pale enough for black letters, and told apart by lightness as well as by hue.
_COLORS = {
    Action.HIT: "#f4f4f4",
    Action.STAND: "#ffd75f",
    Action.DOUBLE: "#87d787",
    Action.SPLIT: "#87c3ff",
    Action.SURRENDER: "#ff8787",
}


def cell_color(cell: Cell) -> str:
    return _COLORS[cell.actions[0]]


def row_label(row: str) -> str:
    """`16`, `A,7` or `8,8`."""
    if row in PAIR_ROWS:
        return ",".join(row)
    total = int(row[1:])
    return f"A,{value_name(total - TEN - 1)}" if row in SOFT_ROWS else str(total)


def legend_cells(cells: Iterable[Cell]) -> list[Cell]:
    """The distinct cells, in a legend's order."""
    used = set(cells)
    return [cell for cell in Cell if cell in used]
