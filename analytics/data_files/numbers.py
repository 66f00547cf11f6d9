"""Reads numbers written with a decimal point or a decimal comma, the same throughout a column."""

import math
import re
from collections.abc import Sequence

from analytics.data_files.cells import Cells
from surveys.common.quoting import quote
from surveys.common.spreadsheets.errors import TableError

_UNITS = "$€£¥%"
_SPACING = " \u00a0\u202f'’"


class _Notation:
    def __init__(self, decimal: str, thousands: str) -> None:
        digits = rf"\d+|[1-9]\d{{0,2}}(?:[{thousands}{_SPACING}]\d{{3}})+"
        number = rf"(?:(?:{digits})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
        self.pattern = re.compile(rf"[-+−]?(?:[{_UNITS}]\s?)?{number}(?:\s?[{_UNITS}])?")
        self.plain = str.maketrans({decimal: ".", "−": "-"}) | str.maketrans(
            "", "", thousands + _SPACING + _UNITS
        )

    def read(self, text: str) -> float | None:
        if not self.pattern.fullmatch(text):
            return None
        number = float("".join(text.translate(self.plain).split()))
        return number if math.isfinite(number) else None

    def read_all(self, texts: Sequence[str]) -> list[float] | None:
        numbers = []
        for text in texts:
            if (number := self.read(text)) is None:
                return None
            numbers.append(number)
        return numbers


_POINT = _Notation(".", ",")
_COMMA = _Notation(",", ".")


def read_number(text: str) -> float | None:
    """Read one number well enough to sort by. Only a whole column shows which notation is meant."""
    number = _POINT.read(text)
    return _COMMA.read(text) if number is None else number


def read_numbers(cells: Cells, values: Sequence[str]) -> list[float] | None:
    """Read each of the column's values as a number, or return None if one of them is text."""
    written = "".join(values)
    with_point = _POINT.read_all(values)
    # Semicolons are the sign of a country in which 1.234 may be over a thousand.
    plain = with_point is not None and "," not in written and cells.separator != ";"
    with_comma = None if plain else _COMMA.read_all(values)
    if with_point and with_comma and with_point != with_comma:
        text = next(t for t, a, b in zip(values, with_point, with_comma, strict=True) if a != b)
        raise TableError(
            f"In column {quote(cells.name)}, {cells.locate(text)} could have decimals or "
            "thousands. Write the column without thousands separators and with other than three "
            "decimals, or save the file as .xlsx."
        )
    numbers = with_point or with_comma
    if numbers is None and all(read_number(text) is not None for text in values):
        comma = next(text for text in values if _POINT.read(text) is None)
        point = next(text for text in values if _COMMA.read(text) is None)
        raise TableError(
            f"Column {quote(cells.name)} mixes decimal commas, as in {cells.locate(comma)}, with "
            f"decimal points, as in {cells.locate(point)}. Use one of them."
        )
    if numbers and len(units := [unit for unit in _UNITS if unit in written]) > 1:
        raise TableError(f"Column {quote(cells.name)} mixes the units {' and '.join(units)}.")
    if numbers and "%" in written:
        for text, number in zip(values, numbers, strict=True):
            if number and "%" not in text:
                raise TableError(
                    f"Column {quote(cells.name)} holds percentages, but {cells.locate(text)} has "
                    "no percent sign. Write the whole column in one way."
                )
    return numbers
