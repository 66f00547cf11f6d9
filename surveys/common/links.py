"""Draw a link as a QR code, and warn if other devices cannot open it."""

import ipaddress
from functools import lru_cache
from urllib.parse import urlsplit

import segno
from django.utils.safestring import SafeString, mark_safe

_LOCAL_WARNING = (
    "Only this computer can open this link. For phones on the same network, start Twocoin with "
    "“twocoin serve --host 0.0.0.0”. On a server, set TWOCOIN_BASE_URL to its public address."
)


def warn_of_link(url: str) -> str:
    """Return a warning if the link leads every device that follows it back to that device."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        address = ipaddress.ip_address(host)
        is_local = address.is_loopback or address.is_unspecified
    except ValueError:
        is_local = host.rpartition(".")[2] == "localhost"
    return _LOCAL_WARNING if is_local else ""


@lru_cache(maxsize=16)  # A projector asks every second.
def draw_qr_code(url: str) -> SafeString:
    """Draw an SVG that scales to its box. Low error correction gives the largest squares."""
    code = segno.make_qr(url, error="L")
    svg: str = code.svg_inline(omitsize=True, light="#fff", title=url, svgclass=None)
    return mark_safe(svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg" role="img"', 1))
