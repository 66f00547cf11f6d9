"""The results from which the report, the groups' pages and the workbook are written."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from analytics.presentation.wording import format_percent, format_range
from analytics.reports.internal.topics import (
    Topic,
    TopicKey,
    list_question_topics,
    list_score_topics,
)
from analytics.results.changes import ShareKey, WaveChanges
from analytics.results.groups import GroupResult, GroupResults, GroupTable, Standout
from analytics.results.overall import QuestionResult
from analytics.results.scores import Change, ScoreResult
from surveys.definition.questions import Question
from surveys.models import Survey

_BANDS = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
# A background question's key, and a group's label.
GroupKey = tuple[str, str]


@dataclass(frozen=True)
class Everyone:
    n: int
    questions: Sequence[QuestionResult]
    scores: Sequence[ScoreResult] = ()
    changes: Mapping[ShareKey, Change] = field(default_factory=dict)


@dataclass(frozen=True)
class ReportGroup:
    """A group's `result`, with its table and its position in that table."""

    table: GroupTable
    place: int
    result: GroupResult

    @property
    def has_page(self) -> bool:
        return self.result.shown and not self.result.other

    @property
    def key(self) -> GroupKey:
        return self.table.by, self.result.label

    @property
    def parent_key(self) -> GroupKey | None:
        return None if self.result.parent is None else (self.table.within, self.result.parent)


@dataclass(frozen=True)
class ReportSource:
    """With `banded`, no figure is fine enough to give away a count, as a report link needs."""

    questions: Sequence[Question]
    everyone: Everyone
    groups: GroupResults
    earlier_wave: int | None = None
    banded: bool = False

    @cached_property
    def question_topics(self) -> list[Topic]:
        return list_question_topics(self.questions)

    @cached_property
    def scores(self) -> list[Topic]:
        return list_score_topics(self.questions) if self.everyone.scores else []

    @cached_property
    def unscored(self) -> list[Topic]:
        return [t for t in self.question_topics if not (self.scores and t.is_part_of_score)]

    @cached_property
    def topics(self) -> dict[TopicKey, Topic]:
        return {topic.key: topic for topic in (*self.scores, *self.question_topics)}

    @cached_property
    def all_groups(self) -> list[ReportGroup]:
        return list_groups(self.groups)

    @cached_property
    def standouts(self) -> dict[tuple[GroupKey, TopicKey], Standout]:
        """The gaps that stand out, clearest first, under their group's key and their topic's."""
        return {
            ((each.by, each.group), TopicKey(each.question, each.choice, each.score)): each
            for each in self.groups.standouts
        }

    @property
    def has_groups(self) -> bool:
        return any(sum(g.shown for g in table.groups) > 1 for table in self.groups.tables)

    def format_range(self, interval: Sequence[float]) -> str:
        """Write a range. A narrow one's decimals would show how many people it rests on."""
        if self.banded:
            return " to ".join(format_percent(end, 0) for end in interval)
        return format_range(interval)

    def find_noisiest(self) -> QuestionResult | None:
        """Find the result by group whose counts have the most noise, if any has noise."""
        noisy = (q for group in self.all_groups for q in group.result.questions if q.noise)
        return max(noisy, key=lambda result: result.noise, default=None)


def read_source(
    survey: Survey, earlier_waves: Sequence[Survey], banded: bool = False
) -> ReportSource:
    """Read the results. `earlier_waves` are the waves that the reader may see, oldest first."""
    waves = WaveChanges(survey, earlier_waves)
    groups, results = waves.read_groups(), waves.read_results()
    changes = waves.compare_shares(results)
    everyone = Everyone(results.counted, results.questions, results.scores, changes)
    wave = earlier_waves[-1].wave if changes else None
    return ReportSource(survey.get_questions(), everyone, groups, wave, banded)


def list_groups(results: GroupResults) -> list[ReportGroup]:
    return [ReportGroup(t, *each) for t in results.tables for each in enumerate(t.groups)]


def name_table(table: GroupTable) -> str:
    """Turn the respondents' "Your department" into the report's "Department"."""
    name = table.text.rstrip(":")
    return name[5:6].upper() + name[6:] if name.startswith("Your ") else name


def format_size(people: int, banded: bool) -> str:
    if not banded:
        return f"{people:,}"
    if not (band := bisect(_BANDS, people)):
        return f"under {_BANDS[0]}"
    low = _BANDS[band - 1]
    return f"{low:,} or more" if band == len(_BANDS) else f"{low:,}–{_BANDS[band] - 1:,}"
