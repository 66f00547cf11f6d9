"""Answer errors that arise outside a view, with JSON for programs and a page for people."""

import logging
import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.views import defaults

from surveys.admin.pages import render_admin
from surveys.admin.posting import offer_to_resend
from surveys.errors import OUTAGES, error_response
from surveys.respond.problems import explain_problem

logger = logging.getLogger(__name__)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, 400, "bad_request", describe_bad_request(exception))


def describe_bad_request(error: Exception) -> str:
    """Replace Django's message, which can quote the request and names settings that we lack."""
    if isinstance(error, DisallowedHost):
        return f"This host name is unknown. {_describe_address()}"
    return f"Refused: {type(error).__name__}."


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if page := offer_to_resend(request):
        return page
    detail = (
        "Nothing was changed: the form has expired, cookies are blocked, or the page is at the "
        f"wrong address. Load the page again. {_describe_address()}"
    )
    return _forbid(request, "The form was not accepted.", detail)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _forbid(
        request, "That is not allowed.", str(exception) or "Your role does not allow it."
    )


def _forbid(request: HttpRequest, title: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return error_response(403, "forbidden", detail)
    return render_admin(request, "403.html", {"title": title, "detail": detail}, 403)


def _describe_address() -> str:
    return f"Twocoin is at {settings.BASE_URL}, which TWOCOIN_BASE_URL sets."


def refuse(request: HttpRequest, status: int, code: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return error_response(status, code, detail)
    return HttpResponse(detail, "text/plain; charset=utf-8", status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponseBase:
    if request.path.startswith("/api/"):
        detail = "The API has no such route. Check its final slash, or see /api/v1/schema/."
        return error_response(404, "not_found", detail)
    if request.path.startswith("/admin/"):
        return render_admin(request, "404.html", {}, 404)
    # This is probably a respondent who left /s/ out of a link, so send the respondents' page.
    error = error_response(404, "not_found", "There is nothing at this address.")
    return explain_problem(request, error)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(error := sys.exception(), OUTAGES):
        return report_outage(error)
    if request.path.startswith("/api/"):
        return error_response(500, "server_error", "The server failed. The fault is in its log.")
    return defaults.server_error(request)


def report_outage(error: Exception) -> HttpResponse:
    """Log only the driver's name for the fault, since a message could quote a response."""
    cause = error.__cause__ or error
    logger.error(
        "The database is unavailable: %s", getattr(cause, "sqlite_errorname", type(cause).__name__)
    )
    connection.close()
    return error_response(
        503, "unavailable", "The database is unavailable. Try again in a moment.", 2
    )
