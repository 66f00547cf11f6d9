"""New invitations as a file: a sheet for a mail merge, or slips to print and cut."""

from itertools import chain

import segno
from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.template.loader import render_to_string

from surveys.common.dates import format_datetime
from surveys.common.downloads import send_file
from surveys.common.spreadsheets.writing import write_csv, write_xlsx
from surveys.invitations.issuing import issue_invitations, make_link
from surveys.models import Survey
from surveys.translations.activation import use_language
from surveys.translations.choosing import make_language

MAX_SLIPS = 1000
SUFFIXES = {"xlsx": ".xlsx", "csv": ".csv", "slips": ".html"}


def download_invitations(survey: Survey, user: User, count: int, format: str) -> HttpResponse:
    if format == "slips" and count > MAX_SLIPS:
        raise ValidationError(f"Make at most {MAX_SLIPS:,} slips at a time.")
    with issue_invitations(survey, user, count) as tokens:
        if format == "slips":
            content = _write_slips(survey, tokens)
        else:
            links = ((make_link(survey, token), token) for token in tokens)
            rows = chain([("link", "code")], links)
            content = write_csv(rows) if format == "csv" else write_xlsx({"Invitations": rows})
    file = send_file(content, f"{survey.slug}-invitations{SUFFIXES[format]}")
    file["Cache-Control"] = "no-store"
    return file


def _write_slips(survey: Survey, tokens: list[str]) -> bytes:
    """Make a page that needs no server, so that it can be printed again after a paper jam."""
    # A QR code can be scanned with any mask, and choosing the best would take most of the time.
    codes = (segno.make_qr(make_link(survey, token), error="m", mask=0) for token in tokens)
    slips = zip(tokens, (code.svg_inline(omitsize=True) for code in codes), strict=True)
    language = make_language(survey, survey.language)
    with use_language(survey, language):
        context = {
            "survey": survey,
            "language": language,
            "slips": list(slips),
            "site": settings.BASE_URL,
            "closes": format_datetime(survey.closes_at, survey.time_zone),
        }
        return render_to_string("invitations/slips.html", context).encode()
