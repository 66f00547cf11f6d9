"""The figures from which the report, the groups' pages and the workbook are written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from analytics.presentation.noise_sentences import state_margins_by_size, state_noise
from analytics.reports.internal.topics import (
    Measure,
    ScoreTopic,
    Topic,
    TopicKey,
    has_figure,
    list_measures,
    list_score_topics,
)
from analytics.results.groups.changes import (
    ShareKey,
    add_group_changes,
    add_score_changes,
    compare_with_wave,
)
from analytics.results.groups.figures import GroupResult, GroupResults, GroupTable, Standout
from analytics.results.groups.reading import read_groups
from analytics.results.overall import QuestionResult, read_results
from analytics.results.scores.figures import Change, ScoreResult
from surveys.definition.questions import Question
from surveys.models import Survey


@dataclass(frozen=True)
class Everyone:
    n: int
    questions: Sequence[QuestionResult]
    scores: Sequence[ScoreResult] = ()
    changes: Mapping[ShareKey, Change] = field(default_factory=dict)


@dataclass(frozen=True)
class ReportGroup:
    """One of a table's groups. `place` is its position there."""

    table: GroupTable
    place: int

    @property
    def result(self) -> GroupResult:
        return self.table.groups[self.place]

    @property
    def has_page(self) -> bool:
        return self.result.shown and not self.result.other

    @property
    def key(self) -> tuple[str, str]:
        return self.table.by, self.result.label

    @property
    def parent_key(self) -> tuple[str, str] | None:
        return None if self.result.parent is None else (self.table.within, self.result.parent)


@dataclass(frozen=True)
class ReportSource:
    questions: Sequence[Question]
    everyone: Everyone
    groups: GroupResults
    earlier_wave: int | None = None

    @cached_property
    def measures(self) -> list[Measure]:
        return list_measures(self.questions)

    @cached_property
    def scores(self) -> list[ScoreTopic]:
        return list_score_topics(self.questions) if self.everyone.scores else []

    @cached_property
    def unscored(self) -> list[Measure]:
        return [each for each in self.measures if not (self.scores and each.question.score)]

    @cached_property
    def topics(self) -> dict[TopicKey, Topic]:
        topics: list[Topic] = [*self.scores, *self.measures]
        return {topic.key: topic for topic in topics}

    @cached_property
    def all_groups(self) -> list[ReportGroup]:
        return [ReportGroup(t, place) for t in self.groups.tables for place in range(len(t.groups))]

    @cached_property
    def standouts(self) -> dict[tuple[tuple[str, str], TopicKey], Standout]:
        """Under their group's key and their topic's, the clearest first."""
        return {
            ((each.by, each.group), (each.question, each.choice, each.score)): each
            for each in self.groups.standouts
        }

    @property
    def has_groups(self) -> bool:
        return any(sum(g.shown for g in table.groups) > 1 for table in self.groups.tables)

    @cached_property
    def largest_noise(self) -> tuple[Question, float] | None:
        """The question whose counts by group have the most, and its standard deviation."""
        results = (q for table in self.groups.tables for g in table.groups for q in g.questions)
        worst = max(results, key=lambda result: result.noise, default=None)
        if worst is None or not worst.noise:
            return None
        return next(q for q in self.questions if q.key == worst.key), worst.noise

    @property
    def noise(self) -> str:
        """What the noise on the groups' counts is for, and what it costs."""
        if self.largest_noise is None:
            return ""
        question, sigma = self.largest_noise
        return f"{state_noise(sigma)} {state_margins_by_size(sigma, question.design)}"

    def list_conditions(self, topic: Topic) -> set[str]:
        if isinstance(topic, Measure):
            return {topic.question.asked_if} - {""}
        return {q.asked_if for q in self.questions if q.score == topic.title} - {""}

    def concerns(self, topic: Topic, group: ReportGroup | None) -> bool:
        """Whether the group was asked. If not, the overall figure describes only other groups."""
        return not (group and self.list_conditions(topic)) or has_figure(topic, group.result)

    def find_standout(self, group: ReportGroup, topic: Topic) -> Standout | None:
        return None if group.result.other else self.standouts.get((group.key, topic.key))

    def find_change(self, topic: Topic, group: ReportGroup | None = None) -> Change | None:
        if group or isinstance(topic, ScoreTopic):
            return getattr(topic.pick(group.result if group else self.everyone), "change", None)
        return self.everyone.changes.get((topic.question.key, topic.choice))

    def list_within(self, outer: ReportGroup) -> list[ReportGroup]:
        """The groups that lie within this one, each followed by those within it."""
        inner = [] if outer.result.other else self._by_parent.get(outer.key, [])
        return [each for group in inner for each in (group, *self.list_within(group))]

    @cached_property
    def _by_parent(self) -> dict[tuple[str, str] | None, list[ReportGroup]]:
        groups: dict[tuple[str, str] | None, list[ReportGroup]] = {}
        for group in self.all_groups:
            groups.setdefault(group.parent_key, []).append(group)
        return groups


def read_source(survey: Survey, earlier_waves: Sequence[Survey]) -> ReportSource:
    """`earlier_waves` are those that the reader may see, oldest first."""
    groups = add_group_changes(survey, read_groups(survey), earlier_waves)
    results = add_score_changes(survey, read_results(survey), earlier_waves)
    earlier = earlier_waves[-1] if earlier_waves else None
    changes = compare_with_wave(survey, results, earlier) if earlier else {}
    everyone = Everyone(results.counted, results.questions, results.scores, changes)
    wave = earlier.wave if earlier and changes else None
    return ReportSource(survey.get_questions(), everyone, groups, wave)
