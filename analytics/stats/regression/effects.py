"""What each covariate adds to a fitted regression: its test, and the shares that it predicts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from analytics.stats.likelihood import judge_gain
from analytics.stats.rates import Floats, to_rate
from analytics.stats.regression.covariates import Block, Indices, NumericBlock
from analytics.stats.regression.fitting import Fit, RegressionModel, StraightLine
from analytics.stats.results import Effect, FamilyTest, Prediction
from analytics.stats.shares.intervals import find_effective_interval
from analytics.stats.shares.rows import RandomizedRows
from surveys.definition.mechanisms import Design

QUANTILES = (0.1, 0.5, 0.9)


@dataclass(frozen=True, eq=False)
class EffectReader:
    """Reads the effects in the first equation of a model.

    With little signal, a steep logistic curve can single out whoever reported yes by chance. The
    likelihood ratio alone then raises false alarms in up to a third of surveys. So in that case a
    `line` is given, and a covariate gets no more credit than it earns there too.
    """

    model: RegressionModel
    fit: Fit
    confidence: float
    line: StraightLine | None

    def read_effects(self, covariates: int) -> Iterator[Effect]:
        """Test and move a number together with its square. The square also has its own test."""
        matrix, mass = self.model.matrix, self.model.rows.mass
        for position in range(1, covariates + 1):
            linked = matrix.find_linked(position, covariates)
            blocks, columns = [matrix.blocks[i] for i in linked], matrix.list_columns(linked)
            block, test = blocks[0], self.test_columns(columns)
            terms = sum(each.count_terms(mass) for each in blocks)
            whole = (test.degrees_of_freedom if test else 0) == terms and not block.follows
            predictions = tuple(self._predict_shares(blocks, columns)) if whole else ()
            reference = None if isinstance(block, NumericBlock) else block.levels[block.reference]
            yield Effect(block.name, reference, test, predictions)

    def test_columns(self, columns: Indices) -> FamilyTest | None:
        gain, added = self.model.measure_gain(self.fit, columns)
        if not added:
            return None
        if self.line:
            gain = min(gain, self.line.measure_gain(columns)[0])
        if (rows := self.model.rows).weights is not None:
            gain /= max(self._find_design_effect(columns), rows.kish_effect if self.line else 1e-9)
        return judge_gain(gain, added)

    def _find_design_effect(self, columns: Indices) -> float:
        """Find Rao and Scott's mean design effect of the weights on some terms."""
        root, model_root = self.fit.root[columns], self.fit.model_root[columns]
        terms = np.count_nonzero(model_root.any(axis=1))
        return float(((np.linalg.pinv(model_root) @ root) ** 2).sum() / terms) if terms else 1.0

    def _predict_shares(self, blocks: Sequence[Block], columns: Indices) -> Iterator[Prediction]:
        """Average over the respondents, whose other covariates stay as they are."""
        matrix, coefficients = self.model.matrix, self.fit.coefficients
        others = matrix.multiply(np.where(np.isin(range(matrix.width), columns), 0, coefficients))
        intercept = matrix.multiply(np.eye(1, matrix.width)[0])
        for value, row, people, design in _list_values(blocks, self.model.rows):
            log_odds = others + intercept * (row @ coefficients[columns])
            estimate, gradient = self.average(*self.model.likelihood.expect(log_odds))
            gradient[columns] = gradient[0] * row
            yield self.bound_prediction(value, estimate, gradient, people, design)

    def average(self, shares: Floats, slopes: Floats) -> tuple[float, Floats]:
        """Find the mean of the rows' shares, and its gradient in the coefficients."""
        weights = self.model.rows.mass / self.model.rows.mass.sum()
        return float((weights * shares).sum()), self.model.matrix.total(weights * slopes)

    def bound_prediction(
        self, value: str | float, estimate: float, gradient: Floats, people: float, design: Design
    ) -> Prediction:
        rate = to_rate(estimate, design)
        rate_variance = float(((design.truthful * gradient @ self.fit.root) ** 2).sum())
        # Near the boundary the delta method's variance vanishes. No prediction is allowed to
        # look more precise than the plain share of the people it describes.
        effective_n = min(people, max(rate * (1 - rate) / max(rate_variance, 1e-300), 1e-3))
        interval = find_effective_interval(estimate, effective_n, design, self.confidence)
        return Prediction(value, estimate, interval)


def _list_values(
    blocks: Sequence[Block], rows: RandomizedRows
) -> Iterator[tuple[str | float, Floats, float, Design]]:
    """Yield each value to predict at, its row of the blocks, its people and their design."""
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
            # This is Kish's effective size, which without weights is the number of people.
            yield level, row, float(totals[code] * (totals[code] / squares[code])), design
