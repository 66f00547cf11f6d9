"""Read a whole request on the event loop, where a client that stalls holds no thread."""

import io
import sys
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIEnvironment

from asgiref.typing import ASGIReceiveCallable, HTTPScope

_UNPREFIXED = {"HTTP_CONTENT_TYPE": "CONTENT_TYPE", "HTTP_CONTENT_LENGTH": "CONTENT_LENGTH"}
# A body of this size or less is read however many others are in memory.
SMALL_BODY_BYTES = 16 * 1024


class ClientGone(Exception):
    pass


class NoRoomForBody(Exception):
    pass


def make_environ(scope: HTTPScope) -> WSGIEnvironment:
    server, port = scope["server"] or ("", 0)
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": server,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0] if scope["client"] else "",
        "wsgi.input": io.BytesIO(),
        "wsgi.errors": sys.stderr,
    }
    for name, raw in scope["headers"]:
        # X_Forwarded_For would pass a proxy untouched, and then read as X-Forwarded-For.
        if b"_" in name or name == b"transfer-encoding":
            continue
        key = "HTTP_" + name.decode("latin-1").upper().replace("-", "_")
        key, value = _UNPREFIXED.get(key, key), raw.decode("latin-1")
        if key in environ:
            value = environ[key] + ("; " if key == "HTTP_COOKIE" else ",") + value
        environ[key] = value
    return environ


class BodyReader:
    """Reads bodies, chunked or not, and bounds the memory that the large ones take together."""

    def __init__(self, total_bytes: int) -> None:
        self._total_bytes = total_bytes
        self._held: dict[int, int] = {}

    async def read(
        self, environ: WSGIEnvironment, receive: ASGIReceiveCallable, limit: int
    ) -> None:
        """Read the body. One past the limit stays empty, and Django refuses its CONTENT_LENGTH."""
        if int(environ.get("CONTENT_LENGTH", 0)) > limit:
            return
        body, more = io.BytesIO(), True
        while more:
            message = await receive()
            if message["type"] != "http.request":
                raise ClientGone
            body.write(message["body"])
            size, more = body.tell(), message["more_body"]
            if size > limit:
                environ["CONTENT_LENGTH"] = str(size)
                return
            if size > SMALL_BODY_BYTES:
                self._held[id(environ)] = size
                if sum(self._held.values()) > self._total_bytes:
                    self.release(environ)
                    raise NoRoomForBody
        body.seek(0)
        environ["wsgi.input"], environ["CONTENT_LENGTH"] = body, str(size)

    def release(self, environ: WSGIEnvironment) -> None:
        self._held.pop(id(environ), None)
