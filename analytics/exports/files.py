"""Each export as a named download, for the admin and the API alike."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import PurePath
from typing import Any

from django.contrib.auth.models import User
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpResponseBase

from analytics.analyses.requests import read_analysis
from analytics.exports.analyses import draw_analysis, name_analysis, write_table, write_tables
from analytics.exports.groups import write_group_workbook
from analytics.exports.replication import write_replication
from analytics.exports.results import draw_results, write_workbook
from analytics.exports.rows import ExportedRows, stream_csv, stream_json, write_rows_workbook
from analytics.exports.tables import tabulate_choices, tabulate_results, tabulate_scores
from analytics.reports.internal.source import read_source
from analytics.results.changes import WaveChanges, list_earlier_waves
from analytics.results.overall import Results
from analytics.results.owners import OwnersResults
from surveys.accounts.audit import record
from surveys.common.downloads import send_file, stream_file
from surveys.common.spreadsheets.writing import write_csv
from surveys.models import Survey

# The file's name, without the survey's slug or a suffix, and its content.
File = tuple[str, bytes | Iterator[bytes]]
Maker = Callable[..., File]


@dataclass(frozen=True)
class Export:
    """A download. `make` takes the survey, the user and the route's values.

    Downloading a file that `holds_rows` is recorded in the audit trail. A file is not `in_api` if
    one of the API's ordinary replies has the same content.
    """

    route: str
    make: Maker
    holds_rows: bool
    in_api: bool

    @property
    def suffix(self) -> str:
        return PurePath(self.route).suffix

    @property
    def description(self) -> str:
        """The API describes the file with the docstring of `make`."""
        return " ".join((self.make.__doc__ or "").split())

    def send(self, survey: Survey, user: User, **route: Any) -> HttpResponseBase:
        stem, content = self.make(survey, user, **route)
        if self.holds_rows:
            record(survey, user, "downloaded the rows", stem + self.suffix)
        name = f"{survey.slug}-{stem}{self.suffix}"
        if isinstance(content, bytes):
            return send_file(content, name)
        return stream_file(content, name)


EXPORTS: list[Export] = []


def _export(route: str, holds_rows: bool = False, in_api: bool = True) -> Callable[[Maker], None]:
    return lambda make: EXPORTS.append(Export(route, make, holds_rows, in_api))


def _read_results(survey: Survey, user: User, stem: str = "results") -> tuple[str, Results]:
    results = WaveChanges.for_user(survey, user).read_results()
    return stem if results.final else f"{stem}-not-final", results


def _write_json(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2).encode()


@_export("results.csv")
def _results_csv(survey: Survey, user: User) -> File:
    """The stored estimates, a line for each private question, list and direct question."""
    stem, results = _read_results(survey, user)
    return stem, write_csv(tabulate_results(results))


@_export("choices.csv")
def _choices_csv(survey: Survey, user: User) -> File:
    """The stored estimates, a line for each choice and for each range of a number."""
    stem, results = _read_results(survey, user, "choices")
    return stem, write_csv(tabulate_choices(results))


@_export("scores.csv")
def _scores_csv(survey: Survey, user: User) -> File:
    """A line for each score, for everyone and, once final, for each group."""
    (stem, results), groups = _read_results(survey, user, "scores"), None
    if results.scores and survey.final and survey.get_questions().grouping:
        groups = WaveChanges.for_user(survey, user).read_groups()
    return stem, write_csv(tabulate_scores(results.scores, groups))


@_export("results.xlsx")
def _results_xlsx(survey: Survey, user: User) -> File:
    """The stored estimates and the background counts, with a sheet that explains them."""
    stem, results = _read_results(survey, user)
    return stem, write_workbook(survey, results)


@_export("results.json", in_api=False)
def _results_json(survey: Survey, user: User) -> File:
    stem, results = _read_results(survey, user)
    return stem, _write_json(asdict(OwnersResults.complete(survey, results)))


@_export("results.svg")
def _results_svg(survey: Survey, user: User) -> File:
    """A chart of all private and direct questions."""
    stem, results = _read_results(survey, user)
    return stem, draw_results(survey, results)


@_export("results/<slug:key>.svg")
def _question_svg(survey: Survey, user: User, key: str) -> File:
    """A chart of one question."""
    stem, results = _read_results(survey, user)
    return f"{stem}-{key}", draw_results(survey, results, key)


@_export("groups.xlsx")
def _groups_xlsx(survey: Survey, user: User) -> File:
    """Every question by each background question, with what stands out. 409 until final."""
    source = read_source(survey, list_earlier_waves(survey, user))
    return "groups", write_group_workbook(survey, source)


@_export("rows.csv", holds_rows=True)
def _rows_csv(survey: Survey, user: User) -> File:
    """One row per response. Private answers are randomized, and not to be averaged as they are.

    Direct ones are left out unless the survey gives every row. 409 until final.
    """
    rows = ExportedRows(survey)
    return rows.file_stem, stream_csv(rows)


@_export("rows.json", holds_rows=True)
def _rows_json(survey: Survey, user: User) -> File:
    """The rows as JSON, with each column's forced probabilities and what is not shown."""
    rows = ExportedRows(survey)
    return rows.file_stem, stream_json(rows)


@_export("rows.xlsx", holds_rows=True)
def _rows_xlsx(survey: Survey, user: User) -> File:
    """The rows as a workbook, with every label stored as text. 409 for a large survey."""
    rows = ExportedRows(survey)
    return rows.file_stem, write_rows_workbook(rows)


@_export("replication.zip", holds_rows=True)
def _replication_zip(survey: Survey, user: User) -> File:
    """Rows, codebook, design and scripts. 409 until final, and while a holdout lasts."""
    return "replication", write_replication(survey)


@_export("analyses/<int:number>/tables/<int:table>.csv")
def _analysis_csv(survey: Survey, user: User, number: int, table: int) -> File:
    """One of an analysis's tables, counted from 1. 409 until it is done."""
    analysis = read_analysis(survey, user, number)
    return f"{name_analysis(analysis)}-table-{table}", write_table(survey, analysis, table)


@_export("analyses/<int:number>/tables.xlsx")
def _analysis_xlsx(survey: Survey, user: User, number: int) -> File:
    """An analysis's findings, and a sheet for each of its tables."""
    analysis = read_analysis(survey, user, number)
    return name_analysis(analysis), write_tables(survey, analysis)


@_export("analyses/<int:number>/chart.svg")
def _analysis_svg(survey: Survey, user: User, number: int) -> File:
    """An analysis's findings and charts."""
    analysis = read_analysis(survey, user, number)
    return name_analysis(analysis), draw_analysis(survey, analysis)


@_export("analyses/<int:number>/analysis.json", in_api=False)
def _analysis_json(survey: Survey, user: User, number: int) -> File:
    analysis = read_analysis(survey, user, number)
    return name_analysis(analysis), _write_json(asdict(analysis))
