"""Move an instance from SQLite to PostgreSQL."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError, call_command
from django.core.management.color import no_style
from django.db import DatabaseError, OperationalError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from twocoin.hosting.startup import has_other_key

SOURCE = "sqlite_source"


def import_sqlite(path: Path) -> None:
    """Copy every row, or none, into the empty database that DATABASE_URL names."""
    if connection.vendor != "postgresql":
        raise CommandError("Set DATABASE_URL to the PostgreSQL database that is to be filled.")
    with _open_alone(path):
        _check_source(path)
        call_command("migrate", interactive=False, verbosity=0)
        with transaction.atomic():
            if User.objects.exists():
                raise CommandError("The PostgreSQL database is in use. Name an empty one.")
            models = [m for m in apps.get_models(include_auto_created=True) if not m._meta.proxy]
            tables = [model._meta.db_table for model in models]
            # Migrating has filled two of Django's tables, whose ids may differ from SQLite's.
            connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
            for model in models:
                _copy_rows(model)
            _copy_sequences()


@contextmanager
def _open_alone(path: Path) -> Iterator[None]:
    """Lock the SQLite file, since a response that arrived during the copy would be lost."""
    if not path.is_file():
        raise CommandError(f"{path} is not a file. Name the twocoin.sqlite3 of the data folder.")
    options = {"timeout": 1, "init_command": "PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; END"}
    source = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    connections.settings[SOURCE] = connection.settings_dict | source
    try:
        connections[SOURCE].ensure_connection()
    except DatabaseError as error:
        locked = isinstance(error, OperationalError) and "locked" in str(error)
        cause = "it is in use. Stop Twocoin first" if locked else error
        raise CommandError(f"Cannot read {path}: {cause}.") from None
    try:
        yield
    finally:
        connections[SOURCE].close()


def _check_source(path: Path) -> None:
    executor = MigrationExecutor(connections[SOURCE])
    if executor.loader.applied_migrations.keys() != executor.loader.graph.nodes.keys():
        raise CommandError(
            f"{path} is not from this version of Twocoin. Run `twocoin serve` on it once first."
        )
    if has_other_key(SOURCE):
        raise CommandError(
            f"{path} was set up with another secret key. Set TWOCOIN_SECRET_KEY to that one, "
            "which is in the old data folder's file secret_key unless it was set by hand."
        )


def _copy_rows(model: type[Model]) -> None:
    """Copy in the order of the keys, which in the ballot box says nothing of arrival."""
    fields = model._meta.local_concrete_fields
    rows = (
        model._base_manager.using(SOURCE).order_by("pk").values_list(*(f.attname for f in fields))
    )
    quote = connection.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    with (
        connection.cursor() as cursor,
        cursor.copy(f"COPY {quote(model._meta.db_table)} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows.iterator(chunk_size=100):
            pairs = zip(fields, row, strict=True)
            copy.write_row([field.get_db_prep_save(value, connection) for field, value in pairs])


def _copy_sequences() -> None:
    """Continue from SQLite's counters, so that a deleted survey's id is not given out again."""
    with connections[SOURCE].cursor() as source, connection.cursor() as cursor:
        counters = dict(source.execute("SELECT name, seq FROM sqlite_sequence").fetchall())
        for sequence in connection.introspection.sequence_list():
            if last := counters.get(sequence["table"]):
                cursor.execute("SELECT setval(%s, %s)", [sequence["name"], last])


class Command(BaseCommand):
    help = "Copy a stopped SQLite instance into the empty PostgreSQL database of DATABASE_URL."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the old data folder's twocoin.sqlite3")

    def handle(self, *, file: Path, **_: Any) -> None:
        import_sqlite(file)
        self.stdout.write(
            f"Copied everything. Once Twocoin runs on PostgreSQL, delete {file}: for surveys "
            "under way, it holds what closing would erase."
        )
