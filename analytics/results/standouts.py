"""The groups that differ from everyone else by more than chance explains."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Generic, NamedTuple, TypeVar

from analytics.disclosure.totals import GroupTotals, Totals
from analytics.results.groups import Standout
from analytics.results.question_estimates import read_list_counts
from analytics.results.score_estimates import Score
from analytics.stats.comparisons.against_the_rest import compare_scores, compare_with_rest
from analytics.stats.evidence import adjust_in_parts, counts_as_evidence
from analytics.stats.lists.rows import ListRows
from analytics.stats.results import Estimate, IntervalEstimate
from analytics.stats.shares.counts import Counted
from analytics.stats.shares.scores import ScoreCounts
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import Design
from surveys.definition.outcomes import Outcome, needs_yes
from surveys.definition.questions import DIRECT, LIST, PRIVATE, Question

Counts = TypeVar("Counts", YesCount, ScoreCounts, ListRows)


class _Subject(NamedTuple):
    """The table and the figure that a test is about, under the names that a `Standout` has."""

    by: str
    question: str | None = None
    choice: str | None = None
    score: str | None = None


@dataclass(frozen=True, eq=False)
class _Gap(ABC, Generic[Counts]):
    """One group's `own` counts, set against those of the `rest` of its table."""

    subject: _Subject
    group: str
    own: Counts
    rest: Counts

    @property
    @abstractmethod
    def distance(self) -> float:
        """How far the group is from everyone. Of two groups that differ, the smaller is further."""

    @abstractmethod
    def test(self, without: Sequence[Counts] = ()) -> float:
        """Return the p-value, with these groups' counts left out of the rest."""

    @abstractmethod
    def estimate(self, counts: Counts) -> Estimate | IntervalEstimate: ...

    def describe(self, adjusted_p_value: float) -> Standout | None:
        """Describe the standout, or return None if both sides have the same estimated share."""
        own, rest = self.estimate(self.own), self.estimate(self.rest)
        if own.estimate is None or rest.estimate is None or own.estimate == rest.estimate:
            return None
        return Standout(
            group=self.group,
            higher=own.estimate > rest.estimate,
            adjusted_p_value=adjusted_p_value,
            rest_estimate=rest.estimate,
            rest_interval=list(rest.interval or ()),
            **self.subject._asdict(),
        )


@dataclass(frozen=True, eq=False)
class _QuestionGap(_Gap[YesCount]):
    design: Design

    @property
    def distance(self) -> float:
        return _find_distance(self.own, self.rest)

    def test(self, without: Sequence[YesCount] = ()) -> float:
        return compare_with_rest(self.own, reduce(YesCount.leave_out, without, self.rest))

    def estimate(self, counts: YesCount) -> Estimate:
        return Counted(counts, self.design).estimate()


class _ScoreGap(_Gap[ScoreCounts]):
    @property
    def distance(self) -> float:
        return _find_distance(self.own.to_count(0.5), self.rest.to_count(0.5))

    def test(self, without: Sequence[ScoreCounts] = ()) -> float:
        return compare_scores(self.own, reduce(ScoreCounts.leave_out, without, self.rest))

    def estimate(self, counts: ScoreCounts) -> IntervalEstimate:
        return IntervalEstimate(*counts.estimate())


class _ListGap(_Gap[ListRows]):
    @property
    def distance(self) -> float:
        own, rest = (rows.estimate().estimate or 0 for rows in (self.own, self.rest))
        return abs(own - rest) * self.rest.n / (self.own.n + self.rest.n)

    def test(self, without: Sequence[ListRows] = ()) -> float:
        rest = replace(self.rest, people=self.rest.people - sum(rows.people for rows in without))
        return ListRows.judge_equality([self.own, rest]).p_value if rest.answered else 1.0

    def estimate(self, counts: ListRows) -> Estimate:
        return counts.estimate()


