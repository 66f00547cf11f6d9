"""Ask for, read and delete a survey's analyses. They are computed in `worker`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404

from analytics.analyses.kinds.registry import KINDS
from analytics.disclosure.entry import check_final, find_open_sample
from analytics.jobs import make_key, retry_if_failed
from analytics.models import Analysis, Family, JobState, Sample
from surveys.accounts.access import list_surveys
from surveys.accounts.audit import record
from surveys.authoring.plans import resolve_spec
from surveys.definition.analyses.spec import Spec, describe_spec
from surveys.errors import Refused
from surveys.locks import change_survey
from surveys.models import Survey

MAX_ANALYSES = 200
_UNSHARED = "This compares a wave that is not shared with you, or that has been deleted."


@dataclass(frozen=True)
class AnalysisResult:
    """`tests` counts the family over which the p-values in `result` are adjusted."""

    id: int
    spec: dict[str, Any]
    title: str
    planned: bool
    hypothesis: str
    sample: str
    created_at: datetime
    state: str
    error: str
    tests: int
    result: dict[str, Any] | None


def request_analysis(survey: Survey, user: User, item: Mapping[str, Any]) -> Analysis:
    """Asking again returns the same analysis, and so does asking for a planned one."""
    with change_survey(survey):
        check_final(survey)
        spec = resolve_spec(survey, item)
        analysis = _prepare(survey, user, spec, planned=False)
        stored = list_analyses(survey)
        as_planned = make_key(analysis.spec, analysis.waves, Sample.EVERYONE)
        known = stored.filter(key__in=[analysis.key, as_planned]).first()
        if (not known or known.state == JobState.FAILED) and needs_responses(survey, spec):
            survey.check_unexpired("new analysis of this kind")
        if known:
            retry_if_failed(known)
            return known
        KINDS[spec.kind].check_request(analysis)
        if stored.count() >= MAX_ANALYSES:
            raise Refused(
                "too_many_analyses", f"A survey keeps at most {MAX_ANALYSES} analyses. Delete one."
            )
        analysis.save()
        record(survey, user, "ran an analysis", describe_spec(spec, survey.get_questions()))
        return analysis


def needs_responses(survey: Survey, spec: Spec) -> bool:
    """Whether it needs more than each question's overall counts."""
    return not KINDS[spec.kind].overall or bool(spec.name_need_for_rows(survey.get_questions()))


def start_planned_analyses(survey: Survey) -> None:
    """Call this inside the transaction that makes the survey final."""
    early = [analysis.spec for analysis in list_analyses(survey).only("spec")]
    for spec, hypothesis in survey.resolve_plan():
        if spec.to_json() not in early:
            prepare_planned(survey, spec, hypothesis).save()


def prepare_planned(survey: Survey, spec: Spec, hypothesis: str) -> Analysis:
    analysis = _prepare(survey, survey.owner, spec, planned=True)
    analysis.hypothesis = hypothesis
    return analysis


def _prepare(survey: Survey, user: User, spec: Spec, planned: bool) -> Analysis:
    kind = KINDS[spec.kind]
    sample = Sample.EVERYONE if planned or kind.overall else find_open_sample(survey)
    waves = kind.list_waves(spec, survey, user)
    key = make_key(spec.to_json(), waves, sample)
    return Analysis(
        survey=survey, key=key, spec=spec.to_json(), planned=planned, sample=sample, waves=waves
    )


def delete_analysis(survey: Survey, user: User, analysis_id: int) -> None:
    """Its tests stay in their family: they were seen, whatever they showed."""
    with change_survey(survey):
        analysis = get_analysis(survey, analysis_id)
        if analysis.planned:
            raise Refused("planned", "A planned analysis cannot be deleted, whatever it found.")
        title = describe_spec(Spec(**analysis.spec), survey.get_questions())
        analysis.delete()
        record(survey, user, "deleted an analysis", title)


def list_analyses(survey: Survey) -> QuerySet[Analysis]:
    return Analysis.objects.filter(survey=survey)


def get_analysis(survey: Survey, analysis_id: int) -> Analysis:
    if analysis := list_analyses(survey).filter(pk=analysis_id).first():
        return analysis
    raise Http404("This survey has no such analysis.")


def read_analyses(survey: Survey, user: User, analyses: Iterable[Analysis]) -> list[AnalysisResult]:
    """Return them as this user may see them, with the adjusted p-values of this moment."""
    analyses = list(analyses)  # Read these first, so that the families hold all their tests.
    families = dict(Family.objects.filter(survey=survey).values_list("planned", "adjusted"))
    results = []
    for analysis, outline in zip(analyses, outline_analyses(survey, user, analyses), strict=True):
        adjusted, result = families.get(analysis.planned, {}), None
        if outline.state == JobState.DONE:
            result = KINDS[analysis.spec["kind"]].add_adjusted_p_values(analysis.result, adjusted)
        results.append(replace(outline, tests=len(adjusted), result=result))
    return results


def outline_analyses(
    survey: Survey, user: User, analyses: Iterable[Analysis]
) -> list[AnalysisResult]:
    """Describe them without their results and tests, which may be large."""
    questions, outlines = survey.get_questions(), []
    for analysis in analyses:
        waves = analysis.waves
        shared = not waves or list_surveys(user).filter(pk__in=waves).count() == len(waves)
        title = describe_spec(Spec(**analysis.spec), questions)
        outlines.append(
            AnalysisResult(
                id=analysis.pk,
                spec=analysis.spec,
                title=f"{title} ({len(waves)} compared)" if waves else title,
                planned=analysis.planned,
                hypothesis=analysis.hypothesis,
                sample=analysis.sample,
                created_at=analysis.created_at,
                state=analysis.state if shared else JobState.FAILED,
                error=analysis.error if shared else _UNSHARED,
                tests=0,
                result=None,
            )
        )
    return outlines


def read_analysis(survey: Survey, user: User, analysis_id: int) -> AnalysisResult:
    return read_analyses(survey, user, [get_analysis(survey, analysis_id)])[0]
