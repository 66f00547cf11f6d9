"""All that a public report says. The JSON is this, and the page has no other figures.

Background answers reach a report only as the stored noisy tables. It must never take in an
analysis, a check or a count of blanked answers, since those rest on exact counts. It says only how
many direct questions there are, and likewise how many lists, since a list has no ε.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from analytics.disclosure.ledger import read_ledger
from analytics.disclosure.public_tables import (
    SENSITIVITY,
    UNIT,
    Row,
    TableSpec,
    find_published_outcome,
    find_scale,
    list_breakdowns,
)
from analytics.models import NoisyTable, Publication
from analytics.results.overall import DesignResult, QuestionResult, read_results
from surveys.authoring.plans import list_plan
from surveys.definition.analyses.spec import SHARE, Spec
from surveys.definition.mechanisms import OwnMethod
from surveys.definition.outcomes import Outcome, needs_yes
from surveys.models import Registration, Survey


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
    survey, questions = publication.survey, publication.survey.get_questions()
    results, tables, ledger = read_results(survey), _read_tables(survey), read_ledger(survey)
    specs = [spec for spec, _ in survey.resolve_plan()]
    planned = {spec.question for spec in specs if _is_overall_result(survey, spec)}
    public = {question.key: question.mechanism for question in questions.public}
    shares = [
        PublishedShare(
            **vars(share),
            planned=share.key in planned,
            procedure=method.describe_procedure() if isinstance(method, OwnMethod) else None,
        )
        for share in results.questions
        if (method := public.get(share.key))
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
        direct_questions_left_out=len(questions.direct),
        conditional_questions_left_out=survey.conditional_private_count,
        lists_left_out=len(questions.lists),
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
    """Read the whole plan, so that readers see what was planned and then left out."""
    registration = Registration.objects.filter(survey=survey).first()
    if registration is None or not survey.plan:
        return None
    shown = {TableSpec(tuple(table.by), table.question) for table in tables}
    questions, analyses = survey.get_questions(), []
    for spec, planned in zip(specs, list_plan(survey), strict=True):
        if any(question.key == spec.question for question in questions.lists):
            item = PlanItem("An analysis of a list", "", in_report=False)
        elif any(question.direct for question in spec.list_used(questions)):
            item = PlanItem("An analysis that uses a direct question", "", in_report=False)
        else:
            in_table = not shown.isdisjoint(list_breakdowns([spec.to_json()], questions))
            in_report = in_table or _is_overall_result(survey, spec)
            item = PlanItem(planned.title, planned.hypothesis, in_report)
        analyses.append(item)
    return Plan(registration.registered_at, registration.sha256, analyses)


def _is_overall_result(survey: Survey, spec: Spec) -> bool:
    """Say whether the report has this share: that of one choice, or of the favourable ones."""
    if spec.kind != SHARE:
        return False
    question = survey.get_question(spec.question)
    usual = () if needs_yes(question) else Outcome.choose(question).yes
    return question.is_public and (len(spec.yes) == 1 or tuple(spec.yes) == usual)
