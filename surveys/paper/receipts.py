"""Gives each row of a file its receipt, and finds the rows that are not counted yet.

A device's id is the receipt that its upload would get. A typed id is hashed into a receipt. In a
file without ids, the receipt is a hash of the whole file and the row's number.

A known id's answers are never compared with those that it came with. If they were, an editor could
preview one guess after another, and so read what any numbered form says.
"""

import hashlib
import re
from collections.abc import Sequence

from django.template.defaultfilters import pluralize

from surveys.ballot_box.imports import ImportedResponse, count_imported, find_known, make_receipt
from surveys.common.quoting import quote
from surveys.common.uploads import RowFaults
from surveys.definition.answer_types.cells import fold_label
from surveys.models import Survey
from surveys.paper.reading import ResponseFile, TypedRow

_DEVICE_ID = re.compile("[0-9a-f]{8}(?:-?[0-9a-f]{4}){4}[0-9a-f]{8}", re.IGNORECASE)
_ROUNDED_NUMBER = re.compile(r"[0-9][.,][0-9]+e\+[0-9]{2}", re.IGNORECASE)
_SAME_FILE = (
    "This same file was imported before, and it counts once. If it is a second batch that happens "
    "to be identical, add an id column with a new id for each form: that tells the two apart."
)
_ALL_UPLOADED = "Every response in this file was uploaded or imported before, and counts once."
_NO_IDS = (
    "The file has no ids, so only this exact file counts once. If you change it or save it again "
    "and import that too, its rows count twice. An id column prevents that, and tells two "
    "identical batches apart."
)
_AFTER_OTHERS = (
    "Responses were imported before, and without ids Twocoin cannot tell whether this file repeats "
    "them. If it is an earlier file saved again or with rows added, import only the new rows."
)

# The responses of a file that are not counted yet, and notes on the others.
Novelty = tuple[list[ImportedResponse], list[str]]


def find_new_responses(survey: Survey, file: ResponseFile, data: bytes, salt: bytes) -> Novelty:
    if any(row.id for row in file.rows):
        return _find_by_id(survey, file, salt)
    return _find_by_place(survey, file.rows, hashlib.sha256(data).digest(), salt)


def _find_by_place(survey: Survey, rows: Sequence[TypedRow], digest: bytes, salt: bytes) -> Novelty:
    responses = [
        (make_receipt(salt, b"row", b"%b%d" % (digest, number)), answers)
        for number, _, answers in rows
    ]
    known = find_known(survey, (receipt for receipt, _ in responses))
    if not (new := [(key, answers) for key, answers in responses if key not in known]):
        return [], [_SAME_FILE]
    return new, [_AFTER_OTHERS, _NO_IDS] if count_imported(survey) else [_NO_IDS]


def _find_by_id(survey: Survey, file: ResponseFile, salt: bytes) -> Novelty:
    faults = RowFaults()
    first: dict[bytes, TypedRow] = {}
    for row in file.rows:
        if fault := _find_id_fault(row, first.setdefault(_identify(row.id, salt), row)):
            faults.add(row.number, file.id_column, fault)
    faults.raise_any()
    known = find_known(survey, first)
    new = [(key, row.answers) for key, row in first.items() if key not in known]
    typed = [row for key, row in first.items() if key in known and not _DEVICE_ID.fullmatch(row.id)]
    notes = []
    if typed:
        notes.append(_warn_of_known_ids(typed))
    elif not new:
        notes.append(_ALL_UPLOADED)
    if repeated := len(file.rows) - len(first):
        notes.append(
            f"{repeated:,} row{pluralize(repeated, ' repeats,s repeat')} the id and the answers of "
            "an earlier row, and each id counts once. Different forms need different ids."
        )
    return new, notes


def _identify(id: str, salt: bytes) -> bytes:
    if _DEVICE_ID.fullmatch(id):
        return bytes.fromhex(id.replace("-", ""))
    return make_receipt(salt, b"id", fold_label(id).encode(errors="replace"))


def _find_id_fault(row: TypedRow, earlier: TypedRow) -> str:
    if not row.id:
        return "this row has no id, though others have. Give every row one."
    if _ROUNDED_NUMBER.fullmatch(row.id):
        return f"a spreadsheet has rounded this id to {quote(row.id)}. Import the original file."
    if row.answers != earlier.answers:
        return (
            f"row {earlier.number} has the id {quote(earlier.id)} too, with other answers. "
            "Give each form an id of its own."
        )
    return ""


def _warn_of_known_ids(rows: Sequence[TypedRow]) -> str:
    """Warn, because a second batch that is numbered from 1 looks like a file that has grown."""
    first = rows[0]
    return (
        f"{len(rows):,} id{pluralize(len(rows), ' was,s were')} imported before, beginning with "
        f"{quote(first.id)} in row {first.number}. Such a row is left out, even if its answers "
        "differ. If this is another batch of forms, give those rows new ids, such as "
        f"{quote('B-' + first.id)}: the id column tells two batches apart."
    )
