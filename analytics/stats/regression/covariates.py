"""A regression's covariates, and the block of columns that each adds to the model matrix."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytics.stats.rates import Floats

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Numeric:
    name: str
    values: ArrayLike


class Square(Numeric):
    """The square of a number. It takes the number's own name and values, and adds `^2` itself."""


@dataclass(frozen=True)
class Categorical:
    """`codes` index `levels`.

    If `reference` is not given or has no answers, the first level with answers is the reference.
    """

    name: str
    codes: ArrayLike
    levels: Sequence[str]
    reference: str | None = None


Covariate = Numeric | Categorical


class NumericBlock:
    """One column, standardized so that tolerances do not depend on its unit.

    A square that `follows` its number is taken about that number's mean, or the two would hardly
    differ for a number such as a year. `read_terms` undoes all this.
    """

    width = 1

    def __init__(
        self,
        raw: Floats,
        number: str = "",
        counts: Floats | None = None,
        power: int = 1,
        follows: bool = False,
    ) -> None:
        self.raw, self.number, self.power, self.follows = raw, number, power, follows
        self.name = number if power == 1 else f"{number}^2"
        self.origin, self.centre, self.scale = 0.0, 0.0, 1.0
        if counts is not None and counts.any():
            self.origin = float(np.average(raw, weights=counts)) if follows else 0.0
            self._fit_scale(counts)
        self.values = self.standardize(raw)

    def _fit_scale(self, counts: Floats) -> None:
        values = self.standardize(self.raw)
        if not (span := float(np.ptp(values[counts > 0]))):
            self.scale = np.inf  # A constant has a column of zeros.
            return
        self.centre = float(np.average(values, weights=counts))
        spread = np.sqrt(np.average(((values - self.centre) / span) ** 2, weights=counts))
        self.scale = span * float(spread)

    def standardize(self, raw: ArrayLike) -> Floats:
        powers = (np.asarray(raw, dtype=float) - self.origin) ** self.power
        return np.asarray((powers - self.centre) / self.scale)

    def expand(self, power: int) -> float:
        """Find the coefficient of the number to this power, in the column's expansion."""
        whole = math.comb(self.power, power) * (-self.origin) ** max(self.power - power, 0)
        return (whole - self.centre if power == 0 else whole) / self.scale

    def multiply(self, coefficients: Floats) -> Floats:
        return np.asarray(self.values * coefficients[0])

    def total(self, weights: Floats) -> Floats:
        return np.array([np.einsum("i,i", self.values, weights)])

    def count_terms(self, counts: Floats) -> int:
        return 1


class CategoricalBlock:
    """One column of zeros and ones for each level, the reference included."""

    follows = False

    def __init__(self, name: str, codes: Indices, levels: Sequence[str], reference: int) -> None:
        self.name, self.codes, self.levels, self.reference = name, codes, levels, reference
        self.width = len(levels)

    def multiply(self, coefficients: Floats) -> Floats:
        return coefficients[self.codes]

    def total(self, weights: Floats) -> Floats:
        return np.asarray(np.bincount(self.codes, weights, self.width), dtype=float)

    def count_terms(self, counts: Floats) -> int:
        return int(np.count_nonzero(self.total(counts))) - 1


Block = NumericBlock | CategoricalBlock


def build_block(covariate: Covariate, counts: Floats, has_number: bool) -> Block:
    column = covariate.values if isinstance(covariate, Numeric) else covariate.codes
    values = np.asarray(column, dtype=float)
    if values.shape != counts.shape or not np.isfinite(values).all():
        raise ValueError(f"{covariate.name!r} needs one finite value for each report.")
    if isinstance(covariate, Square):
        if np.abs(values).max(initial=0) > 1e150:
            raise ValueError(f"{covariate.name!r} has a value that is too large to square.")
        return NumericBlock(values, covariate.name, counts, power=2, follows=has_number)
    if isinstance(covariate, Numeric):
        return NumericBlock(values, covariate.name, counts)

    levels, codes = list(covariate.levels), values.astype(np.intp)
    if ((codes < 0) | (codes >= len(levels))).any():
        raise ValueError(f"{covariate.name!r} has a code that is none of its levels.")
    if covariate.reference not in (None, *levels):
        raise ValueError(f"{covariate.reference!r} is not a level of {covariate.name!r}.")
    answered = np.flatnonzero(np.bincount(codes, counts)).tolist()
    named = [code for code in answered if levels[code] == covariate.reference]
    reference = (named or answered or [0])[0]
    return CategoricalBlock(covariate.name, codes, levels, reference)
