"""A private answer as the predictor of a direct one, by Blair, Imai and Zhou's joint likelihood.

The true answer is logistic in the covariates, and the outcome is logistic in the same covariates
and the true answer. The true answer is summed out, so nobody's is ever guessed.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.rates import Floats, clip
from analytics.stats.regression.covariates import Covariate, NumericBlock
from analytics.stats.regression.effects import EffectReader
from analytics.stats.regression.fitting import ANSWERS_PER_TERM, RegressionModel, to_shares
from analytics.stats.regression.logistic import draw_line, is_weak
from analytics.stats.regression.matrices import (
    Matrix,
    StackedMatrix,
    build_matrix,
    evaluate_in_batches,
)
from analytics.stats.regression.terms import list_warnings, needs_line, read_terms
from analytics.stats.results import Effect, JointRegression
from analytics.stats.shares.rows import RandomizedRows, build_rows
from surveys.definition.mechanisms import DIRECT


class JointLikelihood:
    """The likelihood of the joint model, in which each row has three log odds.

    They are the outcome's after a true no, what a true yes adds to that, and the true answer's.
    """

    def __init__(self, outcome: RandomizedRows, predictor: RandomizedRows) -> None:
        self.counts, self.outcome = outcome.mass, outcome.reports.astype(float)
        self.strength = predictor.find_typical_design().truthful ** 2
        self.if_no, gain = predictor.find_chances()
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
        """Predict the outcome. With an `answer`, everyone is taken to have that true answer."""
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


def fit_joint_rows(
    answers: ArrayLike,
    covariates: Sequence[Covariate],
    name: str,
    predictor: RandomizedRows,
    confidence: float = CONFIDENCE,
) -> JointRegression:
    """Explain direct 0/1 `answers` by the covariates and by the predictor that has this `name`."""
    outcome = build_rows(answers, DIRECT, predictor.people, predictor.weights)
    n, single = outcome.n, build_matrix(covariates, outcome.mass, equations=2)
    # This is the reported equation, with each report standing in for the true answer.
    own = Matrix([*single.blocks, NumericBlock(predictor.reports.astype(float), name)])
    own_gram, width = own.cross(outcome.mass), single.width
    free = own.find_free_columns(own_gram)
    if not n or n < ANSWERS_PER_TERM * 2 * len(free):
        return JointRegression(n, warnings=("too_little_data",))
    misfit = predictor.find_misfit()
    # If nobody may have the trait, or everybody, its coefficient would only describe chance.
    low, high = predictor.likelihood.find_interval(confidence)
    if low == 0 or high == 1 or width not in free or outcome.yes in (0, n):
        return JointRegression(n, warnings=("predictor_not_identified", *misfit))

    matrix = StackedMatrix(single, Matrix(single.blocks[:1]), single)
    gram = matrix.join_grams(own_gram[:-1, :-1], own_gram[:1, :1], own_gram[:-1, :-1])
    likelihood, share = JointLikelihood(outcome, predictor), predictor.likelihood.estimate
    model = RegressionModel(matrix, gram, likelihood, outcome)
    if (fit := model.fit({0: outcome.unbiased_estimate, own.width: share})) is None:
        return JointRegression(n, warnings=("not_converged", *misfit))
    weak = any(is_weak(rows, len(free)) for rows in (predictor, outcome))
    terms = read_terms(own, own_gram, fit.cut(0, own.width), confidence, weak)
    if terms[-1].coefficient is None:
        return JointRegression(n, warnings=("predictor_not_identified", *misfit))

    line = draw_line(own, own_gram, outcome) if needs_line(terms, weak) else None
    reader, log_odds = EffectReader(model, fit, confidence, line), matrix.multiply(fit.coefficients)
    predictions = []
    for answer, (label, part) in enumerate([("No", 1 - share), ("Yes", share)]):
        estimate, gradient = reader.average(*likelihood.expect(log_odds, answer))
        people = n / outcome.kish_effect * clip(part, 0.05, 0.95)
        predictions.append(reader.bound_prediction(label, estimate, gradient, people, DIRECT))
    effect = Effect(name, "No", reader.test_columns(np.array([width])), tuple(predictions))
    trait_fit = fit.cut(own.width, matrix.width)
    return JointRegression(
        n=n,
        log_likelihood=fit.log_likelihood,
        terms=(*terms[:-1], replace(terms[-1], level="Yes")),
        effects=(*reader.read_effects(len(covariates)), effect),
        warnings=(*misfit, *list_warnings(terms, weak), *outcome.weight_warnings),
        predictor_terms=read_terms(single, own_gram, trait_fit, confidence, weak),
    )
