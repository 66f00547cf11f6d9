"""What each covariate adds to a fitted regression: its test, and the shares that it predicts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from analytics.stats.numerics.binomial import Floats
from analytics.stats.rates import to_rate
from analytics.stats.regression.covariates import Block, Indices, Matrix, NumericBlock
from analytics.stats.regression.logistic import Fit, RowLikelihood, refit_without
from analytics.stats.results import Effect, FamilyTest, Prediction
from analytics.stats.shares.intervals import find_effective_interval
from analytics.stats.shares.rows import RandomizedRows
from analytics.stats.significance import judge_gain
from surveys.definition.mechanisms import Design

QUANTILES = (0.1, 0.5, 0.9)


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model at its best fit. The first equation of `matrix` is the one that is reported.

    `root` is that of the covariance, and `model_root` what it would be without sampling weights.
    A cautious test gains no more than `limit_gain`, which takes the columns that are left out and
    the fit without them. A predicted share is never more precise than the plain share of `rows`.
    """

    matrix: Matrix
    gram: Floats
    sample: RowLikelihood
    fit: Fit
    root: Floats
    model_root: Floats
    rows: RandomizedRows
    confidence: float
    limit_gain: Callable[[Indices, Fit], float] | None

    def read_effects(self, covariates: int) -> Iterator[Effect]:
        """A number is tested and moved together with its square. The square's test is its own."""
        for position in range(1, covariates + 1):
            linked = self.matrix.find_linked(position, covariates)
            blocks, columns = (
                [self.matrix.blocks[i] for i in linked],
                self.matrix.list_columns(linked),
            )
            block, test = blocks[0], self.test_columns(columns)
            terms = sum(_count_terms(each, self.rows.mass) for each in blocks)
            whole = (test.degrees_of_freedom if test else 0) == terms and not block.follows
            yield Effect(
                name=block.name,
                reference=None
                if isinstance(block, NumericBlock)
                else block.levels[block.reference],
                test=test,
                predictions=tuple(self._predict_shares(blocks, columns)) if whole else (),
            )

    def test_columns(self, columns: Indices) -> FamilyTest | None:
        reduced = refit_without(columns, self.matrix, self.gram, self.sample, self.fit)
        if reduced is None or not (added := len(self.fit.free) - len(reduced.free)):
            return None
        gain = self.fit.log_likelihood - reduced.log_likelihood
        if self.limit_gain:
            gain = min(gain, self.limit_gain(columns, reduced))
        if self.rows.weights is not None:
            effect = _find_test_effect(self.root[columns], self.model_root[columns])
            gain /= max(effect, self.rows.kish_effect if self.limit_gain else 1e-9)
        return judge_gain(gain, added)

    def _predict_shares(self, blocks: Sequence[Block], columns: Indices) -> Iterator[Prediction]:
        """Average over the respondents, whose other covariates stay as they are."""
        matrix, coefficients = self.matrix, self.fit.coefficients
        others = matrix.multiply(np.where(np.isin(range(matrix.width), columns), 0, coefficients))
        intercept = matrix.multiply(np.eye(1, matrix.width)[0])
        for value, row, people, design in _list_values(blocks, self.rows):
            log_odds = others + intercept * (row @ coefficients[columns])
            estimate, gradient = self.average(*self.sample.expect(log_odds))
            gradient[columns] = gradient[0] * row
            yield self.bound_prediction(value, estimate, gradient, people, design)

    def average(self, shares: Floats, slopes: Floats) -> tuple[float, Floats]:
        """The mean of the rows' shares, and its gradient in the coefficients."""
        weights = self.rows.mass / self.rows.mass.sum()
        return float((weights * shares).sum()), self.matrix.total(weights * slopes)

    def bound_prediction(
        self, value: str | float, estimate: float, gradient: Floats, people: float, design: Design
    ) -> Prediction:
        rate = to_rate(estimate, design)
        rate_variance = float(((design.truthful * gradient @ self.root) ** 2).sum())
        # Near the boundary the delta method's variance vanishes. No prediction is allowed to
        # look more precise than the plain share of the people it describes.
        effective_n = min(people, max(rate * (1 - rate) / max(rate_variance, 1e-300), 1e-3))
        interval = find_effective_interval(estimate, effective_n, design, self.confidence)
        return Prediction(value, estimate, interval)


def _count_terms(block: Block, counts: Floats) -> int:
    return 1 if isinstance(block, NumericBlock) else int(np.count_nonzero(block.total(counts))) - 1


def _find_test_effect(root: Floats, model_root: Floats) -> float:
    """Find Rao and Scott's mean design effect for some terms, given their rows of each root."""
    terms = np.count_nonzero(model_root.any(axis=1))
    if not terms:
        return 1.0
    return float(((np.linalg.pinv(model_root) @ root) ** 2).sum() / terms)


def _list_values(
    blocks: Sequence[Block], rows: RandomizedRows
) -> Iterator[tuple[str | float, Floats, float, Design]]:
    """Each value to predict at, its row of the blocks, how many people inform it, and how."""
    block, counts, effect = blocks[0], rows.mass, rows.kish_effect
    if isinstance(block, NumericBlock):
        quantiles = np.quantile(block.raw, QUANTILES, weights=counts, method="inverted_cdf")
        people, design = float(counts.sum()) / effect, rows.find_typical_design()
        for value in np.unique(quantiles).tolist():
            own = [each.standardize(value) for each in blocks if isinstance(each, NumericBlock)]
            yield value, np.array(own), people, design
        return
    totals, squares = block.total(counts), block.total(counts * rows.scaled_weights)
    for code, (level, row) in enumerate(zip(block.levels, np.eye(block.width), strict=True)):
        if totals[code]:
            design = rows.common_design or rows.find_typical_design(counts * (block.codes == code))
            # Kish's effective size, which without weights is the number of people.
            yield level, row, float(totals[code] * (totals[code] / squares[code])), design
