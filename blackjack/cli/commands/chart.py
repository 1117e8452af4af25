"""Basic strategy, derived exactly for the table's rules."""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from blackjack.cli.commands.edge import describe_edge
from blackjack.cli.output import add_json_flag, console_for, print_json
from blackjack.cli.parser import whole
from blackjack.cli.rule_flags import rules_from
from blackjack.cli.shoe_flags import add_shoe_flags, describe_table, shoe_from
from blackjack.engine.cards import value_name
from blackjack.engine.errors import InputError
from blackjack.files.atomic import output_format
from blackjack.files.chart_file import write_chart
from blackjack.files.rules_file import load_rules
from blackjack.reports.chart_figure import chart_page
from blackjack.reports.chart_style import Spot
from blackjack.reports.figure import FIGURE_FORMATS, save_figure
from blackjack.strategy.chart import Cell, Chart

if TYPE_CHECKING:
    from blackjack.analysis.shoes import Stock
    from blackjack.analysis.solution import Overrule, Solution

EXAMPLE = "blackjack chart --rules helsinki --output helsinki.pdf"

_FORMATS = (".csv", *FIGURE_FORMATS)
_EXCEPTIONS_SHOWN = 25


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--output", type=Path, metavar="FILE", help="save a .csv, .png or .pdf")
    parser.add_argument(
        "--against",
        metavar="NAME|FILE",
        help="show only the cells that differ at that table, which the rule flags leave as it is",
    )
    parser.add_argument(
        "--exceptions", action="store_true", help="list the hands whose cards overrule the chart"
    )
    parser.add_argument(
        "--top",
        type=whole(1, 10**6),
        metavar="N",
        help=f"how many exceptions ({_EXCEPTIONS_SHOWN}; all with --json)",
    )
    add_shoe_flags(parser)
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from blackjack.analysis.solution import analyze

    if args.top and not args.exceptions:
        raise InputError("--top limits the list of exceptions; add --exceptions")
    if args.output:
        output_format(args.output, _FORMATS)
    rules = rules_from(args)
    shoe = shoe_from(args, rules)
    solution = analyze(rules, shoe, compiled=False)
    differences: dict[Spot, Cell] = {}
    other_table = ""
    if args.against is not None:
        other = load_rules(args.against)
        other_shoe = shoe_from(args, other)
        theirs = analyze(other, other_shoe, compiled=False).chart
        differences = {spot: cell for spot, cell in theirs.items() if cell != solution.chart[spot]}
        other_table = describe_table(other, other_shoe)[0]
    if args.output:
        _save(args.output, solution, shoe, differences, other_table)
    if args.json:
        print_json(_as_json(args, solution, differences))
        return 0
    lines = [*describe_table(rules, shoe), ""]
    if other_table:
        lines += [*_difference_lines(solution.chart, differences, other_table), ""]
    if args.exceptions:
        lines += [*_exception_lines(solution.exceptions(), args.top or _EXCEPTIONS_SHOWN), ""]
    _show(args, solution, lines)
    return 0


def _show(args: argparse.Namespace, solution: "Solution", lines: Sequence[str]) -> None:
    from blackjack.terminal.chart_view import chart_view

    console = console_for(args)
    console.print("\n".join(lines))
    if args.against is None and not args.exceptions:
        console.print(chart_view(solution.chart), "")
    console.print(f"{describe_edge(solution.chart_ev())} by this table's chart, in the first round")
    if args.output:
        console.print(f"Saved {args.output}", soft_wrap=True)


def _save(
    path: Path,
    solution: "Solution",
    shoe: "Stock | None",
    differences: Mapping[Spot, Cell],
    other_table: str,
) -> None:
    if output_format(path, _FORMATS) == ".csv":
        write_chart(path, solution.chart)
        return
    notes = [f"{describe_edge(solution.chart_ev())} in the shoe's first round."]
    if shoe is None and solution.rules.insurance:
        notes.append("Without a count, decline insurance and even money.")
    if differences:
        notes.append(f"Framed cells differ under: {other_table}.")
    counts = describe_table(solution.rules, shoe)[-1] if shoe else ""
    save_figure(chart_page(solution.chart, solution.rules, notes, differences, counts), path)


def _as_json(
    args: argparse.Namespace, solution: "Solution", differences: Mapping[Spot, Cell]
) -> dict[str, object]:
    chart = solution.chart
    result: dict[str, object] = {"chart": chart.as_dict()}
    if args.against is not None:
        result["differences"] = [
            {"hand": row, "upcard": value_name(upcard), "here": chart[row, upcard], "there": cell}
            for (row, upcard), cell in differences.items()
        ]
    if args.exceptions:
        result["exceptions"] = [
            {"cards": _cards(values), "upcard": value_name(upcard), "chart": charted}
            | {"best": best, "gain": gain, "chance": chance}
            for values, upcard, charted, best, gain, chance in solution.exceptions()[: args.top]
        ]
    return result


def _difference_lines(chart: Chart, differences: Mapping[Spot, Cell], other: str) -> list[str]:
    if not differences:
        return [f"No cell differs under: {other}"]
    count = "1 cell differs" if len(differences) == 1 else f"{len(differences)} cells differ"
    lines = [f"{count} under: {other}", "", f"  {'Hand':<10}{'Here':<27}There"]
    for (row, upcard), there in differences.items():
        spot, here = f"{row} v {value_name(upcard)}", chart[row, upcard]
        lines.append(
            f"  {spot:<10}{here.value:<3}{here.meaning:<24}{there.value:<3}{there.meaning}"
        )
    return lines


def _exception_lines(exceptions: Sequence["Overrule"], top: int) -> list[str]:
    if not exceptions:
        return ["No hand's exact cards overrule the chart."]
    lines = [
        f"{len(exceptions)} hands overrule the chart. Gains are in bets, most a round first.",
        "",
        f"  {'Chart':<11}{'Better':<11}{'Each time':>9}{'A million rounds':>18}  Hand",
    ]
    for values, upcard, charted, best, gain, chance in exceptions[:top]:
        gains = f"{gain:>9.5f}{1e6 * gain * chance:>18.3f}"
        hand = f"{_cards(values)} v {value_name(upcard)}"
        lines.append(f"  {charted.value:<11}{best.value:<11}{gains}  {hand}")
    if len(exceptions) > top:
        lines.append(f"  --top {len(exceptions)} shows them all")
    return lines


def _cards(values: Sequence[int]) -> str:
    return ",".join(map(value_name, sorted(values, key=lambda value: (value != 1, -value))))
