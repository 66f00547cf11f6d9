"""What the application's intervals, and its test for standing out, would make of a group.

Web requests use the normal approximation in `stats/planning.py`. That is too rough for the small
groups of a rehearsal, so these forecasts call the real methods on likely counts.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from statistics import NormalDist, fmean

import numpy as np

from analytics.stats.comparisons.against_the_rest import compare_with_rest, find_noise_of_gap
from analytics.stats.evidence import CONFIDENCE, counts_as_evidence
from analytics.stats.likelihood import chance_of_at_most
from analytics.stats.planning import POWER, find_bonferroni_value, find_variance
from analytics.stats.rates import Interval, clip, find_critical_value, mirror, to_rate
from analytics.stats.shares.intervals import find_exact_interval
from analytics.stats.shares.noisy_totals import find_noisy_interval
from analytics.stats.shares.scores import ScoreCounts
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import Design, ItemList

_DRAWS = 300
_NORMAL = NormalDist()


@lru_cache(1000)
def expect_interval(share: float, group: YesCount, design: Design) -> Interval:
    """Find the average interval's ends. Near 0% or 100%, the usual formula is far too wide."""
    n, rate = int(group.n), to_rate(share, design)
    if group.noisy:
        random = np.random.default_rng(0)
        said = random.binomial(n, rate, _DRAWS)
        yes = random.normal(said, math.sqrt(group.yes_variance))
        no = random.normal(n - said, math.sqrt(group.no_variance))
        drawn = (group._replace(yes=a, n=a + b) for a, b in zip(yes, no, strict=True))
        intervals = [find_noisy_interval(count, design) for count in drawn if count.answered]
    else:
        counts = _list_likely_counts(n, rate, 9)
        exact = {yes: find_exact_interval(yes, n, design) for yes in set(counts)}
        intervals = [exact[yes] for yes in counts]
    return fmean(low for low, _ in intervals), fmean(high for _, high in intervals)


@lru_cache(1000)
def find_visible_gap(
    share: float, group: YesCount, rest: YesCount, design: Design, tests: int
) -> float | None:
    """Find the least gap to the `rest` at which a group stands out, or None if no gap is enough.

    The gap is upwards, or downwards from a share above 50%. If it is the only real difference among
    so many `tests`, the adjustment multiplies its p-value by their number.
    """
    if share > 0.5:
        group, rest = (
            each._replace(yes_variance=each.no_variance, no_variance=each.yes_variance)
            for each in (group, rest)
        )
        return find_visible_gap(1 - share, group, rest, mirror(design), tests)
    n, usual = int(group.n), to_rate(share, design)
    noise = find_noise_of_gap(group, rest, usual) * (1 + n / rest.n) ** 2

    def find_least_yes(rest_yes: int) -> int:
        def stands_out(yes: int) -> bool:
            p_value = compare_with_rest(group._replace(yes=yes), rest._replace(yes=rest_yes))
            return yes * rest.n > rest_yes * n and counts_as_evidence(tests * p_value)

        return bisect_left(range(n + 1), True, key=stands_out)

    needed = [find_least_yes(yes) for yes in _list_likely_counts(int(rest.n), usual, 5)]

    def find_chance_to_reach(yes: int, rate: float) -> float:
        if yes > n:
            return 0
        if not noise:
            return float(1 - chance_of_at_most(yes - 1, n, rate))
        return 1 - NormalDist(n * rate, math.sqrt(n * rate * (1 - rate) + noise)).cdf(yes - 0.5)

    def find_power(gap: float) -> float:
        rate = min(1, to_rate(share + gap, design))
        return fmean(find_chance_to_reach(yes, rate) for yes in needed)

    return _find_least_gap(share, find_power)


def _list_likely_counts(n: int, rate: float, slices: int) -> list[int]:
    """Cut a binomial distribution into equally likely slices, and list their middle counts."""

    def find_chance(yes: int) -> float:
        return float(chance_of_at_most(yes, n, rate))

    return [bisect_left(range(n), (each + 0.5) / slices, key=find_chance) for each in range(slices)]


def _find_least_gap(share: float, find_power: Callable[[float], float]) -> float | None:
    """Find the smallest gap, in whole points, that reaches `POWER` and stays within 0 to 100%."""
    room = int(round(100 * max(share, 1 - share), 6))
    points = 1 + bisect_left(range(1, room + 1), POWER, key=lambda each: find_power(each / 100))
    return points / 100 if points <= room else None


def expect_list_interval(share: float, n: float, design: ItemList) -> Interval:
    """Find the average interval's ends. A list's interval is centred on its clipped estimate."""
    spread = NormalDist(share, math.sqrt(find_variance(share, design) / n))
    margin = find_critical_value(CONFIDENCE) * spread.stdev
    estimates = [clip(spread.inv_cdf((each + 0.5) / _DRAWS)) for each in range(_DRAWS)]
    return fmean(clip(e - margin) for e in estimates), fmean(clip(e + margin) for e in estimates)


def find_list_gap(
    share: float, n: float, rest: float, design: ItemList, tests: int
) -> float | None:
    error = math.sqrt(find_variance(share, design) * (1 / n + 1 / rest))
    critical = find_bonferroni_value(tests)
    return _find_least_gap(share, lambda gap: _NORMAL.cdf(gap / error - critical))


def find_score_gap(share: float, own: ScoreCounts, rest: ScoreCounts, tests: int) -> float | None:
    sign = 1 if share <= 0.5 else -1
    return _find_least_gap(
        share, lambda gap: find_score_power(own, rest, share, share + sign * gap, tests)
    )


def find_score_power(
    own: ScoreCounts, rest: ScoreCounts, usual: float, odd: float, tests: int
) -> float:
    """Find the chance that a group with the share `odd` stands out among so many `tests`."""
    common = (own.n * odd + rest.n * usual) / (own.n + rest.n)
    error = math.sqrt(own.find_variance(common) + rest.find_variance(common))
    # Fisher's test asks for about half a person more than a normal curve does.
    step = max(0.5 / own.n, own.half_step if len(own.counts) == 1 else 0)
    spread = math.sqrt(own.find_variance(odd) + rest.find_variance(usual))
    return _NORMAL.cdf((abs(odd - usual) - find_bonferroni_value(tests) * error - step) / spread)
