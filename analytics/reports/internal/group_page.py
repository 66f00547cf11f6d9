"""One group's page, for its manager. It names no other group, except those within it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import Http404

from analytics.reports.internal.charts import ReportChart, draw_chart, draw_questions
from analytics.reports.internal.cover import ReportCover, read_cover, warn_of_sample, write_notes
from analytics.reports.internal.figures import (
    BETTER,
    HIGHER,
    WORSE,
    ReportVerdict,
    TopicFigure,
    list_given,
)
from analytics.reports.internal.findings import ReportFinding, Shortlist, list_changes, list_gaps
from analytics.reports.internal.heat_maps import MAX_COLUMNS, HeatMap, draw_within
from analytics.reports.internal.source import (
    ReportGroup,
    ReportSource,
    format_size,
    name_table,
    read_source,
)
from analytics.reports.internal.topics import Topic
from analytics.reports.internal.whole import choose_headlines
from surveys.models import Survey

_MAX_FINDINGS = 3


@dataclass(frozen=True)
class GroupPage:
    """A group's page. `kind` may be "Department". `differences` are neither good nor bad news."""

    cover: ReportCover
    name: str
    kind: str
    size: str
    warning: str
    earlier_wave: int | None
    charts: Sequence[ReportChart]
    strengths: Shortlist
    concerns: Shortlist
    differences: Shortlist
    changes: Shortlist | None
    teams: Sequence[HeatMap]
    notes: Sequence[str]
    questions: Sequence[ReportChart]


def read_group_page(
    survey: Survey, earlier_waves: Sequence[Survey], by: str, which: str | int, banded: bool = False
) -> GroupPage:
    """Read the page of a group of the question `by`. `which` is its label or its position."""
    source = read_source(survey, earlier_waves, banded)
    for group in source.all_groups:
        if group.has_page and group.table.by == by and which in (group.result.label, group.place):
            return _write_page(source, group, read_cover(survey, banded))
    raise Http404("This group has no page.")


def _write_page(source: ReportSource, group: ReportGroup, cover: ReportCover) -> GroupPage:
    figures = {topic: TopicFigure(source, topic, group) for topic in source.topics.values()}
    headlines = {
        title: asked
        for title, topics in choose_headlines(source, "Where everyone is {} favourable").items()
        if (asked := [topic for topic in list_given(source, topics) if figures[topic].was_asked])
    }
    columns = [topic for topics in headlines.values() for topic in topics][:MAX_COLUMNS]
    changes = [
        ReportFinding("", "", verdict, figure.state_change())
        for figure, verdict in list_changes(source, [group])
    ]
    compared = any(figure.change for figure in figures.values())
    return GroupPage(
        cover=cover,
        name=group.result.label,
        kind=name_table(group.table),
        size=format_size(group.result.n, source.banded),
        warning=warn_of_sample(source),
        earlier_wave=source.earlier_wave,
        charts=[draw_chart(source, title, topics, group) for title, topics in headlines.items()],
        strengths=_list_findings(source, group, BETTER),
        concerns=_list_findings(source, group, WORSE),
        differences=_list_findings(source, group, HIGHER),
        changes=Shortlist.take(changes, _MAX_FINDINGS) if compared else None,
        teams=draw_within(source, columns, group),
        notes=write_notes(source),
        questions=draw_questions(source, group),
    )


def _list_findings(source: ReportSource, group: ReportGroup, like: ReportVerdict) -> Shortlist:
    """List the gaps that stand out and have this verdict's tone. Hints fill any spare room."""
    gaps = [gap for gap in list_gaps(source, [group]) if gap.verdict.tone == like.tone]
    findings = [_compare(*gap) for gap in gaps]
    hints = _list_hints(source, group, like, {gap.figure.topic for gap in gaps})
    findings += hints[: max(_MAX_FINDINGS - len(findings), 0)]
    return Shortlist.take(findings, _MAX_FINDINGS)


def _list_hints(
    source: ReportSource, group: ReportGroup, like: ReportVerdict, said: set[Topic]
) -> list[ReportFinding]:
    """List the direct questions with the widest gaps, then the group's own best or worst scales.

    A group that is like everyone else still has things that go well, and things to mend.
    """
    sign, ranked = {BETTER: 1, WORSE: -1}.get(like, 0), []
    for topic in source.question_topics if sign else ():
        figure = TopicFigure(source, topic, group)
        reading = figure.read()
        if topic in said or topic.private or not (topic.direction and reading.interval):
            continue
        lead = min(sign * (end - 0.5) for end in reading.interval)
        if reading.tone == like.tone and reading.shade > 1:
            gap = abs((figure.share.estimate or 0) - (figure.overall.share.estimate or 0))
            caveat = "" if reading.verdict else "may be chance"
            ranked.append((reading.shade, gap, _compare(figure, reading.verdict, caveat)))
        elif topic.question.answer_type.favourable and reading.tone in ("", like.tone) and lead > 0:
            caveat = "goes well" if sign > 0 else "needs work"
            ranked.append((0, lead, _compare(figure, None, caveat)))
    return [hint for *_, hint in sorted(ranked, key=lambda each: each[:2], reverse=True)]


def _compare(figure: TopicFigure, verdict: ReportVerdict | None, caveat: str = "") -> ReportFinding:
    everyone = figure.overall.format_range() if figure.topic.private else figure.overall.read().text
    sentence = f"{figure.state()}, against {everyone} for everyone."
    return ReportFinding("", "", verdict, sentence, caveat)
