"""Writes the survey as a form to print, for people who throw real coins or a die."""

from surveys.ballot_box.fieldwork import check_can_go_into_field
from surveys.common.lists import join_first
from surveys.definition.mechanisms import DIE, Throw, Wheel
from surveys.errors import Refused
from surveys.models import Survey
from surveys.respond.pages import render_paper_form
from surveys.translations.choosing import Language, list_languages


def write_paper_form(survey: Survey, tag: str = "") -> str:
    """Write the form in the language with this `tag`, or else in the survey's own."""
    check_can_go_into_field(survey)
    if warning := warn_of_unthrowable(survey):
        raise Refused("no_hand_throw", warning)
    return render_paper_form(survey, _find_language(survey, tag or survey.language))


def warn_of_unthrowable(survey: Survey) -> str:
    if not (keys := [repr(question.key) for question in survey.get_questions().unthrowable]):
        return ""
    return (
        f"No simple throw of real dice or coins gives the forced chances of {join_first(keys)}. "
        "So this survey has no own-coins form and no paper form, and people need JavaScript to "
        "answer it. Chances in sixths, eighths, twelfths or thirty-sixths, such as 1/6 and 1/12, "
        "would allow both."
    )


def name_equipment(survey: Survey) -> str:
    """Name what each person needs to throw, in words that fit into a sentence."""
    needed = set()
    for question in survey.get_questions():
        if isinstance(mechanism := question.mechanism, Wheel) and mechanism.by_hand:
            needed.add("a coin" if mechanism.by_hand.uses_coins else "a die")
        elif isinstance(mechanism, Throw):
            needed.add("a die" if mechanism == DIE else "a coin")
            if question.choices:
                needed.add("a die")
    return " and ".join(sorted(needed))


def _find_language(survey: Survey, tag: str) -> Language:
    """Refuse an unknown language, so that nobody prints a stack of forms in the wrong one."""
    languages = {language.tag.lower(): language for language in list_languages(survey)}
    if tag.lower() not in languages:
        tags = ", ".join(language.tag for language in languages.values())
        raise Refused("unknown_language", f"This survey’s languages are: {tags}.", 400)
    return languages[tag.lower()]
