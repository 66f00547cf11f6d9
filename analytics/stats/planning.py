"""Forecast margins, power and sample sizes by the normal approximation.

Every function takes any design, `DIRECT` included, or a list. Web requests call these, so they
need no SciPy. A rehearsal refines them with the application's real intervals and tests.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import combinations
from statistics import NormalDist
from typing import NamedTuple

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.rates import find_critical_value, to_rate
from surveys.definition.mechanisms import Design, ItemList

POWER = 0.8
# An interval with this margin runs from 0 to 100%, and none can be wider.
WIDEST_MARGIN = 0.5
_NORMAL, _Z = NormalDist(), find_critical_value(CONFIDENCE)
_SMALLEST_PERCENT = 5

# Each of a list's harmless items is taken to apply to half of the people, independently.
Asking = Design | ItemList


def find_variance(share: float, design: Asking) -> float:
    """Find the variance that one answer brings to the estimate of this true share."""
    if not 0 <= share <= 1:
        raise ValueError(f"A share must be between 0 and 1, not {share:g}.")
    if isinstance(design, ItemList):  # Two means, each of half of the people, are subtracted.
        return design.items + 2 * share * (1 - share)
    rate = to_rate(share, design)
    return rate * (1 - rate) / design.truthful**2


def find_margin(share: float, n: int, design: Asking, noise: float = 0) -> float:
    """Find half the width of the interval to expect from `n` answers.

    `noise` is the standard deviation that noise on the totals brings to yes − rate × n.
    """
    variance = find_variance(share, design) / n
    if isinstance(design, Design):
        variance += (noise / n / design.truthful) ** 2
    return min(_Z * math.sqrt(variance), WIDEST_MARGIN)


def find_widest_share(design: Asking) -> float:
    """Find the true share with the widest margin. With unequal forced chances it is not 50%."""
    if isinstance(design, ItemList):
        return 0.5
    return min(max((0.5 - design.forced_yes) / design.truthful, 0), 1)


def find_widest_margin(n: int, design: Asking) -> float:
    return find_margin(find_widest_share(design), n, design)


def find_break_even(share: float, n: int, design: Asking) -> float:
    """Find the bias at which a direct question has about the same mean squared error."""
    return math.sqrt(max(find_variance(share, design) - share * (1 - share), 0) / n)


def find_sample_size(share: float, margin: float, design: Asking) -> int:
    """Find the fewest answers whose margin is at most `margin`."""
    return max(1, math.ceil(round(find_variance(share, design) * (_Z / margin) ** 2, 9)))


def find_bonferroni_value(tests: int) -> float:
    """Find the critical value of one test among so many, which share the 5% level equally."""
    return find_critical_value(1 - (1 - CONFIDENCE) / tests)


class AssumedArm(NamedTuple):
    """A group or arm in which this `share` would admit to the trait under this `design`."""

    design: Asking
    share: float


class Contrast(NamedTuple):
    """The `gap` between two shares, with the standard errors that one person in all would give it.

    `null_error` is the error if the shares were equal, and `error` that for the shares as they are.
    """

    gap: float
    null_error: float
    error: float

    @classmethod
    def between(cls, *sides: tuple[AssumedArm, float]) -> "Contrast":
        """Contrast two arms, each given with its part of the people."""
        (a, _), (b, _) = sides
        middle = (a.share + b.share) / 2
        weight_a, weight_b = (part / (find_variance(middle, x.design) or 1) for x, part in sides)
        common = (weight_a * a.share + weight_b * b.share) / (weight_a + weight_b)
        null = sum(find_variance(common, arm.design) / part for arm, part in sides)
        variance = sum(find_variance(arm.share, arm.design) / part for arm, part in sides)
        return cls(abs(a.share - b.share), math.sqrt(null), math.sqrt(variance))

    def find_power(self, people: int, critical: float) -> float:
        if not self.error:
            return float(self.gap > 0)
        seen = NormalDist(self.gap * math.sqrt(people), self.error)
        return 1 - seen.cdf(critical * self.null_error) + seen.cdf(-critical * self.null_error)

    def find_people(self, power: float, critical: float) -> float:
        return ((critical * self.null_error + _NORMAL.inv_cdf(power) * self.error) / self.gap) ** 2


def find_power(share_a: float, share_b: float, group_size: int, design: Asking) -> float:
    """Find the chance that a two-sided test tells apart two groups of `group_size` each."""
    contrast = Contrast.between((AssumedArm(design, share_a), 1), (AssumedArm(design, share_b), 1))
    return contrast.find_power(group_size, _Z)


def find_group_size(share_a: float, share_b: float, design: Asking) -> int:
    """Find the smallest size of each of two groups that reaches `POWER`. The shares must differ."""
    sizes = range(1, 2**62)
    return 1 + bisect_left(sizes, POWER, key=lambda n: find_power(share_a, share_b, n, design))


class ArmSplit:
    """An experiment's arms, with their sizes in proportion to `weights`.

    Its forecasts are for the weakest pair of arms whose shares differ, with Bonferroni's allowance
    for all the pairs.
    """

    def __init__(self, arms: Sequence[AssumedArm], weights: Sequence[int]) -> None:
        self.weights = tuple(weights)
        self.sides = [(arm, part / sum(weights)) for arm, part in zip(arms, weights, strict=True)]
        pairs = list(combinations(self.sides, 2))
        self.pairs = [Contrast.between(a, b) for a, b in pairs if a[0].share != b[0].share]
        self.critical = find_bonferroni_value(len(pairs))

    @classmethod
    def find_best(cls, arms: Sequence[AssumedArm], power: float = POWER) -> "ArmSplit":
        """Find the percentages that need the fewest people, or weights of 1 if those do as well."""
        best, even = cls(arms, [_SMALLEST_PERCENT] * len(arms)), cls(arms, [1] * len(arms))
        while sum(now := best.weights) < 100:  # Each point goes where it most helps the weak pairs.
            tries = (cls(arms, [*now[:i], now[i] + 1, *now[i + 1 :]]) for i in range(len(arms)))
            # A high power stands in for the maximum, which no one point lowers if two pairs tie.
            best = min(tries, key=lambda split: sum(t**16 for t in split._list_totals(power)))
        # A gain that is smaller than the approximation's error is no reason for unequal arms.
        worthwhile = max(best._list_totals(power)) < 0.99 * max(even._list_totals(power))
        return best if worthwhile else even

    def find_total(self, power: float = POWER) -> int:
        """Find the fewest people in all who give this power."""
        return math.ceil(round(max(self._list_totals(power)), 9))

    def _list_totals(self, power: float) -> list[float]:
        return [pair.find_people(power, self.critical) for pair in self.pairs]

    def find_power(self, total: int) -> float:
        return min(pair.find_power(total, self.critical) for pair in self.pairs)

    def find_margin(self, total: int) -> float:
        """Find half the width of the widest interval to expect for a difference."""
        each = sorted(find_variance(arm.share, arm.design) / part for arm, part in self.sides)
        # A difference lies between -100 and 100 points.
        return min(_Z * math.sqrt(sum(each[-2:]) / total), 2 * WIDEST_MARGIN)
