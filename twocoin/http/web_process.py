"""A web process. Its arguments are the listening socket and, at the start, a pipe to report on.

The first processes prepare the database, and write either an empty line or the fault to the pipe. A
process that replaces a crashed one does neither, since it must start even if the database is down.
"""

import gc
import os
import socket
import sys
from collections.abc import Awaitable, Callable

from django.conf import settings
from django.core.cache import close_caches
from django.core.exceptions import ImproperlyConfigured
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, reset_queries

from twocoin.hosting.sockets import count_allowed_connections
from twocoin.hosting.supervisor import exit_with_supervisor
from twocoin.http.gateway.pools import check_connection
from twocoin.http.server import HttpServer

# A submission takes the interpreter's lock many times, and waits this long whenever an owner's
# thread holds it. Python's default is five times as long.
SWITCH_INTERVAL = 0.001


def main(listener: int, report: int | None = None) -> None:
    exit_with_supervisor()
    gc.disable()  # What loads now is never freed, so the collector need not look at it.
    try:
        application = load_application(is_first=report is not None)
    except ImproperlyConfigured as error:
        if report is None:
            raise
        os.write(report, f"{error}\n".encode())
        sys.exit(1)
    server = HttpServer(application, socket.socket(fileno=listener), count_allowed_connections())
    gc.freeze()
    gc.enable()
    sys.setswitchinterval(SWITCH_INTERVAL)
    if report is not None:
        os.write(report, b"\n")
        os.close(report)
    server.run()


def load_application(is_first: bool = False) -> Callable[..., Awaitable[None]]:
    application = get_wsgi_application()  # This sets Django up, which the imports below need.
    import twocoin.urls  # noqa: F401
    from twocoin.hosting.startup import start_instance
    from twocoin.http.gateway.routing import Gateway

    # Spare each request the work that Django does for it by default.
    request_started.disconnect(reset_queries)  # Queries are kept only with DEBUG on.
    request_finished.disconnect(close_caches)  # No cache holds a connection.
    request_started.disconnect(close_old_connections)
    request_finished.disconnect(close_old_connections)
    request_started.connect(check_connection)
    if is_first:
        start_instance()
    if not settings.METRICS_TOKEN:
        return Gateway(application)
    from twocoin.http.request_metrics import MeasuredApplication

    return MeasuredApplication(Gateway(application))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
