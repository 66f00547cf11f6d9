"""Maximum likelihood for a logistic model of true answers that are seen only through a design."""

from dataclasses import dataclass

import numpy as np

from analytics.stats.binomial import Floats
from analytics.stats.covariates import Indices, Matrix
from analytics.stats.rates import clip, to_share
from surveys.designs import Design

MAX_STEPS = 300
TOLERANCE = 1e-8


@dataclass(frozen=True)
class Fit:
    """Only the `free` columns are fitted, and `information` is theirs. The others stay at 0."""

    coefficients: Floats
    free: Indices
    information: Floats
    log_likelihood: float
    converged: bool


def to_shares(log_odds: Floats) -> Floats:
    """The logistic function. It never reaches 0 or 1, so no report becomes impossible."""
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -35, 35))))


def fit_logistic(
    matrix: Matrix,
    gram: Floats,
    reports: Floats,
    counts: Floats,
    design: Design,
    start: Floats | None = None,
) -> Fit:
    """Climb by damped Newton steps (Levenberg–Marquardt) from `start`, or the overall share.

    The likelihood is not concave, and its top may lie at infinity. The damping bounds how far a
    step moves the fitted log odds, and the climb ends when no step has anything left to gain.
    """
    free = matrix.find_free_columns(gram)
    square = np.ix_(free, free)
    gram = gram[square]
    # The chance of the report that was sent is `base + gain × share`.
    base = np.where(reports, design.forced_yes, 1 - design.forced_yes)
    gain = np.where(reports, design.truthful, -design.truthful)

    def evaluate(coefficients: Floats) -> tuple[float, Floats, Floats]:
        shares = to_shares(matrix.multiply(coefficients))
        chances = np.maximum(base + gain * shares, 1e-300)
        return float((counts * np.log(chances)).sum()), shares, chances

    def differentiate(shares: Floats, chances: Floats) -> tuple[Floats, Floats]:
        scores = gain * shares * (1 - shares) / chances
        weighted = counts * scores
        curvatures = weighted * (scores + 2 * shares - 1)
        return matrix.total(weighted)[free], matrix.cross(curvatures)[square]

    overall = clip(to_share(np.average(reports, weights=counts), design), 0.05, 0.95)
    coefficients = np.zeros(matrix.width)
    coefficients[0] = np.log(overall / (1 - overall))
    if start is not None:
        coefficients[free] = start[free]
    height, shares, chances = evaluate(coefficients)
    slope, information = differentiate(shares, chances)
    damping = 0.01 * (design.truthful * overall * (1 - overall)) ** 2
    for _ in range(MAX_STEPS):
        step = _solve_if_concave(information + damping * gram, slope)
        if step is not None:
            if slope @ step < TOLERANCE:
                return Fit(coefficients, free, information, height, converged=True)
            proposal = coefficients.copy()
            proposal[free] += step
            new_height, shares, chances = evaluate(proposal)
            if new_height > height + 0.1 * slope @ step:
                coefficients, height, damping = proposal, new_height, max(damping / 5, 1e-18)
                slope, information = differentiate(shares, chances)
                continue
        damping *= 8
    return Fit(coefficients, free, information, height, converged=False)


def _solve_if_concave(information: Floats, slope: Floats) -> Floats | None:
    try:
        np.linalg.cholesky(information)
        return np.asarray(np.linalg.solve(information, slope), dtype=float)
    except np.linalg.LinAlgError:
        return None


def find_covariance_root(fit: Fit) -> Floats:
    """R with R Rᵀ the inverse of the observed information, vast along any flat direction."""
    curvatures, directions = np.linalg.eigh(fit.information)
    root = np.zeros((len(fit.coefficients), len(fit.free)))
    root[fit.free] = directions / np.sqrt(np.maximum(curvatures, TOLERANCE))
    return root
