"""Reads addresses from a plain list or a table, and accounts for every row. It saves nothing."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import merge
from itertools import islice

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from surveys.common.quoting import make_inert, quote, quote_all
from surveys.common.spreadsheets.grids import SheetRow
from surveys.common.spreadsheets.header import WantedColumn
from surveys.common.spreadsheets.reading import (
    Spreadsheet,
    check_size,
    is_workbook,
    pick_columns,
    read_table,
)
from surveys.common.spreadsheets.text_files import decode_text
from surveys.common.uploads import read_upload, refuses_bad_files
from surveys.invitations.addresses import clean_address, split_recipients
from surveys.invitations.issuing import MAX_INVITATIONS, check_inviting
from surveys.models import Roster, Survey

Row = tuple[int, str]

_TOO_LONG = f"The list is too long: a survey can have at most {MAX_INVITATIONS:,} invitations."
_MAX_ROWS = 2 * MAX_INVITATIONS  # A list within the limit may still repeat its addresses.
_MAX_COLUMNS = 10
_EMAIL = WantedColumn(
    "email",
    aliases=(
        *("e-mail", "email address", "e-mail address", "emailaddress", "work email", "mail"),
        *("e-mail-adresse", "correo", "correo electrónico", "courriel", "adresse e-mail"),
    ),
    holds=lambda cell: clean_address(cell) is not None,
    several=True,
)
_ADDRESS_HEADING = re.compile("mail|correo|courriel|add?ress", re.I)
_SOMEONE_ELSES = re.compile("manager|supervisor|vorgesetzt|responsable|emergency", re.I)
_SHOWN_CHARACTERS = 120


@dataclass(frozen=True)
class AddressSource:
    """The columns that hold addresses, the likeliest first. A plain list is an unnamed column."""

    columns: dict[str, list[Row]]
    # The rows above the table are shown to the owner, since one could be a mistyped address.
    above: list[Row]
    notes: list[str]


@refuses_bad_files(f"A survey can have at most {MAX_INVITATIONS:,} invitations.")
def read_addresses(text: str = "", file: "UploadedFile[bytes] | None" = None) -> AddressSource:
    if bool(text.strip()) == (file is not None):
        raise ValidationError("Either paste addresses or choose a file, but not both.")
    check_size(len(text))
    data, name = read_upload(file) if file else (text.encode(errors="replace"), "")
    if not is_workbook(data, name):
        text, notes = decode_text(data)
        if _is_list(text):
            return AddressSource({"": _take_rows(_read_list(text))}, [], list(notes))
    return _read_columns(read_table(data, name, [_EMAIL], most_rows=_MAX_ROWS))


def _take_rows(rows: Iterable[Row]) -> list[Row]:
    if len(taken := list(islice(rows, _MAX_ROWS + 1))) > _MAX_ROWS:
        raise ValidationError(_TOO_LONG)
    return taken


def _is_list(text: str) -> bool:
    """Tell a mail program's list from a table, whose second column may be the managers'.

    The text is a table if it has tabs, or if its first two lines have equally many bare cells.
    """
    first, *others = [line[:2000] for line in text.lstrip()[:100_000].splitlines()[:2]] or [""]
    entries = split_recipients(first)
    addresses = sum(clean_address(entry) is not None for entry in entries)
    if "\t" in first or 2 * addresses <= len(entries):
        return False
    spaced = addresses == len(entries) and (", " in first or "; " in first)
    if spaced or "<" in first or first.rstrip().endswith((";", ",")):
        return True
    cells = [line.count(",") + line.count(";") for line in (first, *others)]
    return not (others and cells[0] == cells[1] > 0)


def _read_list(text: str) -> Iterator[Row]:
    if max(map(text.count, ";,\n\r")) > 5 * _MAX_ROWS:
        raise ValidationError(_TOO_LONG)
    for number, line in enumerate(text.splitlines(), 1):
        for entry in split_recipients(line) if line else ():
            yield number, entry


def _read_columns(table: Spreadsheet) -> AddressSource:
    rows, above, header = list(table.whole_rows), table.above, table.header
    counts = _count_addresses(rows)
    if not header:
        header, above, first_rows = _find_headings(above, counts)
        rows = [*first_rows, *rows]
    headings = dict(enumerate(header))
    if table.header and (named := table.positions[0]) is not None:
        best = named
    else:  # The managers' column is known by its heading, or by having few different addresses.
        best = min(
            counts,
            default=0,
            key=lambda place: (
                bool(_SOMEONE_ELSES.search(headings.get(place, ""))),
                2 * counts[place] < max(counts.values()),
                place,
            ),
        )
    columns: dict[str, list[Row]] = {}
    for place in list(dict.fromkeys([best, *counts]))[:_MAX_COLUMNS]:
        name = " ".join(make_inert(headings.get(place, "")[:60]).split())
        if not name or name in columns:
            name = f"{name} (column {place + 1})" if name else f"Column {place + 1}"
        picked = pick_columns(iter(rows), [place])
        columns[name] = [(number, cell) for number, (cell,) in picked]
    if not header and len(columns) > 1:  # The table may be one list, wrapped into lines.
        columns["All columns"] = _take_rows(merge(*columns.values(), key=lambda row: row[0]))
    # Without a header, a mistyped first address looks like a title.
    titles = [(row.number, ", ".join(filter(None, row.cells))) for row in above]
    doubtful = [title for title in titles if not header or "@" in title[1]]
    return AddressSource(columns, doubtful, table.list_notes())


def _count_addresses(rows: Sequence[SheetRow]) -> dict[int, int]:
    """Count the different addresses in each column that has any."""
    cells: dict[int, set[str]] = {}
    for row in rows:
        for place, cell in enumerate(row.cells):
            if "@" in cell and (place in cells or clean_address(cell)):
                cells.setdefault(place, set()).add(cell)
    return {place: len(cells[place]) for place in sorted(cells)}


def _find_headings(
    above: tuple[SheetRow, ...], places: Iterable[int]
) -> tuple[tuple[str, ...], tuple[SheetRow, ...], tuple[SheetRow, ...]]:
    """Return the row with a heading like "Employee Email", and the rows before and after it."""
    for index, (_, cells) in reversed(list(enumerate(above))):
        names = [cells[place] for place in places if place < len(cells)]
        if any("@" not in name and _ADDRESS_HEADING.search(name) for name in names):
            return cells, above[:index], above[index + 1 :]
    return (), above, ()


@dataclass(frozen=True)
class LeftOut:
    row: int
    text: str
    reason: str


@dataclass(frozen=True)
class RosterReading:
    """`columns` are those that hold addresses, and `column` was read. A plain list has none."""

    addresses: list[str]
    left_out: list[LeftOut]
    column: str = ""
    columns: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_roster(survey: Survey, source: AddressSource, column: str = "") -> RosterReading:
    check_inviting(survey)
    notes, columns = list(source.notes), [name for name in source.columns if name]
    if column and column not in columns:
        others = f" These do: {quote_all(columns)}." if columns else ""
        raise ValidationError(f"No column named {quote(column)} holds addresses.{others}")
    if not column and len(columns) > 1:
        notes.append(f"{len(columns)} columns hold addresses. Check that the right one was read.")
    column = column or next(iter(source.columns))
    reading = validate_addresses(survey, source.columns[column])
    above = [_leave_out(number, text, "Stands above the list.") for number, text in source.above]
    return RosterReading(reading.addresses, above + reading.left_out, column, columns, notes)


def validate_addresses(survey: Survey, rows: Iterable[Row]) -> RosterReading:
    invited = set(list_addresses(survey))
    first_rows: dict[str, int] = {}
    left_out = []
    for number, text in _take_rows(rows):
        if len(first_rows) > MAX_INVITATIONS:
            raise ValidationError(_TOO_LONG)
        if (address := clean_address(text)) is None:
            left_out.append(_leave_out(number, text, _explain_malformed(text)))
        elif address in invited:
            left_out.append(_leave_out(number, text, "Already invited."))
        elif address in first_rows:
            left_out.append(_leave_out(number, text, f"Repeats row {first_rows[address]}."))
        else:
            first_rows[address] = number
    return RosterReading(list(first_rows), left_out)


def list_addresses(survey: Survey) -> list[str]:
    stored = Roster.objects.filter(survey=survey).values_list("addresses", flat=True).first()
    return stored.split("\n") if stored else []


def _explain_malformed(text: str) -> str:
    if not text.strip():
        return "Has no address."
    if text.count("@") > 1:
        return "Has more than one @. Give each address a row of its own."
    return "Not a valid address." if "@" in text else "Not an address: it has no @."


def _leave_out(row: int, text: str, reason: str) -> LeftOut:
    return LeftOut(row, make_inert(text[:_SHOWN_CHARACTERS]), reason)
