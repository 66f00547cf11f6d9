"""Reads an imported question's choices, and works out what they say about its kind and type."""

import re
from typing import Any

from django.core.exceptions import ValidationError

from surveys.authoring.importing.labels import fold_accents, fold_to_words, fold_width
from surveys.authoring.importing.source import UNDECIDED
from surveys.authoring.scales import USUAL_SCALES
from surveys.common.quoting import quote
from surveys.definition.answer_types import OneChoice, Scale, YesNo
from surveys.definition.questions import BACKGROUND, MAX_CHOICES

# These words are in lower case and have no accents.
_YES = {"yes", "y", "true", "ja", "j", "si", "oui", "sim", "tak", "evet", "да", "نعم", "כן", "是"}
_NO = {"no", "n", "false", "nein", "nee", "nej", "nei", "non", "nao", "nie", "hayır", "нет"}
_NO |= {"لا", "לא", "否"}
_SCALES = {fold_to_words(name): scale for name, scale in USUAL_SCALES.items()}
_POINTS = re.compile(r"([0-9]{1,2}) ?(?:[-–—]|to) ?([0-9]{1,2})", re.IGNORECASE)
_THOUSANDS = re.compile(r"\d,\d{3}(?!\d)")


def read_choices(listed: list[str], kind: str, type_: str) -> dict[str, Any]:
    """Return the question's fields that follow from its choices.

    "Yes" and "No", in any of the usual spellings, make a private yes/no question. Other choices
    could be a secret or a department, so without a kind or a type the owner has to decide.
    """
    choices = [choice for choice in map(str.strip, listed) if choice]
    if len(choices) == 1 and (scale := _find_scale(choices[0])):
        usual = OneChoice.name if kind == BACKGROUND else Scale.name
        return {"choices": scale, "type": type_ or usual}
    if kind == BACKGROUND and type_ == YesNo.name:
        return {"choices": choices or ["Yes", "No"], "type": OneChoice.name}
    if kind != BACKGROUND and type_ in ("", YesNo.name):
        words = [fold_accents(word) for choice in choices for word in choice.split("/")]
        if len(words) == 2 and _YES & {*words} and _NO & {*words}:
            return {"choices": []}
    return {"choices": choices} | ({"kind": UNDECIDED} if choices and not (kind or type_) else {})


def _find_scale(cell: str) -> list[str]:
    """Return the choices of a named scale or of a range such as "1-5", or else none."""
    if ends := _POINTS.fullmatch(fold_width(cell)):
        points = range(int(ends[1]), int(ends[2]) + 1)
        return [str(point) for point in points] if 2 <= len(points) <= MAX_CHOICES else []
    return list(_SCALES.get(fold_to_words(cell), ()))


def split_choices(listed: str, place: str) -> list[str]:
    """Split one cell into choices, but not inside "25,000" or "N/A"."""
    if separator := next((mark for mark in "|\n;" if mark in listed), None):
        return listed.split(separator)
    if ", " in listed:
        return re.split(r"(?<!\d),|,(?!\d)", listed)
    if _THOUSANDS.search(listed):
        raise ValidationError(
            f"{place}: in {quote(listed)}, a comma could be part of a number. "
            "Put | between the choices."
        )
    return listed.split("," if "," in listed else " / ")


def read_parents(listed: str, choices: int, place: str) -> list[str]:
    """Read a parent for each choice. If each has its own line, it may hold any separator."""
    lines = listed.splitlines()
    parents = lines if len(lines) == choices else split_choices(listed.rstrip("|;,"), place)
    return [parent.strip() for parent in parents]
