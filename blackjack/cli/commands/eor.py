"""Effects of removal: what each card leaving the shoe does to the edge."""

import argparse

from blackjack.cli.output import add_json_flag, console_for, print_json
from blackjack.cli.rule_flags import rules_from
from blackjack.cli.shoe_flags import add_shoe_flags, describe_table, shoe_from
from blackjack.engine.cards import VALUES, value_name

EXAMPLE = "blackjack eor --decks 1"

_LONGEST_BAR = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shoe_flags(parser)
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from blackjack.analysis.effects import effects_of_removal

    rules = rules_from(args)
    shoe = shoe_from(args, rules)
    effects = effects_of_removal(rules, shoe)
    if args.json:
        print_json({"eor": {value_name(value): effect for value, effect in effects.items()}})
        return 0
    largest = max(map(abs, effects.values())) or 1.0
    lines = ["Effects of removal", *describe_table(rules, shoe), "", "  Card    Effect"]
    for value in VALUES:
        shown = _effect(effects[value], largest) if value in effects else "   not in the shoe"
        lines.append(f"  {value_name(value):>4}{shown}")
    lines += [
        "",
        "The change in the player's EV for a round, under best play, when one such card",
        "leaves the shoe before the deal. Nothing is conditioned on the peek.",
    ]
    console_for(args).print("\n".join(lines))
    return 0


def _effect(effect: float, largest: float) -> str:
    length = round(_LONGEST_BAR * effect / largest)
    return f"{effect:>+10.4%}  {'#' * -length:>{_LONGEST_BAR}}|{'#' * length}"
