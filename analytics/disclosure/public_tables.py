"""The tables of a public report: exact counts plus discrete Laplace noise, drawn once.

Two tallies are neighbours if one person's response is replaced by any other, so the total is
public. A table puts each person in exactly one cell, skips included. A replacement therefore takes
1 from one cell and adds 1 to another, and the table's L1 sensitivity is 2.
"""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError

from analytics.disclosure.entry import check_final, is_holding_out
from analytics.models import NoisyTable
from analytics.stats.laplace_noise import estimate_noisy_share, find_count_interval
from surveys.ballot_box.patterns import Patterns
from surveys.definition.analyses.spec import BREAKDOWN, KINDS, Spec, find_questions
from surveys.definition.answer_types import SKIP
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.outcomes import Outcome, needs_yes
from surveys.definition.questions import BACKGROUND, PRIVATE, Question
from surveys.errors import Refused
from surveys.models import Survey
from surveys.models.tally import Tally

SENSITIVITY = 2
MAX_BY = 2
# In a breakdown, every group has three cells: for no, for yes and for a skip.
REPORT_CELLS = 3
# An ε is kept as its cost, a whole number of millionths.
UNIT = 1_000_000

# Given counts and a scale, each count plus its own draw of P(k) ∝ exp(−|k| / scale).
Mechanism = Callable[[list[int], float], list[int]]


def find_scale(cost: int) -> float:
    """Return the sensitivity over ε, rounded up where a float cannot hold it."""
    exact = Fraction(SENSITIVITY * UNIT, cost)
    scale = float(exact)
    return scale if scale >= exact else math.nextafter(scale, math.inf)


def add_noise(counts: list[int], scale: float) -> list[int]:
    return make_measurement(scale)(counts)


def make_measurement(scale: float) -> Callable[[list[int]], list[int]]:
    import opendp.prelude as dp  # Large, and only a worker that publishes needs it.

    dp.enable_features("contrib")
    space = dp.vector_domain(dp.atom_domain(T="i64")), dp.l1_distance(T="i64")
    measurement: Callable[[list[int]], list[int]] = dp.m.make_laplace(*space, scale=scale)
    return measurement


@dataclass(frozen=True)
class TableSpec:
    """People counted by background answers and, in a breakdown, by their report to `question`.

    What counts as yes is fixed by the question, so one key never stands for two ways of counting.
    """

    by: tuple[str, ...]
    question: str | None = None

    @classmethod
    def from_json(cls, item: Mapping[str, Any], questions: Sequence[Question]) -> "TableSpec":
        """Give equal tables one spelling, or reordering `by` would draw the noise again."""
        by, question = item["by"], item.get("question")
        if not 1 <= len(set(by)) == len(by) <= MAX_BY:
            raise ValidationError("A table is by one background question, or two different ones.")
        if question:
            find_published_outcome(questions, question)
        return cls(
            tuple(q.key for q in find_questions(questions, by, BACKGROUND)), question or None
        )

    @classmethod
    def from_key(cls, key: str) -> "TableSpec":
        question, by = key.split(":")
        return cls(tuple(by.split(",")), question or None)

    @property
    def key(self) -> str:
        return f"{self.question or ''}:{','.join(self.by)}"

    def list_groups(self, questions: Sequence[Question]) -> list[tuple[str | None, ...]]:
        """List every combination of choices, with None for a skip, even if nobody gave it."""
        by = find_questions(questions, self.by, BACKGROUND)
        return list(itertools.product(*([*question.choices, None] for question in by)))

    def describe(self, questions: Sequence[Question]) -> str:
        if self.question:
            yes = find_published_outcome(questions, self.question).yes
            return KINDS[BREAKDOWN](self.question, by=self.by, yes=yes).describe(questions)
        by = find_questions(questions, self.by, BACKGROUND)
        return f"Respondents by {' and '.join(f'“{question.text}”' for question in by)}"


def can_break_down(question: Question) -> bool:
    return question.is_public and not needs_yes(question)


def find_published_outcome(questions: Sequence[Question], key: str) -> Outcome:
    """Find what a breakdown counts: a private question's yeses, or its favourable choices."""
    if any(question.key == key and question.direct for question in questions):
        raise ValidationError(f"{key!r} is a direct question, and a public report never holds one.")
    (question,) = find_questions(questions, [key], PRIVATE)
    if question.asked_if:
        raise ValidationError(
            f"{key!r} has a condition, and a public report holds no such question."
        )
    if not can_break_down(question):
        raise ValidationError(
            f"{key!r} has unordered choices, so it is published only overall. A breakdown takes a "
            "private yes/no question or a private scale."
        )
    return Outcome.choose(question)


