"""Ask for rehearsals, and read them. Nothing here reads or writes a response.

`simulation` needs SciPy, so it is imported only when there is something to work out.
"""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from msgspec import convert

from analytics.jobs import make_key, retry_if_failed, run_job
from analytics.models import JobState, Rehearsal
from analytics.rehearsals.figures import RehearsalVerdict, Remedy
from analytics.rehearsals.scenario import (
    MAX_RESPONSES,
    REHEARSED_FIELDS,
    Scenario,
    check_headcounts,
    find_fault,
)
from analytics.rehearsals.workload import MAX_SECONDS_IN_REQUEST, check_workload, estimate_workload
from analytics.results.groups import GroupResults, StoredGroups
from analytics.results.overall import QuestionResult, StoredOverall
from analytics.results.scores import ScoreResult
from surveys.authoring.editing import check_edit, revises
from surveys.errors import Refused
from surveys.locks import change_survey, reload_survey
from surveys.models import Survey

KEPT_REHEARSALS = 5


def request_rehearsal(survey: Survey, scenario: Scenario) -> Rehearsal:
    """Find or start a rehearsal. A short one is done on return, and a worker does a long one."""
    if not survey.get_questions().outcomes:
        raise Refused("no_questions", "Write a private or direct question before you rehearse.")
    groups = check_headcounts(survey, scenario.responses, scenario.groups)
    scenario = replace(scenario, groups=groups)
    short = check_workload(survey, scenario).seconds <= MAX_SECONDS_IN_REQUEST
    key = _make_key(survey, scenario)
    fields: dict[str, Any] = {"draft": _describe(survey), "scenario": asdict(scenario)}
    if short and not list_rehearsals(survey).filter(key=key, state=JobState.DONE).exists():
        fields |= _simulate(survey, scenario)
    with change_survey(survey):
        fields |= {"asked_at": timezone.now(), "expected_responses": survey.expected_responses}
        rehearsal, _ = Rehearsal.objects.update_or_create(fields, survey=survey, key=key)
        retry_if_failed(rehearsal)
        older = list(list_rehearsals(survey).exclude(key=key).values_list("pk", flat=True))
        Rehearsal.objects.filter(pk__in=older[KEPT_REHEARSALS - 1 :]).delete()
    return rehearsal


@revises
def apply_remedy(survey: Survey, user: User, rehearsal: Rehearsal | None, name: str) -> str:
    """Change the draft as the rehearsal offered, and rehearse it again. Return what was done."""
    result = rehearsal and is_current(rehearsal, survey) and rehearsal.result
    offered = [Remedy(**remedy) for remedy in result["remedies"]] if result else []
    remedy = next((each for each in offered if each.name == name and each.changes), None)
    if not (rehearsal and remedy):
        raise Refused("stale", "The survey has changed since that rehearsal. Look again.", 412)
    check_edit(survey, remedy.changes).save(user)
    reload_survey(survey)
    with suppress(Refused):  # If it is now too large, the page calls the old one out of date.
        request_rehearsal(survey, Scenario(**rehearsal.scenario))
    return remedy.title


def run_rehearsal(rehearsal_id: int) -> None:
    """Rehearse in a worker. This is safe to repeat, to run twice at once and to kill."""
    jobs = Rehearsal.objects.filter(pk=rehearsal_id)

    def work(rehearsal: Rehearsal) -> None:
        jobs.update(**_simulate(Survey(**rehearsal.draft), Scenario(**rehearsal.scenario)))

    run_job(jobs, work)


def list_rehearsals(survey: Survey) -> QuerySet[Rehearsal]:
    """List the survey's rehearsals, first the one that was last asked for."""
    return Rehearsal.objects.filter(survey=survey).order_by("-asked_at")


def read_simulated_results(
    rehearsal: Rehearsal,
) -> tuple[list[QuestionResult], list[ScoreResult], GroupResults]:
    """Read a finished rehearsal's one simulated survey, in the shapes of real results."""
    draft, result = Survey(**rehearsal.draft), rehearsal.result or {}
    questions = draft.get_questions()
    stored = {"shares": result["overall"], "scores": result.get("scores", {})}
    overall, groups = convert(stored, StoredOverall), convert(result["groups"], StoredGroups)
    return (
        overall.list_questions(questions),
        overall.list_scores(questions),
        groups.describe(questions),
    )


def is_current(rehearsal: Rehearsal, survey: Survey) -> bool:
    return bool(rehearsal.draft == _describe(survey))


def recall_scenario(survey: Survey) -> Scenario | None:
    """Recall the last rehearsal's scenario, with the expected responses if those changed since.

    Its headcounts may no longer fit. Return None if nothing says how many people will answer.
    """
    last = list_rehearsals(survey).values_list("scenario", "expected_responses").first()
    if not last:
        audience = survey.expected_responses or survey.invited
        return Scenario(audience) if audience else None
    scenario = Scenario(**last[0])
    if survey.expected_responses and survey.expected_responses != last[1]:
        return replace(scenario, responses=survey.expected_responses)
    return scenario


def find_verdict(survey: Survey) -> tuple[Scenario, RehearsalVerdict] | None:
    """Find a rehearsal's verdict on the draft as it now is, or work out a rough one if quick."""
    if not (scenario := recall_scenario(survey)) or scenario.responses > MAX_RESPONSES:
        return None
    scenario = replace(scenario, groups=_keep_fitting_headcounts(survey, scenario))
    same = list_rehearsals(survey).filter(key=_make_key(survey, scenario), state=JobState.DONE)
    if stored := same.values_list("result__verdict", flat=True).first():
        return scenario, RehearsalVerdict(**stored)
    if not (runs := estimate_workload(survey, scenario).checklist_runs):
        return None
    from analytics.rehearsals.simulation import judge_draft

    return scenario, judge_draft(survey, scenario, runs)


def _keep_fitting_headcounts(survey: Survey, scenario: Scenario) -> dict[str, Any]:
    """Keep the headcounts whose choices are unchanged, and which still cover the responses."""
    return {
        by.key: counts
        for by in survey.get_questions().background
        if (counts := scenario.groups.get(by.key))
        and set(counts) == set(by.choices)
        and not find_fault(by, counts, scenario.responses)
    }


def _simulate(draft: Survey, scenario: Scenario) -> dict[str, Any]:
    from analytics.rehearsals.simulation import rehearse

    return {"state": JobState.DONE, "error": "", "result": rehearse(draft, scenario)}


def _describe(survey: Survey) -> dict[str, Any]:
    return {name: getattr(survey, name) for name in REHEARSED_FIELDS}


def _make_key(survey: Survey, scenario: Scenario) -> str:
    return make_key(_describe(survey), asdict(scenario))
