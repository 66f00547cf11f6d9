"""A list's regression by least squares, which assumes nothing of how its counts are spread.

It is less precise than the likelihood, and steps in where that cannot be trusted.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from analytics.stats.lists.rows import ListRows
from analytics.stats.numerics.binomial import Floats
from analytics.stats.rates import Interval
from analytics.stats.regression.covariates import Indices
from analytics.stats.regression.logistic import TOLERANCE, to_shares
from analytics.stats.results import Effect, Term


class ListRegressionRows:
    """Each row has two log odds: of the sensitive statement, and of each of the others."""

    strength = 0.1

    def __init__(self, rows: ListRows) -> None:
        self.items, self.counts = rows.items, rows.mass
        self.answers, self.treated = rows.answers.astype(float), rows.treated.astype(float)

    def expect(self, log_odds: Floats) -> tuple[Floats, Floats]:
        shares = to_shares(log_odds[0])
        return shares, np.array([shares * (1 - shares), np.zeros_like(shares)])


class ListSquares(ListRegressionRows):
    """Fits only the mean counts, as a normal likelihood with a variance of 1 would."""

    def evaluate(self, log_odds: Floats) -> tuple[float, Floats, Floats]:
        shares = to_shares(log_odds)
        parts = np.array([self.treated * shares[0], self.items * shares[1]])
        misses, rises = self.answers - parts.sum(axis=0), parts * (1 - shares)
        own = rises * (rises - misses * (1 - 2 * shares))
        curvatures = np.array([own[0], rises[0] * rises[1], own[1]])
        height = -float(self.counts @ misses**2) / 2
        return height, self.counts * misses * rises, self.counts * curvatures


def measure_straight_gain(
    rows: ListRows, grams: Sequence[Floats], totals: Floats, dropped: Indices
) -> tuple[float, int]:
    """The log-likelihood that some columns add to a straight-line fit, and how many terms they are.

    `grams` and `totals` are those of the long list, and then of everyone.
    """
    treated, everyone = grams
    gram = np.block([[treated, treated], [treated, everyone]])
    squares, columns = float(rows.mass @ rows.answers**2), np.arange(len(totals))

    def fit_linear(kept: Indices) -> tuple[float, int]:
        solution, _, rank, _ = np.linalg.lstsq(gram[np.ix_(kept, kept)], totals[kept], rcond=1e-12)
        return math.log(max(squares - totals[kept] @ solution, TOLERANCE)), int(rank)

    (full, rank), (reduced, less) = fit_linear(columns), fit_linear(np.delete(columns, dropped))
    return (rows.n - rank) / 2 * (reduced - full), rank - less


def widen_terms(terms: Sequence[Term], others: Sequence[Term]) -> Iterator[Term]:
    """Stretch each interval to hold the other fit's. Where that has none, there is none."""
    for term, other in zip(terms, others, strict=True):
        yield replace(
            term,
            interval=_join(term.interval, other.interval),
            odds_ratio_interval=_join(term.odds_ratio_interval, other.odds_ratio_interval),
        )


def widen_effects(effects: Sequence[Effect], others: Sequence[Effect]) -> Iterator[Effect]:
    for effect, other in zip(effects, others, strict=True):
        found = {each.value: each.interval for each in other.predictions}
        predictions = (
            replace(each, interval=_join(each.interval, found.get(each.value)) or (0.0, 1.0))
            for each in effect.predictions
        )
        yield replace(effect, predictions=tuple(predictions))


def _join(first: Interval | None, second: Interval | None) -> Interval | None:
    return (min(first[0], second[0]), max(first[1], second[1])) if first and second else None
