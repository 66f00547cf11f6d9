"""One figure, and one change, as a reader sees them."""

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
from analytics.reports.internal.topics import Topic, guess_share
from analytics.reports.internal.verdicts import ReportVerdict, judge

_SHADE_STEPS = (0.04, 0.1)


@dataclass(frozen=True)
class Reading:
    """Shares are rounded to whole percentages, since finer ones would give away their counts.

    `tone` and `shade`, from 0 to 3, colour a group's gap to everyone. Only a gap that stands out
    has a `verdict`, and the deepest shade.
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
    """The change since the last wave, in points. Only a clear one has a `verdict`."""

    text: str
    span: str
    verdict: ReportVerdict | None


def read_figure(source: ReportSource, topic: Topic, group: ReportGroup | None = None) -> Reading:
    share = topic.pick(group.result if group else source.everyone)
    if topic.is_mean:
        mean = getattr(share, "mean", None)
        return Reading() if mean is None else Reading(format_number(mean, 1))
    if not (interval := share.interval):
        return Reading()
    guess = guess_share(share, topic.private, whole=group is None)
    standout = source.find_standout(group, topic) if group else None
    verdict = judge(standout.higher, topic.direction) if standout else None
    tone, shade = (verdict.tone, 3) if verdict else ("", 0)
    if group and guess is not None and not verdict:
        gap = guess - (topic.pick(source.everyone).estimate or 0)
        # Only what is left of a gap after a standard error counts or, once pooled, half of one.
        luck = (interval[1] - interval[0]) / (8 if topic.private else 4)
        shade = bisect(_SHADE_STEPS, abs(gap) - luck)
        tone = judge(gap > 0, topic.direction).tone if shade else ""
    return Reading(
        text="" if guess is None else format_guess(guess, interval),
        span=format_span(interval),
        estimate=None if guess is None or is_vague(interval) else round_share(guess),
        interval=[round_share(end) for end in interval],
        tone=tone,
        shade=shade,
        verdict=verdict,
    )


def read_shift(
    source: ReportSource, topic: Topic, group: ReportGroup | None = None
) -> Shift | None:
    if (change := source.find_change(topic, group)) is None:
        return None
    return Shift(
        text=_format_points(change.estimate),
        span=" to ".join(map(_format_points, change.interval)),
        verdict=judge(change.estimate > 0, topic.direction) if change.clear else None,
    )


def round_share(share: float) -> float:
    """To the percentage that `format_percent` writes."""
    return round(100 * share) / 100


def format_span(interval: Sequence[float]) -> str:
    """For a narrow cell."""
    return f"{100 * interval[0]:.0f}–{format_percent(interval[1], 0)}"


def _format_points(difference: float) -> str:
    return format_difference(difference, 0) if round(100 * difference) else "0"
