"""Whose request this is, and how many responses they may send. Addresses stay in memory."""

import time
from collections import Counter
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest

Address = IPv4Address | IPv6Address


def find_client_address(request: HttpRequest) -> str:
    """The nearest sender that is not a trusted proxy. What it says of earlier ones may be forged.

    One IPv6 customer has a whole /64 to choose from, so that counts as one address.
    """
    address = _parse(request.META.get("REMOTE_ADDR", ""))
    hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    while address and hops and any(address in proxy for proxy in settings.TRUSTED_PROXIES):
        if (earlier := _parse(hops.pop().strip())) is None:
            break
        address = earlier
    if isinstance(address, IPv6Address):
        address = ip_network((int(address), 64), strict=False).network_address
    return str(address or "0.0.0.0")


def _parse(text: str) -> Address | None:
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def count_submission(request: HttpRequest) -> int:
    """Return 0 if this submission is within the limit, or else the seconds to wait."""
    if not settings.SUBMIT_LIMIT:
        return 0
    minute, second = divmod(int(time.monotonic()), 60)
    counts, address = _get_counts(minute), find_client_address(request)
    counts[address] += 1
    return 60 - second if counts[address] > settings.SUBMIT_LIMIT else 0


@lru_cache(maxsize=1)
def _get_counts(minute: int) -> Counter[str]:
    """A new minute pushes out the last one, with its addresses."""
    return Counter()
