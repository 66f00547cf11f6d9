"""How the true answers to two questions go together.

The true 2 × 2 table is fitted by maximum likelihood, and its figures get profile-likelihood
intervals.
"""

import math
from dataclasses import astuple, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.likelihood import FEW_REPORTS, Numbers, find_shares_above, judge_gain
from analytics.stats.rates import Floats, Interval, clip, find_critical_value
from analytics.stats.results import Association, ConditionalShare, Table
from analytics.stats.shares.rows import RandomizedRows, build_rows
from analytics.stats.traits.patterns import mix_patterns
from analytics.stats.traits.tables import FittedTable, climb_to_table, solve_table
from surveys.definition.mechanisms import Mechanism

# The search for intervals takes time in proportion to the number of different designs.
MOST_DESIGNS = 100


def estimate_association(
    reports: Table,
    design: Mechanism,
    confidence: float = CONFIDENCE,
    design_b: Mechanism | None = None,
) -> Association:
    """Estimate from the counts of reports by people who answered both questions.

    `design_b` is the second question's design, if it has its own.
    """
    a = build_rows([0, 1, 0, 1], design, astuple(reports))
    b = build_rows([0, 0, 1, 1], design_b or design, astuple(reports))
    if not (a.plain_design and b.plain_design):
        raise ValueError("A table of counts needs one design for each question.")
    return estimate_row_association(a, b, confidence)


def estimate_row_association(
    a: RandomizedRows, b: RandomizedRows, confidence: float = CONFIDENCE
) -> Association:
    """Estimate from two questions' rows, which hold the same people in the same order."""
    drop = find_critical_value(confidence) ** 2 / 2
    if not a.n:
        return Association(0, warnings=("too_little_data",))
    if not a.people.all():
        a, b = a.select(a.people > 0), b.select(a.people > 0)
    plain = _fit_plain(a, b, drop)
    fitted, reach = plain or _fit_mixed(a, b, confidence)
    correlations, a_given_b, b_given_a = fitted.find_intervals(
        [_correlate, lambda a, b, both: both / b, lambda a, b, both: both / a],
        reach,
        fitted.peak - drop,
    )
    table, (share_a, share_b) = Table(*fitted.table.tolist()), fitted.margins.tolist()
    varies = min(share_a, share_b, table.neither + table.only_a, table.neither + table.only_b) > 0
    correlation = clip(float(_correlate(share_a, share_b, table.both)), -1) if varies else None

    warnings = [*a.find_misfit(), *b.find_misfit()]
    if not fitted.table.all():
        warnings.append("empty_cell" if varies else "no_variation")
    shares = (a.likelihood.estimate, b.likelihood.estimate) if plain else (share_a, share_b)
    rarest = a.find_rarer_rate(shares[0]) * b.find_rarer_rate(shares[1])
    if round(fitted.counts.sum() * rarest, 9) < FEW_REPORTS:
        warnings.append("few_reports")
    return Association(
        n=a.n,
        table=table,
        correlation=correlation,
        interval=_tidy(correlations, correlation, lowest=-1),
        a_given_b=_condition(table.both, share_b, a_given_b),
        b_given_a=_condition(table.both, share_a, b_given_a),
        test=judge_gain(fitted.peak - fitted.fit_independent(), 1),
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _fit_plain(
    a: RandomizedRows, b: RandomizedRows, drop: float
) -> tuple[FittedTable, Floats] | None:
    """Fit the table if each question has one design and there are no weights.

    Also return how far each margin can move in a table that is within `drop` of the best. A margin
    cannot lose more against its own counts than the whole table loses against its four.
    """
    if not (a.plain_design and b.plain_design):
        return None
    counts = np.asarray(np.bincount(a.reports + 2 * b.reports, a.people, 4), dtype=float)
    mixing, n = mix_patterns([a.plain_design, b.plain_design]), counts.sum()
    fitted, reach = FittedTable(counts, mixing, solve_table(counts, mixing)), []
    loss = xlogy(counts, counts / n).sum() - fitted.peak + drop
    for own, margin in zip((a.likelihood, b.likelihood), fitted.margins, strict=True):
        level = xlogy(own.mass, own.mass / n).sum() - loss
        reach.append(
            max(abs(e - margin) for e in find_shares_above(own.evaluate, margin, level, 24))
        )
    return fitted, np.array(reach)


def _fit_mixed(
    a: RandomizedRows, b: RandomizedRows, confidence: float
) -> tuple[FittedTable, Floats]:
    """Fit the table to rows with several designs or with weights, and bound its margins."""
    classes = _classify_designs(a, b)
    cells, codes = np.unique(4 * classes + a.reports + 2 * b.reports, return_inverse=True)
    mixing = _mix_classes(a, b, classes)[cells]
    counts = np.asarray(np.bincount(codes, a.mass), dtype=float)
    table = climb_to_table(counts, mixing)
    if a.weights is not None:
        scores = (mixing[:, 1:] - mixing[:, :1]) / (mixing @ table)[:, None]
        counts /= a.find_design_effect(scores[codes])
    fitted, reach = FittedTable(counts, mixing, table), []
    for own, margin in zip((a.likelihood, b.likelihood), fitted.margins, strict=True):
        scaled = replace(own, mass=own.mass * counts.sum() / own.mass.sum())
        reach.append(1.2 * max(abs(end - margin) for end in scaled.find_interval(confidence)))
    return fitted, np.array(reach)


def _classify_designs(a: RandomizedRows, b: RandomizedRows) -> NDArray[np.intp]:
    """Put rows with the same pair of designs in one class, or similar pairs if there are many."""
    chances = np.stack([a.forced_yes, a.forced_no, b.forced_yes, b.forced_no])
    for steps in (2**15, 256, 128, 64, 32, 16, 8, 4, 2):
        keys = np.ravel_multi_index(tuple((chances * steps).astype(np.intp)), (steps,) * 4)
        distinct, classes = np.unique(keys, return_inverse=True)
        if len(distinct) <= MOST_DESIGNS:
            break
    return classes


def _mix_classes(a: RandomizedRows, b: RandomizedRows, classes: NDArray[np.intp]) -> Floats:
    """Build the four rows of `mix_patterns` for each class, averaged over its members.

    That is the likelihood of someone who knows each row's class but not its design, so merging
    designs costs a little precision and brings no bias.
    """
    of_a, of_b = (
        [[1 - rows.forced_yes, rows.forced_no], [rows.forced_yes, 1 - rows.forced_no]]
        for rows in (a, b)
    )
    totals = np.bincount(classes, a.mass)
    mixing = np.empty((len(totals), 4, 4))
    for sent, true in np.ndindex(4, 4):
        chances = of_a[sent % 2][true % 2] * of_b[sent // 2][true // 2]
        mixing[:, sent, true] = np.bincount(classes, a.mass * chances) / totals
    return mixing.reshape(-1, 4)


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
