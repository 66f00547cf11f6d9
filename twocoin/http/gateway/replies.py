"""Take a reply from a WSGI application a piece at a time, and send it from the event loop."""

from collections.abc import Callable
from typing import BinaryIO
from wsgiref.types import WSGIApplication, WSGIEnvironment

from asgiref.typing import ASGISendCallable
from django.conf import settings
from django.http import HttpResponse

PIECE_BYTES = 256 * 1024


class WsgiReply:
    """Creating a reply calls the application and reads the first piece, which is usually all."""

    def __init__(self, application: WSGIApplication, environ: WSGIEnvironment) -> None:
        environ["wsgi.file_wrapper"] = _read_file
        # A proxy ends TLS, so the connection cannot show the scheme that people use.
        environ["wsgi.url_scheme"] = settings.BASE_URL.partition(":")[0]
        self._body = application(environ, self._start)
        self._parts = iter(self._body)
        self.read_piece()
        has_length = any(name == b"content-length" for name, _ in self.headers)
        if not (self.has_more or has_length or self.status in (204, 304)):
            self.headers.append((b"content-length", b"%d" % len(self.piece)))

    def _start(
        self, status: str, headers: list[tuple[str, str]], exc_info: object = None
    ) -> Callable[[bytes], object]:
        self.status = int(status[:3])
        self.headers = [
            (name.lower().encode("latin-1"), value.strip().encode("latin-1"))
            for name, value in headers
        ]
        return _refuse_write

    def read_piece(self) -> None:
        parts, size, self.has_more = [], 0, False
        for part in self._parts:
            parts.append(part)
            size += len(part)
            if size >= PIECE_BYTES and not isinstance(self._body, list | HttpResponse):
                self.has_more = True
                break
        self.piece = b"".join(parts)
        if not self.has_more:
            self.close()

    def close(self) -> None:
        if close := getattr(self._body, "close", None):
            close()

    async def send_start(self, send: ASGISendCallable) -> None:
        """Send the status, the headers and the first piece."""
        status, headers = self.status, self.headers
        await send(
            {"type": "http.response.start", "status": status, "headers": headers, "trailers": False}
        )
        await self.send_piece(send)

    async def send_piece(self, send: ASGISendCallable) -> None:
        await send({"type": "http.response.body", "body": self.piece, "more_body": self.has_more})


def _read_file(file: BinaryIO, block_size: int = 0) -> list[bytes]:
    """Read a static file at once, so that no file stays open. These are only styles and scripts."""
    try:
        return [file.read()]
    finally:
        file.close()


def _refuse_write(data: bytes) -> None:
    raise NotImplementedError("Django returns its body, and never writes it.")
