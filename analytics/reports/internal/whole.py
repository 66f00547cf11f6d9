"""The whole report: a first page with the owner's commentary, heat maps, and every question."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction

from analytics.models import Commentary
from analytics.reports.internal.charts import ReportChart, draw_chart, draw_questions
from analytics.reports.internal.cover import ReportCover, read_cover, warn_of_sample, write_notes
from analytics.reports.internal.figures import TopicFigure, list_given
from analytics.reports.internal.findings import Shortlist, state_changes, state_standouts
from analytics.reports.internal.heat_maps import HeatMap, draw_tables
from analytics.reports.internal.source import ReportSource, read_source
from analytics.reports.internal.topics import Topic
from surveys.accounts.audit import record
from surveys.errors import Refused
from surveys.models import Survey

MAX_TILES = 4000  # Nobody reads more cells of heat maps on one page, and they would load slowly.
_MAX_FINDINGS = 5
_MAX_LINES = 8
_EXTREMES = 3


@dataclass(frozen=True)
class Report:
    """With too few responses, a report has only its `cover` and a `warning`.

    `heat_maps` show the scores, and `more_heat_maps` the questions that belong to no score. Without
    scores, `heat_maps` show the questions. `crowded` says that some topics found no room in them.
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
    cover, commentary = read_cover(survey, banded), read_commentary(survey)
    return write_report(read_source(survey, earlier_waves, banded), cover, commentary)


def write_report(source: ReportSource, cover: ReportCover, commentary: str = "") -> Report:
    if not any(result.n for result in source.everyone.questions):
        warning = f"Fewer than {source.groups.fewest} people answered, so nothing can be shown."
        too_few = source.everyone.n < source.groups.fewest
        return Report(cover, commentary, warning if too_few else "No question has enough answers.")
    wanted = list_given(source, [*source.scores, *source.unscored])
    topics = wanted[: MAX_TILES // max(len(source.all_groups), 1)]
    scores = [topic for topic in topics if topic.is_score]
    more = topics[len(scores) :] if scores else []
    changes, standouts = state_changes(source), state_standouts(source)
    return Report(
        cover=cover,
        commentary=commentary,
        warning=warn_of_sample(source),
        earlier_wave=source.earlier_wave,
        charts=[draw_chart(source, *each) for each in choose_headlines(source).items()],
        changes=Shortlist.take(changes, _MAX_FINDINGS) if source.earlier_wave else None,
        standouts=Shortlist.take(standouts, _MAX_FINDINGS) if source.has_groups else None,
        notes=write_notes(source),
        heat_maps=draw_tables(source, scores or topics),
        more_heat_maps=[each for each in draw_tables(source, more) if each.rows] if more else [],
        crowded=len(topics) < len(wanted),
        questions=draw_questions(source),
    )


def choose_headlines(
    source: ReportSource, extremes: str = "{} favourable"
) -> dict[str, list[Topic]]:
    """Choose what a first page charts, by heading. Without scores, a few questions stand in.

    `extremes` is the heading of the most and the least favourable questions.
    """
    answered = [each for each in source.unscored if source.everyone.questions[each.place].n]
    direct = [each for each in answered if not each.private]
    chosen = {"Scores": source.scores}
    if not source.scores:
        ranked = _rank_scales(source, direct)
        if len(direct) > _MAX_LINES and len(ranked) >= 2 * _EXTREMES:
            chosen[extremes.format("most").capitalize()] = ranked[:_EXTREMES]
            chosen[extremes.format("least").capitalize()] = ranked[::-1][:_EXTREMES]
        else:
            chosen["Asked directly"] = _take_whole_questions(direct)
    private = [each for each in answered if each.question.private]
    with_coins = all(each.question.uses_coins for each in private)
    chosen["Asked with coins" if with_coins else "Asked privately"] = _take_whole_questions(private)
    chosen["Asked in a list"] = _take_whole_questions([t for t in answered if t.question.is_list])
    return {title: topics for title, topics in chosen.items() if topics}


def _take_whole_questions(topics: Sequence[Topic]) -> list[Topic]:
    """Take the first few topics, but never only some of a question's choices."""
    cut = topics[_MAX_LINES].place if len(topics) > _MAX_LINES else None
    return [topic for topic in topics[:_MAX_LINES] if topic.place != cut]


def _rank_scales(source: ReportSource, topics: Sequence[Topic]) -> list[Topic]:
    """Rank the scales of the commonest length. Scales of different lengths cannot be compared."""
    alike: dict[object, list[Topic]] = {}
    for topic in topics:
        if (question := topic.question).answer_type.favourable:
            alike.setdefault((len(question.choices), question.top), []).append(topic)
    most = max(alike.values(), key=len, default=[])
    return sorted(most, key=lambda topic: -(TopicFigure(source, topic).share.estimate or 0))


def read_commentary(survey: Survey) -> str:
    return Commentary.objects.filter(survey=survey).values_list("text", flat=True).first() or ""


def name_version(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@transaction.atomic
def save_commentary(survey: Survey, user: User, text: str, replaces: str) -> None:
    """Save plain text over the version that its writer saw. The same text again does nothing."""
    commentary = Commentary.objects.select_for_update().get_or_create(survey=survey)[0]
    if text == commentary.text:
        return
    if replaces != name_version(commentary.text):
        raise Refused(
            "stale",
            "The commentary was changed after you opened this page, and the report below shows it "
            "as it is now. Save again to replace it with your text.",
        )
    commentary.text = text
    commentary.save()
    record(survey, user, f"{'edited' if text else 'removed'} the report's commentary")
