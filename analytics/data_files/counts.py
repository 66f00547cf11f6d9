"""Reads how much each row counts: its number of people, its weight and its chances."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import numpy as np
from numpy.typing import NDArray

from analytics.data_files.cells import MISSING, Cells, fold, read_probability, trim_zeros
from analytics.data_files.numbers import read_number, read_numbers
from surveys.common.quoting import quote
from surveys.common.spreadsheets.errors import TableError
from surveys.common.spreadsheets.header import fold_name
from surveys.definition.mechanisms.base import Floats

MOST_PEOPLE = 10**10
SAMPLED_ROWS = 500
_NAME_OF_A_COUNT = re.compile(
    r"n|nn|counts?|freq|frequency|frequencies|cases|respondents|people|persons|fweight|anzahl"
    r"|häufigkeit|effectifs?|frecuencia|(n|no|num|number)( of)? ?(obs|cases|respondents|people)"
)
_COUNT = re.compile(r"\d{1,10}|\d{1,3}([,. '’\u00a0\u202f]\d{3}){1,3}")
_MOST_CROSSED_COLUMNS = 8
_LEAST_MEAN_COUNT = 10
_WORD = "(sub-?|grand )?totals?|totaal|totale|sum|summe|gesamt|insgesamt|итого|合計"
_TOTAL = re.compile(rf"({_WORD})\b.*|.*\b({_WORD})\W*")
_MOST_LABELS = 1000


@dataclass(frozen=True)
class Headcount:
    """The people and weight of each row. A row that is left out has 0 `people`.

    The `total` also counts the people who are left out for lack of a weight.
    """

    people: Floats
    weights: Floats | None
    total: int
    notes: tuple[str, ...]
    cautions: tuple[str, ...]

    def select(self, used: NDArray[np.bool_]) -> tuple[Floats, Floats | None]:
        return self.people[used], None if self.weights is None else self.weights[used]

    def state_effective_size(self, name: str, used: NDArray[np.bool_]) -> str | None:
        """State Kish's effective sample size among those who answered the question."""
        people, weights = self.select(used)
        if weights is None or not used.any():
            return None
        scaled = weights / weights.max()
        size = (people @ scaled) ** 2 / (people @ scaled**2)
        return f"For {quote(name)}, the effective sample size is {size:,.0f}."


def read_headcount(rows: int, count: Cells | None, weight: Cells | None) -> Headcount:
    people, weights = np.ones(rows), None
    notes, cautions = [], []
    if count:
        people = _read_amounts(count, "count")
        _refuse(count, people % 1 > 0, "is not a whole number. For sampling weights use --weight")
        too_many = np.nancumsum(np.minimum(people, 2 * MOST_PEOPLE)) > MOST_PEOPLE
        _refuse(count, too_many, f"takes the total past the limit of {MOST_PEOPLE:,} people")
        cautions += note_gaps(count, np.isnan(people))
        people = np.nan_to_num(people)
        notes.append(f"The counts in {quote(count.name)} add up to {people.sum():,.0f} people.")
    total = int(people.sum())
    if weight:
        weights = _read_amounts(weight, "weight")
        cautions += note_gaps(weight, (people > 0) & np.isnan(weights))
        cautions += note_gaps(weight, (people > 0) & (weights == 0), "0")
        weights = np.nan_to_num(weights)
        people = people * (weights > 0)
        if not people.any():
            raise TableError(f"In column {quote(weight.name)}, nobody has a weight above 0.")
        notes.append(
            f"Estimates are weighted by {quote(weight.name)}, and counts of answers are not."
        )
    return Headcount(people, weights, total, tuple(notes), tuple(cautions))


def read_chances(cells: Cells, needed: NDArray[np.bool_]) -> Floats:
    """Read each row's chance, or NaN. Rows that are not `needed` may hold anything, such as -99."""
    chances = {text: read_probability(text) for text in cells.list_values()}
    codes = {text: -1 if chance is None else chance for text, chance in chances.items()}
    values = cells.recode(codes, math.nan, np.float64)
    _refuse(
        cells,
        needed & ((values < 0) | (values > 1)),
        "is not a probability. Write it as a decimal or a fraction from 0 to 1, such as 0.25",
    )
    if needed.any() and np.isnan(values[needed]).all():
        raise TableError(f"Column {quote(cells.name)} is empty in every row that has an answer.")
    return values


