"""The rules for a survey's pictures."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from django.core.exceptions import ValidationError

from surveys.definition.pictures import MAX_ALT, MAX_PICTURES, MAX_STORED_BYTES, Picture
from surveys.definition.questions import Question

_T = TypeVar("_T")


def find_picture_faults(question: Question) -> Iterable[str]:
    places = [picture.beside for picture in question.pictures]
    if not all(0 < len(picture.alt) <= MAX_ALT for picture in question.pictures):
        yield f"say what each picture shows, in at most {MAX_ALT} characters."
    elif stray := [each for each in places if each not in ("", *question.choices, *question.items)]:
        yield f"a picture stands beside {stray[0][:40]!r}, which is none of its choices or items."
    elif twice := [each for each in places if places.count(each) > 1]:
        yield f"two pictures stand beside {repr(twice[0]) if twice[0] else 'its text'}."


def redraw_pictures(questions: Sequence[Question], places: Sequence[str]) -> list[Question]:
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
