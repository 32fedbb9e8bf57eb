"""A private SQLite file with a format version."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from .errors import GramianError

# How long to wait for another process's commit.
BUSY_SECONDS = 60
Self = TypeVar("Self", bound="Database")


def settle(path: Path) -> None:
    """Roll back what a killed command left unfinished, so that the file is whole by itself."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA schema_version")


class Database:
    """Changes count only once they are committed. Threads can share one.

    So can forks that are made while no change is pending.
    """

    FORMAT: ClassVar[int]
    SCHEMA: ClassVar[str]

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path, self._lock = path, threading.Lock()
        self._address = f"{path.resolve().as_uri()}?mode=rw"
        self._connections: dict[int, sqlite3.Connection] = {}
        if create:
            path.touch(mode=0o600)
        with self._guarded():
            [(found,)] = self._connection.execute("PRAGMA user_version")
            if create and found == 0:
                found = self.FORMAT
                script = f"BEGIN; {self.SCHEMA} PRAGMA user_version = {found}; COMMIT;"
                self._connection.executescript(script)
        if found > self.FORMAT:
            raise GramianError(f"{path}: a later Gramian wrote this (format {found}); upgrade")
        if found < 1:
            raise GramianError(f"{path}: this file is empty; restore it from a pack")

    @property
    def _connection(self) -> sqlite3.Connection:
        """SQLite forbids a fork to use its parent's connection, or even to close it."""
        if (process := os.getpid()) not in self._connections:
            self._connections[process] = sqlite3.connect(
                self._address, timeout=BUSY_SECONDS, uri=True, check_same_thread=False
            )
        return self._connections[process]

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.DatabaseError as error:
            raise GramianError(f"{self.path}: {error}") from error

    def run(self, statement: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._connection.execute(statement, values).fetchall()

    def value(self, statement: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        with self._guarded():
            row = self._connection.execute(statement, values).fetchone()
        return row and row[0]

    def commit(self) -> None:
        with self._guarded():
            self._connection.commit()

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
