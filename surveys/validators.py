"""Rules for single fields of a survey."""

import re
import zoneinfo
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator

from surveys.common.languages import spell_tag

MAX_EMBED_ORIGINS = 20
# This is strict, because an origin is copied into a Content-Security-Policy header.
_ORIGIN = re.compile(r"https?://[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?(:[0-9]{1,5})?")

validate_slug = RegexValidator(
    r"\A[a-z0-9][a-z0-9-]*\Z",
    "Use lower-case letters, digits and hyphens, and start with a letter or digit.",
)
validate_one_line = RegexValidator(
    r"\A[^\x00-\x1f\x7f\x85\u2028\u2029]*\Z",
    "Keep this to one line, with no control characters.",
)


@cache
def list_time_zones() -> list[str]:
    return sorted(zoneinfo.available_timezones() - {"localtime", "Factory"})


def validate_time_zone(name: str) -> None:
    if name not in list_time_zones():
        raise ValidationError(f"{name!r} is not an IANA time zone name such as Europe/Berlin.")


def validate_year(moment: datetime) -> None:
    """Refuse a year at the calendar's edge, which could not be shown in every time zone."""
    if not 1970 <= moment.year <= 9000:
        raise ValidationError("The year must be from 1970 to 9000.")


def validate_origins(origins: list[str]) -> None:
    if len(origins) > MAX_EMBED_ORIGINS:
        raise ValidationError(f"List at most {MAX_EMBED_ORIGINS} sites, not {len(origins)}.")
    for origin in origins:
        if not _ORIGIN.fullmatch(origin):
            raise ValidationError(
                f"{origin[:80]!r} is not a site's address such as https://intranet.example.org: "
                "use lower case and leave out any path."
            )


@contextmanager
def faults_of(field: str) -> Iterator[None]:
    """Report any `ValidationError` from this block as a fault of that field."""
    try:
        yield
    except ValidationError as error:
        raise ValidationError({field: error.messages}) from None


def clean_tag(text: str) -> str:
    if tag := spell_tag(text):
        return tag
    raise ValidationError(f"{text[:40]!r} is not a language's BCP 47 tag, such as sw or pt-BR.")
