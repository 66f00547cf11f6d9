"""Writes CSV and XLSX files in which text stays text and numbers stay numbers."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice, zip_longest

Cell = str | int | float | None
Rows = Iterable[Sequence[Cell]]

# Where Excel expects semicolons, it starts a new cell at one, even inside quotation marks.
_FORMULA_START = re.compile(r"^(?=\s*[=+\-@])|(?<=[;\t\r\n])(?=\"?[=+\-@])")
_ESCAPE = re.compile(r"^'(?=\s*[=+\-@])|(?<=[;\t\r\n])'(?=\"?[=+\-@])")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape_formula(text: str) -> str:
    """Put an apostrophe before a text such as `=A1`. CSV has no other way to mark it as text."""
    return _FORMULA_START.sub("'", text)


def unescape_formula(text: str) -> str:
    """Undo `escape_formula`, for a file that comes back."""
    return _ESCAPE.sub("", text)


def replace_non_xml(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text)


def write_csv(rows: Rows) -> bytes:
    """Write UTF-8 with the byte-order mark that Excel needs, unless the text is plain ASCII."""
    lines = io.StringIO()
    csv.writer(lines).writerows(
        [escape_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    text = lines.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def write_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    """Write a sheet for each name. Text is stored as text, so it needs no apostrophe."""
    import openpyxl  # It is slow to import, and most downloads are CSV.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    workbook = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        rest = iter(rows)
        top = list(islice(rest, 100))
        for number, column in enumerate(zip_longest(*top), 1):
            longest = max(len(cell) if isinstance(cell, str) else 10 for cell in column)
            sheet.column_dimensions[get_column_letter(number)].width = min(longest + 2, 70)
        for row in chain(top, rest):
            cells: list[object] = list(row)
            for place, value in enumerate(row):
                if isinstance(value, str):
                    cells[place] = cell = WriteOnlyCell(sheet, replace_non_xml(value))
                    cell.data_type = "s"
            sheet.append(cells)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()
