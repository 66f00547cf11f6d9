"""The shares of several choices, each of which chance forces equally often."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from analytics.stats.designs.shares import estimate_row_share
from analytics.stats.numerics.binomial import Floats
from analytics.stats.rates import to_rate
from analytics.stats.results import Breakdown, ChoiceResult, ChoiceShares, Group
from analytics.stats.shares.counts import find_choice_misfit
from analytics.stats.shares.distributions import fit_distribution
from analytics.stats.shares.rows import RandomizedRows, build_rows
from analytics.stats.significance import FEW_REPORTS, judge_gain
from surveys.definition.mechanisms import ChoiceDesign


@dataclass(frozen=True)
class ChoiceRows:
    """`codes` index the design's choices."""

    codes: NDArray[np.int32]
    design: ChoiceDesign
    people: Floats
    weights: Floats | None = None

    def select(self, chosen: NDArray[np.bool_]) -> "ChoiceRows":
        weights = None if self.weights is None else self.weights[chosen]
        return ChoiceRows(self.codes[chosen], self.design, self.people[chosen], weights)

    def choose(self, code: int) -> RandomizedRows:
        """One choice against the rest is a yes/no question."""
        return build_rows(self.codes == code, self.design.merge(1), self.people, self.weights)


def estimate_row_choices(answers: ChoiceRows, confidence: float = 0.95) -> ChoiceShares:
    design = answers.design
    one, size = design.merge(1), len(design.choices)
    shares, masses = [], []
    for code in range(size):
        rows = answers.choose(code)
        shares.append(estimate_row_share(rows, confidence))
        masses.append(rows.mass[rows.sent].sum())
    n = rows.n
    estimates = fit_distribution(masses, one) if n else [None] * size
    warnings = ["uneven_weights"] if rows.kish_effect > 2 else []
    warnings += find_choice_misfit([share.yes for share in shares], one)
    choices = tuple(
        replace(ChoiceResult.from_share(label, share), estimate=estimate)
        for label, share, estimate in zip(design.choices, shares, estimates, strict=True)
    )
    return ChoiceShares(n, choices, tuple(warnings))


def compare_choices(members: Mapping[str, ChoiceRows]) -> Breakdown:
    """Test whether groups have one distribution. No choice means yes, so they have no share."""
    counted = {label: _count_effectively(rows) for label, rows in members.items()}
    groups = tuple(Group(n, 0, label) for label, (n, _) in counted.items())
    table = np.array([counts for n, counts in counted.values() if n])
    if len(table) < 2:
        return Breakdown(groups, None, (), ("too_few_groups",))
    one = next(iter(members.values())).design.merge(1)

    def fit_rates(counts: Floats) -> Floats:
        return np.array([to_rate(share, one) for share in fit_distribution(counts.tolist(), one)])

    common = fit_rates(table.sum(axis=0))
    gain = xlogy(table, [fit_rates(counts) for counts in table]).sum() - xlogy(table, common).sum()
    given = common[common > 0]
    test = judge_gain(gain, (len(table) - 1) * max(len(given) - 1, 1))
    few = table.sum(axis=1).min() * given.min() < FEW_REPORTS
    return Breakdown(groups, test, (), ("few_reports",) if few else ())


def _count_effectively(rows: ChoiceRows) -> tuple[int, Floats]:
    """The number of people, and each choice's weighted count at the effective sample size."""
    first, size = rows.choose(0), len(rows.design.choices)
    counts = np.asarray(np.bincount(rows.codes, first.mass, size), dtype=float)
    if first.n and rows.weights is not None:
        squares = np.bincount(rows.codes, first.mass * first.scaled_weights, size)
        # `find_design_effect` comes to this where the shares are free.
        counts /= (squares[counts > 0] / counts[counts > 0]).max()
    return first.n, counts
