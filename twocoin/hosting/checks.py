"""Warn of settings that work but break a promise. `serve` prints these warnings as it starts."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Warning, register
from django.db import connection

_SHORTEST_KEY = 50
# Each key is an SQL condition that holds if PostgreSQL is set up in that harmful way.
_PROMISES = {
    "current_setting('fsync') = 'off' OR current_setting('synchronous_commit') = 'off'": Warning(
        "PostgreSQL has fsync or synchronous_commit off, so a crash can lose stored responses.",
        hint="Turn both on.",
        id="twocoin.W002",
    ),
    """
    current_setting('log_parameter_max_length_on_error') <> '0'
    OR current_setting('log_parameter_max_length') <> '0' AND (
        current_setting('log_statement') IN ('mod', 'all')
        OR current_setting('log_min_duration_statement') <> '-1'
        OR current_setting('log_min_duration_sample') <> '-1'
        OR current_setting('log_transaction_sample_rate') <> '0'
    )
    """: Warning(
        "PostgreSQL logs the values in statements, so its log can show responses with their times.",
        hint="Set log_parameter_max_length and log_parameter_max_length_on_error to 0.",
        id="twocoin.W003",
    ),
    "current_setting('is_superuser') = 'on'": Warning(
        "Twocoin's PostgreSQL login is a superuser, who can read deleted ballots from the files.",
        hint="Give it an ordinary role that owns the database: see deploy/ordinary_role.sql.",
        id="twocoin.W004",
    ),
}


@register("twocoin")
def check_secret_key(**_: Any) -> list[CheckMessage]:
    if len(settings.SECRET_KEY) >= _SHORTEST_KEY:
        return []
    fault = f"TWOCOIN_SECRET_KEY has fewer than {_SHORTEST_KEY} characters."
    return [Warning(fault, hint="Make one with `openssl rand -hex 32`.", id="twocoin.W001")]


@register("twocoin")
def check_postgresql(databases: Sequence[str] | None = None, **_: Any) -> list[CheckMessage]:
    if not databases or connection.vendor != "postgresql":
        return []
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(_PROMISES)}")
        return [
            warning
            for warning, broken in zip(_PROMISES.values(), cursor.fetchone(), strict=True)
            if broken
        ]
