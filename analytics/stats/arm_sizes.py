"""How many people an experiment needs, and how to split them. Plain Python, for a web request.

Everything here is the normal approximation, as in `analytics.stats.planning`. It is for the
weakest pair of arms whose shares differ, at a level that is divided among all pairs.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist

from analytics.stats.planning import WIDEST_MARGIN, Asking, find_error
from analytics.stats.rates import find_critical_value

_NORMAL = NormalDist()
_SMALLEST_PERCENT = 5


@dataclass(frozen=True)
class AssumedArm:
    """`share` is of those who would admit to the trait under this design."""

    design: Asking
    share: float


def find_total(arms: Sequence[AssumedArm], split: Sequence[float], power: float = 0.8) -> int:
    """The fewest people in all who give that `power`. `split` is in proportion to arms' sizes."""
    return math.ceil(round(_find_exact_total(arms, split, power), 9))


def find_experiment_power(arms: Sequence[AssumedArm], split: Sequence[float], total: int) -> float:
    critical, root = _find_critical(arms), math.sqrt(total)
    return min(
        sum(_NORMAL.cdf((sign * gap * root - critical * null) / spread) for sign in (1, -1))
        for gap, null, spread in _list_pairs(arms, split)
    )


def find_widest_margin(arms: Sequence[AssumedArm], split: Sequence[float], total: int) -> float:
    """Half the width of the widest 95% interval to expect for a difference."""
    each = [
        _find_variance(arm.share, arm.design) * sum(split) / part
        for arm, part in zip(arms, split, strict=True)
    ]
    margin = find_critical_value(0.95) * math.sqrt(sum(sorted(each)[-2:]) / total)
    return min(margin, 2 * WIDEST_MARGIN)  # A difference lies between -100 and 100 points.


def find_best_split(arms: Sequence[AssumedArm], power: float = 0.8) -> tuple[int, ...]:
    """The weights that need the fewest people: percentages, or all 1 if an even split is best."""
    best = (_SMALLEST_PERCENT,) * len(arms)
    while sum(best) < 100:  # Each further point goes where it most helps the hardest pairs.
        tries = [(*best[:i], best[i] + 1, *best[i + 1 :]) for i in range(len(arms))]
        # A high power stands in for the maximum, which no one point lowers if two pairs tie.
        best = min(tries, key=lambda split: sum(t**16 for t in _list_totals(arms, split, power)))
    even = (1,) * len(arms)
    # A gain that is smaller than the approximation's error is no reason for unequal arms.
    worthwhile = _find_exact_total(arms, best, power) < 0.99 * _find_exact_total(arms, even, power)
    return best if worthwhile else even


def _find_exact_total(arms: Sequence[AssumedArm], split: Sequence[float], power: float) -> float:
    return max(_list_totals(arms, split, power))


def _list_totals(arms: Sequence[AssumedArm], split: Sequence[float], power: float) -> list[float]:
    """For each pair of arms, the people in all who would give it that `power`."""
    critical, beyond = _find_critical(arms), _NORMAL.inv_cdf(power)
    return [
        ((critical * null + beyond * spread) / gap) ** 2
        for gap, null, spread in _list_pairs(arms, split)
    ]


def _find_critical(arms: Sequence[AssumedArm]) -> float:
    return find_critical_value(1 - 0.05 / math.comb(len(arms), 2))


def _list_pairs(
    arms: Sequence[AssumedArm], split: Sequence[float]
) -> Iterator[tuple[float, float, float]]:
    """Yield the gap between each pair of arms, with two standard deviations for a sample of one.

    The first is what the gap would have if the shares were equal, and the second is for the shares
    as they are given.
    """
    parts = [part / sum(split) for part in split]
    for pair in combinations(zip(arms, parts, strict=True), 2):
        (a, _), (b, _) = pair
        if a.share == b.share:
            continue
        middle = (a.share + b.share) / 2
        weight_a, weight_b = (part / _find_variance(middle, arm.design) for arm, part in pair)
        common = (weight_a * a.share + weight_b * b.share) / (weight_a + weight_b)
        null = sum(_find_variance(common, arm.design) / part for arm, part in pair)
        spread = sum(_find_variance(arm.share, arm.design) / part for arm, part in pair)
        yield abs(a.share - b.share), math.sqrt(null), math.sqrt(spread)


def _find_variance(share: float, design: Asking) -> float:
    return find_error(share, 1, design) ** 2
