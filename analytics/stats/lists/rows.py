"""A list's share, which is the difference between the mean counts of its two halves."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import fdtrc, ndtr, stdtrit

from analytics.stats.comparisons.groups import compare_samples
from analytics.stats.evidence import CONFIDENCE, counts_as_evidence
from analytics.stats.lists.design_effect import Half, judge_design_effect
from analytics.stats.rates import Interval, clip, find_critical_value
from analytics.stats.results import Breakdown, FamilyTest, ListGroup, ListShare, NoCover
from analytics.stats.sample import WeightedRows, count_people
from surveys.definition.mechanisms import ListDesign


@dataclass(frozen=True)
class MeanGap:
    """The long list's mean count less the short list's, with Welch's degrees of freedom.

    `cautious_error` adds two imagined people to each half, one above its mean and one below, so
    that a half that agrees does not seem certain. Intervals and tests use it.
    """

    value: float
    error: float
    cautious_error: float
    freedom: float


@dataclass(frozen=True)
class ListRows(WeightedRows):
    """The people of each row gave one of the `answers`, to the long list if they were `treated`.

    `items` is the length of the short list.
    """

    items: int
    answers: NDArray[np.intp]
    treated: NDArray[np.bool_]

    @staticmethod
    def from_codes(codes: NDArray[np.integer[Any]], items: int, people: ArrayLike) -> "ListRows":
        """Read a survey's codes: 0 to `items` for the short list, and then the long list's."""
        treated = codes > items
        return build_list_rows(
            codes.astype(np.intp) - treated * (items + 1), treated, items, people
        )

    @classmethod
    def add_up(cls, samples: Sequence[Self]) -> Self:
        """Put several groups' rows of one list end to end, without any weights."""
        columns = zip(*((each.people, each.answers, each.treated) for each in samples), strict=True)
        people, answers, treated = map(np.concatenate, columns)
        return cls(people, None, samples[0].items, answers, treated)

    @cached_property
    def by_half(self) -> tuple[Half, Half]:
        """The people with the short list, and those with the long one."""
        width = self.items + 2
        cells = self.answers + width * self.treated
        amounts = self.people, self.mass, self.mass * self.scaled_weights
        sums = np.array([np.bincount(cells, each, 2 * width) for each in amounts])
        return Half(*sums[:, : width - 1]), Half(*sums[:, width:])

    @property
    def answered(self) -> bool:
        """Whether each half has the two answers that it needs to have a variance."""
        return min(half.n for half in self.by_half) >= 2

    @cached_property
    def gap(self) -> MeanGap:
        """The gap between the two halves' mean counts. The rows must be `answered`."""
        halves = self.by_half
        n, effective = np.transpose([(half.n, half.effective_n) for half in halves])
        found = [half.average(np.arange(len(half.people), dtype=float)[:, None]) for half in halves]
        means, variances = np.transpose([(mean.item(), square.item()) for mean, square in found])
        plain = variances * n / (n - 1)
        cautious = np.maximum((variances * n + 2 / effective) / (n + 1), plain)
        return MeanGap(
            value=float(means[1] - means[0]),
            error=math.sqrt(plain.sum()),
            cautious_error=math.sqrt(cautious.sum()),
            freedom=float(cautious.sum() ** 2 / (cautious**2 / np.maximum(effective - 1, 1)).sum()),
        )

    def estimate(self, confidence: float = CONFIDENCE) -> ListShare:
        z = find_critical_value(confidence)
        short, long = (tuple(map(int, half.people)) for half in self.by_half)
        no_cover = NoCover(long[-1], long[0])
        share = ListShare(self.n, None, counts_by_half=(short, long), no_cover=no_cover)
        if not self.answered:
            return replace(share, warnings=("half_missing",) if self.n else ())
        # Starting from the clipped share keeps the interval from shrinking to nothing at 0 or 1.
        estimate = clip(self.gap.value)
        reach = float(stdtrit(self.gap.freedom, (1 + confidence) / 2)) * self.gap.cautious_error
        uneven = self.n > 2 * sum(half.effective_n for half in self.by_half)
        anytime = _find_anytime_interval(estimate, reach / z, confidence)
        return replace(
            share,
            unbiased_estimate=self.gap.value,
            estimate=estimate,
            standard_error=self.gap.error,
            interval=(clip(estimate - reach), clip(estimate + reach)),
            anytime_interval=anytime if self.weights is None else None,
            warnings=("uneven_weights",) if uneven else (),
        )

    def estimate_overall(self, confidence: float = CONFIDENCE) -> ListShare:
        """Estimate everyone's share, and test the list for a design effect."""
        share = self.estimate(confidence)
        test = judge_design_effect(*self.by_half) if self.answered else None
        found = ("design_effect",) if test and counts_as_evidence(test.p_value) else ()
        return replace(share, design_effect=test, warnings=(*share.warnings, *found))

    def estimate_group(self, label: str, confidence: float = CONFIDENCE) -> ListGroup:
        return ListGroup(label=label, **vars(self.estimate(confidence)))

    @classmethod
    def judge_equality(cls, samples: Sequence[Self]) -> FamilyTest:
        """Run Welch's test of whether all have one share, with each held to [0, 1].

        The statistic is Wald's. Its p-value allows for the variances being estimated.
        """
        gaps = [each.gap for each in samples]
        shares, weights, freedom = np.transpose(
            [(clip(gap.value), gap.cautious_error**-2, gap.freedom) for gap in gaps]
        )
        statistic = float(weights @ (shares - np.average(shares, weights=weights)) ** 2)
        size, doubt = len(gaps), float(((1 - weights / weights.sum()) ** 2 / freedom).sum())
        ratio = statistic / (size - 1) / (1 + 2 * (size - 2) * doubt / (size**2 - 1))
        p_value = float(fdtrc(size - 1, (size**2 - 1) / (3 * doubt), ratio))
        return FamilyTest(statistic, size - 1, p_value)


