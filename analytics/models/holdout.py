from django.db import models

from analytics.models.jobs import Job
from surveys.models import Survey
from surveys.models.erasure import Moment, overwritten_at


@overwritten_at(Moment.EXPIRY)
class Holdout(models.Model):
    """A survey's responses in two halves, from closing until the owner ends the holdout."""

    survey = models.OneToOneField(Survey, models.CASCADE, primary_key=True, related_name="halves")
    ended_at = models.DateTimeField(null=True, blank=True)
    budget = models.PositiveSmallIntegerField()
    spent = models.PositiveSmallIntegerField(default=0)
    # Thresholdout's noisy threshold, which no page or route may show.
    threshold = models.FloatField(null=True, blank=True)
    # Both in the format of `surveys.ballot_box.patterns`, and emptied at the end.
    exploration = models.BinaryField()
    held = models.BinaryField()
    # Both in the format of `analytics.disclosure.totals`, and emptied with the rows.
    exploration_totals = models.JSONField(null=True, blank=True)
    held_totals = models.JSONField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="within_budget", condition=models.Q(spent__lte=models.F("budget"))
            )
        ]


class Check(Job):
    """One question put to a holdout, and its answer."""

    finding = models.JSONField()
