"""Writes questions as a spreadsheet that an import can read back."""

from collections.abc import Iterator, Sequence

from surveys.authoring.importing.conditions import NO_CONDITION, write_condition
from surveys.authoring.importing.methods import write_cells
from surveys.authoring.scales import USUAL_SCALES
from surveys.common.spreadsheets.writing import Cell, write_csv, write_xlsx
from surveys.definition.answer_types import Scale, TickAll, WholeNumber
from surveys.definition.questions import BACKGROUND, DIRECT, Question

_HEADER = (
    *("section", "question", "kind", "type", "required", "help", "top", "min", "max", "key"),
    *("reverse", "good", "not_applicable", "score", "within", "parents"),
)
# The example spreadsheet has one question of each type.
EXAMPLES = tuple(
    Question.from_json(item)
    for item in (
        {"text": "Have you been bullied at work?", "section": "In confidence"}
        | {"help": "In the past twelve months", "good": "no"},
        {"text": "How often did you call in sick while well?", "type": Scale.name}
        | {"choices": ["Never", "Once", "More often"], "reverse": True},
        {"text": "Why would you leave?", "choices": ["Pay", "My manager", "Hours"]},
        {"text": "I am proud of my work", "kind": DIRECT, "type": Scale.name}
        | {"choices": USUAL_SCALES["Agreement"], "section": "You and your job"}
        | {"score": "Engagement", "not_applicable": "I cannot say"},
        {"text": "Hours in a usual week", "kind": DIRECT, "type": WholeNumber.name}
        | {"min": 0, "max": 80},
        {"text": "Which do you use?", "kind": DIRECT, "type": TickAll.name}
        | {"choices": ["Gym", "Canteen", "Courses"]},
        {"text": "Your site", "kind": BACKGROUND, "choices": ["North", "South"], "key": "site"},
        {"text": "Your team", "kind": BACKGROUND, "choices": ["Stores", "Drivers", "Office"]}
        | {"within": "site", "parents": ["North", "North", "South"]},
    )
)


def write_questions(questions: Sequence[Question], suffix: str) -> bytes:
    """Each choice gets its own column, because a label may hold any separator.

    The columns for methods and conditions appear only where a question needs them.
    """
    most = max([2, *(len(question.choices) for question in questions)])
    designs = list(_write_designs(questions))
    used = [name for name in next(iter(designs), ()) if any(each[name] for each in designs)]
    rows: list[Sequence[Cell]] = [
        [*_HEADER, *used, *(f"choice {number}" for number in range(1, most + 1))]
    ]
    for question, design in zip(questions, designs, strict=True):
        choices = [*question.choices, *[None] * (most - len(question.choices))]
        rows.append([*_write_basics(question), *(design[name] or None for name in used), *choices])
    return write_csv(rows) if suffix == "csv" else write_xlsx({"Questions": rows})


def _write_basics(question: Question) -> list[Cell]:
    separator = "\n" if any("|" in parent for parent in question.parents) else " | "
    cells = question.to_json() | {
        "reverse": "yes" if question.reverse else None,
        "parents": separator.join(question.parents) or None,
        "question": question.text,
        "required": ("yes" if question.required else "no") if question.hides_answer else None,
    }
    return [cells.get(name) for name in _HEADER]


def _write_designs(questions: Sequence[Question]) -> Iterator[dict[str, str | float]]:
    """Mark a section that repeats the heading above it, or an import would join the two."""
    above = None
    for question in questions:
        of_section = write_condition(question.section_if)
        if above and above.section_if and above.section.casefold() == question.section.casefold():
            of_section = of_section or NO_CONDITION
        above = question if question.section else above
        conditions = {"show_if": write_condition(question.show_if), "section_if": of_section}
        yield write_cells(question) | conditions
