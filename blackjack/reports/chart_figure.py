"""A chart drawn on Matplotlib axes, and as a page to print."""

import textwrap
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from blackjack.engine.cards import value_name
from blackjack.engine.rule_text import explain, summarize
from blackjack.engine.rules import Rules
from blackjack.reports.chart_style import SECTIONS, Spot, cell_color, legend_cells, row_label
from blackjack.reports.figure import PAGE, new_figure
from blackjack.strategy.chart import UPCARDS, Cell, Chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LABEL_WIDTH = 1.5
_GAP = 0.4
_INK = "#1a1a1a"


def draw_chart(
    axes: "Axes",
    chart: Chart,
    *,
    sections: Sequence[str] = tuple(SECTIONS),
    colors: Mapping[Spot, str] | None = None,
    labels: Mapping[Spot, str] | None = None,
    marked: Collection[Spot] = (),
    font_size: float = 9,
) -> None:
    """Fill the axes with the named sections (`Hard`, `Soft`, `Pair`), one under another.

    `colors` and `labels` replace those of single cells, and `marked` cells get a frame.
    """
    y = 0.0
    for section in sections:
        headings = [value_name(upcard) for upcard in UPCARDS]
        _box(axes, -_LABEL_WIDTH, y, _LABEL_WIDTH + len(UPCARDS), _INK)
        _write_row(axes, y, [section, *headings], font_size, color="white", weight="bold")
        for row in SECTIONS[section]:
            y += 1
            spots = [(row, upcard) for upcard in UPCARDS]
            for x, spot in enumerate(spots):
                color = (colors or {}).get(spot, cell_color(chart[spot]))
                _box(axes, x, y, 1, color, framed=spot in marked)
            texts = [(labels or {}).get(spot, chart[spot].value) for spot in spots]
            _write_row(axes, y, [row_label(row), *texts], font_size, color=_INK)
        y += 1 + _GAP
    axes.set(xlim=(-_LABEL_WIDTH, len(UPCARDS)), ylim=(y - _GAP, 0))
    axes.set_axis_off()


def draw_legend(axes: "Axes", chart: Chart, *, columns: int = 4, font_size: float = 9) -> None:
    """Fill the axes with the meaning of each kind of cell that the chart has."""
    cells = legend_cells(cell for _, cell in chart.items())
    for number, cell in enumerate(cells):
        y, column = divmod(number, columns)
        _legend_entry(axes, cell, 6 * column, y, font_size)
    axes.set(xlim=(0, 6 * columns), ylim=(-(-len(Cell) // columns), 0))
    axes.set_axis_off()


def chart_page(
    chart: Chart,
    rules: Rules,
    notes: Sequence[str] = (),
    marked: Collection[Spot] = (),
    part_dealt: str = "",
) -> "Figure":
    """One page: the chart, its legend, the table's rules and any further notes.

    `part_dealt` describes the shoe, if the chart is not for a full one.
    """
    shoe, *other_rules = explain(rules)
    figure = new_figure(*PAGE, constrained=False)
    figure.text(0.06, 0.95, "Basic strategy", size=20, weight="bold", color=_INK)
    figure.text(0.06, 0.925, part_dealt or summarize(rules), size=10, color=_INK)
    figure.text(0.06, 0.9, "Your hand down the side, the dealer's upcard along the top.", size=9)
    hard = figure.add_axes((0.06, 0.4, 0.425, 0.485))
    draw_chart(hard, chart, sections=["Hard"], marked=marked, font_size=11)
    others = figure.add_axes((0.515, 0.303, 0.425, 0.582))
    draw_chart(others, chart, sections=["Soft", "Pair"], marked=marked, font_size=11)
    draw_legend(figure.add_axes((0.06, 0.303, 0.425, 0.085)), chart, columns=2, font_size=8)
    advice = [
        "Look for a pair first, then a soft total (an ace that counts 11), then a hard one.",
        "A soft row covers its total: A,7 is also A,3,4.",
        "A pair that cannot be split goes by its total.",
        *notes,
    ]
    _paragraphs(figure, 0.06, "The table", [part_dealt or shoe, *other_rules])
    _paragraphs(figure, 0.515, "Notes", advice)
    return figure


def _paragraphs(figure: "Figure", x: float, title: str, lines: Sequence[str]) -> None:
    figure.text(x, 0.272, title, size=11, weight="bold", color=_INK)
    text = "\n".join(
        textwrap.fill(line, 56, initial_indent="• ", subsequent_indent="   ") for line in lines
    )
    figure.text(x, 0.262, text, size=8.5, va="top", linespacing=1.45, parse_math=False)


def _legend_entry(axes: "Axes", cell: Cell, x: float, y: float, font_size: float) -> None:
    _box(axes, x, y, 1, cell_color(cell))
    axes.text(x + 0.5, y + 0.55, cell.value, size=font_size, ha="center", va="center")
    axes.text(x + 1.2, y + 0.55, cell.meaning, size=font_size, va="center")


def _box(axes: "Axes", x: float, y: float, width: float, color: str, framed: bool = False) -> None:
    from matplotlib.patches import Rectangle

    edge, line, layer = (_INK, 1.8, 2) if framed else ("white", 0.8, 1)
    box = Rectangle((x, y), width, 1, facecolor=color, edgecolor=edge, lw=line, zorder=layer)
    box.set(clip_on=False, in_layout=False)
    axes.add_artist(box)


def _write_row(
    axes: "Axes", y: float, texts: Sequence[str], size: float, color: str, weight: str = "normal"
) -> None:
    for place, text in enumerate(texts):
        x, bold = (place - 0.5, weight) if place else (-_LABEL_WIDTH / 2, "bold")
        written = axes.text(x, y + 0.55, text, size=size, color=color, weight=bold)
        written.set(ha="center", va="center", parse_math=False, in_layout=False)
