"""The records of how and when a survey was opened."""

import hashlib

from django.db import models

from surveys.models.survey import Survey


class Registration(models.Model):
    """A survey's plan and definition as opening froze them: the file to deposit in a registry."""

    survey = models.OneToOneField(
        Survey, models.CASCADE, primary_key=True, related_name="registration"
    )
    registered_at = models.DateTimeField()
    # The file is stored as text, so that its bytes and its digest can never change.
    document = models.TextField()

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.document.encode()).hexdigest()


class EarlierOpeningTime(models.Model):
    """The opening time that an opened survey had until it was changed."""

    survey = models.ForeignKey(Survey, models.CASCADE, related_name="earlier_opening_times")
    opens_at = models.DateTimeField(null=True)
    until = models.DateTimeField()

    class Meta:
        ordering = ["id"]
