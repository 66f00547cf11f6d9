"""What every import of an uploaded file needs: its bytes, and its faults as a ValidationError."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from surveys.common.quoting import quote
from surveys.common.spreadsheets.errors import TableError, TooManyRows
from surveys.common.spreadsheets.reading import check_size

MAX_FAULTS = 10


def read_upload(file: "UploadedFile[bytes]") -> tuple[bytes, str]:
    """Return a file's bytes and its name. A file past the limit is refused without being read."""
    check_size(file.size or 0)
    return file.read(), file.name or ""


@contextmanager
def refuses_bad_files(if_too_long: str = "") -> Iterator[None]:
    """Turn a TableError into a ValidationError, with this advice if the file has too many rows."""
    try:
        yield
    except TableError as error:
        advice = if_too_long if isinstance(error, TooManyRows) else ""
        raise ValidationError(f"{error} {advice}".strip()) from None


class RowFaults:
    """Collects what is wrong, so that a typist can correct several cells before trying again."""

    def __init__(self) -> None:
        self._messages: list[str] = []

    def add(self, row: int, column: str, fault: str) -> None:
        if len(self._messages) == MAX_FAULTS:
            raise ValidationError([*self._messages, f"More is wrong, from row {row} on."])
        self._messages.append(f"Row {row}, column {quote(column)}: {fault}")

    def raise_any(self) -> None:
        if self._messages:
            raise ValidationError(self._messages)
