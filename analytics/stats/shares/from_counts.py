"""Shares from the counts of yes reports that a script gives, under any yes/no design."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from analytics.stats.comparisons.groups import compare_samples
from analytics.stats.evidence import CONFIDENCE
from analytics.stats.rates import Floats, check_counts
from analytics.stats.results import Breakdown, Share
from analytics.stats.shares.rows import build_rows, check_design
from analytics.stats.shares.two_samples import estimate_two_samples
from surveys.definition.mechanisms import Mechanism


def estimate_share(
    yes: ArrayLike,
    n: ArrayLike,
    design: Mechanism,
    confidence: float = CONFIDENCE,
    weights: ArrayLike | None = None,
) -> Share:
    """Estimate the true share from `yes` yes reports among `n`.

    With lists, each entry is a sample or a person, and can have its own chances and weight.
    """
    reports, design, counts, weights = _split_counts(yes, n, design, weights)
    if design.has_two_samples:
        return estimate_two_samples(reports, design, counts, weights, confidence)
    return build_rows(reports, design, counts, weights).estimate_overall(confidence)


def compare_groups(
    counts: Mapping[str, tuple[ArrayLike, ArrayLike]],
    design: Mechanism | Mapping[str, Mechanism],
    confidence: float = CONFIDENCE,
    reference: str | None = None,
) -> Breakdown:
    """Compare groups, given as label → (yes, n), under one design or label → design.

    Each is set against `reference`, or against the first group with answers if that has none.
    """
    designs = design if isinstance(design, Mapping) else dict.fromkeys(counts, design)
    members = {}
    for label, (yes, n) in counts.items():
        if label not in designs:
            raise ValueError(f"The group {label!r} has no design.")
        members[label] = build_rows(*_split_counts(yes, n, designs[label], None))
    return compare_samples(members, confidence, reference)


def _split_counts(
    yes: ArrayLike, n: ArrayLike, design: Mechanism, weights: ArrayLike | None
) -> tuple[Floats, Mechanism, Floats, Floats | None]:
    """Turn counts into rows: first one for each entry's yeses, then one for each entry's noes."""
    yeses, sizes = np.broadcast_arrays(np.atleast_1d(yes), n)
    if (impossible := ~((yeses >= 0) & (yeses <= sizes))).any():
        check_counts(yeses[impossible][0], sizes[impossible][0])

    def repeat(values: ArrayLike) -> Floats:
        if np.shape(values) not in ((), yeses.shape):
            raise ValueError("Chances and weights must be one number, or one for each count.")
        return np.tile(np.broadcast_to(np.asarray(values, dtype=float), yeses.shape), 2)

    check_design(design)
    chances = {name: design.read_chance(name) for name in design.chances}
    design = design.fill({name: repeat(each) for name, each in chances.items() if each.ndim})
    yeses, sizes = np.floor(yeses), np.floor(sizes)
    return (
        np.repeat([1.0, 0.0], len(yeses)),
        design,
        np.concatenate([yeses, sizes - yeses]),
        None if weights is None else repeat(weights),
    )
