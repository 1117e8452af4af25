"""The one database file: making it, checking it, upgrading it, and its transactions."""

import os
import pkgutil
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from pathlib import Path

from blackjack.files.folders import data_folder
from blackjack.store import errors, migrations
from blackjack.store.lock import locked

FILE_NAME = "blackjack.sqlite3"
APPLICATION_ID = int.from_bytes(b"BJLb", "big")
BUSY_SECONDS = 10
CHECK_AT_ONCE_BYTES = 1_000_000
"""A larger file is checked before its first write instead, so that it still opens quickly."""

_MAGIC = b"SQLite format 3\0"
_HEADER = struct.Struct(">16s44xi4xi")  # the magic text, user_version and application_id

Value = int | float | str | None


def database_path() -> Path:
    try:
        return data_folder() / FILE_NAME
    except RuntimeError:  # as in a container run under a bare user number
        raise errors.StoreError(
            "there is no home folder to keep data in; set BLACKJACK_HOME to a folder's full path"
        ) from None


def schema_version() -> int:
    """The version that this release writes."""
    return max(int(module.name[1:]) for module in pkgutil.iter_modules(migrations.__path__))


@contextmanager
def open_database(path: Path | None = None) -> Iterator["Database"]:
    """The database at the current version, made if there is none. It takes no player's lock."""
    path = (path or database_path()).absolute()
    with errors.reporting(path):
        if not os.path.lexists(path):  # a link to a missing drive is not a fresh start
            _create(path)
        _check_header(path)
    with closing(Database(path)) as database:
        database._check_size()
        database._upgrade()
        yield database


class Database:
    """Get one from `open_database`, a thread each. Whatever fails raises `StoreError`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_checked = False
        with errors.reporting(path):
            self._connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
        self._connection.row_factory = sqlite3.Row

    def close(self) -> None:
        self._connection.close()

    def execute(self, statement: str, *values: Value) -> list[sqlite3.Row]:
        """Run one statement, with a value for each `?`. Writes belong in a `transaction`."""
        with errors.reporting(self.path):
            return self._connection.execute(statement, values).fetchall()

    def insert(self, table: str, **values: Value) -> None:
        marks = ", ".join("?" * len(values))
        self.execute(
            f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})", *values.values()
        )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the block's writes are on the disk when it ends, or none of them."""
        self._check_pages()
        # A transaction that began as a read could not wait for another writer.
        with self._between("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several reads that see one moment. Keep it short: writers wait for it."""
        with self._between("BEGIN"):
            yield

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Report a stored value that the block can make no sense of as damage."""
        try:
            yield
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise errors.damaged(self.path, f"a stored value is wrong: {error}") from error

    def require_writable(self) -> None:
        """Refuse early, before someone starts on what could not be saved."""
        if not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK)):
            raise errors.read_only(self.path)

    @contextmanager
    def _between(self, begin: str) -> Iterator[None]:
        try:
            self.execute(begin)
            yield
            self.execute("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error):  # the journal then undoes it at the next start
                self._connection.rollback()
            raise

    def _check_size(self) -> None:
        with self.snapshot(), errors.reporting(self.path):
            expected = self._pragma("page_count") * self._pragma("page_size")
            size = self.path.stat().st_size
        if size < expected:  # SQLite reads the missing end of a last page as zeros
            raise errors.damaged(self.path, "it is cut short")
        if size <= CHECK_AT_ONCE_BYTES:
            self._check_pages()

    def _check_pages(self) -> None:
        if not self._is_checked:
            verdict = self.execute("PRAGMA integrity_check(1)")[0][0]
            if verdict != "ok":
                raise errors.damaged(self.path, verdict.splitlines()[-1])
            self._is_checked = True

    def _upgrade(self) -> None:
        self.execute("PRAGMA foreign_keys = ON")
        self.execute("PRAGMA synchronous = EXTRA")  # a commit also outlasts a power cut,
        self.execute("PRAGMA fullfsync = ON")  # on macOS too
        latest = schema_version()
        if self._pragma("user_version") == latest:
            return
        with self.transaction():
            found = self._pragma("user_version")  # another process may have been quicker
            if found > latest:
                raise errors.newer(self.path, found, latest)
            for version in range(found + 1, latest + 1):
                for statement in import_module(f"{migrations.__name__}.v{version}").STATEMENTS:
                    self.execute(statement)
            self.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            self.execute(f"PRAGMA user_version = {latest}")

    def _pragma(self, name: str) -> int:
        return int(self.execute(f"PRAGMA {name}")[0][0])


def _create(path: Path) -> None:
    """Build it under another name, so that an empty or half-made file always means damage."""
    if path.parent.is_dir() and not os.access(path.parent, os.W_OK):
        raise errors.read_only(path)
    draft = path.with_name(f".{path.name}.new")
    with locked(path.parent / "locks" / "create", BUSY_SECONDS):
        if path.exists():
            return
        # A journal left by a database that was moved away would be played into the new one.
        for stale in (draft, Path(f"{draft}-journal"), Path(f"{path}-journal")):
            stale.unlink(missing_ok=True)
        try:
            with closing(Database(draft)) as database:
                database.path = path  # the name for messages
                database._upgrade()
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _check_header(path: Path) -> None:
    """Look before SQLite does: it would finish another program's journal, changing the file."""
    if path.exists() and not path.is_file():
        raise errors.foreign(path)
    with path.open("rb") as stream:
        header = stream.read(_HEADER.size)
    if len(header) < _HEADER.size and _MAGIC.startswith(header[: len(_MAGIC)]):
        raise errors.damaged(path, "it is cut short")
    if not header.startswith(_MAGIC):
        raise errors.damaged(path, "it is not a database")
    _, version, application = _HEADER.unpack(header)
    if application != APPLICATION_ID:
        raise errors.foreign(path)
    if version > schema_version():
        raise errors.newer(path, version, schema_version())
    if version < 1:
        raise errors.damaged(path, "it has no version")
