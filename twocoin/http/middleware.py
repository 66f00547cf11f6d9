"""Keep the anonymous routes apart from the owners' routes, each with a policy of its own."""

import logging
import traceback
from collections.abc import Callable
from functools import lru_cache

from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponseBase
from django.middleware.common import CommonMiddleware
from django.urls import resolve
from django.utils.log import log_response

from surveys.errors import OUTAGES, Refused, error_response
from surveys.respond.problems import explain_problem
from twocoin.http.errors import describe_bad_request, refuse, report_outage

Handler = Callable[[HttpRequest], HttpResponseBase]
logger = logging.getLogger(__name__)
_resolve = lru_cache(maxsize=256)(resolve)

SURVEY_PREFIXES = ("/s/", "/S/")
MONITOR_PREFIXES = ("/healthz", "/metrics")
REPORT_PREFIX = "/r/"
ANONYMOUS_PREFIXES = (*SURVEY_PREFIXES, REPORT_PREFIX, *MONITOR_PREFIXES)
# The gateway puts this key into the WSGI environment if it had no memory for the request's body.
NO_ROOM = "twocoin.no_room"
ANONYMOUS_POLICY = "default-src 'none'; frame-ancestors 'none'"
# Unfold's Alpine.js evaluates strings and sets inline styles.
ADMIN_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def serve_anonymous_routes(get_response: Handler) -> Handler:
    """Call anonymous views directly, so that they never meet sessions, users or cookies."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not request.path_info.startswith(ANONYMOUS_PREFIXES):
            return get_response(request)
        response = _call_view(request)
        if response.status_code >= 400 and request.path_info.startswith(SURVEY_PREFIXES):
            response = explain_problem(request, response)
        if response.status_code >= 500 and request.path_info.startswith(REPORT_PREFIX):
            # Django logs a response only once, and its own line would quote the link's token.
            log_response("A report's link failed", response=response)  # type: ignore[arg-type]
        response.headers.setdefault("Content-Security-Policy", ANONYMOUS_POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["Referrer-Policy"] = "no-referrer"
        return response

    return middleware


def _call_view(request: HttpRequest) -> HttpResponseBase:
    try:
        if not request.path_info.startswith(MONITOR_PREFIXES):  # Monitors may use any host name.
            request.get_host()
        view, args, kwargs = _resolve(request.path_info)
        response: HttpResponseBase = view(request, *args, **kwargs)
    except Refused as refusal:
        return refusal.as_response()
    except Http404:
        return error_response(404, "not_found", "There is nothing at this address.")
    except SuspiciousOperation as error:
        return error_response(400, "bad_request", describe_bad_request(error))
    except OUTAGES as error:
        return report_outage(error)
    except Exception as error:
        _log_without_values(error)
        return error_response(500, "server_error", "The server failed. The fault is in its log.")
    return response


def _log_without_values(error: Exception) -> None:
    """Log only the type and the traceback. The message could quote an id, a token or answers."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s on an anonymous route\n%s", type(error).__name__, frames)


def refuse_large_uploads(get_response: Handler) -> Handler:
    """Refuse an upload unread, since Django would first copy a file of any size to disk."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        length = request.META.get("CONTENT_LENGTH") or "0"
        if NO_ROOM in request.META:
            detail = "Too many uploads are under way. Nothing was changed. Try again in a minute."
            return refuse(request, 503, "unavailable", detail)
        if not length.isdecimal() or int(length) <= settings.FILE_UPLOAD_MAX_MEMORY_SIZE:
            return get_response(request)
        detail = "The upload is larger than the limit of 10 MB. Choose a smaller file."
        return refuse(request, 413, "too_large", detail)

    return middleware


class AppendSlashForReading(CommonMiddleware):
    """Never redirects a POST. Clients would repeat it as a GET, which would seem to succeed."""

    def should_redirect_with_slash(self, request: HttpRequest) -> bool:
        return request.method in ("GET", "HEAD") and super().should_redirect_with_slash(request)


def add_admin_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", ADMIN_POLICY)
        return response

    return middleware
