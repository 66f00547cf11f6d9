"""Say in one line what keeps the database from being used."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, InterfaceError, connection

from surveys.errors import OUTAGES, describe_outage


@contextmanager
def explain_database_faults() -> Iterator[None]:
    """Turn a database fault into one line for a command. An unknown fault keeps its traceback."""
    try:
        yield
    except (DatabaseError, InterfaceError) as error:
        connection.close()
        try:
            # If a write failed during a migration, report that and not the missing migration.
            unmigrated = is_unmigrated() and _names_missing_schema(error)
        except (DatabaseError, InterfaceError):
            raise _blame_setting(error) from None
        if unmigrated:
            raise ImproperlyConfigured(
                "The database is not set up for this version. Run `twocoin serve` once first."
            ) from None
        if isinstance(error, OUTAGES) or "permission denied" in str(error):
            raise _blame_setting(error) from None
        raise


def is_unmigrated() -> bool:
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _names_missing_schema(error: Exception) -> bool:
    state = getattr(error.__cause__, "sqlstate", "")
    return state in ("42P01", "42703") or str(error).startswith("no such ")


def _blame_setting(error: Exception) -> ImproperlyConfigured:
    if connection.vendor == "sqlite":
        place = f"TWOCOIN_DATA_DIR or DATABASE_URL: cannot use {connection.settings_dict['NAME']}"
    else:
        place = "DATABASE_URL: cannot use the database"
    return ImproperlyConfigured(f"{place}: {describe_outage(error)}")
