"""One client's connection: how long it keeps the server waiting, and how much it may send."""

import asyncio
import time

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

# The seconds that a client may take over its headers, its next request, or any progress in a body.
CLIENT_TIMEOUT = 30
# A body must arrive at this rate, so a client cannot stay connected by sending a byte now and then.
MIN_BYTES_PER_SECOND = 500
MAX_HEADER_BYTES = 64 * 1024
MAX_PIPELINED = 16


class ClientConnection(HttpToolsProtocol):
    """Add limits to Uvicorn's HTTP/1.1, which would wait for ever and take headers of any size."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._waiting_since = time.monotonic()
        self._unsent = self._header_bytes = 0

    def measure_wait(self, now: float) -> float:
        """Return how many seconds the server has been waiting for this client."""
        unsent, cycle = self.transport.get_write_buffer_size(), self.cycle
        is_our_turn = cycle and not (cycle.more_body or cycle.response_complete or unsent)
        if is_our_turn or unsent != self._unsent:
            self._waiting_since = now
        self._unsent = unsent
        return now - self._waiting_since

    def data_received(self, data: bytes) -> None:
        self._unset_keepalive_if_required()
        self._header_bytes += len(data)
        while data:
            try:
                self.parser.feed_data(data)
                break
            except httptools.HttpParserUpgrade as upgrade:
                data = self._ignore_upgrade() + data[upgrade.args[0] :]
            except httptools.HttpParserError:
                self.send_400_response("This is not a valid HTTP request.")
                return
        if self._header_bytes > MAX_HEADER_BYTES:
            self.send_400_response("The headers are larger than the limit of 64 kB.")

    def _ignore_upgrade(self) -> bytes:
        """Parse the request again without its offer of HTTP/2, which would cost it its body.

        Java's client makes that offer in every request.
        """
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        return b"\r\n".join([*lines, b"", b""])

    def on_headers_complete(self) -> None:
        if self.parser.get_method() == b"CONNECT" or len(self.pipeline) >= MAX_PIPELINED:
            raise httptools.HttpParserError
        self._waiting_since, self._header_bytes = time.monotonic(), 0
        if not self.parser.should_upgrade():
            super().on_headers_complete()
            self.headers = []  # Otherwise a trailer, which no proxy checks, would join the headers.
            if len(self.connections) >= self.app_state["crowded_at"]:
                self.cycle.keep_alive = False

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0  # Trailers count towards the limit on headers from here.
        if not self.cycle.response_complete:
            earned = len(body) / MIN_BYTES_PER_SECOND
            self._waiting_since = min(time.monotonic(), self._waiting_since + earned)
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def on_response_complete(self) -> None:
        self._waiting_since = time.monotonic()
        super().on_response_complete()

    def resume_writing(self) -> None:
        self._waiting_since = time.monotonic()
        super().resume_writing()
