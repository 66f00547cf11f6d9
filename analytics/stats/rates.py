"""Convert between the rate of yes reports and the true share, which is a linear rescaling of it.

This module also has the small numerical helpers that web processes share, so it needs no SciPy.
"""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from surveys.definition.mechanisms import Design

Floats = NDArray[np.float64]
Interval = tuple[float, float]


def clip(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return float(min(max(low, value), high))


def to_rate(share: float, design: Design) -> float:
    return design.forced_yes + design.truthful * share


def to_share(rate: float, design: Design) -> float:
    """Undo the coins. The result leaves [0, 1] for a rate that the design cannot expect."""
    return float((rate - design.forced_yes) / design.truthful)


def to_share_interval(rates: Interval, design: Design) -> Interval:
    # Rounding turns an end of the design's range of rates into a share of exactly 0 or 1.
    return clip(round(to_share(rates[0], design), 14)), clip(round(to_share(rates[1], design), 14))


def clip_rate(rate: float, design: Design) -> float:
    return clip(rate, design.forced_yes, 1 - design.forced_no)


def mirror(design: Design) -> Design:
    """Swap a design's yes and no."""
    return Design(design.forced_no, design.forced_yes)


def check_counts(yes: int, n: int) -> None:
    if not 0 <= yes <= n:
        raise ValueError(f"The number of yes reports must be between 0 and n = {n}, not {yes}.")


def check_confidence(confidence: float) -> None:
    if not 0.5 <= confidence < 1:
        raise ValueError(f"The confidence must be at least 0.5 and below 1, not {confidence:g}.")


def add_caution(confidence: float) -> float:
    """Raise a level of confidence, for cases in which the usual intervals miss too often."""
    return 1 - (1 - confidence) / 4


def find_critical_value(confidence: float) -> float:
    """Find how many standard errors a two-sided normal interval reaches: 1.96 for 95%."""
    check_confidence(confidence)
    return NormalDist().inv_cdf((1 + confidence) / 2)


def find_edge(
    holds: Callable[[float], bool], inside: float, outside: float, steps: int = 52
) -> float:
    """Find by bisection the last point from `inside` towards `outside` at which a condition holds.

    Once the condition is false, it must stay false. SciPy has root finders, but importing
    `scipy.optimize` would slow down every run of `twocoin analyze`.
    """
    if holds(outside):
        return float(outside)
    for _ in range(steps):
        middle = (inside + outside) / 2
        if holds(middle):
            inside = middle
        else:
            outside = middle
    return float(inside)
