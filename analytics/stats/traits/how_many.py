"""How many of several traits people have, from how many yeses each of them reported.

Chance treats each question on its own, and nothing is assumed about how the traits go together.
If the questions share one design, the number of yeses depends only on the number of traits.
Otherwise it matters which traits they are, and whole patterns are fitted.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.likelihood import MISFIT_LEVEL, judge_counts
from analytics.stats.rates import Floats, clip, find_critical_value
from analytics.stats.results import TraitShare
from analytics.stats.shares.counts import find_misfit
from analytics.stats.traits.patterns import list_patterns, mix_patterns
from surveys.definition.mechanisms import Design

# A function that takes the shares, and gives an objective's slope and downward curvature.
Derivatives = Callable[[Floats], tuple[Floats, Floats]]
# The barrier keeps a share just above 0. Below this, it is 0.
NEGLIGIBLE = 1e-7
_MOST_STEPS = 500


@dataclass(frozen=True)
class HowMany:
    """`reports[k]` people reported k yeses, and `shares[k]` truly have k of the traits."""

    n: int
    reports: tuple[int, ...] = ()
    shares: tuple[TraitShare, ...] = ()
    at_least_one: TraitShare | None = None
    at_least_two: TraitShare | None = None
    warnings: tuple[str, ...] = ()


def estimate_from_patterns(counts: Floats, designs: Sequence[Design]) -> HowMany:
    """Estimate from `counts`, which has the people with each pattern of reports."""
    traits = list_patterns(len(designs)).sum(axis=1).astype(np.intp)
    if not counts.any() or len({(each.forced_yes, each.forced_no) for each in designs}) == 1:
        return estimate_how_many(np.bincount(traits, counts).astype(int).tolist(), designs[0])
    return _estimate(counts, mix_patterns(designs), traits, ())


def estimate_how_many(reports: Sequence[int], design: Design) -> HowMany:
    """Estimate from `reports[k]` people who reported k yeses, to questions with one design."""
    counts, n, traits = np.array(reports, float), int(sum(reports)), np.arange(len(reports))
    if n == 0:
        return HowMany(0, warnings=("too_little_data",))
    warnings = find_misfit(int(traits @ counts), n * (len(counts) - 1), design)
    return _estimate(counts, mix_reports(len(counts) - 1, design), traits, warnings)


def _estimate(
    counts: Floats, mixing: Floats, traits: NDArray[np.intp], warnings: tuple[str, ...]
) -> HowMany:
    """Estimate by constrained maximum likelihood, with profile-likelihood intervals.

    `traits` has the number of yeses in each cell, true or reported.
    """
    n, mixture = int(counts.sum()), Mixture(counts, mixing)
    drop = find_critical_value(CONFIDENCE) ** 2 / 2

    def estimate(cells: NDArray[np.bool_]) -> TraitShare:
        chosen = cells.astype(float)
        share = clip(float(chosen @ mixture.shares))
        low, high = 1 - mixture.find_highest(1 - chosen, drop), mixture.find_highest(chosen, drop)
        return TraitShare(share, (min(low, share), max(high, share)))

    shares = tuple(estimate(traits == number) for number in range(traits[-1] + 1))
    # This test is cautious, since only the shares that are held at 0 add a degree of freedom.
    fit = judge_counts(counts, mixture.rates)
    return HowMany(
        n=n,
        reports=tuple(map(int, np.bincount(traits, counts))),
        shares=shares,
        at_least_one=shares[0].turn(),
        at_least_two=estimate(traits >= 2),
        warnings=warnings or (("yeses_do_not_fit",) if fit.p_value < MISFIT_LEVEL else ()),
    )


def mix_reports(questions: int, design: Design) -> Floats:
    """Put in row k and column j the chance that a person with j traits reports k yeses."""
    has = np.array([design.forced_no, 1 - design.forced_no])
    lacks = np.array([1 - design.forced_yes, design.forced_yes])
    people = ([has] * traits + [lacks] * (questions - traits) for traits in range(questions + 1))
    return np.column_stack([reduce(np.convolve, answers) for answers in people])


class Mixture:
    """The likeliest hidden `shares`, and the `rates` that they expect in each counted cell.

    `mixing[k, j]` is the chance that someone in hidden class j is counted in cell k. The best
    shares are often 0, where EM crawls, so this uses the barrier method. Its objectives are
    self-concordant: a damped Newton step never leaves the allowed region, and needs no line search.
    The replication scripts repeat it without libraries.
    """

    def __init__(self, counts: Floats, mixing: Floats) -> None:
        self.counts, self.mixing = counts, mixing
        shares = np.full(mixing.shape[1], 1 / mixing.shape[1])
        for power in range(-math.ceil(math.log10(counts.sum())), 13):
            shares = _climb(shares, self._weigh_likelihood(10.0**power))
            if power == 2:
                self._inside = shares  # Within 0.01 per class of the best log-likelihood.
        shares = np.where(shares < NEGLIGIBLE, 0, shares)
        self.shares: Floats = shares / shares.sum()
        self.rates: Floats = mixing @ self.shares

    def find_highest(self, chosen: Floats, drop: float) -> float:
        """Find the most that the `chosen` shares can add up to, within `drop` of the best fit."""
        shares = self._inside
        for power in range(10):
            shares = _climb(shares, self._weigh_sum(10.0**power * chosen, drop))
        highest = float(chosen @ shares)
        return 1.0 if highest > 1 - NEGLIGIBLE else highest

    def _differentiate(self, shares: Floats) -> tuple[Floats, Floats]:
        # Subtracting 1 changes nothing while the shares add up to 1, and keeps more precision.
        relative = self.mixing / (self.mixing @ shares)[:, None] - 1
        return self.counts @ relative, (relative.T * self.counts) @ relative

    def _weigh_likelihood(self, weight: float) -> Derivatives:
        def differentiate(shares: Floats) -> tuple[Floats, Floats]:
            slope, curvature = self._differentiate(shares)
            return weight * slope, weight * curvature

        return differentiate

    def _weigh_sum(self, weights: Floats, drop: float) -> Derivatives:
        """Weigh a sum of shares, with a second barrier where the fit has fallen by `drop`."""

        def differentiate(shares: Floats) -> tuple[Floats, Floats]:
            slack = drop + self.counts @ np.log(self.mixing @ shares / self.rates)
            slope, curvature = (part / slack for part in self._differentiate(shares))
            return weights + slope, curvature + np.outer(slope, slope)

        return differentiate


def _climb(shares: Floats, differentiate: Derivatives) -> Floats:
    """Maximize an objective plus the shares' logarithms. A step is in proportion to each share."""
    size = len(shares)
    system = np.zeros((size + 1, size + 1))
    for _ in range(_MOST_STEPS):
        slope, curvature = differentiate(shares)
        slope = slope * shares + 1
        system[:size, :size] = curvature * np.outer(shares, shares) + np.eye(size)
        system[size, :size] = system[:size, size] = shares
        step = np.linalg.solve(system, np.append(slope, 0))[:size]
        decrement = math.sqrt(abs(step @ system[:size, :size] @ step))
        shares = shares * (1 + step / (1 + decrement))
        shares /= shares.sum()
        if decrement < 0.1:
            return shares
    raise ArithmeticError("The shares did not converge.")
