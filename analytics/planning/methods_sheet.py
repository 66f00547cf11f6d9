"""The methods sheet. It is written once, as Markdown, and the printable page is made from that."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from analytics.disclosure.holdout import read_holdout
from analytics.disclosure.ledger import CAP
from analytics.disclosure.noise import find_sigma
from analytics.planning.checklist import find_audience
from analytics.planning.consent import write_consent_paragraph
from analytics.planning.languages import describe_languages
from analytics.planning.question_designs import (
    SharedDesign,
    find_direct_margin,
    find_direct_sigma,
    find_summed_sigma,
    find_usual_margin,
    has_epsilon,
    has_private_choices,
    hides_answers,
    list_limits_of_epsilon,
    list_private_designs,
    uses_coins,
)
from analytics.presentation.noise_sentences import state_margins_by_size
from surveys.authoring.lifecycle import find_closing, list_open_periods
from surveys.authoring.overlaps import warn_of_overlaps
from surveys.authoring.plans import list_chances, list_plan
from surveys.ballot_box.counting import count_received
from surveys.ballot_box.fieldwork import can_go_into_field
from surveys.ballot_box.imports import count_imported
from surveys.common.lists import join_words
from surveys.definition.answer_types import Scale, TickAll, WholeNumber
from surveys.definition.mechanisms import format_fraction
from surveys.definition.outcomes import name_yes
from surveys.definition.questions import Question
from surveys.models import Survey
from surveys.respond.completion import list_placeholders
from surveys.respond.cover import measure_cover
from surveys.respond.rendering import offers_own_coins, throws_coins

MAX_K = 1_000_000
_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


@dataclass(frozen=True)
class MethodUse:
    """The questions that one method protects, with their numbers. Its templates describe them."""

    folder: str
    noun: str
    asked: list[tuple[int, Question]] = field(default_factory=list)


def choose_k(survey: Survey) -> int:
    """The size of group whose joint ε the sheet gives, unless the owner names another."""
    return max(2, survey.min_group)


def write_methods(survey: Survey, k: int | None = None) -> str:
    return _write_sheet(survey, "methods/sheet.md", k)


def write_impact_assessment(survey: Survey) -> str:
    """A draft for a data-protection officer, from the same facts and parts."""
    return _write_sheet(
        survey,
        "methods/impact_assessment.md",
        base_url=settings.BASE_URL,
        in_field=can_go_into_field(survey),
        panel_codes=list_placeholders(survey),
        teammates=survey.members.count(),
    )


def _write_sheet(survey: Survey, template: str, k: int | None = None, **extra: object) -> str:
    coins, audience, k = survey.get_design(), find_audience(survey), k or choose_k(survey)
    shared = list_private_designs(survey) or [SharedDesign(2, coins)]
    questions = survey.get_questions()
    context = {
        "survey": survey,
        "questions": zip(questions, _describe_answers(questions), strict=True),
        "own": _list_method_uses(survey),
        "own_private": [each for each in survey.get_questions().private if each.method],
        "thrown": len(survey.get_questions().with_coins),
        "hidden": hides_answers(survey),
        "has_lists": bool(survey.get_questions().lists),
        "conditional": sum(bool(question.condition) for question in questions),
        "random": sum(question.is_random for question in questions),
        "has_halves": any(question.has_halves for question in questions),
        "by_hand": offers_own_coins(survey),
        "scripted": throws_coins(questions),
        "unentered": survey.get_questions().rests_on_covers,
        "epsilon_limits": list_limits_of_epsilon(survey),
        "types": {question.answer_type.shape for question in questions},
        "renumbered": any(
            scale.points != tuple(range(1, len(scale.points) + 1))
            for question in questions
            if isinstance(scale := question.answer_type, Scale)
        ),
        "private": len(survey.get_questions().private),
        "direct": len(survey.get_questions().direct),
        "contents": _name_contents(survey),
        "has_choices": has_private_choices(survey),
        "has_yes_no": _has_private_yes_no(survey),
        "coins": coins if uses_coins(survey) else None,
        "designs": shared,
        "weakest": measure_cover(coins, shared[-1].choices),
        "overlaps": warn_of_overlaps(survey.get_questions()),
        "plan": list_plan(survey),
        "holdout": survey.holdout and survey.final and read_holdout(survey),
        "consent_paragraph": write_consent_paragraph(survey),
        "k": k,
        "cap": CAP,
        "epsilons": [(name, each, k * each) for name, each in _list_epsilons(survey, shared)],
        "audience": audience,
        "margin": audience and find_usual_margin(survey, audience),
        "direct_margin": audience and find_direct_margin(survey, audience),
        "direct_sigma": find_direct_sigma(survey),
        "number_sigma": find_sigma(1),  # A number has only its overall table.
        "noise_cost": state_margins_by_size(find_summed_sigma(survey)),
        "received": count_received(survey),
        "imported": count_imported(survey),
        "languages": describe_languages(survey),
        "periods": list_open_periods(survey),
        "closed": find_closing(survey),
        "dates_uncertain": survey.opening_time_uncertain,
    }
    with timezone.override(survey.time_zone):
        text = render_to_string(template, context | extra)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def render_methods(survey: Survey, k: int | None = None) -> SafeString:
    return SafeString(_markdown.render(write_methods(survey, k)))


def render_impact_assessment(survey: Survey) -> SafeString:
    return SafeString(_markdown.render(write_impact_assessment(survey)))


def _name_contents(survey: Survey) -> str:
    """What a response holds."""
    kinds = {
        "randomized reports": has_epsilon(survey),
        "list counts": len(survey.get_questions().lists),
        "random assignments": survey.get_questions().draws_versions,
        "direct answers": len(survey.get_questions().direct),
        "background answers": True,
    }
    return join_words([kind for kind, asked in kinds.items() if asked])


def _list_method_uses(survey: Survey) -> list[MethodUse]:
    uses: dict[str, MethodUse] = {}
    for number, question in enumerate(survey.get_questions(), 1):
        if question.has_own_method:
            folder, noun = f"mechanisms/{question.mechanism.guide}", question.mechanism.noun
            uses.setdefault(folder, MethodUse(folder, noun)).asked.append((number, question))
    return list(uses.values())


def _has_private_yes_no(survey: Survey) -> bool:
    private = survey.get_questions().with_coins
    return any(not question.choices for question in private) if private else uses_coins(survey)


def _list_epsilons(survey: Survey, shared: Sequence[SharedDesign]) -> Iterator[tuple[str, float]]:
    questions = survey.get_questions()
    coins = f", by {survey.get_design().noun}" * bool(survey.get_questions().with_methods)
    for each in shared if uses_coins(survey) else ():
        size = f" with {each.choices} choices" if has_private_choices(survey) else ""
        yield f"One private question{size}{coins}", each.design.epsilon
    for number, question in enumerate(questions, 1):
        if question.method:
            yield f"Question {number}, by {question.mechanism.noun}", question.design.epsilon
    if has_epsilon(survey):
        others = len(survey.get_questions().direct) or survey.get_questions().lists
        yield "All private questions" if others else "The whole survey", survey.epsilon_total
    if survey.epsilon_carried:
        yield "Added up over the waves", survey.epsilon_over_waves


def _describe_answers(questions: Sequence[Question]) -> Iterator[str]:
    """A run of questions on one scale lists it once."""
    for before, question in zip([None, *questions], questions, strict=False):
        choices = "; ".join(question.choices)
        match question.answer_type:
            case Scale() if before and before.answer_type == question.answer_type:
                yield "The same scale"
            case Scale(favourable=favourable):
                yield f"Scale: {choices}. Counted as yes: {name_yes(favourable)}"
            case WholeNumber(min=lowest, max=highest):
                yield f"A whole number from {lowest} to {highest}"
            case TickAll():
                yield f"Any of: {choices}"
            case _ if question.is_list:
                yield "How many of a list's statements apply"
            case _ if question.is_random:
                chances = list_chances(question).items()
                yield "; ".join(f"{choice} ({format_fraction(each)})" for choice, each in chances)
            case _ if question.within:
                pairs = zip(question.choices, question.parents, strict=True)
                listed = "; ".join(f"{choice} (in {parent})" for choice, parent in pairs)
                yield f"Only those within the answer to {question.within}: {listed}"
            case _:
                yield choices or "Yes or no"
