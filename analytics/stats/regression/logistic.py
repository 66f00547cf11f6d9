"""Logistic regression of true answers that are seen only through a design."""

from collections.abc import Sequence

import numpy as np

from analytics.stats.rates import Floats, clip, to_rate
from analytics.stats.regression.covariates import Covariate
from analytics.stats.regression.effects import EffectReader
from analytics.stats.regression.fitting import (
    ANSWERS_PER_TERM,
    RegressionModel,
    StraightLine,
    to_shares,
)
from analytics.stats.regression.matrices import Matrix, build_matrix
from analytics.stats.regression.terms import list_warnings, needs_line, read_terms
from analytics.stats.results import Regression
from analytics.stats.shares.counts import find_standard_error
from analytics.stats.shares.rows import RandomizedRows

# A share that is fewer standard errors than this from 0 or 1 says too little for the usual tests.
_CLEAR_ERRORS = 4


class ReportLikelihood:
    def __init__(self, rows: RandomizedRows) -> None:
        self.counts, self.strength = rows.mass, rows.find_typical_design().truthful ** 2
        self.base, self.gain = rows.find_chances()

    def evaluate(self, log_odds: Floats) -> tuple[float, Floats, Floats]:
        shares = to_shares(log_odds)
        moved = self.gain * shares
        chances = np.maximum(self.base + moved, 1e-16)
        scores = moved * (1 - shares) / chances
        slopes = self.counts * scores
        height = float((self.counts * np.log(chances)).sum())
        return height, slopes, slopes * (scores + 2 * shares - 1)

    def expect(self, log_odds: Floats) -> tuple[Floats, Floats]:
        shares = to_shares(log_odds)
        return shares, shares * (1 - shares)


def regress_reports(
    rows: RandomizedRows, covariates: Sequence[Covariate], confidence: float
) -> Regression:
    matrix = build_matrix(covariates, rows.mass)
    gram = matrix.cross(rows.mass)
    if not rows.n or rows.n < ANSWERS_PER_TERM * len(matrix.find_free_columns(gram)):
        return Regression(rows.n, warnings=("too_little_data",))
    model = RegressionModel(matrix, gram, ReportLikelihood(rows), rows)
    if (fit := model.fit({0: np.average(_undo_chance(rows), weights=rows.mass)})) is None:
        return Regression(rows.n, warnings=("not_converged",))
    weak = is_weak(rows, len(fit.free))
    terms = read_terms(matrix, gram, fit, confidence, weak)
    line = draw_line(matrix, gram, rows) if needs_line(terms, weak) else None
    return Regression(
        n=rows.n,
        log_likelihood=fit.log_likelihood,
        terms=terms,
        effects=tuple(EffectReader(model, fit, confidence, line).read_effects(len(covariates))),
        warnings=(*rows.find_misfit(), *list_warnings(terms, weak), *rows.weight_warnings),
    )


def is_weak(rows: RandomizedRows, terms: int) -> bool:
    """Say whether one term's part of the sample could not tell the overall share from 0 or 1."""
    share, n = rows.likelihood.estimate, rows.n / rows.kish_effect / terms
    design = rows.find_typical_design()
    error = find_standard_error(n * to_rate(share, design), n, design)
    return min(share, 1 - share) <= _CLEAR_ERRORS * error


def draw_line(matrix: Matrix, gram: Floats, rows: RandomizedRows) -> StraightLine:
    shares, weights = _undo_chance(rows), rows.mass
    if rows.common_design is None:
        # Without weights for their precision, a noisy design's rows would drown a precise one's.
        overall = clip(float(np.average(shares, weights=weights)), 0.05, 0.95)
        rates = rows.forced_yes + rows.truthful * overall
        weights = weights * rows.truthful**2 / (rates * (1 - rates))
        gram = matrix.cross(weights)
    totals, squares = matrix.total(weights * shares), float(weights @ shares**2)
    return StraightLine(matrix, gram, totals, squares, rows.mass.sum())


def _undo_chance(rows: RandomizedRows) -> Floats:
    """Turn each report into an unbiased estimate of its true answer."""
    return (rows.reports - rows.forced_yes) / rows.truthful
