"""Imai's (2011) regression for a list, by maximum likelihood.

The true answer is logistic in the covariates. The count of the other statements is binomial, with a
chance that is logistic in the same covariates and does not depend on the true answer.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import comb, logit

from analytics.stats.lists.least_squares import (
    ListRegressionRows,
    ListSquares,
    measure_straight_gain,
    widen_effects,
    widen_terms,
)
from analytics.stats.lists.rows import ListRows, build_list_rows
from analytics.stats.lists.shares import MeanGap
from analytics.stats.numerics.binomial import Floats
from analytics.stats.rates import add_caution, check_confidence, clip, find_critical_value
from analytics.stats.regression.covariates import Covariate, Indices, Matrix, build_matrix
from analytics.stats.regression.effects import Fitted
from analytics.stats.regression.fitting import (
    ANSWERS_PER_TERM,
    check_width,
    choose_critical_value,
    find_roots,
    find_sandwich_root,
)
from analytics.stats.regression.logistic import Fit, RowLikelihood, find_best_fit, to_shares
from analytics.stats.regression.stacked import StackedMatrix, evaluate_in_batches
from analytics.stats.regression.terms import read_terms
from analytics.stats.results import FamilyTest, ListRegression, Term
from analytics.stats.shares.rows import RandomizedRows, build_rows
from analytics.stats.significance import judge_gain
from surveys.definition.mechanisms import Design

_MISFIT = find_critical_value(0.99)
# A share that is fewer standard errors than this from 0 or 1 says too little for the usual tests.
_CLEAR_ERRORS = 3


class ListLikelihood(ListRegressionRows):
    def __init__(self, rows: ListRows) -> None:
        super().__init__(rows)
        ways = comb(rows.items, np.arange(-1, rows.items + 2))
        # The ways for the other statements to give the answer, with the sensitive one and without.
        self.ways_with, self.ways_without = ways[rows.answers], ways[rows.answers + 1]

    def evaluate(self, log_odds: Floats) -> tuple[float, Floats, Floats]:
        return evaluate_in_batches(self._evaluate_rows, log_odds, self.counts)

    def _evaluate_rows(self, log_odds: Floats, batch: slice) -> list[Floats]:
        """Each row's log-likelihood, its two slopes and its three curvatures."""
        others, answers = np.clip(log_odds[1], -35, 35), self.answers[batch]
        trait, against = self.treated[batch] * to_shares(log_odds[0]), np.exp(-others)
        chance = 1 / (1 + against)
        having = self.ways_with[batch] * trait * against
        either = having + self.ways_without[batch] * (1 - trait)
        posterior, mean = having / either, self.items * chance
        doubt = posterior * (1 - posterior)
        return [
            np.log(either) + (answers - self.items) * others + self.items * np.log(chance),
            posterior - trait,
            answers - posterior - mean,
            trait * (1 - trait) - doubt,
            doubt,
            mean * (1 - chance) - doubt,
        ]


def fit_list_regression(
    answers: ArrayLike,
    treated: ArrayLike,
    items: int,
    covariates: Sequence[Covariate],
    counts: ArrayLike | None = None,
    confidence: float = 0.95,
    weights: ArrayLike | None = None,
) -> ListRegression:
    """Fit rows of `answers`, each standing for `counts` people. Nothing may be missing.

    `treated` is 1 for those who had the long list, and `items` is the length of the short one.
    """
    rows = build_list_rows(answers, treated, items, counts, weights)
    return fit_list_rows(rows, covariates, confidence)


