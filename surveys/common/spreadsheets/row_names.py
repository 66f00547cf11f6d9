"""R writes a name before each row and none above them, so its header is one cell short."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise

from surveys.common.spreadsheets.errors import TableError
from surveys.common.spreadsheets.grids import MOST_COLUMNS, Grid, SheetRow

_SAMPLED_ROWS = 30
# By default, R puts the header and each row's name in quotation marks.
_QUOTED_START = re.compile(r'"[^\r\n]*"\r?\n"')
_NAME_OF_AN_ID = re.compile(r"(id|no|nr|number|#|case|row|respondent|participant)\W*$", re.I)
_NOTE = "The first cell of each row has no name above it, and was taken for R's row name."
_IN_DOUBT = (
    "Each row has one cell more than the header has names. If the first cell is a row name, "
    "put a name for it before the others. If not, add a name at the end."
)


def allow_for_row_names(grid: Grid, top: str) -> Grid:
    """Move the header one cell to the right if the rows start with names. `top` is the raw text."""
    rows = _sample_wider_rows(grid)
    if len(rows) < 2:
        return grid
    header, *sample = rows
    firsts, seconds = ([cells[position] for cells in sample] for position in (0, 1))
    last_filled = any(cells[-1] for cells in sample)
    if _QUOTED_START.match(top):
        if _counts_up(firsts) or (last_filled and len(set(firsts)) == len(firsts)):
            return _shift_header(grid, len(header) + 1)
        return grid
    # Rising numbers under a heading such as "id" are ids and not row names, unless the second
    # column rises too and could hold the ids.
    own_ids = _NAME_OF_AN_ID.search(header[0][-20:]) and not _counts_up(seconds)
    if len(sample) < 3 or not _counts_up(firsts) or own_ids:
        return grid
    # An empty last cell may as well come from a separator at the end of each row.
    return _shift_header(grid, len(header) + 1) if last_filled else replace(grid, refusal=_IN_DOUBT)


def _sample_wider_rows(grid: Grid) -> list[tuple[str, ...]]:
    """Return the first rows if each has one cell more than the header, and otherwise none."""
    rows: list[tuple[str, ...]] = []
    try:
        for _, cells in islice(grid.read(), _SAMPLED_ROWS):
            if len(cells) > MOST_COLUMNS or (rows and len(cells) != len(rows[0]) + 1):
                return []
            rows.append(cells)
    except TableError:  # This is reported later, if the separator is the right one.
        return []
    return rows


def _counts_up(cells: Sequence[str]) -> bool:
    if not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return False
    return all(int(a) < int(b) for a, b in pairwise(cells))


def _shift_header(grid: Grid, width: int) -> Grid:
    return replace(grid, read=partial(_read_shifted, grid, width), notes=(*grid.notes, _NOTE))


def _read_shifted(grid: Grid, width: int) -> Iterator[SheetRow]:
    rows = grid.read()
    for number, cells in islice(rows, 1):
        yield SheetRow(number, ("", *cells))
    for row in rows:
        if len(row.cells) != width:
            raise TableError(
                f"Row {row.number} has {len(row.cells)} cells, but the rows above it have {width}."
            )
        yield row
