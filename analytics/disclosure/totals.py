"""Each question's counts, overall and by group. Their JSON is a stored format."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from analytics.stats.yes_count import YesCount
from surveys.definition.outcomes import Outcome

OTHER_LABEL = "Other or not stated"


class Cell(NamedTuple):
    """One question in one group, or overall: `n` answers, and how many gave each.

    `counts` has one count for each choice, tick or number. With noise, numbers are counted in their
    ranges. A single count is that of the yeses, or of a scale's favourable answers. A count is None
    if it was withheld when the table was stored. `noise` is the σ that each count was drawn with.
    `not_applicable` is counted only overall, for a question that offers it. It is no part of `n`.
    `asked` counts those who were shown a conditional question. Only exact totals have it, overall.
    `second_half` has the yeses and the answers in half 1 of an extended crosswise, overall.
    """

    n: int | float  # Exact counts stay whole numbers when they are read back.
    counts: Sequence[int | float | None]
    noise: float = 0
    not_applicable: float | None = None
    asked: int | None = None
    second_half: Sequence[int] | None = None

    def count_yes(self, outcome: Outcome, people: float = math.inf) -> YesCount | None:
        """Count the outcome's yeses. Return None if a count that this needs was withheld."""
        answer_type, chosen = outcome.question.answer_type, outcome.indices
        if len(self.counts) == 1:
            return self.count_one(0, 2, people)
        if answer_type.binary:
            (tick,) = chosen
            return self.count_one(tick, 2, people)
        if self.noise and answer_type.ranges:
            ranges = enumerate(answer_type.ranges.values())
            chosen = [place for place, codes in ranges if codes[0] in chosen]
        given = [count for place in chosen if (count := self.counts[place]) is not None]
        yes, variance = sum(given), self.noise**2
        if len(given) < len(chosen):
            if len(chosen) - len(given) < self.counts.count(None):
                return None
            yes += self.n - sum(filter(None, self.counts))
        others = len(self.counts) - len(chosen)
        return YesCount(yes, self.n, len(chosen) * variance, others * variance, people)

    def count_one(self, place: int, among: int, people: float) -> YesCount | None:
        """Set one count against the rest, where `n` is the sum of `among` noisy counts."""
        if (count := self.counts[place]) is None:
            return None
        return YesCount(count, self.n, self.noise**2, (among - 1) * self.noise**2, people)


@dataclass(frozen=True)
class GroupTotals:
    """A group of exactly `n` people. The `other` group has the skips, and the rare `choices`.

    A group has no cell for a question whose figures are not shown. Only a table that was stored
    after blanking can have an `incomplete` group, some of whose people are in Other.
    """

    choices: list[str]
    other: bool
    n: int
    cells: dict[str, Cell]
    incomplete: bool = False

    @property
    def label(self) -> str:
        return OTHER_LABEL if self.other else self.choices[0]

    def count_yes(self, outcome: Outcome) -> YesCount | None:
        cell = self.cells.get(outcome.question.key)
        return cell.count_yes(outcome, self.n) if cell else None


@dataclass(frozen=True)
class Totals:
    """The counts of `n` responses. `tables` has each background question's groups, Other last.

    With too few responses to show anything, `n` is 0. `not_asked` counts those who were not shown
    each conditional background or random question.
    """

    n: int
    overall: dict[str, Cell]
    tables: dict[str, list[GroupTotals]]
    not_asked: dict[str, int] = field(default_factory=dict)

    def count_yes(self, outcome: Outcome) -> YesCount:
        cell = self.overall.get(outcome.question.key)
        return (cell and cell.count_yes(outcome, self.n)) or YesCount(0, 0)

    def to_json(self) -> dict[str, Any]:
        """Store the tables as pairs, since PostgreSQL does not keep the order of keys."""
        tables = [[by, [vars(group) for group in groups]] for by, groups in self.tables.items()]
        return vars(self) | {"tables": tables}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Totals":
        return msgspec.convert({**stored, "tables": dict(stored["tables"])}, cls)
