"""The models that `twocoin analyze` fits to several of a file's columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.data_files.answers import AnswerColumn, read_answers
from analytics.data_files.cells import Cells
from analytics.data_files.covariates import CategoryColumn, NumberColumn, read_covariate
from analytics.data_files.questions import FileQuestion
from analytics.stats.regression.covariates import Categorical, Covariate, Numeric, Square
from analytics.stats.regression.joint import fit_joint_rows
from analytics.stats.regression.models import regress
from analytics.stats.results import Correction, Regression
from analytics.stats.shares.rows import RandomizedRows
from analytics.stats.traits.always_no import estimate_always_no
from surveys.common.quoting import quote
from surveys.common.spreadsheets.errors import TableError

SQUARED = "^2"


@dataclass(frozen=True)
class FileModel:
    """`terms` has each covariate's column, and whether it is squared.

    With an `outcome`, that column is explained, and the randomized answer is one more predictor.
    """

    terms: Sequence[tuple[CategoryColumn | NumberColumn, bool]]
    outcome: AnswerColumn | None

    @property
    def columns(self) -> list[CategoryColumn | NumberColumn]:
        return list({column.name: column for column, _ in self.terms}.values())

    def fit(self, question: FileQuestion) -> Regression:
        complete = np.logical_and.reduce([question.used, *(c.present for c in self.columns)])
        if self.outcome is None:
            return regress(question.select(complete), self._select(complete))
        complete &= self.outcome.reports >= 0
        answers, rows = self.outcome.reports[complete], question.select_yes_no(complete)
        return fit_joint_rows(answers, self._select(complete), question.cells.name, rows)

    def _select(self, rows: NDArray[np.bool_]) -> list[Covariate]:
        return [
            (Square if squared else Numeric)(column.name, column.values[rows])
            if isinstance(column, NumberColumn)
            else Categorical(column.name, column.codes[rows], column.labels)
            for column, squared in self.terms
        ]


def read_model(
    cells: Mapping[str, Cells],
    names: Sequence[str],
    numeric: Sequence[str],
    outcome: str | None,
    yes: Sequence[str],
    keep: Sequence[str],
) -> FileModel:
    plain = [name.removesuffix(SQUARED) for name in names]
    if stray := [name for name in numeric if name not in plain]:
        raise TableError(f"--numeric names {quote(stray[0])}, so --regress must name it too.")
    columns = {name: read_covariate(cells[name], keep, name in numeric) for name in plain}
    terms = [(columns[name], name != given) for name, given in zip(plain, names, strict=True)]
    for name, (column, squared) in zip(plain, terms, strict=True):
        if isinstance(column, CategoryColumn) and (squared or name in numeric):
            has_codes = cells[name].labels and name not in numeric
            advice = " To use its codes, name it with --numeric." if has_codes else ""
            raise TableError(f"{column.note} Only numbers can be squared or be --numeric.{advice}")
    return FileModel(terms, None if outcome is None else _read_outcome(cells[outcome], yes))


def _read_outcome(cells: Cells, yes: Sequence[str]) -> AnswerColumn:
    """Read the outcome as a plain yes/no if it is one, since `yes` may be for the answers."""
    try:
        return read_answers(cells)
    except TableError:
        return read_answers(cells, yes)


def correct_answers(questions: Sequence[FileQuestion]) -> Correction:
    """Estimate who always says no, from the rows that have all the answers."""
    unfit = [q.cells.name for q in questions if q.choices or not isinstance(q.rows, RandomizedRows)]
    if unfit:
        raise TableError(
            f"--always-no takes yes/no answers from one sample, not {quote(unfit[0])}."
        )
    complete = np.logical_and.reduce([question.used for question in questions])
    columns = [question.select_yes_no(complete) for question in questions]
    if columns[0].weights is not None:
        raise TableError("--always-no cannot use sampling weights. Leave out --weight.")
    reports = np.column_stack([rows.sent for rows in columns])
    return estimate_always_no(reports, [q.design for q in questions], columns[0].people)
