"""Maximum likelihood for a logistic model of true answers that are seen only through a design."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from analytics.stats.likelihood import find_chances_of_reports
from analytics.stats.numerics.binomial import Floats
from analytics.stats.rates import clip, to_share
from analytics.stats.regression.covariates import Indices, Matrix
from analytics.stats.shares.rows import RandomizedRows

MAX_STEPS = 500
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Fit:
    """Only the `free` columns are fitted. The others stay at 0."""

    coefficients: Floats
    free: Indices
    information: Floats
    log_likelihood: float


class RowLikelihood(Protocol):
    # Roughly how much a row says, where an answer that is seen as it is says 1.
    strength: float

    def evaluate(self, log_odds: Floats) -> tuple[float, Floats, Floats]:
        """The log-likelihood, and each row's slope and downward curvature in its log odds."""

    def expect(self, log_odds: Floats) -> tuple[Floats, Floats]:
        """Each row's share of yes in the equation that is reported, and its slopes."""


class ReportRows:
    """Rows of 0/1 reports, each of which counts `counts` times."""

    def __init__(self, rows: RandomizedRows) -> None:
        self.counts, self.design = rows.mass, rows.find_typical_design()
        self.strength = self.design.truthful**2
        # The chance of the report that was sent is `base + gain × true share`.
        self.base, self.gain = find_chances_of_reports(rows)
        self.reports = rows.reports.astype(float)
        self.precise_counts: Floats | None = None
        if rows.common_design is None:
            # Rescaled so that their mean is what the one typical design would give.
            shares = (self.reports - rows.forced_yes) / rows.truthful
            self.reports = self.design.forced_yes + self.design.truthful * shares
            # In a least-squares fit, a noisy design's rows would otherwise drown a precise one's.
            share = clip(float(np.average(shares, weights=self.counts)), 0.05, 0.95)
            rates = rows.forced_yes + rows.truthful * share
            self.precise_counts = self.counts * rows.truthful**2 / (rates * (1 - rates))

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


def to_shares(log_odds: Floats) -> Floats:
    """The logistic function. It never reaches 0 or 1, so no report becomes impossible."""
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -35, 35))))


def fit_logistic(matrix: Matrix, gram: Floats, sample: ReportRows) -> Fit | None:
    """Maximize the likelihood, starting from the overall share. Return None if that fails."""
    rate = np.average(sample.reports, weights=sample.counts)
    overall = clip(to_share(rate, sample.design), 0.05, 0.95)
    start = np.zeros(matrix.width)
    start[0] = np.log(overall / (1 - overall))
    return find_best_fit(matrix, gram, sample, start)


def find_best_fit(matrix: Matrix, gram: Floats, sample: RowLikelihood, start: Floats) -> Fit | None:
    fit = _climb(matrix, gram, sample, start, None, TOLERANCE)
    if fit is None:
        return None
    _, _, curvatures = sample.evaluate(matrix.multiply(fit.coefficients))
    return replace(fit, information=matrix.cross(curvatures))


def refit_without(
    columns: Indices, matrix: Matrix, gram: Floats, sample: RowLikelihood, fit: Fit
) -> Fit | None:
    """Fit again without some columns, only as closely as a test needs."""
    # Start near the full fit, but not so near the boundary that there is no slope to climb.
    start = np.clip(fit.coefficients, -3, 3)
    start[0] = clip(start[0] + gram[0, columns] @ start[columns] / gram[0, 0], -3, 3)
    emptied = gram.copy()
    emptied[columns] = emptied[:, columns] = 0
    return _climb(matrix, emptied, sample, start, fit.information, 1e-4)


def measure_linear_gain(
    matrix: Matrix, gram: Floats, sample: ReportRows, fit: Fit, reduced: Fit
) -> float:
    """What the columns that `reduced` lacks add to a least-squares fit of the reports."""
    spare, counts = gram[0, 0] - len(fit.free), sample.counts
    if sample.precise_counts is not None:
        counts, gram = sample.precise_counts, matrix.cross(sample.precise_counts)
    totals = matrix.total(counts * sample.reports)
    squares = matrix.blocks[0].total(counts * sample.reports**2)[0]

    def log_residual(columns: Indices) -> float:
        explained = totals[columns] @ np.linalg.solve(
            gram[np.ix_(columns, columns)], totals[columns]
        )
        return float(np.log(max(squares - explained, TOLERANCE)))

    return float(spare / 2 * (log_residual(reduced.free) - log_residual(fit.free)))


def _climb(
    matrix: Matrix,
    gram: Floats,
    sample: RowLikelihood,
    start: Floats,
    information: Floats | None,
    tolerance: float,
) -> Fit | None:
    """Damped Newton steps (Levenberg–Marquardt).

    The likelihood is not concave, and its top may lie at infinity. The damping bounds how far a
    step moves the fitted log odds, and the climb ends when no step has anything left to gain.
    """
    free = matrix.find_free_columns(gram)
    square = np.ix_(free, free)
    coefficients = np.zeros(matrix.width)
    coefficients[free] = start[free]
    height, slopes, curvatures = sample.evaluate(matrix.multiply(coefficients))
    slope, fresh = matrix.total(slopes)[free], information is None
    if information is None:
        information = matrix.cross(curvatures)
    damping, last_gain = 1e-4 * sample.strength, np.inf

    for _ in range(MAX_STEPS):
        step = _solve_if_concave(information[square] + damping * gram[square], slope)
        gain = np.inf if step is None else float(slope @ step) / 2
        # The information is the costly part, so it is kept while it brings fast progress.
        if not fresh and not gain < last_gain / 20:
            information, fresh = matrix.cross(curvatures), True
            continue
        if step is not None:
            proposal = coefficients.copy()
            proposal[free] += step
            if gain < tolerance:
                return Fit(proposal, free, information, float(height + gain))
            reached = sample.evaluate(matrix.multiply(proposal))
            if reached[0] > height + gain / 4:
                coefficients, (height, slopes, curvatures) = proposal, reached
                slope, fresh = matrix.total(slopes)[free], False
                damping, last_gain = max(damping / 5, 1e-18), gain
                continue
        damping, last_gain = damping * 8, 0.0
    return None


def _solve_if_concave(information: Floats, slope: Floats) -> Floats | None:
    try:
        np.linalg.cholesky(information)
        return np.asarray(np.linalg.solve(information, slope), dtype=float)
    except np.linalg.LinAlgError:
        return None


def find_covariance_root(fit: Fit) -> Floats:
    """Find R such that R Rᵀ is the inverse of the observed information.

    It is very large in any direction in which the likelihood is flat.
    """
    curvatures, directions = np.linalg.eigh(fit.information[np.ix_(fit.free, fit.free)])
    root = np.zeros((len(fit.coefficients), len(fit.free)))
    root[fit.free] = directions / np.sqrt(np.maximum(curvatures, TOLERANCE))
    return root
