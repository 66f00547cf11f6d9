"""Reads the wanted columns of a data file."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from analytics.data_files.cells import Cells, fold
from analytics.data_files.counts import SAMPLED_ROWS
from analytics.data_files.numbers import read_number
from analytics.data_files.responses import select_responses
from analytics.data_files.spss_stata import PROGRAMS, read_variables
from surveys.common.quoting import quote, quote_all
from surveys.common.spreadsheets.errors import SeveralSheets, TableError
from surveys.common.spreadsheets.reading import check_size, pick_columns, read_table
from surveys.common.spreadsheets.writing import unescape_formula

SIZE_LIMIT = 500 * 2**20
_ROWS_AT_ONCE = 5000
_LABEL_COLUMNS = 8
# `analytics.exports.rows` writes these names into its workbooks.
CODEBOOK_SHEET = "Read this first"
ROWS_WITH_DIRECT_SHEET = "Rows with direct answers"
DIRECT_MARK = "Direct: sent as chosen"
_MOST_CODEBOOK_ROWS = 20_000


@dataclass(frozen=True)
class DataFile:
    columns: dict[str, Cells]
    # What was assumed or left out in a way that could change a figure.
    warnings: list[str]
    # Which part of the file was read.
    notes: list[str]
    # Every column's name, and the first whole rows.
    header: Sequence[str]
    top: Sequence[Sequence[str]]
    # What the file says of itself: the column that weights it, and those that had no coins.
    weight: str | None = None
    direct: frozenset[str] = frozenset()

    def refuse_own_weight(self, count: str | None) -> None:
        """Ask what the file's own weight is, since SPSS uses one for both weights and counts."""
        if self.weight and not (count and self.columns[count].name == self.weight):
            name = quote(self.weight)
            raise TableError(
                f"SPSS weights this file by {name}. Add --weight {name} if those are sampling "
                f"weights, --count {name} if they are numbers of people, or else --unweighted."
            )


def read_columns(
    path: Path,
    names: Sequence[str],
    amounts: Sequence[str],
    where: Mapping[str, Sequence[str]],
    missing: Sequence[str] = (),
    encoding: str | None = None,
    with_labels: bool = False,
    sheet: str | None = None,
) -> DataFile:
    """Read the columns in `names`, `amounts` and `where`, from the rows that `where` keeps.

    `amounts` are the columns of counts, weights and chances. A code in `missing` applies to those
    only if it could not be an amount. `with_labels` also reads a spreadsheet's first columns, in
    which a table of counts marks its totals.
    """
    data, wanted = _read_bytes(path), list(dict.fromkeys([*names, *amounts, *where]))
    if (suffix := path.suffix.lower()) in PROGRAMS:
        if sheet is not None:
            raise TableError(f"A {suffix} file has no sheets to choose from.")
        columns, header, top, weight = read_variables(data, suffix, wanted, encoding)
        file = DataFile(columns, [], [], header, top, weight)
    else:
        file = _read_spreadsheet(data, path.name, wanted, encoding, with_labels, sheet)
    if where:
        _filter_rows(file, where)
    for name in dict.fromkeys(names):
        file.warnings.extend(_empty_missing(file.columns[name], missing))
    impossible = [code for code in missing if (number := read_number(code)) is None or number < 0]
    for name in amounts:
        file.warnings.extend(_empty_missing(file.columns[name], impossible))
    return file


