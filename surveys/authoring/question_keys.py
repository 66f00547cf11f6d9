"""A key names one question for good.

Translations, plans, exports, waves and arms all find a question by its key, and so do the questions
that lie within it or depend on its answer. So a new question never gets a key that another has had.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from surveys.authoring.waves import list_waves
from surveys.definition.answer_types.cells import fold_label
from surveys.definition.question_rules import assign_keys
from surveys.definition.questions import Question
from surveys.experiments.arms import list_arms
from surveys.models import Survey

Item = Mapping[str, Any]

CONDITIONS = ("show_if", "section_if")
_RANGE = re.compile(r"(-?[0-9]{1,15}) ?(?:to|-) ?(-?[0-9]{1,15})")


def rename_references(item: Item, rename: Callable[[str], str]) -> dict[str, Any]:
    """Rename the questions that this one names in `within` and in its conditions.

    A condition in which two names would become one is left as it is, so that no clause is lost.
    """
    renamed = {"within": rename(item["within"])} if item.get("within") else {}
    conditions = {
        name: {rename(key): answers for key, answers in item[name].items()}
        for name in CONDITIONS
        if item.get(name)
    }
    whole = {name: each for name, each in conditions.items() if len(each) == len(item[name])}
    return {**item, **renamed, **whole}


def _resolve_references(items: Sequence[Item]) -> list[Item]:
    """Wherever one of `items` names another or its answers, put in the exact key and labels.

    Whoever writes a question cannot know its automatic key, so they may give its text instead. The
    editor gives its card's `id`. What fits no question or answer, or several, stays as it is and is
    then refused.
    """
    places: dict[tuple[str, str], list[int]] = {}
    for place, item in enumerate(items):
        for field in ("id", "key", "text"):
            places.setdefault((field, _fold(item.get(field, ""))), []).append(place)

    def resolve(item: Item, own_place: int) -> Item:
        def find_key(name: str) -> str:
            for field in ("id", "key", "text"):
                found = places.get((field, _fold(name)), [])
                if len(fitting := [n for n in found if n < own_place] or found) == 1:
                    return str(items[fitting[0]]["key"])
            return name

        renamed = rename_references(item, find_key)
        return renamed | {
            name: {key: _spell(given, sources.get(key)) for key, given in renamed[name].items()}
            for name in CONDITIONS
            if renamed.get(name)
        }

    sources = {item["key"]: item for item in items}
    return [resolve(item, place) for place, item in enumerate(items)]


def _spell(given: Any, source: Item | None) -> Any:
    """Spell a condition's answers as their `source` question does.

    Only that question can tell whether "A or B" is one answer, and whether "18 to 29" is a range.
    """
    if source is None or not isinstance(given, list):
        return given
    question = Question.from_json(source)
    if not question.answer_type.has_shares:
        ends = _RANGE.fullmatch(fold_label(given[0])) if len(given) == 1 else None
        return {"min": int(ends[1]), "max": int(ends[2])} if ends else given
    labels = [*(question.choices or ("yes", "no")), *filter(None, [question.not_applicable])]
    if {*given} <= {*labels}:
        return given
    spellings: dict[str, list[str]] = {}
    for label in labels:
        spellings.setdefault(_fold(label), []).append(label)

    def find(answer: str) -> list[str]:
        for parts in ([answer], answer.split(" or "), re.split(",? or |,", answer)):
            found = [spellings.get(_fold(part), []) for part in parts]
            if all(len(each) == 1 for each in found):
                return [each[0] for each in found]
        return [answer]

    return [label for answer in given for label in find(answer)]


def _fold(text: str) -> str:
    return fold_label(text).strip("\"“”' ")


def list_relatives(survey: Survey) -> list[Survey]:
    """List the survey, and then the other waves and arms that its results are compared with."""
    arms = [arm.survey for arm in list_arms(survey)]
    return list(dict.fromkeys([survey, *reversed(list_waves(survey)), *arms]))


def list_used_keys(surveys: Sequence[Survey]) -> list[str]:
    current = {item["key"] for survey in surveys for item in survey.questions}
    return sorted(current.union(*(survey.used_keys for survey in surveys)))


def give_keys(survey: Survey, items: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """Give a key to each of `items`, the survey's next list of questions, that has none.

    If the survey or a relative already asks the same text, the question gets that key back.
    """
    relatives = list_relatives(survey)
    known = [question for relative in relatives for question in relative.get_questions()]
    taken, keyed = {item.get("key") for item in items}, []
    for item in items:
        text = Question.from_json(item).text
        free = (each.key for each in known if each.text == text and each.key not in taken)
        taken.add(key := item.get("key") or next(free, ""))
        keyed.append({**item, "key": key})
    return assign_keys(keyed, list_used_keys(relatives))


def link_questions(
    survey: Survey | None, items: Sequence[Mapping[str, Any]]
) -> list[Mapping[str, Any]]:
    """Give keys to typed or imported questions, and put them wherever one names another."""
    return _resolve_references(give_keys(survey, items) if survey else assign_keys(items))
