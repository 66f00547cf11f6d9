from django.db import models

from surveys.models import Survey

# More characters than this would push the findings off the report's first pages.
MAX_COMMENTARY = 2000


class Commentary(models.Model):
    """The owner's own words on a survey's report."""

    survey = models.OneToOneField(Survey, models.CASCADE, primary_key=True, related_name="+")
    text = models.TextField(blank=True, max_length=MAX_COMMENTARY)


class Publication(models.Model):
    """A survey's public report. Withdrawing empties the token and keeps the row."""

    survey = models.OneToOneField(
        Survey, models.CASCADE, primary_key=True, related_name="publication"
    )
    token = models.CharField(max_length=32, unique=True, null=True, blank=True)
    published_at = models.DateTimeField()


class NoisyTable(models.Model):
    """An entry in a survey's ledger. It is paid for when made, and goes only with the survey."""

    survey = models.ForeignKey(Survey, models.CASCADE, db_index=False, related_name="noisy_tables")
    # The `key` of a `TableSpec`, in `analytics.disclosure.public_tables`.
    key = models.CharField(max_length=100)
    # The table's ε in millionths, which add up without rounding.
    cost = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    in_report = models.BooleanField(default=True)
    # The one draw, and what the report shows of it. A worker writes both together, once.
    drawn = models.BooleanField(default=False, db_index=True)
    cells = models.JSONField(default=list, blank=True)
    rows = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(name="noisy_table_once", fields=["survey", "key"]),
            models.CheckConstraint(name="noisy_table_costs", condition=models.Q(cost__gte=1)),
        ]
