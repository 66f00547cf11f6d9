"""Imai's (2011) regression for a list, by maximum likelihood.

The true answer is logistic in the covariates. The count of the other statements is binomial, with a
chance that is logistic in the same covariates and does not depend on the true answer.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import comb

from analytics.stats.likelihood import MISFIT_LEVEL, judge_gain
from analytics.stats.lists.rows import ListRows
from analytics.stats.rates import Floats, Interval, add_caution, clip, find_critical_value
from analytics.stats.regression.covariates import Covariate, Indices
from analytics.stats.regression.effects import EffectReader
from analytics.stats.regression.fitting import (
    ANSWERS_PER_TERM,
    RegressionModel,
    StraightLine,
    to_shares,
)
from analytics.stats.regression.matrices import StackedMatrix, build_matrix, evaluate_in_batches
from analytics.stats.regression.terms import list_warnings, needs_line, read_terms
from analytics.stats.results import Effect, FamilyTest, ListRegression, Term
from analytics.stats.shares.rows import RandomizedRows, build_rows
from surveys.definition.mechanisms import Design

_MISFIT = find_critical_value(1 - MISFIT_LEVEL)
# A share that is fewer standard errors than this from 0 or 1 says too little for the usual tests.
_CLEAR_ERRORS = 3


class ListLikelihood:
    """Each row has two log odds: of the sensitive statement, and of each of the others."""

    strength = 0.1

    def __init__(self, rows: ListRows) -> None:
        self.items, self.counts = rows.items, rows.mass
        self.answers, self.treated = rows.answers.astype(float), rows.treated.astype(float)
        ways = comb(rows.items, np.arange(-1, rows.items + 2))
        # The ways for the other statements to give the answer, with the sensitive one and without.
        self.ways_with, self.ways_without = ways[rows.answers], ways[rows.answers + 1]

    def evaluate(self, log_odds: Floats) -> tuple[float, Floats, Floats]:
        return evaluate_in_batches(self._evaluate_rows, log_odds, self.counts)

    def _evaluate_rows(self, log_odds: Floats, batch: slice) -> list[Floats]:
        """Compute each row's log-likelihood, its two slopes and its three curvatures."""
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

    def expect(self, log_odds: Floats) -> tuple[Floats, Floats]:
        shares = to_shares(log_odds[0])
        return shares, np.array([shares * (1 - shares), np.zeros_like(shares)])


class ListSquares(ListLikelihood):
    """Fits only the mean counts by least squares, and so assumes nothing of how counts spread.

    This is less precise than the likelihood, and steps in where that cannot be trusted.
    """

    def evaluate(self, log_odds: Floats) -> tuple[float, Floats, Floats]:
        shares = to_shares(log_odds)
        parts = np.array([self.treated * shares[0], self.items * shares[1]])
        misses, rises = self.answers - parts.sum(axis=0), parts * (1 - shares)
        own = rises * (rises - misses * (1 - 2 * shares))
        curvatures = np.array([own[0], rises[0] * rises[1], own[1]])
        height = -float(self.counts @ misses**2) / 2
        return height, self.counts * misses * rises, self.counts * curvatures


class ListEffectReader(EffectReader):
    def test_columns(self, columns: Indices) -> FamilyTest | None:
        """Use only the straight line, if there is one, to test what columns add to the lists' gap.

        That needs neither binomial counts nor much signal. Without them, the likelihood ratio
        raises false alarms in up to a fifth of surveys.
        """
        if not self.line:
            return super().test_columns(columns)
        gain, added = self.line.measure_gain(columns)
        return judge_gain(gain / self.model.rows.kish_effect, added) if added else None


