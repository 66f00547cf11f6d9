"""Copy a SQLite instance while it runs."""

import os
import sqlite3
import tempfile
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError, connection

from surveys.models import State, Survey

# Only invitations need the secret key, so a copy with none can be restored under a new key.
_RELEASE_KEY = """
    UPDATE surveys_installation SET key_fingerprint = ''
    WHERE NOT EXISTS (SELECT 1 FROM surveys_invitation)
"""


def _write_backup(path: Path) -> None:
    """Write the file whole or not at all."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".twocoin-") as folder:
            draft = Path(folder, "backup")
            draft.touch(mode=0o600)
            with connection.cursor() as cursor:
                # Unlike a copy of the file, this leaves out the traces of deleted rows.
                cursor.execute("VACUUM INTO %s", [str(draft.resolve())])
            with closing(sqlite3.connect(draft)) as copy, copy:
                copy.execute(_RELEASE_KEY)
            with draft.open("rb") as written:
                os.fsync(written.fileno())
            draft.rename(path)
    except (OSError, OperationalError, sqlite3.Error) as error:
        raise CommandError(f"Cannot write {path}: {getattr(error, 'strerror', error)}.") from None


class Command(BaseCommand):
    help = "Write a consistent copy of a SQLite instance, which may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a new file")

    def handle(self, *, file: Path, **_: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("This instance is on PostgreSQL. Back it up with pg_dump.")
        if os.path.lexists(file):
            raise CommandError(f"{file} exists already. Name a new file.")
        unfinished = Survey.objects.filter(final=False).exclude(status=State.DRAFT).count()
        _write_backup(file)
        self.stdout.write(
            f"Wrote {file}. To restore, put it into an empty data folder as twocoin.sqlite3, "
            f"with the secret key from TWOCOIN_SECRET_KEY or {settings.DATA_DIR / 'secret_key'}."
        )
        if unfinished:
            self.stdout.write(
                f"Surveys under way: {unfinished}. The copy holds their receipts and uncounted "
                "ballots, which closing would erase. Replace it once they have closed."
            )
