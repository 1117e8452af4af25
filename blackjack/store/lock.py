"""A lock that the operating system drops when its process dies."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from blackjack.store.errors import read_only, reporting


@contextmanager
def locked(path: Path, wait_seconds: float) -> Iterator[None]:
    """Hold the lock of this name, or raise `BusyError`.

    It is an exclusive transaction on an empty file, so SQLite picks each system's own kind of
    lock. The file stays: removing it would let two processes lock two different files.
    """
    with reporting(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and not os.access(path, os.W_OK):
            raise read_only(path)  # SQLite would quietly settle for a shared lock
        connection = sqlite3.connect(path, timeout=wait_seconds, isolation_level=None)
    with closing(connection):
        with reporting(path):
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN EXCLUSIVE")
        yield
