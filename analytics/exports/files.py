"""Each export as a named download, for the admin and the API alike."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import PurePath
from typing import Any

from django.contrib.auth.models import User
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpResponseBase

from analytics.analyses.requests import AnalysisResult, read_analysis
from analytics.exports.analyses import draw_analysis, name_analysis, write_table, write_tables
from analytics.exports.groups import write_group_workbook
from analytics.exports.replication import write_replication
from analytics.exports.results import (
    draw_results,
    tabulate_choices,
    tabulate_results,
    write_workbook,
)
from analytics.exports.rows import Rows, read_rows, stream_csv, stream_json, write_rows_workbook
from analytics.exports.scores import tabulate_scores
from analytics.reports.internal.source import ReportSource, read_source
from analytics.results.changes import (
    add_group_changes,
    add_score_changes,
    list_earlier_waves,
)
from analytics.results.groups import read_groups
from analytics.results.overall import Results, read_results
from analytics.results.owners import OwnersResults
from surveys.accounts.audit import record
from surveys.common.downloads import send_file, stream_file
from surveys.common.spreadsheets.writing import Cell, write_csv
from surveys.models import Survey

Content = bytes | Iterator[bytes]


@dataclass(frozen=True)
class Export:
    """`load` gives a file name's stem and a subject. `write` also gets the route's values."""

    route: str
    description: str
    load: Callable[..., tuple[str, Any]]
    write: Callable[..., Content]

    @property
    def suffix(self) -> str:
        return PurePath(self.route).suffix

    def send(self, survey: Survey, user: User, **route: Any) -> HttpResponseBase:
        numbers = [route.pop("number")] if "number" in route else []
        stem, subject = self.load(survey, user, *numbers)
        content = self.write(survey, subject, *route.values())
        parts = [f"table-{value}" if name == "table" else value for name, value in route.items()]
        name = "-".join([stem, *parts]) + self.suffix
        if self.load in (_load_rows, _load_replication):
            record(survey, user, "downloaded the rows", name)
        name = f"{survey.slug}-{name}"
        return (
            send_file(content, name) if isinstance(content, bytes) else stream_file(content, name)
        )


def _load_results(survey: Survey, user: User) -> tuple[str, Results]:
    results = add_score_changes(survey, read_results(survey), list_earlier_waves(survey, user))
    return "results" if results.final else "results-not-final", results


def _load_choices(survey: Survey, user: User) -> tuple[str, Results]:
    stem, results = _load_results(survey, user)
    return stem.replace("results", "choices"), results


def _load_scores(survey: Survey, user: User) -> tuple[str, Iterator[list[Cell]]]:
    stem, results = _load_results(survey, user)
    groups = None
    if results.scores and survey.final and survey.get_questions().grouping:
        groups = add_group_changes(survey, read_groups(survey), list_earlier_waves(survey, user))
    return stem.replace("results", "scores"), tabulate_scores(results.scores, groups)


def _load_rows(survey: Survey, user: User) -> tuple[str, Rows]:
    rows = read_rows(survey)
    return rows.file_stem, rows


def _load_groups(survey: Survey, user: User) -> tuple[str, ReportSource]:
    return "groups", read_source(survey, list_earlier_waves(survey, user))


def _load_replication(survey: Survey, user: User) -> tuple[str, None]:
    survey.policy.check_keeps_rows("replication package")
    survey.check_unexpired("replication package")
    return "replication", None


def _load_analysis(survey: Survey, user: User, number: int) -> tuple[str, AnalysisResult]:
    analysis = read_analysis(survey, user, number)
    return name_analysis(analysis), analysis


def _write_json(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2).encode()


def _write_results_json(survey: Survey, results: Results) -> bytes:
    return _write_json(asdict(OwnersResults.complete(survey, results)))


EXPORTS = [
    Export(
        "results.csv",
        "The stored estimates, a line for each private question, list and direct question.",
        _load_results,
        lambda _, results: write_csv(tabulate_results(results)),
    ),
    Export(
        "choices.csv",
        "The stored estimates, a line for each choice and for each range of a number.",
        _load_choices,
        lambda _, results: write_csv(tabulate_choices(results)),
    ),
    Export(
        "scores.csv",
        "A line for each score, for everyone and, once final, for each group.",
        _load_scores,
        lambda _, lines: write_csv(lines),
    ),
    Export(
        "results.xlsx",
        "The stored estimates and the background counts, with a sheet that explains them.",
        _load_results,
        write_workbook,
    ),
    Export(
        "results.svg", "A chart of all private and direct questions.", _load_results, draw_results
    ),
    Export("results/<slug:key>.svg", "A chart of one of them.", _load_results, draw_results),
    Export(
        "groups.xlsx",
        "Every question by each background question, with what stands out. 409 until final.",
        _load_groups,
        write_group_workbook,
    ),
    Export(
        "rows.csv",
        "One row per response. Private answers are randomized, and not to be averaged as they "
        "are. Direct ones are left out unless the survey gives every row. 409 until final.",
        _load_rows,
        lambda _, rows: stream_csv(rows),
    ),
    Export(
        "rows.json",
        "The same rows, with each column's forced probabilities, and what is not shown.",
        _load_rows,
        lambda _, rows: stream_json(rows),
    ),
    Export(
        "rows.xlsx",
        "The same rows with every label stored as text. 409 for a large survey.",
        _load_rows,
        write_rows_workbook,
    ),
    Export(
        "replication.zip",
        "Rows, codebook, design and scripts. 409 until final, and while a holdout lasts.",
        _load_replication,
        lambda survey, _: write_replication(survey),
    ),
    Export(
        "analyses/<int:number>/tables/<int:table>.csv",
        "One of an analysis's tables, counted from 1. 409 until it is done.",
        _load_analysis,
        write_table,
    ),
    Export(
        "analyses/<int:number>/tables.xlsx",
        "An analysis's findings, and a sheet for each of its tables.",
        _load_analysis,
        write_tables,
    ),
    Export(
        "analyses/<int:number>/chart.svg",
        "An analysis's findings and charts.",
        _load_analysis,
        draw_analysis,
    ),
]
# The API gives these as its ordinary replies.
JSON_FILES = [
    Export("results.json", "The results.", _load_results, _write_results_json),
    Export(
        "analyses/<int:number>/analysis.json",
        "An analysis.",
        _load_analysis,
        lambda _, analysis: _write_json(asdict(analysis)),
    ),
]