def list_breakdowns(
    specs: Sequence[Mapping[str, Any]], questions: Sequence[Question]
) -> list[TableSpec]:
    """List a table for each of these analyses that is a breakdown and can be published."""
    outcomes = {q.key: Outcome.choose(q) for q in questions if can_break_down(q)}
    return [
        TableSpec.from_json(spec, questions)
        for spec in specs
        if spec["kind"] == BREAKDOWN
        and Spec.from_json(spec).find_outcome(questions) == outcomes.get(spec["question"])
    ]


def check_publishable(survey: Survey, specs: Sequence[TableSpec]) -> None:
    if specs:
        survey.policy.check_keeps_rows("published table by group")
    check_final(survey)
    if any(spec.question for spec in specs) and is_holding_out(survey):
        raise Refused(
            "holdout_lasts",
            "A published breakdown uses everyone, so it must wait until the holdout has ended.",
        )


def list_surveys_to_draw() -> set[int]:
    return set(NoisyTable.objects.filter(drawn=False).values_list("survey", flat=True))


def draw_tables(survey_id: int, mechanism: Mechanism = add_noise) -> None:
    """Draw each table that is paid for. It is safe to repeat, to run twice at once and to kill.

    A draw exists only in this function until it is stored, and only a table's first draw is
    stored. So one that is lost with its worker, or comes second, is never seen.
    """
    waiting = NoisyTable.objects.filter(survey=survey_id, drawn=False)
    costs = {TableSpec.from_key(key): cost for key, cost in waiting.values_list("key", "cost")}
    tallies = Tally.objects.filter(survey=survey_id, patterns_deleted=False).select_related(
        "survey"
    )
    if not costs or (tally := tallies.first()) is None:  # The survey may have just been deleted.
        return
    survey = tally.survey
    check_publishable(survey, list(costs))
    # The tally is read without blanking. One person can change what is blanked for many, which
    # would break the bound on the sensitivity.
    patterns, questions = Patterns.from_bytes(tally.patterns), survey.get_questions()
    for spec, cost in costs.items():
        scale = find_scale(cost)
        cells = mechanism(count_cells(patterns, questions, spec), scale)
        rows = estimate_rows(cells, scale, questions, spec, survey.min_group)
        waiting.filter(key=spec.key).update(drawn=True, cells=cells, rows=list(map(asdict, rows)))


def count_cells(patterns: Patterns, questions: Sequence[Question], spec: TableSpec) -> list[int]:
    """Count exactly, in the order of `spec.list_groups`. No count may leave without noise."""
    layout = BallotLayout(questions)
    by = find_questions(questions, spec.by, BACKGROUND)
    sides = [patterns.codes[:, layout.get_column(question.key)] for question in by]
    sizes = [len(question.choices) + 1 for question in by]
    if spec.question:
        outcome = find_published_outcome(questions, spec.question)
        reports = patterns.codes[:, layout.get_span(spec.question)]
        sides.append(np.where(reports[:, 0] == SKIP, np.uint8(SKIP), outcome.is_yes(reports)))
        sizes.append(REPORT_CELLS)
    # Clipping takes the code of a skip, the highest there is, to the last cell.
    cells = np.ravel_multi_index(sides, sizes, mode="clip")
    return [int(count) for count in np.bincount(cells, patterns.counts, math.prod(sizes))]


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
    noisy: Sequence[int], scale: float, questions: Sequence[Question], spec: TableSpec, fewest: int
) -> list[Row]:
    """Estimate each group. Only noisy counts decide which are hidden, so that reveals nothing."""
    design = find_published_outcome(questions, spec.question).design if spec.question else None
    rows = []
    for place, group in enumerate(spec.list_groups(questions)):
        counts = (
            noisy[REPORT_CELLS * place : REPORT_CELLS * place + 2] if design else [noisy[place]]
        )
        if (n := sum(counts)) < fewest:
            rows.append(Row(group))
        elif design is None:
            rows.append(Row(group, n, interval=find_count_interval(n, scale)))
        else:
            no, yes = counts
            share, sent = estimate_noisy_share(yes, no, scale, design), design.orient_count(yes, n)
            rows.append(Row(group, n, sent, share.estimate, share.standard_error, share.interval))
    return rows
