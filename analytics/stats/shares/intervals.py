"""The intervals of one share: exact, valid at any time, and at an effective sample size."""

import math

import numpy as np
from scipy.special import betainc, betaincinv, expit

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.likelihood import (
    Numbers,
    chance_of_at_most,
    find_confidence_sequence,
    log_likelihood,
)
from analytics.stats.rates import (
    Interval,
    clip,
    clip_rate,
    find_edge,
    mirror,
    to_rate,
    to_share,
    to_share_interval,
)
from surveys.definition.mechanisms import Design


def find_exact_interval(
    yes: int, n: int, design: Design, confidence: float = CONFIDENCE
) -> Interval:
    """Find Feldman and Cousins' interval: the shares that an exact likelihood-ratio test keeps."""
    alpha = 1 - confidence
    lowest = 1 - _find_highest_rate(n - yes, n, mirror(design), alpha)
    return to_share_interval((lowest, _find_highest_rate(yes, n, design, alpha)), design)


def _find_highest_rate(yes: int, n: int, design: Design, alpha: float) -> float:
    """Find the highest rate that the test accepts.

    As the rate rises, the counts above `yes` come to outrank it one by one. That cuts the rates
    into pieces, and in each the outranking counts are `yes + 1` to some `last`. Their chance has
    a single peak, so a piece holds an accepted rate only if one of its ends is accepted.
    """
    low, high = design.forced_yes, 1 - design.forced_no
    if yes >= n * high:
        return high

    # By Hoeffding's bound, counts beyond this distance have no chance worth adding.
    distance = math.ceil(4 * math.sqrt(n * math.log(2 / alpha) / 2)) + 10
    first = max(yes, math.floor(n * low))
    counts = np.arange(first + 1, min(n, first + distance) + 1)
    best = log_likelihood(counts, n, np.clip(counts / n, low, high))
    fitted = clip_rate(yes / n, design)
    own_best = log_likelihood(yes, n, fitted)
    breaks = np.clip(expit((best - own_best) / (counts - yes)), fitted, high)
    starts, ends = np.append(fitted, breaks), np.append(breaks, high)
    lasts = np.append(counts - 1, n)

    def accepts(last: Numbers, rate: Numbers) -> np.ndarray:
        return chance_of_at_most(last, n, rate) - chance_of_at_most(yes, n, rate) < 1 - alpha

    # Only the pieces between two cheap bounds need the costly sums: the test accepts every rate
    # below the one-sided exact bound, and none past Chernoff's.
    sure = int(np.searchsorted(ends, min(high, float(betaincinv(yes + 1, n - yes, 1 - alpha)))))
    possible = log_likelihood(yes, n, starts) - own_best >= math.log(alpha / 2)
    doubtful = sure + np.flatnonzero(possible[sure:])
    accepted = accepts(lasts[doubtful], np.stack([starts[doubtful], ends[doubtful]])).any(axis=0)
    piece = doubtful[accepted].max(initial=sure)
    last = int(lasts[piece])

    def accepts_in_piece(rate: float) -> bool:
        """Do as `accepts` does, without the cost of arrays."""
        up_to_last = betainc(n - last, last + 1, 1 - rate) if last < n else 1.0
        return bool(up_to_last - betainc(n - yes, yes + 1, 1 - rate) < 1 - alpha)

    return find_edge(accepts_in_piece, float(starts[piece]), float(ends[piece]))


def find_anytime_interval(
    yes: int, n: int, design: Design, confidence: float = CONFIDENCE
) -> Interval:
    """Find the confidence sequence of a count, which holds however often it is looked at."""
    forced, truthful = design.forced_yes, design.truthful

    def evaluate(share: float) -> float:
        # Plain arithmetic takes a tenth of the time that NumPy needs for one number.
        if not 0 < (rate := forced + truthful * share) < 1:
            return 0 if yes == n * rate else -math.inf
        return yes * math.log(rate) + (n - yes) * math.log1p(-rate)

    return find_confidence_sequence(evaluate, clip(to_share(yes / n, design)), confidence)


def find_effective_interval(
    share: float, effective_n: float, design: Design, confidence: float
) -> Interval:
    """Find Clopper and Pearson's interval at the effective sample size (Korn and Graubard).

    Starting from the clipped share keeps the interval from shrinking to nothing at 0 or 1.
    """
    yes = effective_n * clip(to_rate(clip(share), design))
    no, tail = effective_n - yes, (1 - confidence) / 2
    low = betaincinv(yes, no + 1, tail) if yes > 0 else 0.0
    high = betaincinv(yes + 1, no, 1 - tail) if no > 0 else 1.0
    return to_share_interval((float(low), float(high)), design)
