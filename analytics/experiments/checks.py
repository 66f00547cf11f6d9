"""What an owner should know of an experiment before it opens. It names no other arm's title."""

from collections.abc import Iterator, Sequence

from surveys.common.lists import join_first, join_words
from surveys.experiments.arms import list_arms, list_chances
from surveys.experiments.protection import find_protection
from surveys.experiments.review import find_mentions_of_chance, find_mentions_of_coins
from surveys.experiments.shared_questions import match_questions
from surveys.models import Arm, State, Survey

# Each arm has its own settings, and a difference in one can pass for an effect of the design.
_SETTINGS = {
    "title": "title",
    "language": "language",
    "release": "what owners can see",
    "min_group": "smallest group",
    "retention_days": "retention period",
    "embed_origins": "sites that may embed them",
    "completion_code": "completion code",
    "completion_url": "completion link",
}


def check_experiment(survey: Survey) -> Iterator[tuple[str, bool]]:
    """Yield each text for the checklist, with whether it is a warning."""
    if not (arms := list_arms(survey)):
        return
    parts = [
        f"{chance:.0%} of people to arm {arm.letter} ({find_protection(arm.survey).noun})"
        for arm, chance in zip(arms, list_chances(arms), strict=True)
    ]
    yield (
        "The arms open together, which freezes and registers their weights. One link "
        f"sends {join_words(parts)}. The other figures here are for this arm alone.",
        False,
    )
    for arm in arms:
        if arm.needs_review:
            yield f"{arm}'s introduction and consent must be reviewed before opening.", True
    if differences := list_differences(arms):
        yield " ".join(differences), True


def warn_of_false_cover(survey: Survey) -> str:
    """A survey outside an experiment may have been an arm, or have lost its private questions."""
    hidden = [question for question in survey.get_questions() if question.hides_answer]
    if any(question.uses_coins for question in hidden):
        return ""
    subject = str(survey.arm) if survey.experiment_slug else "This survey"
    # Under another method, a sentence about chance may well be true.
    strict = survey.experiment_slug and not hidden
    if not (mentions := (find_mentions_of_chance if strict else find_mentions_of_coins)(survey)):
        return ""
    quoted = join_first([f"“{each[:200]}”" for each in mentions])
    return f"{subject} has no coins, but its text seems to promise them: {quoted}"


def list_differences(arms: Sequence[Arm]) -> list[str]:
    """An edit to one arm does not reach the others, so they can drift apart unnoticed.

    It names only what can still be changed.
    """
    first = arms[0].survey
    found = _compare_questions(arms) if first.state == State.DRAFT else []
    locked = first.locked_fields
    unlike = [
        label
        for name, label in _SETTINGS.items()
        if name not in locked
        and any(getattr(arm.survey, name) != getattr(first, name) for arm in arms)
    ]
    if "translations" not in locked and any(
        arm.survey.translations.keys() != first.translations.keys() for arm in arms
    ):
        unlike.append("the languages on offer")
    if unlike:
        found.append(f"The arms differ in: {', '.join(unlike)}.")
    return [*found, "A change to one arm does not reach the others."] if found else []


def _compare_questions(arms: Sequence[Arm]) -> list[str]:
    shared, left_out = match_questions(arms, name_numbers=False)
    found = left_out[:3] + [f"{len(left_out) - 3} more are not compared."] * (len(left_out) > 3)
    if reworded := [repr(each.key) for each in shared if each.reworded]:
        found.append(f"The arms word {join_first(reworded)} differently.")
    if routed := [repr(each.key) for each in shared if each.asks_other_people]:
        found.append(f"The arms show {join_first(routed)} under different conditions.")
    return found
