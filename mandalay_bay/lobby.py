"""The lobby, and the way in and out."""

from contextlib import suppress

from rich.text import Text

from blackjack.engine.money import format_chips
from blackjack.terminal.prompts import EndOfInputError, menu, say
from mandalay_bay.activities.blackjack import resume_round, run_blackjack
from mandalay_bay.cashier import run_cashier
from mandalay_bay.decor import GOLD, gain, heading, show_sign
from mandalay_bay.stats import run_stats
from mandalay_bay.visit import Visit

_CHOICES = (
    "Table Games\tblackjack",
    "Player Stats\tyour sessions, totals and rounds",
    "Cashier\tbuy chips, cash out, see the ledger",
)


def run_lobby(visit: Visit, *, chips_ignored: bool) -> None:
    with suppress(EndOfInputError, KeyboardInterrupt):
        _greet(visit, chips_ignored)
        if visit.wallet.account.at_stake:
            resume_round(visit)
        while (choice := _choose(visit)) is not None:
            (_table_games, run_stats, run_cashier)[choice](visit)
    _say_goodbye(visit)


def _greet(visit: Visit, chips_ignored: bool) -> None:
    console, account = visit.console, visit.wallet.account
    show_sign(console)
    if visit.wallet.is_new:
        say(console, f"Welcome, {account.name}. You buy in for {format_chips(account.bought)}.")
    else:
        say(console, f"Welcome back, {account.name}.")
    if chips_ignored:
        say(console, "--chips is only a new player's first buy-in; the Cashier sells more.", "dim")


def _choose(visit: Visit) -> int | None:
    heading(visit.console, "The Mandalay Bay")
    visit.console.print(_wallet_line(visit))
    return menu(visit.console, "Lobby", _CHOICES, back="Leave")


def _table_games(visit: Visit) -> None:
    while menu(visit.console, "Table Games", ["Blackjack"]) is not None:
        if run_blackjack(visit):
            return


def _wallet_line(visit: Visit) -> Text:
    account = visit.wallet.account
    parts = [
        Text(account.name, "bold"),
        Text.assemble("Chips: ", (format_chips(account.balance), f"bold {GOLD}")),
        Text.assemble("Session net: ", gain(visit.session_net)),
    ]
    if account.at_stake:
        parts.append(Text(f"At stake: {format_chips(account.at_stake)}", "yellow"))
    return Text("    ").join(parts)


def _say_goodbye(visit: Visit) -> None:
    heading(visit.console, "Thank you for visiting")
    visit.console.print(_wallet_line(visit))
    if visit.wallet.account.at_stake:
        say(visit.console, "Your round is saved: the same cards will be waiting next time.")
    else:
        say(visit.console, "Your chips are saved.")
