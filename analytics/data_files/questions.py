"""Joins a column of answers with its design, and with each row's count and weight."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.data_files.answers import (
    AnswerColumn,
    merge_choices,
    read_answers,
    read_choices,
    read_counts,
)
from analytics.data_files.cells import NO, YES, Cells, fold
from analytics.data_files.counts import Headcount, note_gaps, read_chances
from analytics.data_files.files import DataFile
from analytics.stats.lists.rows import ListRows, build_list_rows
from analytics.stats.results import Share
from analytics.stats.shares.choices import ChoiceRows, build_choice_rows
from analytics.stats.shares.rows import RandomizedRows, build_rows
from analytics.stats.shares.two_samples import estimate_two_samples
from surveys.common.quoting import quote
from surveys.common.spreadsheets.errors import TableError
from surveys.definition.mechanisms import DESIGNS, ChoiceDesign, DesignError, ListDesign, Mechanism


@dataclass(frozen=True)
class FileQuestion:
    """A column of answers with its design. `rows` and `choices` hold the rows that are `used`.

    There are no `rows` for a design with two samples, or for choices of which none counts as yes.
    """

    cells: Cells
    design: Mechanism
    used: NDArray[np.bool_]
    share: Share | None = None
    rows: RandomizedRows | ListRows | None = None
    choices: ChoiceRows | None = None
    note: str | None = None
    cautions: Sequence[str] = ()
    # The ε of the row with the least cover, or None if that depends on something unknown.
    epsilon: float | None = None

    def select(self, chosen: NDArray[np.bool_]) -> RandomizedRows | ListRows:
        """Return the answers in some rows. `chosen` has a value for each row of the file."""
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

    def select_yes_no(self, chosen: NDArray[np.bool_]) -> RandomizedRows:
        if isinstance(rows := self.select(chosen), ListRows):
            raise TableError("A list cannot be a predictor, so it takes no --outcome.")
        return rows


def read_question(
    cells: Cells, design: Mechanism, yes: Sequence[str], file: DataFile, headcount: Headcount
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
        return _read_list_question(cells, file.columns[design.treated], design, yes, headcount)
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
    question = FileQuestion(cells, design, used, note=answers.note, cautions=cautions)
    by_row = design.fill({name: values[used] for name, values in chances.items()})
    reports, counts, weights = answers.reports[used], *headcount.select(used)
    try:
        if design.has_two_samples:
            share = estimate_two_samples(reports, by_row, counts, weights)
            return replace(question, share=share)
        rows = build_rows(reports, by_row, counts, weights)
    except DesignError as error:
        raise _locate(error, design, columns, cells.rows[used]) from None
    # A design that was filled from no rows has no epsilon.
    epsilon = by_row.epsilon if rows.n or by_row is design else None
    return replace(question, share=rows.estimate_overall(), rows=rows, epsilon=epsilon)


def _refuse_several_choices(cells: Cells) -> None:
    """Refuse more than two answers, since coins force each of them less often than a yes."""
    values = {fold(cells.labels.get(text, text)) for text in cells.list_values()}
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
    labelled = replace(design, choices=labels)
    choices = build_choice_rows(codes[used], labelled, *headcount.select(used))
    if not yes:
        return FileQuestion(cells, design, used, choices=choices, epsilon=design.epsilon)
    answers, size = merge_choices(cells, codes, labels, yes)
    merged = _join(cells, answers, design.merge(size), {}, headcount)
    return replace(merged, design=design, choices=choices, epsilon=design.epsilon)


def _read_list_question(
    cells: Cells, halves: Cells, design: ListDesign, yes: Sequence[str], headcount: Headcount
) -> FileQuestion:
    """Read a list's counts. In `halves`, a yes marks those who had the long list."""
    items, counts = design.items, read_counts(cells, design.items)
    try:
        half = read_answers(halves, yes)
    except TableError as error:
        advice = "--treated needs yes or 1 for those with the long list."
        raise TableError(f"{advice} {error}") from None
    answered = ~np.isnan(counts) & (headcount.people > 0)
    used = answered & (half.reports >= 0)
    if (too_high := used & (half.reports == 0) & (counts > items)).any():
        raise TableError(
            f"Row {cells.rows[too_high.argmax()]} answers {items + 1} in {quote(cells.name)}, but "
            f"by {quote(halves.name)} it had the short list of {items}. Check --items, and that "
            "yes or 1 marks the long list. If another value does, name it with --yes."
        )
    rows = build_list_rows(counts[used], half.reports[used], items, *headcount.select(used))
    cautions = note_gaps(halves, answered & ~used)
    if all(each.n and not each.people[-1] for each in rows.by_half):
        cautions.append(
            f"Nobody said that all of a list applies in {quote(cells.name)}. Check that "
            f"--items {items} counts the statements without the sensitive one."
        )
    share = rows.estimate_overall()
    return FileQuestion(cells, design, used, share, rows, note=half.note, cautions=cautions)


def _locate(
    error: DesignError, design: Mechanism, columns: Mapping[str, Cells], rows: NDArray[np.int64]
) -> TableError:
    names = " and ".join(quote(columns[name].name) for name in design.columns.values())
    if not names:
        return TableError(error.cause)
    place = "In" if error.position is None else f"Row {rows[error.position]},"
    noun = "columns" if len(design.columns) > 1 else "column"
    return TableError(f"{place} {noun} {names}: {error.cause}")
