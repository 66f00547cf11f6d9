"""A share, if some people always say no. Either way of doing so only makes another design.

Liars have the trait and answer no, and their coins still run. People who ignore their coins send
no whatever the coins say, and are taken to have the trait as often as the others.
"""

from analytics.stats.rates import to_rate, to_share
from surveys.definition.mechanisms import Design


def allow_for_lying(design: Design, liars: float) -> Design:
    """`liars` is a share of those who have the trait."""
    return Design(design.forced_yes, design.forced_no + design.truthful * liars)


def allow_for_ignoring(design: Design, ignorers: float) -> Design:
    """`ignorers` is a share of everyone."""
    return Design(design.forced_yes * (1 - ignorers), design.forced_no * (1 - ignorers) + ignorers)


def find_liars_needed(rate: float, design: Design, share: float) -> float | None:
    """Find the share of liars that would raise the estimate to `share`.

    An estimate of 0 stays 0 however many lie, so that gives None.
    """
    admitted = to_share(rate, design)
    return max(1 - admitted / share, 0.0) if admitted > 0 else None


def find_ignorers_needed(rate: float, design: Design, share: float) -> float | None:
    return max(1 - rate / to_rate(share, design), 0.0) if rate > 0 else None
