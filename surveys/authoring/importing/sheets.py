"""Reads and writes questions as a CSV file or a workbook, with one in each row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from surveys.authoring.importing.choices import split_choices
from surveys.authoring.importing.conditions import NO_CONDITION, write_condition
from surveys.authoring.importing.entries import (
    MAX_ENTRIES,
    NUMBER_FIELDS,
    WrittenQuestion,
    read_entries,
)
from surveys.authoring.importing.labels import QUESTION_NAMES
from surveys.authoring.importing.methods import METHOD_COLUMNS, write_cells
from surveys.authoring.importing.source import Source
from surveys.authoring.importing.xlsform.file import is_survey_sheet
from surveys.authoring.scales import USUAL_SCALES
from surveys.common.quoting import quote_all
from surveys.common.spreadsheets.errors import TableError
from surveys.common.spreadsheets.grids import SheetRow
from surveys.common.spreadsheets.header import WantedColumn, fold_name
from surveys.common.spreadsheets.reading import Spreadsheet, open_grids
from surveys.common.spreadsheets.writing import Cell, write_csv, write_xlsx
from surveys.common.uploads import RowFaults
from surveys.definition.answer_types import Scale, TickAll, WholeNumber
from surveys.definition.mechanisms.plain import MAX_GROUPS
from surveys.definition.questions import BACKGROUND, DIRECT, Question

_QUESTION = WantedColumn(
    "question",
    QUESTION_NAMES,
    # A bare list has no header, so its questions are known by their question marks. A cell that
    # starts in lower case is only the part of a question after its comma.
    holds=lambda cell: cell.endswith(("?", "؟", "？")) and not cell[0].islower(),
)
# This is far more than a survey has, since the workbook's other sheets count too.
_MOST_ROWS = 10_000
# The other fields of a question, each with the other names of its column.
_ALIASES = {
    "key": ("variable",),
    "kind": (),
    "type": (),
    "required": ("required?",),
    "top": ("favourable", "favorable"),
    "min": ("minimum",),
    "max": ("maximum",),
    "help": ("help text", "hint"),
    "section": ("section heading",),
    "choices": ("options", "answers"),
    "reverse": ("reverse?", "reversed", "reversed?", "reverse scored", "reverse coded"),
    "good": ("good answer", "welcome answer"),
    "not_applicable": ("not applicable", "n/a"),
    "score": ("score name",),
    "within": (),
    "parents": (),
    "method": ("method name",),
    **{
        column: (f"forced {name}",) if name in ("yes", "no") else (name, f"{name} question")
        for column, name in METHOD_COLUMNS.items()
    },
    "items": ("list items",),
    "weights": (),
    "show_if": ("show only if",),
    "section_if": (),
}
_FIELDS = ("text", *_ALIASES)
_COLUMNS = [
    _QUESTION,
    *(WantedColumn(name, aliases, required=False) for name, aliases in _ALIASES.items()),
    # One choice past the limit is read, so that a question with too many is refused, not cut short.
    *(
        WantedColumn(f"choice {n}", (f"choice{n}", f"option {n}", f"option{n}"), required=False)
        for n in range(1, MAX_GROUPS + 2)
    ),
]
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


def is_pasted_table(text: str) -> bool:
    """Say whether the text is cells copied from a spreadsheet, with their header row."""
    rows = (line.split("\t") for line in text.lstrip().splitlines()[:10])
    return any(fold_name(c.strip()) in QUESTION_NAMES for row in rows if len(row) > 1 for c in row)


def read_rows(data: bytes, name: str) -> Source:
    grids = open_grids(data, name, most_rows=_MOST_ROWS)
    if any(map(is_survey_sheet, grids)):
        raise TableError(
            "This is an XLSForm, or a part of one. Upload it as a whole workbook (.xlsx), with "
            "its questions in a sheet named “survey”."
        )
    table = Spreadsheet(grids, _COLUMNS, _MOST_ROWS)
    rows = list(islice(table.rows, MAX_ENTRIES))
    _refuse_damage(rows, table)
    return replace(read_entries(map(_read_row, rows)), notes=list(_list_notes(table)))


def _refuse_damage(rows: list[SheetRow], table: Spreadsheet) -> None:
    faults, names = RowFaults(), table.names
    for number, cells in rows:
        for column, name, cell in zip(_COLUMNS, names, cells, strict=True):
            # The range of a question about money may well be formatted as money.
            is_amount = column.name in NUMBER_FIELDS and cell.lstrip("-").isdecimal()
            if cell and not is_amount and (cause := table.explain_damage(cell)):
                faults.add(number, name or column.name, cause)
    faults.raise_any()


def _read_row(row: SheetRow) -> WrittenQuestion:
    place, cells = f"Row {row.number}", dict(zip(_FIELDS, row.cells, strict=False))
    choices = [*split_choices(cells.pop("choices"), place), *row.cells[len(_FIELDS) :]]
    return WrittenQuestion(place, cells, choices)


def _list_notes(table: Spreadsheet) -> Iterator[str]:
    yield from table.list_notes()
    for row in table.above:
        cells = quote_all([cell for cell in row.cells if cell])
        yield f"Row {row.number} was taken for a heading and left out: {cells}."
    if not table.header:
        yield "No row names the columns, so only the column with the questions was read."
    if unused := [name for name in table.header if name and name not in table.names]:
        yield f"These columns were left out: {quote_all(unused)}."


def write_questions(questions: Sequence[Question], suffix: str) -> bytes:
    """Write each choice into a column of its own, because a label may hold any separator.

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
    """Write the cells for each question's method and conditions.

    A section that repeats the heading above it is marked, or an import would join the two.
    """
    above = None
    for question in questions:
        of_section = write_condition(question.section_if)
        if above and above.section_if and above.section.casefold() == question.section.casefold():
            of_section = of_section or NO_CONDITION
        above = question if question.section else above
        conditions = {"show_if": write_condition(question.show_if), "section_if": of_section}
        yield write_cells(question) | conditions
