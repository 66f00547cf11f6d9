"""Template tags that describe an arm's experiment on the arm's other pages."""

from dataclasses import dataclass

from django import template
from django.contrib.auth.models import User

from surveys.accounts.access import has_role
from surveys.experiments.arms import joined_after_opening, list_arms, list_chances
from surveys.experiments.protection import Protection, find_protection
from surveys.experiments.registration import ASSIGNMENT, describe_comparison
from surveys.experiments.shared_questions import match_questions
from surveys.models import Arm, Role, Survey

register = template.Library()


@dataclass(frozen=True)
class ShownArm:
    """`survey` is None unless the reader may see it."""

    letter: str
    protection: Protection
    weight: int
    chance: float
    needs_review: bool
    is_current: bool
    survey: Survey | None


@register.simple_tag
def show_arms(survey: Survey, user: User | None = None) -> list[ShownArm]:
    return _show(survey, list_arms(survey), user)


@register.simple_tag
def describe_methods(survey: Survey) -> dict[str, object] | None:
    """Anyone who sees one arm reads this, so it names no other arm's title."""
    if not (arms := list_arms(survey)):
        return None
    own = next(arm for arm in arms if arm.survey is survey)
    shared, _ = match_questions(arms)
    return {
        "letter": own.letter,
        "arms": _show(survey, arms, None),
        "compared": [each.key for each in shared if own.letter in each.asked],
        "joined_at": own.experiment.created_at if joined_after_opening(own) else None,
        "had_responses": own.experiment.had_responses,
        "lost_arm": own.experiment.lost_arm,
        "assignment": ASSIGNMENT,
        "comparison": describe_comparison(shared),
    }


def _show(survey: Survey, arms: list[Arm], user: User | None) -> list[ShownArm]:
    return [
        ShownArm(
            letter=arm.letter,
            protection=find_protection(arm.survey),
            weight=arm.weight,
            chance=chance,
            needs_review=arm.needs_review,
            is_current=arm.survey is survey,
            survey=arm.survey if user and has_role(user, arm.survey, Role.VIEWER) else None,
        )
        for arm, chance in zip(arms, list_chances(arms), strict=True)
    ]
