"""What the practice history says: accuracy over time, errors by chart cell, and the worst leaks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple, TypeVar

from blackjack.engine.actions import Action
from blackjack.strategy.chart import ROWS
from blackjack.training.records import Record, Skill, decisions
from blackjack.training.words import counted, play_name, share_text, spot_name

Key = TypeVar("Key", bound=Hashable)

SKILL_NAMES = {
    Skill.PLAY: "Basic strategy",
    Skill.INDEX: "Index plays",
    Skill.COUNT: "Running count",
    Skill.DECKS: "Decks left",
    Skill.TRUE_COUNT: "True count",
    Skill.BET: "Bets",
}


class Tally(NamedTuple):
    decisions: int
    mistakes: int
    cost: float
    """In opening bets."""

    @staticmethod
    def of(records: Sequence[Record]) -> "Tally":
        wrong = [record.cost for record in records if not record.right]
        return Tally(len(records), len(wrong), sum(wrong, 0.0))

    @property
    def error_rate(self) -> float:
        return self.mistakes / self.decisions


class Day(NamedTuple):
    date: date
    decisions: int
    mistakes: int


class Leak(NamedTuple):
    name: str
    decisions: int
    mistakes: int
    cost: float
    usual: str
    """The commonest wrong play."""
    taught: str


class Progress:
    """All but the skills is about playing decisions alone."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._records, self._decisions = records, decisions(records)
        self.decisions, self.mistakes, self.cost = Tally.of(self._decisions)

    @cached_property
    def days(self) -> list[Day]:
        """By the local calendar, oldest first."""
        by_day = grouped(self._decisions, lambda record: date.fromtimestamp(record.time))
        return [Day(day, *Tally.of(by_day[day])[:2]) for day in sorted(by_day)]

    @cached_property
    def cells(self) -> dict[tuple[str, int], Tally]:
        """Only those that were met."""
        by_cell = grouped(self._decisions, lambda record: (record.row, record.upcard))
        return {cell: Tally.of(found) for cell, found in by_cell.items() if cell[0] in ROWS}

    @cached_property
    def by_skill(self) -> dict[Skill, Tally]:
        found = grouped(self._records, lambda record: record.skill)
        return {skill: Tally.of(found[skill]) for skill in Skill if skill in found}

    @property
    def skills(self) -> dict[str, Tally]:
        """The same, by the names to show."""
        return {SKILL_NAMES[skill]: tally for skill, tally in self.by_skill.items()}

    def headline(self) -> str:
        if not self.decisions:
            return "No hands have been played yet."
        right = share_text(self.decisions - self.mistakes, self.decisions)
        cost = (
            f" {counted(self.mistakes, 'mistake')} cost {self.cost:,.2f} bets."
            if self.mistakes
            else ""
        )
        return f"{counted(self.decisions, 'decision')}, {right} right.{cost}"

    def trend(self, points: int) -> list[tuple[int, float]]:
        """Accuracy in so many even stretches of the history, each with the number of its end."""
        points = min(points, self.decisions)
        ends = [self.decisions * (step + 1) // points for step in range(points)]
        stretches = (
            self._decisions[start:end] for start, end in zip([0, *ends], ends, strict=False)
        )
        return [
            (end, 1 - Tally.of(stretch).error_rate)
            for end, stretch in zip(ends, stretches, strict=True)
        ]

    def leaks(self, most: int) -> list[Leak]:
        """The spots that have cost most. Each right play at a spot is a leak of its own."""
        leaks = []
        by_spot = grouped(self._decisions, lambda each: (each.row, each.upcard, each.taught))
        for (row, upcard, taught), found in by_spot.items():
            if wrong := Counter(record.answer for record in found if not record.right):
                usual, right = (
                    play_name(Action(play), row) for play in (wrong.most_common(1)[0][0], taught)
                )
                leaks.append(Leak(spot_name(row, upcard), *Tally.of(found), usual, right))
        return sorted(leaks, key=lambda leak: -leak.cost)[:most]


def grouped(records: Iterable[Record], key: Callable[[Record], Key]) -> dict[Key, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return dict(groups)
