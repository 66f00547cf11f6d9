"""The answers that a row offers, and the type of question that they make for each kind."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from surveys.authoring.importing.xlsform.expressions import (
    Comparison,
    Operand,
    list_conjuncts,
    parse_expression,
)
from surveys.authoring.importing.xlsform.languages import Languages
from surveys.authoring.importing.xlsform.rows import NoMatch, Option, XlsRow, cite
from surveys.definition.answer_types import OneChoice, Scale, TickAll, WholeNumber, YesNo
from surveys.definition.answer_types.numbers import MAX_NUMBER
from surveys.definition.questions import BACKGROUND, DIRECT, MAX_NUMBERS, PRIVATE, Question

KINDS = (PRIVATE, DIRECT, BACKGROUND)
INTEGER = "integer"
_FREE_TEXT = "Twocoin takes no free text, since one sentence can name its author"


@dataclass(frozen=True)
class OfferedAnswers:
    """A row's answers and the type that suits them best. `yes` is the place of a yes, if any."""

    type: str
    options: Sequence[Option]
    yes: int | None = None

    def find_type(self, kind: str) -> str:
        """Return their type in a question of this kind, or raise `NoMatch` if they do not fit."""
        if kind == DIRECT and self.type == WholeNumber.name:
            return self.type
        if kind != DIRECT and self.type == TickAll.name:
            raise NoMatch("only a direct question can take several answers")
        most = Question("", "", kind).mechanism.most_choices
        if len(self.options) > most:
            raise NoMatch(
                f"a {kind} question has at most {most} choices, and this has {len(self.options):,}"
            )
        if kind == BACKGROUND:
            return OneChoice.name
        return Scale.name if self.type == WholeNumber.name else self.type

    def list_kinds(self) -> list[str]:
        """List the kinds that can offer these answers, or raise `NoMatch` if none can."""
        kinds = []
        for kind in KINDS:
            with suppress(NoMatch):
                self.find_type(kind)
                kinds.append(kind)
        if not kinds:  # The kind that takes the most answers gives the most useful cause.
            self.find_type(DIRECT if self.type == TickAll.name else BACKGROUND)
        return kinds


@dataclass(frozen=True)
class Bounds:
    """An integer's range. `whole` says that the range is all that its constraint asks for."""

    min: int | None = None
    max: int | None = None
    whole: bool = True

    @property
    def fault(self) -> str:
        """The reason why Twocoin cannot ask for a number in this range, or an empty text."""
        return next(iter(WholeNumber.find_faults(vars(self))), "").rstrip(".")

    def list_answers(self) -> OfferedAnswers:
        if self.fault or self.min is None or self.max is None:
            raise NoMatch(f"{self.fault}. Give it a range to ask it")
        return _offer_numbers(WholeNumber.name, range(self.min, self.max + 1))


def read_bounds(row: XlsRow) -> Bounds:
    try:
        parts = list(list_conjuncts(parse_expression(row.constraint))) if row.constraint else []
    except NoMatch:
        return Bounds(whole=False)
    lows, highs, whole = [], [], True
    for part in parts:
        match part:
            case Comparison(left, sign, Operand("NUMBER", text), "") if (
                left in (Operand("SELF", "."), Operand("ANSWER", row.name))
                and sign[0] in "<>"
                and abs(end := float(text)) <= MAX_NUMBER
            ):
                if sign[0] == ">":
                    lows.append(math.floor(end) + 1 if sign == ">" else math.ceil(end))
                else:
                    highs.append(math.ceil(end) - 1 if sign == "<" else math.floor(end))
            case _:
                whole = False
    return Bounds(max(lows, default=None), min(highs, default=None), whole)


def read_answers(row: XlsRow, languages: Languages) -> OfferedAnswers | None:
    """Return None for an integer, which needs a range. Raise `NoMatch` if no kind can ask it."""
    if not row.type:
        raise NoMatch("it is a comment, a setting or a disabled row")
    if row.type not in (INTEGER, "range", "select one", "select all that apply"):
        is_text = row.type in ("text", "string")
        raise NoMatch(
            _FREE_TEXT if is_text else f"Twocoin has nothing of the type {cite(row.written_type)}"
        )
    if row.filled_in:
        raise NoMatch("it is calculated or read-only, so nobody answers it")
    if "label" in row.appearance:
        raise NoMatch("it only labels the columns of a grid")
    if row.type == INTEGER:
        return None
    answers = _read_range(row.parameters) if row.type == "range" else _read_select(row, languages)
    answers.list_kinds()
    return answers


def _read_select(row: XlsRow, languages: Languages) -> OfferedAnswers:
    if not row.options:
        raise NoMatch("its choices are not in the sheet “choices”")
    if len(row.options) < 2:
        raise NoMatch("it has only one choice")
    if row.type != "select one":
        return OfferedAnswers(TickAll.name, row.options)
    if (yes := languages.find_yes(row.options)) is not None:
        return OfferedAnswers(YesNo.name, row.options, yes)
    return OfferedAnswers(Scale.name if "likert" in row.appearance else OneChoice.name, row.options)


def _read_range(parameters: dict[str, str]) -> OfferedAnswers:
    start, end, step = (Decimal(parameters[name]) for name in ("start", "end", "step"))
    if not all(each.is_finite() and abs(each) <= MAX_NUMBER for each in (start, end, step)):
        raise NoMatch("its numbers are too large")
    low, high, step = min(start, end), max(start, end), abs(step)
    if high - low >= step * MAX_NUMBERS:
        raise NoMatch(f"it has more than {MAX_NUMBERS} values")
    step = step if start < end else -step
    values = sorted(start + step * n for n in range(int((end - start) / step) + 1))
    if len(values) < 2:
        raise NoMatch("it has only one value")
    is_whole = abs(step) == 1 and start == int(start)
    texts = [f"{(value + 0).normalize():f}" for value in values]
    return _offer_numbers(WholeNumber.name if is_whole else Scale.name, texts)


def _offer_numbers(type_: str, values: Sequence[Any]) -> OfferedAnswers:
    return OfferedAnswers(type_, [Option(str(value), {"": str(value)}) for value in values])
