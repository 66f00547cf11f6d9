"""Shares side by side: in several groups, or in the waves of a survey."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analytics.stats.numerics.binomial import log_likelihood
from analytics.stats.numerics.search import find_edge
from analytics.stats.rates import clip_rate
from analytics.stats.results import Breakdown, Difference, FamilyTest, Group
from analytics.stats.shares.counts import estimate_count
from analytics.stats.significance import FEW_REPORTS, judge_gain
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import Design


@dataclass(frozen=True)
class Counted:
    """One group, wave or arm: its reports, and how they were randomized."""

    count: YesCount
    design: Design
    label: str = ""

    def estimate(self, confidence: float = 0.95) -> Group:
        return Group(label=self.label, **vars(estimate_count(self.count, self.design, confidence)))


def compare_groups(
    counts: Mapping[str, tuple[int, int] | YesCount],
    design: Design,
    confidence: float = 0.95,
    reference: str | None = None,
) -> Breakdown:
    """Compare groups, given as label → (yes, n).

    Each is set against `reference`, or against the first group with answers if that has none.
    """
    if reference is not None and reference not in counts:
        raise ValueError(f"The reference {reference!r} is not one of the groups.")
    counted = [Counted(YesCount(*count), design, label) for label, count in counts.items()]
    groups = tuple(each.estimate(confidence) for each in counted)
    answered = [each for each in counted if each.count.answered]
    if len(answered) < 2:
        return Breakdown(groups, None, (), ("too_few_groups",))
    base = next((each for each in answered if each.label == reference), answered[0])
    everyone = YesCount.add_up(each.count for each in answered)
    rate = clip_rate(everyone.yes / everyone.n, design)
    fewest_expected = min(each.count.n for each in answered) * min(rate, 1 - rate)
    return Breakdown(
        groups=groups,
        test=_test_equality(answered),
        differences=tuple(
            subtract_groups(each, base, confidence) for each in answered if each is not base
        ),
        warnings=("few_reports",) if fewest_expected < FEW_REPORTS else (),
    )


def subtract_groups(group: Counted, reference: Counted, confidence: float = 0.95) -> Difference:
    """The difference between two independent groups or waves, which may differ in design."""
    for each in (group, reference):
        if not each.count.answered:
            raise ValueError(f"{each.label!r} has no answers to compare.")
    test = _test_equality([group, reference])
    return join_groups(group.estimate(confidence), reference.estimate(confidence), test)


def join_groups(group: Group, reference: Group, test: FamilyTest) -> Difference:
    """The interval joins the groups' own (MOVER), and so keeps their lopsidedness near 0."""
    share, error, below, above = _read_figures(group)
    base, base_error, base_below, base_above = _read_figures(reference)
    estimate = share - base
    return Difference(
        label=group.label,
        reference=reference.label,
        estimate=estimate,
        standard_error=math.hypot(error, base_error),
        interval=(
            estimate - math.hypot(below, base_above),
            estimate + math.hypot(above, base_below),
        ),
        test=test,
    )


def _read_figures(group: Group) -> tuple[float, float, float, float]:
    """The estimate, its standard error, and how far its interval reaches below and above it."""
    if group.estimate is None or group.standard_error is None or group.interval is None:
        raise ValueError(f"{group.label!r} has no answers to compare.")
    low, high = group.interval
    return group.estimate, group.standard_error, group.estimate - low, high - group.estimate


def _test_equality(groups: Sequence[Counted]) -> FamilyTest:
    if any(each.count.noisy for each in groups):
        return _test_noisy_equality(groups)
    yes, n, forced_yes, truthful = np.transpose(
        [(*each.count[:2], each.design.forced_yes, each.design.truthful) for each in groups]
    )

    def rises_at(share: float) -> bool:
        rate = forced_yes + truthful * share
        return bool((truthful * (yes - n * rate) / (rate * (1 - rate))).sum() > 0)

    common = find_edge(rises_at, 1e-12, 1 - 1e-12, steps=40)
    apart = log_likelihood(yes, n, np.clip(yes / n, forced_yes, forced_yes + truthful))
    together = log_likelihood(yes, n, forced_yes + truthful * common)
    return judge_gain((apart - together).sum(), len(groups) - 1)


def _test_noisy_equality(groups: Sequence[Counted]) -> FamilyTest:
    """Pearson's test with the noise in its variances, at the common share that fits best."""
    yes, n, yes_variance, no_variance, people, forced_yes, truthful = np.transpose(
        [(*each.count, each.design.forced_yes, each.design.truthful) for each in groups]
    )
    shares = np.linspace(1e-12, 1 - 1e-12, 101)
    for _ in range(4):  # Each round looks more closely around the best share so far.
        rate = forced_yes + truthful * shares[:, None]
        noise = yes_variance * (1 - rate) ** 2 + no_variance * rate**2
        variance = np.minimum(n, people) * rate * (1 - rate) + noise
        misfits = ((yes - n * rate) ** 2 / variance).sum(axis=1)
        best = int(misfits.argmin())
        shares = np.linspace(shares[max(best - 1, 0)], shares[min(best + 1, 100)], 101)
    return judge_gain(float(misfits[best]) / 2, len(groups) - 1)
