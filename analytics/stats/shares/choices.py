"""Questions with more than two answers: each choice's share, and the mean of ordered answers.

A `design` here is that of one choice against the rest, so chance forces each choice with the
probability `design.forced_yes`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit, xlogy

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.likelihood import FEW_REPORTS, MISFIT_LEVEL, chance_of_at_most, judge_gain
from analytics.stats.rates import Floats, Interval, clip, to_rate, to_share
from analytics.stats.results import ChoiceResult, ChoiceShares, FamilyTest, Share
from analytics.stats.sample import WeightedRows, count_people
from analytics.stats.shares.rows import build_rows
from surveys.definition.mechanisms import ChoiceDesign, Design


@dataclass(frozen=True)
class ChoiceRows(WeightedRows):
    """Rows of answers to a question with choices. The `codes` index the design's choices."""

    codes: NDArray[np.int32]
    design: ChoiceDesign

    def estimate(self, confidence: float = CONFIDENCE) -> Share:
        """Give only the number of answers. No choice means yes, so there is no one share."""
        return Share(self.n, 0)

    def estimate_choices(self, confidence: float = CONFIDENCE) -> ChoiceShares:
        labels, one = self.design.choices, self.design.merge(1)
        shares = [
            build_rows(self.codes == code, one, self.people, self.weights).estimate(confidence)
            for code in range(len(labels))
        ]
        misfit = find_choice_misfit([share.yes for share in shares], one)
        # Each choice keeps its own intervals, but the estimates are made to add up to 1.
        counts = self._add_up(self.mass).tolist()
        estimates = fit_distribution(counts, one) if self.n else [None] * len(labels)
        choices = tuple(
            replace(ChoiceResult.from_share(label, share), estimate=estimate)
            for label, share, estimate in zip(labels, shares, estimates, strict=True)
        )
        return ChoiceShares(self.n, choices, (*self.weight_warnings, *misfit))

    def _add_up(self, amounts: Floats) -> Floats:
        return np.asarray(np.bincount(self.codes, amounts, len(self.design.choices)), dtype=float)

    def _count_effectively(self) -> Floats:
        """Count each choice, and shrink weighted counts to the effective sample size."""
        counts, squares = self._add_up(self.mass), self._add_up(self.mass * self.scaled_weights)
        # Rao and Scott's design effect comes to this where the shares are free.
        return np.asarray(counts / (squares[counts > 0] / counts[counts > 0]).max())

    def _fit_rates(self, counts: Floats) -> Floats:
        one = self.design.merge(1)
        return np.array([to_rate(share, one) for share in fit_distribution(counts.tolist(), one)])

    @classmethod
    def judge_equality(cls, samples: Sequence[Self]) -> FamilyTest:
        """Test by the likelihood ratio whether the samples have one distribution."""
        table = np.array([each._count_effectively() for each in samples])
        fit = samples[0]._fit_rates
        common = fit(table.sum(axis=0))
        gain = xlogy(table, [fit(counts) for counts in table]).sum() - xlogy(table, common).sum()
        return judge_gain(gain, (len(table) - 1) * max(int(np.count_nonzero(common)) - 1, 1))

    @classmethod
    def are_sparse(cls, samples: Sequence[Self]) -> bool:
        table = np.array([each._count_effectively() for each in samples])
        common = samples[0]._fit_rates(table.sum(axis=0))
        return bool(table.sum(axis=1).min() * common[common > 0].min() < FEW_REPORTS)


def build_choice_rows(
    codes: NDArray[np.int32],
    design: ChoiceDesign,
    counts: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> ChoiceRows:
    return ChoiceRows(*count_people(len(codes), counts, weights), codes, design)


def fit_distribution(counts: Sequence[float], design: Design) -> list[float]:
    """Find the maximum-likelihood shares, which add up to 1.

    Choices that were reported too seldom for a share above 0 are left with their forced rate, the
    rarest first. The others divide the rest in proportion to their counts.
    """
    forced, rate_per_report = design.forced_yes, 0.0
    ascending = sorted(counts)
    for emptied, rarest in enumerate(ascending):
        rate_per_report = (1 - emptied * forced) / sum(ascending[emptied:])
        if rarest * rate_per_report >= forced:
            break
    return [clip(to_share(count * rate_per_report, design)) for count in counts]


def find_choice_misfit(counts: Sequence[int], design: Design) -> list[str]:
    """Test the rarest choice, with Bonferroni's allowance for its being picked from several."""
    chance = chance_of_at_most(min(counts), sum(counts), design.forced_yes)
    return ["too_few_of_a_choice"] if chance < MISFIT_LEVEL / len(counts) else []


def estimate_scale_mean(
    points: Sequence[int], counts: Sequence[int], design: Design
) -> tuple[float, Interval]:
    """Estimate the true mean of a scale's `points` from the unbiased shares, within the scale."""
    n, ends = sum(counts), (float(min(points)), float(max(points)))
    mean = clip(float(np.dot(points, [to_share(count / n, design) for count in counts])), *ends)
    # One imagined report at each end keeps a sample that happens to agree from seeming certain.
    seen = np.add(counts, np.isin(points, ends))
    reach = _find_half_width(points, seen, n) / design.truthful
    return mean, (clip(mean - reach, *ends), clip(mean + reach, *ends))


def estimate_number_mean(values: Sequence[int], counts: Sequence[int]) -> tuple[float, Interval]:
    """Estimate the mean of numbers that were asked directly."""
    mean, ends = float(np.average(values, weights=counts)), (values[0], values[-1])
    reach = _find_half_width(values, counts, sum(counts))
    return mean, (clip(mean - reach, *ends), clip(mean + reach, *ends))


def _find_half_width(values: ArrayLike, counts: ArrayLike, n: int) -> float:
    """Find half of Student's interval for the mean of `n` answers that are spread like these."""
    if n < 2:
        return math.inf
    variance = np.cov(np.asarray(values), fweights=np.asarray(counts))
    return float(stdtrit(n - 1, (1 + CONFIDENCE) / 2)) * math.sqrt(variance / n)


def find_median(values: Sequence[int], counts: Sequence[int]) -> float:
    n = sum(counts)
    low, high = np.searchsorted(np.cumsum(counts), [(n - 1) // 2, n // 2], side="right")
    return (values[int(low)] + values[int(high)]) / 2


def estimate_choices(
    counts: ArrayLike, design: ChoiceDesign, confidence: float = CONFIDENCE
) -> ChoiceShares:
    """Estimate each choice's true share from how often each was reported."""
    if not isinstance(design, ChoiceDesign):
        raise ValueError(f"Counts of choices need a ChoiceDesign, not {design!r}.")
    if np.shape(counts) != (len(design.choices),):
        raise ValueError("Give one count for each choice.")
    codes = np.arange(len(design.choices), dtype=np.int32)
    return build_choice_rows(codes, design, counts).estimate_choices(confidence)
