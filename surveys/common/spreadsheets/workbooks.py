"""Turns a workbook into a grid for each sheet, with each cell as its author sees it.

`openpyxl.load_workbook` cannot do this safely. Its read-only mode knows nothing of hidden rows or
merged cells, and its full mode makes an object for every cell that a range covers, so a tiny file
can fill any memory. python-calamine knows nothing of hidden rows, percentages or formulas without
a value. This module therefore drives the sheet parser that both of openpyxl's modes use.
"""

import io
import re
import warnings
from collections.abc import Generator, Iterator
from functools import partial
from typing import Any, NamedTuple, Self

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, BUILTIN_FORMATS_MAX_SIZE
from openpyxl.styles.stylesheet import Stylesheet
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import DATA_TAG, FORMULA_TAG, ROW_TAG, VALUE_TAG, WorkSheetParser
from openpyxl.xml.constants import ARC_STYLE
from openpyxl.xml.functions import fromstring, iterparse

from surveys.common.quoting import quote
from surveys.common.spreadsheets.errors import SAVE_AGAIN, TableError, TooManyRows
from surveys.common.spreadsheets.grids import (
    MOST_COLUMNS,
    MOST_ROWS,
    Grid,
    SheetRow,
    UnreadableCell,
    mark_date,
    mark_error,
    mark_formatted,
)
from surveys.common.spreadsheets.workbook_archive import WorkbookArchive, refuse_workbook
from surveys.common.spreadsheets.writing import replace_non_xml

_STRICT_NAMESPACE = b"http://purl.oclc.org/ooxml/spreadsheetml/main"
# A program that cannot calculate may store 0 for every formula, and ask Excel to do it on opening.
_NOT_CALCULATED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
_NO_VALUE = (
    "its formula has no stored value. Open the workbook in a spreadsheet program, recalculate it "
    "and save it again."
)
# A row may have this many empty cells for each that it fills.
_CELLS_EARNED = 200
# The parts of a number format that only pad or colour, and the formats that add no more than that.
_PADDING = re.compile(r"[_*].|\[[A-Za-z]+\d*\]|\\? ")
_PLAIN_FORMAT = re.compile(r"(?:general|@|[#,]*0?(?:\.[0#]*)?(?:e\+0+)?)(%?)", re.IGNORECASE)


def open_workbook(data: bytes, limit: int, most_rows: int) -> list[Grid]:
    # openpyxl warns of styles and extensions that it would lose on saving, which is never done.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    try:
        return _Workbook(data, limit, most_rows).list_grids()
    except TableError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise TableError(f"The file is damaged or is not a workbook. {SAVE_AGAIN}") from error


class _Merge(NamedTuple):
    min_col: int
    min_row: int
    max_col: int
    max_row: int

    @classmethod
    def read(cls, cells: bytes) -> Self:
        left, top, right, bottom = range_boundaries(cells.decode())
        return cls(
            left or 1, top or 1, min(right or MOST_COLUMNS, MOST_COLUMNS), bottom or MOST_ROWS
        )


