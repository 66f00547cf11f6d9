"""Reads a CSV or XLSX file of responses, or names the row and column of each faulty cell.

An import is final, so nothing is guessed.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

from django.utils.translation import gettext as _

from surveys.ballot_box.fieldwork import ID, SURVEY, name_own_column
from surveys.common.quoting import quote, quote_all
from surveys.common.spreadsheets.errors import TableError
from surveys.common.spreadsheets.grids import SheetRow
from surveys.common.spreadsheets.header import WantedColumn
from surveys.common.spreadsheets.reading import UPLOAD_LIMIT, Spreadsheet, check_size, read_table
from surveys.common.spreadsheets.writing import unescape_formula
from surveys.common.uploads import RowFaults, refuses_bad_files
from surveys.definition.answer_types import SKIP
from surveys.definition.answer_types.cells import BadCell, Wording, fold_label
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.nesting import Nesting
from surveys.definition.questions import Question
from surveys.models import Survey
from surveys.translations.activation import use_language
from surveys.translations.choosing import list_languages

MAX_ROWS = 200_000
# This limits rows times columns, because respondents wait for the transaction that stores them.
MAX_ANSWERS = 10_000_000
# A workbook's limit on cells follows from the limit in bytes. Typed answers fill many cells with
# few bytes, so they are given twice the usual number of cells.
_READING_LIMIT = 2 * UPLOAD_LIMIT
_NEEDS_ANSWER = "this question needs an answer. If the form has none, leave the whole row out."
_IGNORED = "#"  # A column whose name begins with this is not read.

Cells = tuple[str, ...]


class TypedRow(NamedTuple):
    """One response, with its id as the file has it, if any, and its answers in a ballot's form."""

    number: int
    id: str
    answers: bytes


@dataclass(frozen=True)
class ResponseFile:
    rows: list[TypedRow]
    id_column: str
    notes: list[str]


class _QuestionColumns:
    """Reads one question's cells. They repeat a lot, so each different one is read only once."""

    def __init__(
        self, question: Question, wordings: list[Wording], places: Sequence[int], table: Spreadsheet
    ) -> None:
        self.question, self._places, self._table = question, places, table
        self._cells = question.report_type.make_cell_reader(wordings)
        self._pick: Callable[[Cells], str | Cells] = itemgetter(*places) if places else lambda _: ""
        self._read = lru_cache(maxsize=1000)(self._encode)

    def read(self, number: int, row: Cells, faults: RowFaults) -> bytes:
        try:
            return self._read(self._pick(row))
        except BadCell as fault:
            place = self._places[fault.offset]
            cause = self._table.explain_damage(row[place]) or str(fault)
            faults.add(number, self._table.header[place], cause)
            return b""

    def name_column(self, row: Cells) -> str:
        """Name the first of the question's columns that is filled in this row."""
        places = [place for place in self._places if row[place]] or self._places
        return self._table.header[places[0]] if places else self.question.key

    def _encode(self, cells: str | tuple[str, ...]) -> bytes:
        answer = self._cells.read_answer([cells] if isinstance(cells, str) else cells)
        if answer is not None and self.question.has_halves:
            answer = self._add_half(answer, cells[1])
        if answer is None and self.question.required and not self.question.condition:
            raise BadCell(_NEEDS_ANSWER)
        return self.question.encode(answer)

    def _add_half(self, answer: object, cell: str) -> list[object]:
        if (half := {"0": 0, "1": 1}.get(fold_label(cell))) is None:
            found = f"{quote(cell)} is not a half" if cell else "the answer needs its half"
            raise BadCell(f"{found}. Type 0 or 1, as printed on the form.", 1)
        if answer not in self.question.answer_type.for_half(half).values:
            raise BadCell(
                f"half {half} has fewer than {answer} statements. Correct this count, or the "
                f"column {quote(self.question.half_name)}."
            )
        return [half, answer]

    def list_notes(self) -> list[str]:
        return [
            f"In the column {quote(self.question.key)}, {quote(cell)} was read in the survey’s own "
            "language, though in a translation it names another answer."
            for cell in sorted(self._cells.doubtful)
        ]


def _list_wordings(survey: Survey) -> dict[str, list[Wording]]:
    """List, by each question's key, what its answers are called in each language."""
    wordings = defaultdict(list)
    for language in list_languages(survey):
        with use_language(survey, language, html=False) as shown:
            words = _("Yes"), _("No"), _("Skip"), _("None of these")
            for question in shown.get_questions():
                labels = question.choices, question.not_applicable
                own = question.report_type.list_words()
                wordings[question.key].append(Wording(language.tag, *words, *labels, own))
    return wordings


