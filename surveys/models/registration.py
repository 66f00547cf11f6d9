import hashlib

from django.db import models

from surveys.models.survey import Survey


class Registration(models.Model):
    """A survey's plan and definition as opening froze them: the file to deposit in a registry."""

    survey = models.OneToOneField(
        Survey, models.CASCADE, primary_key=True, related_name="registration"
    )
    registered_at = models.DateTimeField()
    # Stored as text, so that no later release can change a byte of it.
    document = models.TextField()

    def __str__(self) -> str:
        return self.sha256

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.document.encode()).hexdigest()
