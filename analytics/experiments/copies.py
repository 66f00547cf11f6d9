"""Copy a draft, so that another arm can ask its questions in another way."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import repeat

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from surveys.authoring.editing import inherit_definition, save_for_team
from surveys.authoring.plans import resolve_spec
from surveys.definition.answer_types import YesNo
from surveys.definition.covers import STOCK_QUESTIONS
from surveys.definition.mechanisms import DESIGNS, DIRECT, METHOD_FORMS, NAMED
from surveys.definition.mechanisms.own_method import MethodSettings
from surveys.definition.mechanisms.registry import read_settings
from surveys.definition.questions import PRIVATE, Question
from surveys.errors import Refused
from surveys.models import State, Survey
from surveys.translations.following import follow_changes

SAME = "same"
# By name, what a copy can ask with.
COPIES = {
    **{name: design.noun for name, design in NAMED.items()},
    **{name: method.name_exactly() for name, method in METHOD_FORMS.items()},
    SAME: "no changes, to edit yourself",
}


def can_copy(survey: Survey) -> bool:
    return survey.state == State.DRAFT and bool(survey.get_questions().hidden)


def copy_as_arm(survey: Survey, user: User, name: str) -> Survey:
    """Save a copy that keeps the survey's owner and team, and what its earlier waves used up."""
    if survey.state != State.DRAFT:
        raise Refused(
            "wrong_state",
            "Only a draft can be set against a new copy of itself, since the arms open together. "
            "Copy the survey, and start from the copy.",
        )
    if not can_copy(survey):
        raise Refused(
            "not_ready", "This survey has no private question, so its design makes no difference."
        )
    copy = Survey(**inherit_definition(survey))
    copy.epsilon_carried, copy.used_covers = survey.epsilon_carried, survey.used_covers
    if name != SAME:
        _change_design(copy, name)
    copy.full_clean(exclude=["owner"])
    follow_changes(survey, copy, keep_marks=False)
    save_for_team(copy, survey, user, "as an arm of an experiment")
    return copy


def _change_design(copy: Survey, name: str) -> None:
    """Change the questions, and drop the planned analyses that no longer suit them."""
    if name in DESIGNS:
        copy.design = name
    methods = _list_methods(copy, name)
    copy.questions = [
        _ask_with(question, name, methods).to_json() if question.hides_answer else item
        for question, item in zip(copy.get_questions(), copy.questions, strict=True)
    ]
    planned, copy.plan = copy.plan, []
    for item in planned:
        with suppress(ValidationError, Refused):
            resolve_spec(copy, item)
            copy.plan.append(item)


def _ask_with(question: Question, name: str, methods: Iterator[MethodSettings | None]) -> Question:
    """Ask a question with the named design.

    A list's sensitive statement becomes a yes/no question, and only those can have a method.
    """
    if question.is_list:
        question = replace(question, kind=PRIVATE, type=YesNo.name, items=())
    if name == DIRECT.name:
        return replace(question, kind=DIRECT.kind, required=False, method=None)
    return question if question.choices else replace(question, method=next(methods))


def _list_methods(survey: Survey, name: str) -> Iterator[MethodSettings | None]:
    """Yield a method for each question in turn. No two rest on the same person's birthday."""
    if name in NAMED:
        yield from repeat(None)
    method = METHOD_FORMS[name]
    if not method.takes_texts:
        usual = {chance.name: chance.usual for chance in method.takes_chances}
        yield from repeat(read_settings({"name": method.name, **usual}))
    for stock in STOCK_QUESTIONS if survey.language.split("-")[0] == "en" else ():
        if name in stock.methods:
            yield read_settings({"name": method.name, **stock.methods[name]})
    raise Refused(
        "not_ready",
        f"Twocoin has {len(STOCK_QUESTIONS)} unrelated questions, in English, and this survey "
        "needs others. Take a copy with no changes, and write your own.",
    )
