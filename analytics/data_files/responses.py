"""Tells responses from the other rows that survey tools export: labels, previews and tests."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from surveys.common.spreadsheets.grids import SheetRow
from surveys.common.spreadsheets.reading import Spreadsheet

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


def select_responses(table: Spreadsheet, previews: list[int]) -> Iterator[SheetRow]:
    """Yield the rows that are responses, and add the number of each preview's row to `previews`."""
    top = list(islice(table.whole_rows, 2))
    labels = max((place for place, row in enumerate(top, 1) if _has_label(row)), default=0)
    marks = _find_preview_marks([table.header, *(row.cells for row in top[:labels])])
    for row in chain(top[labels:], table.whole_rows):
        cells = row.cells
        if marks and any(n < len(cells) and cells[n].lower() in marks[n] for n in marks):
            previews.append(row.number)
        else:
            yield row


def _has_label(row: SheetRow) -> bool:
    if any(map(_QUALTRICS_LABEL.match, row.cells)):
        return True
    # SurveyMonkey's row of labels has no respondent's id, which a response always has.
    return not row.cells[0] and not _SURVEYMONKEY_LABELS.isdisjoint(row.cells)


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
