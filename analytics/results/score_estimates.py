"""From the counts of a score's questions to the figures that are stored for it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from analytics.disclosure.entry import Disclosure
from analytics.disclosure.rows import BlankedRows
from analytics.disclosure.totals import Cell, GroupTotals
from analytics.results.scores import list_scores
from analytics.stats.shares.scores import ScoreCounts, measure_spreads
from surveys.definition.outcomes import Outcome
from surveys.definition.questions import Question


@dataclass(frozen=True, eq=False)
class Score:
    """If rows were read, it has everyone's `spread`, and each group's under its table and label."""

    name: str
    outcomes: Sequence[Outcome]
    spread: float = 1
    spreads: Mapping[tuple[str, str], float] = field(default_factory=dict)

    def count(self, cells: Mapping[str, Cell], people: float, spread: float) -> ScoreCounts | None:
        """None unless each of its questions may be shown."""
        counts = [
            count
            for outcome in self.outcomes
            if (cell := cells.get(outcome.question.key))
            and (count := cell.count_yes(outcome, people))
        ]
        designs = [outcome.design for outcome in self.outcomes]
        return ScoreCounts(counts, designs, spread) if len(counts) == len(designs) else None

    def count_group(self, by: str, group: GroupTotals) -> ScoreCounts | None:
        spread = 1 if group.other else self.spreads.get((by, group.label), 1)
        return self.count(group.cells, group.n, spread)


def prepare_scores(
    questions: Sequence[Question], disclosure: Disclosure | None = None
) -> list[Score]:
    """A score is arithmetic on the totals. Any rows of `disclosure` only narrow its interval."""
    scores = []
    for name, own in list_scores(questions).items():
        score = Score(name, [Outcome.choose(question) for question in own])
        rows = disclosure.find_rows(own) if disclosure else None
        scores.append(_read_rows(score, rows) if rows else score)
    return scores


def estimate_overall(
    scores: Iterable[Score], cells: Mapping[str, Cell], people: int
) -> dict[str, Any]:
    """What `read_scores` reads."""
    return _estimate({score.name: score.count(cells, people, score.spread) for score in scores})


def estimate_in_group(scores: Iterable[Score], by: str, group: GroupTotals) -> dict[str, Any]:
    return _estimate({score.name: score.count_group(by, group) for score in scores})


def _estimate(counts: Mapping[str, ScoreCounts | None]) -> dict[str, Any]:
    return {
        name: {"estimate": estimate, "interval": list(interval)}
        for name, each in counts.items()
        if each and each.answered
        for estimate, interval in [each.estimate()]
    }


def _read_rows(score: Score, rows: BlankedRows) -> Score:
    """Only those count who answered all of its questions: no skip, and no "not applicable"."""
    codes, layout, outcomes = rows.patterns.codes, rows.layout, score.outcomes
    given = [codes[:, layout.get_span(outcome.question.key)] for outcome in outcomes]
    whole = np.ones(len(codes), bool)
    for outcome, answers in zip(outcomes, given, strict=True):
        whole &= answers[:, 0] < len(outcome.question.answer_type.values)
    reports = np.column_stack(list(map(Outcome.is_yes, outcomes, given)))[whole]
    background = [question for question in layout.questions if question.forms_groups]
    (overall,), *by_table = measure_spreads(
        reports,
        rows.patterns.counts[whole],
        [outcome.design for outcome in outcomes],
        [
            (np.zeros(len(reports), np.uint8), 1),
            *((codes[whole, layout.get_column(by.key)], len(by.choices)) for by in background),
        ],
    )
    spreads = {
        (by.key, label): own[code]
        for by, own in zip(background, by_table, strict=True)
        for code, label in enumerate(by.choices)
    }
    return Score(score.name, outcomes, overall, spreads)
