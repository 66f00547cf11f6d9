from django.db import models
from django.utils import timezone


class Installation(models.Model):
    """The one row in which the processes that share a database learn of each other."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    key_fingerprint = models.CharField(max_length=16, blank=True)
    swept_at = models.DateTimeField(default=timezone.now)
    checked_at = models.DateTimeField(default=timezone.now)
    # When the database last refused one of the worker's tasks.
    stalled_at = models.DateTimeField(null=True)
    # See `surveys.ballot_box.scrubbing.retries`.
    scrub_failures = models.PositiveSmallIntegerField(default=0)
    scrub_retry_at = models.DateTimeField(null=True)
    scrub_problem = models.TextField(blank=True)


class Scrub(models.Model):
    """A closed, expired or deleted survey that may live on in the database's files."""

    # This is no foreign key, since the row outlives a deleted survey.
    survey_id = models.BigIntegerField()
    deleted = models.BooleanField()
    # Whether its retention period has ended, and its responses have been deleted.
    expired = models.BooleanField(default=False)
    # Whether its rows are gone, and then whether SQLite's pages have been replaced.
    emptied = models.BooleanField(default=False)
    rewritten = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="scrub_once", fields=["survey_id", "deleted"])]
