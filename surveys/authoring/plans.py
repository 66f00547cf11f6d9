"""Pre-registration: a draft lists its analyses and hypotheses, and opening freezes them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import Http404

from surveys.authoring.editing import check_edit, revises
from surveys.definition.analyses.spec import MAX_NAMED, SHARE, Spec, clean_plan, name_outcome
from surveys.definition.fields import FROZEN_FIELDS
from surveys.definition.questions import Question
from surveys.errors import Refused
from surveys.experiments.arms import list_arms
from surveys.experiments.describing import describe_experiment
from surveys.models import Registration, Survey
from surveys.translations.freezing import describe_frozen_translations

_INFERENCE = (
    "95% intervals and two-sided likelihood-ratio tests, or for noisy totals chi-squared tests "
    "that allow for the noise. A test counts as evidence if its p-value, Benjamini-Hochberg "
    "adjusted over all planned tests, is below 0.05."
)
_OF_LISTS = " A list's groups and waves are compared by Welch's test."


@dataclass(frozen=True)
class Planned:
    """A planned analysis. `fault`, if any, says why the survey cannot open with it."""

    title: str
    details: str
    hypothesis: str
    fault: str


def resolve_spec(survey: Survey, item: Mapping[str, Any]) -> Spec:
    """Return the spec in its standard spelling, or refuse it if the survey does not allow it."""
    spec = Spec.from_json(item)
    if wanted := spec.name_need_for_rows(survey.get_questions()):
        survey.policy.check_keeps_rows(wanted)
    spec = spec.resolve(survey.get_questions())
    survey.policy.check_analysis(spec, survey.get_questions())
    return spec


def list_plan(survey: Survey) -> list[Planned]:
    questions, plan = survey.get_questions(), []
    for item in survey.plan:
        spec, fault = Spec.from_json(item), ""
        try:
            spec = resolve_spec(survey, item)
        except (Refused, ValidationError) as error:
            fault = error.messages[0]
        keys = [question.key for question in questions if question.key in spec.questions]
        named = [name_outcome(questions, key, spec.yes_for.get(key, ())) for key in keys]
        details = named if len(named) > MAX_NAMED else []
        title = spec.describe(questions)
        plan.append(Planned(title, ", ".join(details), item["hypothesis"], fault))
    return plan


def list_planned_shares(survey: Survey) -> set[str]:
    """List the keys of the questions whose usual overall share is in the plan."""
    usual = {q.key: set(q.answer_type.favourable) for q in survey.get_questions()}
    return {
        item["question"]
        for item in survey.plan
        if item["kind"] == SHARE
        and (not item.get("yes") or set(item["yes"]) == usual.get(item["question"]))
    }


@revises
def add_to_plan(survey: Survey, user: User, item: Mapping[str, Any]) -> None:
    resolve_spec(survey, item)
    check_edit(survey, {"plan": [*survey.plan, item]}).save(user)


@revises
def remove_from_plan(survey: Survey, user: User, number: int, total: int) -> None:
    """Remove an analysis if the plan still has `total`, so that a second click does nothing."""
    if len(survey.plan) == total:
        plan = [item for place, item in enumerate(survey.plan, 1) if place != number]
        check_edit(survey, {"plan": plan}).save(user)


def check_plan(survey: Survey) -> None:
    for number, item in enumerate(survey.plan, 1):
        if wanted := Spec.from_json(item).name_need_for_rows(survey.get_questions()):
            survey.policy.check_keeps_rows(f"{wanted}, as planned analysis {number} asks")
    try:
        clean_plan(survey.plan, survey.get_questions(), survey.policy.check_analysis)
    except ValidationError as error:
        detail = f"{' '.join(error.messages)} Change the plan or the questions before you open."
        raise Refused("not_ready", detail) from None


def write_registration(survey: Survey, opened_at: datetime) -> Registration | None:
    """Describe any plan, holdout or experiment. The transaction that opens the survey saves it."""
    arms = list_arms(survey)
    if not (survey.plan or survey.holdout or arms):
        return None
    now = opened_at.replace(microsecond=0)
    document = {
        "registered_at": now.isoformat(),
        # The slug is left out, since anyone who read it in a registry could answer the survey.
        **{name: getattr(survey, name) for name in FROZEN_FIELDS if name != "slug"},
        "plan": clean_plan(survey.plan, survey.get_questions()),
        **_describe_randomization(survey),
        **({"experiment": describe_experiment(survey, arms)} if arms else {}),
        "inference": _INFERENCE + _OF_LISTS if survey.get_questions().lists else _INFERENCE,
    }
    # Python indents JSON slowly, so the translations get one line.
    translations = json.dumps(describe_frozen_translations(survey), ensure_ascii=False)
    text = json.dumps(document, ensure_ascii=False, indent=2).removesuffix("\n}")
    text += f',\n  "translations": {translations}\n}}\n'
    return Registration(survey=survey, registered_at=now, document=text)


def _describe_randomization(survey: Survey) -> dict[str, Any]:
    questions = survey.get_questions()
    designs = {q.key: _describe_design(q) for q in questions if not q.background}
    total = {"randomization": designs, "epsilon_total": survey.epsilon_total}
    if lists := [question.key for question in questions.lists]:
        total["epsilon_total_leaves_out"] = lists
    return total


def _describe_design(question: Question) -> dict[str, Any]:
    """Describe how chance treats an answer. The method's wording is in the question itself."""
    if question.is_random:
        return {"method": question.mechanism.name, "chances": question.draw_chances}
    return question.mechanism.describe_for_registration(len(question.answer_type.values))


def get_registration(survey: Survey) -> Registration:
    if registration := Registration.objects.filter(survey=survey).first():
        return registration
    raise Http404(
        "Nothing is registered. Opening registers a survey that has a plan or a holdout, or is an "
        "arm of an experiment."
    )
