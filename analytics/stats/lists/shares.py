"""A list's share, which is the difference between its halves' mean counts: overall and by group."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtrc, ndtr, stdtrit

from analytics.stats.comparisons.groups import join_groups
from analytics.stats.evidence import counts_as_evidence
from analytics.stats.lists.design_effect import judge_design_effect
from analytics.stats.lists.rows import ListRows, spread_counts
from analytics.stats.rates import Interval, clip, find_critical_value
from analytics.stats.results import (
    Breakdown,
    Difference,
    FamilyTest,
    ListGroup,
    ListShare,
    NoCover,
    Trend,
)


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

    @classmethod
    def measure(cls, rows: ListRows) -> "MeanGap | None":
        """None unless each half has two answers, without which it has no variance."""
        if min(half.n for half in rows.by_half) < 2:
            return None
        n, effective = np.transpose([(half.n, half.effective_n) for half in rows.by_half])
        found = [
            half.average(np.arange(len(half.people), dtype=float)[:, None]) for half in rows.by_half
        ]
        means, variances = np.transpose([(mean.item(), square.item()) for mean, square in found])
        cautious = (variances * n + 2 / effective) / (n + 1)
        cautious = np.maximum(cautious, plain := variances * n / (n - 1))
        return cls(
            value=float(means[1] - means[0]),
            error=math.sqrt(plain.sum()),
            cautious_error=math.sqrt(cautious.sum()),
            freedom=float(cautious.sum() ** 2 / (cautious**2 / np.maximum(effective - 1, 1)).sum()),
        )


def estimate_list(short: ArrayLike, long: ArrayLike, confidence: float = 0.95) -> ListShare:
    """Estimate the share from how many people answered 0, 1, 2 and so on to each of the lists."""
    return estimate_list_share(spread_counts(short, long), confidence)


def compare_lists(
    counts: Mapping[str, tuple[ArrayLike, ArrayLike]],
    confidence: float = 0.95,
    reference: str | None = None,
) -> Breakdown:
    """Compare groups, given as label → (short, long). Their lists may differ in length."""
    members = {label: spread_counts(*halves) for label, halves in counts.items()}
    return compare_list_groups(members, confidence, reference)


def estimate_list_share(rows: ListRows, confidence: float = 0.95) -> ListShare:
    """Estimate everyone's share, and test the list for a design effect."""
    share = estimate_without_test(rows, confidence)
    test = None if share.estimate is None else judge_design_effect(*rows.by_half)
    found = ("design_effect",) if test and counts_as_evidence(test.p_value) else ()
    return replace(share, design_effect=test, warnings=(*share.warnings, *found))


def estimate_without_test(rows: ListRows, confidence: float = 0.95) -> ListShare:
    """A group is not tested: among many groups, some would fail by chance."""
    z = find_critical_value(confidence)
    short, long = (tuple(map(int, half.people)) for half in rows.by_half)
    share = ListShare(
        rows.n, None, counts_by_half=(short, long), no_cover=NoCover(long[-1], long[0])
    )
    if (gap := MeanGap.measure(rows)) is None:
        return replace(share, warnings=("half_missing",) if rows.n else ())
    # Starting from the clipped share keeps the interval from shrinking to nothing at 0 or 1.
    estimate = clip(gap.value)
    reach = float(stdtrit(gap.freedom, (1 + confidence) / 2)) * gap.cautious_error
    uneven = rows.n > 2 * sum(half.effective_n for half in rows.by_half)
    anytime = _find_anytime_interval(estimate, reach / z, confidence)
    return replace(
        share,
        unbiased_estimate=gap.value,
        estimate=estimate,
        standard_error=gap.error,
        interval=(clip(estimate - reach), clip(estimate + reach)),
        anytime_interval=anytime if rows.weights is None else None,
        warnings=("uneven_weights",) if uneven else (),
    )


def _find_anytime_interval(estimate: float, error: float, confidence: float) -> Interval:
    """Every share whose normal likelihood exceeds 1 − `confidence` times its mean over [0, 1]."""
    inside = ndtr((1 - estimate) / error) - ndtr(-estimate / error)
    mean = error * math.sqrt(2 * math.pi) * inside
    reach = error * math.sqrt(-2 * math.log((1 - confidence) * mean))
    return clip(estimate - reach), clip(estimate + reach)


def compare_list_groups(
    members: Mapping[str, ListRows], confidence: float = 0.95, reference: str | None = None
) -> Breakdown:
    """Set each group against `reference` or, if that has no estimate, the first that has one."""
    if reference is not None and reference not in members:
        raise ValueError(f"The reference {reference!r} is not one of the groups.")
    groups, gaps = _estimate_each(members, confidence)
    if len(gaps) < 2:
        return Breakdown(groups, None, (), ("too_few_groups",))
    base = next((group for group in gaps if group.label == reference), next(iter(gaps)))
    differences = tuple(_subtract(group, base, gaps) for group in gaps if group is not base)
    return Breakdown(groups, judge_equal_gaps(list(gaps.values())), differences, ())


def compare_list_waves(waves: Mapping[str, ListRows], confidence: float = 0.95) -> Trend:
    """Set each wave with an estimate against the one before it, as independent samples."""
    groups, gaps = _estimate_each(waves, confidence)
    changes = tuple(_subtract(later, earlier, gaps) for earlier, later in pairwise(gaps))
    return Trend(groups, changes, ("independent_waves",) if changes else ())


def _estimate_each(
    members: Mapping[str, ListRows], confidence: float
) -> tuple[tuple[ListGroup, ...], dict[ListGroup, MeanGap]]:
    """Every group's figures, and the gap of each that has an estimate."""
    groups = tuple(
        ListGroup(label=label, **vars(estimate_without_test(rows, confidence)))
        for label, rows in members.items()
    )
    return groups, {g: gap for g in groups if (gap := MeanGap.measure(members[g.label]))}


def _subtract(group: ListGroup, base: ListGroup, gaps: Mapping[ListGroup, MeanGap]) -> Difference:
    return join_groups(group, base, judge_equal_gaps([gaps[group], gaps[base]]))


def judge_equal_gaps(gaps: Sequence[MeanGap]) -> FamilyTest:
    """Welch's test of whether all have one share, with each held to [0, 1].

    The statistic is Wald's. Its p-value allows for the variances being estimated.
    """
    shares, weights, freedom = np.transpose(
        [(clip(gap.value), gap.cautious_error**-2, gap.freedom) for gap in gaps]
    )
    statistic = float(weights @ (shares - np.average(shares, weights=weights)) ** 2)
    size, doubt = len(gaps), float(((1 - weights / weights.sum()) ** 2 / freedom).sum())
    ratio = statistic / (size - 1) / (1 + 2 * (size - 2) * doubt / (size**2 - 1))
    p_value = float(fdtrc(size - 1, (size**2 - 1) / (3 * doubt), ratio))
    return FamilyTest(statistic, size - 1, p_value)
