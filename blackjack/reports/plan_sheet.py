"""A plan on one printable page: chart, ramp, indices and the likely bankrolls."""

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING

from blackjack.counting.outlook import Outlook
from blackjack.engine.cards import VALUE_NAMES
from blackjack.reports import plan_text
from blackjack.reports.chart_figure import draw_chart, draw_legend
from blackjack.reports.figure import PAGE, new_figure
from blackjack.reports.plan_plots import draw_fan
from blackjack.strategy.chart import ROWS, UPCARDS
from blackjack.strategy.count import Counter

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Places are shares of the page, from its lower left corner.
_LEFT, _MIDDLE, _RIGHT = 0.06, 0.52, 0.94
_TOP, _FOLD = 0.865, 0.285
_LINE, _TIGHT_LINE = 0.0155, 0.0102
_MOST_RAMP_LINES = 12
_POINTS_A_LINE = 560
"""A font's size over the height of its line."""


def plan_sheet(outlook: Outlook) -> "Figure":
    plan, playbook = outlook.plan, outlook.plan.playbook
    counter = playbook.counter or Counter()
    figure = new_figure(*PAGE, constrained=False)
    _write(figure, _LEFT, 0.955, "Blackjack plan", 18, weight="bold")
    tags = (f"{float(tag):+g}" if tag else "0" for tag in counter.system.tags)
    lines = [
        plan_text.describe_game(plan.rules),
        plan_text.describe_count(counter, plan.rules),
        "Tags:  " + "    ".join(map("{}: {}".format, VALUE_NAMES, tags)),
        plan_text.describe_money(outlook),
    ]
    for number, line in enumerate(lines):
        _write(figure, _LEFT, 0.933 - _LINE * number, line, min(9, 900 / len(line)))
    indexed = {(play.hand, play.upcard) for play in playbook.indices.plays}
    chart_axes = figure.add_axes((_LEFT, _FOLD + 0.05, 0.42, _TOP - _FOLD - 0.04))
    draw_chart(chart_axes, playbook.chart, marked=indexed, font_size=7.5)
    legend_axes = figure.add_axes((_LEFT, _FOLD - 0.005, 0.42, 0.05))
    draw_legend(legend_axes, playbook.chart, columns=2, font_size=7)
    _draw_indices(figure, outlook, counter, _draw_bets(figure, outlook, counter) - 1.5 * _LINE)
    _write(figure, _LEFT, 0.258, "Likely bankrolls", 10, weight="bold")
    draw_fan(figure.add_axes((0.13, 0.07, 0.35, 0.178)), outlook, font_size=7.5)
    _draw_figures(figure, outlook)
    return figure


def _draw_bets(figure: "Figure", outlook: Outlook, counter: Counter) -> float:
    _write(figure, _MIDDLE, _TOP, "Bets", 10, weight="bold")
    heading = (plan_text.count_name(counter).capitalize(), "Bet", "Rounds", "Edge")
    rows = [plan_text.band_row(band) for band in outlook.bands]
    if len(rows) <= _MOST_RAMP_LINES:
        return _table(figure, _TOP, heading, rows, (0, 0.3, 0.47, 0.64), len(rows))
    brief = [row[:2] for row in rows]
    return _table(figure, _TOP, ("Count", "Bet"), brief, (0, 0.6), _MOST_RAMP_LINES, blocks=3)


def _draw_indices(figure: "Figure", outlook: Outlook, counter: Counter, top: float) -> None:
    indices = outlook.plan.playbook.indices
    _write(figure, _MIDDLE, top, "Indices", 10, weight="bold")
    _write(figure, _MIDDLE, top - _LINE, plan_text.describe_insurance(indices), 8.5)
    if not indices.plays:
        return
    note = "The chart frames these hands. Decide on surrender first."
    _write(figure, _MIDDLE, top - 2 * _LINE, note, 8.5)
    top -= 2 * _LINE
    room = top - _FOLD
    fits = 2 * (int(room / _TIGHT_LINE) - 2)
    # In the chart's order, for looking up. If some must go, the last are worth least.
    plays = sorted(
        indices.plays[:fits], key=lambda p: (ROWS.index(p.hand), UPCARDS.index(p.upcard))
    )
    rows = [plan_text.index_row(play, counter) for play in (*plays, *indices.plays[fits:])]
    heading = ("Hand", "Index", "At or above", "Below")
    blocks = 1 if (len(rows) + 1) * _TIGHT_LINE * 1.2 <= room else 2
    lines = min(fits // 2, math.ceil(len(rows) / blocks))
    line = min(_LINE, room / (lines + 1)) if blocks == 1 else _TIGHT_LINE
    _table(figure, top, heading, rows, (0, 0.26, 0.42, 0.72), lines, blocks=blocks, line=line)


def _draw_figures(figure: "Figure", outlook: Outlook) -> None:
    _write(figure, _MIDDLE, 0.258, "What to expect", 10, weight="bold")
    y = 0.258
    for name, value in plan_text.figures(outlook):
        y -= _LINE
        _write(figure, _MIDDLE, y, name, 8.5)
        _write(figure, _RIGHT, y, value, 8.5, ha="right")
    warnings = textwrap.fill(" ".join(plan_text.warnings(outlook)), 52)
    _write(figure, _MIDDLE, y - _LINE / 2, warnings, 8.5, va="top", weight="bold", color="#b3261e")
    _write(figure, _MIDDLE, 0.04, textwrap.fill(plan_text.describe_run(outlook), 68), 7)


def _table(
    figure: "Figure",
    top: float,
    heading: Sequence[str],
    rows: Sequence[Sequence[str]],
    stops: Sequence[float],
    lines: int,
    *,
    blocks: int = 1,
    line: float = _LINE,
) -> float:
    """Rows in blocks side by side, with columns at `stops` of a block. Returns where it ends."""
    width, size = (_RIGHT - _MIDDLE) / blocks, line * _POINTS_A_LINE * (1 if blocks < 3 else 0.75)
    for block, start in enumerate(range(0, min(len(rows), lines * blocks), lines)):
        for number, row in enumerate([heading, *rows[start : start + lines]]):
            for stop, text in zip(stops, row, strict=True):
                x, y = _MIDDLE + (block + stop) * width, top - line * (number + 1.2)
                _write(figure, x, y, text, size, style="normal" if number else "italic")
    bottom = top - line * (lines + 1.2)
    if (left_out := len(rows) - lines * blocks) > 0:
        bottom -= line
        _write(figure, _MIDDLE, bottom, f"The plan file has {left_out} more.", size, weight="bold")
    return bottom


def _write(figure: "Figure", x: float, y: float, text: str, size: float, **style: str) -> None:
    figure.text(x, y, text.replace("+/-", "±"), {"size": size, **style}, parse_math=False)
