"""Blair and Imai's (2012) test of whether the sensitive statement changed the other answers.

If it did not, it can only add 0 or 1 to a count. The halves then give the share of people with each
count of the other statements, with and without the trait, and none of these can be negative. Each
of the two sets is tested against that, and Bonferroni's rule joins them. No moments are selected.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np
from scipy.special import chdtrc

from analytics.stats.rates import Floats
from analytics.stats.results import DesignEffectTest

# The test rests on a normal approximation. With five people a half, it erred in 8% of surveys.
FEWEST_IN_HALF = 20
# With more items than this, the mixture's weights take many seconds to integrate.
MOST_TESTED_ITEMS = 7
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(12)


@dataclass(frozen=True)
class Half:
    """The answers to one of the two lists.

    For each count from 0, it has the people who gave it, the sum of their weights, and the sum of
    their squared weights.
    """

    people: Floats
    mass: Floats
    squares: Floats

    @cached_property
    def n(self) -> int:
        return int(self.people.sum())

    @property
    def effective_n(self) -> float:
        """Kish's size of an unweighted sample that is about as precise."""
        return float(self.mass.sum() ** 2 / self.squares.sum())

    def average(self, values: Floats) -> tuple[Floats, Floats]:
        """Find the means of some figures, which have a row for each count, and their covariance."""
        means = self.mass @ values / self.mass.sum()
        deviations = (values - means) / self.mass.sum()
        return means, (deviations.T * self.squares) @ deviations


def judge_design_effect(short: Half, long: Half) -> DesignEffectTest | None:
    items = len(short.people) - 1
    if min(short.effective_n, long.effective_n) < FEWEST_IN_HALF or items > MOST_TESTED_ITEMS:
        return None
    # Column j says whether a count is at most j.
    at_most = np.triu(np.ones((items + 2, items + 1)))
    in_short, short_covariance = short.average(at_most[:-1, :-1])
    in_long, long_covariance = long.average(at_most)
    # This keeps the covariance invertible where nobody gave some count.
    ridge = np.eye(items) / (100 * short.effective_n * long.effective_n)
    tests = [
        _judge_signs(
            sign * (in_short - in_long[own]), short_covariance + long_covariance[own, own], ridge
        )
        for sign, own in ((1, slice(None, -1)), (-1, slice(1, None)))
    ]
    p_value, statistic, tested = min(tests)
    return DesignEffectTest(statistic, tested, min(1.0, 2 * p_value))


def _judge_signs(shares: Floats, covariance: Floats, ridge: Floats) -> tuple[float, float, int]:
    """Run Kudô's test that no share is negative. Return its p-value, statistic and size.

    The statistic is the distance to the nearest shares that are all 0 or more. Its distribution is
    a mixture of chi-squared ones, weighted by the chance that each set of shares is held at 0.
    """
    tested = np.flatnonzero((np.diag(covariance) > 1e-20) | (shares < -1e-12))
    shares, covariance = shares[tested], (covariance + ridge)[np.ix_(tested, tested)]
    if not (shares < -1e-12).any():
        return 1.0, 0.0, len(tested)
    precision, statistic, weights = np.linalg.inv(covariance), 0.0, np.zeros(len(tested) + 1)
    for held in map(np.array, product((True, False), repeat=len(tested))):
        inner = np.linalg.inv(covariance[np.ix_(held, held)])
        rest = np.linalg.inv(precision[np.ix_(~held, ~held)])
        weights[held.sum()] += _find_orthant_chance(inner) * _find_orthant_chance(rest)
        if ((pulls := inner @ shares[held]) <= 0).all():
            statistic = max(statistic, float(pulls @ shares[held]))
    tails = chdtrc(np.arange(1, len(weights)), statistic)
    return float(weights[1:] @ tails), statistic, len(tested)


def _find_orthant_chance(covariance: Floats) -> Floats:
    """Find the chance that centred normal variables are all positive, for a stack of covariances.

    Plackett's formula integrates it from independence, by recursion on two fewer variables.
    """
    size = covariance.shape[-1]
    scales = np.sqrt(np.diagonal(covariance, axis1=-2, axis2=-1))
    correlation = covariance / scales[..., :, None] / scales[..., None, :]
    chance = np.full(covariance.shape[:-2], 0.5**size)
    for pair in map(list, combinations(range(size), 2)):
        rest = [each for each in range(size) if each not in pair]
        given = np.full((), 0.5 ** len(rest))
        if len(rest) > 1:
            # The substitution t = sin u puts more nodes where the correlations are strongest.
            angles = (_NODES + 1) * math.pi / 4
            along = np.sin(angles)[:, None, None]
            path = along * correlation[..., None, :, :] + (1 - along) * np.eye(size)
            cross, own = path[..., pair, :][..., rest], path[..., pair, :][..., pair]
            left = path[..., rest, :][..., rest] - cross.mT @ np.linalg.solve(own, cross)
            density = _NODE_WEIGHTS * np.cos(angles) / np.sqrt(1 - own[..., 0, 1] ** 2)
            given = (density * _find_orthant_chance(left)).sum(-1) / density.sum(-1)
        chance += np.arcsin(correlation[..., pair[0], pair[1]]) / (2 * math.pi) * given
    return chance
