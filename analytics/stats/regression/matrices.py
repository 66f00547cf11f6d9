"""The model matrix of one logistic equation, or of several that are fitted together.

The matrix is never built: at 12 covariates of 50 levels it would take 5 kB a row.
"""

import math
from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement

import numpy as np

from analytics.stats.rates import Floats
from analytics.stats.regression.covariates import (
    Block,
    CategoricalBlock,
    Covariate,
    Indices,
    Numeric,
    NumericBlock,
    build_block,
)

MAX_COLUMNS = 1000
_BATCH = 4096


def build_matrix(covariates: Sequence[Covariate], counts: Floats, equations: int = 1) -> "Matrix":
    """Build the intercept and each covariate's block, for a model with so many `equations`."""
    numbers = {each.name for each in covariates if type(each) is Numeric}
    blocks = [build_block(each, counts, each.name in numbers) for each in covariates]
    matrix = Matrix([NumericBlock(np.ones(len(counts))), *blocks])
    if equations * matrix.width > MAX_COLUMNS:
        model = "A regression of this kind" if equations > 1 else "A regression"
        raise ValueError(
            f"{model} takes at most {MAX_COLUMNS // equations:,} levels and numeric covariates in "
            f"all; this one has {matrix.width - 1:,}."
        )
    return matrix


class Matrix:
    """Blocks of columns, side by side."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        ends = np.cumsum([block.width for block in blocks]).tolist()
        self.spans = [slice(end - b.width, end) for b, end in zip(blocks, ends, strict=True)]
        self.width: int = ends[-1]

    def find_linked(self, position: int, last: int) -> list[int]:
        """List a block's position, and that of its square if that is no later than `last`."""
        name, blocks = f"{self.blocks[position].name}^2", enumerate(self.blocks[: last + 1])
        return [position, *(i for i, each in blocks if each.follows and each.name == name)]

    def list_columns(self, positions: Sequence[int]) -> Indices:
        return np.concatenate([np.arange(self.width)[self.spans[each]] for each in positions])

    def multiply(self, coefficients: Floats) -> Floats:
        """Compute X β."""
        product = self.blocks[0].multiply(coefficients[self.spans[0]])
        for block, span in zip(self.blocks[1:], self.spans[1:], strict=True):
            product += block.multiply(coefficients[span])
        return product

    def total(self, weights: Floats) -> Floats:
        """Compute Xᵀ w."""
        return np.concatenate([block.total(weights) for block in self.blocks])

    def cross(self, weights: Floats) -> Floats:
        """Compute Xᵀ W X."""
        product = np.empty((self.width, self.width))
        for i, (block, rows) in enumerate(zip(self.blocks, self.spans, strict=True)):
            product[rows, rows.start :] = _cross_blocks(block, self.blocks[i:], weights)
            product[rows.start :, rows] = product[rows, rows.start :].T
        return product

    def square(self, slopes: Floats) -> Floats:
        """Find the weights that make `cross` sum the outer products of the rows' scores."""
        return slopes**2

    def find_free_columns(self, gram: Floats, without: Indices | None = None) -> Indices:
        """List the columns to fit: all but references, empty ones and sums of earlier ones."""
        references = {
            span.start + block.reference
            for block, span in zip(self.blocks, self.spans, strict=True)
            if isinstance(block, CategoricalBlock)
        }
        left_out = references.union([] if without is None else without.tolist())
        cholesky, free = np.zeros_like(gram), []
        for column in sorted(set(range(self.width)) - left_out):
            left = gram[column] - cholesky[:column, column] @ cholesky[:column]
            if left[column] > 1e-8 * gram[column, column]:
                cholesky[column] = left / np.sqrt(left[column])
                free.append(column)
        return np.array(free, dtype=np.intp)


def _cross_blocks(block: Block, others: Sequence[Block], weights: Floats) -> Floats:
    """Compute one block's rows of Xᵀ W X, in the columns of the `others`."""
    if isinstance(block, NumericBlock):
        weighted = block.values * weights
        return np.concatenate([other.total(weighted) for other in others])[None, :]
    return np.hstack([_cross_levels(block, other, weights) for other in others])


def _cross_levels(block: CategoricalBlock, other: Block, weights: Floats) -> Floats:
    if isinstance(other, NumericBlock):
        return block.total(other.values * weights)[:, None]
    if block is other:
        return np.diag(block.total(weights))
    cells = np.bincount(block.codes * other.width + other.codes, weights, block.width * other.width)
    return np.asarray(cells, dtype=float).reshape(block.width, other.width)


class StackedMatrix(Matrix):
    """The matrices of several equations. Log odds and slopes have a row for each equation.

    Curvatures have a row for each pair of equations, in the order 00, 01, … 11, 12 and so on.
    """

    def __init__(self, *equations: Matrix) -> None:
        super().__init__([block for equation in equations for block in equation.blocks])
        ends = np.cumsum([equation.width for equation in equations]).tolist()
        self.parts = [
            (e, slice(end - e.width, end)) for e, end in zip(equations, ends, strict=True)
        ]

    def multiply(self, coefficients: Floats) -> Floats:
        return np.array([equation.multiply(coefficients[span]) for equation, span in self.parts])

    def total(self, weights: Floats) -> Floats:
        return np.concatenate([e.total(w) for (e, _), w in zip(self.parts, weights, strict=True)])

    def cross(self, weights: Floats) -> Floats:
        product = np.empty((self.width, self.width))
        pairs = combinations_with_replacement(self.parts, 2)
        for ((first, rows), (second, columns)), own in zip(pairs, weights, strict=True):
            product[rows, columns] = (
                first.cross(own)
                if first is second
                else np.vstack([_cross_blocks(block, second.blocks, own) for block in first.blocks])
            )
            product[columns, rows] = product[rows, columns].T
        return product

    def square(self, slopes: Floats) -> Floats:
        return np.array([a * b for a, b in combinations_with_replacement(slopes, 2)])

    def join_grams(self, *grams: Floats) -> Floats:
        """Put each equation's own Xᵀ X on the diagonal."""
        joined = np.zeros((self.width, self.width))
        for (_, span), gram in zip(self.parts, grams, strict=True):
            joined[span, span] = gram
        return joined


def evaluate_in_batches(
    evaluate: Callable[[Floats, slice], list[Floats]], log_odds: Floats, counts: Floats
) -> tuple[float, Floats, Floats]:
    """Evaluate a likelihood in batches that stay in the processor's cache, which halves the time.

    `evaluate` gives some rows' log-likelihoods, then their slopes, then their curvatures.
    """
    equations = len(log_odds)
    figures = np.empty((1 + equations + math.comb(equations + 1, 2), len(counts)))
    for start in range(0, len(counts), _BATCH):
        batch = slice(start, start + _BATCH)
        for row, values in zip(figures, evaluate(log_odds[:, batch], batch), strict=True):
            np.multiply(values, counts[batch], out=row[batch])
    return float(figures[0].sum()), figures[1 : 1 + equations], figures[1 + equations :]