def note_gaps(cells: Cells, gaps: NDArray[np.bool_], what: str = "missing") -> list[str]:
    if not gaps.any():
        return []
    return [
        f"Rows left out because {quote(cells.name)} is {what}: {gaps.sum():,} "
        f"(the first is row {cells.rows[np.argmax(gaps)]})."
    ]


def _read_amounts(cells: Cells, noun: str) -> Floats:
    values = cells.list_values(f"{noun}s")
    numbers = read_numbers(cells, values)
    if numbers is None:
        text = next(text for text in values if read_number(text) is None)
        raise TableError(f"In column {quote(cells.name)}, {cells.locate(text)} is not a number.")
    amounts = cells.recode(dict(zip(values, numbers, strict=True)), math.nan, np.float64)
    _refuse(cells, amounts < 0, f"is negative. A {noun} must be 0 or more")
    if not (amounts > 0).any():
        raise TableError(f"In column {quote(cells.name)}, every {noun} is 0.")
    return amounts


def _refuse(cells: Cells, faulty: NDArray[np.bool_], cause: str) -> None:
    if faulty.any():
        first = np.argmax(faulty)
        raise TableError(
            f"In column {quote(cells.name)}, {quote(cells.texts[first])} "
            f"(row {cells.rows[first]}) {cause}."
        )


def warn_of_counts(
    header: Sequence[str], top: Sequence[Sequence[str]], in_use: Collection[str]
) -> list[str]:
    """Warn of a table of counts that is about to be read as one person to a row.

    In such a table no two rows are alike, even without the counts, but that is also true of a file
    with ids. So the column must be named like a count, or the other columns must run through most
    of their combinations.
    """
    columns = list(zip_longest(*top, fillvalue=""))[: len(header)]
    for place, (name, cells) in enumerate(zip(header, columns, strict=False)):
        named = _NAME_OF_A_COUNT.fullmatch(fold_name(name).strip())
        if name in in_use or not (named or len(columns) <= _MOST_CROSSED_COLUMNS):
            continue
        counts, others = _read_counts(cells), columns[:place] + columns[place + 1 :]
        if not counts or len(set(zip(*others, strict=True))) < len(top):
            continue
        crossed = 2 * len(top) > math.prod(len(set(other)) for other in others)
        if named or (crossed and sum(counts) >= _LEAST_MEAN_COUNT * len(top)):
            total = f", which add up to {sum(counts):,}" if len(top) < SAMPLED_ROWS else ""
            return [
                f"Warning: column {quote(name)} looks like counts of people{total}, but each row "
                f"was read as one person. If it holds counts, add --count {quote(name)}."
            ]
    return []


def _read_counts(cells: Sequence[str]) -> list[int] | None:
    texts = [trim_zeros(cell) for cell in cells if cell.lower() not in MISSING]
    if not all(map(_COUNT.fullmatch, texts)):
        return None
    counts = [int(re.sub(r"\D", "", text)) for text in texts]
    numbering = all(b == a + 1 for a, b in pairwise(counts))
    return None if numbering or max(counts) < 2 else counts


def refuse_totals(
    columns: Iterable[Cells],
    answers: Cells,
    used: NDArray[np.bool_],
    people: Floats,
    keep: Sequence[str],
) -> None:
    """Refuse a table of counts that includes totals, which would count people twice.

    A label marks totals if it says so, or if its counts are the sums of the other labels' counts.
    """
    _, answer_codes = np.unique(answers.texts[used], return_inverse=True)
    for cells in columns:
        labels, codes = np.unique(cells.texts[used], return_inverse=True)
        if cells.name == answers.name or not 2 <= len(labels) <= _MOST_LABELS:
            continue
        table = np.zeros((len(labels), answer_codes.max() + 1))
        np.add.at(table, (codes, answer_codes), people[used])
        adds_up = (2 * table == table.sum(axis=0)).all(axis=1) & (min(table.shape) > 1)
        for label, is_sum in zip(labels.tolist(), adds_up & (len(labels) > 2), strict=True):
            if (is_sum or _TOTAL.fullmatch(fold(label))) and fold(label) not in map(fold, keep):
                raise TableError(
                    f"In column {quote(cells.name)}, {cells.locate(label)} looks like a total of "
                    "other rows, whose people would count twice. Delete the totals or, if it is a "
                    f"group of its own, add --keep {quote(label)}."
                )
