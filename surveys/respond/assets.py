"""Serve bodies that are compressed only once, such as the files in static/respond/.

A file's address holds a version, which changes whenever any of the files does.
"""

import base64
import gzip
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import rcssmin
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

_ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))")


@dataclass(frozen=True)
class Document:
    plain: bytes
    compressed: bytes
    headers: Mapping[str, str]

    @classmethod
    def from_bytes(cls, content: bytes, headers: Mapping[str, str]) -> "Document":
        vary = ", ".join(filter(None, ["Accept-Encoding", headers.get("Vary")]))
        return cls(content, gzip.compress(content, mtime=0), {**headers, "Vary": vary})

    def serve(self, request: HttpRequest, status: int = 200) -> HttpResponse:
        compress = _ACCEPTS_GZIP.search(request.META.get("HTTP_ACCEPT_ENCODING", ""))
        body = self.compressed if compress else self.plain
        response = HttpResponse(body, status=status, headers=self.headers)
        response["Content-Length"] = len(body)
        if compress:
            response["Content-Encoding"] = "gzip"
        return response


# This is for a file whose address changes whenever its content does.
FOREVER = "public, max-age=31536000, immutable"
LOGO = "logo.png"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# These are also served as one file, which compresses better and saves a request.
_JOINED_STYLES = (
    ("style", "questionnaire"),
    ("style", "languages"),
    ("style", "questionnaire", "languages"),
)


@dataclass(frozen=True)
class Asset:
    url: str
    integrity: str
    document: Document


@cache
def load_assets() -> dict[str, Asset]:
    folder = Path(settings.ASSET_DIR, "static", "respond")
    files = {path: _read(path) for path in sorted(folder.iterdir()) if path.suffix in _TYPES}
    for parts in _JOINED_STYLES:
        joined = b"".join(files[folder / f"{name}.css"] for name in parts)
        files[folder / f"{'_'.join(parts)}.css"] = joined
    if settings.INSTITUTION_LOGO:
        files[folder / LOGO] = settings.INSTITUTION_LOGO.png
    # All files share one version, so that the modules can import each other by their plain names.
    version = hashlib.sha256(b"".join(files.values())).hexdigest()[:10]
    return {path.name: _make_asset(path, content, version) for path, content in files.items()}


def _read(path: Path) -> bytes:
    """Minify styles. Scripts stay as written, so that anyone can compare them with a release."""
    content = path.read_bytes()
    return bytes(rcssmin.cssmin(content)) if path.suffix == ".css" else content


def _make_asset(path: Path, content: bytes, version: str) -> Asset:
    charset = "" if content.isascii() else "; charset=utf-8"
    kind = "image/png" if path.name == LOGO else _TYPES[path.suffix] + charset
    return Asset(
        url=reverse("respond:asset", args=[version, path.name]),
        integrity=hash_for_browser(content),
        document=Document.from_bytes(content, {"Content-Type": kind, "Cache-Control": FOREVER}),
    )


def hash_for_browser(content: bytes) -> str:
    return "sha384-" + base64.b64encode(hashlib.sha384(content).digest()).decode()


def serve_asset(request: HttpRequest, version: str, name: str) -> HttpResponse:
    asset = load_assets().get(name)
    if asset is None or not asset.url.endswith(f"/{version}/{name}"):
        raise Http404
    return asset.document.serve(request)
