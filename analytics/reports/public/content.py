"""All that a public report says. The page is made from this alone, and the JSON is this.

Background answers reach it only as the stored noisy tables. So it must never take in an analysis,
a check or a count of blanked answers, which rest on exact ones. Of direct questions it holds
only how many there are, and so it is with lists, which have no ε.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from analytics.disclosure.ledger import read_ledger
from analytics.disclosure.public_tables import (
    SENSITIVITY,
    UNIT,
    TableSpec,
    find_published_outcome,
    find_scale,
    list_breakdowns,
)
from analytics.models import NoisyTable, Publication
from analytics.reports.public.rows import Row
from analytics.results.overall import DesignResult, QuestionResult, read_results
from surveys.authoring.plans import list_plan
from surveys.definition.analyses.spec import SHARE, Spec
from surveys.definition.mechanisms import OwnMethod
from surveys.definition.outcomes import Outcome, needs_yes
from surveys.models import Registration, Survey

_DIRECT_ANALYSIS = "An analysis that uses a direct question"
_LIST_ANALYSIS = "An analysis of a list"


@dataclass(frozen=True)
class PublishedShare(QuestionResult):
    """`procedure` says how a question with a `method` was asked."""

    planned: bool = False
    procedure: str | None = None


@dataclass(frozen=True)
class PublishedTable:
    """`rows` is None until a worker has drawn the noise. `yes` has a scale's favourable choices."""

    title: str
    question: str | None
    yes: Sequence[str]
    by: Sequence[str]
    planned: bool
    epsilon: float
    scale: float
    rows: list[Row] | None


@dataclass(frozen=True)
class PlanItem:
    title: str
    hypothesis: str
    in_report: bool


@dataclass(frozen=True)
class Plan:
    registered_at: datetime
    sha256: str
    analyses: list[PlanItem]


@dataclass(frozen=True)
class Noise:
    """`epsilon_spent` includes tables that were published earlier and are no longer shown."""

    mechanism: str
    neighbours: str
    sensitivity: int
    epsilon_spent: float
    epsilon_cap: float


@dataclass(frozen=True)
class PublicReport:
    title: str
    example: bool
    ready: bool
    published_at: datetime
    closed_at: datetime | None
    time_zone: str
    received: int
    access: str
    results: str
    min_group: int
    design: DesignResult
    epsilon_total: float
    epsilon_over_waves: float
    other_waves_rest_on_secrets: bool
    confidence: float
    questions: list[PublishedShare]
    direct_questions_left_out: int
    conditional_questions_left_out: int
    lists_left_out: int
    tables: list[PublishedTable]
    noise: Noise
    plan: Plan | None


def read_report(publication: Publication) -> PublicReport:
    survey = publication.survey
    results, tables, ledger = read_results(survey), _read_tables(survey), read_ledger(survey)
    specs = [Spec.from_json(item).resolve(survey.get_questions()) for item in survey.plan]
    planned = {spec.question for spec in specs if _is_overall_result(survey, spec)}
    public = {question.key for question in survey.get_questions().public}
    procedures = {
        question.key: method.describe_procedure()
        for question in survey.get_questions().public
        if isinstance(method := question.mechanism, OwnMethod)
    }
    shares = [
        PublishedShare(
            **vars(share), planned=share.key in planned, procedure=procedures.get(share.key)
        )
        for share in results.questions
        if share.key in public
    ]
    return PublicReport(
        title=survey.title,
        example=survey.example,
        ready=all(table.rows is not None for table in tables),
        published_at=publication.published_at,
        closed_at=survey.closed_at,
        time_zone=survey.time_zone,
        received=results.received,
        access=survey.access,
        results=survey.results,
        min_group=survey.min_group,
        design=results.design,
        epsilon_total=results.epsilon_total,
        epsilon_over_waves=survey.epsilon_over_waves,
        other_waves_rest_on_secrets=bool(survey.used_covers),
        confidence=results.confidence,
        questions=shares,
        direct_questions_left_out=len(survey.get_questions().direct),
        conditional_questions_left_out=survey.conditional_private_count,
        lists_left_out=len(survey.get_questions().lists),
        tables=tables,
        noise=Noise(
            "discrete_laplace", "replace_one_response", SENSITIVITY, ledger.spent, ledger.cap
        ),
        plan=_read_plan(survey, specs, tables),
    )


def _read_tables(survey: Survey) -> list[PublishedTable]:
    questions = survey.get_questions()
    planned = list_breakdowns(survey.plan, questions)
    return [
        PublishedTable(
            title=spec.describe(questions),
            question=spec.question,
            yes=find_published_outcome(questions, spec.question).yes if spec.question else (),
            by=spec.by,
            planned=spec in planned,
            epsilon=table.cost / UNIT,
            scale=find_scale(table.cost),
            rows=[Row(**row) for row in table.rows] if table.drawn else None,
        )
        for table in NoisyTable.objects.filter(survey=survey, in_report=True).defer("cells")
        for spec in [TableSpec.from_key(table.key)]
    ]


def _read_plan(
    survey: Survey, specs: Sequence[Spec], tables: Sequence[PublishedTable]
) -> Plan | None:
    """The whole plan, so that readers see what was planned and then left out."""
    registration = Registration.objects.filter(survey=survey).first()
    if registration is None or not survey.plan:
        return None
    shown = {TableSpec(tuple(table.by), table.question) for table in tables}
    questions, analyses = survey.get_questions(), []
    direct = {question.key for question in questions if question.direct}
    lists = {question.key for question in questions if question.is_list}
    for spec, planned in zip(specs, list_plan(survey), strict=True):
        if spec.question in lists:
            analyses.append(PlanItem(_LIST_ANALYSIS, "", in_report=False))
            continue
        if direct.intersection(question.key for question in spec.list_used(questions)):
            analyses.append(PlanItem(_DIRECT_ANALYSIS, "", in_report=False))
            continue
        in_table = not shown.isdisjoint(list_breakdowns([spec.to_json()], questions))
        in_report = in_table or _is_overall_result(survey, spec)
        analyses.append(PlanItem(planned.title, planned.hypothesis, in_report))
    return Plan(registration.registered_at, registration.sha256, analyses)


def _is_overall_result(survey: Survey, spec: Spec) -> bool:
    """A question's result gives each choice and a scale's favourable ones, but no other set."""
    if spec.kind != SHARE:
        return False
    question = survey.get_question(spec.question)
    usual = () if needs_yes(question) else Outcome.choose(question).yes
    return question.is_public and (len(spec.yes) == 1 or tuple(spec.yes) == usual)
