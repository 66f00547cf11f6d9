"""One topic's figure for one group or for everyone, as a cell shows it and a sentence says it."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from analytics.presentation.wording import (
    format_difference,
    format_guess,
    format_number,
    format_percent,
    is_vague,
)
from analytics.reports.internal.source import ReportGroup, ReportSource
from analytics.reports.internal.topics import FAVOURABLE, Topic
from analytics.results.groups import Standout
from analytics.results.overall import QuestionResult
from analytics.results.scores import Change, ScoreResult
from analytics.stats.rates import clip
from analytics.stats.results import ChoiceResult

_SHADE_STEPS = (0.04, 0.1)


@dataclass(frozen=True)
class ReportVerdict:
    """Whether a gap or a change is good news. `tone` names its colour."""

    word: str
    mark: str
    tone: str


BETTER = ReportVerdict("better", "▲", "better")
WORSE = ReportVerdict("worse", "▼", "worse")
HIGHER = ReportVerdict("higher", "↑", "neutral")
LOWER = ReportVerdict("lower", "↓", "neutral")


@dataclass(frozen=True)
class Reading:
    """A figure in a cell. Shares are whole percentages, since finer ones would give away counts.

    `tone` and `shade`, from 0 to 3, colour the gap between a group and everyone. Only a gap that
    stands out has a `verdict`, and the deepest shade.
    """

    text: str = ""
    span: str = ""
    estimate: float | None = None
    interval: Sequence[float] | None = None
    tone: str = ""
    shade: int = 0
    verdict: ReportVerdict | None = None


@dataclass(frozen=True)
class Shift:
    """The change since the last wave, in points. Only a clear change has a `verdict`."""

    text: str
    span: str
    verdict: ReportVerdict | None


class TopicFigure:
    """A topic's figure for a group or, without a group, for everyone."""

    def __init__(self, source: ReportSource, topic: Topic, group: ReportGroup | None = None):
        self.source, self.topic, self.group = source, topic, group
        people = group.result if group else source.everyone
        self.share: QuestionResult | ChoiceResult | ScoreResult
        if topic.is_score:
            self.share = people.scores[topic.place]
        elif topic.code is None:
            self.share = people.questions[topic.place]
        else:
            self.share = (people.questions[topic.place].choices or [])[topic.code]
        self.mean: float | None = getattr(self.share, "mean", None) if topic.is_mean else None

    @property
    def overall(self) -> "TopicFigure":
        return TopicFigure(self.source, self.topic)

    @property
    def is_given(self) -> bool:
        return bool(self.share.interval) or self.mean is not None

    @property
    def was_asked(self) -> bool:
        """Whether the group was asked. If not, everyone's figure describes only other groups."""
        return not (self.group and self.topic.conditions) or self.is_given

    @property
    def guess(self) -> float | None:
        """The share to show. A group's own private estimate is mostly noise, so it is pooled."""
        share = self.share
        if not (self.topic.private and share.interval):
            return share.estimate
        guess = getattr(share, "pooled_estimate", None) if self.group else share.estimate
        return None if guess is None else clip(guess, *share.interval)

    @property
    def standout(self) -> Standout | None:
        if self.group is None or self.group.result.other:
            return None
        return self.source.standouts.get((self.group.key, self.topic.key))

    @property
    def change(self) -> Change | None:
        if self.group or self.topic.is_score:
            return getattr(self.share, "change", None)
        return self.source.everyone.changes.get((self.topic.question.key, self.topic.key.choice))

    def judge(self, higher: bool) -> ReportVerdict:
        if not self.topic.direction:
            return HIGHER if higher else LOWER
        return BETTER if higher == (self.topic.direction > 0) else WORSE

    def read(self) -> Reading:
        if self.mean is not None:
            return Reading(format_number(self.mean, 1))
        if not (interval := self.share.interval):
            return Reading()
        guess, standout = self.guess, self.standout
        verdict = self.judge(standout.higher) if standout else None
        tone, shade = (verdict.tone, 3) if verdict else ("", 0)
        if self.group and guess is not None and not verdict:
            gap = guess - (self.overall.share.estimate or 0)
            # Luck explains a gap of one standard error, or half of one if the guess is pooled.
            luck = (interval[1] - interval[0]) / (8 if self.topic.private else 4)
            shade = bisect(_SHADE_STEPS, abs(gap) - luck)
            tone = self.judge(gap > 0).tone if shade else ""
        return Reading(
            text="" if guess is None else format_guess(guess, interval),
            span=f"{100 * interval[0]:.0f}–{format_percent(interval[1], 0)}",
            estimate=None if guess is None or is_vague(interval) else round_share(guess),
            interval=[round_share(end) for end in interval],
            tone=tone,
            shade=shade,
            verdict=verdict,
        )

    def read_shift(self) -> Shift | None:
        if (change := self.change) is None:
            return None
        return Shift(
            text=_format_points(change.estimate),
            span=" to ".join(map(_format_points, change.interval)),
            verdict=self.judge(change.estimate > 0) if change.clear else None,
        )

    def format_range(self) -> str:
        return self.source.format_range(self.share.interval or (0, 1))

    def state(self) -> str:
        """Say the figure, as the start of a sentence. A private one is given only as its range."""
        topic, figure = self.topic, self.format_range()
        if not topic.private:
            reading = self.read()
            figure = f"{reading.text} ({figure})"
            is_low = (reading.estimate or 0) < 0.5 and reading.tone != BETTER.tone
            # Without "only", a small share of "Never" for a bad thing reads like good news.
            if topic.direction > 0 and is_low:
                figure = f"only {figure}" if topic.opening else f"Only {figure}"
        return f"{topic.opening}{figure} {topic.predicate}"

    def state_change(self) -> str:
        topic, change = self.topic, self.change
        assert change
        verb, sign = ("rose", 1) if change.estimate > 0 else ("fell", -1)
        least, most = sorted(100 * end * sign for end in change.interval)
        points = f"{abs(100 * change.estimate):.0f} points ({max(least, 0):.0f} to {most:.0f})"
        unit = " favourable" if topic.name == FAVOURABLE else ""
        now = "" if topic.private else f", to {self.read().text}{unit}"
        return f"{topic.subject} {verb} by {points}{now}."


def list_given(source: ReportSource, topics: Sequence[Topic]) -> list[Topic]:
    """List the topics for which some group has a figure."""
    groups = source.all_groups
    return [t for t in topics if any(TopicFigure(source, t, group).is_given for group in groups)]


def round_share(share: float) -> float:
    """Round to the percentage that `format_percent` writes."""
    return round(100 * share) / 100


def _format_points(difference: float) -> str:
    return format_difference(difference, 0) if round(100 * difference) else "0"
