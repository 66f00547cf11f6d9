"""Refusals, and the JSON form that every error takes."""

from typing import Any

from django.db import InterfaceError, InternalError, OperationalError
from django.http import JsonResponse

# The database is down, full, locked or read-only. The messages of these errors quote no row.
OUTAGES = (OperationalError, InterfaceError, InternalError)


def describe_outage(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


class Refused(Exception):
    """An operation that cannot be done. The message is a sentence for the person who asked."""

    def __init__(self, code: str, detail: str, status: int = 409, **extra: Any) -> None:
        super().__init__(detail)
        self.code = code
        self.status = status
        self.extra = extra

    @property
    def messages(self) -> list[str]:
        """A `ValidationError` has this too, so that one handler can show either."""
        return [str(self)]

    def as_response(self) -> JsonResponse:
        return error_response(self.status, self.code, str(self), **self.extra)


def error_response(
    status: int, code: str, detail: str, retry_after: int | None = None, **extra: object
) -> JsonResponse:
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return JsonResponse({"error": code, "detail": detail, **extra}, status=status, headers=headers)
