"""A stored analysis as tables and a chart, with the words that must travel with them."""

from collections.abc import Sequence

from django.http import Http404

from analytics.analyses.requests import AnalysisResult
from analytics.analyses.summary import summarize_analysis
from analytics.exports.drawing import Drawing
from analytics.exports.results import describe_survey
from analytics.models import JobState, Sample
from analytics.presentation.summaries.parts import Summary
from surveys.common.spreadsheets.writing import Cell, Rows, write_csv, write_xlsx
from surveys.errors import Refused
from surveys.models import Survey


def name_analysis(analysis: AnalysisResult) -> str:
    """Begin a file's name. A CSV has nowhere else to say whether its analysis was planned."""
    half = "-exploration-half" if analysis.sample == Sample.EXPLORATION else ""
    return f"analysis-{analysis.id}-{'planned' if analysis.planned else 'exploratory'}{half}"


def write_table(survey: Survey, analysis: AnalysisResult, number: int) -> bytes:
    tables = _summarize(survey, analysis).tables
    if not 1 <= number <= len(tables):
        raise Http404(f"This analysis has no table {number}. It has {len(tables)}, counted from 1.")
    return write_csv(tables[number - 1].flatten())


def write_tables(survey: Survey, analysis: AnalysisResult) -> bytes:
    summary = _summarize(survey, analysis)
    # Excel allows a sheet's name 31 characters, which is too few for the titles.
    tables = {f"Table {number}": table for number, table in enumerate(summary.tables, 1)}
    about: list[Sequence[Cell]] = [
        ["Analysis", analysis.title],
        ["Status", _describe_status(analysis)],
        *([["Hypothesis", analysis.hypothesis]] if analysis.hypothesis else []),
        *([["Left out", summary.lost]] if summary.lost else []),
        *(["Finding", line] for line in (summary.sentence, *summary.details)),
        *(["Caution", warning] for warning in summary.warnings),
        [],
        *([name, table.title] for name, table in tables.items()),
        ["Units", "Shares and their differences are fractions: 0.25 is 25%."],
        [],
        *describe_survey(survey),
    ]
    sheets: dict[str, Rows] = {name: table.flatten() for name, table in tables.items()}
    return write_xlsx({"About": about, **sheets})


def draw_analysis(survey: Survey, analysis: AnalysisResult) -> bytes:
    summary, drawing = _summarize(survey, analysis), Drawing(analysis.title)
    drawing.add_panel(summary.sentence, [summary.lost, *summary.details], notes=summary.warnings)
    for chart in summary.charts:
        drawing.add_panel(chart.title, bars=chart.bars, axis=chart.axis)
    dot = "guess" if summary.pooled else "estimate"
    return drawing.finish(
        f"Dot: best {dot}. Bar: 95% interval. Survey: {survey.title}",
        *{chart.note for chart in summary.charts},
        _describe_status(analysis),
    )


def _summarize(survey: Survey, analysis: AnalysisResult) -> Summary:
    if analysis.state != JobState.DONE:
        raise Refused("not_done", analysis.error or "This analysis is still being computed.")
    return summarize_analysis(survey, analysis)


def _describe_status(analysis: AnalysisResult) -> str:
    status = "planned" if analysis.planned else "exploratory"
    sample = "everyone" if analysis.sample == Sample.EVERYONE else "the exploration half"
    sentence = f"{status.capitalize()} analysis of {sample}."
    if not analysis.tests:
        return sentence
    so_far = "" if analysis.planned else " so far"
    return f"{sentence} P-values are adjusted over all {status} tests{so_far}: {analysis.tests:,}."
