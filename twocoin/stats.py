"""Twocoin's statistics for your own scripts, with no server, database or Django settings.

These names keep working in later releases. The modules that they come from may change.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from analytics.data_files.analysis import analyze_file
from analytics.stats.comparisons import groups
from analytics.stats.lists.rows import spread_counts
from analytics.stats.rates import Floats, check_counts
from analytics.stats.regression.covariates import Categorical, Numeric, Square
from analytics.stats.regression.models import (
    Randomized,
    fit_joint_regression,
    fit_list_regression,
    fit_regression,
)
from analytics.stats.results import Breakdown, ChoiceShares, ListShare, Share, Table
from analytics.stats.shares.choices import build_choice_rows
from analytics.stats.shares.rows import build_rows, check_design
from analytics.stats.shares.two_samples import estimate_two_samples
from analytics.stats.traits.always_no import estimate_always_no
from analytics.stats.traits.associations import estimate_association
from surveys.definition.mechanisms import (
    DIE,
    DIRECT,
    THREE_COIN,
    TWO_COIN,
    ChoiceDesign,
    Design,
    FieldDesign,
    ListDesign,
    Mechanism,
)

__all__ = [
    "DIE",
    "DIRECT",
    "THREE_COIN",
    "TWO_COIN",
    "Categorical",
    "ChoiceDesign",
    "Design",
    "FieldDesign",
    "ListDesign",
    "Numeric",
    "Randomized",
    "Square",
    "Table",
    "analyze_file",
    "compare_groups",
    "compare_lists",
    "estimate_always_no",
    "estimate_association",
    "estimate_choices",
    "estimate_list",
    "estimate_share",
    "fit_joint_regression",
    "fit_list_regression",
    "fit_regression",
]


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
    return build_rows(reports, design, counts, weights).estimate_overall(confidence)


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
    members = {}
    for label, (yes, n) in counts.items():
        if label not in designs:
            raise ValueError(f"The group {label!r} has no design.")
        members[label] = build_rows(*_split_counts(yes, n, designs[label], None))
    return groups.compare_groups(members, confidence, reference)


def estimate_choices(
    counts: ArrayLike, design: ChoiceDesign, confidence: float = 0.95
) -> ChoiceShares:
    """Estimate each choice's true share from how often each was reported."""
    if np.shape(counts) != (len(design.choices),):
        raise ValueError("Give one count for each choice.")
    codes = np.arange(len(design.choices), dtype=np.int32)
    return build_choice_rows(codes, design, counts).estimate_choices(confidence)


def estimate_list(short: ArrayLike, long: ArrayLike, confidence: float = 0.95) -> ListShare:
    """Estimate the share from how many people answered 0, 1, 2 and so on to each of the lists."""
    return spread_counts(short, long).estimate_overall(confidence)


def compare_lists(
    counts: Mapping[str, tuple[ArrayLike, ArrayLike]],
    confidence: float = 0.95,
    reference: str | None = None,
) -> Breakdown:
    """Compare groups, given as label → (short, long). Their lists may differ in length."""
    members = {label: spread_counts(*halves) for label, halves in counts.items()}
    return groups.compare_groups(members, confidence, reference)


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
