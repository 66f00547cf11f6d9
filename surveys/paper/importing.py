"""Imports a file of responses that were randomized elsewhere. It takes all of them or none."""

from contextlib import suppress
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.template.defaultfilters import pluralize

from surveys.accounts.audit import record
from surveys.ballot_box.fieldwork import check_can_go_into_field
from surveys.ballot_box.imports import (
    ImportedResponse,
    keep_salt,
    pack_chunks,
    read_salt,
    try_to_import_alone,
    unpack_chunks,
)
from surveys.errors import OUTAGES, Refused
from surveys.locks import change_survey
from surveys.models import ImportChunk, State, Survey
from surveys.paper.reading import read_responses
from surveys.paper.receipts import find_new_responses

_NOT_TAKING = {
    State.DRAFT: "A draft takes no responses. Open the survey before you import any.",
    State.SCHEDULED: "This survey has not opened yet, so it takes no responses.",
    State.CLOSED: "This survey has closed, so it takes no more responses.",
}


@dataclass(frozen=True)
class ImportReport:
    """What an import found. `known` counts the rows that were counted before, or are repeats."""

    rows: int
    new: int
    known: int
    preview: bool
    notes: list[str]


def check_takes_imports(survey: Survey) -> None:
    """Allow a paused survey too, since a pause is a good time to type in paper forms."""
    check_can_go_into_field(survey)
    if (state := survey.state) in _NOT_TAKING:
        raise Refused("not_open", _NOT_TAKING[state], state=state.value)


def import_responses(
    survey: Survey, user: User, file: "UploadedFile[bytes]", preview: bool = False
) -> ImportReport:
    """Import a file from memory. Nothing keeps its name or the order of its rows."""
    check_takes_imports(survey)
    data = file.read()
    responses = read_responses(survey, data, file.name or "")
    with try_to_import_alone(survey) as alone:
        if not alone:
            raise Refused(
                "import_under_way",
                "Another file is being imported into this survey. Try again in a moment.",
            )
        unpack_chunks(survey)  # Finishes an import that was cut short, so that its ids are known.
        salt = read_salt(survey)
        new, notes = find_new_responses(survey, responses, data, salt)
        if new and not preview:
            _accept(survey, user, new, salt)
            # The import stands from here on. If unpacking fails, the worker finishes it.
            with suppress(*OUTAGES):
                unpack_chunks(survey)
    rows = len(responses.rows)
    return ImportReport(rows, len(new), rows - len(new), preview, notes + responses.notes)


def _accept(survey: Survey, user: User, responses: list[ImportedResponse], salt: bytes) -> None:
    """Store the responses in one transaction, so that either all or none are imported."""
    chunks = pack_chunks(survey, responses)
    with change_survey(survey):
        check_takes_imports(survey)
        keep_salt(survey, salt)
        ImportChunk.objects.bulk_create(chunks, batch_size=20)
        count = len(responses)
        record(survey, user, "imported responses", f"{count:,} response{pluralize(count)}")