def regress_list(
    rows: ListRows, covariates: Sequence[Covariate], confidence: float
) -> ListRegression:
    single = build_matrix(covariates, rows.mass, equations=2)
    # Only the long list says anything about the first equation.
    long_gram, gram = single.cross(rows.mass * rows.treated), single.cross(rows.mass)
    fewest, width = ANSWERS_PER_TERM * len(single.find_free_columns(long_gram)), single.width
    if not rows.answered or min(half.n for half in rows.by_half) < fewest:
        return ListRegression(rows.n, warnings=("too_little_data",))
    matrix, like = StackedMatrix(single, single), _imitate(rows)
    model = RegressionModel(matrix, matrix.join_grams(long_gram, gram), ListLikelihood(rows), like)
    others = np.average(rows.answers, weights=rows.mass * ~rows.treated) / rows.items
    start = {0: rows.gap.value, width: others}
    if (fit := model.fit(start)) is None:
        return ListRegression(rows.n, warnings=("not_converged",))

    trait, chance = to_shares(matrix.multiply(fit.coefficients))
    share, error = float(np.average(trait, weights=rows.mass)), rows.gap.cautious_error
    weak = min(share, 1 - share) < _CLEAR_ERRORS * error
    misfit = abs(share - clip(rows.gap.value)) > _MISFIT * error or _misses_spread(rows, chance)
    terms = read_terms(single, long_gram, fit.cut(0, width), confidence, weak)
    warnings, line = list_warnings(terms, weak), None
    if misfit or needs_line(terms, weak):
        answers = rows.mass * rows.answers
        totals = matrix.total(np.array([answers * rows.treated, answers]))
        both = np.block([[long_gram, long_gram], [long_gram, gram]])
        line = StraightLine(matrix, both, totals, float(answers @ rows.answers), rows.n)
    # At the usual level, the intervals of predicted shares miss in up to a seventh of surveys.
    reader = ListEffectReader(model, fit, add_caution(confidence), line)
    effects = tuple(reader.read_effects(len(covariates)))
    if misfit:
        # The likelihood's estimates are then biased, which no standard error of theirs can mend.
        # So each interval is stretched to hold that of the fit by least squares.
        second = replace(model, likelihood=ListSquares(rows)).fit(start, robust=True)
        if second is None:
            return ListRegression(rows.n, warnings=("not_converged",))
        second_terms = read_terms(single, long_gram, second.cut(0, width), confidence, weak)
        second_effects = replace(reader, fit=second).read_effects(len(covariates))
        terms = tuple(map(_widen_term, terms, second_terms))
        effects = tuple(map(_widen_effect, effects, second_effects))
        warnings.append("list_model_misfit")
    return ListRegression(
        n=rows.n,
        log_likelihood=fit.log_likelihood,
        terms=terms,
        effects=effects,
        warnings=(*warnings, *rows.weight_warnings),
        control_terms=read_terms(single, gram, fit.cut(width, 2 * width), confidence, weak),
    )


def _misses_spread(rows: ListRows, chance: Floats) -> bool:
    """Say whether the short list's counts spread more widely, or less, than binomial ones do."""
    short, mean = rows.mass * ~rows.treated, rows.items * chance
    excess = (rows.answers - mean) ** 2 - mean * (1 - chance)
    error = math.sqrt((short * rows.scaled_weights) @ excess**2)
    return bool(abs(short @ excess) > _MISFIT * error)


def _imitate(rows: ListRows) -> RandomizedRows:
    """Give the same people coins that are as imprecise as the list.

    Then no predicted share looks more precise than the plain share of the people it describes.
    """
    effective_n = sum(half.effective_n for half in rows.by_half)
    forced = max(1 - 1 / (2 * rows.gap.cautious_error * math.sqrt(effective_n)), 0) / 2
    return build_rows(rows.treated, Design(forced, forced), rows.people, rows.weights)


def _widen_term(term: Term, other: Term) -> Term:
    odds = _join(term.odds_ratio_interval, other.odds_ratio_interval)
    return replace(term, interval=_join(term.interval, other.interval), odds_ratio_interval=odds)


def _widen_effect(effect: Effect, other: Effect) -> Effect:
    found = {each.value: each.interval for each in other.predictions}
    predictions = (
        replace(each, interval=_join(each.interval, found.get(each.value)) or (0.0, 1.0))
        for each in effect.predictions
    )
    return replace(effect, predictions=tuple(predictions))


def _join(first: Interval | None, second: Interval | None) -> Interval | None:
    return (min(first[0], second[0]), max(first[1], second[1])) if first and second else None