def fit_list_rows(
    rows: ListRows, covariates: Sequence[Covariate], confidence: float = 0.95
) -> ListRegression:
    check_confidence(confidence)
    single = build_matrix(covariates, rows.mass)
    check_width(single, equations=2)
    model = _Model(rows, single)
    gap, terms = MeanGap.measure(rows), len(single.find_free_columns(model.grams[0]))
    if gap is None or min(half.n for half in rows.by_half) < ANSWERS_PER_TERM * terms:
        return ListRegression(rows.n, warnings=("too_little_data",))
    sample, like = ListLikelihood(rows), _imitate(rows, gap)
    if (fit := model.fit(sample, gap)) is None:
        return ListRegression(rows.n, warnings=("not_converged",))
    root, model_root = find_roots(model.matrix, sample, like, fit)
    trait, chance = to_shares(model.matrix.multiply(fit.coefficients))
    share = float(np.average(trait, weights=rows.mass))
    weak = min(share, 1 - share) < _CLEAR_ERRORS * gap.cautious_error
    misfit = abs(share - clip(gap.value)) > _MISFIT * gap.cautious_error or _misses_spread(
        rows, chance
    )
    z = choose_critical_value(confidence, weak)
    found, control_terms = model.read_terms(fit, root, z)
    warnings = [code for term in found for code in term.warnings]
    # At the usual level, predicted shares were measured to miss in up to a seventh of surveys.
    level = add_caution(confidence)
    fitted = Fitted(model.matrix, model.gram, sample, fit, root, model_root, like, level, None)
    if weak or misfit or "on_boundary" in warnings:
        fitted = _TestedByLines(**vars(fitted), model=model)
    effects = tuple(fitted.read_effects(len(covariates)))
    if misfit:
        # The likelihood's estimates are then biased, which no standard error of theirs can mend.
        squares = ListSquares(rows)
        if (second := model.fit(squares, gap)) is None:
            return ListRegression(rows.n, warnings=("not_converged",))
        root = find_sandwich_root(model.matrix, squares, like, second)
        found = tuple(widen_terms(found, model.read_terms(second, root, z)[0]))
        others = replace(fitted, fit=second, root=root).read_effects(len(covariates))
        effects = tuple(widen_effects(effects, [*others]))
    warnings += ["weak_signal"] * weak + ["list_model_misfit"] * misfit
    warnings += ["uneven_weights"] * (like.kish_effect > 2)
    return ListRegression(
        n=rows.n,
        log_likelihood=fit.log_likelihood,
        terms=found,
        effects=effects,
        warnings=tuple(dict.fromkeys(warnings)),
        control_terms=control_terms,
    )


def _misses_spread(rows: ListRows, chance: Floats) -> bool:
    """Whether the short list's counts are spread more widely or less than binomial ones."""
    short, mean = rows.mass * ~rows.treated, rows.items * chance
    excess = (rows.answers - mean) ** 2 - mean * (1 - chance)
    return bool(
        abs(short @ excess) > _MISFIT * math.sqrt((short * rows.scaled_weights) @ excess**2)
    )


def _imitate(rows: ListRows, gap: MeanGap) -> RandomizedRows:
    """The same people, under coins that are as imprecise as the list.

    So no predicted share looks more precise than the plain share of the people whom it describes.
    """
    effective_n = sum(half.effective_n for half in rows.by_half)
    forced = max(1 - 1 / (2 * gap.cautious_error * math.sqrt(effective_n)), 0) / 2
    return build_rows(rows.treated, Design(forced, forced), rows.people, rows.weights)


class _Model:
    """The two equations. Only the long list says anything of the first."""

    def __init__(self, rows: ListRows, single: Matrix) -> None:
        self.rows, self.single, self.matrix = rows, single, StackedMatrix(single, single)
        self.grams = single.cross(rows.mass * rows.treated), single.cross(rows.mass)
        self.gram = self.matrix.join_grams(*self.grams)
        answers = rows.mass * rows.answers
        self.totals = self.matrix.total(np.array([answers * rows.treated, answers]))

    def fit(self, sample: RowLikelihood, gap: MeanGap) -> Fit | None:
        short, start = self.rows.by_half[0], np.zeros(self.matrix.width)
        others = np.average(np.arange(len(short.mass)), weights=short.mass) / self.rows.items
        start[[0, self.single.width]] = logit(np.clip([gap.value, others], 0.05, 0.95))
        return find_best_fit(self.matrix, self.gram, sample, start)

    def read_terms(self, fit: Fit, root: Floats, z: float) -> list[tuple[Term, ...]]:
        """Those of each equation."""
        parts = zip(self.grams, self.matrix.split(fit, root), strict=True)
        return [tuple(read_terms(self.single, gram, *part, z)) for gram, part in parts]


@dataclass(frozen=True, eq=False)
class _TestedByLines(Fitted):
    """Tests what a covariate adds to the gap between the lists, in a straight-line fit.

    This needs neither binomial counts nor much signal. Without them, the likelihood ratio was
    measured to raise false alarms in up to a fifth of surveys.
    """

    model: _Model

    def test_columns(self, columns: Indices) -> FamilyTest | None:
        model = self.model
        gain, added = measure_straight_gain(model.rows, model.grams, model.totals, columns)
        return judge_gain(gain / self.rows.kish_effect, added) if added else None
