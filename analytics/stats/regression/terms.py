"""A fitted regression's coefficients, in the covariates' own units."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from analytics.stats.rates import Floats, add_caution, find_critical_value
from analytics.stats.regression.covariates import NumericBlock
from analytics.stats.regression.fitting import MAX_ERROR, Fit
from analytics.stats.regression.matrices import Matrix
from analytics.stats.results import Term

_MAX_EXPONENT = 700  # A larger one would overflow.


def read_terms(
    matrix: Matrix, gram: Floats, fit: Fit, confidence: float, weak: bool
) -> tuple[Term, ...]:
    """Read the intercept, then each numeric covariate and each level that is not a reference.

    With a `weak` signal, Wald intervals at the usual level miss up to twice too often.
    """
    z = find_critical_value(add_caution(confidence) if weak else confidence)
    unbounded = np.linalg.norm(fit.root, axis=1) > MAX_ERROR

    def read(term: Term, column: int, contrast: Floats) -> Term:
        if column not in fit.free:
            empty = term.level is not None and gram[column, column] == 0
            return replace(term, warnings=("no_answers" if empty else "collinear",))
        if unbounded[column] or unbounded[contrast != 0].any():
            return replace(term, warnings=("on_boundary",))
        coefficient, error = float(contrast @ fit.coefficients), math.hypot(*contrast @ fit.root)
        low, high = coefficient - z * error, coefficient + z * error
        term = replace(term, coefficient=coefficient, standard_error=error, interval=(low, high))
        if high > _MAX_EXPONENT:
            return term
        return replace(
            term,
            odds_ratio=math.exp(coefficient),
            odds_ratio_interval=(math.exp(low), math.exp(high)),
        )

    def expand(power: int, positions: Iterable[int]) -> Floats:
        contrast = np.zeros(matrix.width)
        for position in positions:
            if isinstance(block := matrix.blocks[position], NumericBlock):
                contrast[matrix.spans[position]] = block.expand(power)
        return contrast

    last = len(matrix.blocks) - 1
    # The intercept's own column is all ones, like a number to the power 0.
    intercept = np.eye(1, matrix.width)[0] + expand(0, range(1, last + 1))
    terms = [read(Term("intercept"), 0, intercept)]
    for position in range(1, last + 1):
        block, first = matrix.blocks[position], matrix.spans[position].start
        if isinstance(block, NumericBlock):
            contrast = expand(block.power, matrix.find_linked(position, last))
            terms.append(read(Term(block.name, block.name), first, contrast))
            continue
        for code, level in enumerate(block.levels):
            if code != block.reference:
                term = Term(f"{block.name}={level}", block.name, level)
                terms.append(read(term, first + code, np.eye(1, matrix.width, first + code)[0]))
    return tuple(terms)


def list_warnings(terms: Sequence[Term], weak: bool) -> list[str]:
    codes = list(dict.fromkeys(code for term in terms for code in term.warnings))
    return [*codes, "weak_signal"] if weak else codes


def needs_line(terms: Sequence[Term], weak: bool) -> bool:
    """Say whether the likelihood's tests are unreliable here without a `StraightLine`."""
    return weak or any("on_boundary" in term.warnings for term in terms)
