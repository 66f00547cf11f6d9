"""A file's rows and cells, and the marks on cells that a spreadsheet program has changed."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from surveys.common.quoting import quote

# An Excel sheet has this many rows and columns.
MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384
_RETYPE = "Format the cell as Text, type it again, and save the file as a workbook (.xlsx)."
# Errors as Excel writes them into a CSV file in English, German, French, Spanish and Portuguese.
_ERROR = re.compile(
    r"#(?:N/[AD]|NV|[¡¿]?(?:DIV/0|VAL(?:UE|EUR|OR)|WERT|REF|BEZUG|NAME|NOM(?:BRE|E)?|N[UÚ]M|ZAHL"
    r"|NULL?O?|SPILL|CALC|ERROR)[!?])"
)
_MONTH = (
    r"(?:janv?|ene|feb|f[eé]vr?|mars?|mrz|mär|a[pbv]r|ma[yi]|ju[nl]|jui[nl]|aug|ago|août|sept?|set"
    r"|o[cku]t|nov|d[eéi]c|dez)"
)
# What Excel saves in a CSV file for a typed 1-2 or 10-19, such as "2-Jan", "02. Jan" or "Oct-19".
_DATE_FROM_RANGE = re.compile(
    rf"\d\d?[-/]{_MONTH}|\d\d\. {_MONTH}|{_MONTH}[-/]\d\d|\d\d?月\d\d?日", re.IGNORECASE
)


class SheetRow(NamedTuple):
    """`number` counts from 1 at the top of the file, as a spreadsheet shows it."""

    number: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Grid:
    """One way to read a file as rows: a sheet of a workbook, or text split at one separator."""

    # This gives each row that is not empty, from the top, with its cells trimmed.
    read: Callable[[], Iterator[SheetRow]]
    separator: str | None = None
    sheet: str | None = None
    visible: bool = True
    # The numbers of the rows that a filter or a person has hidden, among those read so far.
    hidden: Container[int] = frozenset()
    # What was assumed in reading the file this way.
    notes: tuple[str, ...] = ()
    # Why the grid cannot be read safely. This matters only if it has the wanted columns.
    refusal: str | None = None


class DoubtfulCell(str):
    """A cell that is fine as data but not as wording, such as a date or an error."""

    cause: str

    def __new__(cls, text: str, cause: str) -> Self:
        cell = super().__new__(cls, text)
        cell.cause = cause
        return cell


class UnreadableCell(DoubtfulCell):
    """A cell without a value of its own. The file is refused if the cell's column is read."""


def mark_date(text: str) -> DoubtfulCell:
    return DoubtfulCell(
        text, f"a spreadsheet has made a date or a time of this cell ({text}). {_RETYPE}"
    )


def mark_formatted(text: str, number_format: str) -> DoubtfulCell:
    return DoubtfulCell(
        text,
        f"the cell holds only the number {text}, and the rest of what it shows is its format, "
        f"{quote(number_format)}. {_RETYPE}",
    )


def mark_error(text: str) -> DoubtfulCell:
    return DoubtfulCell(text, f"the cell shows the error {quote(text)}. Correct it, or empty it.")


def explain_damage(cell: str, from_text: bool) -> str | None:
    """Say why a cell cannot be taken as wording, or return None if it can.

    A text file does not say which cells were dates, so there they are known by their spelling.
    """
    if isinstance(cell, DoubtfulCell):
        return cell.cause
    if _ERROR.fullmatch(cell):
        return mark_error(cell).cause
    if from_text and _DATE_FROM_RANGE.fullmatch(cell):
        return (
            f"{quote(cell)} looks like a date that a spreadsheet has made of a range such as 1-2. "
            + _RETYPE
        )
    return None
