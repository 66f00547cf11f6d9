"""Reads a column that describes the respondents, as groups or as numbers."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.data_files.cells import LIKELY_CODE, NO, YES, Cells, fold, trim_zeros
from analytics.data_files.numbers import read_number, read_numbers
from surveys.common.quoting import quote, quote_all
from surveys.common.spreadsheets.errors import TableError

MOST_CATEGORIES = 50
# "1", "2" and "3 or more" are categories, but forty ages and one "unknown" are faulty numbers.
_MOST_NUMBERS_AMONG_CATEGORIES = 10
_WORDS_FOR_NOTHING = ("na", "n/a", "null", "nan")
_ABBREVIATION = re.compile("[A-Z]{2,4}")


@dataclass(frozen=True)
class CategoryColumn:
    """`codes` index `labels`, and are -1 where the value is missing."""

    name: str
    labels: tuple[str, ...]
    codes: NDArray[np.int16]

    @property
    def present(self) -> NDArray[np.bool_]:
        return self.codes >= 0

    def split(self) -> Iterator[tuple[str, NDArray[np.bool_]]]:
        """Yield each category's label, and which rows are in it."""
        return ((label, self.codes == code) for code, label in enumerate(self.labels))

    @property
    def note(self) -> str:
        return f"{quote(self.name)} is read as categories: {quote_all(self.labels)}."


@dataclass(frozen=True)
class NumberColumn:
    """`values` are NaN where missing."""

    name: str
    values: NDArray[np.float64]
    labelled: tuple[str, ...] = ()

    @property
    def caution(self) -> str | None:
        if not self.labelled:
            return None
        return (
            f"In {quote(self.name)}, labelled values count as numbers: {quote_all(self.labelled)}. "
            "If one means no answer, name it with --missing."
        )

    @property
    def present(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.values)

    @property
    def note(self) -> str:
        values = self.values[self.present]
        if np.isin(values, (0, 1)).all():
            return f"{quote(self.name)} is read as 1 for yes or true, and 0 for no or false."
        low, high = values.min(), values.max()
        return f"{quote(self.name)} is read as a number, from {low:.10g} to {high:.10g}."


def read_categories(cells: Cells, keep: Sequence[str]) -> CategoryColumn:
    return _categorize(cells, _list_present(cells, keep), keep)


def read_covariate(
    cells: Cells, keep: Sequence[str], numeric: bool = False
) -> CategoryColumn | NumberColumn:
    """Read numbers or categories. Fully labelled codes are categories unless `numeric`."""
    values = _list_present(cells, keep)
    if (
        not numeric
        and len(values) <= MOST_CATEGORIES
        and all(text in cells.labels for text in values)
    ):
        return _categorize(cells, values, keep)
    if _is_yes_or_no(values):
        numbers: list[float] | None = [fold(text) in YES for text in values]
    else:
        numbers = read_numbers(cells, values)
    if numbers:
        codes = dict(zip(values, numbers, strict=True))
        labelled = tuple(cells.show(text) for text in values if text in cells.labels)
        return NumberColumn(cells.name, cells.recode(codes, math.nan, np.float64), labelled)
    texts = [text for text in values if read_number(text) is None]
    if len(values) - len(texts) > max(_MOST_NUMBERS_AMONG_CATEGORIES, len(texts)):
        raise TableError(
            f"Column {quote(cells.name)} holds numbers, but also {cells.locate(texts[0])}. "
            "Correct such cells, or use --missing VALUE for one that means no answer."
        )
    return _categorize(cells, values, keep)


def _list_present(cells: Cells, keep: Sequence[str]) -> list[str]:
    values = cells.list_values("values")
    _refuse_codes(cells, values, keep)
    return values


def _refuse_codes(cells: Cells, values: list[str], keep: Sequence[str]) -> None:
    """Ask about a -99 or a 999 that lies far from the column's other numbers."""
    codes = [text for text in values if LIKELY_CODE.fullmatch(trim_zeros(text))]
    if not codes:
        return
    others = [n for text in set(values) - set(codes) if (n := read_number(text)) is not None]
    low, high = min(others, default=0), max(others, default=0)
    for text in codes:
        code = int(trim_zeros(text))
        is_far = code < 2 * min(low, 0) or code > 1.25 * max(high, 0)
        if is_far and str(code) not in map(fold, keep):
            raise TableError(
                f"In column {quote(cells.name)}, {cells.locate(text)} could be a value or a code "
                f"for no answer. Say which: --keep {code} or --missing {code}."
            )


def _is_yes_or_no(values: list[str]) -> bool:
    return all(fold(text) in YES or fold(text) in NO for text in values)


def _categorize(cells: Cells, values: list[str], keep: Sequence[str]) -> CategoryColumn:
    """Make one category of all spellings of a value, with the first spelling as its label."""
    values = values + _list_kept(cells, values, keep)
    yes_or_no = _is_yes_or_no(values)
    keys: dict[str, str] = {}
    labels: dict[str, str] = {}
    for text in values:
        keys[text] = str(int(fold(text) in YES)) if yes_or_no else fold(text)
        if keys[text] not in labels:
            label = cells.labels.get(text, trim_zeros(text))
            labels[keys[text]] = f"{label} ({text})" if label in labels.values() else label
        if len(labels) > MOST_CATEGORIES:
            raise TableError(
                f"Column {quote(cells.name)} has more than {MOST_CATEGORIES} different values, "
                f"such as {quote_all(values[:3])}. That is too many groups: merge them into bands."
            )
    order = sorted(labels, key=_rank)
    codes = {text: order.index(key) for text, key in keys.items()}
    ordered = tuple(labels[key] for key in order)
    return CategoryColumn(cells.name, ordered, cells.recode(codes, -1, np.int16))


def _list_kept(cells: Cells, values: list[str], keep: Sequence[str]) -> list[str]:
    """List the words such as NA that the user has said are groups, and ask about doubtful ones.

    R writes NA for a missing value. But beside abbreviations such as EU, or in a column whose
    missing values are empty cells, NA may be a name.
    """
    texts = cells.list_texts()
    names = [text for text in values if read_number(text) is None and fold(text) not in YES | NO]
    doubtful = names and ("" in texts or any(map(_ABBREVIATION.fullmatch, names)))
    kept = []
    for text in texts:
        if text.lower() in _WORDS_FOR_NOTHING and fold(text) in map(fold, keep):
            kept.append(text)
        elif text.lower() in _WORDS_FOR_NOTHING and doubtful:
            raise TableError(
                f"In column {quote(cells.name)}, {cells.locate(text)} could be a group or a "
                f"missing value. Say which: --keep {text} or --missing {text}."
            )
    return kept


def _rank(key: str) -> tuple[float, str]:
    number = read_number(key)
    return math.inf if number is None else number, key
