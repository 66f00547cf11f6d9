"""The rules for a survey's list of questions."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from django.core.exceptions import ValidationError

from surveys.common.lists import join_words
from surveys.definition.answer_types import NOT_APPLICABLE, TYPES, OneChoice, YesNo
from surveys.definition.answer_types.cells import fold_label
from surveys.definition.ballot_layout import MAX_SUBMISSION_BYTES, BallotLayout
from surveys.definition.covers import find_asked_cover, find_repeated_cover
from surveys.definition.gates import find_condition_faults
from surveys.definition.mechanisms import DesignError, ItemList, Throw
from surveys.definition.mechanisms.registry import make_method
from surveys.definition.pictures import MAX_ALT, MAX_PICTURES, MAX_STORED_BYTES, Picture
from surveys.definition.questions import (
    KEY_PATTERN,
    KINDS,
    MAX_BACKGROUND,
    MAX_CHOICE_TEXT,
    MAX_QUESTIONS,
    MAX_SECTION,
    MAX_TEXT,
    MAX_WEIGHT,
    Question,
)

_T = TypeVar("_T")
_DIRECT_TYPES = TYPES.keys() - set(Throw.types)
_ONLY_DIRECT = " Only a direct question, which has no coins, can have that type."
# The refusal of each field for a kind of question that does not take it.
_MISPLACED = {
    "items": "only a list has items, and this is a {} question.",
    "weights": "only a random question has weights, and this is a {} one.",
    "pictures": "nobody sees a {} question, so it can have no picture.",
    "required": "a {} question has no coins, so it cannot be required.",
    "not_applicable": "only a direct question can have “not applicable”, and this is {}.",
    "within": "only a background question can lie within another, and this is {}.",
}
_CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def clean_questions(
    items: Sequence[Mapping[str, Any]], places: Sequence[str] = ()
) -> list[dict[str, Any]]:
    """Return the questions as they are stored, or raise every fault, each with its place."""
    if len(items) > MAX_QUESTIONS:
        raise ValidationError(
            f"A survey holds at most {MAX_QUESTIONS} questions, not {len(items)}."
        )
    questions = [Question.from_json(item) for item in assign_keys(items)]
    places = places or [f"Question {number}" for number in range(1, len(items) + 1)]
    faults = [
        f"{places[position]}: {fault}"
        for position, question in enumerate(questions)
        for fault in find_faults(question, questions[:position])
    ]
    # A condition is read against other questions, so those must be sound first.
    faults = faults or [
        f"{places[position]}: {fault}"
        for position in range(len(questions))
        for fault in find_condition_faults(position, questions)
    ]
    for kind, count in Counter(q.kind for q in questions if q.forms_groups).items():
        if count > MAX_BACKGROUND:
            faults.append(f"A survey holds at most {MAX_BACKGROUND} {kind} questions, not {count}.")
    if not faults and (size := BallotLayout(questions).longest_submission) > MAX_SUBMISSION_BYTES:
        faults.append(
            f"A response to these questions could take {size:,} bytes, and at most "
            f"{MAX_SUBMISSION_BYTES:,} can be sent. Use fewer choices to tick, or shorter keys."
        )
    if faults:
        raise ValidationError(faults)
    return [question.to_json() for question in _redraw_pictures(questions, places)]


def assign_keys(
    items: Sequence[Mapping[str, Any]], used: Iterable[str] = ()
) -> list[Mapping[str, Any]]:
    """Number the questions that have no key, passing over the keys that are `used`."""
    taken = {*used, *(item.get("key") for item in items)}
    keyed: list[Mapping[str, Any]] = []
    for number, item in enumerate(items, 1):
        free = (key for n in itertools.count(number) if (key := f"q{n}") not in taken)
        taken.add(key := item.get("key") or next(free))
        keyed.append({**item, "key": key})
    return keyed


def find_faults(question: Question, earlier: Sequence[Question]) -> Iterable[str]:
    yield from _find_text_faults(question)
    yield from _find_key_faults(question, earlier)
    if faults := list(_find_mechanism_faults(question)):
        yield from faults
        return
    takes = question.mechanism.takes
    for name, fault in _MISPLACED.items():
        if getattr(question, name) and name not in takes:
            yield fault.format(question.kind)
    if "items" in takes:
        yield from _find_list_faults(question.items)
    if "weights" in takes:
        yield from _find_weight_faults(question.weights, len(question.choices))
    if "pictures" in takes:
        yield from _find_picture_faults(question)
    yield from find_repeated_cover(question, earlier)
    yield from find_asked_cover(question, earlier)
    needs_choices = question.mechanism.types == (OneChoice.name,)
    if needs_choices and question.type == YesNo.name and not question.choices:
        yield from _find_choice_faults(question)
    elif question.type not in (types := question.mechanism.types or tuple(TYPES)):
        yield (
            f"the type of a {question.kind} question must be {join_words(types, 'or')}, "
            f"not {question.type[:40]!r}.{_ONLY_DIRECT if question.type in _DIRECT_TYPES else ''}"
        )
    else:
        yield from _find_type_faults(question)
        yield from _find_meaning_faults(question)
        yield from _find_score_faults(question, earlier)
        if "within" in takes or not question.within:
            yield from _find_nesting_faults(question, earlier)


def _find_mechanism_faults(question: Question) -> Iterable[str]:
    """Find the faults that leave a question without a mechanism."""
    if question.kind not in KINDS:
        yield f"the kind must be {join_words(KINDS, 'or')}, not {question.kind[:40]!r}."
    elif question.method and not (question.private and question.type == YesNo.name):
        yield "only a private yes/no question can have a method."
    elif question.method:
        try:
            make_method(question.method)
        except DesignError as error:
            yield error.cause


def _find_list_faults(items: Sequence[str]) -> Iterable[str]:
    fewest, most = ItemList.fewest_items, ItemList.most_items
    if not fewest <= len(items) <= most:
        yield f"a list needs {fewest} to {most} items beside its own statement, not {len(items)}."
    elif not all(items):
        yield f"each item needs 1 to {MAX_TEXT:,} characters."


def _find_weight_faults(weights: Sequence[float], choices: int) -> Iterable[str]:
    if weights and len(weights) != choices:
        yield f"it has {len(weights)} weights for {choices} choices."
    elif not all(0 < weight <= MAX_WEIGHT for weight in weights):
        yield f"each weight must be above 0, and at most {MAX_WEIGHT:,}."


def _find_text_faults(question: Question) -> Iterable[str]:
    if not question.text:
        yield "write its text, or remove its section." if question.section else "write its text."
    for name, text, most in (
        ("text", question.text, MAX_TEXT),
        ("help", question.help, MAX_TEXT),
        ("section heading", question.section, MAX_SECTION),
        ("score's name", question.score, MAX_SECTION),
        ("“not applicable” label", question.not_applicable, MAX_CHOICE_TEXT),
        *(
            ("item" if question.items else "unrelated question", text, MAX_TEXT)
            for text in question.cover_texts
        ),
    ):
        if len(text) > most:
            yield f"its {name} is longer than {most:,} characters."
    texts = [
        question.text,
        question.help,
        question.section,
        *question.choices,
        *question.cover_texts,
    ]
    texts += [picture.alt for picture in question.pictures]
    if _CONTROL_CHARACTER.search("".join([*texts, question.score, question.not_applicable])):
        yield "it holds a control character."


def _find_key_faults(question: Question, earlier: Sequence[Question]) -> Iterable[str]:
    if not question.key:
        return
    if not re.fullmatch(KEY_PATTERN, question.key):
        yield (
            f"the key {question.key[:40]!r} must start with a lower-case letter and hold at most "
            "32 lower-case letters, digits and underscores."
        )
    elif any(other.key == question.key for other in earlier):
        yield f"the key {question.key!r} is already used by an earlier question."
    else:
        for other in earlier:
            if shared := _find_shared_column(question, other):
                yield (
                    f"in exported rows, it and {other.key!r} would both have a column named "
                    f"{shared!r}. Change one of the keys."
                )


def _find_shared_column(one: Question, other: Question) -> str | None:
    """Find a column that both would have. That can happen only if one key starts the other."""
    if not (one.key.startswith(other.key) or other.key.startswith(one.key)):
        return None
    if any(_find_mechanism_faults(one)) or any(_find_mechanism_faults(other)):
        return None
    return min(set(one.column_names) & set(other.column_names), default=None)


def _find_type_faults(question: Question) -> Iterable[str]:
    settings = question.answer_type.list_settings()
    if "choices" in settings:
        yield from _find_choice_faults(question)
    elif question.choices:
        yield f"the type {question.type} takes no choices."
    yield from question.answer_type.find_faults(vars(question))
    if "min" not in settings and (question.min, question.max) != (None, None):
        yield f"only a number has a min and a max, and this is of type {question.type}."
    if "top" not in settings and question.top is not None:
        yield f"only a scale has favourable choices (top), and this is of type {question.type}."


def _find_choice_faults(question: Question) -> Iterable[str]:
    choices = question.choices
    most = question.mechanism.most_choices
    if not 2 <= len(choices) <= most:
        yield f"a {question.kind} question needs 2 to {most} choices, not {len(choices)}."
    elif not all(0 < len(choice) <= MAX_CHOICE_TEXT for choice in choices):
        yield f"each choice needs 1 to {MAX_CHOICE_TEXT} characters."
    elif repeated := [choice for choice in choices if choices.count(choice) > 1]:
        advice = _advise_on_twins(question, repeated[0])
        yield f"the choice {repeated[0]!r} is listed twice.{advice}"


def _advise_on_twins(question: Question, label: str) -> str:
    """Suggest distinct names for teams that have the same name in different departments."""
    pairs = zip(question.choices, question.parents, strict=False)
    names = list(dict.fromkeys(f"“{label} ({parent})”" for each, parent in pairs if each == label))
    if len(names) < 2:
        return ""
    return f" Results go by a group's name, so give each its own: {names[0]} and {names[1]}."


def _find_meaning_faults(question: Question) -> Iterable[str]:
    if question.reverse and "reverse" not in question.answer_type.list_settings():
        yield f"only a scale can be reversed, and this is of type {question.type}."
    if question.good and not question.answer_type.takes_good:
        yield f"only a yes/no question has a good answer, and this is of type {question.type}."
    elif question.good not in ("", "yes", "no"):
        yield f"its good answer must be yes or no, not {question.good[:40]!r}."
    if question.not_applicable:
        # Rows and imported files could not tell such a choice from that answer.
        names = {fold_label(question.not_applicable), NOT_APPLICABLE}
        labels = [*map(str, question.answer_type.values), *question.answer_type.cell_labels]
        if same := [label for label in labels if fold_label(label) in names]:
            yield f"{same[0]!r} is both a choice and its “not applicable” answer."


def _find_score_faults(question: Question, earlier: Sequence[Question]) -> Iterable[str]:
    """Check that a score's questions are alike, since it is the mean of their shares."""
    if not question.score:
        return
    if not question.answer_type.takes_score:
        yield f"a score takes yes/no questions or scales, and this is of type {question.type}."
    elif first := next((other for other in earlier if other.score == question.score), None):
        for name, words in (("kind", "kind"), ("type", "type"), ("good", "good answer")):
            if (own := getattr(question, name)) != (theirs := getattr(first, name)):
                yield (
                    f"the questions of the score {question.score!r} must share their {words}, but "
                    f"it is {own or 'not set'} here and {theirs or 'not set'} for {first.key!r}."
                )
                return


