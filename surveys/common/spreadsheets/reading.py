"""Reads the wanted columns of a file, row by row."""

import sys
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile
from pathlib import PurePath

from surveys.common.quoting import quote, quote_all
from surveys.common.spreadsheets.errors import SAVE_AGAIN, TableError, TooManyRows
from surveys.common.spreadsheets.grids import Grid, SheetRow, UnreadableCell, explain_damage
from surveys.common.spreadsheets.header import WantedColumn, find_header
from surveys.common.spreadsheets.text_files import open_text
from surveys.common.spreadsheets.writing import unescape_formula

UPLOAD_LIMIT = 10 * 2**20
# This lets an upload have as many rows as a whole Excel sheet, since Excel sometimes saves all.
_BYTES_PER_ROW = 10
_ZIP_SIGNATURE = b"PK\x03\x04"
_OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    *(".dta", ".rda", ".rdata", ".rds", ".sas7bdat", ".sav", ".zsav", ".parquet", ".json"),
    *(".numbers", ".ods", ".xlsb", ".doc", ".docx", ".pdf", ".gz", ".zip"),
}


class Spreadsheet:
    """The table that has the wanted columns, in whichever of a file's grids it stands."""

    def __init__(
        self, grids: Sequence[Grid], columns: Sequence[WantedColumn | str], most_rows: int
    ) -> None:
        wanted = [WantedColumn(each) if isinstance(each, str) else each for each in columns]
        header = find_header(grids, wanted)
        self._grid = grid = header.grid
        if grid.refusal:
            raise TableError(grid.refusal)
        self.separator, self.sheet = grid.separator, grid.sheet
        # The names in the header row. A file without a header has none.
        self.header = header.cells
        # For each wanted column, its place in a whole row, or None if the file lacks it.
        self.positions = tuple(found[0] if found else None for found in header.matches)
        # The rows that are passed over before the table, such as a title.
        end = header.number - 1 if header.cells else header.number
        self.above = tuple(takewhile(lambda row: row.number <= end, grid.read()))
        # The rows that are neither empty nor hidden. They can be read only once, and reaching a
        # faulty row, or the first one past the limit, raises TableError.
        self.whole_rows = self._read_rows(header.number, most_rows)
        # The numbers of the hidden rows that were not empty. The list grows as rows are read.
        self.hidden: list[int] = []

    @property
    def names(self) -> tuple[str | None, ...]:
        """For each wanted column, its name as the file spells it."""
        return tuple(
            self.header[position] if self.header and position is not None else None
            for position in self.positions
        )

    @property
    def rows(self) -> Iterator[SheetRow]:
        """The wanted columns of `whole_rows`, without the apostrophes that `write_csv` adds."""
        for number, cells in pick_columns(self.whole_rows, self.positions):
            yield SheetRow(number, cells if self.sheet else tuple(map(unescape_formula, cells)))

    def explain_damage(self, cell: str) -> str | None:
        """Say why one of this file's cells cannot be taken as wording, or return None."""
        return explain_damage(cell, from_text=self.sheet is None)

    def list_notes(self) -> list[str]:
        """List what was assumed or left out. Call this after the rows have been read."""
        if not (count := len(self.hidden)):
            return list(self._grid.notes)
        rows = "1 row is" if count == 1 else f"{count:,} rows are"
        return [
            *self._grid.notes,
            f"{rows} hidden or filtered out in the workbook, and left out here too "
            f"(the first is row {self.hidden[0]}).",
        ]

    def _read_rows(self, after: int, most_rows: int) -> Iterator[SheetRow]:
        grid, width, count = self._grid, len(self.header), 0
        for row in dropwhile(lambda row: row.number <= after, grid.read()):
            number, cells = row
            if number in grid.hidden:
                self.hidden.append(number)
            # In a workbook a cell past the header is only a note. In text, the cells have shifted.
            elif grid.separator and 0 < width < len(cells) and any(cells[width:]):
                raise TableError(
                    f"Row {number} has {len(cells)} cells, but row {after} names {width} columns. "
                    f"Name every column, and put text that holds {quote(grid.separator)} in "
                    "quotation marks."
                )
            # Files that were joined end to end repeat their header.
            elif width < 2 or cells != self.header:
                if (count := count + 1) > most_rows:
                    raise TooManyRows(most_rows)
                if grid.sheet and UnreadableCell in map(type, cells):
                    self._refuse_unreadable(row)
                yield row

    def _refuse_unreadable(self, row: SheetRow) -> None:
        for position, cell in enumerate(row.cells):
            if isinstance(cell, UnreadableCell) and position in self.positions:
                column = quote(self.header[position]) if self.header else position + 1
                raise TableError(f"Row {row.number}, column {column}: {cell.cause}")


