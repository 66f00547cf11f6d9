"""What a web process does before it takes requests: migrate, check, and make the first user."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib.auth.models import User
from django.core import checks
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection
from django.utils.crypto import get_random_string
from filelock import FileLock

from surveys.ballot_box.scrubbing.sqlite_rebuild import discard_leftovers
from surveys.models import Installation
from twocoin.hosting.database_errors import explain_database_faults, is_unmigrated
from twocoin.hosting.environment import fingerprint_key
from twocoin.hosting.planner_samples import forbid_samples


def start_instance() -> None:
    with explain_database_faults():
        prepare_instance()
        messages = checks.run_checks(tags=["twocoin", "urls"], databases=["default"])
    connection.close()
    for message in messages:
        line = f"{message.msg} {message.hint or ''}".strip()
        if message.is_serious():
            raise ImproperlyConfigured(line)
        print(f"Warning: {line}", file=sys.stderr)


def prepare_instance() -> None:
    with _prepare_alone():
        if is_unmigrated():
            if connection.vendor == "sqlite":
                discard_leftovers()  # A scrub's spare tables would not follow a migration.
            call_command("migrate", interactive=False, verbosity=0)
        else:
            forbid_samples()  # An earlier attempt may have been blocked.
        Installation.objects.get_or_create(pk=1)
        Installation.objects.filter(key_fingerprint="").update(key_fingerprint=fingerprint_key())
        check_key()
        if not User.objects.exists():
            print(_create_admin(), flush=True)


def has_other_key(database: str = "default") -> bool:
    installations = Installation.objects.using(database)
    return installations.exclude(key_fingerprint__in=["", fingerprint_key()]).exists()


def check_key() -> None:
    """Refuse a second key, with which logins and invitations would work only by chance."""
    if has_other_key():
        raise ImproperlyConfigured(
            "TWOCOIN_SECRET_KEY: this database was set up with another secret key. Give every "
            "process the same one or, if it is lost or has leaked, run `twocoin adopt_key`."
        )


@contextmanager
def _prepare_alone() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(f"{connection.settings_dict['NAME']}.start", mode=0o600):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(0, 0)")
        yield  # After a failure the process ends, and its lock with it.
        cursor.execute("SELECT pg_advisory_unlock(0, 0)")


def _create_admin() -> str:
    """Create the first user, and return the line that tells the operator how to log in."""
    chosen = os.environ.get("TWOCOIN_ADMIN_PASSWORD")
    password = chosen or (get_random_string(20) if settings.PASSWORD_LOGIN else None)
    User.objects.create_superuser("admin", password=password)
    if chosen:
        return "Created the user admin, with the password in TWOCOIN_ADMIN_PASSWORD."
    if password:
        return f"Created the user admin. Its password, shown only now: {password}"
    return "Created the user admin with no password, since passwords are turned off."
