"""What a survey of a given size can show. It needs no SciPy, so a web request can call it.

Everything here is the normal approximation, and takes any design, `DIRECT` included, or a list.
"""

import math
from bisect import bisect_left
from statistics import NormalDist

from analytics.stats.rates import find_critical_value, to_rate
from surveys.definition.mechanisms import Design, ItemList

# An interval with this margin runs from 0 to 100%, and none can be wider.
WIDEST_MARGIN = 0.5


# Each of a list's harmless items is taken to apply to half of the people, independently.
Asking = Design | ItemList


def find_margin(
    share: float, n: int, design: Asking, confidence: float = 0.95, noise: float = 0
) -> float:
    """Half the width of the interval to expect from `n` answers, if the true share is `share`.

    `noise` is the standard deviation that noise on the totals brings to yes − rate × n.
    """
    _check_size(n)
    variance = _find_variance(share, design) / n
    if isinstance(design, Design):
        variance += (noise / n / design.truthful) ** 2
    margin = find_critical_value(confidence) * math.sqrt(variance)
    return min(margin, WIDEST_MARGIN)


def find_error(share: float, n: float, design: Asking) -> float:
    """The standard error to expect from `n` answers."""
    return math.sqrt(_find_variance(share, design) / n)


def find_widest_share(design: Asking) -> float:
    """The true share with the widest margin. With unequal forced chances it is not 50%."""
    if isinstance(design, ItemList):
        return 0.5
    return min(max((0.5 - design.forced_yes) / design.truthful, 0), 1)


def find_widest_margin(n: int, design: Asking) -> float:
    return find_margin(find_widest_share(design), n, design)


def find_break_even(share: float, n: int, design: Asking) -> float:
    """The bias at which a direct question has the same mean squared error, near enough."""
    _check_size(n)
    return math.sqrt(max(_find_variance(share, design) - share * (1 - share), 0) / n)


def find_sample_size(share: float, margin: float, design: Asking, confidence: float = 0.95) -> int:
    """The fewest answers whose margin is at most `margin`."""
    if not 1e-6 <= margin <= 1:
        raise ValueError(f"The margin must be between 0.000001 and 1, not {margin:g}.")
    variance = _find_variance(share, design)
    return max(1, math.ceil(round(variance * (find_critical_value(confidence) / margin) ** 2, 9)))


def find_power(
    share_a: float, share_b: float, group_size: int, design: Asking, confidence: float = 0.95
) -> float:
    """The chance that a two-sided test tells apart two groups of `group_size` each."""
    _check_size(group_size)
    z = find_critical_value(confidence)
    gap = abs(share_a - share_b)
    variance = _find_variance(share_a, design) + _find_variance(share_b, design)
    if variance == 0:
        return float(gap > 0)
    needed = z * math.sqrt(2 * _find_variance((share_a + share_b) / 2, design) / group_size)
    observed = NormalDist(gap, math.sqrt(variance / group_size))
    return 1 - observed.cdf(needed) + observed.cdf(-needed)


def find_group_size(
    share_a: float, share_b: float, design: Asking, power: float = 0.8, confidence: float = 0.95
) -> int:
    """The smallest size of each of two groups that reaches `power`."""
    if not 0 < power < 1:
        raise ValueError(f"The power must be between 0 and 1, not {power:g}.")
    if abs(share_a - share_b) < 1e-6:
        raise ValueError("The two shares must differ: no group size tells equal shares apart.")
    return 1 + bisect_left(
        range(1, 2**62),
        power,
        key=lambda size: find_power(share_a, share_b, size, design, confidence),
    )


def _find_variance(share: float, design: Asking) -> float:
    """The variance that one answer brings to the estimate."""
    if not 0 <= share <= 1:
        raise ValueError(f"A share must be between 0 and 1, not {share:g}.")
    if isinstance(design, ItemList):  # Two means, each of half of the people, are subtracted.
        return design.items + 2 * share * (1 - share)
    rate = to_rate(share, design)
    return rate * (1 - rate) / design.truthful**2


def _check_size(n: int) -> None:
    if not n >= 1:
        raise ValueError(f"The number of answers must be at least 1, not {n}.")
