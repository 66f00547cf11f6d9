"""Blanked rows, and the counts that analyses take from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from analytics.disclosure.blanking import Codes, Numbers
from analytics.stats.results import Table
from analytics.stats.traits.patterns import count_patterns
from analytics.stats.yes_count import YesCount
from surveys.ballot_box.patterns import Patterns
from surveys.definition.analyses.spec import find_sources, list_used
from surveys.definition.answer_types import SKIP, is_counted
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.mechanisms.base import Floats
from surveys.definition.outcomes import Outcome
from surveys.definition.questions import Question

_CHUNK = 50_000


@dataclass(frozen=True, eq=False)
class Answers:
    """Row i stands for `counts[i]` people who sent `reports[i]`, 1 for yes, and gave `choices[i]`.

    A list's `reports` are the codes by which it is counted.

    `choices` has the columns of the questions `by`. `not_shown` more people answered the outcome's
    question, but lack an answer to one of `by`. For a score, one answer is enough.
    """

    by: Sequence[Question]
    reports: Codes
    choices: Codes
    counts: Numbers
    not_shown: int

    def get_column(self, name: str) -> Codes:
        names = [each for q in self.by for each in q.answer_type.name_columns(q.key)]
        return self.choices[:, names.index(name)]

    def merge(self) -> "Answers":
        """Merge equal rows into one."""
        rows = Patterns.from_rows(np.column_stack([self.choices, self.reports]), self.counts)
        return replace(
            self, reports=rows.codes[:, -1], choices=rows.codes[:, :-1], counts=rows.counts
        )

    def count_groups(self) -> dict[tuple[str, ...], YesCount]:
        return {key: YesCount(yes, no + yes) for key, (no, yes) in self.count_codes(2).items()}

    def count_codes(self, codes: int) -> dict[tuple[str, ...], list[int]]:
        """Count the people who sent each code, in each group. A group is keyed by its choices."""
        shape = [len(question.choices) for question in self.by]
        cells = np.ravel_multi_index((*self.choices.T, self.reports), [*shape, codes])
        counts = np.bincount(cells, self.counts, math.prod(shape) * codes).reshape(-1, codes)
        return {
            tuple(
                question.choices[code]
                for question, code in zip(self.by, np.unravel_index(cell, shape), strict=True)
            ): counts[cell].astype(int).tolist()
            for cell in np.flatnonzero(counts.any(axis=1))
        }


@dataclass(frozen=True)
class ReportPatterns:
    """`people[i]` answered every question, and reported pattern i. `incomplete` answered only some.

    A skip is not a no: it had no coins, and may hide either answer.
    """

    people: Floats
    incomplete: int


@dataclass(frozen=True)
class BlankedRows:
    """All that an owner may download. So nothing that is counted from these can show more."""

    layout: BallotLayout
    patterns: Patterns
    min_group: int

    def select_answers(self, outcome: Outcome, by: Sequence[str]) -> Answers:
        """Read one question as yes or no, with the answers to some others beside it."""
        questions = list_used(self.layout.questions, by)
        own = self._read(outcome.question)
        choices = np.hstack([own[:, :0], *map(self._read, questions)])
        answered, complete = own[:, 0] != SKIP, self._find_complete(by)
        used, people = answered & complete, self.patterns.counts
        reports = outcome.read_reports(own[used])
        return Answers(
            questions, reports, choices[used], people[used], int(people @ (answered & ~used))
        )

    def read_reports(self, outcome: Outcome) -> tuple[Numbers, Numbers]:
        """Read every row's report and its people. Both are 0 in a row that has no answer."""
        own = self._read(outcome.question)
        answered = own[:, 0] != SKIP
        reports = outcome.read_reports(own).astype(np.int64)
        return reports * answered, self.patterns.counts * answered

    def count_people(self, question: Question, also: Sequence[str]) -> list[int]:
        """Count who gave each choice, among those whose rows show the questions `also` too."""
        complete = self._find_complete(also)
        people = np.bincount(self._read(question)[:, 0], self.patterns.counts * complete, SKIP)
        return [int(count) for count in people[: len(question.choices)]]

    def count_pairs(self, outcomes: Sequence[Outcome]) -> dict[tuple[str, str], Table | None]:
        """Cross the reports to each pair of questions. A pair that too few answered gets None."""
        keys, width = [outcome.question.key for outcome in outcomes], len(outcomes)
        crossed, people = np.zeros((2 * width, 2 * width)), self.patterns.counts
        for start in range(0, len(people), _CHUNK):
            columns = [self._read(each.question)[start : start + _CHUNK] for each in outcomes]
            yes = np.column_stack(list(map(Outcome.is_yes, outcomes, columns)))
            no = np.column_stack([own[:, 0] != SKIP for own in columns]) & ~yes
            no_then_yes = np.hstack([no, yes]).astype(float)
            crossed += (no_then_yes.T * people[start : start + _CHUNK]) @ no_then_yes
        tables: dict[tuple[str, str], Table | None] = {}
        for a, b in combinations(range(width), 2):
            cells = crossed[b::width, a::width].ravel().tolist()
            tables[keys[a], keys[b]] = Table(*cells) if sum(cells) >= self.min_group else None
        return tables

    def count_patterns(self, keys: Sequence[str]) -> ReportPatterns | None:
        """Count the patterns over some yes/no questions, or return None if too few gave all."""
        reports = self.patterns.codes[:, self.layout.get_columns(keys)]
        counts = self.patterns.counts
        complete, begun = (reports != SKIP).all(axis=1), (reports != SKIP).any(axis=1)
        people = count_patterns(list(reports[complete].T), counts[complete])
        if people.sum() < self.min_group:
            return None
        return ReportPatterns(people, int(counts @ (begun & ~complete)))

    def _find_complete(self, names: Sequence[str]) -> NDArray[np.bool_]:
        complete = np.ones(len(self.patterns.counts), bool)
        for name in names:
            _, own = find_sources(self.layout.questions, name)
            complete &= np.logical_or.reduce([self._read(each)[:, 0] != SKIP for each in own])
        return complete

    def _read(self, question: Question) -> Codes:
        """Read a question's codes. No figure counts "not applicable", so it becomes a skip."""
        codes = self.layout.read_codes(self.patterns.codes, question)
        return (
            np.where(is_counted(codes), codes, np.uint8(SKIP)) if question.not_applicable else codes
        )
