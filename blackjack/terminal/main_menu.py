"""The opening menu, and the rules and keys that it can show."""

from rich.console import Console

from blackjack.engine.money import format_chips
from blackjack.engine.rule_text import explain, summarize
from blackjack.terminal.custom import ask_setup
from blackjack.terminal.prompts import menu, say
from blackjack.terminal.setup import TableSetup

_QUICK, _CUSTOM, _RULES = range(3)
_HOW_TO_PLAY = (
    "Get closer to 21 than the dealer without going over.",
    "Court cards count 10. An ace counts 11 while it fits (a soft hand), or else 1.",
    "An ace and a ten as your first two cards is a blackjack.",
)
_KEYS = (
    "h  hit        take a card",
    "s  stand      keep your hand; Enter stands too",
    "d  double     double the bet and take exactly one card",
    "p  split      play a pair as two hands, with a second bet",
    "u  surrender  give up the hand and half the bet",
    "y  insure     bet that the dealer's ace is a blackjack; n or Enter declines",
    "?  hint       see the right play, and what each choice is worth",
    "q  leave      go with a summary of your session",
)


def choose_table(console: Console, quick: TableSetup, last: TableSetup) -> TableSetup | None:
    """The table to sit at, or `None` to quit. A custom game starts from `last`."""
    choices = [
        f"Quick play\t{summarize(quick.rules)}; {format_chips(quick.bankroll)} chips",
        "Custom game\tbots, seat, bankroll, limits and rules",
        "Rules\thow to play, and the keys",
        "Quit",
    ]
    while True:
        choice = menu(console, "Blackjack Lab (play money)", choices, default=_QUICK, back=None)
        if choice == _RULES:
            _show_rules(console, quick)
        elif choice != _CUSTOM:
            return quick if choice == _QUICK else None
        elif custom := ask_setup(console, last, with_bankroll=True):
            return custom


def _show_rules(console: Console, setup: TableSetup) -> None:
    sections = {"The game": _HOW_TO_PLAY, "Quick play's table": explain(setup.rules), "Keys": _KEYS}
    for title, lines in sections.items():
        console.print()
        say(console, title, "bold")
        for line in lines:
            say(console, f"  {line}")
