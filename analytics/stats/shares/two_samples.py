"""Designs with a second unknown beside the share, which two values of p tell apart.

With either unknown held still, the chance of yes is linear in the other. So every search here is
one along a straight line, by the likelihood of a single share.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.likelihood import (
    MISFIT_LEVEL,
    ShareLikelihood,
    find_likelihood_interval,
    judge_gain,
    log_likelihood,
)
from analytics.stats.rates import Floats, Interval
from analytics.stats.results import TwoSampleShare
from analytics.stats.shares.rows import build_rows
from surveys.definition.mechanisms import DIRECT, DesignError, Mechanism

Point = tuple[float, float]  # The share, and the second unknown.


@dataclass(frozen=True)
class TwoSampleModel:
    """`extra` names the second unknown, as the fields of `TwoSampleShare` do."""

    extra: str
    # The chance of yes, from p, the share and the extra.
    find_rates: Callable[[Floats, float, float], Floats]
    # The share and the extra, from the chances of yes that p = 0 and p = 1 would give.
    solve: Callable[[float, float], Point]
    # Whether the two count different people, and so add up to 1 at most.
    exclusive: bool = False


MODELS = {
    "unrelated": TwoSampleModel(
        "unrelated_share",
        lambda p, share, unrelated: p * share + (1 - p) * unrelated,
        lambda at_0, at_1: (at_1, at_0),
    ),
    "cheater-detection": TwoSampleModel(
        "cheaters",
        lambda p, share, cheaters: share + p * (1 - share - cheaters),
        lambda at_0, at_1: (at_0, 1 - at_1),
        exclusive=True,
    ),
    "lie-detector": TwoSampleModel(
        "honesty",
        lambda p, share, honesty: share * honesty + (1 - share) * (1 - p),
        lambda at_0, at_1: (1 - at_0 + at_1, at_1 / max(1 - at_0 + at_1, 1e-300)),
    ),
}


class _TwoSampleLikelihood:
    def __init__(self, model: TwoSampleModel, p: Floats, rates: Floats, sizes: Floats) -> None:
        self.model, self.p, self.rates = model, p, rates
        self.mass = np.concatenate([sizes * rates, sizes * (1 - rates)])

    def solve(self, rates: Floats) -> Point:
        slope = (rates[1] - rates[0]) / (self.p[1] - self.p[0])
        at_0 = float(rates[0] - slope * self.p[0])
        return self.model.solve(at_0, at_0 + float(slope))

    def fit(self) -> tuple[float, Point]:
        """Find the highest log-likelihood and its place: the exact solution, or on an edge."""
        share, extra = point = self.solve(self.rates)
        if 0 < share < 1 and 0 <= extra <= self._find_limit(share):
            return self._climb(point, point)
        corners = [(0.0, 0.0), (0.0, 1.0), (1.0, self._find_limit(1)), (1.0, 0.0), (0.0, 0.0)]
        return max(self._climb(start, end) for start, end in pairwise(corners))

    def find_interval(self, unknown: int, best: Point, confidence: float) -> Interval:
        """Find the profile-likelihood interval of the share (0) or of the extra (1)."""

        def profile(value: float) -> float:
            others = 0.0, self._find_limit(value)
            return self._climb(*((x, value) if unknown else (value, x) for x in others))[0]

        return find_likelihood_interval(profile, best[unknown], confidence)

    def _find_limit(self, other: float) -> float:
        return 1.0 - other if self.model.exclusive else 1.0

    def _climb(self, start: Point, end: Point) -> tuple[float, Point]:
        first, last = (self.model.find_rates(self.p, *point) for point in (start, end))
        line = ShareLikelihood(
            np.concatenate([first, 1 - first]),
            np.concatenate([last - first, first - last]),
            self.mass,
        )
        share, extra = (a + (b - a) * line.estimate for a, b in zip(start, end, strict=True))
        return line.peak, (share, extra)


def estimate_two_samples(
    reports: ArrayLike,
    design: Mechanism,
    counts: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    confidence: float = CONFIDENCE,
) -> TwoSampleShare:
    """Estimate both unknowns by maximum likelihood, within the values that are possible."""
    rows, model = build_rows(reports, DIRECT, counts, weights), MODELS[design.name]
    by_row = np.broadcast_to(design.read_chance("p"), rows.sent.shape)
    p = _find_two_values(by_row, rows.people > 0, design.name)
    samples = [rows.select(by_row == value) for value in p]
    rates = np.array([np.average(sample.sent, weights=sample.mass) for sample in samples])
    sizes = np.array([sample.likelihood.mass.sum() for sample in samples])
    likelihood = _TwoSampleLikelihood(model, p, rates, sizes)
    peak, best = likelihood.fit()

    if weights is None:
        fitted = np.clip(model.find_rates(p, *best), 0, 1)
        errors = np.sqrt(fitted * (1 - fitted) / sizes)
    else:
        errors = np.array([sample.estimate().standard_error for sample in samples])
    # In every model the share is linear in the two rates.
    unbiased = likelihood.solve(rates)[0]
    moves = [likelihood.solve(rates + error)[0] - unbiased for error in np.diag(errors)]

    warnings = list(rows.weight_warnings)
    misfit = judge_gain(log_likelihood(sizes * rates, sizes, rates).sum() - peak, 1)
    if misfit.p_value < MISFIT_LEVEL:
        warnings.append("design_misfit")
    # Rounding can leave a share of 0 a hair above it.
    unknowable = np.ptp([model.find_rates(p, best[0], end) for end in (0, 1)], axis=0).max() < 1e-12
    extras: dict[str, Any] = {
        model.extra: None if unknowable else best[1],
        f"{model.extra}_interval": likelihood.find_interval(1, best, confidence),
    }
    return TwoSampleShare(
        n=rows.n,
        yes=rows.yes,
        unbiased_estimate=unbiased,
        estimate=best[0],
        standard_error=math.hypot(*moves),
        interval=likelihood.find_interval(0, best, confidence),
        anytime_interval=None,
        warnings=tuple(warnings),
        **extras,
    )


def _find_two_values(p: Floats, used: np.ndarray, name: str) -> Floats:
    values, firsts = np.unique(p[used], return_index=True)
    if len(values) == 2:
        return values
    design = "Without the unrelated share, this design" if name == "unrelated" else "This design"
    need = f"{design} needs two samples, each with its own value of p"
    if len(values) < 2:
        found = f"every answer has p = {values[0]:g}" if len(values) else "there are no answers"
        raise DesignError(f"{need}, but {found}.")
    places = np.flatnonzero(used)[np.sort(firsts)[:3]]
    first, second, third = p[places]
    raise DesignError(
        f"{need}, but {third:.15g} is a third, after {first:.15g} and {second:.15g}.",
        int(places[2]),
    )
