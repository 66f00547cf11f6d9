"""Finds the row that names the columns, and with it the right sheet or separator."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from surveys.common.quoting import quote, quote_all
from surveys.common.spreadsheets.errors import SeveralSheets, TableError
from surveys.common.spreadsheets.grids import MOST_COLUMNS, Grid, SheetRow

_SEARCHED_ROWS = 100
_SEARCHED_CELLS = 50_000
_SEARCHED_CHARACTERS = 1_000_000
# Normalising a long run of accents takes time that grows with the square of its length.
_LONGEST_NORMALISED = 200


@dataclass(frozen=True)
class WantedColumn:
    """A column to read, which is found by its name or an alias in any letter case.

    A file without a header can still be read if exactly one column is required and that column
    has a `holds` test. The table then starts at the first cell that passes the test. If more
    than one column fits, the file is refused, unless `several` says that the caller will choose.
    """

    name: str
    aliases: tuple[str, ...] = ()
    required: bool = True
    holds: Callable[[str], bool] | None = None
    several: bool = False

    @cached_property
    def folded_names(self) -> dict[str, str]:
        return {name: fold_name(name) for name in (self.name, *self.aliases)}


@dataclass(frozen=True)
class Header:
    """A row that may name the columns. In a file without such a row, `cells` is empty."""

    grid: Grid
    # The data starts after the row with this number.
    number: int
    cells: tuple[str, ...]
    # For each wanted column, the positions of the cells that name it.
    matches: list[list[int]]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def merit(self) -> tuple[int, bool]:
        # A title can equal a column's name, so a row with more than one cell ranks higher.
        return sum(map(bool, self.matches)), len(self.filled) > 1


def find_header(grids: Sequence[Grid], columns: Sequence[WantedColumn]) -> Header:
    faults: list[TableError] = []
    candidates = [row for grid in grids for row in _read_candidates(grid, columns, faults)]
    if faults and grids[0].sheet:  # The sheet that cannot be read may be the one that is meant.
        raise faults[0]
    complete = [row for row in candidates if not _list_missing(row, columns)]
    if complete:
        return _choose(complete, columns)
    if header := _find_by_content(candidates, columns):
        return header
    if faults and len(faults) == len(grids):
        raise faults[0]
    raise _explain_missing(candidates, columns)


def find_columns(header: Sequence[str], names: Sequence[str]) -> list[int]:
    """Find the position of each name in a header that is already known."""
    grid = Grid(lambda: iter([SheetRow(1, tuple(header))]))
    found = find_header([grid], [WantedColumn(name) for name in names])
    return [positions[0] for positions in found.matches]


def fold_name(name: str) -> str:
    """Give a name one spelling, since programs swap spaces for `_`, `-` or, in R, a full stop."""
    if len(name) <= _LONGEST_NORMALISED:
        name = unicodedata.normalize("NFKC", name)
    return re.sub(r"[\s_.-]+", " ", name.lstrip("\ufeff").casefold())


def _read_candidates(
    grid: Grid, columns: Sequence[WantedColumn], faults: list[TableError]
) -> Iterator[Header]:
    searched = characters = 0
    for number, cells in _read_top(grid, faults):
        if len(cells) > MOST_COLUMNS:
            raise TableError(
                f"Row {number} has {len(cells):,} cells, past the limit of {MOST_COLUMNS:,}. "
                "Give each entry a row of its own."
            )
        folded: dict[str, list[int]] = {}
        for position, cell in enumerate(cells):
            if cell:
                folded.setdefault(fold_name(cell), []).append(position)
                searched, characters = searched + 1, characters + len(cell)
        yield Header(grid, number, cells, [_match(cells, folded, c) for c in columns])
        if searched > _SEARCHED_CELLS or characters > _SEARCHED_CHARACTERS:
            return


def _read_top(grid: Grid, faults: list[TableError]) -> Iterator[SheetRow]:
    try:
        yield from islice(grid.read(), _SEARCHED_ROWS)
    except TableError as fault:  # Under the wrong separator, sound quoting looks broken.
        faults.append(fault)


def _match(cells: tuple[str, ...], folded: dict[str, list[int]], column: WantedColumn) -> list[int]:
    for name, key in column.folded_names.items():
        if alike := folded.get(key):
            return [position for position in alike if cells[position] == name] or alike
    return []


def _list_missing(row: Header, columns: Sequence[WantedColumn]) -> list[WantedColumn]:
    return [c for c, found in zip(columns, row.matches, strict=True) if c.required and not found]


def _choose(complete: list[Header], columns: Sequence[WantedColumn]) -> Header:
    best = max(complete, key=lambda row: (row.merit, -row.number, len(row.cells)))
    _refuse_several_sheets([row for row in complete if row.merit[0] == best.merit[0]])
    for column, found in zip(columns, best.matches, strict=True):
        if len(found) > 1 and not column.several:
            raise TableError(
                f"Row {best.number} names {len(found)} columns {quote(column.name)}. "
                "Rename or remove all but one."
            )
    return best


def _count_unsplit(row: Header) -> int:
    """Count the separators that are left inside cells. The right separator leaves the fewest."""
    return sum("".join(row.cells).count(separator) for separator in ",;\t|")


def _refuse_several_sheets(rows: list[Header]) -> None:
    sheets = list(dict.fromkeys(row.grid.sheet for row in rows if row.grid.sheet))
    if len(sheets) > 1:
        raise SeveralSheets(sheets)


def _find_by_content(candidates: list[Header], columns: Sequence[WantedColumn]) -> Header | None:
    required = [column for column in columns if column.required]
    if len(required) != 1 or (holds := required[0].holds) is None:
        return None
    passing = [row for row in candidates if any(map(holds, row.filled))]
    if not passing:
        return None
    _refuse_several_sheets(passing)
    first = min(passing, key=lambda row: (row.number, _count_unsplit(row)))
    found = [position for position, cell in enumerate(first.cells) if cell and holds(cell)]
    if len(found) > 1 and not required[0].several:
        raise TableError(
            f"In row {first.number}, more than one column could be {quote(required[0].name)}. "
            "Put that name above the right one."
        )
    matches = [found if column.required else [] for column in columns]
    return Header(first.grid, first.number - 1, (), matches)


def _explain_missing(candidates: list[Header], columns: Sequence[WantedColumn]) -> TableError:
    if not candidates:
        return TableError("The file is empty.")
    widest = max(len(row.filled) for row in candidates)
    likely = max(
        candidates,
        key=lambda row: (row.merit[0], 2 * len(row.filled) > widest, -row.number, len(row.filled)),
    )
    name = _list_missing(likely, columns)[0].name
    names = {fold_name(cell)[:200]: cell for cell in likely.filled}
    near = difflib.get_close_matches(fold_name(name), names, n=1)
    suggestion = f" Did you mean {quote(names[near[0]])}?" if near else ""
    return TableError(
        f"No column is named {quote(name)}.{suggestion} "
        f"Row {likely.number} has {quote_all(likely.filled)}."
    )
