"""Yeses among answers, counted exactly or with Gaussian noise. Nothing here needs SciPy."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from analytics.stats.rates import clip


class YesCount(NamedTuple):
    """`yes` of `n` answers. With noise, either can be fractional or negative.

    The two variances are those of the noise in the yeses and in the noes, which is independent.
    `people` is the exact size of the group that was asked, where that is known.
    """

    yes: float
    n: float
    yes_variance: float = 0
    no_variance: float = 0
    people: float = math.inf

    @classmethod
    def add_up(cls, counts: Iterable["YesCount"]) -> "YesCount":
        return cls(*map(sum, zip(cls(0, 0, people=0), *counts, strict=True)))

    def leave_out(self, part: "YesCount") -> "YesCount":
        """Undo `add_up` for one of its parts."""
        yes, n, yes_variance, no_variance, people = (a - b for a, b in zip(self, part, strict=True))
        people = people if self.people < math.inf else math.inf
        return YesCount(yes, n, max(yes_variance, 0), max(no_variance, 0), people)

    @property
    def noisy(self) -> bool:
        return self.yes_variance + self.no_variance > 0

    @property
    def answered(self) -> bool:
        """Whether the count gives an estimate. Noise can take a small `n` below 1."""
        return self.n >= 1

    def find_noise(self, rate: float) -> float:
        """Find the variance that noise brings to `yes` − rate × `n`."""
        return self.yes_variance * (1 - rate) ** 2 + self.no_variance * rate**2

    def find_variance(self, rate: float) -> float:
        """Find the variance of `yes` − rate × `n` from sampling and noise, at this true rate."""
        return clip(self.n, 1, self.people) * rate * (1 - rate) + self.find_noise(rate)

    def to_whole(self) -> tuple[int, int]:
        """Round to the nearest (yes, n) that people could have given, for showing."""
        if not self.noisy:
            return int(self.yes), int(self.n)
        n = round(min(self.n, self.people)) if self.answered else 0
        excess = (self.n - n) * self.yes_variance / (self.yes_variance + self.no_variance)
        return round(clip(self.yes - excess, 0, n)), n

    def to_effective(self, rate: float) -> tuple[float, float]:
        """Find the exact (yes, n) that would be as precise, if the true rate is near this one."""
        if not self.noisy:
            return self.yes, self.n
        n = min(self.n, self.people) ** 2 * rate * (1 - rate) / self.find_variance(rate)
        return n * clip(self.yes / self.n), n
