from django.db import models
from django.utils import timezone


class Installation(models.Model):
    """The one row in which the processes that share a database learn of each other."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    key_fingerprint = models.CharField(max_length=16, blank=True)
    swept_at = models.DateTimeField(default=timezone.now)
    checked_at = models.DateTimeField(default=timezone.now)
    # Deleted surveys that may live on in SQLite's files, until a worker has scrubbed those.
    unscrubbed = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return "installation"
