"""Maximum likelihood for any model whose rows depend on logistic equations in the covariates."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from analytics.stats.likelihood import solve_if_concave
from analytics.stats.rates import Floats, clip
from analytics.stats.regression.covariates import Indices
from analytics.stats.regression.matrices import Matrix
from analytics.stats.shares.rows import RandomizedRows

ANSWERS_PER_TERM = 10
MAX_STEPS = 500
TOLERANCE = 1e-9
# Past this standard error, in log odds per level or per standard deviation, the interval of an
# odds ratio spans more than eight powers of ten: the fit is on the boundary or as good as on it.
MAX_ERROR = 5.0


def to_shares(log_odds: Floats) -> Floats:
    """Apply the logistic function. It never reaches 0 or 1, so no report becomes impossible."""
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -35, 35))))


class RowLikelihood(Protocol):
    # Roughly how much a row says, where an answer that is seen as it is says 1.
    strength: float

    def evaluate(self, log_odds: Floats) -> tuple[float, Floats, Floats]:
        """Compute the log-likelihood, and each row's slope and downward curvature."""

    def expect(self, log_odds: Floats) -> tuple[Floats, Floats]:
        """Compute each row's share of yes in the equation that is reported, and its slopes."""


@dataclass(frozen=True)
class Fit:
    """Only the `free` columns are fitted. The other coefficients stay at 0.

    `root` times its own transpose is the coefficients' covariance. `model_root` is what `root`
    would be without sampling weights.
    """

    coefficients: Floats
    free: Indices
    log_likelihood: float
    information: Floats
    root: Floats
    model_root: Floats

    def cut(self, start: int, stop: int) -> "Fit":
        """Keep only some columns, so that one equation's terms can be read."""
        free, span = self.free[(self.free >= start) & (self.free < stop)], slice(start, stop)
        return replace(
            self, coefficients=self.coefficients[span], free=free - start, root=self.root[span]
        )


