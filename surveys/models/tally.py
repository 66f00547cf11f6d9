"""Only `surveys.ballot_box` and `analytics.disclosure` may import this."""

from django.db import models

from surveys.models.erasure import Moment, overwritten_at
from surveys.models.survey import Survey


# An earlier tally, set against the final one, would show the reports of those who came late.
@overwritten_at(Moment.CLOSING)
class Tally(models.Model):
    """All counted responses of a survey, as one value that is replaced whole."""

    survey = models.OneToOneField(Survey, models.CASCADE, primary_key=True, related_name="tally")
    counted = models.PositiveBigIntegerField(default=0)
    # Each private question's live counts, until closing. See `surveys.ballot_box.live_counts`.
    releases = models.JSONField(default=dict)
    # This is set at closing for group totals only, or else when the retention period ends.
    patterns_deleted = models.BooleanField(default=False)
    # See `surveys.ballot_box.patterns`. This comes last, so that SQLite need not cross it.
    patterns = models.BinaryField()
