"""The survey page, the check of its randomizer, its privacy notice and its paper form."""

from collections.abc import Mapping, Sequence

from django.conf import settings
from django.template.loader import render_to_string

from surveys.ballot_box.fieldwork import can_go_into_field
from surveys.definition.mechanisms import Wheel
from surveys.definition.questions import MAX_PRIVATE_CHOICES
from surveys.models import State, Survey
from surveys.respond.assets import Document, load_assets
from surveys.respond.completion import find_completion, list_placeholders
from surveys.respond.cover import list_guides
from surveys.respond.form import Form
from surveys.respond.form_sections import arrange_sections
from surveys.respond.rendering import SurveyPages, describe_form, offers_own_coins, throws_coins
from surveys.respond.routing.draws import MAX_VERSIONS, Draw, list_versions
from surveys.respond.routing.needs import has_routing
from surveys.respond.routing.on_paper import list_cells
from surveys.translations.choosing import Language, is_multilingual

_FORM_SCRIPTS = ("randomizer", "questions", "memory", "delivery", "views", "sections")


def render_form(
    pages: SurveyPages,
    template: str,
    context: Mapping[str, object],
    *,
    scripts: Sequence[str],
    allow: Sequence[str],
) -> Document:
    """Render a page whose scripts throw the coins.

    A closed survey keeps its scripts, so that they can settle a response that waits in the browser.
    """
    questions = pages.survey.get_questions()
    form = Form(questions)
    names = ["languages"] if is_multilingual(pages.survey) and not pages.preview else []
    names += _FORM_SCRIPTS
    if has_routing(questions):
        names += ["draws", "routing"]
    if any(field.is_searchable for field in form.fields):
        names.append("search")
    names += scripts
    if pages.state == State.OPEN and throws_coins(questions) and not list_guides(questions):
        names.append("practice")
    paged, size = len(arrange_sections(form)) > 1, questions.layout.longest_submission
    context = {"paged": paged, "size": size, **context}
    return pages.render(template, context, form=form, scripts=names, allow=["connect-src", *allow])


def render_survey(pages: SurveyPages) -> Document:
    survey, completion = pages.survey, find_completion(pages.survey)
    # Pass the invitation and language to the own-coins form by POST, to keep them out of its URL.
    hands_language = is_multilingual(survey) and bool(list_placeholders(survey))
    invited = survey.access == Survey.Access.INVITATION
    handover = offers_own_coins(survey) and (invited or hands_language)
    context = {
        "memory": f"twocoin:{identify_survey(survey)}",
        "panel": completion is not None,
        "handover": handover,
        "completion": completion if pages.preview else None,
    }
    scripts = ["fragment", "completion", "links", "survey"]
    allow = ["form-action"] if handover else []
    return render_form(pages, "survey", context, scripts=scripts, allow=allow)


def identify_survey(survey: Survey) -> str:
    """Tell a survey from a deleted one with its slug, whose responses browsers may still hold."""
    return f"{survey.slug}:{survey.created_at.timestamp():.0f}"


def render_check(pages: SurveyPages) -> Document:
    randomizer = load_assets()["randomizer.js"]
    used = dict.fromkeys(question.mechanism for question in pages.survey.get_questions())
    wheels = [mechanism for mechanism in used if isinstance(mechanism, Wheel)]
    context = {
        "places": range(MAX_PRIVATE_CHOICES),
        "randomizer": randomizer,
        "source": randomizer.document.plain.decode(),
        "wheels": wheels,
        "tosses": not wheels or bool(pages.survey.get_questions().with_coins),
    }
    return pages.render("check", context, scripts=["randomizer", "check"])


def render_notice(pages: SurveyPages) -> Document:
    """Render the privacy notice, which people can still read after the survey has closed."""
    context = {
        "is_notice": True,
        "in_field": can_go_into_field(pages.survey),
        "panel": find_completion(pages.survey) is not None,
    }
    return pages.render("notice", context)


def render_paper_form(survey: Survey, language: Language) -> str:
    """Render the survey as one HTML file to print, which loads nothing else.

    If something is drawn, the file has a form for each draw. If there are too many for that, it has
    forms that were each drawn afresh.
    """
    blank = Form(survey.get_questions(), own=True)
    with SurveyPages(survey, language).translate(blank) as described:
        questions = described["survey"].get_questions()
        whole_set = list_versions(questions)
        draws = whole_set or [Draw.make(questions) for _ in range(MAX_VERSIONS)]
        copies = [Form(questions, own=True, draw=draw) for draw in draws]
        forms = [describe_form(c) | {"cells": list_cells(questions, c.draw)} for c in copies]
        context = {
            "paper": True,
            "site": settings.BASE_URL,
            "picture_folder": "",
            "forms": forms,
            "whole_set": whole_set,
            "methods_style": load_assets()["methods.css"].document.plain.decode(),
            "pictures_style": load_assets()["pictures.css"].document.plain.decode(),
        }
        return render_to_string("respond/paper/form.html", described | context)
