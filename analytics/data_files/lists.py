"""Reads a list experiment: a column of counts, and a column that says who had the long list."""

import math
from collections.abc import Sequence

import numpy as np

from analytics.data_files.answers import AnswerColumn, read_answers
from analytics.data_files.cells import Cells, list_values, recode
from analytics.data_files.counts import Headcount, note_gaps
from analytics.data_files.numbers import read_number
from analytics.stats.lists.rows import ListRows, build_list_rows
from analytics.stats.rates import Floats
from surveys.common.spreadsheets import TableError, quote


class ListColumns:
    """`rows` holds the file's rows that are `used`. `yes` names the values that mean treated."""

    def __init__(
        self, cells: Cells, halves: Cells, items: int, yes: Sequence[str], headcount: Headcount
    ) -> None:
        counts, half = _read_counts(cells, items), _read_halves(halves, yes)
        answered = ~np.isnan(counts) & (headcount.people > 0)
        self.used, self.note = answered & (half.reports >= 0), half.note
        too_high = self.used & (half.reports == 0) & (counts > items)
        if too_high.any():
            raise TableError(
                f"Row {cells.rows[too_high.argmax()]} answers {items + 1} in {quote(cells.name)}, "
                f"but by {quote(halves.name)} it had the short list of {items}. Check --items, and "
                "that yes or 1 marks the long list. If another value does, name it with --yes."
            )
        self.rows: ListRows = build_list_rows(
            counts[self.used], half.reports[self.used], items, *headcount.select(self.used)
        )
        self.cautions = note_gaps(halves, answered & ~self.used)
        if all(each.n and not each.people[-1] for each in self.rows.by_half):
            self.cautions.append(
                f"Nobody said that all of a list applies in {quote(cells.name)}. Check that "
                f"--items {items} counts the statements without the sensitive one."
            )


def _read_counts(cells: Cells, items: int) -> Floats:
    counts = {}
    for text in list_values(cells):
        # In SPSS and Stata, a code such as 1 may be labelled with the count 0.
        label = read_number(cells.labels.get(text, text))
        count = read_number(text) if label is None else label
        if count is None or count not in range(items + 2):
            raise TableError(
                f"Column {quote(cells.name)} holds {cells.locate(text)}, but with --items {items} "
                f"an answer is a whole number from 0 to {items + 1}. If it means no answer, name "
                "it with --missing."
            )
        counts[text] = count
    if not counts:
        raise TableError(f"Column {quote(cells.name)} holds no answers: every cell is missing.")
    return recode(cells, counts, math.nan, np.float64)


def _read_halves(cells: Cells, yes: Sequence[str]) -> AnswerColumn:
    try:
        return read_answers(cells, yes)
    except TableError as error:
        raise TableError(
            f"--treated needs yes or 1 for those with the long list. {error}"
        ) from None
