from django.db import models

from surveys.models import Survey


class Holdout(models.Model):
    """A survey's responses in two halves, from closing until the owner ends the holdout."""

    survey = models.OneToOneField(Survey, models.CASCADE, primary_key=True, related_name="halves")
    ended = models.BooleanField(default=False)
    # Both in the format of `surveys.patterns`, and emptied at the end.
    exploration = models.BinaryField()
    held = models.BinaryField()

    def __str__(self) -> str:
        return "holdout"
