"""The results by group as a workbook."""

from collections.abc import Iterator, Sequence

from analytics.exports.scores import (
    CHANGE_COLUMNS,
    CHANGE_NOTE,
    SCORE_NOTE,
    list_change_cells,
    tabulate_scores,
)
from analytics.models import Sample
from analytics.reports.internal.findings import ReportFinding, state_changes, state_standouts
from analytics.reports.internal.readings import format_span
from analytics.reports.internal.source import ReportSource
from analytics.reports.internal.topics import Measure, Share, Topic, explain_figure, guess_share
from analytics.results.groups.figures import GroupTable
from analytics.stats.results import ChoiceResult
from surveys.common.spreadsheets.writing import Cell, write_xlsx
from surveys.definition.outcomes import name_yes
from surveys.models import Survey

_MAX_SHEET_NAME = 31
_COLUMNS = [
    *("by", "group", "key", "question", "kind", "answers", "n", "count"),
    *("estimate", "low", "high", "pooled_estimate", "mean", "stands_out", "noise", *CHANGE_COLUMNS),
]
_HALF = (
    "While the holdout lasts, the groups hold only the exploration half, {:,} responses. A "
    "small group can lie wholly in the other half. The figures for everyone use all responses."
)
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
    groups = source.groups
    standouts = state_standouts(source)
    nothing = "No group differs by more than chance could explain."
    if not source.has_groups:
        nothing = "There are no groups to compare."
    summary: list[Sequence[Cell]] = [
        [survey.title],
        [f"{source.everyone.n:,} responses"],
        *([[_HALF.format(groups.n)]] if groups.sample == Sample.EXPLORATION else []),
        [],
        *map(_list_finding, (*standouts, *state_changes(source))),
        *([] if standouts else [[nothing]]),
        [],
        *(
            [table.text, f"“{group.label}” also holds those who chose {name_yes(group.choices)}."]
            for table in groups.tables
            for group in table.groups
            if group.other and group.choices
        ),
        *([note] for note in (source.noise, *_NOTES) if note),
        *([[SCORE_NOTE]] if source.scores else []),
        *([[CHANGE_NOTE]] if source.earlier_wave else []),
    ]
    tables = {
        f"{number} {table.by}"[:_MAX_SHEET_NAME]: _tabulate(source, table)
        for number, table in enumerate(groups.tables, 1)
    }
    if source.scores:
        tables["Scores"] = tabulate_scores(source.everyone.scores, groups)
    return write_xlsx({"Findings": summary, **tables, "All figures": _list_figures(source)})


def _list_finding(finding: ReportFinding) -> list[Cell]:
    subject = f"{finding.subject} ({finding.context})" if finding.context else finding.subject
    return [subject, finding.verdict.word if finding.verdict else None, finding.sentence]


def _tabulate(source: ReportSource, table: GroupTable) -> Iterator[list[Cell]]:
    change = [f"Points since wave {source.earlier_wave}"] if source.earlier_wave else []
    labels = [group.label + " (in part)" * group.incomplete for group in table.groups]
    yield ["Section", table.text, "Answers", "Everyone", *change, *labels]
    yield [
        None,
        "People",
        None,
        source.everyone.n,
        *[None] * len(change),
        *(g.n for g in table.groups),
    ]
    for topic in source.topics.values():
        moved = source.find_change(topic)
        yield [
            topic.section if isinstance(topic, Measure) else "Scores",
            topic.title,
            explain_figure(topic),
            _round(topic, topic.pick(source.everyone), whole=True),
            *(round(100 * moved.estimate) if moved else None for _ in change),
            *(_round(topic, topic.pick(g), whole=False) for g in table.groups),
        ]


def _round(topic: Topic, share: Share, whole: bool) -> Cell:
    if share.estimate is None:
        return getattr(share, "mean", None)
    if (guess := guess_share(share, topic.private, whole)) is None:
        return format_span(share.interval or (0, 1))  # As on the page, the range stands alone.
    return round(100 * guess)


def _list_figures(source: ReportSource) -> Iterator[list[Cell]]:
    marks = {key: "higher" if each.higher else "lower" for key, each in source.standouts.items()}
    yield list(_COLUMNS)
    for table in source.groups.tables:
        for group in table.groups:
            for measure in source.measures:
                question, result = measure.question, group.questions[measure.place]
                share = measure.pick(group)
                yield [
                    *(table.by, group.label),
                    *(question.key, question.text, question.kind, measure.name, result.n),
                    share.count if isinstance(share, ChoiceResult) else share.yes,
                    share.estimate,
                    *(share.interval or (None, None)),
                    result.pooled_estimate,
                    result.mean,
                    None if group.other else marks.get(((table.by, group.label), measure.key)),
                    result.noise,
                    *list_change_cells(result.change),
                ]
