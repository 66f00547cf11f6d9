"""One share, and the shares of groups, from rows of any one-sample design."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from analytics.stats.comparisons.groups import compare_groups, join_groups
from analytics.stats.evidence import counts_as_evidence
from analytics.stats.likelihood import build_likelihood, judge_equality
from analytics.stats.rates import check_confidence, clip, to_rate
from analytics.stats.results import Breakdown, Group, LikelihoodRatio, Share, SplitShare
from analytics.stats.shares.counts import estimate_share, find_misfit
from analytics.stats.shares.intervals import find_effective_interval
from analytics.stats.shares.rows import RandomizedRows
from analytics.stats.significance import FEW_REPORTS
from surveys.definition.mechanisms import DIRECT, Design

AnyShare = TypeVar("AnyShare", bound=Share)


def estimate_overall_share(rows: RandomizedRows, confidence: float = 0.95) -> Share:
    """Estimate the share. If the rows have just two designs, also test whether the halves agree."""
    share = estimate_row_share(rows, confidence)
    if not rows.n:
        return share
    rows = rows.select(rows.people > 0)
    first = _match_first_design(rows)
    if first.all() or not _match_first_design(second := rows.select(~first)).all():
        return share
    fit = judge_equality([build_likelihood(rows.select(first)), build_likelihood(second)])
    if counts_as_evidence(fit.p_value):
        share = replace(share, warnings=(*share.warnings, "halves_disagree"))
    alone = LikelihoodRatio(fit.statistic, fit.degrees_of_freedom, fit.p_value)
    return SplitShare(**vars(share), fit=alone)


def _match_first_design(rows: RandomizedRows) -> np.ndarray:
    columns = rows.mirrored, rows.forced_yes, rows.forced_no
    return np.asarray(np.logical_and.reduce([column == column[0] for column in columns]))


def estimate_row_share(rows: RandomizedRows, confidence: float = 0.95) -> Share:
    """Estimate the share. The intervals are exact for one design without weights."""
    check_confidence(confidence)
    if not rows.n:
        return estimate_share(0, 0, DIRECT)
    rows = rows.select(rows.people > 0)
    design = rows.common_design
    if design and rows.is_plain:
        return _unmirror(estimate_share(rows.telling, rows.n, design, confidence), rows)

    warnings = find_row_misfit(rows)
    likelihood, weighted = build_likelihood(rows), rows.weights is not None
    estimate, leverage = likelihood.estimate, rows.mass * rows.truthful
    if design:
        interval = find_effective_interval(estimate, likelihood.mass.sum(), design, confidence)
    else:
        interval = likelihood.find_interval(confidence)
    return Share(
        n=rows.n,
        yes=rows.yes,
        unbiased_estimate=float(
            leverage @ (rows.reports - rows.forced_yes) / (leverage @ rows.truthful)
        ),
        estimate=estimate,
        standard_error=_find_standard_error(rows, estimate),
        interval=interval,
        anytime_interval=None if weighted else likelihood.find_anytime_interval(confidence),
        warnings=(*warnings, "uneven_weights") if rows.kish_effect > 2 else warnings,
    )


def _unmirror(share: AnyShare, rows: RandomizedRows) -> AnyShare:
    """Put back the count of yeses as they were sent, with the warnings that suit the design."""
    return replace(share, yes=rows.yes, warnings=find_row_misfit(rows)) if rows.n else share


def _find_standard_error(rows: RandomizedRows, share: float) -> float:
    """Use the expected information or, where there are weights, the sandwich estimator."""
    rates = rows.forced_yes + rows.truthful * clip(share, 1e-12, 1 - 1e-12)
    slopes = rows.truthful / np.maximum(rates * (1 - rates), 1e-30)
    information = rows.mass @ (slopes * rows.truthful)
    if rows.weights is None or rows.n < 2:
        return math.sqrt(1 / information)
    scores = slopes * (rows.reports - rates)
    # At 0 or 1 the scores do not add up to 0, and their mean is no part of their variance.
    scores -= slopes * rows.truthful * (rows.mass @ scores / information)
    spread = rows.people @ (rows.scaled_weights * scores) ** 2 * rows.n / (rows.n - 1)
    return float(math.sqrt(spread) / information)


def find_row_misfit(rows: RandomizedRows) -> tuple[str, ...]:
    """Warn of a count that the designs could hardly produce.

    Mixed designs are tested as their mean. That is cautious, because they spread a count less.
    """
    mean = rows.common_design or Design(
        float(np.average(rows.forced_yes, weights=rows.people)),
        float(np.average(rows.forced_no, weights=rows.people)),
    )
    misfit = find_misfit(rows.telling, rows.n, mean)
    # The usual warnings speak of coins that told people what to say.
    return ("design_misfit",) if misfit and not rows.forces_answers else misfit


def compare_row_groups(
    members: Mapping[str, RandomizedRows], confidence: float = 0.95, reference: str | None = None
) -> Breakdown:
    """Compare groups as `compare_groups` does, but from rows that may have designs and weights."""
    if reference is not None and reference not in members:
        raise ValueError(f"The reference {reference!r} is not one of the groups.")
    designs = {rows.common_design if rows.is_plain else None for rows in members.values() if rows.n}
    if len(designs) == 1 and (design := designs.pop()):
        counts = {label: (rows.telling, rows.n) for label, rows in members.items()}
        found = compare_groups(counts, design, confidence, reference)
        return replace(found, groups=tuple(_unmirror(g, members[g.label]) for g in found.groups))
    groups = tuple(
        Group(label=label, **vars(estimate_row_share(rows, confidence)))
        for label, rows in members.items()
    )
    answered = [group for group in groups if group.n]
    if len(answered) < 2:
        return Breakdown(groups, None, (), ("too_few_groups",))
    base = next((group for group in answered if group.label == reference), answered[0])
    likelihoods = {group.label: build_likelihood(members[group.label]) for group in answered}
    overall = clip(
        np.average([g.unbiased_estimate or 0 for g in answered], weights=[g.n for g in answered])
    )

    def expect_rarer_report(label: str) -> float:
        rate = to_rate(overall, members[label].find_typical_design())
        return float(likelihoods[label].mass.sum() * min(rate, 1 - rate))

    few = min(map(expect_rarer_report, likelihoods)) < FEW_REPORTS
    return Breakdown(
        groups=groups,
        test=judge_equality(list(likelihoods.values())),
        differences=tuple(
            join_groups(g, base, judge_equality([likelihoods[g.label], likelihoods[base.label]]))
            for g in answered
            if g is not base
        ),
        warnings=("few_reports",) if few else (),
    )
