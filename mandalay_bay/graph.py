"""A small graph of the bankroll."""

from collections.abc import Sequence

from rich.text import Text

from blackjack.engine.money import Chips, format_chips

_HEIGHT = 4
_BLOCKS = " ▁▂▃▄▅▆▇█"
_ASCII_BLOCKS = " _-#"


def draw_graph(curve: Sequence[Chips], width: int, *, ascii_only: bool) -> list[Text]:
    """Columns from the lowest balance to the highest: green from the first one up, else red."""
    blocks = _ASCII_BLOCKS if ascii_only else _BLOCKS
    steps = len(blocks) - 1
    low, high = min(curve), max(curve)
    labels = [format_chips(high), *[""] * (_HEIGHT - 2), format_chips(low)]
    margin = max(map(len, labels))
    balances = _fitted(curve, max(2, width - margin - 2))
    # The lowest balance still gets one step, so that no column is blank.
    tops = [
        1 + round((balance - low) / (high - low or 1) * (_HEIGHT * steps - 1))
        for balance in balances
    ]
    colours = ["green" if balance >= curve[0] else "red" for balance in balances]
    lines = []
    for row, label in enumerate(labels):
        floor = (_HEIGHT - 1 - row) * steps
        line = Text.assemble((f"{label:>{margin}} {'|' if ascii_only else '│'}", "dim"))
        for top, colour in zip(tops, colours, strict=True):
            line.append(blocks[min(steps, max(0, top - floor))], colour)
        line.rstrip()
        lines.append(line)
    return lines


def _fitted(curve: Sequence[Chips], width: int) -> list[Chips]:
    """Widen a few points, or thin out too many, keeping the first and the last."""
    if len(curve) <= width:
        return [balance for balance in curve for _ in range(min(4, width // len(curve)))]
    return [curve[(len(curve) - 1) * column // (width - 1)] for column in range(width)]
