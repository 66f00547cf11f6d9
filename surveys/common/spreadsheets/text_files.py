"""Turns a text file into a grid for each separator that it might use."""

import codecs
import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise

from charset_normalizer import from_bytes

from surveys.common.quoting import quote
from surveys.common.spreadsheets.errors import SAVE_AGAIN, TableError, TooManyRows
from surveys.common.spreadsheets.grids import MOST_COLUMNS, Grid, SheetRow

# No text file holds this character, so splitting at it reads a file of one column with its commas.
_NO_SEPARATOR = "\0"
_SEPARATORS = (_NO_SEPARATOR, ",", ";", "\t", "|")
_LONGEST_ROW = 500_000
_DECLARED_SEPARATOR = re.compile(r'"?sep=([^\w"\r\n])"?[\r\n]', re.IGNORECASE)
# A file from R's write.table begins with quoted names, and has only spaces between its cells.
_SPACED = re.compile(r'"[^"\r\n]*"(?:(?: "[^"\r\n]*")+[\r\n]|\r?\n"[^"\r\n]*" [^\s,;|])')
_FILLED_ROW = re.compile(r'(?=[^\s,;])(?:[^"\r\n]++|"[^"]*+"?)++')
_CODE_FENCE = re.compile(r"^( {0,3}```+\w* *)(?=\r?$)", re.MULTILINE)
_UNICODE = ("utf_8", "utf_16")
_WINDOWS_NOTE = (
    "The file is not UTF-8, and was read as Windows-1252 (Western European). "
    f"Do accented letters look wrong? {SAVE_AGAIN}"
)
# This is charset-normalizer's own limit on the share of a text that may look garbled.
_MOST_GARBLED = 0.2

# R writes a name before each row and none above them, so its header is one cell short.
_SAMPLED_ROWS = 30
# By default, R puts the header and each row's name in quotation marks.
_QUOTED_START = re.compile(r'"[^\r\n]*"\r?\n"')
_NAME_OF_AN_ID = re.compile(r"(id|no|nr|number|#|case|row|respondent|participant)\W*$", re.I)
_ROW_NAMES = "The first cell of each row has no name above it, and was taken for R's row name."
_IN_DOUBT = (
    "Each row has one cell more than the header has names. If the first cell is a row name, "
    "put a name for it before the others. If not, add a name at the end."
)


def decode_text(data: bytes, encoding: str | None = None) -> tuple[str, tuple[str, ...]]:
    """Return the text, and a note if it was taken for Excel's Windows-1252.

    A byte-order mark outranks `encoding`.
    """
    try:
        other = codecs.lookup(encoding or "cp1252").name
    except LookupError:
        raise TableError(
            f"The encoding {quote(encoding or '')} is unknown. Some that are known: utf-8, "
            "utf-16, windows-1250, windows-1251, windows-1252, macintosh, shift_jis."
        ) from None
    # Every reading is kept, since the library's own ranking takes some UTF-8 for Windows-1252.
    readings = from_bytes(
        data, threshold=math.inf, cp_isolation=[*_UNICODE, other], preemptive_behaviour=False
    )
    best = min(
        readings, key=lambda each: (each.encoding in _UNICODE) == bool(encoding), default=None
    )
    assumed = best is not None and best.encoding not in _UNICODE and not encoding
    if best is None or (assumed and best.chaos >= _MOST_GARBLED):
        expected = encoding or "UTF-8 or Western European"
        raise TableError(
            f"The file is not {expected} text: it is in another encoding. {SAVE_AGAIN}"
        )
    if _NO_SEPARATOR in (text := str(best).removeprefix("\ufeff")):
        raise TableError(f"The file is not UTF-8 text: it holds zero bytes. {SAVE_AGAIN}")
    return text, (_WINDOWS_NOTE,) if assumed else ()


def remove_code_fence(text: str) -> str:
    """Empty the lines of backticks that come around a list or a table copied from Markdown.

    Lines keep their numbers. A fence inside a quoted cell is part of the cell, and stays.
    """
    if "```" not in text:
        return text
    pieces, quotes = _CODE_FENCE.split(text, maxsplit=1000), 0
    for place in range(1, len(pieces), 2):
        quotes += pieces[place - 1].count('"')
        if quotes % 2 == 0 or not pieces[place + 1].strip():
            pieces[place] = ""
    return "".join(pieces)


def open_text(data: bytes, encoding: str | None, most_lines: int, most_rows: int) -> list[Grid]:
    text, notes = decode_text(data, encoding)
    text = remove_code_fence(text)
    if (lines := max(text.count("\n"), text.count("\r"))) > most_lines:
        raise TableError(f"The file has more than the limit of {most_lines:,} rows.")
    # Splitting rows into cells is slow, so the filled rows of a long text are counted first.
    if lines > most_rows and any(islice(_FILLED_ROW.finditer(text), most_rows + 1, None)):
        raise TooManyRows(most_rows)
    top = text[:_LONGEST_ROW]
    separators: tuple[str, ...] = _SEPARATORS
    if declared := _DECLARED_SEPARATOR.match(top):
        separators = (_NO_SEPARATOR, declared[1])
        text = text[declared.end() - 1 :]
    elif _SPACED.match(top):
        separators = (" ",)
    # As UTF-8, a long text takes a quarter of the memory that StringIO would.
    data = text.encode(errors="replace")
    grids = [Grid(partial(_read_rows, data, each), each, notes=notes) for each in separators]
    return [_allow_for_row_names(grid, top) for grid in grids]


def _read_rows(data: bytes, separator: str) -> Iterator[SheetRow]:
    file = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    number = length = 0

    def read_lines() -> Iterator[str]:
        nonlocal length
        while line := file.readline(_LONGEST_ROW + 1):
            if (length := length + len(line)) > _LONGEST_ROW:
                raise TableError(
                    f"Row {number + 1} is longer than the limit of {_LONGEST_ROW:,} characters."
                )
            # R's write.table puts a backslash before a quotation mark inside a text.
            yield line.replace('\\"', '""') if separator in " \t" and line[0] == '"' else line

    # Without `strict`, one stray quotation mark would swallow the rows after it.
    reader = csv.reader(
        read_lines(), delimiter=separator, skipinitialspace=separator != " ", strict=True
    )
    try:
        for cells in reader:
            number, length = number + 1, 0
            if any(cells) and any(trimmed := tuple(map(str.strip, cells))):
                yield SheetRow(number, trimmed)
    except csv.Error as error:
        cause = (
            f"a cell of over {csv.field_size_limit():,} characters, or an unclosed quotation mark"
            if "field limit" in str(error)
            else "a quotation mark that is not closed just before a comma, semicolon or tab"
        )
        raise TableError(f"Row {number + 1} has {cause}.") from None


def _allow_for_row_names(grid: Grid, top: str) -> Grid:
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
    return replace(grid, read=partial(_read_shifted, grid, width), notes=(*grid.notes, _ROW_NAMES))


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
