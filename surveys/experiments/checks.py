"""What an owner should know of an experiment before it opens. It names no other arm's title.

An arm that was copied with another design still has the original's words, and those may promise
cover that it lacks. So its text must be reviewed.
"""

import re
from collections.abc import Iterator, Sequence

from surveys.common.lists import join_first, join_words
from surveys.experiments.arms import list_arms
from surveys.experiments.shared_questions import match_questions
from surveys.models import Arm, State, Survey
from surveys.translations.texts import SourceText, list_survey_texts

_PROSE_FIELDS = ("introduction", "consent", "purpose", "lawful_basis", "closing_message")
REVIEWED_FIELDS = ("title", *_PROSE_FIELDS, "contact")
# These words point the reviewer to likely sentences, in the built-in languages only.
_COINS = re.compile(
    r"\b(coins?|dice|a die|the die|randomi[sz]\w+|monedas|pièces|münzen?|münzw\w+|würfel\w*|moedas)"
    r"\b|عملة|نرد",
    re.IGNORECASE,
)
# These are everyday words too, as in "I have the chance to learn".
_CHANCE = re.compile(
    r"\b(chance|random\w*|moneda|dado|azar|aleat[oó]ri\w+|pièce|hasard|aléatoires?|zufall\w*"
    r"|zufällig\w*|moeda|acaso)\b|عشوائ",
    re.IGNORECASE,
)


def _find_mentions_of_coins(survey: Survey) -> list[str]:
    """Find the sentences that seem to speak of coins or a die, wherever the owner wrote them."""
    return _find_sentences(_COINS, survey, list_survey_texts(survey))


def find_mentions_of_chance(survey: Survey) -> list[str]:
    """Find mentions of coins, and the sentences outside the questions that speak of chance."""
    vaguer = _find_sentences(_CHANCE, survey, _list_texts(survey, REVIEWED_FIELDS))
    return list(dict.fromkeys(_find_mentions_of_coins(survey) + vaguer))


def has_text_to_review(survey: Survey) -> bool:
    return bool(_list_texts(survey, _PROSE_FIELDS) or find_mentions_of_chance(survey))


def _list_texts(survey: Survey, fields: Sequence[str]) -> list[SourceText]:
    """List the texts of these fields, and the questions' headings and help texts."""
    wanted = (*fields, "section", "help")
    return [text for text in list_survey_texts(survey) if text.path[-1] in wanted]


def _find_sentences(
    words: re.Pattern[str], survey: Survey, texts: Sequence[SourceText]
) -> list[str]:
    """Find the sentences that hold one of the words, in any of the survey's languages."""
    written = [text.original for text in texts]
    written += [text.read(each) for each in survey.translations.values() for text in texts]
    sentences = (sentence for text in written for sentence in re.split(r"(?<=[.!?؟])\s|\n", text))
    return list(dict.fromkeys(each.strip() for each in sentences if words.search(each)))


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
        f"{arm.chance:.0%} of people to arm {arm.letter} ({arm.protection.noun})" for arm in arms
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
    """Warn if a survey without coins has text that seems to promise them.

    That can happen outside an experiment too, if it was once an arm or lost its private questions.
    """
    hidden = survey.get_questions().hidden
    if any(question.uses_coins for question in hidden):
        return ""
    subject = str(survey.arm) if survey.experiment_slug else "This survey"
    # Under another method, a sentence about chance may well be true.
    strict = survey.experiment_slug and not hidden
    if not (mentions := (find_mentions_of_chance if strict else _find_mentions_of_coins)(survey)):
        return ""
    quoted = join_first([f"“{each[:200]}”" for each in mentions])
    return f"{subject} has no coins, but its text seems to promise them: {quoted}"


def list_differences(arms: Sequence[Arm]) -> list[str]:
    """Say how the arms differ, in what can still be changed.

    An edit to one arm does not reach the others, so they can drift apart unnoticed.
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
    found = left_out[:3]
    if len(left_out) > 3:
        found.append(f"{len(left_out) - 3} more are not compared.")
    if reworded := [repr(each.key) for each in shared if each.reworded]:
        found.append(f"The arms word {join_first(reworded)} differently.")
    if routed := [repr(each.key) for each in shared if each.asks_other_people]:
        found.append(f"The arms show {join_first(routed)} under different conditions.")
    return found
