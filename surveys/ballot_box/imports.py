"""Take a large import whole, without keeping respondents waiting.

SQLite has one writer, and a transaction with 100,000 receipts and ballots would hold it for
seconds. So one short transaction accepts the import, packed into a few rows. From then on it is
received. Each chunk is then unpacked into receipts and ballots in a transaction of its own, by the
importer or, if that dies or the survey closes, by the worker before it counts.
"""

import hashlib
import secrets
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import islice

from django.db import connection
from django.db.models import F, OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce

from surveys.ballot_box.casting import INSERT_RECEIPTS, insert_ballots, insert_rows
from surveys.locks import casting_transaction, try_to_run_alone
from surveys.models import ImportChunk, ImportTotal, State, Survey

ROWS_PER_CHUNK = 500
RECEIPT_BYTES = 16
_BYTES_PER_CHUNK = 250_000
_SELECT_RECEIPTS = "SELECT id FROM surveys_receipt WHERE survey_id = %s AND id IN ({})"

_sizes = ImportChunk.objects.filter(survey=OuterRef("pk")).values("survey").annotate(n=Sum("size"))
_total = ImportTotal.objects.filter(survey=OuterRef("pk")).values("imported")
# These annotate surveys with the responses that are still packed, and with all imported ones.
PACKED = Coalesce(Subquery(_sizes.values("n")), 0)
IMPORTED = Coalesce(Subquery(_total), 0) + PACKED

# A receipt and its answers. The garbage collector skips such a plain tuple, unlike a named one.
ImportedResponse = tuple[bytes, bytes]


def count_imported(survey: Survey) -> int:
    imported: int = Survey.objects.values_list(IMPORTED, flat=True).get(pk=survey.pk)
    return imported


def find_known(survey: Survey, receipts: Iterable[bytes]) -> set[bytes]:
    """Find which of the receipts are stored. Chunks that are still packed are not searched."""
    known: set[bytes] = set()
    rest = iter(sorted(receipts))
    with connection.cursor() as cursor:
        while batch := [receipt.hex() for receipt in islice(rest, ROWS_PER_CHUNK)]:
            places = ", ".join(["%s"] * len(batch))
            cursor.execute(_SELECT_RECEIPTS.format(places), [survey.pk, *batch])
            known |= _read_receipts(cursor.fetchall())
    return known


def pack_chunks(survey: Survey, responses: Iterable[ImportedResponse]) -> list[ImportChunk]:
    """Make unsaved chunks. They are sorted by receipt, so the order of the file is lost."""
    rows = sorted(map(b"".join, responses))
    most = min(ROWS_PER_CHUNK, _BYTES_PER_CHUNK // _measure_row(survey))
    parts = (rows[start : start + most] for start in range(0, len(rows), most))
    return [
        ImportChunk(
            id=secrets.randbits(63), survey=survey, size=len(part), responses=b"".join(part)
        )
        for part in parts
    ]


def try_to_import_alone(survey: Survey) -> AbstractContextManager[bool]:
    return try_to_run_alone(f"import into {survey.pk}")


def finish_imports(survey: Survey) -> None:
    """Unpack what an importer has left. Only closing overtakes an importer that is running."""
    if survey.status == State.CLOSED:
        unpack_chunks(survey)
    elif survey.import_chunks.exists():
        with try_to_import_alone(survey) as alone:
            if alone:
                unpack_chunks(survey)


def unpack_chunks(survey: Survey) -> None:
    """Unpack every chunk. This is safe to repeat, to run twice at once and to kill at any point."""
    if chunks := list(survey.import_chunks.values_list("pk", flat=True)):
        length = _measure_row(survey)
        for key in chunks:
            _unpack_chunk(survey, key, length)


def _unpack_chunk(survey: Survey, key: int, length: int) -> None:
    chunk = ImportChunk.objects.filter(pk=key)
    packed = bytes(chunk.values_list("responses", flat=True).first() or b"")
    rows = [_split(packed[start : start + length]) for start in range(0, len(packed), length)]
    # Keys are written in order, so that two servers cannot deadlock.
    values = sorted((survey.pk, receipt.hex()) for receipt, _ in rows)
    with casting_transaction(survey.slug) as cursor:
        if not chunk.delete()[0]:  # Somebody else has unpacked it, or deleted the survey.
            return
        insert_rows(cursor, f"{INSERT_RECEIPTS} RETURNING id", values)
        stored = _read_receipts(cursor.fetchall())
        # A device may have uploaded a response since its file was checked.
        if ballots := [answers for receipt, answers in rows if receipt in stored]:
            insert_ballots(cursor, survey.pk, ballots)
            ImportTotal.objects.filter(survey=survey).update(imported=F("imported") + len(ballots))


def _measure_row(survey: Survey) -> int:
    return RECEIPT_BYTES + survey.get_layout().width


def _split(row: bytes) -> ImportedResponse:
    return row[:RECEIPT_BYTES], row[RECEIPT_BYTES:]


def _read_receipts(rows: Sequence[Sequence[object]]) -> set[bytes]:
    """Read receipts from SQLite's hexadecimal digits or from PostgreSQL's UUIDs."""
    return {bytes.fromhex(str(receipt).replace("-", "")) for (receipt,) in rows}


def read_salt(survey: Survey) -> bytes:
    """Return the stored salt, or a new one that `keep_salt` must store with the first import."""
    stored = ImportTotal.objects.filter(survey=survey).values_list("salt", flat=True).first()
    return bytes(stored or secrets.token_bytes(32))


def keep_salt(survey: Survey, salt: bytes) -> None:
    ImportTotal.objects.get_or_create(survey=survey, defaults={"salt": salt})


def make_receipt(salt: bytes, purpose: bytes, content: bytes) -> bytes:
    """Make the receipt for an id that could be guessed, such as 1, 2 or 3.

    With the survey's random salt, no respondent can spend the receipt beforehand. Once closing has
    removed the salt, no digest of a receipt leads back to a row of a file.
    """
    return hashlib.blake2b(content, digest_size=RECEIPT_BYTES, key=salt, person=purpose).digest()
