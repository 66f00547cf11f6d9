"""The likelihood of one share, and the tests and intervals that come from likelihood ratios."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainc, chdtrc, rel_entr, xlog1py, xlogy

from analytics.stats.rates import Floats, Interval, find_critical_value, find_edge
from analytics.stats.results import FamilyTest
from surveys.definition.mechanisms import Design

Numbers = float | NDArray[Any]
# A log-likelihood with a single peak, as a function of one share.
Curve = Callable[[float], float]

# If a cell expects fewer reports than this, the chi-squared distribution is only a rough guide.
FEW_REPORTS = 5
# Below this p-value, a warning says that the reports do not fit their design or model.
MISFIT_LEVEL = 0.01
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(64)
# A likelihood that is this far below its peak, in logarithms, adds nothing to an integral.
_NEGLIGIBLE = 36.0
_IMPOSSIBLE = 1e-100  # This stands in for a chance of 0, which has no logarithm.


def log_likelihood(yes: Numbers, n: Numbers, rate: Numbers) -> Floats:
    """Compute the binomial log-likelihood without its coefficient, which cancels in any ratio."""
    return np.asarray(xlogy(yes, rate) + xlog1py(n - yes, -rate))


def chance_of_at_most(yes: Numbers, n: float, rate: Numbers) -> Floats:
    """Compute the binomial distribution function. Weighted counts need not be whole."""
    return np.where(np.less(yes, n), betainc(np.maximum(n - yes, 1e-9), yes + 1, 1 - rate), 1.0)


def judge_gain(gain: float, degrees_of_freedom: int) -> FamilyTest:
    """Test a model against a special case of it, from the log-likelihood that it gains (Wilks)."""
    statistic = 2 * float(gain) if gain > 1e-9 else 0.0  # A smaller gain is only rounding.
    p_value = float(chdtrc(degrees_of_freedom, statistic))
    return FamilyTest(statistic, int(degrees_of_freedom), p_value)


def judge_counts(counts: ArrayLike, chances: ArrayLike) -> FamilyTest:
    """Test whether counts are in proportion to their chances, by the G-test."""
    seen = np.asarray(counts, dtype=float)
    return judge_gain(rel_entr(seen, seen.sum() * np.asarray(chances)).sum(), len(seen) - 1)


def solve_if_concave(information: Floats, slope: Floats) -> Floats | None:
    """Find Newton's step, or return None where it would not lead uphill."""
    try:
        np.linalg.cholesky(information)
        return np.asarray(np.linalg.solve(information, slope), dtype=float)
    except np.linalg.LinAlgError:
        return None


def find_shares_above(curve: Curve, estimate: float, level: float, steps: int = 34) -> Interval:
    """Find the shares on both sides of the `estimate` at which the curve falls to `level`."""
    low, high = (find_edge(lambda x: curve(x) >= level, estimate, end, steps) for end in (0, 1))
    return low, high


def find_likelihood_interval(curve: Curve, estimate: float, confidence: float) -> Interval:
    """Find the shares that the likelihood-ratio test accepts."""
    drop = find_critical_value(confidence) ** 2 / 2
    return find_shares_above(curve, estimate, curve(estimate) - drop)


def find_confidence_sequence(curve: Curve, estimate: float, confidence: float) -> Interval:
    """Find an interval that holds however often it is looked at, by Robbins' method of mixtures.

    It has every share whose likelihood exceeds 1 − `confidence` times the mean over all shares.
    That mean is integrated relative to the peak. Its closed form, a difference of incomplete beta
    functions, underflows for a count that is far outside the design's range.
    """
    peak = curve(estimate)
    start, end = find_shares_above(curve, estimate, peak - _NEGLIGIBLE)
    half = (end - start) / 2
    heights = np.array([curve(share) for share in (start + half * (_NODES + 1)).tolist()])
    area = half * _NODE_WEIGHTS @ np.exp(heights - peak)
    return find_shares_above(curve, estimate, peak + math.log((1 - confidence) * area))


@dataclass(frozen=True)
class ShareLikelihood:
    """Each report has the chance `base + gain × share`, and counts `mass` times.

    The logarithm of this likelihood is concave, so it has a single peak.
    """

    base: Floats
    gain: Floats
    mass: Floats

    @classmethod
    def from_count(cls, yes: float, n: float, design: Design) -> "ShareLikelihood":
        forced, truthful = design.forced_yes, design.truthful
        return cls(*np.array([(forced, 1 - forced), (truthful, -truthful), (yes, n - yes)]))

    def evaluate(self, share: float) -> float:
        return float(self.mass @ np.log(self._find_chances(share)))

    def find_scores(self, share: float) -> Floats:
        return self.gain / self._find_chances(share)

    def _find_chances(self, share: float) -> Floats:
        return np.maximum(self.base + self.gain * share, _IMPOSSIBLE)

    @cached_property
    def estimate(self) -> float:
        """The likeliest share from 0 to 1, found by Newton's steps within a shrinking bracket."""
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
        return find_likelihood_interval(self.evaluate, self.estimate, confidence)


def judge_likelihoods(likelihoods: Sequence[ShareLikelihood]) -> FamilyTest:
    """Test whether independent samples have one share. Their designs may differ."""
    together = ShareLikelihood(
        np.concatenate([each.base for each in likelihoods]),
        np.concatenate([each.gain for each in likelihoods]),
        np.concatenate([each.mass for each in likelihoods]),
    )
    return judge_gain(sum(each.peak for each in likelihoods) - together.peak, len(likelihoods) - 1)
