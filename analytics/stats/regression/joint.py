"""A private answer as the predictor of a direct one, by Blair, Imai and Zhou's joint likelihood.

The true answer is logistic in the covariates, and the outcome is logistic in the same covariates
and the true answer. The true answer is summed out, so nobody's is ever guessed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from analytics.stats.designs.shares import find_row_misfit
from analytics.stats.likelihood import build_likelihood, find_chances_of_reports
from analytics.stats.numerics.binomial import Floats
from analytics.stats.rates import check_confidence, clip
from analytics.stats.regression.covariates import (
    Covariate,
    Indices,
    Matrix,
    NumericBlock,
    build_matrix,
)
from analytics.stats.regression.effects import Fitted
from analytics.stats.regression.fitting import (
    ANSWERS_PER_TERM,
    check_width,
    choose_critical_value,
    find_roots,
    is_near_boundary,
)
from analytics.stats.regression.logistic import (
    Fit,
    ReportRows,
    find_best_fit,
    measure_linear_gain,
    to_shares,
)
from analytics.stats.regression.stacked import StackedMatrix, evaluate_in_batches
from analytics.stats.regression.terms import read_terms
from analytics.stats.results import Effect, JointRegression
from analytics.stats.shares.rows import RandomizedRows, build_rows
from surveys.definition.mechanisms import DIRECT, Mechanism


@dataclass(frozen=True)
class Randomized:
    """A predictor that is seen only as 0/1 `reports`, through a `design`."""

    name: str
    reports: ArrayLike
    design: Mechanism


class JointLikelihood:
    """Each row has three log odds.

    They are the outcome's after a true no, what a true yes adds to that, and the true answer's.
    """

    def __init__(self, outcome: RandomizedRows, predictor: RandomizedRows) -> None:
        self.counts, self.outcome = outcome.mass, outcome.reports.astype(float)
        self.strength = predictor.find_typical_design().truthful ** 2
        self.if_no, gain = find_chances_of_reports(predictor)
        self.if_yes = self.if_no + gain

    def evaluate(self, log_odds: Floats) -> tuple[float, Floats, Floats]:
        return evaluate_in_batches(self._evaluate_rows, log_odds, self.counts)

    def _evaluate_rows(self, log_odds: Floats, batch: slice) -> list[Floats]:
        after_no, after_yes, trait = _to_chances(log_odds)
        miss_no, miss_yes = self.outcome[batch] - after_no, self.outcome[batch] - after_yes
        having = trait * self.if_yes[batch] * (1 - np.abs(miss_yes))
        lacking = (1 - trait) * self.if_no[batch] * (1 - np.abs(miss_no))
        either = np.maximum(having + lacking, 1e-100)
        posterior, gap = having / either, miss_yes - miss_no
        slopes = [miss_no + posterior * gap, posterior * miss_yes, posterior - trait]
        # The information that the true answers would give, less what not knowing them costs.
        doubt, known = posterior * (1 - posterior), posterior * after_yes * (1 - after_yes)
        curvatures = [
            known + (1 - posterior) * after_no * (1 - after_no) - doubt * gap**2,
            known - doubt * gap * miss_yes,
            -doubt * gap,
            known - doubt * miss_yes**2,
            -doubt * miss_yes,
            trait * (1 - trait) - doubt,
        ]
        return [np.log(either), *slopes, *curvatures]

    def expect(self, log_odds: Floats, answer: int | None = None) -> tuple[Floats, Floats]:
        """With an `answer`, everyone is taken to have that true answer."""
        after_no, after_yes, trait = _to_chances(log_odds)
        if answer is not None:
            trait = np.full_like(trait, answer)
        added = trait * after_yes * (1 - after_yes)
        slopes = [
            added + (1 - trait) * after_no * (1 - after_no),
            added,
            trait * (1 - trait) * (after_yes - after_no),
        ]
        return after_no + trait * (after_yes - after_no), np.array(slopes)


def _to_chances(log_odds: Floats) -> tuple[Floats, Floats, Floats]:
    return to_shares(log_odds[0]), to_shares(log_odds[0] + log_odds[1]), to_shares(log_odds[2])


def fit_joint_regression(
    outcome: ArrayLike,
    covariates: Sequence[Covariate],
    predictor: Randomized,
    counts: ArrayLike | None = None,
    confidence: float = 0.95,
    weights: ArrayLike | None = None,
) -> JointRegression:
    """Fit rows of a direct 0/1 `outcome`, each standing for `counts` people. The last term is
    the `predictor`'s true answer. Nothing may be missing.
    """
    if np.shape(outcome) != np.shape(predictor.reports):
        raise ValueError(f"{predictor.name!r} needs one report for each outcome.")
    rows = build_rows(predictor.reports, predictor.design, counts, weights)
    return fit_joint_rows(outcome, covariates, predictor.name, rows, confidence)


def fit_joint_rows(
    answers: ArrayLike,
    covariates: Sequence[Covariate],
    name: str,
    predictor: RandomizedRows,
    confidence: float = 0.95,
) -> JointRegression:
    check_confidence(confidence)
    outcome = build_rows(answers, DIRECT, predictor.people, predictor.weights)
    n, people = outcome.n, outcome.mass
    single = build_matrix(covariates, people)
    check_width(single, equations=2)
    # The reported equation, with each report standing in for the true answer.
    own = Matrix([*single.blocks, NumericBlock(predictor.reports.astype(float), name)])
    own_gram, width = own.cross(people), single.width
    free = own.find_free_columns(own_gram)
    if n == 0 or n < ANSWERS_PER_TERM * 2 * len(free):
        return JointRegression(n, warnings=("too_little_data",))
    misfit = find_row_misfit(predictor)
    likelihood = build_likelihood(predictor)
    # If nobody may have the trait, or everybody, its coefficient would only describe chance.
    low, high = likelihood.find_interval(confidence)
    if low == 0 or high == 1 or width not in free or outcome.yes in (0, n):
        return JointRegression(n, warnings=("predictor_not_identified", *misfit))

    matrix = StackedMatrix(single, Matrix(single.blocks[:1]), single)
    gram = matrix.join_grams(own_gram[:-1, :-1], own_gram[:1, :1], own_gram[:-1, :-1])
    sample, start = JointLikelihood(outcome, predictor), np.zeros(matrix.width)
    share = clip(likelihood.estimate, 0.05, 0.95)
    rate = clip(float(np.average(outcome.reports, weights=people)), 0.05, 0.95)
    start[[0, width + 1]] = np.log([rate / (1 - rate), share / (1 - share)])
    if (fit := find_best_fit(matrix, gram, sample, start)) is None:
        return JointRegression(n, warnings=("not_converged", *misfit))
    root, model_root = find_roots(matrix, sample, outcome, fit)
    weak = any(is_near_boundary(rows, len(free)) for rows in (predictor, outcome))
    z = choose_critical_value(confidence, weak)
    terms = tuple(read_terms(own, own_gram, _cut(fit, own), root[: own.width], z))
    if terms[-1].coefficient is None:
        return JointRegression(n, warnings=("predictor_not_identified", *misfit))
    warnings = [*misfit, *(code for term in terms for code in term.warnings)]
    warnings += ["weak_signal"] * weak + ["uneven_weights"] * (outcome.kish_effect > 2)

    measure = partial(measure_linear_gain, own, own_gram, ReportRows(outcome), _cut(fit, own))

    def limit_gain(_: Indices, reduced: Fit) -> float:
        return measure(_cut(reduced, own))

    limit = limit_gain if weak or "on_boundary" in warnings else None
    fitted = Fitted(matrix, gram, sample, fit, root, model_root, outcome, confidence, limit)
    log_odds, size = matrix.multiply(fit.coefficients), n / outcome.kish_effect
    predictions = tuple(
        fitted.bound_prediction(
            label, *fitted.average(*sample.expect(log_odds, answer)), among, DIRECT
        )
        for answer, label, among in ((0, "No", size * (1 - share)), (1, "Yes", size * share))
    )
    effect = Effect(name, "No", fitted.test_columns(np.array([width])), predictions)
    *_, (trait_fit, trait_root) = matrix.split(fit, root)
    return JointRegression(
        n=n,
        log_likelihood=fit.log_likelihood,
        terms=(*terms[:-1], replace(terms[-1], level="Yes")),
        effects=(*fitted.read_effects(len(covariates)), effect),
        warnings=tuple(dict.fromkeys(warnings)),
        predictor_terms=tuple(read_terms(single, own_gram, trait_fit, trait_root, z)),
    )


def _cut(fit: Fit, own: Matrix) -> Fit:
    """The part of a fit that is the outcome's."""
    return replace(
        fit, coefficients=fit.coefficients[: own.width], free=fit.free[fit.free < own.width]
    )
