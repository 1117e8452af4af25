"""The chance of each final total for the dealer, by upcard."""

import argparse

from blackjack.cli.output import add_json_flag, console_for, print_json
from blackjack.cli.rule_flags import rules_from
from blackjack.cli.shoe_flags import add_shoe_flags, describe_table, shoe_from
from blackjack.engine.cards import value_name
from blackjack.strategy.chart import UPCARDS

EXAMPLE = "blackjack dealer --decks 1 --s17"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shoe_flags(parser)
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from blackjack.analysis.dealer import OUTCOMES, dealer_odds

    rules = rules_from(args)
    shoe = shoe_from(args, rules)
    odds = dealer_odds(rules, shoe)
    if args.json:
        print_json({"dealer": {value_name(upcard): row for upcard, row in odds.items()}})
        return 0
    lines = ["The dealer's final total", *describe_table(rules, shoe), ""]
    lines.append("Upcard" + "".join(f"{outcome:>10}" for outcome in OUTCOMES))
    for upcard in UPCARDS:
        chances = "".join(f"{chance:>10.3%}" for chance in odds.get(upcard, {}).values())
        lines.append(f"{value_name(upcard):>6}{chances or '    not in the shoe'}")
    lines += ["", "Only the upcard is out of the shoe. Nothing is conditioned on the peek."]
    console_for(args).print("\n".join(lines))
    return 0
