"""What a response leaves behind. No table here has a time, a sequence or a link to another."""

from typing import Any

from django.db import models

from surveys.models.erasure import Moment, delete_in_batches, erased_at
from surveys.models.survey import Survey


def _link_to_survey(related_name: str, db_index: bool = False) -> "models.ForeignKey[Any, Survey]":
    """Let the rows outlive a deleted survey, because `scrubbing` must delete them in batches."""
    return models.ForeignKey(
        Survey, models.DO_NOTHING, related_name, db_index=db_index, db_constraint=False
    )


@erased_at(Moment.CLOSING, by=delete_in_batches)
class Receipt(models.Model):
    """The browser's random id, kept until closing so that a retry counts once."""

    pk = models.CompositePrimaryKey("survey", "id")
    survey = _link_to_survey("receipts")
    id = models.UUIDField()

    def __str__(self) -> str:
        return "receipt"


@erased_at(Moment.EXPIRY)
class ReceiptDigests(models.Model):
    """What a panel's survey keeps of its receipts: see `surveys.ballot_box.receipt_digests`."""

    pk = models.CompositePrimaryKey("survey", "first_byte")
    survey = models.ForeignKey(Survey, models.CASCADE, db_index=False, related_name="+")
    first_byte = models.PositiveSmallIntegerField()
    digests = models.BinaryField()


@erased_at(Moment.CLOSING, by=delete_in_batches)
class Invitation(models.Model):
    """The keyed hash of a single-use token, kept until closing."""

    pk = models.CompositePrimaryKey("survey", "digest")
    survey = _link_to_survey("invitations")
    digest = models.UUIDField()
    spent = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "invitation"


@erased_at(Moment.CLOSING, by=delete_in_batches)
class Ballot(models.Model):
    """One response that waits to be counted, in its `BallotLayout`, under a random key."""

    id = models.BigIntegerField(primary_key=True)
    survey = _link_to_survey("ballots", db_index=True)
    answers = models.BinaryField()

    def __str__(self) -> str:
        return "ballot"


@erased_at(Moment.CLOSING, by=lambda totals: totals.update(salt=b""))
class ImportTotal(models.Model):
    """How many of a survey's responses came from files, all imports together."""

    survey = models.OneToOneField(Survey, models.CASCADE, primary_key=True, related_name="+")
    imported = models.PositiveBigIntegerField(default=0)
    # This turns ids that could be guessed, such as 1, 2 and 3, into receipts. Closing empties it.
    salt = models.BinaryField()


@erased_at(Moment.CLOSING)
class ImportChunk(models.Model):
    """Imported responses that are not ballots yet. A chunk has a random key, and lasts seconds."""

    id = models.BigIntegerField(primary_key=True)
    survey = models.ForeignKey(Survey, models.CASCADE, related_name="import_chunks")
    size = models.PositiveIntegerField()
    # This comes last, so that SQLite can read the other columns without crossing it.
    responses = models.BinaryField()

    def __str__(self) -> str:
        return "chunk of an import"
