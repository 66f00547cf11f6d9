"""Turns the rows of a file, or pasted lines, into questions in their sections."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError

from surveys.authoring.importing.choices import read_choices, read_parents
from surveys.authoring.importing.conditions import read_condition
from surveys.authoring.importing.labels import fold_to_words, fold_width, read_label
from surveys.authoring.importing.methods import (
    METHOD_COLUMNS,
    read_items,
    read_method,
    read_weights,
)
from surveys.authoring.importing.source import Source
from surveys.authoring.question_keys import CONDITIONS
from surveys.common.quoting import quote
from surveys.definition.answer_types import Scale
from surveys.definition.questions import DIRECT, LIST, MAX_CHOICES, MAX_QUESTIONS, PRIVATE

# Reading this many entries finds the first question past the limit, even if every question has a
# heading and all the lines that can follow it.
MAX_ENTRIES = 12 * (MAX_QUESTIONS + 1)
NUMBER_FIELDS = ("top", "min", "max")
# 16.0 and 16,00 are whole numbers, but 16.000 could be sixteen thousand.
_WHOLE_NUMBER = re.compile(r"([-+]?[0-9]{1,15})(?:[.,]0{1,2})?")
# R and people write these in a cell that does not apply.
_NOTHING = {"na", "n/a", "nan", "-", "–"}
_FLAGS = {
    **dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0", "0.0"), False),
}
# The columns that hold yes or no, each with the words that only it takes.
_FLAG_COLUMNS = {
    "required": {"required": True, "optional": False},
    "reverse": dict.fromkeys(("r", "reverse", "reversed"), True),
    "good": {},
}
# In these columns, a word for nothing is never meant as wording.
_SETTINGS = {
    *(*NUMBER_FIELDS, *_FLAG_COLUMNS, "score", "within", "parents"),
    *("method", *METHOD_COLUMNS, "items", "weights", *CONDITIONS),
}
_ALLOWED = {
    "kind": "private, direct, background, list or random",
    "type": "yes_no, choice, scale, number or multiple",
}


@dataclass(frozen=True)
class WrittenQuestion:
    """A question as it was written, or a section's heading, with its place, such as "Row 4"."""

    place: str
    cells: dict[str, str]
    choices: list[str] = field(default_factory=list)

    @property
    def only_heading(self) -> bool:
        filled = _drop_empty(self.cells).keys() - {"section_if"}
        return filled == {"section"} and not any(self.choices)


def read_entries(entries: Iterable[WrittenQuestion]) -> Source:
    """Make the questions, and give each section's heading to its first one.

    A section's name and condition may stand above its questions, beside the first or beside each.
    The same name with another condition starts another section.
    """
    questions: dict[str, dict[str, Any]] = {}
    faults: list[str] = []
    section, condition, opening = "", "", None
    for entry in entries:
        if len(questions) + len(faults) > MAX_QUESTIONS:
            break
        heading = " ".join(entry.cells.get("section", "").split())
        given = _drop_empty(entry.cells).get("section_if", "")
        if heading and (heading.casefold() != section.casefold() or given not in ("", condition)):
            if opening:
                faults.append(_describe_empty_section(opening))
            section, condition, opening = heading, given, entry
        if entry.only_heading:
            continue
        cells = entry.cells | {"section": section if opening else ""}
        # A new condition without a heading stays in its cell, and is refused later.
        if given in ("", condition):
            cells["section_if"] = condition if opening else ""
        opening = None
        try:
            questions[entry.place] = _make_question(cells, entry.choices, entry.place)
        except ValidationError as error:
            faults += error.messages
    if opening:
        faults.append(_describe_empty_section(opening))
    if faults:
        raise ValidationError(faults)
    return Source(questions)


def _describe_empty_section(heading: WrittenQuestion) -> str:
    return f"{heading.place}: the section {quote(heading.cells['section'])} has no question."


