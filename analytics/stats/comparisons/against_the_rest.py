"""Whether one group differs from everyone else.

If the true shares are equal, so are the rates of yes reports, whatever the coins. So Fisher's exact
test of the reports applies. It stays right for small groups at the tiny p-values that hundreds of
tests call for, where the chi-squared approximation does not. Noise is added to its distribution.
"""

import math

import numpy as np
from scipy.special import gammaln, ndtr

from analytics.stats.rates import clip
from analytics.stats.shares.scores import ScoreCounts
from analytics.stats.yes_count import YesCount


def compare_with_rest(own: YesCount, rest: YesCount) -> float:
    """Find the two-sided p-value of Fisher's test, as twice the smaller tail."""
    if not (own.answered and rest.answered):
        return 1.0
    (yes, n), (_, rest_n) = own.to_whole(), rest.to_whole()
    all_n, rate = n + rest_n, (own.yes + rest.yes) / (own.n + rest.n)
    all_yes = round(all_n * clip(rate))
    expected = n * all_yes / all_n
    # By Hoeffding's bound, counts beyond this distance have no chance worth adding.
    distance = 5 * math.sqrt(n) + 10
    first = max(0, n - (all_n - all_yes), math.floor(min(yes, expected) - distance))
    last = min(n, all_yes, math.ceil(max(yes, expected) + distance))
    counts = np.arange(first, last + 1)
    cells = np.array([counts, n - counts, all_yes - counts, all_n - all_yes - n + counts])
    logs = -gammaln(cells + 1).sum(axis=0)
    chances = np.exp(logs - logs.max())
    if own.noisy:
        noise = math.sqrt(find_noise_of_gap(own, rest, rate))
        # Noise that overshoots must not make a group clearer than if all its people had agreed.
        gap = clip(own.yes - rate * own.n, -clip(rate) * n, (1 - clip(rate)) * n)
        gaps = gap - (counts - expected)
        # Half a count more in each tail makes this Fisher's own test as the noise shrinks.
        tail = min(chances @ ndtr((0.5 + side * gaps) / noise) for side in (1, -1))
    else:
        tail = min(chances[counts <= yes].sum(), chances[counts >= yes].sum())
    return min(1.0, float(2 * tail / chances.sum()))


def compare_scores(own: ScoreCounts, rest: ScoreCounts) -> float:
    """Run the same test on the counts of one question that would be as precise as the score."""
    if not (own.answered and rest.answered):
        return 1.0
    rate = (own.n * own.share + rest.n * rest.share) / (own.n + rest.n)
    return compare_with_rest(own.to_count(rate), rest.to_count(rate))


def find_noise_of_gap(own: YesCount, rest: YesCount, rate: float) -> float:
    """Find the variance that noise brings to a group's yeses less those expected of it."""
    part = own.n / (own.n + rest.n)
    return (1 - part) ** 2 * own.find_noise(rate) + part**2 * rest.find_noise(rate)
