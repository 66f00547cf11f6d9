from typing import Any

from django.db import models

from analytics.models.jobs import Job, Sample
from surveys.models import Survey
from surveys.models.erasure import Moment, erased_at, overwritten_at


@overwritten_at(Moment.CLOSING)
class Result(models.Model):
    """A survey's overall estimates, as a worker last computed them."""

    survey = models.OneToOneField(Survey, models.CASCADE, primary_key=True, related_name="result")
    counted = models.PositiveBigIntegerField(default=0)
    # These are the two fields of `analytics.results.overall.StoredOverall`.
    shares = models.JSONField(default=dict)
    scores = models.JSONField(default=dict)
    # Whether these come from the closing count.
    closing = models.BooleanField(default=False)


class StoredTables(models.Model):
    """A closed survey's totals, overall and by group. Nothing can make them again."""

    survey = models.OneToOneField(Survey, models.CASCADE, primary_key=True, related_name="+")
    # See `analytics.disclosure.totals`.
    counts = models.JSONField()


def _erase(jobs: models.QuerySet[Any]) -> None:
    jobs.filter(key=Sample.EXPLORATION).delete()
    jobs.update(row_counts=None)


@erased_at(Moment.EXPIRY, by=_erase)
class GroupEstimates(Job):
    """A final survey's results by group, as `StoredGroups`. Its `key` names their sample."""

    # How many rows the sample has, and how many of them lack each background answer.
    row_counts = models.JSONField(null=True, blank=True)
    # The check for people who always say no. See `analytics.results.always_no_check`.
    always_no = models.JSONField(null=True, blank=True)