@refuses_bad_files("Split it into several.")
def read_responses(survey: Survey, data: bytes, name: str) -> ResponseFile:
    check_size(len(data))
    layout, wordings = survey.get_layout(), _list_wordings(survey)
    most = min(MAX_ROWS, MAX_ANSWERS // layout.width)
    wanted = _list_wanted(survey.get_questions())
    table = read_table(data, name, wanted, limit=_READING_LIMIT, most_rows=most)
    rows = _check_rows(survey, table)
    # The first row is checked before the columns, since "another survey" is the clearer message.
    first = list(islice(rows, 1))
    id_place, survey_place = table.positions[:2]
    names_survey = survey_place is not None and any(row.cells[survey_place] for row in first)
    columns, column_notes = _match_columns(table, layout.questions, names_survey)
    readers = [
        _QuestionColumns(question, wordings[question.key], places, table)
        for question, places in zip(layout.questions, columns, strict=True)
    ]
    used = [place for places in columns for place in places]
    read, faults = list[TypedRow](), RowFaults()
    for number, cells in chain(first, rows):
        id = "" if id_place is None else cells[id_place]
        if not (id or any(cells[place] for place in used)):
            continue
        if id.startswith("#") and (cause := table.explain_damage(id)):
            faults.add(number, table.names[0] or "", cause)
        answers = b"".join([each.read(number, cells, faults) for each in readers])
        if len(answers) == layout.width:
            for nesting in layout.list_misfits(answers):
                faults.add(number, nesting.inner.key, _explain_misfit(layout, nesting, answers))
            for gate, shown in layout.list_misroutes(answers):
                column = readers[layout.questions.index(gate.question)].name_column(cells)
                faults.add(number, column, _explain_misroute(gate.question, shown))
        read.append(TypedRow(number, id, answers))
    faults.raise_any()
    if not read:
        raise TableError("The file has no responses below its header.")
    notes = [*table.list_notes(), *column_notes, *_note_unanswered(read)]
    notes += [note for each in readers for note in each.list_notes()]
    return ResponseFile(read, table.names[0] or "", notes)


def _explain_misfit(layout: BallotLayout, nesting: Nesting, ballot: bytes) -> str:
    outer, inner = nesting.outer, nesting.inner
    given, code = (ballot[column] for column in layout.get_columns([outer.key, inner.key]))
    found = "is empty" if given == SKIP else f"says {quote(outer.choices[given])}"
    return (
        f"{quote(inner.choices[code])} lies under {quote(inner.parents[code])}, but the column "
        f"{quote(outer.key)} {found}. Correct one of the two."
    )


def _explain_misroute(question: Question, shown: bool) -> str:
    if shown:
        return f"{question.asked_if}, so {_NEEDS_ANSWER}"
    return (
        f"this question is asked only if {question.asked_if}. Empty this cell, or correct the "
        "answer that it depends on."
    )


def _check_rows(survey: Survey, table: Spreadsheet) -> Iterator[SheetRow]:
    """Pad each row to the header's width, and refuse one that names another survey."""
    width, place, accepted = len(table.header), table.positions[1], {""}
    for number, cells in table.whole_rows:
        cells += ("",) * (width - len(cells))
        if place is not None and (named := cells[place]) not in accepted:
            link = re.search("/s/([^/]+)", named)  # The cell may hold the slug or the whole link.
            if fold_label(link[1] if link else unescape_formula(named)) != fold_label(survey.slug):
                raise TableError(
                    f"This file is for another survey: row {number} names {quote(named)}, "
                    f"and this one is {quote(survey.slug)}."
                )
            accepted.add(named)
        yield SheetRow(number, cells)


def _note_unanswered(rows: Sequence[TypedRow]) -> list[str]:
    skipped = bytes([SKIP]) * len(rows[0].answers)
    if not (empty := [row.number for row in rows if row.answers == skipped]):
        return []
    return [
        f"A row with no answer at all counts as a response. The file has {len(empty):,}, "
        f"the first in row {empty[0]}."
    ]


def _list_wanted(questions: Sequence[Question]) -> list[WantedColumn]:
    """List the id, the survey and then the questions' columns.

    No column is marked as required, because `_match_columns` explains a missing one better.
    """
    own = [
        WantedColumn(name_own_column(name, questions), (f"({name})",), required=False)
        for name in (ID, SURVEY)
    ]
    return own + [WantedColumn(name, required=False) for name in _list_names(questions)]


def _match_columns(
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
    unknown = [name for name in others if name and not name.startswith(_IGNORED)]
    unfound = [question for question in questions if question.key not in found]
    absent = [name for question in unfound for name in question.column_names if name not in found]
    if unknown and (absent or not names_survey):
        lacks = f" The file has no column {quote_all(absent)}." if absent else ""
        raise TableError(
            f"No question of this survey has the key {quote_all(unknown)}.{lacks} "
            "If the file is for this survey, correct the column's name, or put "
            f"{_IGNORED} before it to leave the column out."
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