class _Workbook:
    def __init__(self, data: bytes, limit: int, most_rows: int) -> None:
        self.archive = archive = WorkbookArchive(data, limit, most_rows)
        self.reader: Any = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
        self.reader.archive = archive
        self.reader.read_manifest()
        main = archive.read("xl/workbook.xml") if "xl/workbook.xml" in archive.parts else b""
        if _STRICT_NAMESPACE in main:
            raise TableError(f'The workbook is in the format "Strict Open XML". {SAVE_AGAIN}')
        self.calculated = not _NOT_CALCULATED.search(main)
        self.reader.read_workbook()
        self._check_lengths(most_rows)
        self.reader.read_strings()
        styles: Any = Stylesheet()  # Its stubs lack the formats that it works out.
        if ARC_STYLE in archive.parts:
            styles = styles.from_tree(fromstring(archive.read(ARC_STYLE)))
        self.styles = styles
        formats = BUILTIN_FORMATS | dict(enumerate(styles.number_formats, BUILTIN_FORMATS_MAX_SIZE))
        # The number format of each style that shows more than a plain number, and whether that
        # is a percentage.
        self.formats: dict[int, tuple[str, bool]] = {}
        for place, style in enumerate(self.styles.cell_styles):
            code = formats.get(style.numFmtId, "General")[:255]
            plain = _PLAIN_FORMAT.fullmatch(_PADDING.sub("", code.partition(";")[0]))
            if not plain or plain[1]:
                self.formats[place] = code, bool(plain)
        self._cells_left = 2_000_000
        self._characters_left = 2_000_000 + 4 * archive.unpacked

    def list_grids(self) -> list[Grid]:
        grids: dict[str, Grid] = {}
        for sheet, link in self.reader.parser.find_sheets():
            if link.target in grids:
                raise ValueError("Two sheets share one part.")
            if link.target in self.archive.parts and "chartsheet" not in link.Type:
                hidden: set[int] = set()
                grids[link.target] = Grid(
                    partial(self._read_sheet, sheet.name, link.target, hidden),
                    sheet=sheet.name,
                    visible=sheet.state == "visible",
                    hidden=hidden,
                )
        return list(grids.values())

    def _check_lengths(self, most_rows: int) -> None:
        """Refuse a long sheet before the shared texts are read, which can take seconds."""
        for sheet, link in self.reader.parser.find_sheets():
            counts = self.archive.parts.get(link.target)
            if sheet.state == "visible" and counts and counts.least_rows > most_rows + 1:
                raise TooManyRows(most_rows, f"The sheet {quote(sheet.name)}")

    def _read_sheet(self, title: str, part: str, hidden: set[int]) -> Iterator[SheetRow]:
        try:
            merges = [_Merge.read(cells) for cells in self.archive.parts[part].merges]
            yield from self._fill_merged(self._read_rows(part, hidden), merges)
        except TableError:
            raise
        except Exception as error:
            raise TableError(f"The sheet {quote(title)} is damaged. {SAVE_AGAIN}") from error

    def _read_rows(self, part: str, hidden: set[int]) -> Iterator[tuple[int, list[str]]]:
        previous = 0
        with self.archive.open(part) as file:
            parser = _CellParser(file, self)
            for number, cells in parser.parse():
                if number > MOST_ROWS:
                    raise refuse_workbook(f"has more than the limit of {MOST_ROWS:,} rows")
                if number <= previous:
                    raise ValueError("The rows are out of order.")
                previous = number
                attributes = parser.row_dimensions.pop(str(number), {})
                if texts := {cell["column"]: text for cell in cells if (text := self._show(cell))}:
                    if attributes.get("hidden") in ("1", "true"):
                        hidden.add(number)
                    self._spend(
                        max(texts) - _CELLS_EARNED * len(texts), sum(map(len, texts.values()))
                    )
                    row = [""] * max(texts)
                    for column, text in texts.items():
                        row[column - 1] = text
                    yield number, row

    def _show(self, cell: dict[str, Any]) -> str:
        value = cell["value"]
        if value is None:
            return ""
        match cell["data_type"]:
            case "n":
                return self._show_number(value, cell["style_id"])
            case "b":
                return "TRUE" if value else "FALSE"
            case "d":
                return mark_date(str(value))
            case "e":
                return mark_error(value)
            case "f":
                return UnreadableCell(value, _NO_VALUE)
        return _unescape(value).strip()

    def _show_number(self, number: float, style: int) -> str:
        # Excel itself shows fifteen digits. A longer whole number is an id.
        text = str(number) if isinstance(number, int) else f"{number:.15g}"
        if style not in self.formats:
            return text
        code, is_percentage = self.formats[style]
        return f"{100 * number:.15g}%" if is_percentage else mark_formatted(text, code)

    def _fill_merged(
        self, rows: Iterator[tuple[int, list[str]]], merges: list[_Merge]
    ) -> Iterator[SheetRow]:
        """Copy a merged cell's value into each of its rows, but only into its first column."""
        waiting = sorted(merges, key=lambda merge: merge.min_row, reverse=True)
        current: list[tuple[_Merge, str]] = []
        for number, cells in rows:
            while waiting and (merge := waiting[-1]).min_row <= number:
                waiting.pop()
                if merge.min_row == number and any(cells[merge.min_col - 1 : merge.min_col]):
                    current.append((merge, cells[merge.min_col - 1]))
            if current := [(merge, text) for merge, text in current if merge.max_row >= number]:
                # A title or a heading is merged across a row that holds nothing else.
                is_banner = len(cells) - cells.count("") == 1
                for merge, text in current:
                    self._spend(merge.max_col - merge.min_col + 20, len(text))
                    _cover(cells, merge, text, is_banner and merge.min_row == number)
            yield SheetRow(number, tuple(cells))

    def _spend(self, cells: int, characters: int) -> None:
        """Limit far-away cells and repeated long texts, which take no space but much time."""
        self._cells_left -= cells
        self._characters_left -= characters
        if self._cells_left < 0 or self._characters_left < 0:
            raise refuse_workbook("spreads over far more cells than it fills")


class _CellParser(WorkSheetParser):
    """A sheet parser that gives a formula's stored value, or the formula if it has none."""

    def __init__(self, file: Any, workbook: _Workbook) -> None:
        super().__init__(
            file,
            workbook.reader.shared_strings,
            data_only=True,
            epoch=workbook.reader.wb.epoch,
            date_formats=workbook.styles.date_formats,
            timedelta_formats=workbook.styles.timedelta_formats,
        )
        self._calculated = workbook.calculated

    def parse(self) -> Generator[Any, None, None]:
        """Yield each row and let go of it.

        openpyxl keeps an element for every row. No other thread can run while the garbage
        collector goes through those, or while they are freed.
        """
        rows = None
        for event, element in iterparse(self.source, ("start", "end")):
            if event == "start":
                rows = element if element.tag == DATA_TAG else rows
            elif element.tag == ROW_TAG:
                yield self.parse_row(element)
                (element if rows is None else rows).clear()

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        value, kind = cell["value"], cell["data_type"]
        if value or (formula := element.find(FORMULA_TAG)) is None:
            return cell
        is_empty_text = kind == "str" and element.find(VALUE_TAG) is not None
        is_placeholder = kind == "n" and not self._calculated
        if (value is None and not is_empty_text) or is_placeholder:
            return {**cell, "data_type": "f", "value": f"={formula.text or ''}"}
        return cell


def _cover(cells: list[str], merge: _Merge, text: str, is_banner: bool) -> None:
    first, last = merge.min_col, merge.max_col
    covered = ""
    if last > first and not is_banner:
        column = get_column_letter(first)
        covered = UnreadableCell("", f"it is merged with column {column}. Unmerge the cells.")
    cells += [""] * (first - len(cells))
    cells[first - 1 : last] = [text, *[covered] * (last - first)]


def _unescape(text: str) -> str:
    """Undo a workbook's escapes, such as _x000D_ for a carriage return. An emoji takes two."""
    if "_x" in text:
        halves = unescape(text).encode("utf-16", "surrogatepass")
        text = replace_non_xml(halves.decode("utf-16", "replace"))
    return text.replace("\r\n", "\n").replace("\r", "\n")
