"""One check of a finding against a reusable holdout (Thresholdout, by Dwork and others).

Findings differ in precision, so the threshold and the noise are measured in standard errors. Those
depend on the holdout only through its numbers of answers. The caller keeps count of `BUDGET`: each
check that does not agree spends one unit.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.rates import Interval, clip, clip_rate, find_critical_value, to_rate, to_share
from analytics.stats.results import Table
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import Design

# A sampler takes a scale, and draws once from the continuous Laplace distribution around 0.
Sampler = Callable[[float], float]

# A lower threshold catches more flukes, but its verdicts teach an analyst more about the holdout.
THRESHOLD = 2.5
NOISE = 0.25
BUDGET = 10


@dataclass(frozen=True)
class SplitFigure:
    """One figure, between `lowest` and 1, in each half. Never store or show `holdout`."""

    exploration: float
    holdout: float
    standard_error: float
    lowest: float


@dataclass(frozen=True)
class HoldoutAnswer:
    """`estimate` is the exploration figure if the halves agree, else the noised holdout figure."""

    agrees: bool
    estimate: float
    interval: Interval


def frame_share(
    exploration: YesCount | tuple[int, int], holdout: YesCount | tuple[int, int], design: Design
) -> SplitFigure:
    """Prepare to check a group's share, from its count in each half."""
    halves = [YesCount(*half).to_whole() for half in (exploration, holdout)]
    _check_answered(min(n for _, n in halves))
    (explored, _), (held, size) = ((yes / n, n) for yes, n in halves)
    variance = size * _find_variance(explored, size, design)
    variance += YesCount(*holdout).find_noise(clip_rate(explored, design))
    return SplitFigure(
        exploration=clip(to_share(explored, design)),
        holdout=clip(to_share(held, design)),
        standard_error=math.sqrt(variance) / (size * design.truthful),
        lowest=0.0,
    )


def frame_difference(group: SplitFigure, reference: SplitFigure) -> SplitFigure:
    """Prepare to check one group's share minus another's, each from `frame_share`."""
    return SplitFigure(
        exploration=group.exploration - reference.exploration,
        holdout=group.holdout - reference.holdout,
        standard_error=math.hypot(group.standard_error, reference.standard_error),
        lowest=-1.0,
    )


def frame_association(
    exploration: Table, holdout: Table, design: Design, design_b: Design | None = None
) -> SplitFigure:
    """Prepare to check the correlation of two questions, from the counts of reports in each half.

    One report can swing a correlation without bound, but not a covariance. So the holdout gives
    the covariance, and the exploration half the standard deviations that it is divided by.
    """
    # Web processes import this module, and must not load SciPy.
    from analytics.stats.traits.associations import estimate_association

    design_b = design_b or design
    explored = estimate_association(exploration, design, design_b=design_b)
    if explored.table is None or explored.correlation is None:
        raise ValueError("The exploration half gives no correlation to check.")
    shares = [explored.table.both + only for only in (explored.table.only_a, explored.table.only_b)]
    truthful = design.truthful * design_b.truthful
    spread = truthful * math.sqrt(math.prod(share * (1 - share) for share in shares))
    n = holdout.neither + holdout.only_a + holdout.only_b + holdout.both
    _check_answered(n)
    covariance = (holdout.both * holdout.neither - holdout.only_a * holdout.only_b) / n**2
    variance = math.prod(
        _find_variance(to_rate(share, own), n, own)
        for share, own in zip(shares, (design, design_b), strict=True)
    )
    return SplitFigure(
        exploration=explored.correlation,
        holdout=clip(covariance / spread, -1),
        standard_error=math.sqrt(variance / n) / spread,
        lowest=-1.0,
    )


def check_finding(
    figure: SplitFigure, threshold: float | None, draw_noise: Sampler
) -> tuple[HoldoutAnswer, float]:
    """Return the answer, and the noisy threshold to keep secret and pass to the next check.

    The first check passes None.
    """
    z, unit = find_critical_value(CONFIDENCE), figure.standard_error
    if threshold is None:
        threshold = THRESHOLD + draw_noise(2 * NOISE)
    gap = abs(figure.holdout - figure.exploration) / unit
    agrees = bool(gap <= threshold + draw_noise(4 * NOISE))
    if agrees:
        # Agreement only says that the figure is within about the threshold of the holdout's.
        estimate, half_width = figure.exploration, z + THRESHOLD
    else:
        estimate = clip(figure.holdout + unit * draw_noise(NOISE), figure.lowest)
        half_width = math.hypot(z, NOISE * math.log(1 - CONFIDENCE))
        threshold = THRESHOLD + draw_noise(2 * NOISE)
    low, high = (clip(estimate + side * half_width * unit, figure.lowest) for side in (-1, 1))
    return HoldoutAnswer(agrees, estimate, (low, high)), float(threshold)


def _find_variance(rate: float, n: float, design: Design) -> float:
    """Find one report's variance. The floor keeps the noise above what one report can change."""
    rate = clip_rate(rate, design)
    return max(rate * (1 - rate), 1 / n)


def _check_answered(n: float) -> None:
    if not n > 0:
        raise ValueError("A finding can be checked only if both halves have answers to it.")
