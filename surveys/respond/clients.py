"""Limit how many responses one address may send. Addresses are kept only in memory."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from time import monotonic
from typing import Any

from django.conf import settings
from django.http import HttpRequest

from surveys.errors import Refused

Address = IPv4Address | IPv6Address

MAX_COUNTED_CLIENTS = 100_000


def find_client_address(request: HttpRequest) -> str:
    return read_client_address(request.META)


def read_client_address(environ: Mapping[str, Any]) -> str:
    """Find the nearest sender that is not a trusted proxy, since it could forge any earlier one.

    One IPv6 customer has a whole /64 to choose from, so that counts as one address.
    """
    sender: str = environ.get("REMOTE_ADDR", "")
    if not settings.TRUSTED_PROXIES and ":" not in sender:
        return sender
    address = _parse(sender)
    hops = environ.get("HTTP_X_FORWARDED_FOR", "").split(",")
    while address and hops and any(address in proxy for proxy in settings.TRUSTED_PROXIES):
        if (earlier := _parse(hops.pop().strip())) is None:
            break
        address = earlier
    if isinstance(address, IPv6Address):
        address = ip_network((int(address), 64), strict=False).network_address
    return str(address or "0.0.0.0")


def _parse(text: str) -> Address | None:
    # Some proxies add the port: 192.0.2.1:4711 or [2001:db8::1]:4711.
    host = text.partition(":")[0] if text.count(":") == 1 else text.partition("]")[0].lstrip("[")
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def check_limit(slug: str, addresses: Sequence[str]) -> None:
    """Refuse if a response from each of these would take any address past the minute's limit."""
    if limit := settings.SUBMIT_LIMIT:
        minute, second = divmod(int(monotonic()), 60)
        stored = _get_counts(minute)
        if any(stored[slug, address] + new > limit for address, new in Counter(addresses).items()):
            detail = f"This address has sent this survey its limit of {limit:,} responses a minute."
            raise Refused("too_fast", detail, 429, retry_after=60 - second)


def count_stored(slug: str, addresses: Sequence[str]) -> None:
    """Count only stored responses, so that junk cannot use up the limit of a shared address."""
    if settings.SUBMIT_LIMIT:
        stored = _get_counts(int(monotonic()) // 60)
        if len(stored) >= MAX_COUNTED_CLIENTS:
            stored.clear()  # Whoever has this many addresses is not held back by the limit anyway.
        stored.update((slug, address) for address in addresses)


@lru_cache(maxsize=1)
def _get_counts(minute: int) -> Counter[tuple[str, str]]:
    """Return the counts by survey and address. A new minute evicts the last one's addresses."""
    return Counter()
