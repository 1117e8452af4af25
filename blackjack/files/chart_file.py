"""Charts as CSV, however a spreadsheet saved them: a row a hand and a column an upcard."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from blackjack.engine.cards import Card, value_name
from blackjack.engine.errors import InputError, quoted
from blackjack.engine.parsing import plain
from blackjack.files.atomic import write_text
from blackjack.files.text import naming, read_text
from blackjack.strategy.chart import ROWS, UPCARDS, Cell, Chart, parse_row, total_row

_DELIMITERS = ",;\t| "
_HEADER_WITHIN = 50
_CELL_NAMES = ", ".join(Cell)
_CELLS = {cell.lower(): cell for cell in Cell} | {
    "hit": Cell.HIT,
    "stand": Cell.STAND,
    "split": Cell.SPLIT,
    "sp": Cell.SPLIT,
    "d": Cell.DOUBLE_OR_HIT,
    "double": Cell.DOUBLE_OR_HIT,
    "r": Cell.SURRENDER_OR_HIT,
    "surrender": Cell.SURRENDER_OR_HIT,
}
# Printed charts often show these, but there is nothing to choose on them.
_FIXED_ROW = re.compile(r"(h|hard|)(4|21)|(s|soft)(12|21)|a[,/+-]?(t|10)|bj|blackjack")
_TOTALS = re.compile(
    r"(?P<kind>h|hard|s|soft|)(?:"
    r"(?P<low>\d\d?)(?:(?:-|to)(?P<high>\d\d?)|(?P<up>\+|ormore|orhigher|andup))?"
    r"|(?:<=|≤)(?P<top>\d\d?)|(?P<most>\d\d?)(?:orless|orlower))",
    re.ASCII,
)
_SECTION = re.compile(r"(hard|soft|pair|split)s?( totals?| hands?)?:?")


def read_chart(path: Path | str) -> Chart:
    """The chart in a CSV file. A fault raises `InputError`, which names its row and column."""
    text = read_text(Path(path))
    with naming(path):
        return chart_from_text(text)


def write_chart(path: Path, chart: Chart) -> None:
    write_text(Path(path), chart_to_text(chart))


def chart_to_text(chart: Chart) -> str:
    lines = [["hand", *map(value_name, UPCARDS)]]
    lines += [[row, *cells] for row, cells in zip(ROWS, chart.cells, strict=True)]
    return "".join(",".join(line) + "\n" for line in lines)


def chart_to_rows(chart: Chart) -> dict[str, str]:
    """`{"H16": "S S S S S H H Rh Rh Rh", ...}`, against 2 to T and then A."""
    return {row: " ".join(cells) for row, cells in zip(ROWS, chart.cells, strict=True)}


def chart_from_rows(rows: Mapping[str, object]) -> Chart:
    """The reverse of `chart_to_rows`. A row may also be a list of cells."""
    cells: dict[tuple[str, int], Cell] = {}
    for name, entries in rows.items():
        words = entries if isinstance(entries, list) else re.findall(r"[^\s,;]+", str(entries))
        for row in _rows_named(name.replace("_", " "), soft=False):
            _add_row(cells, row, dict(enumerate(UPCARDS)), [str(word) for word in words])
    return _whole(cells)


def chart_from_text(text: str) -> Chart:
    lines = [line for line in text.replace("\u00a0", " ").splitlines() if line.strip()]
    delimiter, start, columns = _find_header(lines)
    cells: dict[tuple[str, int], Cell] = {}
    soft = False
    for number, line in enumerate(lines):
        fields = _fields(line, delimiter)
        if number > start and _holds_plays(fields):
            name, shifted = _name_and_columns(fields, columns)
            for row in _rows_named(name, soft):
                _add_row(cells, row, shifted, fields)
        else:  # the sections for hard, soft and pairs may each have a title and a header
            columns = _columns(fields) or columns
            if section := _SECTION.fullmatch(plain(next(filter(None, fields), ""))):
                soft = section[1] == "soft"
    return _whole(cells)


def _fields(line: str, delimiter: str) -> list[str]:
    source = io.StringIO(line.strip() if delimiter == " " else line)
    try:
        fields = next(csv.reader(source, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        raise InputError(f"the line {quoted(line)} is not CSV; save the chart as CSV") from None
    return [field.strip().strip("'\"") for field in fields]


def _find_header(lines: Sequence[str]) -> tuple[str, int, dict[int, int]]:
    for number, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in _DELIMITERS:
            if columns := _columns(_fields(line, delimiter)):
                return delimiter, number, columns
    raise InputError("no row names the dealer's upcards; start with hand,2,3,4,5,6,7,8,9,T,A")


def _columns(fields: Sequence[str]) -> dict[int, int]:
    """The upcard of each field, if this is a header."""
    columns = {place: card for place, field in enumerate(fields) if (card := _upcard(field))}
    if len(set(columns.values())) <= len(UPCARDS) // 2:
        return {}
    for upcard in UPCARDS:
        if (count := list(columns.values()).count(upcard)) != 1:
            problem = "is given twice; keep one" if count else "is missing; add it"
            raise InputError(f"column {value_name(upcard)} {problem}")
    return columns


def _upcard(field: str) -> int | None:
    name = plain(field).removesuffix(".0")
    try:
        return Card.parse("A" if name == "11" else name).value
    except InputError:
        return None


def _holds_plays(fields: Sequence[str]) -> bool:
    """Titles, notes and legends do not: they have few plays, and no row's name in front."""
    plays = sum(_cell(field) is not None for field in fields)
    return plays > len(UPCARDS) // 2 or (bool(fields) and fields[0].upper() in ROWS)


