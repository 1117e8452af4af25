"""The practice history: every answer given to the coach or in a drill."""

import math
import os
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from blackjack.engine.actions import Action
from blackjack.engine.cards import VALUES
from blackjack.store.database import Database, database_path, open_database
from blackjack.store.errors import StoreError
from blackjack.training.records import Record, Skill

_RENAMED = {"right": "is_right", "row": "chart_row"}  # both are words of SQL
_COLUMNS = tuple(_RENAMED.get(field, field) for field in Record._fields)
_TYPES: tuple[Callable[[Any], object], ...] = (
    *(int, str, Skill, str, str, bool, float, str, str, str, int, bool, bool),
    lambda margin: None if margin is None else int(margin),
)
_BATCH = 5000
_ACTIONS = {action.value for action in Action}
_END_OF_TIME = 32_000_000_000
"""Near the year 3000, which is as far as Windows can tell the date."""


def read_records(database: Database) -> list[Record]:
    """Oldest first. They are read a batch at a time, so as to hold up nobody's game."""
    statement = (
        f"SELECT {', '.join(_COLUMNS)}, number FROM answers WHERE number > ? ORDER BY number"
    )
    records: list[Record] = []
    last = 0
    while rows := database.execute(f"{statement} LIMIT {_BATCH}", last):
        with database.decoding():
            records += map(_record, rows)
        last = rows[-1]["number"]
    return records


def saved_records() -> list[Record]:
    """The whole history, or a `StoreError`. It makes no file where there is none."""
    if not os.path.lexists(database_path()):
        return []
    with open_database() as database:
        return read_records(database)


class Journal:
    """Practice must go on without it, so a failure is one warning, after which it does nothing.

    It opens the database on first use, and belongs to the thread that uses it.
    """

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._stack = ExitStack()
        self._database: Database | None = None
        self._has_failed = False

    def __enter__(self) -> "Journal":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()
        self._database = None

    def save(self, record: Record) -> None:
        """It is on the disk when this returns."""
        values = {_RENAMED.get(name, name): value for name, value in record._asdict().items()}
        try:
            if database := self._open():
                with database.transaction():
                    database.insert("answers", **{**values, "skill": record.skill.value})
        except StoreError as error:
            self._give_up(error)

    def records(self) -> list[Record]:
        try:
            if database := self._open():
                return read_records(database)
        except StoreError as error:
            self._give_up(error)
        return []

    def _open(self) -> Database | None:
        if self._database is None and not self._has_failed:
            self._database = self._stack.enter_context(open_database())
        return self._database

    def _give_up(self, error: StoreError) -> None:
        self._has_failed = True
        self.close()
        self._warn(f"Practice goes on, but is not being saved: {error}")


def _record(row: sqlite3.Row) -> Record:
    record = Record._make(convert(value) for convert, value in zip(_TYPES, row, strict=False))
    if not (0 <= record.time < _END_OF_TIME and 0 <= record.cost < math.inf):
        raise ValueError("an answer's time or cost is impossible")
    if record.is_decision and not (
        record.upcard in VALUES and {record.taught, record.answer} <= _ACTIONS
    ):
        raise ValueError("an answer's upcard or play is impossible")
    return record
