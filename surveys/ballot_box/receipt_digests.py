"""Tell whether a response was counted, even after its receipt has been deleted.

A panel's participant whose acknowledgement was lost must still get their completion code. So a
survey that has one keeps a one-way digest of each receipt. The digests are sorted and written in
one commit after closing, so they hold no time and no order, and none leads to an answer.
"""

import hashlib
from uuid import UUID

from surveys.ballot_box.counting import count_received
from surveys.models import ReceiptDigests, State, Survey

_DIGEST_BYTES = 12


def was_received(survey: Survey, receipt: UUID) -> bool:
    # Look at the receipts first, because closing writes the digests before it deletes them.
    if survey.receipts.filter(id=receipt).exists():
        return True
    digest = _digest(survey, receipt)
    row = ReceiptDigests.objects.filter(survey=survey, first_byte=digest[0]).first()
    stored = bytes(row.digests) if row else b""
    starts = range(0, len(stored), _DIGEST_BYTES)
    return any(stored.startswith(digest, start) for start in starts)


def knows_every_receipt(survey: Survey) -> bool:
    """Tell whether a no from `was_received` is certain. It is not once receipts are forgotten."""
    if survey.status != State.CLOSED or (_keeps_digests(survey) and not survey.final):
        return True
    return ReceiptDigests.objects.filter(survey=survey).exists() or not count_received(survey)


def keep_receipt_digests(survey: Survey) -> None:
    """Store the digests after closing, before any receipt goes. A second call changes nothing."""
    if not _keeps_digests(survey):
        return
    groups: dict[int, list[bytes]] = {}
    for receipt in survey.receipts.values_list("id", flat=True).iterator():
        digest = _digest(survey, receipt)
        groups.setdefault(digest[0], []).append(digest)
    rows = [
        ReceiptDigests(survey=survey, first_byte=byte, digests=b"".join(sorted(groups[byte])))
        for byte in sorted(groups)
    ]
    ReceiptDigests.objects.bulk_create(rows, ignore_conflicts=True)


def _keeps_digests(survey: Survey) -> bool:
    return bool(survey.completion_code or survey.completion_url)


def _digest(survey: Survey, receipt: UUID) -> bytes:
    """Hash a receipt. It needs no key, since nobody can guess its 128 random bits."""
    return hashlib.sha256(f"{survey.pk}:{receipt.hex}".encode()).digest()[:_DIGEST_BYTES]