def _find_nesting_faults(question: Question, earlier: Sequence[Question]) -> Iterable[str]:
    outer = next((other for other in earlier if other.key == question.within), None)
    if not question.within:
        if question.parents:
            yield "it has parents, so say which earlier question it lies within."
    elif not (outer and outer.background):
        yield f"it lies within {question.within[:40]!r}, which is no earlier background question."
    elif len(question.parents) > len(question.choices):
        yield f"it has {len(question.parents)} parents for {len(question.choices)} choices."
    else:
        for choice, parent in itertools.zip_longest(question.choices, question.parents):
            if parent not in outer.choices:
                named = f", and {parent[:40]!r} is not one" if parent else ""
                yield f"{choice!r} must lie under one of the choices of {outer.key!r}{named}."
                return


def _find_picture_faults(question: Question) -> Iterable[str]:
    places = [picture.beside for picture in question.pictures]
    if not all(0 < len(picture.alt) <= MAX_ALT for picture in question.pictures):
        yield f"say what each picture shows, in at most {MAX_ALT} characters."
    elif stray := [each for each in places if each not in ("", *question.choices, *question.items)]:
        yield f"a picture stands beside {stray[0][:40]!r}, which is none of its choices or items."
    elif twice := [each for each in places if places.count(each) > 1]:
        yield f"two pictures stand beside {repr(twice[0]) if twice[0] else 'its text'}."


