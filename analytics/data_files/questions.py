"""Joins a column of answers with its design, and with each row's count and weight."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.data_files.answers import AnswerColumn, merge_choices, read_answers, read_choices
from analytics.data_files.cells import NO, YES, Cells, fold, list_values
from analytics.data_files.counts import Headcount, note_gaps, read_chances
from analytics.data_files.files import DataFile
from analytics.data_files.lists import ListColumns
from analytics.stats.evidence import CONFIDENCE
from analytics.stats.lists.rows import ListRows
from analytics.stats.results import Share
from analytics.stats.shares.choices import ChoiceRows, build_choice_rows
from analytics.stats.shares.rows import RandomizedRows, build_rows
from analytics.stats.shares.two_samples import estimate_two_samples
from surveys.common.spreadsheets import TableError, quote
from surveys.definition.mechanisms import DESIGNS, ChoiceDesign, DesignError, ListDesign, Mechanism


@dataclass(frozen=True)
class FileQuestion:
    """A column of answers with its design. `rows` holds the file's rows that are `used`.

    There are no `rows` for a design with two samples, or for choices of which none counts as yes.
    A list has `listed` in their place.
    """

    cells: Cells
    used: NDArray[np.bool_]
    share: Share | None = None
    rows: RandomizedRows | None = None
    choices: ChoiceRows | None = None
    listed: ListRows | None = None
    note: str | None = None
    cautions: tuple[str, ...] = ()
    # That of the row with the least cover. None if it depends on something unknown.
    epsilon: float | None = None

    def select(self, chosen: NDArray[np.bool_]) -> RandomizedRows:
        """Return the answers in the `chosen` rows. It has a value for each row of the file."""
        if self.rows is not None:
            return self.rows.select(chosen[self.used])
        if self.choices:
            raise TableError(
                f"For a regression, say which choices of {quote(self.cells.name)} count as yes: "
                "--yes VALUE."
            )
        raise TableError(
            "A design with two samples gives only its overall figures, so it takes neither --by "
            "nor --regress. For one group's figures, use --where."
        )


def read_question(
    cells: Cells,
    design: Mechanism,
    yes: Sequence[str],
    file: DataFile,
    headcount: Headcount,
) -> FileQuestion:
    if cells.name in file.direct and (
        design.columns or design.has_two_samples or design.epsilon < math.inf
    ):
        raise TableError(
            f"The workbook says that {quote(cells.name)} was asked directly, with no coins. Give "
            "it --design direct."
        )
    if isinstance(design, ChoiceDesign):
        return _read_choice_question(cells, design, yes, headcount)
    if isinstance(design, ListDesign):
        read = ListColumns(cells, file.columns[design.treated], design.items, yes, headcount)
        share, cautions = read.rows.estimate_overall(), tuple(read.cautions)
        return FileQuestion(
            cells, read.used, share, listed=read.rows, note=read.note, cautions=cautions
        )
    answers = read_answers(cells, yes)
    if design.name in DESIGNS:
        _refuse_several_choices(cells)
    return _join(cells, answers, design, file.columns, headcount)


def _join(
    cells: Cells,
    answers: AnswerColumn,
    design: Mechanism,
    columns: Mapping[str, Cells],
    headcount: Headcount,
) -> FileQuestion:
    """Give each yes or no its row's chances, count and weight, and estimate the share."""
    if any(np.ndim(chance) for chance in design.chances.values()):
        raise ValueError("For a file, each chance is one number or the name of a column.")
    used, cautions, chances = (answers.reports >= 0) & (headcount.people > 0), [], {}
    for name, column in design.columns.items():
        chances[name] = values = read_chances(columns[column], used)
        cautions += note_gaps(columns[column], used & np.isnan(values))
        used &= ~np.isnan(values)
    question = FileQuestion(cells, used, note=answers.note, cautions=tuple(cautions))
    by_row = design.fill({name: values[used] for name, values in chances.items()})
    reports, counts, weights = answers.reports[used], *headcount.select(used)
    try:
        if design.has_two_samples:
            share = estimate_two_samples(reports, by_row, counts, weights, CONFIDENCE)
            return replace(question, share=share)
        rows = build_rows(reports, by_row, counts, weights)
    except DesignError as error:
        raise _locate(error, design, columns, cells.rows[used]) from None
    # A design that was filled from no rows has no epsilon.
    epsilon = by_row.epsilon if rows.n or by_row is design else None
    return replace(question, share=rows.estimate_overall(), rows=rows, epsilon=epsilon)


def _refuse_several_choices(cells: Cells) -> None:
    """Coins force each of several choices less often than they force a yes."""
    values = {fold(cells.labels.get(text, text)) for text in list_values(cells)}
    if len(values) > 2 and not values <= YES | NO:
        raise TableError(
            f"Column {quote(cells.name)} holds more than two answers, so its coins are not those "
            "of a yes/no question. Name all its choices with --choices A,B,C."
        )


def _read_choice_question(
    cells: Cells, design: ChoiceDesign, yes: Sequence[str], headcount: Headcount
) -> FileQuestion:
    codes, labels = read_choices(cells, design.choices)
    used = (codes >= 0) & (headcount.people > 0)
    choices = build_choice_rows(
        codes[used], replace(design, choices=labels), *headcount.select(used)
    )
    if not yes:
        return FileQuestion(cells, used, choices=choices, epsilon=design.epsilon)
    answers, size = merge_choices(cells, codes, labels, yes)
    merged = _join(cells, answers, design.merge(size), {}, headcount)
    return replace(merged, choices=choices, epsilon=design.epsilon)


def _locate(
    error: DesignError, design: Mechanism, columns: Mapping[str, Cells], rows: NDArray[np.int64]
) -> TableError:
    names = " and ".join(quote(columns[name].name) for name in design.columns.values())
    if not names:
        return TableError(error.cause)
    place = "In" if error.position is None else f"Row {rows[error.position]},"
    return TableError(f"{place} column{'s' * (len(design.columns) > 1)} {names}: {error.cause}")
