"""The likelihood of the true 2 × 2 table behind the reports to two questions.

Tables are arrays in the order neither, only a, only b, both.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import xlogy

from analytics.stats.numerics.binomial import Floats, log_likelihood
from analytics.stats.numerics.search import find_edge
from analytics.stats.rates import Interval, find_critical_value, to_rate
from surveys.definition.mechanisms import Design

# A figure of a table, from the shares who have a, b and both. It must rise with the last.
Figure = Callable[[Floats, Floats, Floats], Floats]
Designs = tuple[Design, Design]  # Of a and of b.

TINY = 1e-9
OVERLAP = np.array([1.0, -1.0, -1.0, 1.0])
GRID = np.stack(np.meshgrid(*[np.linspace(-1, 1, 11)] * 2)).reshape(2, 1, -1)
ZOOMS = 7


def build_mixing(design: Design, other: Design | None = None) -> Floats:
    """The chance of each pair of reports (rows), given each pair of true answers (columns)."""
    a, b = (
        [[1 - each.forced_yes, each.forced_no], [each.forced_yes, 1 - each.forced_no]]
        for each in (design, other or design)
    )
    return np.kron(b, a).astype(float)


def score_table(table: Floats, reports: Floats, mixing: Floats) -> float:
    return float(xlogy(reports, mixing @ table).sum())


def fit_table(reports: Floats, designs: Designs) -> Floats:
    """The likeliest true table that has no negative cell."""
    mixing = build_mixing(*designs)
    table = np.linalg.solve(mixing, reports / reports.sum())
    return climb_to_table(reports, mixing) if table.min() < 0 else _round_to_zero(table)


def climb_to_table(reports: Floats, mixing: Floats) -> Floats:
    """Do as `fit_table` does, but for any number of counts, one for each row of `mixing`."""
    # A primal-dual interior-point method. The cells add up to 1 by themselves at the optimum.
    observed, table, slack = reports / reports.sum(), np.full(4, 0.25), np.ones(4)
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
    table = np.where(table < TINY, 0.0, table)
    return np.asarray(table / table.sum())


def find_profile_intervals(
    figures: Sequence[Figure],
    table: Floats,
    reports: Floats,
    mixing: Floats,
    half_widths: Floats,
    confidence: float,
) -> list[Interval]:
    """The range of each figure over the tables that the likelihood-ratio test accepts.

    Given the two margins, the accepted shares of "both" form an interval, and a figure is extreme
    at its ends. So only the margins are searched, on a grid that closes in on each extreme.
    At first it reaches `half_widths` from the table's own margins.
    """
    level = _find_level(table, reports, mixing, confidence)
    signs = np.tile([-1.0, 1.0], len(figures))[:, None]
    searches = np.arange(len(signs))
    margins = np.array([table[1] + table[3], table[2] + table[3]])
    centres = np.tile(margins[:, None, None], (1, len(signs), 1))
    half_width = half_widths[:, None, None]
    extremes = np.full(len(signs), -np.inf)
    for _ in range(ZOOMS):
        a, b = points = np.clip(centres + half_width * GRID, TINY, 1 - TINY)
        both = _push_overlap(a, b, signs, reports, mixing, level)
        values = signs * np.stack([figures[s // 2](a[s], b[s], both[s]) for s in range(len(signs))])
        values = np.nan_to_num(values, nan=-np.inf)
        best = values.argmax(axis=1)
        better = values[searches, best] > extremes
        centres[:, better, 0] = points[:, searches, best][:, better]
        extremes = np.maximum(extremes, values[searches, best])
        half_width = half_width * 0.4
    return [(float(-low), float(high)) for low, high in extremes.reshape(-1, 2)]


def _find_level(table: Floats, reports: Floats, mixing: Floats, confidence: float) -> float:
    return score_table(table, reports, mixing) - find_critical_value(confidence) ** 2 / 2


def find_half_widths(table: Floats, reports: Floats, designs: Designs, confidence: float) -> Floats:
    """How far from its estimate each margin can lie in an accepted table."""
    n, margins = reports.sum(), table[1:3] + table[3]
    level = _find_level(table, reports, build_mixing(*designs), confidence)
    slack = xlogy(reports, reports / n).sum() - level

    def find_distance(margin: float, yes: float, design: Design) -> float:
        floor = log_likelihood(yes, n, yes / n) - slack

        def holds(share: float) -> bool:
            return bool(log_likelihood(yes, n, to_rate(share, design)) >= floor)

        return max(abs(find_edge(holds, margin, end, steps=24) - margin) for end in (0.0, 1.0))

    return np.array(
        [find_distance(margins[i], reports[i + 1] + reports[3], designs[i]) for i in (0, 1)]
    )


def _push_overlap(
    a: Floats, b: Floats, signs: Floats, reports: Floats, mixing: Floats, level: float
) -> Floats:
    """The highest (sign 1) or lowest (sign −1) accepted share of "both"; NaN if there is none."""
    apart = np.stack([1 - a - b, a, b, np.zeros_like(a)], axis=-1) @ mixing.T
    shift = mixing @ OVERLAP
    least, most = np.maximum(0, a + b - 1), np.minimum(a, b)
    both = np.where(signs > 0, most, least)
    # The log-likelihood is concave, so Newton's steps from outside never pass the edge.
    for _ in range(60):
        expected = np.maximum(apart + both[..., None] * shift, 1e-14)
        shortfall = level - np.log(expected) @ reports
        outside = shortfall > 1e-5
        if not outside.any():
            break
        inward = -signs * ((1 / expected) @ (reports * shift))
        moved = both - signs * shortfall / np.where(inward > 0, inward, np.nan)
        both = np.where(outside, np.where((least <= moved) & (moved <= most), moved, np.nan), both)
    return np.where(outside, np.nan, both)