def _redraw_pictures(questions: Sequence[Question], places: Sequence[str]) -> list[Question]:
    """Return the questions with their pictures as they are stored, or raise the first fault."""
    if (count := sum(len(question.pictures) for question in questions)) > MAX_PICTURES:
        raise ValidationError(f"A survey holds at most {MAX_PICTURES} pictures, not {count}.")
    # Redrawing takes time, so no picture that is past a limit waits behind it.
    for question, place in zip(questions, places, strict=True):
        _apply(Picture.check_limits, question, place)
    redrawn, size = [], 0
    for question, place in zip(questions, places, strict=True):
        pictures = _apply(Picture.redraw, question, place)
        if (size := size + sum(len(each.content) for each in pictures)) > MAX_STORED_BYTES:
            raise ValidationError(
                f"{place}: here the survey's pictures pass the limit of "
                f"{MAX_STORED_BYTES // 10**6} MB. Every respondent loads them all, so use fewer, "
                "or drawings in place of photographs."
            )
        redrawn.append(replace(question, pictures=pictures) if pictures else question)
    return redrawn


def _apply(step: Callable[[Picture], _T], question: Question, place: str) -> tuple[_T, ...]:
    results = []
    for picture in question.pictures:
        try:
            results.append(step(picture))
        except ValueError as error:
            raise ValidationError(f"{place}: the picture “{picture.alt}” {error}.") from None
    return tuple(results)
