"""Tells responses from the other rows that survey tools export: labels, previews and tests."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest

from analytics.data_files.cells import MISSING, NO, YES, fold
from analytics.data_files.numbers import read_number
from surveys.common.quoting import quote_all
from surveys.common.spreadsheets.grids import SheetRow
from surveys.common.spreadsheets.reading import Spreadsheet

_SAMPLED_ROWS = 50
# Qualtrics puts each column's wording below the header and, in a CSV, its import id.
_QUALTRICS_LABEL = re.compile(r"""Response ?ID$|\{\s*["']ImportId["']\s*:""")
# SurveyMonkey puts one of these below each question.
_SURVEYMONKEY_LABELS = frozenset({"Response", "Open-Ended Response"})
# Qualtrics marks previews and tests in two columns, in words or by number.
_PREVIEW_MARKS = {
    "status": {"survey preview", "survey test", "1", "2", "9", "17"}
    | {"survey preview spam", "offline survey preview"},
    "distributionchannel": {"preview", "test"},
}


def select_responses(
    table: Spreadsheet, notes: list[str], previews: list[int]
) -> Iterator[SheetRow]:
    """Yield the rows that are responses. Add to `notes`, and to the row numbers of `previews`."""
    top = list(islice(table.whole_rows, _SAMPLED_ROWS))
    labels = max((place for place, row in enumerate(top[:2], 1) if _has_label(row)), default=0)
    marks = _find_preview_marks([table.header, *(row.cells for row in top[:labels])])
    if not labels and _looks_like_labels(top):
        labels, shown = 1, quote_all([cell for cell in top[0].cells if cell], most=3)
        notes.append(f"Row {top[0].number} was taken for a second header and left out: {shown}.")
    for row in chain(top[labels:], table.whole_rows):
        cells = row.cells
        if marks and any(n < len(cells) and cells[n].lower() in marks[n] for n in marks):
            previews.append(row.number)
        else:
            yield row
    if previews:
        notes.append(f"Qualtrics previews and test responses left out: {len(previews):,}.")


def _has_label(row: SheetRow) -> bool:
    if any(map(_QUALTRICS_LABEL.match, row.cells)):
        return True
    # SurveyMonkey's row of labels has no respondent's id, which a response always has.
    return not row.cells[0] and not _SURVEYMONKEY_LABELS.isdisjoint(row.cells)


def _looks_like_labels(top: Sequence[SheetRow]) -> bool:
    """Recognise a second header that is translated, or whose column of ids has been deleted.

    Such a row holds only text that its columns never repeat, some of it above coded answers.
    """
    above_codes = False
    for label, *below in zip_longest(*(row.cells for row in top), fillvalue=""):
        if label.lower() in MISSING:
            continue
        if _is_code(label) or label in below:
            return False
        if filled := [cell for cell in below if cell.lower() not in MISSING]:
            is_wording = " " in label or label.endswith("?") or label in _SURVEYMONKEY_LABELS
            above_codes |= is_wording and all(map(_is_code, filled))
            above_codes |= label.endswith("?") and len(set(filled)) <= 2
    return above_codes


def _is_code(text: str) -> bool:
    return fold(text) in YES | NO or read_number(text) is not None


def _find_preview_marks(headers: Sequence[Sequence[str]]) -> dict[int, set[str]]:
    """Find the columns that mark previews. In a file not from Qualtrics, a status marks nothing."""
    names = {
        cell.lower().replace(" ", ""): position
        for cells in reversed(headers)
        for position, cell in enumerate(cells)
    }
    from_qualtrics = any(_QUALTRICS_LABEL.match(cell) for cells in headers[1:] for cell in cells)
    if not from_qualtrics and not {"responseid", "distributionchannel"} <= names.keys():
        return {}
    # A question could be called "status" too. Qualtrics' own comes before these columns.
    own_columns = max(names.get("responseid", 0), names.get("finished", 0))
    if names.get("status", 0) > own_columns:
        del names["status"]
    return {names[name]: marks for name, marks in _PREVIEW_MARKS.items() if name in names}
