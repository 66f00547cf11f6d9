"""Turns the rows of a file, or pasted lines, into questions in their sections."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError

from surveys.authoring.importing.cells import drop_empty, make_question
from surveys.authoring.importing.source import Source
from surveys.common.quoting import quote
from surveys.definition.questions import MAX_QUESTIONS

# Reading this many entries finds the first question past the limit, even if every question has a
# heading and all the lines that can follow it.
MAX_ENTRIES = 12 * (MAX_QUESTIONS + 1)


@dataclass(frozen=True)
class WrittenQuestion:
    """A question as it was written, or a section's heading, with its place, such as "Row 4"."""

    place: str
    cells: dict[str, str]
    choices: list[str] = field(default_factory=list)

    @property
    def only_heading(self) -> bool:
        filled = drop_empty(self.cells).keys() - {"section_if"}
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
        given = drop_empty(entry.cells).get("section_if", "")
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
            questions[entry.place] = make_question(cells, entry.choices, entry.place)
        except ValidationError as error:
            faults += error.messages
    if opening:
        faults.append(_describe_empty_section(opening))
    if faults:
        raise ValidationError(faults)
    return Source(questions)


def _describe_empty_section(heading: WrittenQuestion) -> str:
    return f"{heading.place}: the section {quote(heading.cells['section'])} has no question."
