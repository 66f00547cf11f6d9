"""The groups that differ from everyone else by more than chance explains."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Self, TypeVar

from analytics.disclosure.totals import GroupTotals, Totals
from analytics.results.groups import Standout
from analytics.results.question_estimates import read_list_counts
from analytics.results.score_estimates import Score
from analytics.stats.comparisons.against_the_rest import compare_scores, compare_with_rest
from analytics.stats.evidence import adjust_in_parts, counts_as_evidence
from analytics.stats.lists.rows import ListRows
from analytics.stats.shares.counts import Counted
from analytics.stats.shares.scores import ScoreCounts
from analytics.stats.yes_count import YesCount
from surveys.definition.outcomes import Outcome, needs_yes
from surveys.definition.questions import DIRECT, PRIVATE, Question

Figure = tuple[float | None, Sequence[float] | None]


@dataclass(frozen=True, eq=False)
class _OnQuestion:
    by: str
    group: str
    subject: Outcome
    choice: str | None
    own: YesCount
    rest: YesCount

    @property
    def distance(self) -> float:
        return _find_distance(self.own, self.rest)

    def test(self, without: Sequence[Self] = ()) -> float:
        """The p-value, with these groups left out of the rest."""
        rest = reduce(YesCount.leave_out, (other.own for other in without), self.rest)
        return compare_with_rest(self.own, rest)

    def estimate(self) -> list[Figure]:
        shares = (Counted(count, self.subject.design).estimate() for count in (self.own, self.rest))
        return [(share.estimate, share.interval) for share in shares]

    def name(self) -> dict[str, Any]:
        return {"question": self.subject.question.key, "choice": self.choice}


@dataclass(frozen=True, eq=False)
class _OnScore:
    by: str
    group: str
    subject: Score
    own: ScoreCounts
    rest: ScoreCounts

    @property
    def distance(self) -> float:
        return _find_distance(self.own.to_count(0.5), self.rest.to_count(0.5))

    def test(self, without: Sequence[Self] = ()) -> float:
        rest = reduce(ScoreCounts.leave_out, (other.own for other in without), self.rest)
        return compare_scores(self.own, rest)

    def estimate(self) -> list[Figure]:
        return [self.own.estimate(), self.rest.estimate()]

    def name(self) -> dict[str, Any]:
        return {"question": None, "choice": None, "score": self.subject.name}


@dataclass(frozen=True, eq=False)
class _OnList:
    by: str
    group: str
    subject: Question
    own: ListRows
    rest: ListRows

    @property
    def distance(self) -> float:
        own, rest = (estimate or 0 for estimate, _ in self.estimate())
        return abs(own - rest) * self.rest.n / (self.own.n + self.rest.n)

    def test(self, without: Sequence[Self] = ()) -> float:
        left = self.rest.people - sum(other.own.people for other in without)
        rest = replace(self.rest, people=left)
        return ListRows.judge_equality([self.own, rest]).p_value if rest.answered else 1.0

    def estimate(self) -> list[Figure]:
        shares = map(ListRows.estimate, (self.own, self.rest))
        return [(share.estimate, share.interval) for share in shares]

    def name(self) -> dict[str, Any]:
        return {"question": self.subject.key, "choice": None}


_Comparison = TypeVar("_Comparison", _OnQuestion, _OnScore, _OnList)


def find_standouts(
    outcomes: Sequence[Question], totals: Totals, scores: Sequence[Score] = ()
) -> list[Standout]:
    """The clearest first.

    Private questions and their scores are adjusted as a family of their own. Coins leave them weak
    tests, which hundreds of tests of direct questions would otherwise bury, or carry along. Lists,
    whose tests are weaker still, are another family.
    """
    standouts: list[Standout] = []
    for kind in (PRIVATE, DIRECT):
        on_scores = [
            comparison
            for score in scores
            if score.outcomes[0].question.kind == kind
            for by, groups in totals.tables.items()
            for comparison in _compare_on_score(score, by, groups)
        ]
        on_questions = [
            comparison
            for question in outcomes
            if question.kind == kind
            for by, groups in totals.tables.items()
            for comparison in _compare_on_question(question, by, groups)
        ]
        p_values = [[each.test() for each in on_scores], [each.test() for each in on_questions]]
        adjusted = adjust_in_parts(p_values)
        standouts += _keep_clear(on_scores, p_values[0], adjusted[0])
        standouts += _keep_clear(on_questions, p_values[1], adjusted[1])
    on_lists = [
        comparison
        for question in outcomes
        if question.is_list
        for by, groups in totals.tables.items()
        for comparison in _compare_on_list(question, by, groups)
    ]
    of_lists = [each.test() for each in on_lists]
    standouts += _keep_clear(on_lists, of_lists, *adjust_in_parts([of_lists]))
    return sorted(standouts, key=lambda standout: standout.adjusted_p_value)


def _keep_clear(
    comparisons: Iterable[_Comparison], p_values: Sequence[float], adjusted: Sequence[float]
) -> Iterator[Standout]:
    """A group that is far off makes ordinary ones differ from a rest that holds it.

    So each group must still pass at the same level without those that are further off.
    """
    tested = zip(comparisons, p_values, adjusted, strict=True)
    clear = [each for each in tested if counts_as_evidence(each[2])]
    level = max((p_value for _, p_value, _ in clear), default=0)
    further: dict[object, list[_Comparison]] = {}
    for comparison, _, adjusted_p_value in sorted(clear, key=lambda each: -each[0].distance):
        kept = further.setdefault((comparison.by, comparison.subject), [])
        if comparison.test(without=kept) <= level:
            kept.append(comparison)
            if standout := _describe(comparison, adjusted_p_value):
                yield standout


def _find_distance(own: YesCount, rest: YesCount) -> float:
    """From everyone's rate. Of two groups that differ, the smaller is the further."""
    gap = own.yes - own.n * (own.yes + rest.yes) / (own.n + rest.n)
    # A tiny group's noise must not pass for a great distance.
    return abs(gap) / (own.n + own.find_noise(0.5))