@dataclass(frozen=True, eq=False)
class RegressionModel:
    """`gram` is Xᵀ X over the people who inform each column. `rows` gives them their weights."""

    matrix: Matrix
    gram: Floats
    likelihood: RowLikelihood
    rows: RandomizedRows

    def fit(self, shares: Mapping[int, float], robust: bool = False) -> Fit | None:
        """Maximize the likelihood, or return None if that fails.

        `shares` gives each intercept's column the overall share to start from. The covariance is
        the sandwich estimator's if there are weights or if it must be `robust`.
        """
        start = np.zeros(self.matrix.width)
        for column, share in shares.items():
            start[column] = math.log(1 / (1 / clip(share, 0.05, 0.95) - 1))
        free = self.matrix.find_free_columns(self.gram)
        if (top := self._climb(free, start, None, TOLERANCE)) is None:
            return None
        coefficients, height = top
        _, slopes, curvatures = self.likelihood.evaluate(self.matrix.multiply(coefficients))
        information = self.matrix.cross(curvatures)
        # The root is very large in any direction in which the likelihood is flat.
        bends, directions = np.linalg.eigh(information[np.ix_(free, free)])
        root = model_root = np.zeros((self.matrix.width, len(free)))
        model_root[free] = directions / np.sqrt(np.maximum(bends, TOLERANCE))
        if robust or self.rows.weights is not None:
            root = self._find_sandwich_root(model_root, slopes)
        return Fit(coefficients, free, height, information, root, model_root)

    def _find_sandwich_root(self, model_root: Floats, slopes: Floats) -> Floats:
        """Find the root of the linearized covariance, for independently sampled people."""
        rows, people = self.rows, np.where(self.rows.people > 0, self.rows.people, 1)
        spread = self.matrix.cross(self.matrix.square(slopes) / people * rows.n / (rows.n - 1))
        effects, directions = np.linalg.eigh(model_root.T @ spread @ model_root)
        root = model_root @ (directions * np.sqrt(np.maximum(effects, 0))) @ directions.T
        # On the boundary the scores vanish, and the sandwich would call a lost coefficient precise.
        lost = np.linalg.norm(model_root, axis=1, keepdims=True) > MAX_ERROR
        return np.where(lost, model_root * math.sqrt(rows.kish_effect), root)

    def measure_gain(self, fit: Fit, columns: Indices) -> tuple[float, int]:
        """Find the log-likelihood that some columns add to a fit, and how many terms they are.

        The fit without them is only as close as a test needs. If it fails, they count as no terms.
        """
        # Start near the full fit, but not so near the boundary that there is no slope to climb.
        start, gram = np.clip(fit.coefficients, -3, 3), self.gram
        start[0] = clip(start[0] + gram[0, columns] @ start[columns] / gram[0, 0], -3, 3)
        free = self.matrix.find_free_columns(gram, without=columns)
        if (top := self._climb(free, start, fit.information, 1e-4)) is None:
            return 0, 0
        return fit.log_likelihood - top[1], len(fit.free) - len(free)

    def _climb(
        self, free: Indices, start: Floats, information: Floats | None, tolerance: float
    ) -> tuple[Floats, float] | None:
        """Take damped Newton steps (Levenberg–Marquardt). Return the top's place and height.

        The likelihood is not concave, and its top may lie at infinity. The damping bounds how far a
        step moves the fitted log odds, and the climb ends when no step has anything left to gain.
        """
        matrix, square = self.matrix, np.ix_(free, free)
        coefficients = np.zeros(matrix.width)
        coefficients[free] = start[free]
        height, slopes, curvatures = self.likelihood.evaluate(matrix.multiply(coefficients))
        slope, fresh = matrix.total(slopes)[free], information is None
        if information is None:
            information = matrix.cross(curvatures)
        damping, last_gain = 1e-4 * self.likelihood.strength, np.inf

        for _ in range(MAX_STEPS):
            step = solve_if_concave(information[square] + damping * self.gram[square], slope)
            gain = np.inf if step is None else float(slope @ step) / 2
            # The information is the costly part, so it is kept while it brings fast progress.
            if not fresh and not gain < last_gain / 20:
                information, fresh = matrix.cross(curvatures), True
                continue
            if step is not None:
                proposal = coefficients.copy()
                proposal[free] += step
                if gain < tolerance:
                    return proposal, float(height + gain)
                reached = self.likelihood.evaluate(matrix.multiply(proposal))
                if reached[0] > height + gain / 4:
                    coefficients, (height, slopes, curvatures) = proposal, reached
                    slope, fresh = matrix.total(slopes)[free], False
                    damping, last_gain = max(damping / 5, 1e-18), gain
                    continue
            damping, last_gain = damping * 8, 0.0
        return None


@dataclass(frozen=True, eq=False)
class StraightLine:
    """A least-squares fit to the answers of `n` people, from Xᵀ X, Xᵀ y and yᵀ y.

    Its tests have less power than the likelihood's, but they hold where there is little signal.
    """

    matrix: Matrix
    gram: Floats
    totals: Floats
    squares: float
    n: float

    def measure_gain(self, columns: Indices) -> tuple[float, int]:
        """Find the normal log-likelihood that some columns add, and how many terms they are."""
        (full, terms), (reduced, fewer) = self._whole, self._fit_without(columns)
        return (self.n - terms) / 2 * math.log(reduced / full), terms - fewer

    @cached_property
    def _whole(self) -> tuple[float, int]:
        return self._fit_without(None)

    def _fit_without(self, columns: Indices | None) -> tuple[float, int]:
        """Return the sum of squared residuals, and the number of terms."""
        free = self.matrix.find_free_columns(self.gram, without=columns)
        totals = self.totals[free]
        explained = float(totals @ np.linalg.solve(self.gram[np.ix_(free, free)], totals))
        return max(self.squares - explained, TOLERANCE), len(free)
