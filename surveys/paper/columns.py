"""Matches a file's columns to a survey's questions. Imports are final, so nothing is guessed."""

from collections.abc import Sequence

from surveys.ballot_box.fieldwork import ID, SURVEY, name_own_column
from surveys.common.quoting import quote, quote_all
from surveys.common.spreadsheets.errors import TableError
from surveys.common.spreadsheets.header import WantedColumn
from surveys.common.spreadsheets.reading import Spreadsheet
from surveys.definition.questions import Question

IGNORED = "#"  # A column whose name begins with this is not read.


def list_wanted(questions: Sequence[Question]) -> list[WantedColumn]:
    """List the id, the survey and then the questions' columns.

    No column is marked as required, because `match_columns` explains a missing one better.
    """
    own = [
        WantedColumn(name_own_column(name, questions), (f"({name})",), required=False)
        for name in (ID, SURVEY)
    ]
    return own + [WantedColumn(name, required=False) for name in _list_names(questions)]


def match_columns(
    table: Spreadsheet, questions: Sequence[Question], names_survey: bool
) -> tuple[list[list[int]], list[str]]:
    """Return the places of each question's columns in a row, and notes on what is left out.

    An unknown column is refused, since it could be a misspelled key or belong to another survey.
    Neither is possible if the file names this survey and has a column for every question.
    """
    found = _find_places(table, questions)
    expected = [name for question in questions for name in question.column_names]
    if not found:
        names = [name for name in table.header if name]
        raise TableError(
            f"No column is named after a question of this survey: {quote_all(expected)}. "
            f"The file has {quote_all(names)}. Is it for another survey?"
        )
    taken = set(table.positions)
    others = [name for place, name in enumerate(table.header) if place not in taken]
    unknown = [name for name in others if name and not name.startswith(IGNORED)]
    unfound = [question for question in questions if question.key not in found]
    absent = [name for question in unfound for name in question.column_names if name not in found]
    if unknown and (absent or not names_survey):
        lacks = f" The file has no column {quote_all(absent)}." if absent else ""
        raise TableError(
            f"No question of this survey has the key {quote_all(unknown)}.{lacks} "
            "If the file is for this survey, correct the column's name, or put "
            f"{IGNORED} before it to leave the column out."
        )
    places = [_place_question(question, found) for question in questions]
    notes = [f"No question has the key {quote_all(unknown)}, so it is left out."] if unknown else []
    if left_out := [question.key for question, at in zip(questions, places, strict=True) if not at]:
        notes.append(f"The file has no column {quote_all(left_out)}, so every row skips it.")
    return places, notes


def _list_names(questions: Sequence[Question]) -> list[str]:
    lists = [question.key for question in questions if question.answer_type.width > 1]
    names = [name for question in questions for name in question.column_names]
    return list(dict.fromkeys(names + lists))


def _find_places(table: Spreadsheet, questions: Sequence[Question]) -> dict[str, int]:
    """Find each name's column. If both a_b and a__b match one, the exact spelling gets it."""
    names: dict[int, str] = {}
    for name, place in zip(_list_names(questions), table.positions[2:], strict=True):
        if place is not None and (place not in names or table.header[place] == name):
            names[place] = name
    return {name: place for place, name in names.items()}


def _place_question(question: Question, found: dict[str, int]) -> list[int]:
    names = question.column_names
    present = [name for name in names if name in found]
    if question.answer_type.width > 1 and question.key in found:
        if present:
            raise TableError(
                f"The columns {quote(question.key)} and {quote(present[0])} answer one question. "
                "Keep either the list or the columns for each choice."
            )
        return [found[question.key]]
    if len(present) < len(names) and (present or question.required):
        absent = [name for name in names if name not in found]
        raise TableError(f"The file has no column {quote_all(absent)}, which this survey needs.")
    return [found[name] for name in present]