def _compare_on_question(
    question: Question, by: str, groups: Sequence[GroupTotals]
) -> Iterator[_OnQuestion]:
    """Other is part of the rest, but is nobody in particular, so it is not tested itself."""
    for choice in question.choices if needs_yes(question) else [None]:
        outcome = Outcome.choose(question, [choice] if choice else ())
        counts = [(group, count) for group in groups if (count := group.count_yes(outcome))]
        everyone = YesCount.add_up(count for _, count in counts)
        for group, count in counts:
            if not group.other and count.answered and (rest := everyone.leave_out(count)).answered:
                yield _OnQuestion(by, group.label, outcome, choice, count, rest)


def _compare_on_score(score: Score, by: str, groups: Sequence[GroupTotals]) -> Iterator[_OnScore]:
    if not (counts := [(g, count) for g in groups if (count := score.count_group(by, g))]):
        return
    everyone = replace(ScoreCounts.add_up([count for _, count in counts]), spread=score.spread)
    for group, count in counts:
        if not group.other and count.answered and (rest := everyone.leave_out(count)).answered:
            yield _OnScore(by, group.label, score, count, rest)


def _compare_on_list(
    question: Question, by: str, groups: Sequence[GroupTotals]
) -> Iterator[_OnList]:
    answered = [
        (g, read_list_counts(question, c.counts))
        for g in groups
        if (c := g.cells.get(question.key))
    ]
    everyone = sum(rows.people for _, rows in answered)
    for group, own in answered:
        rest = replace(own, people=everyone - own.people)
        if not group.other and own.answered and rest.answered:
            yield _OnList(by, group.label, question, own, rest)


def _describe(comparison: _Comparison, adjusted_p_value: float) -> Standout | None:
    """None if the reports differ only beyond what any true share could give."""
    (own, _), (rest, rest_interval) = comparison.estimate()
    if own is None or rest is None or own == rest:
        return None
    return Standout(
        by=comparison.by,
        group=comparison.group,
        higher=own > rest,
        adjusted_p_value=adjusted_p_value,
        rest_estimate=rest,
        rest_interval=list(rest_interval or ()),
        **comparison.name(),
    )
