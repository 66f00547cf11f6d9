"""Charts with a line for each score or question: its interval, or its answers as diverging bars."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from analytics.presentation.wording import format_percent
from analytics.reports.internal.figures import Reading, Shift, TopicFigure, round_share
from analytics.reports.internal.source import ReportGroup, ReportSource
from analytics.reports.internal.topics import Topic
from analytics.results.overall import QuestionResult

_LABELLED_WIDTH = 6.5  # Percent of a bar's room. A narrower segment cannot hold its figure.
_TREND_WAVES = 5
_TREND_WIDTH, _TREND_HEIGHT = 60, 20
_LEAST_TREND_RANGE = 0.3  # So that a wobble does not look like a fall.


@dataclass(frozen=True)
class Segment:
    """One answer's part of a diverging bar. `start` and `width` are percentages of its room.

    `step` runs from −2 for the least favourable answer to 2 for the most favourable.
    """

    label: str
    share: float
    step: int
    start: float = 0
    width: float = 0

    @property
    def middle(self) -> float:
        return round(self.start + self.width / 2, 1)

    @property
    def labelled(self) -> bool:
        return self.width >= _LABELLED_WIDTH


@dataclass(frozen=True)
class Sparkline:
    """A score over the last waves, in words and as the points of a small line."""

    text: str
    points: str


@dataclass(frozen=True)
class ChartLine:
    """One topic's line in a chart. On a group's page it has the figure for `everyone` too.

    `answers` names the answers that the figure counts, and `asked` says who was asked, if not
    everyone was. A `continued` line is another choice of the question above it.
    """

    title: str
    continued: bool
    answers: str
    cover: str
    direction: int
    reading: Reading
    everyone: Reading | None
    change: Shift | None
    trend: Sparkline | None
    segments: Sequence[Segment] = ()
    not_applicable: str = ""
    asked: str = ""

    @property
    def legend(self) -> list[tuple[str, int]]:
        return [(segment.label, segment.step) for segment in self.segments]


@dataclass(frozen=True)
class ReportChart:
    """A chart. Its diverging bars meet at `axis`, which is a percentage of their room.

    If one chart in a series has a column for "not applicable", all do, so that their bars line up.
    """

    title: str
    lines: Sequence[ChartLine]
    axis: float = 50
    has_not_applicable: bool = False

    @property
    def hint(self) -> str:
        directions = {line.direction for line in self.lines}
        better = {1: "Higher is better", -1: "Lower is better"}
        return better.get(directions.pop(), "") if len(directions) == 1 else ""

    @property
    def has_bars(self) -> bool:
        return any(line.segments for line in self.lines)

    @property
    def has_changes(self) -> bool:
        return any(line.change for line in self.lines)

    @property
    def has_trends(self) -> bool:
        return any(line.trend for line in self.lines)


def draw_chart(
    source: ReportSource, title: str, topics: Iterable[Topic], group: ReportGroup | None = None
) -> ReportChart:
    return ReportChart(title, [_draw_line(TopicFigure(source, topic, group)) for topic in topics])


def draw_questions(source: ReportSource, group: ReportGroup | None = None) -> list[ReportChart]:
    """Chart each question under its score or section. Only everyone's answers are drawn as bars."""
    sections: dict[str, list[ChartLine]] = {}
    for topic in source.question_topics:
        if not (figure := TopicFigure(source, topic, group)).was_asked:
            continue
        line = _draw_line(figure)
        if group is None:
            line = _add_distribution(line, topic, source.everyone.questions[topic.place])
        sections.setdefault(topic.question.score or topic.section, []).append(line)
    untitled = "Other questions" if len(sections) > 1 else ""
    return _align([ReportChart(title or untitled, lines) for title, lines in sections.items()])


def _draw_line(figure: TopicFigure) -> ChartLine:
    topic = figure.topic
    asked = "Not everyone was asked" if topic.conditions else ""
    # A condition can name other groups, so a group's page does not quote it.
    if asked and not (figure.group or topic.is_score):
        asked = f"Asked only if {topic.question.asked_if}"
    return ChartLine(
        title=topic.title,
        continued=bool(topic.code),
        answers=topic.caption,
        cover=topic.protection,
        direction=topic.direction,
        reading=figure.read(),
        everyone=figure.overall.read() if figure.group else None,
        change=figure.read_shift(),
        trend=_draw_trend(figure),
        asked=asked,
    )


def _draw_trend(figure: TopicFigure) -> Sparkline | None:
    """Draw a score's last waves, but not a group's private ones, which are mostly noise."""
    trend = getattr(figure.share, "trend", [])
    recent = [point for point in trend if trend[-1].wave - point.wave < _TREND_WAVES]
    if len(recent) < 2 or (figure.group and figure.topic.private):
        return None
    shares = {point.wave: round_share(point.estimate) for point in recent}
    waves = range(min(shares), max(shares) + 1)
    low, high = min(shares.values()), max(shares.values())
    middle, scale = (low + high) / 2, _TREND_HEIGHT / max(high - low, _LEAST_TREND_RANGE)
    step = _TREND_WIDTH / (len(waves) - 1)
    points = [
        f"{waves.index(wave) * step:.0f},{_TREND_HEIGHT / 2 - (share - middle) * scale:z.1f}"
        for wave, share in shares.items()
    ]
    figures = [f"{100 * shares[wave]:.0f}" if wave in shares else "–" for wave in waves]
    return Sparkline(" → ".join(figures), " ".join(points))


def _add_distribution(line: ChartLine, topic: Topic, result: QuestionResult) -> ChartLine:
    """Add a direct scale's bars. With coins, the shares are too loose to draw without intervals."""
    outside = result.not_applicable
    if outside is not None and result.n and not topic.code:
        line = replace(line, not_applicable=format_percent(outside / (outside + result.n), 0))
    if not result.top or topic.private or not result.n:
        return line
    choices, top = list(result.choices or ()), result.top or 1
    if result.reverse:
        choices.reverse()
    rest = len(choices) - top
    against = min(top, rest)
    # As many choices count against as count in favour, and those between them are neutral.
    steps = [-2, *[-1] * (against - 1), *[0] * (rest - against), *[1] * (top - 1), 2]
    segments = [
        Segment(choice.label, round_share(choice.estimate or 0), step)
        for choice, step in zip(choices, steps, strict=True)
    ]
    return replace(line, segments=segments)


def _align(charts: Sequence[ReportChart]) -> list[ReportChart]:
    """Put all bars on one scale and one axis, with the favourable answers to its right."""

    def add_up(line: ChartLine, favourable: bool) -> float:
        return sum(each.share for each in line.segments if (each.step > 0) == favourable)

    lines = [line for chart in charts for line in chart.lines]
    left, right = (max((add_up(x, side) for x in lines), default=0) for side in (False, True))
    scale = 100 / (left + right or 1)

    def place(line: ChartLine) -> ChartLine:
        start, segments = left - add_up(line, False), []
        for each in line.segments:
            width = round(each.share * scale, 1)
            segments.append(replace(each, start=round(start * scale, 1), width=width))
            start += each.share
        return replace(line, segments=segments)

    axis, outside = round(left * scale, 1), any(line.not_applicable for line in lines)
    return [
        ReportChart(chart.title, list(map(place, chart.lines)), axis, outside) for chart in charts
    ]