def _read_spreadsheet(
    data: bytes,
    file_name: str,
    names: Sequence[str],
    encoding: str | None,
    with_labels: bool,
    sheet: str | None,
) -> DataFile:
    try:
        table = read_table(data, file_name, names, limit=SIZE_LIMIT, encoding=encoding, sheet=sheet)
    except SeveralSheets as error:
        raise TableError(f"{error.cause} Choose one with --sheet NAME.") from None
    previews: list[int] = []
    left_out: list[str] = []
    responses = select_responses(table, left_out, previews)
    top = list(islice(responses, SAMPLED_ROWS))
    positions = dict(zip(names, table.positions, strict=True))
    for place, name in enumerate(table.header[:_LABEL_COLUMNS] if with_labels else ()):
        if place not in positions.values():
            positions.setdefault(name or f"number {place + 1}", place)
    rows = pick_columns(chain(top, responses), list(positions.values()))
    # Packed a block at a time: a Python string for each cell would take four times the memory.
    numbers, blocks = [], []
    while block := list(islice(rows, _ROWS_AT_ONCE)):
        numbers.append(np.array([row.number for row in block]))
        blocks.append(np.array([row.cells for row in block], dtype=StringDType()))
    warnings = [*table.list_notes(), *left_out]
    if not blocks:
        raise TableError(
            " ".join(["The file has no rows below the names of its columns.", *warnings])
        )
    row_numbers = np.concatenate(numbers)
    columns = {
        name: Cells(
            name=found or name,
            texts=_unescape(np.concatenate([packed[:, place] for packed in blocks]), table.sheet),
            rows=row_numbers,
            separator=table.separator,
        )
        for place, (name, found) in enumerate(zip_longest(positions, table.names))
    }
    notes = [f"The sheet {quote(table.sheet)} was read."] if table.sheet else []
    first, last = row_numbers[0], row_numbers[-1]
    explained = sum(first < number < last for number in (*table.hidden, *previews))
    if skipped := last - first + 1 - len(row_numbers) - explained:
        notes.append(f"Empty rows and repeated headers passed over: {skipped:,}.")
    direct = _list_direct_columns(data) if table.sheet == ROWS_WITH_DIRECT_SHEET else frozenset()
    return DataFile(columns, warnings, notes, table.header, [r.cells for r in top], direct=direct)


def _filter_rows(file: DataFile, where: Mapping[str, Sequence[str]]) -> None:
    """Keep the rows that have one of the given values in each of the given columns."""
    masks, conditions = [], []
    for name, values in where.items():
        cells = file.columns[name]
        texts, matching = cells.list_texts(), []
        for value in values:
            if not (spellings := cells.find_spellings(texts, value)):
                raise TableError(
                    f"There is no row in which {quote(cells.name)} is {quote(value)}. It holds "
                    f"{quote_all([cells.show(text) for text in texts])}."
                )
            matching += spellings
        masks.append(cells.recode(dict.fromkeys(matching, True), False, np.bool_))
        conditions.append(f"{quote(cells.name)} is {' or '.join(map(quote, values))}")
    kept, condition = np.logical_and.reduce(masks), " and ".join(conditions)
    if not kept.any():
        raise TableError(f"There is no row in which {condition}.")
    file.notes.append(f"Only rows in which {condition} are used: {kept.sum():,} of {len(kept):,}.")
    for name, cells in file.columns.items():
        file.columns[name] = replace(cells, texts=cells.texts[kept], rows=cells.rows[kept])


def _unescape(texts: NDArray[Any], sheet: str | None) -> NDArray[Any]:
    """Remove the apostrophe by which a CSV file keeps a label such as +1 from being a formula."""
    if sheet is None and (marked := np.strings.find(texts, "'") >= 0).any():
        texts[marked] = [unescape_formula(text) for text in texts[marked].tolist()]
    return texts


def _read_bytes(path: Path) -> bytes:
    check_size(path.stat().st_size, SIZE_LIMIT)
    with path.open("rb") as file:
        return file.read(SIZE_LIMIT + 1)  # A pipe has no size to check beforehand.


def _empty_missing(cells: Cells, missing: Sequence[str]) -> list[str]:
    if not (codes := {fold(code) for code in missing} - {""}):
        return []
    notes = []
    for text in cells.list_texts():
        if fold(text) in codes or fold(cells.labels.get(text, "")) in codes:
            chosen = cells.texts == text
            cells.texts[chosen] = "."  # Missing, but not a cell that the file left empty.
            count, shown = np.count_nonzero(chosen), quote(cells.show(text))
            notes.append(f"In {quote(cells.name)}, rows with {shown} are missing: {count:,}.")
    return notes


def _list_direct_columns(workbook: bytes) -> frozenset[str]:
    import openpyxl  # Slow to import, and most files are CSV.

    book = openpyxl.load_workbook(io.BytesIO(workbook), read_only=True)
    if CODEBOOK_SHEET not in book.sheetnames:
        return frozenset()
    rows = book[CODEBOOK_SHEET].iter_rows(max_row=_MOST_CODEBOOK_ROWS, max_col=3, values_only=True)
    return frozenset(str(name) for name, _, mark in rows if mark == DIRECT_MARK)
