"""Reads pasted questions, one a line, as in: Your age [direct number, min 16, max 99]."""

import re
from itertools import islice

from django.core.exceptions import ValidationError

from surveys.authoring.importing.conditions import write_condition
from surveys.authoring.importing.entries import (
    MAX_ENTRIES,
    NUMBER_FIELDS,
    WrittenQuestion,
    read_entries,
)
from surveys.authoring.importing.labels import read_label
from surveys.authoring.importing.methods import METHOD_COLUMNS, write_cells
from surveys.authoring.importing.source import Source
from surveys.common.quoting import quote
from surveys.definition.answer_types import YesNo
from surveys.definition.questions import PRIVATE, Question

_LIST_MARK = re.compile(r"^\s*(?:[-*•◦▪–]|\(?\d{1,3}[.)]|[Qq]\d{1,3}[.:)])\s+")
# The lines that belong to the question above them, each with the cell that it fills.
_ASIDES = {
    name.replace("_", " ").replace(".", " "): name
    for name in (
        *("help", "not_applicable", "within", "parents"),
        *("method", *METHOD_COLUMNS, "items", "weights", "show_if"),
    )
}
_ASIDE = re.compile(rf"(section|section if|{'|'.join(_ASIDES)}) ?:(.+)", re.IGNORECASE)
_BRACKETS = re.compile(r"\[([^][]{1,200})\]$")
_SETTING = re.compile(r"(top|min|max|key|good|score)[ :=]+(.+)", re.IGNORECASE)


def read_lines(text: str) -> Source:
    filled = ((number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip())
    entries: list[WrittenQuestion] = []
    for number, line in islice(filled, MAX_ENTRIES):
        place = f"Line {number}"
        if not (aside := _ASIDE.fullmatch(line.strip())):
            wording, *choices = _LIST_MARK.sub("", line).split("|")
            entries.append(WrittenQuestion(place, _read_wording(wording.strip(), place), choices))
        elif (label := aside[1].lower()) == "section":
            entries.append(WrittenQuestion(place, {"section": aside[2].strip()}))
        elif label == "section if":
            if not (entries and entries[-1].only_heading):
                raise ValidationError(f"{place}: {label} belongs on the line after its section.")
            _add_line(entries[-1], "section_if", aside[2])
        elif entries and not entries[-1].only_heading and label in _ASIDES:
            _add_line(entries[-1], _ASIDES[label], aside[2])
        else:
            raise ValidationError(f"{place}: {label} belongs on the line after its question.")
    return read_entries(entries)


def _add_line(entry: WrittenQuestion, name: str, text: str) -> None:
    """Put a line into its cell. A second one adds items or a clause, or carries on the text."""
    joint = {"items": "|", "show_if": ";", "section_if": ";"}.get(name, " ")
    entry.cells[name] = f"{entry.cells[name]}{joint}{text}" if name in entry.cells else text


def write_lines(question: Question, number: int) -> list[str]:
    """Write a question as it would be pasted, without its key."""
    settings = [f"{question.kind} {question.type}"]
    numbers = {name: getattr(question, name) for name in NUMBER_FIELDS}
    settings += [f"{name} {value}" for name, value in numbers.items() if value is not None]
    if question.hides_answer and not question.required:
        settings.append("optional")
    if question.reverse:
        settings.append("reverse")
    settings += [f"{name} {value}" for name in ("good", "score") if (value := vars(question)[name])]
    plain = settings == [f"{PRIVATE} {YesNo.name}"]
    wording = question.text if plain else f"{question.text} [{', '.join(settings)}]"
    asides = {
        "Help": question.help,
        "Not applicable": question.not_applicable,
        "Within": question.within,
        "Parents": " | ".join(question.parents),
        **{
            name.replace(".", " ").capitalize(): cell
            for name, cell in write_cells(question).items()
        },
        "Show if": write_condition(question.show_if),
    }
    heading = {"Section": question.section, "Section if": write_condition(question.section_if)}
    return [
        *(f"{name}: {text}" for name, text in heading.items() if text),
        " | ".join([f"{number}. {wording}", *question.choices]),
        *(f"{name}: {text}" for name, text in asides.items() if text),
    ]


def _read_wording(wording: str, place: str) -> dict[str, str]:
    """Split off brackets that start with a kind or a type. Any others are part of the text."""
    brackets = _BRACKETS.search(wording)
    parts = [part.strip() for part in re.split("[,;]", brackets[1])] if brackets else []
    if not (brackets and read_label(parts[0])):
        return {"text": wording}
    cells = {"text": wording[: brackets.start()], "kind": parts[0]}
    for part in filter(None, parts[1:]):
        if setting := _SETTING.fullmatch(part):
            cells[setting[1].lower()] = setting[2]
        elif part.lower() in ("required", "optional"):
            cells["required"] = part
        elif part.lower() in ("reverse", "reversed"):
            cells["reverse"] = part
        elif read_label(part) and "type" not in cells:
            cells["type"] = part
        else:
            raise ValidationError(
                f"{place}: {quote(part)} is not understood. The brackets can hold a kind, a type, "
                "“optional”, “reverse”, and settings such as “min 0”, “max 9”, “top 2”, “good no”, "
                "“score Support” or “key age”."
            )
    return cells
