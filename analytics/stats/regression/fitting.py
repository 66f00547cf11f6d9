"""Fits a logistic regression to randomized reports, and tests each covariate."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from analytics.stats.designs.shares import find_row_misfit
from analytics.stats.likelihood import build_likelihood
from analytics.stats.numerics.binomial import Floats
from analytics.stats.rates import add_caution, check_confidence, find_critical_value, to_rate
from analytics.stats.regression.covariates import (
    Categorical,
    Covariate,
    Indices,
    Matrix,
    Numeric,
    Square,
    build_matrix,
)
from analytics.stats.regression.effects import Fitted
from analytics.stats.regression.logistic import (
    Fit,
    ReportRows,
    RowLikelihood,
    find_covariance_root,
    fit_logistic,
    measure_linear_gain,
)
from analytics.stats.regression.terms import MAX_ERROR, read_terms
from analytics.stats.results import Regression
from analytics.stats.shares.counts import find_standard_error
from analytics.stats.shares.rows import RandomizedRows, build_rows
from surveys.definition.mechanisms import Mechanism

__all__ = ["Categorical", "Numeric", "Square", "fit_regression", "fit_rows"]

MAX_COLUMNS = 1000
ANSWERS_PER_TERM = 10
CLEAR_ERRORS = 4


def fit_regression(
    reports: ArrayLike,
    covariates: Sequence[Covariate],
    design: Mechanism,
    counts: ArrayLike | None = None,
    confidence: float = 0.95,
    weights: ArrayLike | None = None,
) -> Regression:
    """Fit rows of 0/1 `reports`, each standing for `counts` people. Nothing may be missing."""
    return fit_rows(build_rows(reports, design, counts, weights), covariates, confidence)


def fit_rows(
    rows: RandomizedRows, covariates: Sequence[Covariate], confidence: float = 0.95
) -> Regression:
    check_confidence(confidence)
    n, people = rows.n, rows.mass
    matrix = build_matrix(covariates, people)
    check_width(matrix)
    gram = matrix.cross(people)
    if n == 0 or n < ANSWERS_PER_TERM * len(matrix.find_free_columns(gram)):
        return Regression(n, warnings=("too_little_data",))
    sample = ReportRows(rows)
    fit = fit_logistic(matrix, gram, sample)
    if fit is None:
        return Regression(n, warnings=("not_converged",))
    root, model_root = find_roots(matrix, sample, rows, fit)
    near_boundary = is_near_boundary(rows, len(fit.free))
    z = choose_critical_value(confidence, near_boundary)
    terms = tuple(read_terms(matrix, gram, fit, root, z))
    warnings = [*find_row_misfit(rows), *(code for term in terms for code in term.warnings)]
    warnings += ["weak_signal"] * near_boundary + ["uneven_weights"] * (rows.kish_effect > 2)

    def limit_gain(_: Indices, reduced: Fit) -> float:
        # With little signal, a steep logistic curve can single out whoever reported yes by
        # chance, and the test alone raises false alarms in up to a third of surveys.
        return measure_linear_gain(matrix, gram, sample, fit, reduced)

    limit = limit_gain if near_boundary or "on_boundary" in warnings else None
    fitted = Fitted(matrix, gram, sample, fit, root, model_root, rows, confidence, limit)
    return Regression(
        n=n,
        log_likelihood=fit.log_likelihood,
        terms=terms,
        effects=tuple(fitted.read_effects(len(covariates))),
        warnings=tuple(dict.fromkeys(warnings)),
    )


def check_width(matrix: Matrix, equations: int = 1) -> None:
    if equations * matrix.width > MAX_COLUMNS:
        raise ValueError(
            f"A regression {'of this kind ' * (equations > 1)}takes at most "
            f"{MAX_COLUMNS // equations:,} levels and numeric covariates in all; this one has "
            f"{matrix.width - 1:,}."
        )


def is_near_boundary(rows: RandomizedRows, terms: int) -> bool:
    """Whether one term's part of the sample could not tell the overall share from 0 or 1."""
    share, n = build_likelihood(rows).estimate, rows.n / rows.kish_effect / terms
    design = rows.find_typical_design()
    error = find_standard_error(n * to_rate(share, design), n, design)
    return min(share, 1 - share) <= CLEAR_ERRORS * error


def choose_critical_value(confidence: float, near_boundary: bool) -> float:
    """There, intervals at the usual critical value were measured to miss up to twice too often."""
    return find_critical_value(add_caution(confidence) if near_boundary else confidence)


def find_roots(
    matrix: Matrix, sample: RowLikelihood, rows: RandomizedRows, fit: Fit
) -> tuple[Floats, Floats]:
    """The root of the covariance, and what it would be without sampling weights."""
    model_root = find_covariance_root(fit)
    if rows.weights is None:
        return model_root, model_root
    return find_sandwich_root(matrix, sample, rows, fit), model_root


def find_sandwich_root(
    matrix: Matrix, sample: RowLikelihood, rows: RandomizedRows, fit: Fit
) -> Floats:
    """Find R such that R Rᵀ is the linearised covariance, for independently sampled people."""
    model_root = find_covariance_root(fit)
    _, slopes, _ = sample.evaluate(matrix.multiply(fit.coefficients))
    squares = (
        matrix.square(slopes) / np.where(rows.people > 0, rows.people, 1) * rows.n / (rows.n - 1)
    )
    effects, directions = np.linalg.eigh(model_root.T @ matrix.cross(squares) @ model_root)
    root = model_root @ (directions * np.sqrt(np.maximum(effects, 0))) @ directions.T
    # On the boundary the scores vanish, and the sandwich would call a lost coefficient precise.
    lost = np.linalg.norm(model_root, axis=1, keepdims=True) > MAX_ERROR
    return np.where(lost, model_root * math.sqrt(rows.kish_effect), root)
