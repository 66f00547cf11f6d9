"""Ask for, read and delete a survey's analyses. They are computed in `worker`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, cast

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404

from analytics.analyses.computation import add_adjusted_p_values
from analytics.analyses.kinds.base import AnalysisSpec
from analytics.analyses.kinds.registry import read_spec
from analytics.disclosure.entry import check_final, find_open_sample
from analytics.jobs import make_key, retry_if_failed
from analytics.models import Analysis, Family, JobState, Sample
from surveys.accounts.access import list_surveys
from surveys.accounts.audit import record
from surveys.authoring.plans import resolve_spec
from surveys.definition.analyses.spec import Spec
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
    """Store an analysis for a worker, unless the same one is stored or was planned."""
    with change_survey(survey):
        check_final(survey)
        spec = cast(AnalysisSpec, resolve_spec(survey, item))
        questions = survey.get_questions()
        analysis = _prepare(survey, user, spec, planned=False)
        stored = list_analyses(survey)
        as_planned = make_key(analysis.spec, analysis.waves, Sample.EVERYONE)
        known = stored.filter(key__in=[analysis.key, as_planned]).first()
        needs_responses = not spec.overall or spec.name_need_for_rows(questions)
        if needs_responses and (not known or known.state == JobState.FAILED):
            survey.check_unexpired("new analysis of this kind")
        if known:
            retry_if_failed(known)
            return known
        spec.check_request(analysis)
        if stored.count() >= MAX_ANALYSES:
            raise Refused(
                "too_many_analyses", f"A survey keeps at most {MAX_ANALYSES} analyses. Delete one."
            )
        analysis.save()
        record(survey, user, "ran an analysis", spec.describe(questions))
        return analysis


def start_planned_analyses(survey: Survey) -> None:
    """Store the planned analyses, inside the transaction that makes the survey final."""
    early = [analysis.spec for analysis in list_analyses(survey).only("spec")]
    for spec, hypothesis in survey.resolve_plan():
        if spec.to_json() not in early:
            prepare_planned(survey, spec, hypothesis).save()


def prepare_planned(survey: Survey, spec: Spec, hypothesis: str) -> Analysis:
    analysis = _prepare(survey, survey.owner, cast(AnalysisSpec, spec), planned=True)
    analysis.hypothesis = hypothesis
    return analysis


def _prepare(survey: Survey, user: User, spec: AnalysisSpec, planned: bool) -> Analysis:
    sample = Sample.EVERYONE if planned or spec.overall else find_open_sample(survey)
    waves = spec.list_waves(survey, user)
    key = make_key(spec.to_json(), waves, sample)
    return Analysis(
        survey=survey, key=key, spec=spec.to_json(), planned=planned, sample=sample, waves=waves
    )


def delete_analysis(survey: Survey, user: User, analysis_id: int) -> None:
    """Delete an exploratory analysis. Its tests stay in their family, since they were seen."""
    with change_survey(survey):
        analysis = get_analysis(survey, analysis_id)
        if analysis.planned:
            raise Refused("planned", "A planned analysis cannot be deleted, whatever it found.")
        title = read_spec(analysis.spec).describe(survey.get_questions())
        analysis.delete()
        record(survey, user, "deleted an analysis", title)


def list_analyses(survey: Survey) -> QuerySet[Analysis]:
    return Analysis.objects.filter(survey=survey)


def get_analysis(survey: Survey, analysis_id: int) -> Analysis:
    if analysis := list_analyses(survey).filter(pk=analysis_id).first():
        return analysis
    raise Http404("This survey has no such analysis.")


def read_analyses(survey: Survey, user: User, analyses: Iterable[Analysis]) -> list[AnalysisResult]:
    """Read analyses as this user may see them, with the adjusted p-values of this moment."""
    analyses = list(analyses)  # Read these first, so that the families hold all their tests.
    families = dict(Family.objects.filter(survey=survey).values_list("planned", "adjusted"))
    results = []
    for analysis, outline in zip(analyses, outline_analyses(survey, user, analyses), strict=True):
        adjusted, result = families.get(analysis.planned, {}), None
        if outline.state == JobState.DONE:
            result = add_adjusted_p_values(analysis.result, adjusted)
        results.append(replace(outline, tests=len(adjusted), result=result))
    return results


def outline_analyses(
    survey: Survey, user: User, analyses: Iterable[Analysis]
) -> list[AnalysisResult]:
    """Describe analyses without their results and tests, which may be large."""
    questions, outlines = survey.get_questions(), []
    for analysis in analyses:
        waves = analysis.waves
        shared = not waves or list_surveys(user).filter(pk__in=waves).count() == len(waves)
        title = read_spec(analysis.spec).describe(questions)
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
