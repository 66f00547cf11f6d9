"""The survey page, the check of its randomizer, its privacy notice and its paper form."""

from collections.abc import Callable, Mapping, Sequence

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from surveys.ballot_box.fieldwork import can_go_into_field
from surveys.definition.mechanisms import Throw, Wheel
from surveys.definition.questions import MAX_PRIVATE_CHOICES
from surveys.models import State, Survey
from surveys.respond.assets import Document, load_assets
from surveys.respond.completion import find_completion, list_placeholders
from surveys.respond.cover import list_guides
from surveys.respond.form_fields import Field, complete_fields
from surveys.respond.form_sections import arrange_sections
from surveys.respond.lookup import find_cached_survey
from surveys.respond.rendering import (
    describe_page,
    offers_own_coins,
    render_survey_page,
    throws_coins,
)
from surveys.respond.routing.draws import MAX_VERSIONS, Draw, list_versions
from surveys.respond.routing.needs import has_routing
from surveys.respond.routing.on_paper import find_jumps, list_cells
from surveys.translations.activation import use_language
from surveys.translations.choosing import Language, choose_language, is_multilingual

_FORM_SCRIPTS = ("randomizer", "questions", "memory", "delivery", "views", "sections")


def render_form(
    survey: Survey,
    state: State,
    template: str,
    context: Mapping[str, object],
    *,
    scripts: Sequence[str],
    allow: Sequence[str],
    language: Language | None,
    preview: bool = False,
) -> Document:
    """Render a page whose scripts throw the coins.

    A closed survey keeps its scripts, so that they can settle a response that waits in the browser.
    """
    questions = survey.get_questions()
    fields = [Field(question) for question in questions]
    form = {
        "state": state,
        "paged": len(arrange_sections(fields)) > 1,
        "size": survey.get_layout().longest_submission,
    }
    languages = ["languages"] if is_multilingual(survey) and not preview else []
    routing = ["draws", "routing"] if has_routing(questions) else []
    searchable = any(field.is_searchable for field in complete_fields(fields, questions))
    search = ["search"] if searchable else []
    shows_coins = state == State.OPEN and throws_coins(questions) and not list_guides(questions)
    practice = ["practice"] if shows_coins else []
    return render_survey_page(
        survey,
        template,
        {**form, **context},
        language=language,
        preview=preview,
        fields=fields,
        scripts=[*languages, *_FORM_SCRIPTS, *routing, *search, *scripts, *practice],
        allow=["connect-src", *allow],
    )


def render_survey(
    survey: Survey, state: State, preview: bool = False, language: Language | None = None
) -> Document:
    completion = find_completion(survey)
    # Pass the invitation and language to the own-coins form by POST, to keep them out of its URL.
    hands_language = is_multilingual(survey) and bool(list_placeholders(survey))
    invited = survey.access == Survey.Access.INVITATION
    handover = offers_own_coins(survey) and (invited or hands_language)
    context = {
        "memory": f"twocoin:{identify_survey(survey)}",
        "panel": completion is not None,
        "handover": handover,
        "completion": completion if preview else None,
    }
    return render_form(
        survey,
        state,
        "survey",
        context,
        scripts=["fragment", "completion", "links", "survey"],
        allow=["form-action"] if handover else [],
        language=language,
        preview=preview,
    )


def identify_survey(survey: Survey) -> str:
    """Tell it from a deleted survey with the same slug, whose responses browsers may still hold."""
    return f"{survey.slug}:{survey.created_at.timestamp():.0f}"


def render_check(
    survey: Survey, state: State, preview: bool = False, language: Language | None = None
) -> Document:
    randomizer = load_assets()["randomizer.js"]
    used = dict.fromkeys(question.mechanism for question in survey.get_questions())
    wheels = [mechanism for mechanism in used if isinstance(mechanism, Wheel)]
    context = {
        "state": state,
        "places": range(MAX_PRIVATE_CHOICES),
        "randomizer": randomizer,
        "source": randomizer.document.plain.decode(),
        "wheels": wheels,
        "tosses": not wheels or any(isinstance(mechanism, Throw) for mechanism in used),
    }
    return render_survey_page(
        survey,
        "check",
        context,
        language=language,
        preview=preview,
        scripts=["randomizer", "check"],
    )


@require_safe
def show_survey(request: HttpRequest, slug: str) -> HttpResponse:
    return serve_cached(request, slug, render_survey)


@require_safe
def show_check(request: HttpRequest, slug: str) -> HttpResponse:
    return serve_cached(request, slug, render_check)


@require_safe
def show_notice(request: HttpRequest, slug: str) -> HttpResponse:
    return serve_cached(request, slug, render_notice)


def serve_cached(request: HttpRequest, slug: str, render: Callable[..., Document]) -> HttpResponse:
    cached = find_cached_survey(slug)
    return cached.render_once(render, choose_language(request, cached.survey)).serve(request)


def render_notice(
    survey: Survey, state: State, preview: bool = False, language: Language | None = None
) -> Document:
    """The notice is the same in every state, so that people can come back to it after closing."""
    context = {
        "is_notice": True,
        "in_field": can_go_into_field(survey),
        "panel": find_completion(survey) is not None,
    }
    return render_survey_page(survey, "notice", context, language=language, preview=preview)


def render_paper_form(survey: Survey, language: Language) -> str:
    """Render the survey as one HTML file to print, which loads nothing else.

    If something is drawn, the file has a form for each draw. If there are too many for that, it has
    forms that were each drawn afresh.
    """
    with use_language(survey, language) as shown:
        questions = shown.get_questions()
        whole_set = list_versions(questions)
        draws = whole_set or [Draw.make(questions) for _ in range(MAX_VERSIONS)]
        forms = []
        for draw in draws:
            jumps = find_jumps(questions, draw)
            fields = [Field(q, own=True, draw=draw, jumps=jumps.get(q.key, ())) for q in questions]
            context = describe_page(shown, language, fields)
            forms.append(context | {"cells": list_cells(questions, draw)})
        styles = {
            f"{name}_style": load_assets()[f"{name}.css"].document.plain.decode()
            for name in ("methods", "pictures")
        }
        paper = {
            "own": True,
            "paper": True,
            "site": settings.BASE_URL,
            "picture_folder": "",
            "forms": forms,
            "whole_set": whole_set,
            **styles,
        }
        return render_to_string("respond/paper/form.html", context | paper)
