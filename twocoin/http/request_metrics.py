"""Time each request from outside the gateway, so that the time includes waiting for a thread."""

from collections.abc import Awaitable, Callable
from functools import cache, lru_cache
from time import perf_counter

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable, ASGISendEvent, HTTPScope
from django.conf import settings
from django.urls import Resolver404, resolve
from prometheus_client import Counter, Histogram

BUCKETS = (0.005, 0.025, 0.1, 0.25, 1, 2.5, 10)
# This is nginx's status for a client that left before the reply.
CLIENT_GONE = 499


class MeasuredApplication:
    """An ASGI wrapper. Each process keeps its counts in a file, which outlasts a crash."""

    def __init__(self, application: Callable[..., Awaitable[None]]) -> None:
        self._application = application
        seconds = Histogram(
            "twocoin_request_duration_seconds",
            "From a request's headers to the end of its reply.",
            ["route", "status"],
            buckets=BUCKETS,
            registry=None,
        )
        self._find_series = cache(seconds.labels)
        # A labelled series begins at its first request, which `increase()` therefore misses.
        self._errors = Counter(
            "twocoin_server_errors", "Replies with a status of 500 or more.", registry=None
        )

    async def __call__(
        self, scope: HTTPScope, receive: ASGIReceiveCallable, send: ASGISendCallable
    ) -> None:
        started, status = perf_counter(), CLIENT_GONE

        def note_status(message: ASGISendEvent) -> Awaitable[None]:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            return send(message)

        try:
            await self._application(scope, receive, note_status)
        except Exception:
            status = 500  # A download that broke off counts as an error too.
            raise
        finally:
            self._find_series(name_route(scope["path"]), status).observe(perf_counter() - started)
            if status >= 500:
                self._errors.inc()


@lru_cache(maxsize=256)
def name_route(path: str) -> str:
    """Return the route's name, or else its view's. Neither holds anything from the request."""
    if path.startswith(settings.STATIC_URL):
        return "static"
    try:
        return resolve(path).view_name
    except Resolver404:
        return "unmatched"
