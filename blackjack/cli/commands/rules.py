"""List the preset tables, or explain a table's rules."""

import argparse
from pathlib import Path

from blackjack.cli.output import add_json_flag, print_json
from blackjack.cli.rule_flags import has_rule_flags, rules_from
from blackjack.engine.errors import InputError
from blackjack.engine.rule_text import explain, preset_name, summarize
from blackjack.engine.rules import PRESETS
from blackjack.files.atomic import output_format
from blackjack.files.rules_file import write_rules

EXAMPLE = "blackjack rules helsinki --decks 4 --output my-table.toml"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME|FILE", help="a preset or a rule file")
    parser.add_argument("--output", type=Path, metavar="FILE.toml", help="save a rule file")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    if args.name is None and not args.output and not has_rule_flags(args):
        _list_presets(args.json)
        return 0
    if args.name is not None and args.rules is not None:
        raise InputError("the table is named twice; drop --rules or the name")
    rules = rules_from(args, "vegas" if args.name is None else args.name)
    if args.output:
        output_format(args.output, [".toml"])
        write_rules(args.output, rules)
    if args.json:
        print_json({"rules": rules.settings()})
        return 0
    print(f"{preset_name(rules) or 'Custom table'}: {summarize(rules)}")
    for line in explain(rules):
        print(f"  {line}")
    if args.output:
        print(f"Saved {args.output}")
    return 0


def _list_presets(as_json: bool) -> None:
    if as_json:
        print_json({"presets": {name: rules.settings() for name, rules in PRESETS.items()}})
        return
    for name, rules in PRESETS.items():
        print(f"{name:<10}{summarize(rules)}")
    print("\nExplain one with: blackjack rules NAME")
