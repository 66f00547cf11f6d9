"""Scrub PostgreSQL, where a deleted row stays in its page with its transaction until a vacuum."""

import time
from collections.abc import Sequence

from django.db import connection

from surveys.ballot_box.scrubbing.retries import ScrubBlocked
from surveys.models.installation import Scrub

# VACUUM succeeds even when it must keep rows for an older snapshot, or skips a table that is not
# ours. `relfrozenxid` is its proof: no row that an earlier transaction deleted is left. A scrub's
# own row was written after its survey's rows were deleted.
_LIST_UNSCRUBBED = """
    SELECT t.relname FROM pg_class t LEFT JOIN pg_class toast ON toast.oid = t.reltoastrelid
    WHERE t.oid = ANY(%s::text[]::regclass[])
    AND greatest(age(t.relfrozenxid), age(coalesce(toast.relfrozenxid, t.relfrozenxid)))
        >= (SELECT min(age(xmin)) FROM surveys_scrub WHERE id = ANY(%s))
"""
_IS_ANY_FOREIGN = """
    SELECT bool_or(NOT pg_has_role(c.relowner, 'USAGE') AND NOT pg_has_role(d.datdba, 'USAGE'))
    FROM pg_class c, pg_database d
    WHERE c.oid = ANY(%s::text[]::regclass[]) AND d.datname = current_database()
"""
# Any request may hold a snapshot for a moment.
_PAUSE_SECONDS = (0, 0.05, 0.25)


def scrub_tables(tables: Sequence[str], scrubs: Sequence[Scrub]) -> None:
    """Vacuum the tables. Unlike VACUUM FULL, this lets other surveys' responses in meanwhile."""
    with connection.cursor() as cursor:

        def list_unscrubbed() -> list[str]:
            cursor.execute(_LIST_UNSCRUBBED, [list(tables), [scrub.pk for scrub in scrubs]])
            return [connection.ops.quote_name(name) for (name,) in cursor.fetchall()]

        for pause in _PAUSE_SECONDS:
            if left := list_unscrubbed():
                time.sleep(pause)
                cursor.execute(f"VACUUM (FREEZE, INDEX_CLEANUP ON) {', '.join(left)}")
        if not list_unscrubbed():
            return
        cursor.execute(_IS_ANY_FOREIGN, [list(tables)])
        if cursor.fetchone()[0]:
            raise ScrubBlocked("Twocoin's database role must own its tables, to vacuum them.")
    raise ScrubBlocked(
        "A long transaction, a backup or a replica keeps PostgreSQL from removing deleted rows.",
        transient=True,
    )
