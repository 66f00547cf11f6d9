"""Writes the template for typing in paper forms, as CSV or as a workbook with lists."""

import io
from collections.abc import Iterator, Sequence

from django.http import HttpResponse

from surveys.ballot_box.fieldwork import check_can_go_into_field, list_header
from surveys.common.downloads import send_file
from surveys.common.spreadsheets.writing import write_csv, write_xlsx
from surveys.definition.questions import Question
from surveys.models import Survey
from surveys.respond.routing.on_paper import number_questions

_RESPONSES = "Responses"
_GUIDE = "Read this first"  # `read_table` passes over a sheet of this name.
_GUIDE_HEADER = ["Column", "Question", "How to fill it", "Answers"]
_ID_HELP = ["The form’s number", "Different for every form, in every batch, such as A-1, A-2, B-1."]
_SURVEY_HELP = ["Which survey this is for", "Leave it as it is. Once is enough."]


def download_blank_sheet(survey: Survey, suffix: str) -> HttpResponse:
    """Write a sheet whose first row names the survey, so that any other survey refuses it."""
    check_can_go_into_field(survey)
    header = list_header(survey)
    rows = [header, ["", survey.slug, *[""] * (len(header) - 2)]]
    content = write_csv(rows) if suffix == "csv" else _write_workbook(survey, rows)
    return send_file(content, f"{survey.slug}-template.{suffix}")


def _write_workbook(survey: Survey, rows: Sequence[Sequence[str]]) -> bytes:
    import openpyxl  # It is slow to import.
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    header = rows[0]
    guide = [[header[0], *_ID_HELP], [header[1], *_SURVEY_HELP]]
    printed = number_questions(survey.get_questions())
    for question in survey.get_questions():
        guide += _explain(question, printed.get(question.key))
    plain = write_xlsx({_RESPONSES: rows, _GUIDE: [_GUIDE_HEADER, *guide]})
    workbook = openpyxl.load_workbook(io.BytesIO(plain))
    sheet = workbook[_RESPONSES]
    sheet.freeze_panes = "A2"
    for number, explanation in enumerate(guide, 1):
        letter = get_column_letter(number)
        column = sheet.column_dimensions[letter]
        # Without the Text format, a spreadsheet would make a date of the choice "1-2".
        column.number_format = sheet[f"{letter}2"].number_format = "@"
        column.width = min(max([10, *map(len, [explanation[0], *explanation[3:]])]) + 4, 40)
        if explanation[3:]:
            last = get_column_letter(len(explanation))
            answers = f"'{_GUIDE}'!$D${number + 1}:${last}${number + 1}"
            # The list refuses nothing, since a label may be typed in another language.
            choices = DataValidation("list", formula1=answers, sqref=f"{letter}2:{letter}1048576")
            sheet.add_data_validation(choices)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def _explain(question: Question, number: int | None) -> Iterator[list[str]]:
    """Give the guide a row for each column: its name, question, instructions and answers."""
    text = f"{number or 'At the head of the form'}. {question.text}"
    skip = "It cannot be empty." if question.required else "Empty if skipped."
    if question.asked_if:
        empty = "It cannot be empty then." if question.required else "Empty too if skipped."
        skip = f"Empty unless {question.asked_if}. {empty}"
    if question.within:
        skip = f"It must lie under the answer in {question.within}. Empty if none was marked."
    for name, choice in question.answer_type.name_columns(question.key).items():
        yield [
            name,
            f"{text} ({choice})" if choice else text,
            *question.report_type.explain_cells(skip),
            *filter(None, [question.not_applicable]),
        ]
    if question.has_halves:
        how = f"As printed at the head of the form, after {number}_half. Every answer needs it."
        yield [question.half_name, f"{text} (its half)", how, "0", "1"]
