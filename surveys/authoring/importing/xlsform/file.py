"""Reads an XLSForm's cells. pyxform's own reader has no limits, so it never sees the file."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

from surveys.authoring.importing.labels import QUESTION_NAMES
from surveys.common.quoting import quote
from surveys.common.spreadsheets.errors import TableError
from surveys.common.spreadsheets.grids import Grid, SheetRow, UnreadableCell, explain_damage
from surveys.common.spreadsheets.header import fold_name
from surveys.common.spreadsheets.reading import check_size, is_workbook
from surveys.common.spreadsheets.workbook_archive import COPY_THE_TABLE, has_sheet

MAX_BYTES = 2 * 2**20
MAX_ROWS = 10_000
MAX_COLUMNS = 300
SURVEY, CHOICES, SETTINGS = "survey", "choices", "settings"
_SHEETS = (SURVEY, CHOICES, SETTINGS, "external_choices")
_SEARCHED_ROWS = 10
_WORDING = {"label", "caption", "hint", "form title", "title"}
_LIMITS = (
    f"A workbook with a sheet named “survey” is read as an XLSForm, which may have "
    f"{MAX_BYTES // 2**20} MB, and {MAX_ROWS:,} rows and {MAX_COLUMNS} columns in a sheet. "
    "Delete the rows, lists, sheets and pictures that it does not need."
)

# A row's number, and its cells that are filled in, by their column's name.
Cells = tuple[int, dict[str, str]]


@dataclass(frozen=True)
class FormFile:
    """A form's cells, in types that JSON has, since they travel in the page between previews."""

    name: str
    headers: dict[str, list[str]]
    sheets: dict[str, list[Cells]]
    other_sheets: list[str]


def open_xlsform(data: bytes, name: str) -> FormFile | None:
    """Read a form, or return None for any other file. Hidden rows and sheets count, as in ODK."""
    if not (is_workbook(data, name) and has_sheet(data, SURVEY)):
        return None
    from surveys.common.spreadsheets.workbooks import open_workbook  # openpyxl is slow to import.

    try:
        check_size(len(data), MAX_BYTES)
        grids = open_workbook(data, MAX_BYTES, MAX_ROWS)
    except TableError as error:
        raise TableError(f"{str(error).removesuffix(COPY_THE_TABLE)} {_LIMITS}") from None
    own = {each: grid for grid in grids if (each := (grid.sheet or "").strip().lower()) in _SHEETS}
    if SURVEY not in own or not is_survey_sheet(own[SURVEY]):
        return None
    others = [grid.sheet or "" for grid in grids if grid not in own.values()]
    form = FormFile(PurePath(name).stem, {}, {}, others)
    for sheet, grid in own.items():
        rows = grid.read()
        if top := next(rows, None):
            if sheet == SURVEY and not _is_header(top, grid):
                raise TableError(
                    "In an XLSForm, the first row of the sheet “survey” names its columns. Delete "
                    "the rows above that one."
                )
            names = [" ".join(cell.split()) for cell in top.cells]
            form.headers[sheet] = _check_header(sheet, [name for name in names if name])
            form.sheets[sheet] = list(_read_rows(sheet, names, rows))
    return form


def is_survey_sheet(grid: Grid) -> bool:
    """Recognise a form's sheet even under a title, so that its labels never pass for a list."""
    try:
        return any(_is_header(row, grid) for row in islice(grid.read(), _SEARCHED_ROWS))
    except TableError:  # This is reported later, if the grid is the one to read.
        return False


def _is_header(row: SheetRow, grid: Grid) -> bool:
    """Recognise a form's header by its type, name and label, which no sheet of questions has."""
    names = set(map(_name_column, row.cells[:MAX_COLUMNS]))
    is_form = "label" in names or (grid.sheet or "").strip().lower() == SURVEY
    return is_form and {"type", "name"} <= names and names.isdisjoint(QUESTION_NAMES)


def _name_column(header: str) -> str:
    return fold_name(header.partition(":")[0].strip())


def _check_header(sheet: str, names: list[str]) -> list[str]:
    if len(names) > MAX_COLUMNS:
        raise TableError(f"The sheet {quote(sheet)} has {len(names):,} columns. {_LIMITS}")
    if twice := [name for name in names if names.count(name) > 1]:
        raise TableError(f"The sheet {quote(sheet)} has two columns named {quote(twice[0])}.")
    return names


def _read_rows(sheet: str, names: list[str], rows: Iterator[SheetRow]) -> Iterator[Cells]:
    wording = {name for name in names if name and _name_column(name) in _WORDING}
    for number, row in rows:
        if number > MAX_ROWS + 1:
            raise TableError(f"The sheet {quote(sheet)} reaches row {number:,}. {_LIMITS}")
        cells = {name: cell for name, cell in zip(names, row, strict=False) if name and cell}
        for name, cell in cells.items():
            # A version is often a formula, and of the settings only the title is ever shown.
            matters = name in wording or (isinstance(cell, UnreadableCell) and sheet != SETTINGS)
            if matters and (cause := explain_damage(cell, from_text=False)):
                raise TableError(
                    f"Sheet {quote(sheet)}, row {number}, column {quote(name)}: {cause}"
                )
        if cells:
            yield number, {name: str(cell) for name, cell in cells.items()}
