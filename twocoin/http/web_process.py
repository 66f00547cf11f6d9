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
from django.core.exceptions import ImproperlyConfigured

from twocoin.hosting.sockets import count_allowed_connections
from twocoin.hosting.supervisor import exit_with_supervisor

# A submission takes the interpreter's lock many times, and waits this long whenever an owner's
# thread holds it. Python's default is five times as long.
SWITCH_INTERVAL = 0.001


def main(listener: int, report: int | None = None) -> None:
    exit_with_supervisor()
    gc.disable()  # What loads now is never freed, so the collector need not look at it.
    from twocoin.http.server import HttpServer

    try:
        application = _load_application(is_first=report is not None)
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


def _load_application(is_first: bool) -> Callable[..., Awaitable[None]]:
    from twocoin.wsgi import application  # isort: skip  It sets Django up.
    import twocoin.urls  # noqa: F401
    from twocoin.hosting.startup import start_instance
    from twocoin.http.gateway.routing import Gateway

    if is_first:
        start_instance()
    if not settings.METRICS_TOKEN:
        return Gateway(application)
    from twocoin.http.request_metrics import MeasuredApplication

    return MeasuredApplication(Gateway(application))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
