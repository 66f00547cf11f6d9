"""A score: the mean of several questions' shares, among the same people.

Coins and noise are independent between questions, so they average away. People are not: at worst
each gives the same answer throughout, and the score varies as one question does, by s(1 − s)/n.
Only rows can show that it varies less.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.rates import Interval, clip, to_rate, to_share
from analytics.stats.shares.noisy_totals import solve_fieller
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import Design

Shares = TypeVar("Shares", float, NDArray[np.float64])
# Imagined people keep a few rows from seeming certain. Half say yes to everything, and half no.
_IMAGINED = 6
# An exact direct share has no variance at 0 or 1, so the search stops just short of them.
_LIMITS = 1e-12, 1 - 1e-12


@dataclass(frozen=True)
class ScoreCounts:
    """A score's count and design for each question. `spread` is 1 if people vary the most."""

    counts: Sequence[YesCount]
    designs: Sequence[Design]
    spread: float = 1

    @classmethod
    def add_up(cls, parts: Sequence["ScoreCounts"]) -> "ScoreCounts":
        by_question = zip(*(part.counts for part in parts), strict=True)
        return cls(list(map(YesCount.add_up, by_question)), parts[0].designs)

    def leave_out(self, part: "ScoreCounts") -> "ScoreCounts":
        return replace(self, counts=list(map(YesCount.leave_out, self.counts, part.counts)))

    @property
    def answered(self) -> bool:
        return all(count.answered for count in self.counts)

    @cached_property
    def n(self) -> float:
        """The number of answers to the question that the fewest people answered."""
        return min(clip(count.n, 1, count.people) for count in self.counts)

    @cached_property
    def share(self) -> float:
        """The unbiased estimate, which coins and noise can carry outside 0 to 1."""
        return self._average((count.yes, count.n) for count in self.counts)

    def _average(self, counts: Iterable[tuple[float, float]]) -> float:
        return fmean(map(to_share, (yes / n for yes, n in counts), self.designs))

    def find_chance_variance(self, share: float) -> float:
        """Find the variance that coins and noise bring to the score, if this is its true value."""
        return math.fsum(
            (count.n * _find_coin_variance(share, design) + count.find_noise(rate))
            / (len(self.counts) * count.n * design.truthful) ** 2
            for count, design in zip(self.counts, self.designs, strict=True)
            for rate in [to_rate(share, design)]
        )

    def find_variance(self, share: float) -> float:
        return self.spread * share * (1 - share) / self.n + self.find_chance_variance(share)

    def estimate(self) -> tuple[float, Interval]:
        """Estimate the score, with a Wilson-type interval that uses each true value's own error.

        Only the mean is held between 0 and 1. Holding each private question there first would
        raise every small group's score of something rare.
        """
        at_0, at_half, at_1 = map(self.find_variance, (0, 0.5, 1))
        square = 2 * (at_0 + at_1) - 4 * at_half
        variance = at_0, at_1 - at_0 - square, square
        low, _ = solve_fieller(self.share - self.half_step, 1, variance, _LIMITS, CONFIDENCE)
        _, high = solve_fieller(self.share + self.half_step, 1, variance, _LIMITS, CONFIDENCE)
        interval = round(low, 10), round(high, 10)
        return clip(self._average(count.to_whole() for count in self.counts), *interval), interval

    @property
    def half_step(self) -> float:
        """The correction for continuity, since counts without noise move in steps."""
        if self.counts[0].noisy:
            return 0
        truthful = min(design.truthful for design in self.designs)
        return (self.spread if truthful == 1 else 1 / len(self.counts) / truthful) / (2 * self.n)

    def to_count(self, rate: float) -> YesCount:
        """Find a direct question's count that is as precise, for a true score near `rate`."""
        n = max(round(self.n / self.spread), 1)
        # The count is fractional. At least half a person's noise keeps it from being rounded.
        noise = max(n**2 * self.find_chance_variance(clip(rate)), 0.25)
        each_side = noise / ((1 - rate) ** 2 + rate**2)
        return YesCount(n * self.share, n, each_side, each_side)


def measure_spreads(
    reports: NDArray[np.bool_],
    people: NDArray[np.int64],
    designs: Sequence[Design],
    groupings: Iterable[tuple[NDArray[np.uint8], int]],
) -> list[list[float]]:
    """Measure each group's `spread`, from rows with a report to each of the score's questions.

    A grouping gives each row's group, and the number of groups. A group without rows gets the
    worst case. No group gets less than unrelated questions would give it.
    """
    own = np.zeros(len(reports))
    for column, design in zip(reports.T, designs, strict=True):
        own += (column - design.forced_yes) / design.truthful / len(designs)
    spreads = []
    for groups, size in groupings:
        n, total, squares = (np.bincount(groups, people * own**power, size) for power in range(3))
        mean = total / np.maximum(n, 1)
        share = mean.clip(0, 1)
        coins = sum(_find_coin_variance(share, d) / d.truthful**2 for d in designs)
        freedom = np.maximum(n - 1, 0)
        seen = squares - total * mean - freedom * coins / len(designs) ** 2
        worst = freedom * share * (1 - share)
        spread = (seen + _IMAGINED / 4) / (worst + _IMAGINED / 4)
        spreads.append(spread.clip(1 / len(designs), 1).tolist())
    return spreads


def _find_coin_variance(share: Shares, design: Design) -> Shares:
    """Find a report's variance given its true answer, averaged over people with this share."""
    yes, no = design.forced_yes, design.forced_no
    return (1 - share) * yes * (1 - yes) + share * no * (1 - no)