def _find_anytime_interval(estimate: float, error: float, confidence: float) -> Interval:
    """Do as `find_confidence_sequence` does, in the closed form that a normal likelihood has."""
    inside = ndtr((1 - estimate) / error) - ndtr(-estimate / error)
    mean = error * math.sqrt(2 * math.pi) * inside
    reach = error * math.sqrt(-2 * math.log((1 - confidence) * mean))
    return clip(estimate - reach), clip(estimate + reach)


def build_list_rows(
    answers: ArrayLike,
    treated: ArrayLike,
    items: int,
    counts: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> ListRows:
    """Check the answers. People with a weight of 0 are left out."""
    ListDesign.check_items(items)
    given, half = np.asarray(answers, dtype=float), np.asarray(treated, dtype=float)
    if given.ndim != 1 or half.shape != given.shape or not np.isin(half, (0, 1)).all():
        raise ValueError("Each answer needs one value of treated: 1 for the long list, or else 0.")
    if not (np.isin(given, range(items + 2)) & (given <= items + half)).all():
        raise ValueError(
            f"Each answer must be a whole number from 0 to {items}, or to {items + 1} for the "
            "long list."
        )
    people, weights = count_people(len(given), counts, weights)
    return ListRows(people, weights, items, given.astype(np.intp), half == 1)


def spread_counts(short: ArrayLike, long: ArrayLike) -> ListRows:
    """Make rows from how many people gave each count from 0, to the short list and the long one."""
    if np.ndim(short) != 1 or np.shape(long) != (np.size(short) + 1,):
        raise ValueError(
            "Give how many people answered 0, 1, 2 and so on to each list, up to its length. The "
            "long list needs one number more than the short one."
        )
    people = np.concatenate([short, long])
    return ListRows.from_codes(np.arange(len(people)), np.size(short) - 1, people)


def estimate_list(short: ArrayLike, long: ArrayLike, confidence: float = CONFIDENCE) -> ListShare:
    """Estimate the share from how many people answered 0, 1, 2 and so on to each of the lists."""
    return spread_counts(short, long).estimate_overall(confidence)


def compare_lists(
    counts: Mapping[str, tuple[ArrayLike, ArrayLike]],
    confidence: float = CONFIDENCE,
    reference: str | None = None,
) -> Breakdown:
    """Compare groups, given as label → (short, long). Their lists may differ in length."""
    members = {label: spread_counts(*halves) for label, halves in counts.items()}
    return compare_samples(members, confidence, reference)
