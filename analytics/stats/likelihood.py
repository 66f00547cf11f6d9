"""The likelihood of one share, when each report has the chance `base + gain × share`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analytics.stats.numerics.binomial import Floats
from analytics.stats.numerics.search import find_edge
from analytics.stats.rates import Interval, find_critical_value
from analytics.stats.results import FamilyTest
from analytics.stats.shares.intervals import NEGLIGIBLE_LOG_LIKELIHOOD, NODE_WEIGHTS, NODES
from analytics.stats.shares.rows import RandomizedRows
from analytics.stats.significance import judge_gain

_IMPOSSIBLE = 1e-100  # In place of a chance of 0, which has no logarithm.
EDGE_STEPS = 34


@dataclass(frozen=True)
class ShareLikelihood:
    """Each report counts `mass` times. The logarithm is concave, so it has a single peak."""

    base: Floats
    gain: Floats
    mass: Floats

    def evaluate(self, share: float) -> float:
        return float(self.mass @ np.log(self._find_chances(share)))

    def find_scores(self, share: float) -> Floats:
        return self.gain / self._find_chances(share)

    def _find_chances(self, share: float) -> Floats:
        return np.maximum(self.base + self.gain * share, _IMPOSSIBLE)

    @cached_property
    def estimate(self) -> float:
        """The likeliest share from 0 to 1, by Newton's steps within a shrinking bracket."""
        if self.mass @ self.find_scores(0) <= 0:
            return 0.0
        if self.mass @ self.find_scores(1) >= 0:
            return 1.0
        low, share, high = 0.0, 0.5, 1.0
        for _ in range(100):
            scores = self.find_scores(share)
            step = float(self.mass @ scores / (self.mass @ scores**2))
            if abs(step) < 1e-13:
                break
            low, high = (share, high) if step > 0 else (low, share)
            share = share + step if low < share + step < high else (low + high) / 2
        return share

    @cached_property
    def peak(self) -> float:
        return self.evaluate(self.estimate)

    def find_interval(self, confidence: float) -> Interval:
        """The shares that the likelihood-ratio test accepts."""
        return self._find_shares_above(-(find_critical_value(confidence) ** 2) / 2)

    def find_anytime_interval(self, confidence: float) -> Interval:
        """The confidence sequence of `shares/intervals.py`, for any mix of designs."""
        start, end = self._find_shares_above(NEGLIGIBLE_LOG_LIKELIHOOD)
        half = (end - start) / 2
        heights = np.array([self.evaluate(start + half * (node + 1)) for node in NODES])
        area = half * NODE_WEIGHTS @ np.exp(heights - self.peak)
        return self._find_shares_above(math.log((1 - confidence) * area))

    def _find_shares_above(self, level: float) -> Interval:
        def holds(share: float) -> bool:
            return self.evaluate(share) - self.peak >= level

        low, high = (find_edge(holds, self.estimate, end, EDGE_STEPS) for end in (0.0, 1.0))
        return low, high


def find_chances_of_reports(rows: RandomizedRows) -> tuple[Floats, Floats]:
    """The `base` and `gain` of the report that each row sent."""
    return (
        np.where(rows.reports, rows.forced_yes, 1 - rows.forced_yes),
        np.where(rows.reports, rows.truthful, -rows.truthful),
    )


def build_likelihood(rows: RandomizedRows) -> ShareLikelihood:
    """Weights are scaled down until the likelihood is no sharper than its variance allows."""
    base, gain = find_chances_of_reports(rows)
    # A complex number lets NumPy find the distinct pairs with one quick sort.
    distinct, codes = np.unique(base + 1j * gain, return_inverse=True)
    mass = np.asarray(np.bincount(codes, rows.mass), dtype=float)
    likelihood = ShareLikelihood(distinct.real.copy(), distinct.imag.copy(), mass)
    if rows.weights is None:
        return likelihood
    effect = find_design_effect(likelihood.find_scores(likelihood.estimate)[codes, None], rows)
    return ShareLikelihood(likelihood.base, likelihood.gain, mass / effect)


def find_design_effect(scores: Floats, rows: RandomizedRows) -> float:
    """Find the most by which the weights multiply the variance of any figure.

    `scores` has a column for each parameter. This is Rao and Scott's ratio of the sandwich variance
    to the model's. That ratio alone would trust a rare answer that happened to get small weights,
    so the result is never below Kish's design effect.
    """
    if rows.weights is None:
        return 1.0
    information = (scores.T * rows.mass) @ scores
    spread = (scores.T * (rows.mass * rows.scaled_weights)) @ scores
    ratios = np.linalg.eigvals(np.linalg.pinv(information, 1e-10, hermitian=True) @ spread)
    return max(float(ratios.real.max()), rows.kish_effect)


def judge_equality(likelihoods: Sequence[ShareLikelihood]) -> FamilyTest:
    """Test whether independent samples have one share."""
    together = ShareLikelihood(
        np.concatenate([each.base for each in likelihoods]),
        np.concatenate([each.gain for each in likelihoods]),
        np.concatenate([each.mass for each in likelihoods]),
    )
    return judge_gain(sum(each.peak for each in likelihoods) - together.peak, len(likelihoods) - 1)
