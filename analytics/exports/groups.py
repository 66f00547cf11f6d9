"""The results by group as a workbook."""

from collections.abc import Iterator, Sequence
from typing import Any

from analytics.exports import tables
from analytics.models import Sample
from analytics.presentation.noise_sentences import state_margins_by_size, state_noise
from analytics.reports.internal.figures import TopicFigure
from analytics.reports.internal.findings import state_changes, state_standouts
from analytics.reports.internal.source import ReportSource
from analytics.results.groups import GroupTable
from analytics.stats.results import ChoiceResult
from surveys.common.spreadsheets.writing import Cell, Rows, write_xlsx
from surveys.definition.outcomes import name_yes
from surveys.models import Survey

_MAX_SHEET_NAME = 31
_ALL_FIGURES = [
    *tables.list_fields("by", "group", "key", "question", "kind", "answers", "n", "count"),
    *tables.list_fields(
        "estimate", "low", "high", "pooled_estimate", "mean", "stands_out", "noise"
    ),
    *tables.CHANGE,
]
_HALF = (
    "While the holdout lasts, the groups hold only the exploration half, {:,} responses. A "
    "small group can lie wholly in the other half. The figures for everyone use all responses."
)
_NO_STANDOUTS = "No group differs by more than chance could explain."
_NOTES = [
    "The numbered sheets give whole percentages, and a number's mean. If it is private, a "
    "group's figure is a best guess, so read its range in “All figures” too. A choice of a "
    "private question, or a private score, has no best guess, and its range stands in its place.",
    "“All figures” gives shares from 0 to 1. `count` is as it was reported. `low` and "
    "`high` are the 95% interval. `pooled_estimate` borrows from the other groups.",
    "A group's own `estimate` of a private question is mostly noise if the group is small. Quote "
    "its interval.",
    "`noise` is the standard deviation of the random noise in `n` and `count`, or 0 if they are "
    "exact.",
]


def write_group_workbook(survey: Survey, source: ReportSource) -> bytes:
    sheets: dict[str, Rows] = {"Findings": _list_findings(survey, source)}
    for number, table in enumerate(source.groups.tables, 1):
        sheets[f"{number} {table.by}"[:_MAX_SHEET_NAME]] = _tabulate(source, table)
    if source.scores:
        sheets["Scores"] = tables.tabulate_scores(source.everyone.scores, source.groups)
    sheets["All figures"] = tables.ResultTable(_ALL_FIGURES, _list_figures(source))
    return write_xlsx(sheets)


def _list_findings(survey: Survey, source: ReportSource) -> Iterator[Sequence[Cell]]:
    groups, standouts = source.groups, state_standouts(source)
    yield [survey.title]
    yield [f"{source.everyone.n:,} responses"]
    if groups.sample == Sample.EXPLORATION:
        yield [_HALF.format(groups.n)]
    yield []
    for each in (*standouts, *state_changes(source)):
        subject = f"{each.subject} ({each.context})" if each.context else each.subject
        yield [subject, each.verdict.word if each.verdict else None, each.sentence]
    if not standouts:
        yield [_NO_STANDOUTS if source.has_groups else "There are no groups to compare."]
    yield []
    for table in groups.tables:
        for group in (group for group in table.groups if group.other and group.choices):
            choices = name_yes(group.choices)
            yield [table.text, f"“{group.label}” also holds those who chose {choices}."]
    if noisiest := source.find_noisiest():
        sigma, design = noisiest.noise, survey.get_question(noisiest.key).design
        yield [f"{state_noise(sigma)} {state_margins_by_size(sigma, design)}"]
    yield from ([note] for note in _NOTES)
    if source.scores:
        yield [tables.SCORE_NOTE]
    if source.earlier_wave:
        yield [tables.CHANGE_NOTE]


def _tabulate(source: ReportSource, table: GroupTable) -> Iterator[Sequence[Cell]]:
    """Give a line for each topic, and a column for each of the table's groups."""
    groups = [group for group in source.all_groups if group.table is table]
    change = [f"Points since wave {source.earlier_wave}"] if source.earlier_wave else []
    labels = [f"{g.label} (in part)" if g.incomplete else g.label for g in table.groups]
    yield ["Section", table.text, "Answers", "Everyone", *change, *labels]
    sizes = [source.everyone.n, *(None for _ in change), *(group.n for group in table.groups)]
    yield [None, "People", None, *sizes]
    for topic in source.topics.values():
        overall = TopicFigure(source, topic)
        line: list[Cell] = [topic.section, topic.title, topic.caption, _round(overall)]
        if change:
            line.append(round(100 * overall.change.estimate) if overall.change else None)
        yield line + [_round(TopicFigure(source, topic, group)) for group in groups]


def _round(figure: TopicFigure) -> Cell:
    if figure.share.estimate is None:
        return figure.mean
    # Without a best guess the range stands alone, as it does on the page.
    return figure.read().span if figure.guess is None else round(100 * figure.guess)


def _list_figures(source: ReportSource) -> Iterator[dict[str, Any]]:
    for group in source.all_groups:
        for topic in source.question_topics:
            figure, result = TopicFigure(source, topic, group), group.result.questions[topic.place]
            share = figure.share
            low, high = share.interval or (None, None)
            yield vars(result) | {
                "by": group.table.by,
                "group": group.result.label,
                "question": topic.title,
                "answers": topic.name,
                "count": share.count if isinstance(share, ChoiceResult) else result.yes,
                "estimate": share.estimate,
                "low": low,
                "high": high,
                "stands_out": tables.name_standout(figure.standout),
            }
