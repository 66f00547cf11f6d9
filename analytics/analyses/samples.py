"""Reads an outcome as the samples that the statistics take: counts of yeses, or a list's rows.

This module loads SciPy, so a kind imports it inside `compute`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from analytics.analyses.computation import Computation
from analytics.disclosure.entry import Disclosure
from analytics.disclosure.rows import Answers
from analytics.results.question_estimates import read_list_counts
from analytics.stats.lists.rows import ListRows
from analytics.stats.sample import ReportSample
from analytics.stats.shares.counts import Counted
from analytics.stats.shares.rows import RandomizedRows, build_rows
from analytics.stats.yes_count import YesCount
from surveys.definition.outcomes import Outcome

Shape = TypeVar("Shape", Counted, ListRows)


@dataclass(frozen=True)
class GroupSamples(Generic[Shape]):
    """Each group's sample, under its choices. The other fields are as in `GroupCounts`."""

    groups: Mapping[tuple[str, ...], Shape]
    # The sample of a group that has no answers.
    empty: Shape
    not_shown: int
    other: Shape | None = None
    merged: Sequence[str] = ()


def read_overall(work: Computation, outcome: Outcome, source: Disclosure) -> ReportSample:
    """Read everyone's answers in one wave, and note the most noise of any that was read."""
    question = outcome.question
    if question.is_list:
        cell = source.read_overall(question)
        return read_list_counts(question, cell.counts if cell else None)
    work.notes["noise"] = max(source.find_noise(question), work.notes.get("noise", 0))
    return Counted(source.count_overall(outcome), outcome.design)


def read_groups(work: Computation) -> GroupSamples[Any]:
    question, by, design = work.outcome.question, work.spec.by, work.outcome.design
    if question.is_list:  # A survey with a list always keeps its rows.
        answers = work.select_answers("breakdown of a list")
        counts = answers.count_codes(question.answer_type.counted)
        lists = {key: read_list_counts(question, own) for key, own in counts.items()}
        return GroupSamples(lists, read_list_counts(question, None), answers.not_shown)
    table = work.disclosure.count_groups(work.outcome, by)
    work.notes["noise"] = work.disclosure.find_noise(question, by)
    work.note_lost(table.lost)
    groups = {key: Counted(count, design) for key, count in table.groups.items()}
    other = Counted(table.other, design) if table.other else None
    empty = Counted(YesCount(0, 0, people=0), design)
    return GroupSamples(groups, empty, table.not_shown, other, table.merged)


def read_rows(outcome: Outcome, answers: Answers) -> RandomizedRows | ListRows:
    if outcome.question.is_list:
        return ListRows.from_codes(answers.reports, len(outcome.question.items), answers.counts)
    return build_rows(answers.reports, outcome.design, answers.counts)