def _make_question(cells: Mapping[str, str], choices: list[str], place: str) -> dict[str, Any]:
    """Make a question of cells that are named as its fields are. Any may be empty or missing."""
    given = _drop_empty(cells)
    question: dict[str, Any] = {"text": given.get("text", ""), "key": given.get("key", "").lower()}
    question |= {
        name: given[name] for name in ("help", "section", "score", "within") if name in given
    }
    question |= {name: _read_number(given, name, place) for name in NUMBER_FIELDS if name in given}
    question |= _read_kind_and_type(given, place)
    question |= _read_design(given, question.get("kind", PRIVATE), place)
    question |= read_choices(choices, question.get("kind", ""), question.get("type", ""))
    question |= {name: _read_flag(given, name, place) for name in _FLAG_COLUMNS if name in given}
    if "good" in question:
        question["good"] = "yes" if question["good"] else "no"
    if "parents" in given:
        question["parents"] = read_parents(given["parents"], len(question["choices"]), place)
    if label := _read_not_applicable(given.get("not_applicable", ""), question, place):
        question["not_applicable"] = label
    return _number_points(question)


def _drop_empty(cells: Mapping[str, str]) -> dict[str, str]:
    return {
        name: text
        for name, cell in cells.items()
        if (text := cell.strip()) and not (name in _SETTINGS and text.casefold() in _NOTHING)
    }


def _read_design(given: Mapping[str, str], kind: str, place: str) -> dict[str, Any]:
    """Read the fields that say how a question is protected or drawn, and who is asked it."""
    fields = read_method(given, place)
    if "kind" in fields and kind not in (PRIVATE, LIST):
        raise ValidationError(f"{place}: a {kind} question cannot be a list.")
    if "items" in given:
        fields["items"] = read_items(given["items"])
    if "weights" in given:
        try:
            fields["weights"] = read_weights(given["weights"])
        except ValueError as error:
            raise ValidationError(f"{place}: {error}") from None
    return fields | {
        name: read_condition(given[name], f"{place}: under “{name}”")
        for name in CONDITIONS
        if name in given
    }


def _read_flag(given: Mapping[str, str], name: str, place: str) -> bool:
    flag = (_FLAGS | _FLAG_COLUMNS[name]).get(fold_width(given[name]).casefold())
    if flag is None:
        raise ValidationError(
            f"{place}: “{name}” must be yes, no or empty, not {quote(given[name])}."
        )
    return flag


def _read_not_applicable(cell: str, question: Mapping[str, Any], place: str) -> str:
    """Return the answer's label. The cell may hold that, or just yes or no."""
    word = fold_width(cell).casefold()
    if word in _FLAGS:
        return "Not applicable" if _FLAGS[word] else ""
    if word not in _NOTHING:
        return cell
    if question.get("kind") != DIRECT:
        return ""
    if word == "na":
        raise ValidationError(
            f"{place}: under “not_applicable”, {quote(cell)} could be a label or an empty cell. "
            "Write “N/A” for the label, or leave the cell empty."
        )
    return cell if word == "n/a" else ""


def _read_kind_and_type(given: Mapping[str, str], place: str) -> dict[str, str]:
    """Read two cells. Either may name the kind, the type or both, as in "private scale"."""
    found: dict[str, str] = {}
    for column in ("kind", "type"):
        label = read_label(cell := given.get(column, ""))
        if label is None:
            raise ValidationError(f"{place}: {_explain_label(column, cell)}")
        for name, value in label.items():
            if found.setdefault(name, value) != value:
                raise ValidationError(
                    f"{place}: it gives the {name} twice, as {found[name]} and as {value}."
                )
    return found


def _explain_label(column: str, cell: str) -> str:
    if fold_to_words(cell).endswith("multiple choice"):
        return (
            f"{quote(cell)} can mean two things. Write “choice” for one answer, "
            "or “tick all” for several."
        )
    fault = f"the {column} must be {_ALLOWED[column]}, not {quote(cell)}."
    if {"text", "open", "comment", "paragraph"} & {*fold_to_words(cell).split()}:
        return f"{fault} Twocoin asks for no free text, which could give a person away."
    return fault


def _read_number(given: Mapping[str, str], name: str, place: str) -> int:
    if found := _WHOLE_NUMBER.fullmatch(fold_width(given[name]).replace("−", "-")):
        return int(found[1])
    raise ValidationError(
        f"{place}: “{name}” must be a whole number in plain digits, such as 2 or 1000, "
        f"not {quote(given[name])}."
    )


def _number_points(question: dict[str, Any]) -> dict[str, Any]:
    """Give a scale that lists no choices the numbers from its min to its max."""
    if question.get("type") != Scale.name or question["choices"]:
        return question
    if {"min", "max"} <= question.keys() and 0 < question["max"] - question["min"] < MAX_CHOICES:
        points = range(question.pop("min"), question.pop("max") + 1)
        question["choices"] = [str(point) for point in points]
    return question
