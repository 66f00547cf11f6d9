"""The work that users ask of a worker: any job, an analysis and a rehearsal."""

from django.db import models

from surveys.models import Survey


class JobState(models.TextChoices):
    PENDING = "pending"
    DONE = "done"
    FAILED = "failed"


class Job(models.Model):
    """Something that a user has asked a worker to compute. See `analytics.jobs`."""

    survey = models.ForeignKey(Survey, models.CASCADE, db_index=False, related_name="+")
    # A digest of what was asked, so that asking again finds the same job.
    key = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)
    state = models.CharField(
        max_length=10, choices=JobState, default=JobState.PENDING, db_index=True
    )
    attempts = models.PositiveSmallIntegerField(default=0)
    started_at = models.DateTimeField(null=True, blank=True)
    error = models.TextField(blank=True)
    result = models.JSONField(null=True, blank=True)

    class Meta:
        abstract = True
        ordering = ["id"]
        constraints = [models.UniqueConstraint(name="%(class)s_once", fields=["survey", "key"])]


HEADLINE_DUE = models.Q(state="done", headline="")


class Sample(models.TextChoices):
    EVERYONE = "everyone"
    EXPLORATION = "exploration", "Exploration half"


class Analysis(Job):
    spec = models.JSONField()
    planned = models.BooleanField(default=False)
    hypothesis = models.TextField(blank=True)
    sample = models.CharField(max_length=20, choices=Sample)
    # The ids of the waves that it compares. A reader needs access to each.
    waves = models.JSONField(default=list, blank=True)
    # The first sentence of its summary, so that a list of analyses need not read their results.
    headline = models.TextField(blank=True)

    class Meta(Job.Meta):
        indexes = [
            models.Index(name="headline_due", fields=["state", "survey"], condition=HEADLINE_DUE)
        ]


class Family(models.Model):
    """All planned, or all exploratory, tests ever run on a survey. It outlives their analyses."""

    survey = models.ForeignKey(Survey, models.CASCADE, db_index=False, related_name="+")
    planned = models.BooleanField()
    # Both are keyed by a digest of what a test asks, so a test that is run twice counts once.
    p_values = models.JSONField(default=dict)
    adjusted = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(name="family_once", fields=["survey", "planned"])]


class Rehearsal(Job):
    """A job that simulates a draft. It holds nothing about real people, so it can be deleted."""

    # The survey's settings as they were rehearsed, and what the owner expected of it.
    draft = models.JSONField()
    scenario = models.JSONField()
    # These two are updated each time that the same rehearsal is asked for again.
    asked_at = models.DateTimeField()
    expected_responses = models.PositiveIntegerField(null=True, blank=True)
