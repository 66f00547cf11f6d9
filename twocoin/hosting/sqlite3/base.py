"""Each transaction, and each write or checkpoint outside one, waits for its turn here.

That covers other packages' writes too, such as sessions and logins. It matters beyond fairness:
before 3.51.3, SQLite can lose a commit when one connection writes while another checkpoints.
"""

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any, Self

from django.db import OperationalError
from django.db.backends.sqlite3 import base

from twocoin.hosting.sqlite3.schema import DatabaseSchemaEditor

_ONLY_READS = re.compile(r"\s*(SELECT|EXPLAIN|VACUUM INTO|PRAGMA (?!wal_checkpoint))", re.I)


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = DatabaseSchemaEditor

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._transaction_turn = ExitStack()
        self.in_turn = False

    @contextmanager
    def take_turn(self) -> Iterator[None]:
        """Wait for the write lock, unless this connection holds it already.

        That can happen if SQLite has rolled back a transaction that Django is still inside.
        """
        if self.in_turn:
            yield
            return
        with wait_for_turn(str(self.settings_dict["NAME"])):
            self.in_turn = True
            try:
                yield
            finally:
                self.in_turn = False

    def create_cursor(self, name: str | None = None) -> "QueuingCursor":
        cursor: QueuingCursor = self.connection.cursor(factory=QueuingCursor)
        cursor.database = self
        return cursor

    def _start_transaction_under_autocommit(self) -> None:
        with ExitStack() as turn, self.wrap_database_errors:
            turn.enter_context(self.take_turn())
            self.connection.execute("BEGIN IMMEDIATE")
            self._transaction_turn = turn.pop_all()

    def _commit(self) -> None:
        super()._commit()  # type: ignore[misc]
        self._transaction_turn.close()  # After a failed commit, the rollback does this.

    def _rollback(self) -> None:
        with self._transaction_turn:
            super()._rollback()  # type: ignore[misc]

    def _close(self) -> None:
        with self._transaction_turn:
            super()._close()  # type: ignore[misc]


class QueuingCursor(base.SQLiteCursorWrapper):
    database: DatabaseWrapper
    _fetched: Iterator[Any] | None = None

    def execute(self, query: str, params: Any = None) -> Self:
        self._fetched = None
        if self.database.in_turn or _ONLY_READS.match(query):
            super().execute(query, params)
            return self
        with self.database.take_turn():
            super().execute(query, params)
            # With RETURNING, SQLite commits only once the last row has been fetched.
            self._fetched = iter(super().fetchall())
        return self

    def executemany(self, query: str, param_list: Any) -> Self:
        self._fetched = None
        with self.database.take_turn():
            super().executemany(query, param_list)
        return self

    def fetchone(self) -> Any:
        return super().fetchone() if self._fetched is None else next(self._fetched, None)

    def fetchmany(self, size: int | None = 1) -> list[Any]:
        if self._fetched is None:
            return super().fetchmany(size)
        return list(islice(self._fetched, size))

    def fetchall(self) -> list[Any]:
        return super().fetchall() if self._fetched is None else list(self._fetched)


@contextmanager
def wait_for_turn(database: str) -> Iterator[None]:
    """Take the writers' lock, which holds across threads and processes.

    SQLite's own lock and `filelock` make waiters poll, which starves some of them under load. A
    blocking `flock` puts them to sleep in the kernel instead.
    """
    # The next writer holds the first file while it waits for the second. Otherwise a batch job
    # would win the lock back before the kernel had woken anyone else.
    next_in_line = _lock(f"{database}.next")
    try:
        writing = _lock(f"{database}.lock")
    finally:
        os.close(next_in_line)
    try:
        yield
    finally:
        os.close(writing)


def _lock(path: str) -> int:
    try:
        descriptor = os.open(path, os.O_CREAT | os.O_RDWR, 0o600)
    except OSError as error:
        raise OperationalError(f"cannot open {path}: {error.strerror}") from error
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor
