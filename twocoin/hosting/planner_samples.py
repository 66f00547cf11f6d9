"""Keep PostgreSQL's planner from sampling what Twocoin stores.

The samples in `pg_stats` are whole values, and they outlive the rows that they were taken from.
So only foreign keys may be sampled. They hold no content, and the planner needs them for joins.
"""

import logging
from collections import defaultdict
from typing import Any

from django.apps import apps
from django.db import DatabaseError, connection, transaction

from surveys.errors import describe_outage

_LIST_SAMPLED = """
    SELECT t.relname, a.attname, format_type(a.atttypid, a.atttypmod), s.attname IS NOT NULL
    FROM pg_class t
    JOIN pg_namespace n ON n.oid = t.relnamespace
    JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0 AND NOT a.attisdropped
    LEFT JOIN pg_stats s
        ON (s.schemaname, s.tablename, s.attname) = (n.nspname, t.relname, a.attname)
    WHERE t.relname = ANY(%s) AND pg_table_is_visible(t.oid)
    AND (a.attstattarget IS DISTINCT FROM 0 OR s.attname IS NOT NULL)
"""

logger = logging.getLogger(__name__)


def forbid_samples(**_: Any) -> None:
    """Turn sampling off. This runs after every migration, so that no new column escapes."""
    if connection.vendor != "postgresql":
        return
    for table, changes in _list_changes().items():
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute(f'ALTER TABLE "{table}" {", ".join(changes)}')
        except DatabaseError as error:  # Another role owns the table, or a view depends on it.
            logger.warning("PostgreSQL keeps samples of %s: %s", table, describe_outage(error))


def _list_changes() -> dict[str, list[str]]:
    foreign_keys = {
        model._meta.db_table: {field.column for field in model._meta.fields if field.is_relation}
        for model in apps.get_models(include_auto_created=True)
    }
    changes = defaultdict(list)
    with connection.cursor() as cursor:
        cursor.execute(_LIST_SAMPLED, [list(foreign_keys)])
        for table, column, its_type, has_samples in cursor.fetchall():
            if column not in foreign_keys[table]:
                changes[table].append(f'ALTER "{column}" SET STATISTICS 0')
                # Setting the same type rewrites nothing, but it drops the column's old samples.
                if has_samples:
                    changes[table].append(f'ALTER "{column}" TYPE {its_type}')
    return changes
