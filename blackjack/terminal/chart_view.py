"""A chart in the terminal: hard totals beside soft totals and pairs, within 80 columns."""

from collections.abc import Iterable, Mapping

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.text import Text

from blackjack.engine.cards import value_name
from blackjack.reports.chart_style import SECTIONS, Spot, cell_color, legend_cells, row_label
from blackjack.strategy.chart import UPCARDS, Cell, Chart


def chart_view(
    chart: Chart,
    *,
    styles: Mapping[Spot, str] | None = None,
    labels: Mapping[Spot, str] | None = None,
    legend: bool = True,
) -> RenderableType:
    """`styles` (Rich styles) and `labels` (up to three characters) replace those of single cells.

    A style does not show in a pipe, so give a cell that must stand out a label too, like `Dh*`.
    """
    texts = {spot: cell.value for spot, cell in chart.items()} | dict(labels or {})
    looks = {spot: cell_style(cell) for spot, cell in chart.items()} | dict(styles or {})
    hard, soft, pair = (_section(name, texts, looks) for name in SECTIONS)
    grid = Columns([hard, Text("\n\n").join([soft, pair])], padding=(0, 4))
    return Group(grid, Text(), legend_view(cell for _, cell in chart.items())) if legend else grid


def legend_view(cells: Iterable[Cell]) -> RenderableType:
    return Columns(map(_explained, legend_cells(cells)), padding=(0, 2))


def differences_view(chart: Chart, others: Mapping[Spot, Cell]) -> RenderableType:
    """A line for each of another table's cells, beside the chart's own."""
    lines = [Text(f"  {'Hand':<10}{'Here':<28}There", "bold")]
    for (row, upcard), there in others.items():
        here = _explained(chart[row, upcard])
        here.align("left", 28)
        spot = f"{row_label(row):>3} v {value_name(upcard)}"
        lines.append(Text.assemble(f"  {spot:<10}", here, _explained(there)))
    return Text("\n").join(lines)


def cell_style(cell: Cell) -> str:
    return f"#000000 on {cell_color(cell)}"


def _explained(cell: Cell) -> Text:
    return Text.assemble((f" {cell.value:<2}", cell_style(cell)), f" {cell.meaning}")


def _section(name: str, texts: Mapping[Spot, str], looks: Mapping[Spot, str]) -> Text:
    headings = "".join(f" {value_name(upcard):<2}" for upcard in UPCARDS)
    lines = [Text.assemble((f"{name:<5}{headings}", "bold"))]
    for row in SECTIONS[name]:
        cells = [(f"{texts[row, up][:3]:<2}".rjust(3), looks[row, up]) for up in UPCARDS]
        lines.append(Text.assemble((f"{row_label(row):>4} ", "bold"), *cells))
    return Text("\n", no_wrap=True).join(lines)
