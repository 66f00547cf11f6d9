"""Scrub SQLite, where deleted rows live on in the log and in copies left when pages were split.

`secure_delete` zeroes a deleted row and a freed page, but not those copies. So every page of a
table must be replaced, and then the log emptied.
"""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path

from django.db import connection

from surveys.ballot_box.scrubbing import sqlite_rebuild
from surveys.ballot_box.scrubbing.retries import ScrubBlocked
from surveys.models.installation import Scrub

# VACUUM is quickest and shrinks the file, but nobody can write while it copies all the data.
MAX_VACUUM_BYTES = 8_000_000
# Casting waits while a checkpoint waits for readers, so it must not wait long.
_READER_TIMEOUT_MS = 100
# The room that the log needs while tables are rebuilt.
_SPARE_BYTES = 16_000_000


def scrub_tables(tables: Sequence[str], scrubs: Sequence[Scrub]) -> None:
    if waiting := [scrub.pk for scrub in scrubs if not scrub.rewritten]:
        _empty_log()  # If a reader blocks this, the rewrite would be in vain.
        _rewrite(tables)
        Scrub.objects.filter(pk__in=waiting).update(rewritten=True)
    _empty_log()


def _rewrite(tables: Sequence[str]) -> None:
    sqlite_rebuild.discard_leftovers()
    page_size = _read_pragma("page_size")
    reusable = page_size * _read_pragma("freelist_count")
    used = page_size * _read_pragma("page_count") - reusable
    if used <= MAX_VACUUM_BYTES:
        _check_disk(2 * used)  # VACUUM makes a temporary copy, and another in the log.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
        return
    largest = max(map(sqlite_rebuild.estimate_size, tables))
    _check_disk(max(0, largest - reusable) + _SPARE_BYTES)
    for table in tables:
        sqlite_rebuild.rebuild_table(table)


def _check_disk(needed: int) -> None:
    """Refuse a rewrite that would fill the disk, and so keep out other surveys' responses."""
    free = shutil.disk_usage(Path(connection.settings_dict["NAME"]).parent).free
    if free < needed:
        raise ScrubBlocked(
            f"The server's disk has {free // 10**6:,} MB free, "
            f"and this needs {math.ceil(needed / 10**6):,} MB."
        )


def _empty_log() -> None:
    usual = _read_pragma("busy_timeout")
    with connection.cursor() as cursor:
        cursor.execute(f"PRAGMA busy_timeout={_READER_TIMEOUT_MS}")
        try:
            busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
    if busy:
        cause = "Another program, such as a backup, is reading the database."
        raise ScrubBlocked(cause, transient=True)


def _read_pragma(name: str) -> int:
    with connection.cursor() as cursor:
        return int(cursor.execute(f"PRAGMA {name}").fetchone()[0])