def check_size(size: int, limit: int = UPLOAD_LIMIT) -> None:
    """Refuse a file by its size alone, so that a caller need not read it into memory first."""
    if size > limit:
        raise TableError(f"The file is larger than the limit of {limit / 2**20:g} MB.")


def is_workbook(data: bytes, name: str) -> bool:
    """Tell a workbook from a text file, and refuse every other format."""
    if (suffix := PurePath(name).suffix.lower()) in _OTHER_FORMATS:
        raise TableError(f"A {suffix} file cannot be read. {SAVE_AGAIN}")
    if data.startswith(_OLD_OFFICE_SIGNATURE):
        raise TableError(f"The file is in the old .xls format or has a password. {SAVE_AGAIN}")
    return data.startswith(_ZIP_SIGNATURE)


def read_table(
    data: bytes,
    name: str,
    columns: Sequence[WantedColumn | str],
    *,
    limit: int = UPLOAD_LIMIT,
    most_rows: int = sys.maxsize,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Spreadsheet:
    grids = open_grids(data, name, limit=limit, most_rows=most_rows, encoding=encoding, sheet=sheet)
    return Spreadsheet(grids, columns, most_rows)


def open_grids(
    data: bytes,
    name: str,
    *,
    limit: int = UPLOAD_LIMIT,
    most_rows: int = sys.maxsize,
    encoding: str | None = None,
    sheet: str | None = None,
) -> list[Grid]:
    """Return a grid for each visible sheet, or for each separator that a text file might use.

    Reading rows is slow, so a file that plainly has more than `most_rows` below a header is
    refused before any is read.
    """
    check_size(len(data), limit)
    if not is_workbook(data, name):
        if sheet is not None:
            raise TableError("The file is not a workbook, so it has no sheets to choose from.")
        return open_text(data, encoding, limit // _BYTES_PER_ROW, most_rows)
    from surveys.common.spreadsheets.workbooks import open_workbook  # openpyxl is slow to import.

    grids = open_workbook(data, limit, most_rows)
    if sheet is not None:
        return [_find_sheet(grids, sheet)]
    visible = [grid for grid in grids if grid.visible]
    # Twocoin's own workbooks name every column on a sheet of notes too.
    return [grid for grid in visible if grid.sheet != "Read this first"] or visible


def pick_columns(rows: Iterator[SheetRow], positions: Sequence[int | None]) -> Iterator[SheetRow]:
    """Keep the cells at these positions. A short row, or a position of None, gives ""."""
    # An absent column reads the empty cell that is put at the end of each row.
    places = [-1 if position is None else position for position in positions]
    padding = ("",) * (max(places) + 2)
    for number, cells in rows:
        cells += padding[min(len(cells), len(padding) - 1) :]
        yield SheetRow(number, tuple(map(cells.__getitem__, places)))


def _find_sheet(grids: Sequence[Grid], name: str) -> Grid:
    """Ignore letter case, since Excel allows no two sheets whose names differ only in that."""
    for grid in grids:
        if (grid.sheet or "").strip().casefold() == name.strip().casefold():
            return grid
    names = quote_all([grid.sheet or "" for grid in grids])
    raise TableError(f"No sheet is named {quote(name)}. The workbook has {names}.")
