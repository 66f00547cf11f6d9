"""Errors outside any view: JSON for programs, Django's plain pages for people."""

from django.http import HttpRequest, HttpResponse
from django.views import defaults

from surveys.errors import error_response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return error_response(404, "not_found", "The API has no such route. See /api/v1/schema/.")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if request.path.startswith("/api/"):
        return error_response(500, "server_error", "The server failed. The fault is in its log.")
    return defaults.server_error(request)
