"""What scores would give a draft's groups, and what several private questions gain over one.

It assumes the worst, that each person answers all of a score's questions alike. Then only the coins
and the noise average away.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

from analytics.rehearsals.figures import (
    Chances,
    GroupOutlook,
    Precision,
    ProblemOutlook,
    ScoreOutlook,
    TableOutlook,
)
from analytics.rehearsals.group_sizes import GroupSizes
from analytics.rehearsals.precision import POWER, count_tests, expect_counts
from analytics.rehearsals.scenario import Scenario, assume_share
from analytics.results.scores import list_scores
from analytics.stats.evidence import FALSE_DISCOVERY_RATE
from analytics.stats.rates import to_rate
from analytics.stats.shares.scores import ScoreCounts
from surveys.definition.outcomes import Outcome, needs_yes
from surveys.definition.questions import Question
from surveys.models import Survey

# The share with a problem in one group, and elsewhere.
PROBLEM, USUAL = 0.3, 0.08
# The size of the score that is tried for a draft that has no private one.
_SEVERAL = 4
_NORMAL = NormalDist()


@dataclass(frozen=True)
class Place:
    """One group of a rehearsed draft, or everyone."""

    draft: Survey
    scenario: Scenario
    sizes: GroupSizes
    by: Question | None = None
    label: str = ""

    @classmethod
    def of(cls, everyone: "Place", table: TableOutlook, group: GroupOutlook) -> "Place":
        return replace(everyone, by=everyone.draft.get_question(table.by), label=group.label)

    def expect(self, questions: Sequence[Question], share: float) -> list[ScoreCounts]:
        """Expect this group's counts and the others', among those who are asked every question."""
        designs = [Outcome.choose(question).design for question in questions]
        pairs = [
            [
                count._replace(yes=count.n * to_rate(share, design))
                for count in expect_counts(
                    self.draft, self.scenario, self.sizes, question, self.by, self.label
                )
            ]
            for question, design in zip(questions, designs, strict=True)
        ]
        return [ScoreCounts(counts, designs) for counts in zip(*pairs, strict=False)]


def forecast_scores(everyone: Place, group: Place | None) -> list[ScoreOutlook]:
    draft = everyone.draft

    def measure(place: Place | None, questions: Sequence[Question]) -> Precision | None:
        share = assume_share(questions[0], draft, everyone.scenario)
        if not (place and (counts := place.expect(questions, share))):
            return None
        _, (low, high) = counts[0].estimate()
        tests = count_tests(draft.get_questions(), questions[0].kind, place.sizes, of_scores=True)
        return Precision((high - low) / 2, [low, high], _find_gap(counts, share, tests))

    return [
        ScoreOutlook(name, own[0].kind, len(own), measure(everyone, own), measure(group, own))
        for name, own in list_scores(draft.get_questions()).items()
    ]


def forecast_problem(place: Place) -> ProblemOutlook | None:
    """With the draft's largest private score, or else with several questions like its first."""
    private = [
        question for question in place.draft.get_questions().private if not needs_yes(question)
    ]
    if not (private and place.by):
        return None
    several = max(list_scores(private).values(), key=len, default=[])
    name = several[0].score if len(several) > 1 else None
    one = replace((several or private)[0], score="")
    others = [
        q for q in place.draft.get_questions() if q.key not in {e.key for e in (one, *several)}
    ]
    if not name:
        several = [replace(one, score="The problem")] * _SEVERAL
    if len(place.expect(several, USUAL)) < 2:
        return None

    def measure(asked: Sequence[Question]) -> Chances:
        own, rest = place.expect(asked, USUAL)
        tests = count_tests([*others, *asked], one.kind, place.sizes, of_scores=len(asked) > 1)
        return Chances(
            questions=len(asked),
            epsilon=math.fsum(question.design.epsilon for question in asked),
            unadjusted=_find_power(own, rest, USUAL, PROBLEM, 1),
            marked=_find_power(own, rest, USUAL, PROBLEM, tests),
        )

    return ProblemOutlook(
        place.by.key, place.label, PROBLEM, USUAL, name, measure([one]), measure(several)
    )


def _find_gap(counts: Sequence[ScoreCounts], share: float, tests: int) -> float | None:
    """As `find_visible_gap` gives it for a single question."""
    if len(counts) < 2:
        return None
    sign = 1 if share <= 0.5 else -1
    gaps = [points / 100 for points in range(1, round(100 * max(share, 1 - share)) + 1)]
    place = bisect_left(
        gaps,
        POWER,
        key=lambda gap: _find_power(counts[0], counts[1], share, share + sign * gap, tests),
    )
    return gaps[place] if place < len(gaps) else None


def _find_power(own: ScoreCounts, rest: ScoreCounts, usual: float, odd: float, tests: int) -> float:
    """The chance that a group at `odd` is found, if it is the one real difference in `tests`."""
    common = (own.n * odd + rest.n * usual) / (own.n + rest.n)
    error = math.sqrt(own.find_variance(common) + rest.find_variance(common))
    needed = _NORMAL.inv_cdf(1 - FALSE_DISCOVERY_RATE / tests / 2) * error
    # Fisher's test asks about half a person more than a normal curve does.
    needed += max(0.5 / own.n, own.half_step if len(own.counts) == 1 else 0)
    spread = math.sqrt(own.find_variance(odd) + rest.find_variance(usual))
    return _NORMAL.cdf((abs(odd - usual) - needed) / spread)
