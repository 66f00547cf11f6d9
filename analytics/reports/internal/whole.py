"""The whole report: a first page for a board, heat maps by group, and the single questions."""

from collections.abc import Sequence
from dataclasses import dataclass

from analytics.reports.internal.charts import ReportChart, draw_chart, draw_questions
from analytics.reports.internal.commentary import read_commentary
from analytics.reports.internal.cover import ReportCover, read_cover
from analytics.reports.internal.findings import Shortlist, state_changes, state_standouts
from analytics.reports.internal.heat_maps import HeatMap, HeatMapper
from analytics.reports.internal.notes import warn_of_sample, write_notes
from analytics.reports.internal.source import ReportSource, read_source
from analytics.reports.internal.topics import Measure, Topic
from surveys.definition.answer_types import Scale
from surveys.models import Survey

_MAX_FINDINGS = 5
_MAX_LINES = 8
_EXTREMES = 3


@dataclass(frozen=True)
class Report:
    """With too few responses, it has only its `cover` and a `warning`.

    `heat_maps` are of the scores or, without any, of the questions. The questions that no score
    holds are otherwise in `more_heat_maps`. `crowded` says that some topics found no room there.
    """

    cover: ReportCover
    commentary: str = ""
    warning: str = ""
    earlier_wave: int | None = None
    charts: Sequence[ReportChart] = ()
    changes: Shortlist | None = None
    standouts: Shortlist | None = None
    notes: Sequence[str] = ()
    heat_maps: Sequence[HeatMap] = ()
    more_heat_maps: Sequence[HeatMap] = ()
    crowded: bool = False
    questions: Sequence[ReportChart] = ()


def read_report(survey: Survey, earlier_waves: Sequence[Survey], banded: bool = False) -> Report:
    """`earlier_waves` are those that the reader may see. `banded` puts sizes in bands."""
    cover, commentary = read_cover(survey, banded), read_commentary(survey)
    return write_report(read_source(survey, earlier_waves), cover, commentary, banded)


def write_report(
    source: ReportSource, cover: ReportCover, commentary: str = "", banded: bool = False
) -> Report:
    if not any(result.n for result in source.everyone.questions):
        warning = f"Fewer than {source.groups.fewest} people answered, so nothing can be shown."
        too_few = source.everyone.n < source.groups.fewest
        return Report(cover, commentary, warning if too_few else "No question has enough answers.")
    mapper = HeatMapper(source, banded)
    wanted = mapper.list_given([*source.scores, *source.unscored])
    topics = mapper.fit(wanted)
    scores = [topic for topic in topics if not isinstance(topic, Measure)]
    more = topics[len(scores) :] if scores else []
    return Report(
        cover=cover,
        commentary=commentary,
        warning=warn_of_sample(source),
        earlier_wave=source.earlier_wave,
        charts=[draw_chart(source, *each) for each in choose_headlines(source).items()],
        changes=Shortlist.take(state_changes(source), _MAX_FINDINGS)
        if source.earlier_wave
        else None,
        standouts=Shortlist.take(state_standouts(source), _MAX_FINDINGS)
        if source.has_groups
        else None,
        notes=write_notes(source),
        heat_maps=mapper.draw_tables(scores or topics),
        more_heat_maps=[each for each in mapper.draw_tables(more) if each.rows] if more else [],
        crowded=len(topics) < len(wanted),
        questions=draw_questions(source),
    )


def choose_headlines(source: ReportSource) -> dict[str, Sequence[Topic]]:
    """What a first page charts, by heading. Without scores, a few questions stand in for them."""
    answered = [each for each in source.unscored if source.everyone.questions[each.place].n]
    direct = [each for each in answered if not each.private]
    chosen: dict[str, Sequence[Topic]] = {"Scores": source.scores}
    if not source.scores:
        ranked = _rank_scales(source, direct)
        if len(direct) > _MAX_LINES and len(ranked) >= 2 * _EXTREMES:
            chosen["Most favourable"] = ranked[:_EXTREMES]
            chosen["Least favourable"] = ranked[::-1][:_EXTREMES]
        else:
            chosen["Asked directly"] = _take_whole_questions(direct)
    private = [each for each in answered if each.question.private]
    with_methods = any(each.question.method for each in private)
    chosen["Asked privately" if with_methods else "Asked with coins"] = _take_whole_questions(
        private
    )
    chosen["Asked in a list"] = _take_whole_questions([m for m in answered if m.question.is_list])
    return {title: topics for title, topics in chosen.items() if topics}


def _take_whole_questions(measures: Sequence[Measure]) -> list[Measure]:
    """The first few, but never only some of a question's choices."""
    cut = measures[_MAX_LINES].place if len(measures) > _MAX_LINES else None
    return [measure for measure in measures[:_MAX_LINES] if measure.place != cut]


def _rank_scales(source: ReportSource, measures: Sequence[Measure]) -> list[Measure]:
    """Only scales of one length can be ranked, so this takes the length that most of them have."""
    alike: dict[object, list[Measure]] = {}
    for measure in measures:
        if (question := measure.question).type == Scale.name:
            alike.setdefault((len(question.choices), question.top), []).append(measure)
    most = max(alike.values(), key=len, default=[])
    return sorted(most, key=lambda measure: -(measure.pick(source.everyone).estimate or 0))
