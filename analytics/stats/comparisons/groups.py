"""Compare the samples of several groups or waves. Web processes use this, so it needs no SciPy."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.rates import Interval, find_critical_value
from analytics.stats.results import (
    Breakdown,
    Difference,
    Estimate,
    FamilyTest,
    Group,
    IntervalEstimate,
    Trend,
)
from analytics.stats.sample import ReportSample

AnySample = TypeVar("AnySample", bound=ReportSample)
# A function that gives a sample's anytime interval at a level of confidence.
Watch = Callable[[float], Sequence[float]]
_Z = find_critical_value(CONFIDENCE)


def compare_samples(
    samples: Mapping[str, AnySample], confidence: float = CONFIDENCE, reference: str | None = None
) -> Breakdown:
    """Set each group against `reference` or, if that has too few answers, the first with enough."""
    if reference is not None and reference not in samples:
        raise ValueError(f"The reference {reference!r} is not one of the groups.")
    groups = tuple(sample.estimate_group(label, confidence) for label, sample in samples.items())
    answered = [group for group in groups if samples[group.label].answered]
    if len(answered) < 2:
        return Breakdown(groups, None, (), ("too_few_groups",))
    base = next((group for group in answered if group.label == reference), answered[0])
    pairs = ((base, group) for group in answered if group is not base and group.interval)
    compared, kind = [samples[group.label] for group in answered], samples[base.label]
    warnings = ("few_reports",) if kind.are_sparse(compared) else ()
    return Breakdown(groups, kind.judge_equality(compared), _subtract(pairs, samples), warnings)


def compare_waves(samples: Mapping[str, AnySample]) -> Trend:
    """Set each wave that has enough answers against the one before it.

    Nothing links a person's responses, so the waves are taken as independent samples.
    """
    waves = tuple(sample.estimate_group(label) for label, sample in samples.items())
    changes = _subtract(pairwise(wave for wave in waves if wave.interval), samples)
    return Trend(waves, changes, ("independent_waves",) if changes else ())


def _subtract(
    pairs: Iterable[tuple[Group, Group]], samples: Mapping[str, AnySample]
) -> tuple[Difference, ...]:
    """Subtract the first group of each pair from the second, with the samples' own test."""
    differences = []
    for base, group in pairs:
        own, other = samples[group.label], samples[base.label]
        found, test = subtract_shares(group, base), own.judge_equality([own, other])
        differences.append(replace(found, label=group.label, reference=base.label, test=test))
    return tuple(differences)


def subtract_shares(
    share: Estimate | IntervalEstimate, base: Estimate | IntervalEstimate, correlation: float = 0
) -> Difference:
    """Subtract two estimates. The result has no labels, and its test is for 95% intervals.

    The interval joins the estimates' own by Zou and Donner's method (MOVER), and so keeps their
    lopsidedness near 0. The test is read from the side that faces 0, so the two always agree.
    """
    if share.estimate is None or base.estimate is None or not (share.interval and base.interval):
        raise ValueError("Only shares that have an estimate can be compared.")

    def join(one: float, other: float) -> float:
        return math.hypot(one - correlation * other, other * math.sqrt(max(1 - correlation**2, 0)))

    gap, error = share.estimate - base.estimate, math.nan
    if isinstance(share, Estimate) and isinstance(base, Estimate):
        error = join(share.standard_error or 0, base.standard_error or 0)
    below = join(share.estimate - share.interval[0], base.interval[1] - base.estimate)
    above = join(share.interval[1] - share.estimate, base.estimate - base.interval[0])
    z = abs(gap) * _Z / max(below if gap > 0 else above, 1e-12)
    test = FamilyTest(z**2, 1, math.erfc(z / math.sqrt(2)))
    return Difference("", "", gap, error, (gap - below, gap + above), test)


def find_anytime_difference(arm: Watch, base: Watch) -> Interval:
    """Find an interval that holds at every look, by giving each arm's sequence half of the risk."""
    (low, high), (base_low, base_high) = (each((1 + CONFIDENCE) / 2) for each in (arm, base))
    return low - base_high, high - base_low
