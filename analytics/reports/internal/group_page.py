"""One group's page, for its manager. It names no other group, except those within it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import Http404

from analytics.presentation.wording import format_range
from analytics.reports.internal.charts import ReportChart, draw_chart, draw_questions
from analytics.reports.internal.cover import ReportCover, format_size, name_table, read_cover
from analytics.reports.internal.findings import (
    ReportFinding,
    Shortlist,
    list_changes,
    list_gaps,
    state_change,
    state_figure,
)
from analytics.reports.internal.heat_maps import MAX_COLUMNS, HeatMap, HeatMapper
from analytics.reports.internal.notes import warn_of_sample, write_notes
from analytics.reports.internal.readings import read_figure
from analytics.reports.internal.source import ReportGroup, ReportSource, read_source
from analytics.reports.internal.topics import Measure, Topic
from analytics.reports.internal.verdicts import BETTER, HIGHER, WORSE, ReportVerdict
from analytics.reports.internal.whole import choose_headlines
from analytics.results.groups.figures import GroupResult, GroupResults, GroupTable
from surveys.definition.answer_types import Scale
from surveys.models import Survey

_MAX_FINDINGS = 3
_RETITLED = {
    "Most favourable": "Where everyone is most favourable",
    "Least favourable": "Where everyone is least favourable",
}


@dataclass(frozen=True)
class GroupPage:
    """`kind` says what it is a group of. `differences` are neither good news nor bad."""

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


def list_group_pages(groups: GroupResults) -> list[tuple[GroupTable, GroupResult]]:
    return [
        (table, group)
        for table in groups.tables
        for place, group in enumerate(table.groups)
        if ReportGroup(table, place).has_page
    ]


def read_group_page(
    survey: Survey, earlier_waves: Sequence[Survey], by: str, label: str, banded: bool = False
) -> GroupPage:
    """`earlier_waves` are those that the reader may see. `banded` puts sizes in bands."""
    source = read_source(survey, earlier_waves)
    for group in source.all_groups:
        if group.key == (by, label) and group.has_page:
            return write_group_page(source, group, read_cover(survey, banded), banded)
    raise Http404("This group has no page.")


def write_group_page(
    source: ReportSource, group: ReportGroup, cover: ReportCover, banded: bool
) -> GroupPage:
    mapper = HeatMapper(source, banded)
    headlines = {
        title: [topic for topic in mapper.list_given(each) if source.concerns(topic, group)]
        for title, each in choose_headlines(source).items()
    }
    # Which questions are the most favourable was decided for everyone, not for this group.
    headlines = {_RETITLED.get(title, title): each for title, each in headlines.items() if each}
    topics = [topic for each in headlines.values() for topic in each]
    changes = [
        ReportFinding("", "", each.verdict, state_change(source, each.topic, group))
        for each in list_changes(source, [group])
    ]
    compared = any(source.find_change(topic, group) for topic in source.topics.values())
    return GroupPage(
        cover=cover,
        name=group.result.label,
        kind=name_table(group.table),
        size=format_size(group.result.n, banded),
        warning=warn_of_sample(source),
        earlier_wave=source.earlier_wave,
        charts=[draw_chart(source, title, each, group) for title, each in headlines.items()],
        strengths=_list_findings(source, group, BETTER),
        concerns=_list_findings(source, group, WORSE),
        differences=_list_findings(source, group, HIGHER),
        changes=Shortlist.take(changes, _MAX_FINDINGS) if compared else None,
        teams=mapper.draw_within(group, topics[:MAX_COLUMNS]),
        notes=write_notes(source),
        questions=draw_questions(source, group),
    )


def _list_findings(source: ReportSource, group: ReportGroup, like: ReportVerdict) -> Shortlist:
    """The gaps of this tone that stand out. Weaker hints take any room that is left."""

    def state(topic: Topic, verdict: ReportVerdict | None, caveat: str = "") -> ReportFinding:
        everyone = read_figure(source, topic).text
        if topic.private:
            everyone = format_range(topic.pick(source.everyone).interval or (0, 1))
        sentence = f"{state_figure(source, topic, group)}, against {everyone} for everyone."
        return ReportFinding("", "", verdict, sentence, caveat)

    clear = {e.topic: e.verdict for e in list_gaps(source, [group]) if e.verdict.tone == like.tone}
    findings = [state(topic, verdict) for topic, verdict in clear.items()]
    hints = [hint for hint in _list_hints(source, group, like) if hint[0] not in clear]
    findings += [state(*hint) for hint in hints[: max(_MAX_FINDINGS - len(findings), 0)]]
    return Shortlist.take(findings, _MAX_FINDINGS)


def _list_hints(
    source: ReportSource, group: ReportGroup, like: ReportVerdict
) -> list[tuple[Measure, ReportVerdict | None, str]]:
    """Direct questions with the widest gaps, then the group's own best or worst scales.

    A group that is like everyone else still has things that go well, and things to mend.
    """
    sign = {BETTER: 1, WORSE: -1}.get(like, 0)
    ranked = []
    for measure in source.measures if sign else ():
        reading = read_figure(source, measure, group)
        if measure.private or not (measure.direction and reading.interval):
            continue
        lead = min(sign * (end - 0.5) for end in reading.interval)
        if reading.tone == like.tone and reading.shade > 1:
            own, everyone = measure.pick(group.result), measure.pick(source.everyone)
            gap = abs((own.estimate or 0) - (everyone.estimate or 0))
            caveat = "" if reading.verdict else "may be chance"
            ranked.append(((reading.shade, gap), (measure, reading.verdict, caveat)))
        elif measure.question.type == Scale.name and reading.tone in ("", like.tone) and lead > 0:
            ranked.append(((0, lead), (measure, None, "goes well" if sign > 0 else "needs work")))
    return [hint for _, hint in sorted(ranked, key=lambda pair: pair[0], reverse=True)]
