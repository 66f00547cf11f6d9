import threading
from contextlib import ExitStack, contextmanager

import pytest

from tests.instance import connect
from tests.servers import free_port
from tests.serving.stand_in import StandIn
from twocoin.hosting.sockets import listen_on
from twocoin.http.gateway.routing import Gateway
from twocoin.http.server import HttpServer


@contextmanager
def _serve_stand_in(capacity):
    site = StandIn(port=free_port())
    server = HttpServer(Gateway(site), listen_on("127.0.0.1", site.port), capacity)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        with connect(f"http://127.0.0.1:{site.port}") as site.http:
            site.http.get("/healthz").raise_for_status()
            site.connections = server.connections
            yield site
    finally:
        site.release.set()
        server.should_exit = server.force_exit = True
        thread.join()


@pytest.fixture
def serve():
    """Start the real server and gateway in a thread, in front of a stand-in for Django."""
    with ExitStack() as running:
        yield lambda capacity=500: running.enter_context(_serve_stand_in(capacity))


@pytest.fixture
def held():
    """Closes what a test puts into it."""
    with ExitStack() as stack:
        yield stack
