"""Many comparisons at once: the groups that stand out, and the changes since the last wave."""

import math
from collections.abc import Sequence

from analytics.stats.evidence import adjust_p_values
from analytics.stats.rates import Interval, find_critical_value

_Z = find_critical_value(0.95)


def adjust_in_parts(parts: Sequence[Sequence[float]]) -> list[list[float]]:
    """Adjust one family of tests, whose parts share its false discovery rate equally.

    So a few scores are not buried by hundreds of single questions, and add no false findings.
    """
    shares = sum(map(bool, parts))
    return [[min(1, shares * (p or 0)) for p in adjust_p_values(part)] for part in parts]


def join_errors(one: float, other: float, correlation: float) -> float:
    """The error of a difference, from those of its two sides."""
    return math.hypot(one - correlation * other, other * math.sqrt(max(1 - correlation**2, 0)))


def subtract_shares(
    share: float,
    interval: Sequence[float],
    base: float,
    base_interval: Sequence[float],
    correlation: float = 0,
) -> tuple[float, Interval, float]:
    """The difference between two shares, its 95% interval (MOVER), and a p-value.

    The p-value is read from the side of that interval that faces 0, so the two always agree.
    """
    difference = share - base
    below = join_errors(share - interval[0], base_interval[1] - base, correlation)
    above = join_errors(interval[1] - share, base - base_interval[0], correlation)
    error = max(below if difference > 0 else above, 1e-12) / _Z
    p_value = math.erfc(abs(difference) / error / math.sqrt(2))
    return difference, (difference - below, difference + above), p_value
