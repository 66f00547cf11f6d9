"""How many of several traits people have, from how many yeses each of them reported.

Chance treats each question on its own, and nothing is assumed about how the traits go together.
If the questions share one design, the number of yeses depends only on the number of traits.
Otherwise it matters which traits they are, and whole patterns are fitted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from analytics.stats.likelihood import MISFIT_LEVEL, judge_gain
from analytics.stats.rates import Floats, clip, find_critical_value
from analytics.stats.results import TraitShare
from analytics.stats.shares.counts import find_misfit
from analytics.stats.traits.mixtures import Mixture
from analytics.stats.traits.patterns import list_patterns, mix_patterns
from surveys.definition.mechanisms import Design


@dataclass(frozen=True)
class HowMany:
    """`reports[k]` people reported k yeses, and `shares[k]` truly have k of the traits."""

    n: int
    reports: tuple[int, ...] = ()
    shares: tuple[TraitShare, ...] = ()
    at_least_one: TraitShare | None = None
    at_least_two: TraitShare | None = None
    warnings: tuple[str, ...] = ()


def estimate_from_patterns(counts: Floats, designs: Sequence[Design]) -> HowMany:
    """`counts` has the people with each pattern of reports."""
    traits = list_patterns(len(designs)).sum(axis=1).astype(np.intp)
    if not counts.any() or len({(each.forced_yes, each.forced_no) for each in designs}) == 1:
        return estimate_how_many(np.bincount(traits, counts).astype(int).tolist(), designs[0])
    return _estimate(counts, mix_patterns(designs), traits, 0.95, ())


def estimate_how_many(reports: Sequence[int], design: Design, confidence: float = 0.95) -> HowMany:
    """`reports[k]` people reported k yeses, to questions that share one design."""
    counts, n, traits = np.array(reports, float), int(sum(reports)), np.arange(len(reports))
    if n == 0:
        return HowMany(0, warnings=("too_little_data",))
    warnings = find_misfit(int(traits @ counts), n * (len(counts) - 1), design)
    return _estimate(counts, mix_reports(len(counts) - 1, design), traits, confidence, warnings)


def _estimate(
    counts: Floats,
    mixing: Floats,
    traits: NDArray[np.intp],
    confidence: float,
    warnings: tuple[str, ...],
) -> HowMany:
    """Constrained maximum likelihood, with profile-likelihood intervals.

    `traits` has the number of yeses in each cell, true or reported.
    """
    n, mixture = int(counts.sum()), Mixture(counts, mixing)
    drop = find_critical_value(confidence) ** 2 / 2

    def estimate(cells: NDArray[np.bool_]) -> TraitShare:
        chosen = cells.astype(float)
        share = clip(float(chosen @ mixture.shares))
        low, high = 1 - mixture.find_highest(1 - chosen, drop), mixture.find_highest(chosen, drop)
        return TraitShare(share, (min(low, share), max(high, share)))

    shares = tuple(estimate(traits == number) for number in range(traits[-1] + 1))
    # Cautious: only the shares that are held at 0 add a degree of freedom.
    fit = judge_gain(xlogy(counts, counts / n / mixture.rates).sum(), len(counts) - 1)
    return HowMany(
        n=n,
        reports=tuple(map(int, np.bincount(traits, counts))),
        shares=shares,
        at_least_one=shares[0].turn(),
        at_least_two=estimate(traits >= 2),
        warnings=warnings or (("yeses_do_not_fit",) if fit.p_value < MISFIT_LEVEL else ()),
    )


def mix_reports(questions: int, design: Design) -> Floats:
    """In row k and column j, the chance that a person with j of the traits reports k yeses."""
    has = np.array([design.forced_no, 1 - design.forced_no])
    lacks = np.array([1 - design.forced_yes, design.forced_yes])
    people = ([has] * traits + [lacks] * (questions - traits) for traits in range(questions + 1))
    return np.column_stack([reduce(np.convolve, answers) for answers in people])
