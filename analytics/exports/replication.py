"""A ZIP from which anyone can recompute a survey's estimates, without Twocoin."""

import io
from pathlib import Path
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone

from analytics.disclosure.entry import check_final, is_holding_out
from analytics.exports.columns import CODEBOOK_HEADER
from analytics.exports.model_tables import tabulate_models
from analytics.exports.rows import ExportedRows, stream_csv
from analytics.exports.tables import has_choices, tabulate_choices, tabulate_results
from analytics.planning.methods_sheet import write_methods
from analytics.planning.survey_design import SurveyDesign
from analytics.results.overall import Results, read_results
from surveys.common.spreadsheets.writing import Cell, write_csv
from surveys.definition.mechanisms import DIRECT
from surveys.errors import Refused
from surveys.models import Survey

_SCRIPTS = Path(settings.ASSET_DIR, "templates", "exports", "replication")


def write_replication(survey: Survey) -> bytes:
    """Write the package. The rows are packed as they come, so they are never held unpacked."""
    survey.policy.check_keeps_rows("replication package")
    survey.check_unexpired("replication package")
    check_final(survey)
    if is_holding_out(survey):
        raise Refused(
            "holdout_lasts", "The replication package holds every row. End the holdout first."
        )
    rows, results = ExportedRows(survey), read_results(survey)
    rows_name, models = f"{rows.file_stem}.csv", tabulate_models(survey)
    context = {
        "survey": survey,
        "rows": rows.heading,
        "rows_name": rows_name,
        "outline": rows,
        "has_choices": has_choices(results),
        "has_methods": any(question.method for question in rows.questions),
        "models": models,
    }
    with timezone.override(survey.time_zone):
        readme = render_to_string("exports/replication/README.txt", context)
    codebook = (line for c in rows.columns for line in c.list_codebook(survey.policy.blanks_rows))
    files: dict[str, str | bytes] = {
        "README.txt": readme.strip() + "\n",
        "codebook.csv": write_csv([CODEBOOK_HEADER, *codebook]),
        "design.csv": write_csv(_list_design(survey, results, rows_name)),
        "results.csv": write_csv(tabulate_results(results)),
        "methods.md": write_methods(survey),
        **{name: (_SCRIPTS / name).read_bytes() for name in ("replicate.py", "replicate.R")},
    }
    if has_choices(results):
        files["choices.csv"] = write_csv(tabulate_choices(results))
    files |= {name: write_csv(lines) for name, lines in models.items()}
    for name in ("replicate_models.py", "replicate_models.R") if models else ():
        files[name] = (_SCRIPTS / name).read_bytes()
    package = io.BytesIO()
    # The usual level of compression would take several times as long on the rows.
    with ZipFile(package, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        with archive.open(rows_name, "w", force_zip64=_may_be_huge(rows)) as file:
            file.writelines(stream_csv(rows))
    return package.getvalue()


def _may_be_huge(rows: ExportedRows) -> bool:
    """Say whether the rows may need ZIP64, which not every program can open."""
    longest = sum(max(len(str(value)) for value in c.by_code.values()) + 2 for c in rows.columns)
    return 4 * longest * rows.heading.count > ZIP64_LIMIT


def _list_design(survey: Survey, results: Results, rows_name: str) -> list[list[Cell]]:
    """Write design.csv. If questions have methods, only the codebook has their probabilities."""
    design = SurveyDesign(survey).coins or DIRECT
    shared = not any(question.method for question in survey.get_questions())
    fields: dict[str, Cell] = {
        "design": design.name if shared else "by question",
        "forced_yes": design.forced_yes if shared else None,
        "forced_no": design.forced_no if shared else None,
        "epsilon": design.epsilon if shared and design != DIRECT else None,
        "epsilon_total": results.epsilon_total,
        "confidence": results.confidence,
        "min_group": survey.min_group,
        "responses": results.counted,
        "rows_file": rows_name,
    }
    return [list(fields), list(fields.values())]
