"""A private SQLite file with a format version, which is brought up to date as it is opened."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from .errors import GramianError
from .files import replacing_file

# How long to wait for another process's commit.
BUSY_SECONDS = 60

Self = TypeVar("Self", bound="Database")


class DamagedError(GramianError):
    def __init__(self, path: Path, how: str) -> None:
        super().__init__(path, how)
        self.path, self.how = path, how

    def __str__(self) -> str:
        return f"{self.path} is {self.how}; restore it from a pack with `gramian unpack`"


class Database:
    """Changes count only once they are committed. Threads can share one, and forks can read it."""

    FORMAT: ClassVar[int]
    SCHEMA: ClassVar[str]
    # For each earlier format, what turns it into the next.
    MIGRATIONS: ClassVar[Mapping[int, Callable[["Database"], None]]]

    def __init__(self, path: Path, *, create: bool = False) -> None:
        """Open the file. With `create`, one that does not exist is made."""
        self.path, self._lock = path, threading.Lock()
        self._address = f"{path.resolve().as_uri()}?mode=rw"
        self._connections: dict[int, sqlite3.Connection] = {}
        if create and not path.exists():
            self._create()
        try:
            self._migrate(self._checked_format())
        except BaseException:
            self.close()
            raise

    def _create(self) -> None:
        script = f"BEGIN; {self.SCHEMA} PRAGMA user_version = {self.FORMAT}; COMMIT;"
        with self._guarded(), replacing_file(self.path) as draft:
            draft.touch(mode=0o600)
            with closing(sqlite3.connect(draft)) as connection:
                connection.execute("PRAGMA journal_mode = MEMORY")
                connection.executescript(script)

    def _checked_format(self) -> int:
        """Reading it also rolls back whatever a killed command left unfinished."""
        found: int = self.value("PRAGMA user_version")
        if found > self.FORMAT:
            raise GramianError(f"{self.path}: a later Gramian wrote this (format {found}); upgrade")
        size = self.value("PRAGMA page_count") * self.value("PRAGMA page_size")
        if found < 1 or self.path.stat().st_size < size:
            raise DamagedError(self.path, "empty or cut short")
        return found

    def _migrate(self, found: int) -> None:
        """Bring the file to today's format in one transaction, so a failure changes nothing."""
        if found < self.FORMAT:
            self.run("BEGIN IMMEDIATE")
            for earlier in range(found, self.FORMAT):
                self.MIGRATIONS[earlier](self)
            self.run(f"PRAGMA user_version = {self.FORMAT}")
            self.commit()

    @property
    def _connection(self) -> sqlite3.Connection:
        """SQLite forbids a fork to use its parent's connection, or even to close it."""
        process = os.getpid()
        if process not in self._connections:
            self._connections[process] = sqlite3.connect(
                self._address, timeout=BUSY_SECONDS, uri=True, check_same_thread=False
            )
            # Changes stay in memory until they are committed, so forks can read meanwhile.
            self._connections[process].execute("PRAGMA cache_spill = OFF")
        return self._connections[process]

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.OperationalError as error:
            raise GramianError(f"{self.path}: {error}") from error
        except sqlite3.DatabaseError as error:
            raise DamagedError(self.path, f"damaged ({error})") from error

    def run(self, statement: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._connection.execute(statement, values).fetchall()

    def value(self, statement: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        with self._guarded():
            row = self._connection.execute(statement, values).fetchone()
        return row and row[0]

    def fact(self, name: str) -> Any:
        """A value from the table of facts, or None."""
        return json.loads(self.value("SELECT value FROM facts WHERE name = ?", name) or "null")

    def keep_fact(self, name: str, value: object) -> None:
        if self.fact(name) != value:
            self.run("REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))

    def commit(self) -> None:
        with self._guarded():
            self._connection.commit()

    def close(self) -> None:
        with self._lock:
            if connection := self._connections.get(os.getpid()):
                connection.close()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
