"""The methods on counts of reports, for any design. `twocoin.stats` offers these."""

from collections.abc import Mapping
from dataclasses import astuple

import numpy as np
from numpy.typing import ArrayLike

from analytics.stats.designs.associations import estimate_row_association
from analytics.stats.designs.shares import compare_row_groups, estimate_overall_share
from analytics.stats.numerics.binomial import Floats
from analytics.stats.rates import check_counts
from analytics.stats.results import Association, Breakdown, ChoiceShares, Share, Table
from analytics.stats.shares.choices import ChoiceRows, estimate_row_choices
from analytics.stats.shares.rows import RandomizedRows, build_rows, check_design
from analytics.stats.shares.two_samples import estimate_two_samples
from surveys.definition.mechanisms import ChoiceDesign, Mechanism


def estimate_share(
    yes: ArrayLike,
    n: ArrayLike,
    design: Mechanism,
    confidence: float = 0.95,
    weights: ArrayLike | None = None,
) -> Share:
    """Estimate the true share from `yes` yes reports among `n`.

    With lists, each entry is a sample or a person, and can have its own chances and weight.
    """
    reports, design, counts, weights = _split_counts(yes, n, design, weights)
    if design.has_two_samples:
        return estimate_two_samples(reports, design, counts, weights, confidence)
    return estimate_overall_share(build_rows(reports, design, counts, weights), confidence)


def compare_groups(
    counts: Mapping[str, tuple[ArrayLike, ArrayLike]],
    design: Mechanism | Mapping[str, Mechanism],
    confidence: float = 0.95,
    reference: str | None = None,
) -> Breakdown:
    """Compare groups, given as label → (yes, n), under one design or label → design.

    Each is set against `reference`, or against the first group with answers if that has none.
    """
    designs = design if isinstance(design, Mapping) else dict.fromkeys(counts, design)
    members: dict[str, RandomizedRows] = {}
    for label, (yes, n) in counts.items():
        if label not in designs:
            raise ValueError(f"The group {label!r} has no design.")
        members[label] = build_rows(*_split_counts(yes, n, designs[label], None))
    return compare_row_groups(members, confidence, reference)


def estimate_association(
    reports: Table,
    design: Mechanism,
    confidence: float = 0.95,
    design_b: Mechanism | None = None,
) -> Association:
    """Estimate from the counts of reports by people who answered both questions.

    `design_b` is the second question's design, if it has its own.
    """
    a = build_rows([0, 1, 0, 1], design, astuple(reports))
    b = build_rows([0, 0, 1, 1], design_b or design, astuple(reports))
    if not (a.is_plain and b.is_plain):
        raise ValueError("A table of counts needs one design for each question.")
    return estimate_row_association(a, b, confidence)


def estimate_choices(
    counts: ArrayLike, design: ChoiceDesign, confidence: float = 0.95
) -> ChoiceShares:
    """Estimate each choice's true share from how often each was reported."""
    if np.shape(counts) != (len(design.choices),):
        raise ValueError("Give one count for each choice.")
    codes = np.arange(len(design.choices), dtype=np.int32)
    return estimate_row_choices(ChoiceRows(codes, design, np.asarray(counts, float)), confidence)


def _split_counts(
    yes: ArrayLike, n: ArrayLike, design: Mechanism, weights: ArrayLike | None
) -> tuple[Floats, Mechanism, Floats, Floats | None]:
    """Turn counts into rows: first one for each entry's yeses, then one for each entry's noes."""
    yeses, sizes = np.broadcast_arrays(np.atleast_1d(yes), n)
    for place in np.flatnonzero(~((yeses >= 0) & (yeses <= sizes)))[:1]:
        check_counts(yeses[place], sizes[place])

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
