"""How two true answers go together, from rows of any one-sample designs."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from analytics.stats.designs.shares import find_row_misfit
from analytics.stats.likelihood import ShareLikelihood, build_likelihood, find_design_effect
from analytics.stats.numerics.binomial import Floats
from analytics.stats.rates import check_confidence, to_rate
from analytics.stats.results import Association, Table
from analytics.stats.shares.rows import RandomizedRows
from analytics.stats.significance import FEW_REPORTS
from analytics.stats.traits.associations import describe_table, estimate_association
from analytics.stats.traits.tables import climb_to_table

# The search for intervals takes time in proportion to the number of different designs.
MOST_DESIGNS = 100
_MISFITS = ("too_few_yes", "too_many_yes")


def estimate_row_association(
    a: RandomizedRows, b: RandomizedRows, confidence: float = 0.95
) -> Association:
    """`a` and `b` hold the same people, in the same order."""
    check_confidence(confidence)
    if not a.n:
        return Association(0, warnings=("too_little_data",))
    present = a.people > 0
    a, b = a.select(present), b.select(present)
    warnings = [*find_row_misfit(a), *find_row_misfit(b)]
    pairs = a.reports + 2 * b.reports
    if a.is_plain and a.common_design and b.common_design:
        reports = Table(*np.bincount(pairs, a.people, minlength=4).tolist())
        found = estimate_association(reports, a.common_design, confidence, b.common_design)
        warnings += [code for code in found.warnings if code not in _MISFITS]
        return replace(found, warnings=tuple(dict.fromkeys(warnings)))

    classes = _classify_designs(a, b)
    cells, codes = np.unique(4 * classes + pairs, return_inverse=True)
    mixing = _build_mixing(a, b, classes)[cells]
    counts = np.asarray(np.bincount(codes, a.mass), dtype=float)
    table = climb_to_table(counts, mixing)
    scores = (mixing[:, 1:] - mixing[:, :1]) / (mixing @ table)[:, None]
    counts /= find_design_effect(scores[codes], a)

    margins = [table[1] + table[3], table[2] + table[3]]
    half_widths, fewest_expected = [], counts.sum()
    for rows, margin in zip((a, b), margins, strict=True):
        own = build_likelihood(rows)
        own = replace(own, mass=own.mass * counts.sum() / own.mass.sum())
        half_widths.append(1.2 * max(abs(end - margin) for end in own.find_interval(confidence)))
        rate = to_rate(margin, rows.find_typical_design())
        fewest_expected *= min(rate, 1 - rate)
    found = describe_table(
        table, counts, mixing, np.array(half_widths), _fit_independent(counts, mixing), confidence
    )
    warnings += found.warnings
    if fewest_expected < FEW_REPORTS:
        warnings.append("few_reports")
    return replace(found, n=a.n, warnings=tuple(dict.fromkeys(warnings)))


def _classify_designs(a: RandomizedRows, b: RandomizedRows) -> NDArray[np.intp]:
    """Rows with the same pair of designs make a class. If those are too many, similar ones do."""
    chances = np.stack([a.forced_yes, a.forced_no, b.forced_yes, b.forced_no])
    for steps in (2**15, 256, 128, 64, 32, 16, 8, 4, 2):
        keys = np.ravel_multi_index(tuple((chances * steps).astype(np.intp)), (steps,) * 4)
        distinct, classes = np.unique(keys, return_inverse=True)
        if len(distinct) <= MOST_DESIGNS:
            break
    return classes


def _build_mixing(a: RandomizedRows, b: RandomizedRows, classes: NDArray[np.intp]) -> Floats:
    """Four rows for each class, as `pairs.build_mixing` has them, averaged over its members.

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


def _fit_independent(counts: Floats, mixing: Floats) -> float:
    """The highest log-likelihood of unrelated traits, fitting each share in turn."""
    square, other = mixing.reshape(-1, 2, 2), 0.5
    for _ in range(8):
        without, with_trait = (square @ np.array([1 - other, other])).T
        line = ShareLikelihood(without, with_trait - without, counts)
        square, other = square.swapaxes(1, 2), line.estimate
    return line.peak
