"""How the true answers to two questions go together."""

import math
from dataclasses import astuple, replace

import numpy as np

from analytics.stats.numerics.binomial import Floats, Numbers, log_likelihood
from analytics.stats.rates import Interval, clip, clip_rate
from analytics.stats.results import Association, ConditionalShare, Table
from analytics.stats.shares.counts import find_misfit
from analytics.stats.significance import FEW_REPORTS, judge_gain
from analytics.stats.traits.tables import (
    build_mixing,
    find_half_widths,
    find_profile_intervals,
    fit_table,
    score_table,
)
from surveys.definition.mechanisms import Design


def estimate_association(
    reports: Table, design: Design, confidence: float = 0.95, design_b: Design | None = None
) -> Association:
    """Estimate from the counts of reports by people who answered both questions.

    `design_b` is the second question's design, if it has its own.
    """
    designs = design, design_b or design
    counts = np.array(astuple(reports), dtype=float)
    if not (np.isfinite(counts).all() and counts.min() >= 0):
        raise ValueError(f"Counts of reports must be 0 or more, not {astuple(reports)}.")
    n = int(counts.sum())
    if n == 0:
        return Association(0, warnings=("too_little_data",))

    table = fit_table(counts, designs)
    yeses = counts[1:3] + counts[3]
    margins = list(zip(yeses, designs, strict=True))
    rates = np.array([clip_rate(yes / n, own) for yes, own in margins])
    independent = float(log_likelihood(yeses, n, rates).sum())
    reach = find_half_widths(table, counts, designs, confidence)
    found = describe_table(table, counts, build_mixing(*designs), reach, independent, confidence)
    warnings = [code for yes, own in margins for code in find_misfit(int(yes), n, own)]
    warnings += found.warnings
    if n * np.minimum(rates, 1 - rates).prod() < FEW_REPORTS:
        warnings.append("few_reports")
    return replace(found, warnings=tuple(dict.fromkeys(warnings)))


def describe_table(
    table: Floats,
    counts: Floats,
    mixing: Floats,
    half_widths: Floats,
    independent: float,
    confidence: float,
) -> Association:
    """The figures of a fitted table. `independent` is the log-likelihood of unrelated traits."""
    neither, only_a, only_b, both = table.tolist()
    a, b = only_a + both, only_b + both
    varies = min(a, b, neither + only_a, neither + only_b) > 0
    correlations, a_given_b, b_given_a = find_profile_intervals(
        [_correlate, lambda a, b, both: both / b, lambda a, b, both: both / a],
        table,
        counts,
        mixing,
        half_widths,
        confidence,
    )
    correlation = clip(float(_correlate(a, b, both)), -1) if varies else None
    return Association(
        n=int(counts.sum()),
        table=Table(neither, only_a, only_b, both),
        correlation=correlation,
        interval=_tidy(correlations, correlation, lowest=-1),
        a_given_b=_condition(both, b, a_given_b),
        b_given_a=_condition(both, a, b_given_a),
        test=judge_gain(score_table(table, counts, mixing) - independent, 1),
        warnings=() if table.min() > 0 else ("empty_cell" if varies else "no_variation",),
    )


def _correlate(a: Numbers, b: Numbers, both: Numbers) -> Floats:
    return np.asarray((both - a * b) / np.sqrt(a * (1 - a) * b * (1 - b)))


def _condition(both: float, given: float, interval: Interval) -> ConditionalShare:
    estimate = both / given if given else None
    return ConditionalShare(estimate, _tidy(interval, estimate, lowest=0))


def _tidy(interval: Interval, estimate: float | None, lowest: float) -> Interval:
    """Round outwards to the digits that the search resolves, and keep the estimate inside."""
    low, high = math.floor(interval[0] * 1e4) / 1e4, math.ceil(interval[1] * 1e4) / 1e4
    ends = [clip(low, lowest), clip(high, lowest)]
    if estimate is not None:
        ends.append(estimate)
    return min(ends), max(ends)
