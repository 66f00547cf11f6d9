"""From the counts of a score's questions to the figures that are stored for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from analytics.disclosure.entry import Disclosure
from analytics.disclosure.rows import BlankedRows
from analytics.disclosure.totals import Cell, GroupTotals
from analytics.results.scores import list_scores
from analytics.stats.results import IntervalEstimate
from analytics.stats.shares.scores import ScoreCounts, measure_spreads
from surveys.definition.outcomes import Outcome
from surveys.definition.questions import Question


@dataclass(frozen=True, eq=False)
class Score:
    """A score's questions, and how much people vary on it. A spread of 1 is the worst case.

    Only rows can show a smaller `spread` for everyone, or smaller `spreads` by table and group.
    """

    name: str
    outcomes: Sequence[Outcome]
    spread: float = 1
    spreads: Mapping[tuple[str, str], float] = field(default_factory=dict)

    def count(self, cells: Mapping[str, Cell], people: float, spread: float) -> ScoreCounts | None:
        """Collect its questions' counts. Return None unless all of them may be shown."""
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
    """List the scores. Each is arithmetic on totals, and any rows only narrow its interval."""
    scores = []
    for name, own in list_scores(questions).items():
        score = Score(name, [Outcome.choose(question) for question in own])
        rows = disclosure.find_rows(own) if disclosure else None
        scores.append(_read_rows(score, rows) if rows else score)
    return scores


def estimate_scores(counts: Mapping[str, ScoreCounts | None]) -> dict[str, IntervalEstimate]:
    """Estimate each score that has counts, under its name."""
    return {
        name: IntervalEstimate(*each.estimate())
        for name, each in counts.items()
        if each and each.answered
    }


def _read_rows(score: Score, rows: BlankedRows) -> Score:
    """Measure the spreads among those who gave a counted answer to each of its questions."""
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
