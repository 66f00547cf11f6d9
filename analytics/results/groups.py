"""A final survey's results by group, which a worker estimates once and requests read."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from analytics.disclosure.counting import count_asked
from analytics.disclosure.entry import Disclosure, check_final, find_open_sample
from analytics.disclosure.rows import BlankedRows
from analytics.jobs import retry_if_failed
from analytics.models import GroupEstimates, JobState, Sample
from analytics.results.overall import QuestionResult
from analytics.results.scores import Change, ScoreResult, list_scores, read_scores
from surveys.definition.policies import Policy
from surveys.definition.questions import Question
from surveys.errors import Refused
from surveys.heartbeat import is_worker_behind
from surveys.models import Survey

MAX_FIGURES = 50_000


@dataclass(frozen=True)
class GroupQuestion(QuestionResult):
    """`pooled_estimate` borrows from the table's other groups. The intervals do not."""

    pooled_estimate: float | None = None
    change: Change | None = None


@dataclass(frozen=True)
class GroupResult:
    """The `other` group has the skips, and all `choices` that have no group of their own.

    Its `n` is exact. It has no figures if that is below the smallest group. Only a table that was
    stored after blanking can have an `incomplete` group, some of whose people are in the other.

    In a table that lies within another, `parent` is the label of the outer group. The other group
    has none, since it pools people from all of them.
    """

    label: str
    choices: list[str]
    other: bool
    n: int
    incomplete: bool
    questions: list[GroupQuestion]
    scores: list[ScoreResult] = field(default_factory=list)
    parent: str | None = None

    @property
    def shown(self) -> bool:
        return any(question.n is not None for question in self.questions)


@dataclass(frozen=True)
class GroupTable:
    """`within` is the key of the table that this one lies within, or empty."""

    by: str
    text: str
    groups: list[GroupResult]
    within: str = ""

    @property
    def split(self) -> bool:
        """False if only the other group has figures."""
        return any(group.shown and not group.other for group in self.groups)


@dataclass(frozen=True)
class Standout:
    """A group that differs from the rest of its table, after adjustment for the number of tests.

    `choice` is None for a question's yeses or favourable answers. A score that stands out has its
    name in `score`, and no `question`.
    """

    by: str
    group: str
    question: str | None
    choice: str | None
    higher: bool
    adjusted_p_value: float
    rest_estimate: float
    rest_interval: list[float]
    score: str | None = None


@dataclass(frozen=True)
class GroupResults:
    """While a holdout lasts, `sample` is the exploration half. With too few responses, `n` is 0.

    A group needs `fewest` people to have figures.
    """

    n: int
    sample: str
    fewest: int
    tables: list[GroupTable]
    standouts: list[Standout]

    @classmethod
    def from_stored(
        cls, questions: Sequence[Question], stored: Mapping[str, Any]
    ) -> "GroupResults":
        by_key = {question.key: question for question in questions}
        outcomes = [question for question in questions if not question.forms_groups]
        scores = list_scores(questions)

        def read_group(group: dict[str, Any]) -> GroupResult:
            figures = group["questions"]
            found = [GroupQuestion.from_stored(q, figures.get(q.key, {})) for q in outcomes]
            own = read_scores(scores, group.get("scores", {}))
            return replace(GroupResult(**group), questions=found, scores=own)

        def read_table(by: Question, groups: list[dict[str, Any]]) -> GroupTable:
            parents = dict(zip(by.choices, by.parents, strict=False))
            found = [
                replace(group, parent=None if group.other else parents.get(group.label))
                for group in map(read_group, groups)
            ]
            return GroupTable(by.key, by.text, found, by.within)

        return cls(
            n=stored["n"],
            sample=stored.get("sample", Sample.EVERYONE.value),
            fewest=stored["fewest"],
            tables=[read_table(by_key[by], groups) for by, groups in stored["tables"]],
            standouts=[Standout(**each) for each in stored["standouts"]],
        )


def count_figures(questions: Sequence[Question], policy: Policy, groups: int) -> int:
    """In a survey whose tables have this many groups in all."""
    outcomes = [q for q in questions if not q.forms_groups and policy.has_tables_for(q)]
    return groups * sum(1 if policy.splits_in_two(q) else len(q.choices) or 1 for q in outcomes)


def check_size(questions: Sequence[Question], policy: Policy, groups: int) -> None:
    if (figures := count_figures(questions, policy, groups)) > MAX_FIGURES:
        raise Refused(
            "too_many_figures",
            f"Every question in {groups:,} groups makes {figures:,} figures, and the limit is "
            f"{MAX_FIGURES:,}. Ask for single breakdowns as analyses.",
        )


WAIT_SECONDS = 30


def request_groups(survey: Survey) -> GroupEstimates:
    """Of the sample that may be explored. Asking again finds the same job."""
    jobs = GroupEstimates.objects.defer("result")
    return jobs.get_or_create(survey=survey, key=find_open_sample(survey))[0]


def count_rows(rows: BlankedRows) -> dict[str, Any]:
    """How many rows there are, and how many who were asked each background question lack it."""
    shown, layout = rows.patterns, rows.layout
    not_shown = {
        question.key: int(count_asked(shown, layout, question.key).sum())
        - shown.count_answered(layout.get_column(question.key))
        for question in layout.questions
        if question.forms_groups
    }
    return {"count": shown.total, "not_shown": not_shown}


def are_groups_ready(survey: Survey) -> bool:
    """It refuses if they never will be."""
    check_final(survey)
    if (job := request_groups(survey)).state == JobState.FAILED:
        sizes = map(len, Disclosure.to_explore(survey).totals.tables.values())
        check_size(survey.get_questions(), survey.policy, sum(sizes))
        error = job.error
        retry_if_failed(job)
        raise Refused("failed", error)
    return job.state == JobState.DONE


def read_groups(survey: Survey) -> GroupResults:
    return GroupResults.from_stored(survey.get_questions(), read_stored_groups(survey))


def read_stored_groups(survey: Survey) -> dict[str, Any]:
    """It waits for a running worker, so that a program can read them as soon as `final` is true."""
    deadline = time.monotonic() + WAIT_SECONDS
    while not are_groups_ready(survey):
        if time.monotonic() > deadline or is_worker_behind():
            raise Refused(
                "not_ready", "The results by group are still being worked out. Try again."
            )
        time.sleep(0.1)
    return request_groups(survey).result or {}
