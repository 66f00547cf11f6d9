"""A final survey's results by group, which a worker estimates once and requests read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
from django.db.models import TextField
from django.db.models.functions import Cast

from analytics.disclosure.counting import count_asked
from analytics.disclosure.entry import Disclosure, check_final, find_open_sample
from analytics.disclosure.rows import BlankedRows
from analytics.jobs import retry_if_failed, to_stored
from analytics.models import GroupEstimates, JobState, Sample
from analytics.results.overall import QuestionFigures, QuestionResult
from analytics.results.scores import Change, ScoreResult, TrendPoint, describe_scores
from analytics.stats.results import IntervalEstimate
from surveys.definition.policies import Policy
from surveys.definition.questionnaire import Questionnaire
from surveys.definition.questions import Question
from surveys.errors import Refused
from surveys.heartbeat import wait_for_worker
from surveys.models import Survey

MAX_FIGURES = 50_000
WAIT_SECONDS = 30
# What makes a group the same in two waves: its table's key, its choices and whether it is Other.
GroupKey = tuple[str, frozenset[str], bool]


@dataclass(frozen=True, kw_only=True)
class GroupFigures(QuestionFigures):
    """`pooled_estimate` borrows from the table's other groups. The intervals do not."""

    pooled_estimate: float | None = None


@dataclass(frozen=True)
class GroupQuestion(GroupFigures, QuestionResult):
    """A question with one group's figures, and their `change` since the previous wave."""

    change: Change | None = None


@dataclass(frozen=True)
class GroupHeading:
    """The `other` group has the skips, and all `choices` that have no group of their own.

    Its `n` is exact. It has no figures if that is below the smallest group. Only a table that was
    stored after blanking can have an `incomplete` group, some of whose people are in the other.
    """

    label: str
    choices: list[str]
    other: bool
    n: int
    incomplete: bool


@dataclass(frozen=True)
class StoredGroup(GroupHeading):
    """A group's figures, for each question's key and each score's name that may be shown."""

    questions: dict[str, GroupFigures]
    scores: dict[str, IntervalEstimate] = field(default_factory=dict)

    def find_key(self, by: str) -> GroupKey:
        return by, frozenset(self.choices), self.other


@dataclass(frozen=True)
class GroupResult(GroupHeading):
    """The people who gave one of these `choices`, with every question's and score's result.

    In a table that lies within another, `parent` is the label of the outer group. The other group
    has none, since it pools people from all of them.
    """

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
        """Whether any group has figures, apart from the other one."""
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


@dataclass(frozen=True)
class GroupHistory:
    """How one group's figures have changed, by question's key and by score's name."""

    questions: dict[str, Change] = field(default_factory=dict)
    scores: dict[str, Change] = field(default_factory=dict)
    trends: dict[str, list[TrendPoint]] = field(default_factory=dict)

    def add_to(self, score: ScoreResult) -> ScoreResult:
        name = score.name
        return replace(score, change=self.scores.get(name), trend=self.trends.get(name, []))


@dataclass(frozen=True)
class StoredGroups:
    """What a worker stores. Each table is a background question's key with its groups."""

    n: int
    fewest: int
    tables: list[tuple[str, list[StoredGroup]]]
    standouts: list[Standout]
    sample: str = Sample.EVERYONE.value

    def to_json(self) -> dict[str, Any]:
        """Leave out the figures that a question lacks, which would double the stored size."""
        stored: dict[str, Any] = to_stored(self)
        for questions in (group["questions"] for _, groups in stored["tables"] for group in groups):
            for key, figures in questions.items():
                questions[key] = {name: each for name, each in figures.items() if each is not None}
        return stored

    def describe(
        self, questions: Questionnaire, histories: Mapping[GroupKey, GroupHistory] | None = None
    ) -> GroupResults:
        """Put the figures beside what the survey's definition says of each question."""
        outcomes = [GroupQuestion.describe(question) for question in questions.outcomes]
        scores = describe_scores(questions)

        def describe_group(by: Question, group: StoredGroup) -> GroupResult:
            history = (histories or {}).get(group.find_key(by.key), GroupHistory())
            parents = dict(zip(by.choices, by.parents, strict=False))
            return GroupResult(
                group.label,
                group.choices,
                group.other,
                group.n,
                group.incomplete,
                questions=[
                    each.fill(group.questions.get(each.key), change=history.questions.get(each.key))
                    for each in outcomes
                ],
                scores=[history.add_to(each.fill(group.scores.get(each.name))) for each in scores],
                parent=None if group.other else parents.get(group.label),
            )

        tables = [
            GroupTable(key, by.text, [describe_group(by, group) for group in groups], by.within)
            for key, groups in self.tables
            for by in [questions.by_key[key]]
        ]
        return GroupResults(self.n, self.sample, self.fewest, tables, self.standouts)


def count_figures(questions: Sequence[Question], policy: Policy, groups: int) -> int:
    """Count the figures of a survey whose tables have this many groups in all."""
    outcomes = [q for q in questions if not q.forms_groups and policy.has_tables_for(q)]
    return groups * sum(1 if policy.splits_in_two(q) else len(q.choices) or 1 for q in outcomes)


def check_size(questions: Sequence[Question], policy: Policy, groups: int) -> None:
    if (figures := count_figures(questions, policy, groups)) > MAX_FIGURES:
        raise Refused(
            "too_many_figures",
            f"Every question in {groups:,} groups makes {figures:,} figures, and the limit is "
            f"{MAX_FIGURES:,}. Ask for single breakdowns as analyses.",
        )


def request_groups(survey: Survey) -> GroupEstimates:
    """Ask a worker for the groups of the sample that may be explored, unless it has been asked."""
    jobs = GroupEstimates.objects.defer("result")
    return jobs.get_or_create(survey=survey, key=find_open_sample(survey))[0]


def count_rows(rows: BlankedRows) -> dict[str, Any]:
    """Count the rows, and those that lack each background answer although it was asked."""
    shown, layout = rows.patterns, rows.layout
    not_shown = {
        question.key: int(count_asked(shown, layout, question.key).sum())
        - shown.count_answered(layout.get_column(question.key))
        for question in layout.questions
        if question.forms_groups
    }
    return {"count": shown.total, "not_shown": not_shown}


def are_groups_ready(survey: Survey) -> bool:
    """Say whether the worker has stored the groups. Refuse if it has failed to."""
    check_final(survey)
    if (job := request_groups(survey)).state == JobState.FAILED:
        sizes = map(len, Disclosure.to_explore(survey).totals.tables.values())
        check_size(survey.get_questions(), survey.policy, sum(sizes))
        error = job.error
        retry_if_failed(job)
        raise Refused("failed", error)
    return job.state == JobState.DONE


def read_groups(survey: Survey) -> GroupResults:
    return read_stored_groups(survey).describe(survey.get_questions())


def wait_for_groups(survey: Survey) -> None:
    """Wait for a running worker, so that a program can read groups as soon as `final` is true."""
    if not wait_for_worker(lambda: are_groups_ready(survey), WAIT_SECONDS):
        raise Refused("not_ready", "The results by group are still being worked out. Try again.")


def read_stored_groups(survey: Survey) -> StoredGroups:
    wait_for_groups(survey)
    jobs = GroupEstimates.objects.filter(survey=survey, key=find_open_sample(survey))
    # The figures can take megabytes, so they are parsed only once, straight into their classes.
    stored = jobs.values_list(Cast("result", TextField()), flat=True).first()
    # There are none if a holdout has just ended.
    return msgspec.json.decode(stored, type=StoredGroups) if stored else read_stored_groups(survey)
