"""From a table's noisy cells to the rows of a report."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from analytics.disclosure.public_tables import (
    REPORT_CELLS,
    TableSpec,
    find_published_outcome,
)
from analytics.stats.laplace_noise import estimate_noisy_count, estimate_noisy_share
from surveys.definition.mechanisms import Design
from surveys.definition.questions import Question


@dataclass(frozen=True)
class Row:
    """A group's noisy size `n`, and an interval for its true size or, in a breakdown, its share.

    A breakdown's `n` counts those who answered the private question, and its `yes` their reports,
    which noise can take below 0 or above `n`. A group that is too small to show has no figures.
    """

    choices: Sequence[str | None]
    n: int | None = None
    yes: int | None = None
    estimate: float | None = None
    standard_error: float | None = None
    interval: Sequence[float] | None = None


def estimate_rows(
    noisy: Sequence[int],
    scale: float,
    questions: Sequence[Question],
    spec: TableSpec,
    min_group: int,
) -> list[Row]:
    """Groups are hidden by their noisy counts alone, so hiding one gives nothing away."""

    def estimate_size(group: Sequence[str | None], n: int) -> Row:
        if n < min_group:
            return Row(group)
        return Row(group, n, interval=estimate_noisy_count(n, scale).interval)

    def estimate_share(design: Design, group: Sequence[str | None], no: int, yes: int) -> Row:
        if yes + no < min_group:
            return Row(group)
        share = estimate_noisy_share(yes, no, scale, design)
        reported = design.orient_count(yes, yes + no)
        return Row(group, share.n, reported, share.estimate, share.standard_error, share.interval)

    groups = spec.list_groups(questions)
    if spec.question:
        design = find_published_outcome(questions, spec.question).design
        noes, yeses = noisy[::REPORT_CELLS], noisy[1::REPORT_CELLS]
        return list(map(partial(estimate_share, design), groups, noes, yeses))
    return list(map(estimate_size, groups, noisy))
