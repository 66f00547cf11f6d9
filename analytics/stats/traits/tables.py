"""The likelihood of the true 2 × 2 table behind the reports to two questions.

Tables are arrays in the order neither, only a, only b, both.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import xlogy

from analytics.stats.likelihood import ShareLikelihood
from analytics.stats.rates import Floats, Interval

# A figure of a table, from the shares who have a, b and both. It must rise with the last.
Figure = Callable[[Floats, Floats, Floats], Floats]

_TINY = 1e-9
# How a table's cells move if more people have both traits while the margins stay as they are.
_OVERLAP = np.array([1.0, -1.0, -1.0, 1.0])
_GRID = np.stack(np.meshgrid(*[np.linspace(-1, 1, 11)] * 2)).reshape(2, 1, -1)
_ZOOMS = 7


@dataclass(frozen=True)
class FittedTable:
    """`table` is the likeliest true table that has no negative cell.

    `mixing` has a row for each of the `counts`, with the chance that someone in each true cell is
    counted there.
    """

    counts: Floats
    mixing: Floats
    table: Floats

    @cached_property
    def peak(self) -> float:
        return float(xlogy(self.counts, self.mixing @ self.table).sum())

    @property
    def margins(self) -> Floats:
        return np.asarray(self.table[1:3] + self.table[3])

    def fit_independent(self) -> float:
        """Find the highest log-likelihood of unrelated traits, by fitting each share in turn."""
        square, other = self.mixing.reshape(-1, 2, 2), 0.5
        for _ in range(8):
            without, with_trait = (square @ np.array([1 - other, other])).T
            line = ShareLikelihood(without, with_trait - without, self.counts)
            square, other = square.swapaxes(1, 2), line.estimate
        return line.peak

    def find_intervals(
        self, figures: Sequence[Figure], reach: Floats, level: float
    ) -> list[Interval]:
        """Find each figure's range over the tables whose log-likelihood is at least `level`.

        Given the two margins, the accepted shares of "both" form an interval, and a figure is
        extreme at its ends. So only the margins are searched, on a grid that closes in on each
        extreme. The first grid lies within `reach` of the fitted table's margins.
        """
        signs = np.tile([-1.0, 1.0], len(figures))[:, None]
        searches = np.arange(len(signs))
        centres = np.tile(self.margins[:, None, None], (1, len(signs), 1))
        half_width, extremes = reach[:, None, None], np.full(len(signs), -np.inf)
        for _ in range(_ZOOMS):
            a, b = points = np.clip(centres + half_width * _GRID, _TINY, 1 - _TINY)
            both = self._push_overlap(a, b, signs, level)
            values = np.stack([figures[s // 2](a[s], b[s], both[s]) for s in range(len(signs))])
            values = np.nan_to_num(signs * values, nan=-np.inf)
            best = values.argmax(axis=1)
            better = values[searches, best] > extremes
            centres[:, better, 0] = points[:, searches, best][:, better]
            extremes = np.maximum(extremes, values[searches, best])
            half_width = half_width * 0.4
        return [(float(-low), float(high)) for low, high in extremes.reshape(-1, 2)]

    def _push_overlap(self, a: Floats, b: Floats, signs: Floats, level: float) -> Floats:
        """Find the highest (sign 1) or lowest (sign −1) share of "both" that fits, or else NaN."""
        apart = np.stack([1 - a - b, a, b, np.zeros_like(a)], axis=-1) @ self.mixing.T
        shift = self.mixing @ _OVERLAP
        least, most = np.maximum(0, a + b - 1), np.minimum(a, b)
        both = np.where(signs > 0, most, least)
        # The log-likelihood is concave, so Newton's steps from outside never pass the edge.
        for _ in range(60):
            expected = np.maximum(apart + both[..., None] * shift, 1e-14)
            shortfall = level - np.log(expected) @ self.counts
            outside = shortfall > 1e-5
            if not outside.any():
                break
            inward = -signs * ((1 / expected) @ (self.counts * shift))
            moved = both - signs * shortfall / np.where(inward > 0, inward, np.nan)
            possible = (least <= moved) & (moved <= most)
            both = np.where(outside, np.where(possible, moved, np.nan), both)
        return np.where(outside, np.nan, both)


def solve_table(counts: Floats, mixing: Floats) -> Floats:
    """Fit four counts under one pair of designs, exactly unless that gives a negative cell."""
    table = np.linalg.solve(mixing, counts / counts.sum())
    return climb_to_table(counts, mixing) if table.min() < 0 else _round_to_zero(table)


def climb_to_table(counts: Floats, mixing: Floats) -> Floats:
    """Fit any number of counts, by a primal-dual interior-point method.

    The cells need no constraint to add up to 1, because they do so by themselves at the optimum.
    """
    observed, table, slack = counts / counts.sum(), np.full(4, 0.25), np.ones(4)
    for _ in range(100):
        barrier = 0.05 * table @ slack
        if barrier < 1e-22:
            break
        expected = mixing @ table
        slope = mixing.T @ (observed / expected) - 1
        curvature = (mixing.T * observed / expected**2) @ mixing + np.diag(slack / table)
        step = np.linalg.lstsq(curvature * table, slope + barrier / table, rcond=1e-18)[0]
        slack_step = barrier / (table * slack) - 1 - step
        length = 0.9 / max(0.9, -step.min(), -slack_step.min())
        table, slack = table * (1 + length * step), slack * (1 + length * slack_step)
    return _round_to_zero(table)


def _round_to_zero(table: Floats) -> Floats:
    table = np.where(table < _TINY, 0.0, table)
    return np.asarray(table / table.sum())
