"""The methods sheet. It is written once, as Markdown, and the printable page is made from that."""

import re
from collections.abc import Iterator, Sequence

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from analytics.disclosure.holdout import read_holdout
from analytics.disclosure.ledger import CAP
from analytics.disclosure.noise import find_sigma
from analytics.planning.consent import write_consent_paragraph
from analytics.planning.survey_design import CoinDesign, SurveyDesign
from analytics.presentation.noise_sentences import state_margins_by_size
from surveys.authoring.lifecycle import find_closing, list_open_periods
from surveys.authoring.overlaps import warn_of_overlaps
from surveys.authoring.plans import list_plan
from surveys.ballot_box.counting import count_received
from surveys.ballot_box.fieldwork import can_go_into_field
from surveys.ballot_box.imports import count_imported
from surveys.common.lists import join_words
from surveys.definition.mechanisms import DIRECT, format_fraction
from surveys.definition.questions import Question
from surveys.models import Survey
from surveys.respond.completion import list_placeholders
from surveys.respond.cover import measure_cover
from surveys.respond.rendering import offers_own_coins, throws_coins
from surveys.translations.choosing import list_languages
from surveys.translations.freezing import ADDED_LANGUAGE

MAX_K = 1_000_000
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def choose_k(survey: Survey) -> int:
    """Choose the size of group whose joint ε the sheet gives, unless the owner names another."""
    return max(2, survey.min_group)


def write_methods(survey: Survey, k: int | None = None) -> str:
    return _write_sheet(survey, "methods/sheet.md", k)


def write_impact_assessment(survey: Survey) -> str:
    """Write a draft for a data-protection officer, from the same facts and parts."""
    return _write_sheet(
        survey,
        "methods/impact_assessment.md",
        base_url=settings.BASE_URL,
        in_field=can_go_into_field(survey),
        panel_codes=list_placeholders(survey),
        teammates=survey.members.count(),
    )


def _write_sheet(survey: Survey, template: str, k: int | None = None, **extra: object) -> str:
    design, questions, audience = SurveyDesign(survey), survey.get_questions(), survey.audience
    k, sizes = k or choose_k(survey), design.coin_designs or [CoinDesign(2, survey.get_design())]
    thrown = questions.with_coins
    context = {
        "survey": survey,
        "questions": zip(questions, _describe_answers(questions), strict=True),
        "own": _list_method_uses(questions),
        "own_private": [question for question in questions if question.method],
        "thrown": len(thrown),
        "hidden": design.hides_answers,
        "has_lists": bool(questions.lists),
        "conditional": sum(bool(question.condition) for question in questions),
        "random": sum(question.is_random for question in questions),
        "has_halves": any(question.has_halves for question in questions),
        "by_hand": offers_own_coins(survey),
        "scripted": throws_coins(questions),
        "unentered": questions.rests_on_covers,
        "epsilon_limits": design.list_limits_of_epsilon(),
        "types": {question.answer_type.shape for question in questions},
        "renumbered": any(
            scale.points != tuple(range(1, len(scale.points) + 1))
            for question in questions
            if (scale := question.answer_type).favourable
        ),
        "private": len(questions.private),
        "direct": len(questions.direct),
        "contents": _name_contents(design),
        "has_choices": design.has_private_choices,
        "has_yes_no": design.coins and (not thrown or any(not q.choices for q in thrown)),
        "coins": design.coins,
        "designs": sizes,
        "weakest": measure_cover(survey.get_design(), sizes[-1].choices),
        "overlaps": warn_of_overlaps(questions),
        "plan": list_plan(survey),
        "holdout": survey.holdout and survey.final and read_holdout(survey),
        "consent_paragraph": write_consent_paragraph(survey),
        "k": k,
        "cap": CAP,
        "epsilons": [(name, each, k * each) for name, each in _list_epsilons(design, sizes)],
        "audience": audience,
        "margin": audience and design.find_margin(audience),
        "direct_margin": audience and design.find_margin(audience, DIRECT),
        "direct_sigma": design.direct_sigma,
        "number_sigma": find_sigma(1),  # A number has only its overall table.
        "noise_cost": state_margins_by_size(design.summed_sigma),
        "received": count_received(survey),
        "imported": count_imported(survey),
        "languages": _describe_languages(survey),
        "periods": list_open_periods(survey),
        "closed": find_closing(survey),
    }
    with timezone.override(survey.time_zone):
        text = render_to_string(template, context | extra)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def render_sheet(markdown: str) -> SafeString:
    return SafeString(_markdown.render(markdown))


def _name_contents(design: SurveyDesign) -> str:
    """Name what a response holds."""
    kinds = {
        "randomized reports": design.has_epsilon,
        "list counts": design.questions.lists,
        "random assignments": design.questions.draws_versions,
        "direct answers": design.questions.direct,
        "background answers": True,
    }
    return join_words([kind for kind, asked in kinds.items() if asked])


def _list_method_uses(questions: Sequence[Question]) -> list[dict[str, object]]:
    """List each method's folder of templates, its noun, and its questions with their numbers."""
    uses: dict[str, list[tuple[int, Question]]] = {}
    for number, question in enumerate(questions, 1):
        if question.has_own_method:
            uses.setdefault(question.mechanism.guide, []).append((number, question))
    return [
        {"folder": f"mechanisms/{guide}", "noun": asked[0][1].mechanism.noun, "asked": asked}
        for guide, asked in uses.items()
    ]


def _list_epsilons(design: SurveyDesign, sizes: list[CoinDesign]) -> Iterator[tuple[str, float]]:
    survey = design.survey
    coins = f", by {survey.get_design().noun}" if design.questions.with_methods else ""
    for each in sizes if design.coins else ():
        size = f" with {each.choices} choices" if design.has_private_choices else ""
        yield f"One private question{size}{coins}", each.design.epsilon
    for number, question in enumerate(design.questions, 1):
        if question.method:
            yield f"Question {number}, by {question.mechanism.noun}", question.design.epsilon
    if design.has_epsilon:
        whole = "The whole survey" if design.epsilon_covers_all else "All private questions"
        yield whole, survey.epsilon_total
    if survey.epsilon_carried:
        yield "Added up over the waves", survey.epsilon_over_waves


def _describe_languages(survey: Survey) -> str:
    languages = list_languages(survey)
    if len(languages) == 1 and languages[0].built_in:
        return languages[0].name
    added = {entry.detail for entry in survey.audit_entries.filter(action=ADDED_LANGUAGE)}
    names, translated = [], []
    for language in languages:
        name = language.english_name
        names.append(
            f"{name} (added after opening)" if f"{name} ({language.tag})" in added else name
        )
        if "interface" in survey.translations.get(language.tag, {}):
            translated.append(name)
    text = f"{join_words(names)}. No response records its language."
    if translated:
        text += f" The organizer translated the interface into {join_words(translated)}."
    return text


def _describe_answers(questions: Sequence[Question]) -> Iterator[str]:
    """Describe each question's answers. A run of questions on one scale lists the scale once."""
    for before, question in zip([None, *questions], questions, strict=False):
        answer_type = question.answer_type
        if answer_type.favourable and before and before.answer_type == answer_type:
            yield "The same scale"
        elif question.is_random:
            chances = question.draw_chances.items()
            yield "; ".join(f"{choice} ({format_fraction(each)})" for choice, each in chances)
        elif question.within:
            pairs = zip(question.choices, question.parents, strict=True)
            listed = "; ".join(f"{choice} (in {parent})" for choice, parent in pairs)
            yield f"Only those within the answer to {question.within}: {listed}"
        else:
            yield answer_type.describe_answers()