def _name_and_columns(fields: list[str], columns: dict[int, int]) -> tuple[str, dict[int, int]]:
    first = min(columns)
    # A row named A,7 without quotes spills into a second field, and so does one with no heading.
    while first < len(fields) - 1 and _spills(fields, first, columns):
        first += 1
    shift = first - min(columns)
    columns = {place + shift: upcard for place, upcard in columns.items()}
    names = [field for place, field in enumerate(fields) if field and place not in columns]
    name = ",".join(field for field in fields[:first] if field) or next(iter(names), "")
    if not name:
        raise InputError(f"the row {quoted(','.join(fields))} has no hand; name it, like H16 or A7")
    return name, columns


def _spills(fields: Sequence[str], place: int, columns: Mapping[int, int]) -> bool:
    last = max(columns) + place - min(columns)
    has_spare = any(_cell(field) for field in fields[last + 1 : last + 2])
    return has_spare and _cell(fields[place]) is None


def _rows_named(name: str, soft: bool) -> list[str]:
    """A name may cover several totals, like `5-8` or `17+`. `soft` is what a bare one means."""
    name = re.sub(r"(?i)^(hard|soft),", r"\1 ", name)
    text = plain(name).replace(" ", "")
    if _FIXED_ROW.fullmatch(text) or (soft and text == "12"):
        return []
    if totals := _TOTALS.fullmatch(text):
        soft = totals["kind"].startswith("s") if totals["kind"] else soft
        low = int(totals["low"] or 0)
        high = 21 if totals["up"] else int(totals["high"] or totals["top"] or totals["most"] or low)
        is_pair = totals["high"] and low == high  # 8-8
        rows = [total_row(total, soft) for total in range(low, high + 1)]
        if not is_pair and high <= 21 and (rows := [row for row in rows if row in ROWS]):
            return rows
    return [parse_row(name)]


def _add_row(
    cells: dict[tuple[str, int], Cell], row: str, columns: Mapping[int, int], fields: Sequence[str]
) -> None:
    if any(_cell(field) for field in fields[max(columns) + 1 :]):
        raise InputError(f"row {row} has more than {len(UPCARDS)} cells; give one for each upcard")
    for place, upcard in columns.items():
        field = fields[place] if place < len(fields) else ""
        cell, spot = _cell(field), f"row {row}, column {value_name(upcard)}"
        if cell is None:
            problem = f"{quoted(field)} is not a play" if field else "the cell is missing"
            raise InputError(f"{spot}: {problem}; use one of {_CELL_NAMES}")
        if cells.setdefault((row, upcard), cell) is not cell:
            raise InputError(f"{spot} is given twice, as {cells[row, upcard]} and {cell}; keep one")


def _cell(field: str) -> Cell | None:
    return _CELLS.get(plain(field).replace("/", ""))


def _whole(cells: Mapping[tuple[str, int], Cell]) -> Chart:
    if missing := [row for row in ROWS if (row, UPCARDS[0]) not in cells]:
        more = f" (and {len(missing) - 1} more)" if missing[1:] else ""
        raise InputError(
            f"row {missing[0]} is missing{more}; give it one of {_CELL_NAMES} a column"
        )
    return Chart.of(cells)
