"""Questions with more than two answers: each choice's share, and the mean of ordered ones.

`design` is that of one choice against the rest, so each is forced with chance `design.forced_yes`.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import stdtrit

from analytics.stats.rates import Interval, clip, to_share
from surveys.definition.mechanisms import Design


def fit_distribution(counts: Sequence[int], design: Design) -> list[float]:
    """The maximum-likelihood shares, which add up to 1.

    Choices that were reported too seldom for a share above 0 are left with their forced rate, the
    rarest first. The others divide the rest in proportion to their counts.
    """
    forced, rate_per_report = design.forced_yes, 0.0
    ascending = sorted(counts)
    for emptied, rarest in enumerate(ascending):
        rate_per_report = (1 - emptied * forced) / sum(ascending[emptied:])
        if rarest * rate_per_report >= forced:
            break
    return [clip(to_share(count * rate_per_report, design)) for count in counts]


def estimate_scale_mean(
    points: Sequence[int], counts: Sequence[int], design: Design, confidence: float = 0.95
) -> tuple[float, Interval]:
    """The true mean of a scale's `points`, from the unbiased shares, held within the scale."""
    n, ends = sum(counts), (float(min(points)), float(max(points)))
    mean = clip(float(np.dot(points, [to_share(count / n, design) for count in counts])), *ends)
    # One imagined report at each end keeps a sample that happens to agree from seeming certain.
    spread = _find_variance(points, np.add(counts, np.isin(points, ends)))
    reach = _find_half_width(spread, n, confidence) / design.truthful
    return mean, (clip(mean - reach, *ends), clip(mean + reach, *ends))


def estimate_number_mean(
    values: Sequence[int], counts: Sequence[int], confidence: float = 0.95
) -> tuple[float, Interval]:
    """The mean of numbers that were asked directly, with Student's interval."""
    n, lowest, highest = sum(counts), values[0], values[-1]
    mean = float(np.average(values, weights=counts))
    reach = _find_half_width(_find_variance(values, counts), n, confidence)
    return mean, (clip(mean - reach, lowest, highest), clip(mean + reach, lowest, highest))


def find_median(values: Sequence[int], counts: Sequence[int]) -> float:
    n = sum(counts)
    low, high = np.searchsorted(np.cumsum(counts), [(n - 1) // 2, n // 2], side="right")
    return (values[int(low)] + values[int(high)]) / 2


def _find_variance(values: Sequence[int] | np.ndarray, counts: Sequence[int] | np.ndarray) -> float:
    deviations = np.subtract(values, np.average(values, weights=counts))
    return float(deviations**2 @ counts / max(np.sum(counts) - 1, 1))


def _find_half_width(variance: float, n: int, confidence: float) -> float:
    if n < 2:
        return math.inf
    return float(stdtrit(n - 1, (1 + confidence) / 2)) * math.sqrt(variance / n)
