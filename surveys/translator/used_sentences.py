"""Find which of the interface's sentences a survey uses, so that nobody translates the others.

The survey's pages are rendered in a made-up language, in which each sentence reads as its own key.
"""

import re
from collections.abc import Iterator, Mapping
from copy import copy

from django.template.loader import render_to_string

from surveys.ballot_box.fieldwork import can_go_into_field
from surveys.common.lists import join_words
from surveys.definition.gates import find_gates
from surveys.invitations.mail.letters import suggest_subject, write_body
from surveys.models import Mailing, State, Survey
from surveys.respond.field_page import render_field_page
from surveys.respond.own_coins import render_own_coins
from surveys.respond.pages import render_check, render_notice, render_paper_form, render_survey
from surveys.respond.rendering import SurveyPages, offers_own_coins, throws_coins
from surveys.translations.choosing import Language
from surveys.translations.sentences import list_sentences

_MARKED = Language("qaa", "")  # BCP 47 keeps this tag for private use.
_KEY = re.compile(r"interface\.[0-9a-f]{8}")
# These contexts bring out every sentence of the templates that are shown after a mishap.
_PROBLEMS = ({"passing": True, "status": 429}, {"passing": True})
_POSTED_PROBLEMS = ({"passing": True, "entered": [("", [])]}, {"posted": True})
_RETURNED = (
    {"state": State.PAUSED, "empty": True, "missing": True},
    {"state": State.CLOSED, "uncounted": True},
    {"state": State.CLOSED},
)


def list_used_sentences(survey: Survey) -> dict[str, str]:
    """Map each sentence's key to the places that show it, or to "" if the survey's page does."""
    marked = copy(survey)
    keys = {sentence.id: sentence.key for sentence in list_sentences().values()}
    marked.translations, marked.outdated_translations = {_MARKED.tag: {"interface": keys}}, {}
    places: dict[str, dict[str, None]] = {}
    for place, text in _render_everything(marked):
        for key in _KEY.findall(text):
            places.setdefault(key, {})[place] = None
    return {key: "" if "" in names else join_words([*names]) for key, names in places.items()}


def _render_everything(survey: Survey) -> Iterator[tuple[str, str]]:
    pages = SurveyPages(survey, _MARKED)

    def render(template: str, *cases: Mapping[str, object]) -> str:
        with pages.translate() as page:
            return "".join(render_to_string(template, {**page, **case}) for case in cases or [{}])

    for state in (State.OPEN, State.PAUSED, State.CLOSED, State.SCHEDULED):
        if state != State.SCHEDULED or survey.opens_at:
            yield "", render_survey(SurveyPages(survey, _MARKED, state)).plain.decode()
    if survey.experiment_slug:
        yield "the experiment’s link", render("respond/experiment.html")
    if survey.access == Survey.Access.INVITATION:
        for kind in Mailing.Kind.values:
            yield "mail", suggest_subject(survey, kind) + write_body(survey, kind, "", "")
        yield "printed slips", render("invitations/slips.html", {"slips": [("", "")]})
    yield "the privacy notice", render_notice(pages).plain.decode()
    yield "error pages", render("respond/problem.html", *_PROBLEMS)
    if offers_own_coins(survey):
        place = "the own-coins form"
        yield place, render_own_coins(pages).plain.decode()
        yield place, render("respond/parts/returned.html", *_RETURNED)
        if find_gates(survey.get_questions()):
            yield place, render("respond/parts/returned.html", {"unwanted": [""]})
        yield place, render("respond/parts/thanks.html", {"again": True})
        yield place, render("respond/thanks.html")
        yield place, render("respond/problem.html", *_POSTED_PROBLEMS)
    if throws_coins(survey.get_questions()):
        yield "checking the code", render_check(pages).plain.decode()
    if can_go_into_field(survey):
        if not survey.get_questions().unthrowable:
            yield "paper", render_paper_form(survey, _MARKED)
        yield "a shared device", render_field_page(pages).plain.decode()