def find_standouts(
    outcomes: Sequence[Question], totals: Totals, scores: Sequence[Score] = ()
) -> list[Standout]:
    """List the groups that stand out, the clearest first.

    Private questions and their scores are adjusted as a family of their own. Coins leave them weak
    tests, which hundreds of tests of direct questions would otherwise bury, or carry along. Lists,
    whose tests are weaker still, are another family.
    """
    standouts: list[Standout] = []
    for kind, compare in _FAMILIES.items():
        on_scores = [
            gap
            for score in scores
            if score.outcomes[0].question.kind == kind
            for by, groups in totals.tables.items()
            for gap in _compare_on_score(score, by, groups)
        ]
        on_questions = [
            gap
            for question in outcomes
            if question.kind == kind
            for by, groups in totals.tables.items()
            for gap in compare(question, by, groups)
        ]
        parts = on_scores, on_questions
        p_values = [[gap.test() for gap in part] for part in parts]
        for tested in zip(parts, p_values, adjust_in_parts(p_values), strict=True):
            standouts += _keep_clear(*tested)
    return sorted(standouts, key=lambda standout: standout.adjusted_p_value)


def _keep_clear(
    gaps: Iterable[_Gap[Any]], p_values: Sequence[float], adjusted: Sequence[float]
) -> Iterator[Standout]:
    """Keep the gaps that still pass at the same level without the groups that are further off.

    Otherwise one group that is far off would make ordinary ones differ from a rest that holds it.
    """
    tested = zip(gaps, p_values, adjusted, strict=True)
    clear = [each for each in tested if counts_as_evidence(each[2])]
    level = max((p_value for _, p_value, _ in clear), default=0)
    further = defaultdict[_Subject, list[Any]](list)
    for gap, _, adjusted_p_value in sorted(clear, key=lambda each: -each[0].distance):
        if gap.test(without=further[gap.subject]) <= level:
            further[gap.subject].append(gap.own)
            if standout := gap.describe(adjusted_p_value):
                yield standout


def _find_distance(own: YesCount, rest: YesCount) -> float:
    gap = own.yes - own.n * (own.yes + rest.yes) / (own.n + rest.n)
    # A tiny group's noise must not pass for a great distance.
    return abs(gap) / (own.n + own.find_noise(0.5))


def _compare_on_question(
    question: Question, by: str, groups: Sequence[GroupTotals]
) -> Iterator[_Gap[Any]]:
    """Set each group against the rest. Other counts in the rest, but is not tested itself."""
    for choice in question.choices if needs_yes(question) else [None]:
        outcome = Outcome.choose(question, [choice] if choice else ())
        subject, design = _Subject(by, question.key, choice), outcome.design
        counts = [(group, count) for group in groups if (count := group.count_yes(outcome))]
        everyone = YesCount.add_up(count for _, count in counts)
        for group, count in counts:
            if not group.other and count.answered and (rest := everyone.leave_out(count)).answered:
                yield _QuestionGap(subject, group.label, count, rest, design)


def _compare_on_score(score: Score, by: str, groups: Sequence[GroupTotals]) -> Iterator[_Gap[Any]]:
    if not (counts := [(g, count) for g in groups if (count := score.count_group(by, g))]):
        return
    everyone = replace(ScoreCounts.add_up([count for _, count in counts]), spread=score.spread)
    for group, count in counts:
        if not group.other and count.answered and (rest := everyone.leave_out(count)).answered:
            yield _ScoreGap(_Subject(by, score=score.name), group.label, count, rest)


def _compare_on_list(
    question: Question, by: str, groups: Sequence[GroupTotals]
) -> Iterator[_Gap[Any]]:
    answered = [
        (group, read_list_counts(question, cell.counts))
        for group in groups
        if (cell := group.cells.get(question.key))
    ]
    everyone = sum(rows.people for _, rows in answered)
    for group, own in answered:
        rest = replace(own, people=everyone - own.people)
        if not group.other and own.answered and rest.answered:
            yield _ListGap(_Subject(by, question.key), group.label, own, rest)


_FAMILIES = {PRIVATE: _compare_on_question, DIRECT: _compare_on_question, LIST: _compare_on_list}
