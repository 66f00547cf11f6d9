"""Shares and means from counts that carry Gaussian noise, in their number of answers too.

At the true rate r, yes − r × n has mean 0 and a known variance, part sampling and part noise. An
interval holds every r that leaves it near enough to 0 (Fieller's method). So it needs no division
by a noisy n, and holds for the smallest groups.
"""

import math
from collections.abc import Sequence

import numpy as np

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.rates import (
    Interval,
    clip,
    clip_rate,
    find_critical_value,
    to_share,
    to_share_interval,
)
from analytics.stats.results import Share
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import Design

# A variance as a function of x: its constant, its factor of x and its factor of x².
Quadratic = tuple[float, float, float]


def estimate_noisy_total(count: YesCount, design: Design, confidence: float = CONFIDENCE) -> Share:
    """Estimate a share. Noise is drawn once, at closing, so its interval is an anytime one too."""
    if not count.answered:
        return Share(0, 0)
    yes, n = count.to_whole()
    interval, rate = find_noisy_interval(count, design, confidence), clip_rate(yes / n, design)
    return Share(
        n=n,
        yes=yes,
        unbiased_estimate=to_share(count.yes / count.n, design),
        estimate=clip(to_share(yes / n, design), *interval),
        standard_error=math.sqrt(count.find_variance(rate)) / (n * design.truthful),
        interval=interval,
        anytime_interval=interval,
        warnings=(),
    )


def find_noisy_interval(
    count: YesCount, design: Design, confidence: float = CONFIDENCE
) -> Interval:
    size, (yes, n, yes_variance, no_variance, _) = clip(count.n, 1, count.people), count
    variance = yes_variance, size - 2 * yes_variance, yes_variance + no_variance - size
    rates = solve_fieller(yes, n, variance, (design.forced_yes, 1 - design.forced_no), confidence)
    return to_share_interval(rates, design)


def estimate_noisy_mean(
    points: Sequence[float], counts: Sequence[float], noise: float, design: Design
) -> tuple[float, Interval]:
    """Estimate the true mean of `points`, whose counts each have noise with this deviation."""
    values, n = np.array(points, float), math.fsum(counts)
    ends = float(values.min()), float(values.max())
    # Coins pull the reports' mean towards the middle of the points.
    pull = (1 - design.truthful) * float(values.mean())
    lowest, highest = (design.truthful * end + pull for end in ends)
    # One imagined report at each end keeps a sample that happens to agree from seeming certain.
    seen = np.maximum(counts, 0) + np.isin(values, ends)
    spread = float(np.cov(values, aweights=seen, ddof=0) * seen.sum() / (seen.sum() - 1))
    variance = (
        n * spread + noise**2 * float(values @ values),
        -2 * noise**2 * float(values.sum()),
        noise**2 * len(values),
    )
    total = float(values @ counts)
    reported = solve_fieller(total, n, variance, (lowest, highest), CONFIDENCE)
    mean, low, high = (clip((x - pull) / design.truthful, *ends) for x in (total / n, *reported))
    return mean, (low, high)


def round_counts(counts: Sequence[float], total: int) -> list[int]:
    """Round to the nearest whole numbers from 0 that add up to `total`, for showing."""
    descending = np.sort(counts)[::-1]
    cut = ((np.cumsum(descending) - total) / np.arange(1, len(counts) + 1)).max()
    running = np.rint(np.cumsum(np.maximum(np.subtract(counts, cut), 0)))
    return [int(count) for count in np.diff(running, prepend=0)]


def solve_fieller(
    total: float, n: float, variance: Quadratic, limits: Interval, confidence: float
) -> Interval:
    """Find the outermost x within `limits` at which total − x × n is near enough to 0.

    Where noise has carried total / n outside the limits, it is taken to lie at the limit. Otherwise
    a small group could get a narrower interval than exact counts would ever give it.
    """
    constant, linear, square = variance
    best = clip(total / n, *limits)
    total, most = best * n, find_critical_value(confidence) ** 2

    def misfit(x: float) -> float:
        return (total - x * n) ** 2 / (constant + linear * x + square * x**2)

    # Solve misfit(x) = most.
    a, b, c = n**2 - most * square, -2 * total * n - most * linear, total**2 - most * constant
    half = -(b + math.copysign(math.sqrt(max(b**2 - 4 * a * c, 0)), b)) / 2
    roots = [top / bottom for top, bottom in ((half, a), (c, half)) if bottom]
    accepted = [
        best,
        *(end for end in limits if misfit(end) <= most),
        *(root for root in roots if limits[0] <= root <= limits[1]),
    ]
    return min(accepted), max(accepted)
