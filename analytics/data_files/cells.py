"""One column of a data file as text, and the ways in which people write its values."""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import repeat
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from surveys.common.quoting import quote
from surveys.common.spreadsheets.errors import TableError

YES = frozenset({"yes", "y", "true", "t", "1"})
NO = frozenset({"no", "n", "false", "f", "0"})
# R writes NA, SPSS #NULL!, Excel #N/A, pandas <NA>, and Stata and SAS a full stop or .a to .z.
# Twocoin's own rows can hold not_applicable. Importing that name would load Django.
MISSING = frozenset(
    {"", "na", "n/a", "#n/a", "#null!", "null", "nan", "<na>", ".", "not_applicable"}
    | {f".{letter}" for letter in f"{ascii_lowercase}_"}
)
# These are often codes for no answer, but only the codebook can say so.
LIKELY_CODE = re.compile(r"-9{0,5}[789]|-(?:66|77|88)|9{2,5}[789]|99")
# A whole number may end in one or two decimal zeros. Three zeros could be thousands.
_WHOLE_NUMBER = re.compile(r"(-?\d*)[.,]00?")
_LONGEST_NORMALISED = 200


@dataclass(frozen=True)
class Cells:
    """`rows` holds the number of each cell's row in the file.

    SPSS and Stata add `labels` for the values, and a `title` for the column.
    """

    name: str
    texts: NDArray[Any]
    rows: NDArray[np.int64]
    separator: str | None
    labels: Mapping[str, str] = field(default_factory=dict)
    title: str | None = None

    def show(self, text: str) -> str:
        return f"{text} = {self.labels[text]}" if text in self.labels else text

    def locate(self, text: str) -> str:
        """Quote a value with the first row that holds it, for a message."""
        return f"{quote(self.show(text))} (row {self.rows[np.argmax(self.texts == text)]})"

    def list_texts(self) -> list[str]:
        """List the column's different texts in the order of the file."""
        return list(dict.fromkeys(self.texts.tolist()))

    def list_values(self, noun: str = "") -> list[str]:
        """List the texts that are not missing. Given a `noun` for them, refuse an empty column."""
        values = [text for text in self.list_texts() if text.lower() not in MISSING]
        if noun and not values:
            raise TableError(f"Column {quote(self.name)} holds no {noun}: every cell is missing.")
        return values

    def find_spellings(self, texts: Collection[str], value: str) -> list[str]:
        """Find the `texts` that mean `value`, or else those that have it as their label.

        Chances are compared as numbers, so 0.20 is 0.2. Other values are not: 1.10 is not 1.1.
        """
        folded, chance = fold(value), read_probability(value) or 0
        if 0 < chance < 1:
            same = [text for text in texts if read_probability(fold(text)) == chance]
        else:
            same = [text for text in texts if fold(text) == folded]
        if same:
            return same
        return [text for text in texts if text in self.labels and fold(self.labels[text]) == folded]

    def recode(self, codes: Mapping[str, float], missing: float, dtype: DTypeLike) -> NDArray[Any]:
        return np.fromiter(map(codes.get, self.texts.tolist(), repeat(missing)), dtype)


def fold(text: str) -> str:
    """Give all spellings of one value the same text, such as "Web" and "WEB", or "1" and "1.00"."""
    text = trim_zeros(text)
    if len(text) <= _LONGEST_NORMALISED:
        text = unicodedata.normalize("NFKC", text)
    return " ".join(text.casefold().split())


def read_probability(text: str) -> float | None:
    """Read a decimal with a point or a comma, a fraction or a percentage. It may exceed 1."""
    plain = text.replace(",", ".").replace("%", "/100")
    numerator, slash, denominator = plain.partition("/")
    try:
        number = float(numerator) / (float(denominator) if slash else 1)
    except (ValueError, ZeroDivisionError):
        return None
    return number if math.isfinite(number) else None


def trim_zeros(text: str) -> str:
    whole = _WHOLE_NUMBER.fullmatch(text)
    return (whole[1] or "0") if whole else text
