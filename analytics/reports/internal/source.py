"""The results from which the report, the groups' pages and the workbook are written."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from analytics.presentation.wording import format_percent, format_range
from analytics.reports.internal.topics import TopicKey, list_question_topics, list_score_topics
from analytics.results.changes import ShareKey, WaveChanges
from analytics.results.groups import GroupResult, GroupResults, GroupTable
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


class ReportSource:
    """A survey's results by topic and group. A link's are `banded`, to give away no count."""

    def __init__(
        self,
        questions: Sequence[Question],
        everyone: Everyone,
        groups: GroupResults,
        earlier_wave: int | None = None,
        banded: bool = False,
    ) -> None:
        self.questions, self.everyone, self.groups = questions, everyone, groups
        self.earlier_wave, self.banded = earlier_wave, banded
        self.question_topics = topics = list_question_topics(questions)
        self.scores = list_score_topics(questions) if everyone.scores else []
        self.unscored = [t for t in topics if not (self.scores and t.is_part_of_score)]
        self.topics = {topic.key: topic for topic in (*self.scores, *topics)}
        self.all_groups = list_groups(groups)
        self.has_groups = any(sum(g.shown for g in table.groups) > 1 for table in groups.tables)
        # The gaps that stand out, clearest first, under their group's key and their topic's.
        self.standouts = {
            ((each.by, each.group), TopicKey(each.question, each.choice, each.score)): each
            for each in groups.standouts
        }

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
