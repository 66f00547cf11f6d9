"""Reads questions from a CSV file or a workbook, one a row."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from surveys.authoring.importing.cells import NUMBER_FIELDS
from surveys.authoring.importing.choices import split_choices
from surveys.authoring.importing.entries import MAX_ENTRIES, WrittenQuestion, read_entries
from surveys.authoring.importing.methods import METHOD_COLUMNS
from surveys.authoring.importing.source import Source
from surveys.authoring.importing.xlsform.file import is_survey_sheet
from surveys.common.spreadsheets import (
    SheetRow,
    Spreadsheet,
    TableError,
    WantedColumn,
    fold_name,
    open_grids,
    quote_all,
)
from surveys.common.uploads import RowFaults
from surveys.definition.mechanisms.plain import MAX_GROUPS

_QUESTION = WantedColumn(
    "question",
    ("text", "question text", "questions", "wording"),
    # A bare list has no header, so its questions are known by their question marks. A cell that
    # starts in lower case is only the part of a question after its comma.
    holds=lambda cell: cell.endswith(("?", "؟", "？")) and not cell[0].islower(),
)
_QUESTION_NAMES = {_QUESTION.name, *_QUESTION.aliases}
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


def is_pasted_table(text: str) -> bool:
    """Says whether the text is cells copied from a spreadsheet, with their header row."""
    rows = (line.split("\t") for line in text.lstrip().splitlines()[:10])
    return any(
        len(row) > 1 and _QUESTION_NAMES & {fold_name(cell.strip()) for cell in row} for row in rows
    )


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
