"""The columns of exported rows. Each says what it holds, for every file that explains it."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from surveys.common.spreadsheets.writing import Cell, escape_formula
from surveys.definition.answer_types import NOT_APPLICABLE, NOT_APPLICABLE_CODE
from surveys.definition.questions import Question

# `key` is a column's name, which differs from its `question` only for ticks.
CODEBOOK_HEADER = [
    *("key", "text", "kind", "required", "value", "meaning"),
    *("question", "type", "favourable", "forced_yes", "forced_no", "point", "method"),
]


@dataclass(frozen=True)
class ColumnHeading:
    """Chance sends a given value with `forced_yes`, and one of the others with `forced_no`.

    `choice` is the one that a column of ticks stands for. Only a private answer has an `epsilon`.
    With a `method`, the two are the chances that a true no is sent as 1 and a true yes as 0. The
    `type` is `half` or `asked` for a column that says how a question was put, and holds no answer.
    """

    name: str
    question: str
    kind: str
    type: str
    choice: str | None
    forced_yes: float
    forced_no: float
    epsilon: float | None
    method: str | None


@dataclass(frozen=True)
class RowColumn:
    """A column of answers. A question with ticks has one for each `choice`."""

    name: str
    question: Question
    choice: str | None

    @property
    def by_code(self) -> dict[int, int | str]:
        """What stands in a row for each stored code."""
        extra = {NOT_APPLICABLE_CODE: NOT_APPLICABLE} if self.question.not_applicable else {}
        return {**dict(enumerate(self.question.answer_type.values)), **extra}

    @property
    def text(self) -> str:
        return f"{self.question.text}: {self.choice}" if self.choice else self.question.text

    @property
    def shape(self) -> str:
        return self.question.answer_type.shape

    def describe(self) -> ColumnHeading:
        """Describe the column in rows.json."""
        question = self.question
        forced_yes, forced_no = question.design.find_report_rates()
        return ColumnHeading(
            name=self.name,
            question=question.key,
            kind=question.kind,
            type=question.type,
            choice=self.choice,
            forced_yes=forced_yes,
            forced_no=forced_no,
            epsilon=question.epsilon,
            method=question.method.name if question.method else None,
        )

    def explain(self) -> list[str]:
        """Give the cells that follow the column's name and text on a workbook's first sheet."""
        question = self.question
        how = question.mechanism.explain_column(len(question.choices))
        extra = [f"{NOT_APPLICABLE}: {label}"] if (label := question.not_applicable) else []
        return [how, *question.items, *extra] if how else []

    def list_codebook(self, blanked: bool) -> Iterator[list[Cell]]:
        """Give a line for each value, and then a line without chances for each missing answer."""
        question, shape, heading = self.question, self.shape, self.describe()
        about: list[Cell] = [self.name, question.text, question.kind, int(question.required)]
        chances, method = (heading.forced_yes, heading.forced_no), heading.method
        for place, entry in enumerate(self.list_meanings()):
            favourable = point = None
            if self.name == question.key and (scale := question.answer_type).favourable:
                favourable = int(scale.labels[place] in scale.favourable)
                point = scale.points[place]
            yield [*about, *entry, question.key, shape, favourable, *chances, point, method]
        for entry in self.list_missing(blanked):
            yield [*about, *entry, question.key, shape, None, None, None, None, method]

    def list_meanings(self) -> Sequence[tuple[Cell, str]]:
        question = self.question
        values = question.answer_type.values
        if not question.answer_type.has_shares:
            return [(f"from {values[0]} to {values[-1]}", "The number itself")]
        if self.choice:
            meanings = [f"Did not tick “{self.choice}”", f"Ticked “{self.choice}”"]
        else:
            meanings = question.mechanism.explain_reports(question.choices)
        return list(zip(spell_for_csv(values), meanings, strict=True))

    def list_missing(self, blanked: bool) -> Iterator[tuple[Cell, str]]:
        empty = "Skipped, or blanked to hide a small group" if blanked else "Skipped"
        if self.question.asked_if:
            empty += f" if {self.question.key}.asked is 1, and otherwise not asked"
        yield "", empty
        if label := self.question.not_applicable:
            yield NOT_APPLICABLE, f"Chose “{label}”, which no share or mean counts"

    def list_flags(self) -> list[str]:
        """List the flags with which `twocoin analyze` estimates its shares, if it has any."""
        question = self.question
        if question.forms_groups or not question.answer_type.has_shares:
            return []
        flags = ["--answer", self.name, "--design", question.mechanism.name]
        flags += question.mechanism.list_flags(question.half_name)
        if question.choices and not self.choice:
            csv.writer(choices := io.StringIO(), lineterminator="").writerow(question.choices)
            flags.append(f"--choices={choices.getvalue()}")
        return flags


@dataclass(frozen=True)
class MarkColumn(RowColumn):
    """A column that says how a question was put to each person. `meanings` explain 0 and 1."""

    mark: str
    meanings: Sequence[str]

    @property
    def by_code(self) -> dict[int, int | str]:
        return {0: 0, 1: 1}

    @property
    def shape(self) -> str:
        return self.mark

    def describe(self) -> ColumnHeading:
        return replace(super().describe(), type=self.mark, forced_yes=0, forced_no=0, epsilon=None)

    def explain(self) -> list[str]:
        return [f"{value}: {meaning}" for value, meaning in self.list_meanings()]

    def list_meanings(self) -> Sequence[tuple[Cell, str]]:
        return list(enumerate(self.meanings))

    def list_missing(self, blanked: bool) -> Iterator[tuple[Cell, str]]:
        """A skipped question has no half, but it is always known whether it was asked."""
        return super().list_missing(blanked) if self.mark == "half" else iter(())

    def list_flags(self) -> list[str]:
        return []


def list_columns(questions: Sequence[Question]) -> list[RowColumn]:
    """List the columns of the questions' `BallotLayout`, and then those of who was asked."""
    columns: list[RowColumn] = []
    for question in questions:
        names = question.answer_type.name_columns(question.key)
        columns += [RowColumn(name, question, choice) for name, choice in names.items()]
        if question.has_halves:
            saw = question.mechanism.half_meanings
            columns.append(MarkColumn(question.half_name, question, None, "half", saw))
    for question in (question for question in questions if question.condition):
        meanings = ["Was not asked", f"Was asked, since {question.asked_if}"]
        # No key can have a dot, so this name is never taken.
        columns.append(MarkColumn(f"{question.key}.asked", question, None, "asked", meanings))
    return columns


def spell_for_csv(values: Sequence[int | str]) -> list[int | str]:
    """Put an apostrophe before `=A1` to keep it text, or more if a choice is named `'=A1`."""
    spellings: list[int | str] = []
    for value in values:
        spelling = escape_formula(value) if isinstance(value, str) else value
        while spelling != value and spelling in (*values, *spellings):
            spelling = f"'{spelling}"
        spellings.append(spelling)
    return spellings
