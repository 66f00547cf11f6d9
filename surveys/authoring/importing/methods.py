"""Reads a method, a list's items and a random question's weights as people type them."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers

from surveys.authoring.importing.labels import fold_to_words, fold_width
from surveys.authoring.schema import MethodSerializer
from surveys.common.lists import join_words
from surveys.common.quoting import quote
from surveys.common.serializers import list_faults
from surveys.definition.mechanisms import METHOD_FORMS, OWN_METHODS
from surveys.definition.mechanisms.own_method import OPPOSITE, GivenChance
from surveys.definition.mechanisms.registry import CHANCES, TEXTS
from surveys.definition.questions import LIST, Question

# A column is named by its path in the JSON, since a bare "No" usually numbers the rows.
METHOD_COLUMNS = {f"method.{name}": name for name in (*TEXTS, *CHANCES)}
# What a sheet can call each form of a method, a list, or the survey's coins.
_NAMES = {
    fold_to_words(name): form
    for form, names in {
        **{form: (form, *method.other_names) for form, method in METHOD_FORMS.items()},
        LIST: (LIST, "list experiment", "item count"),
        "": ("", "coins", "none"),
    }.items()
    for name in names
}
_RATIO = re.compile(r"([0-9]{1,9}) ?(?:[/⁄]|in|out of) ?([0-9]{1,9})")
_DECIMAL = re.compile(r"([0-9]{0,9}[.,]?[0-9]{1,20}(?:e-[0-9]{1,2})?) ?(%?)")
_THOUSANDS = re.compile("[1-9][0-9]*,[0-9]{3}")


def read_chance(typed: str) -> GivenChance:
    """Read 1/4, 1 in 4, 0.25, 0,25 or 25%. Anything else stays as it is, and is refused later."""
    text = " ".join(fold_width(typed).casefold().split())
    if ratio := _RATIO.fullmatch(text):
        return f"{ratio[1]}/{ratio[2]}"
    if (found := _DECIMAL.fullmatch(text)) and not text.isdecimal():
        number = float(found[1].replace(",", "."))
        return round(number / 100, 12) if found[2] else number
    return typed.strip()


def join_method_parts(name: str, parts: Mapping[str, str]) -> dict[str, Any]:
    """Make a method's JSON from the texts and chances that were typed under their names."""
    return {"name": name} | {
        part: read_chance(typed) if part in CHANCES else typed
        for part, typed in parts.items()
        if typed
    }


def read_method(given: Mapping[str, str], place: str) -> dict[str, Any]:
    """Read a question's method from its cell "method" and from the columns of its parts."""
    cell = given.get("method", "")
    parts = {name: given[column] for column, name in METHOD_COLUMNS.items() if column in given}
    if cell.startswith("{"):
        whole = read_json_cell(cell, MethodSerializer(), f"{place}: under “method”")
        return {"method": dict(whole) | join_method_parts(whole["name"], parts)}
    name = _NAMES.get(re.sub(" (model|method|design)$", "", fold_to_words(cell)))
    if name is None:
        known = join_words([fold_to_words(form) for form in (*METHOD_FORMS, LIST)], "or")
        raise ValidationError(
            f"{place}: the method must be {known}, not {quote(cell)}. Leave it empty for coins."
        )
    if name in ("", LIST):
        if parts:
            raise ValidationError(
                f"{place}: it gives “{min(parts)}”, so name the method that takes it: "
                f"{join_words(list(OWN_METHODS), 'or')}."
            )
        return {"kind": LIST} if name else {}
    if METHOD_FORMS[name].is_extended() and OPPOSITE.name not in parts:
        raise ValidationError(f"{place}: {fold_to_words(name)} needs its “opposite” question.")
    return {"method": join_method_parts(METHOD_FORMS[name].name, parts)}


def read_json_cell(cell: str, field: serializers.Field[Any, Any, Any, Any], place: str) -> Any:
    """Read a cell that holds its field's JSON, as a program would write it."""
    try:
        return field.run_validation(json.loads(cell))
    except (ValueError, RecursionError):
        raise ValidationError(f"{place}, {quote(cell)} starts as JSON does, but is none.") from None
    except serializers.ValidationError as error:
        path, fault = next(iter(list_faults(error.detail)))
        raise ValidationError(f"{place}, {quote(path)}: {fault}") from None


def read_items(cell: str) -> list[str]:
    """Split a list's statements. They often hold commas, so a comma never separates them."""
    with suppress(ValueError, RecursionError):
        if isinstance(listed := json.loads(cell), list) and all(type(e) is str for e in listed):
            return listed
    separator = next((mark for mark in "\n|" if mark in cell), ";")
    return [item for item in (each.strip(" |\t\r") for each in cell.split(separator)) if item]


def read_weights(typed: str) -> list[float]:
    """Read weights, or raise `ValueError`. Beside another separator, a comma is a decimal mark."""
    text = typed.strip("[] ").replace("%", "")
    marks = r"[\s|;:]+" if re.search(r"[|;:\n]|[0-9] +[0-9]", text) else r"[\s,]+"
    weights = [fold_width(each).strip(",") for each in re.split(marks, text) if each]
    if not all(_DECIMAL.fullmatch(each) and not _THOUSANDS.fullmatch(each) for each in weights):
        raise ValueError(
            f"write a number for each choice as its weights, as in 2 | 1 | 1, not {quote(typed)}."
        )
    numbers = [float(each.replace(",", ".")) for each in weights]
    return [int(number) if number.is_integer() else number for number in numbers]


def write_weights(weights: Sequence[float]) -> str:
    return " | ".join(map(str, weights))


def write_cells(question: Question) -> dict[str, str | float]:
    """Write the cells that this module reads. 1/4 becomes "1 in 4", or Excel would see a date."""
    method = question.method.to_json() if question.method else {}
    parts = {column: method.get(name, "") for column, name in METHOD_COLUMNS.items()}
    for name in CHANCES:
        if isinstance(chance := method.get(name), str):
            parts[f"method.{name}"] = chance.replace("/", " in ")
    items = " | ".join(question.items)
    if read_items(items) != list(question.items):
        items = json.dumps(question.items, ensure_ascii=False)
    weights = write_weights(question.weights)
    return {"method": method.get("name", ""), **parts, "items": items, "weights": weights}
