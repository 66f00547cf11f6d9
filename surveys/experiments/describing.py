"""Describe an arm's experiment in its registration, on its methods sheet and on its pages.

Somebody may have access to one arm alone, so none of these names another arm's title or link.
"""

from collections.abc import Sequence
from typing import Any

from django import template
from django.contrib.auth.models import User

from surveys.accounts.access import has_role
from surveys.experiments.arms import Arms, list_arms
from surveys.experiments.shared_questions import SharedQuestion, match_questions
from surveys.models import Arm, Role, Survey

_ASSIGNMENT = (
    "The respondent's browser draws an arm at random, in proportion to the weights, and remembers "
    "it. Without scripts, the server draws at each visit."
)
_COMPARISON = (
    "For each shared question, the difference in shares between each pair of arms, with a 95% "
    "interval (MOVER, from the arms' exact intervals) and a two-sided likelihood-ratio test. "
    "P-values are Benjamini-Hochberg adjusted in two families: questions that are private in some "
    "arm, and the rest. A test counts as evidence below 0.05."
)
_WITH_LISTS = (
    "A list counts as private. Its interval is approximate, and the p-value of a difference from a "
    "list is read from the difference's interval."
)


register = template.Library()
register.simple_tag(list_arms)


@register.filter
def is_shared_with(survey: Survey, user: User) -> bool:
    return has_role(user, survey, Role.VIEWER)


@register.simple_tag
def describe_methods(survey: Survey) -> dict[str, Any] | None:
    """Describe the experiment for the survey's methods sheet, if it is in one."""
    if not (arms := list_arms(survey)):
        return None
    own = next(arm for arm in arms if arm.survey is survey)
    shared, _ = match_questions(arms)
    return {
        "letter": own.letter,
        "arms": arms,
        "compared": [each.key for each in shared if own.letter in each.asked],
        "joined_at": arms.experiment.created_at if own.joined_after_opening else None,
        "had_responses": arms.experiment.had_responses,
        "lost_arm": arms.experiment.lost_arm,
        "assignment": _ASSIGNMENT,
        "comparison": _describe_comparison(shared),
    }


def describe_experiment(survey: Survey, arms: Arms) -> dict[str, Any]:
    """Describe the experiment for the survey's registration."""
    shared, _ = match_questions(arms)
    return {
        "this_arm": next(arm.letter for arm in arms if arm.survey is survey),
        "arms": [_describe_arm(arm, shared) for arm in arms],
        "assignment": _ASSIGNMENT,
        "comparison": _describe_comparison(shared),
    }


def _describe_arm(arm: Arm, shared: Sequence[SharedQuestion]) -> dict[str, Any]:
    asked = [each.asked[arm.letter] for each in shared if arm.letter in each.asked]
    described = {
        "arm": arm.letter,
        "weight": arm.weight,
        "chance": round(arm.chance, 6),
        "design": arm.protection.name,
        "questions": {question.key: question.kind for question in asked},
    }
    methods = {question.key: question.mechanism.full_noun for question in asked if question.method}
    return described | {"methods": methods} if methods else described


def _describe_comparison(shared: Sequence[SharedQuestion]) -> str:
    lists = any(question.is_list for each in shared for question in each.asked.values())
    return f"{_COMPARISON} {_WITH_LISTS}" if lists else _COMPARISON
