"""The coach, the hint and the count at a terminal table."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from threading import Thread

from rich.console import Console

from blackjack.engine.actions import Action
from blackjack.engine.events import Event
from blackjack.engine.money import Chips, format_chips
from blackjack.engine.table import Table
from blackjack.engine.view import View
from blackjack.store.journal import Journal
from blackjack.terminal.companion import Companion, Remark
from blackjack.terminal.progress import progress_bar
from blackjack.training.coach import Coach
from blackjack.training.practice import Practice
from blackjack.training.session import Session


class Trainer(Companion):
    """Use it in a `with` block. With the coach off, it does nothing slow until `?` is typed."""

    gives_hints = True

    def __init__(
        self, console: Console, practice: Practice, *, forced: bool = False, marks: bool = False
    ) -> None:
        """With `marks`, decisions are scored even with the coach off, after they are made."""
        self._console, self._practice = console, practice
        self._reviews = practice.coach or marks
        self._warnings: list[str] = []
        self._journal = Journal(self._warn)
        self._coach = Coach(practice, self._journal.save, forced=forced)
        self._worker = Thread(target=self._warm_up_quietly, daemon=True)

    def __enter__(self) -> "Trainer":
        if self._practice.deviations and self._practice.indices is None:
            with progress_bar("Deriving indices", color=self._console.color_system is not None):
                self._practice.indices_in_use()
        if self._reviews:
            self._worker.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._journal.close()
        self._wait()

    @property
    def session(self) -> Session:
        return self._coach.session

    def review_bet(self, table: Table, bet: Chips) -> Remark | None:
        verdict = self._coach.review_bet(table, bet)
        if verdict and verdict.holds_back:
            remark = self._held_back(verdict.text, f"Type {format_chips(bet)} again to insist.")
            return remark._replace(offers=verdict.taught)
        return self._passed(verdict.text if verdict and not self._practice.coach else "")

    def review_action(self, view: View, action: Action, insurance: Chips | None) -> Remark | None:
        if not self._reviews:
            return None
        self._wait()
        verdict = self._coach.review(view, action, insurance)
        if verdict.holds_back:
            return self._held_back(verdict.text, "Choose again, or repeat it to insist.")
        if verdict.right:
            return self._passed(verdict.text if self._practice.coach else "")
        return self._passed(
            "" if self._practice.coach else f"The correct play was to {verdict.taught}."
        )

    def hint(self, view: View) -> str:
        self._wait()
        return "\n".join(self._coach.hint(view).lines())

    def bet_hint(self, table: Table) -> str:
        return self._coach.bet_hint(table)

    def status(self, table: Table) -> str | None:
        practice, session, parts = self._practice, self.session, []
        if practice.show_count:
            parts.append(f"{practice.count_text(practice.count(table))}.")
        if practice.coach and session.decisions:
            parts.append(
                f"{session.decisions - session.mistakes:,} of {session.decisions:,} right."
            )
        return " ".join(parts)

    def watch(self, table: Table, events: Sequence[Event]) -> Sequence[str]:
        if self._practice.coach:
            self._coach.watch(table, events)
        return ()

    def summary(self) -> Sequence[str]:
        return self.session.lines() if self._practice.coach else ()

    def _held_back(self, text: str, way_on: str) -> Remark:
        return Remark(self._with_warning(f"{text}\n{way_on}"), holds_back=True)

    def _passed(self, text: str) -> Remark:
        return Remark(self._with_warning(text))

    def _warn(self, text: str) -> None:
        if sys.stderr.isatty():  # the next card would wipe it, so it goes with the next remark
            self._warnings.append(text)
        else:
            print(f"warning: {text}", file=sys.stderr)

    def _with_warning(self, text: str) -> str:
        lines = [*self._warnings, text]
        self._warnings.clear()
        return "\n".join(filter(None, lines))

    def _wait(self) -> None:
        if self._worker.is_alive():
            self._worker.join()

    def _warm_up_quietly(self) -> None:
        with suppress(Exception):  # the first decision tries again, where it can be reported
            self._coach.warm_up()
