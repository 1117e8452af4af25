"""A strategy chart as a grid, with one cell lit."""

from collections.abc import Callable, Iterator
from itertools import groupby

from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from blackjack.reports.chart_style import SECTIONS, Spot, cell_color, row_label
from blackjack.strategy.chart import UPCARDS, Cell, Chart
from blackjack.training.words import spot_name, upcard_name
from blackjack.window import theme
from blackjack.window.art.paint import LEFT, font, grown, painting, slab, tint, write

_INK = "#14181a"
_LABEL_COLUMNS = 2.3
_TALLEST_ROW = 2.1
"""In ems."""

_Line = tuple[str, tuple[str, ...]]
"""A label, and the chart's rows that it stands for. A heading has none."""


class ChartGrid(QWidget):
    """Neighbouring totals that play alike share a line, unless the cells carry marks."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._chart: Chart | None = None
        self._marks: Callable[[Spot], tuple[str, str, str]] | None = None
        self.lit: Spot | None = None

    def show_chart(
        self, chart: Chart | None, marks: Callable[[Spot], tuple[str, str, str]] | None = None
    ) -> None:
        """`marks` gives a cell's colour, its text and more for its tooltip."""
        if (chart, marks) != (self._chart, self._marks):
            self._chart, self._marks = chart, marks
            self.update()

    def light(self, spot: Spot | None) -> None:
        if spot != self.lit:
            self.lit = spot
            self.update()
        self.setAccessibleDescription(self._describe(spot) if spot else "")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            under = (spots for box, spots in self._cells() if box.contains(event.pos()))
            spots = next(under, None)
            QToolTip.showText(event.globalPos(), self._describe(spots[0]) if spots else "", self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            if self._chart is None:
                write(
                    painter, QRectF(self.rect()), "Working out the chart…", self.font(), theme.MUTED
                )
                return
            self._draw_labels(painter)
            lit = None
            for box, spots in self._cells():
                if self.lit in spots:
                    lit = box
                self._draw_cell(painter, grown(box, -0.5), spots[0], self._is_in_line(spots))
            if lit and self.lit:
                lit = grown(lit, lit.height() / 12)
                slab(painter, grown(lit, 2), 4, "black", "white", 2)
                self._draw_lit(painter, lit, self.lit)

    def _lines(self) -> Iterator[_Line]:
        chart = self._chart
        if chart is None:
            return
        for section in SECTIONS:
            yield section, ()
            is_merged = self._marks is None and section != "Pair"
            plays = {row: [chart[row, up] for up in UPCARDS] for row in SECTIONS[section]}
            for _, group in groupby(plays, plays.get if is_merged else None):
                rows = tuple(group)
                first, last = row_label(rows[0]), row_label(rows[-1])
                yield first if first == last else f"{first}–{last.removeprefix('A,')}", rows

    def _boxes(self) -> Iterator[tuple[_Line, QRectF, list[QRectF]]]:
        lines = list(self._lines())
        width = (self.width() - 6) / (len(UPCARDS) + _LABEL_COLUMNS)
        height = min(
            (self.height() - 6) / max(1, len(lines)), _TALLEST_ROW * self.font().pixelSize()
        )
        for number, line in enumerate(lines):
            name = QRectF(0, number * height, _LABEL_COLUMNS * width, height)
            cells = [QRectF(name.right() + n * width, name.top(), width, height) for n in range(10)]
            yield line, name, cells

    def _cells(self) -> Iterator[tuple[QRectF, list[Spot]]]:
        for (_, rows), _, cells in self._boxes():
            for box, upcard in zip(cells if rows else (), UPCARDS, strict=False):
                yield box, [(row, upcard) for row in rows]

    def _is_in_line(self, spots: list[Spot]) -> bool:
        lit = self.lit
        return lit is not None and any(row == lit[0] or up == lit[1] for row, up in spots)

    def _draw_labels(self, painter: QPainter) -> None:
        lit_row, lit_upcard = self.lit or (None, None)
        for (text, rows), name, cells in self._boxes():
            size = min(0.8 * name.height(), self.font().pixelSize())
            color = theme.GOLD if not rows else "white" if lit_row in rows else theme.MUTED
            write(painter, name, text, font(size, bold=color != theme.MUTED), color, LEFT)
            for box, upcard in zip(() if rows else cells, UPCARDS, strict=False):
                color = "white" if upcard == lit_upcard else theme.MUTED
                write(painter, box, upcard_name(upcard), font(size, bold=True), color)

    def _draw_cell(self, painter: QPainter, box: QRectF, spot: Spot, is_in_line: bool) -> None:
        assert self._chart is not None
        face = font(min(0.84 * box.height(), 0.92 * self.font().pixelSize()))
        if self._marks:
            color, text, _ = self._marks(spot)
            slab(painter, box, 2, color)
            write(painter, box, text, face, _INK if tint(color).lightnessF() > 0.5 else theme.GOOD)
        else:
            cell = self._chart[spot]
            strength = (0.4 if is_in_line else 0.2) / (2.2 if cell is Cell.HIT else 1)
            slab(painter, box, 2, tint(cell_color(cell), strength))
            write(painter, box, cell.value, face, cell_color(cell))

    def _draw_lit(self, painter: QPainter, box: QRectF, spot: Spot) -> None:
        assert self._chart is not None
        cell = self._chart[spot]
        slab(painter, box, 3, cell_color(cell))
        write(painter, box, cell.value, font(0.75 * box.height(), bold=True), _INK)

    def _describe(self, spot: Spot) -> str:
        if self._chart is None:
            return ""
        more = self._marks(spot)[2] if self._marks else ""
        return f"{spot_name(*spot)}: {self._chart[spot].meaning}. {more}".strip()
