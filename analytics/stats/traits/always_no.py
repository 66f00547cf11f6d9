"""Shares that are corrected for people who always say no, and a test of whether any do."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlogy

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.likelihood import MISFIT_LEVEL, judge_gain
from analytics.stats.rates import Floats, add_caution, find_critical_value
from analytics.stats.results import CorrectedShare, Correction, FamilyTest, TraitShare
from analytics.stats.shares.counts import estimate_exact_total
from analytics.stats.shares.rows import build_rows
from analytics.stats.traits.always_no_model import AlwaysNoModel, NotConverged
from analytics.stats.traits.patterns import (
    FEWEST_TO_CORRECT,
    MAX_TRAITS,
    count_patterns,
    mix_patterns,
)
from surveys.definition.mechanisms import Design, FieldDesign, Mechanism

ANSWERS_PER_TERM = 10
# A trait is rare if its share is within so many standard errors of 0 or 1.
CLEAR_ERRORS = 4
# A corrected share whose interval is wider than this is as good as unknown.
WIDEST = 0.9


def estimate_always_no(
    reports: ArrayLike,
    design: Mechanism | Sequence[Mechanism],
    counts: ArrayLike | None = None,
    confidence: float = CONFIDENCE,
) -> Correction:
    """Estimate how many people say no to everything, and the true shares among the others.

    `reports` has a row for each person, or for `counts` people, and a column of 0s and 1s for each
    question. `design` is that of all the questions, or a list with one for each.
    """
    table = np.asarray(reports, dtype=float)
    if table.ndim != 2 or not FEWEST_TO_CORRECT <= table.shape[1] <= MAX_TRAITS:
        raise ValueError(
            f"People who always say no are estimated from {FEWEST_TO_CORRECT} to {MAX_TRAITS} "
            "questions, each with a column of reports."
        )
    mechanisms = list(design) if isinstance(design, Sequence) else [design] * table.shape[1]
    if len(mechanisms) != table.shape[1]:
        raise ValueError("Give one design, or one for each question.")
    designs = [_check_design(mechanism) for mechanism in mechanisms]
    columns = [build_rows(column, designs[0], counts) for column in table.T]
    patterns = count_patterns([rows.sent for rows in columns], columns[0].people)
    return correct_shares(patterns, designs, confidence, numbers=True)


def _check_design(mechanism: Mechanism) -> Design:
    if not isinstance(mechanism, Design | FieldDesign) or not mechanism.has_safe_no:
        raise ValueError(
            "People who always say no can be estimated only where chance sends some true noes as "
            "yes, and no is the safe answer: with coins, forced response or an unrelated question."
        )
    if mechanism.columns or any(np.ndim(chance) for chance in mechanism.chances.values()):
        raise ValueError("To estimate who always says no, everyone needs the same chances.")
    false_yes, false_no = mechanism.find_false_rates()
    return Design(float(false_yes), float(false_no))


def correct_shares(
    counts: Floats, designs: Sequence[Design], confidence: float = CONFIDENCE, numbers: bool = False
) -> Correction:
    """Correct the shares, given `counts` of the people with each pattern of reports.

    With `numbers`, also estimate the shares who have each number of traits.
    """
    n, size, model = int(counts.sum()), len(designs), AlwaysNoModel(counts, designs)
    shares = [
        estimate_exact_total(int(yes), n, design, confidence)
        for yes, design in zip(counts @ model.traits, designs, strict=True)
    ]
    usual = tuple(CorrectedShare(share.estimate, share.interval) for share in shares)
    found, terms = Correction(n, usual, judge_spare_noes(counts, designs)), model.features.shape[1]
    if n < ANSWERS_PER_TERM * (terms + 1):
        return replace(found, warnings=("always_no_too_few",))
    try:
        best = model.climb(np.zeros(terms))
        errors = [CLEAR_ERRORS * (share.standard_error or 0) for share in shares]
        traits = best.figures[1 : size + 1]
        rare = bool((np.minimum(traits, 1 - traits) <= errors).any())
        # With a rare trait, intervals at the usual critical value miss too often.
        z = find_critical_value(add_caution(confidence) if rare else confidence)
        estimates = (best.figures if numbers else best.figures[: size + 1]).tolist()
        always_no, *figures = (
            TraitShare(estimate, model.find_interval(best, figure, z))
            for figure, estimate in enumerate(estimates)
        )
    except NotConverged:
        return replace(found, warnings=("always_no_not_converged",))
    if any(share.interval[1] - share.interval[0] > WIDEST for share in figures[:size]):
        return replace(found, warnings=("always_no_not_identified",))
    # This test is cautious, since a term on its boundary gives its degree of freedom back.
    fit = judge_gain(xlogy(counts, counts / n).sum() - best.height, len(counts) - 1)
    return replace(
        found,
        always_no=always_no,
        questions=tuple(replace(u, corrected=c) for u, c in zip(usual, figures, strict=False)),
        shares=tuple(figures[size:-1]),
        at_least_one=figures[size].turn() if numbers else None,
        at_least_two=figures[-1] if numbers else None,
        warnings=("patterns_do_not_fit",) if fit.p_value < MISFIT_LEVEL else (),
    )


def judge_spare_noes(counts: Floats, designs: Sequence[Design]) -> FamilyTest | None:
    """Test whether more people report no to everything than any true answers could explain.

    Chance turns a known part of those with no trait into people with one yes. If too few arrive,
    the unbiased estimate of the share with exactly one trait falls below 0, where no true share
    lies. Testing the model's own estimate against 0 would raise too many false alarms: it rests
    on the model, and on a boundary wherever a trait is rare.
    """
    if not counts.any():
        return None
    values = np.linalg.inv(mix_patterns(designs))[1 << np.arange(len(designs))].sum(axis=0)
    # One imagined person with the highest value keeps a small sample from seeming certain.
    people = counts + (np.arange(len(counts)) == values.argmax())
    mean = np.average(values, weights=people)
    error = math.sqrt(people @ (values - mean) ** 2) / counts.sum()
    return judge_gain(min(mean / error, 0) ** 2 / 2, 1) if error else None
