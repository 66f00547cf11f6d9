from dataclasses import dataclass
from typing import Self

from django.conf import settings
from django.db import models

from surveys.definition.mechanisms import DIRECT
from surveys.models.survey import Survey, make_slug

MIN_ARMS = 2
MAX_ARMS = 8
MAX_WEIGHT = 1000
LETTERS = "ABCDEFGH"


@dataclass(frozen=True)
class Protection:
    """How a survey protects the answers that an experiment compares.

    `name` is for programs: a design, a method, `list`, `direct` or `mixed`. `noun` states any
    chances that all of its questions share, and `short_noun` leaves them out.
    """

    name: str
    noun: str
    short_noun: str

    @classmethod
    def find(cls, survey: Survey) -> Self:
        used = [q.mechanism for q in survey.get_questions().hidden] or [DIRECT]
        if len({each.name for each in used}) > 1:
            return cls("mixed", "several methods", "several methods")
        first, alike = used[0], len({each.full_noun for each in used}) == 1
        return cls(first.name, first.full_noun if alike else first.noun, first.noun)


class Experiment(models.Model):
    """Two to eight surveys behind one link. Only its arms have a state."""

    # An experiment's link looks like a survey's, so no survey may take this slug.
    slug = models.CharField(max_length=50, unique=True, default=make_slug)
    created_at = models.DateTimeField(auto_now_add=True)
    # These two tell readers of the comparison what the random draw did not cover.
    had_responses = models.BooleanField(default=False)
    lost_arm = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]

    @property
    def url(self) -> str:
        return f"{settings.BASE_URL}/s/{self.slug}/"


class Arm(models.Model):
    """A survey's place in an experiment. People who may not see its title see its letter."""

    survey = models.OneToOneField(Survey, models.CASCADE, primary_key=True, related_name="arm")
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="arms")
    letter = models.CharField(max_length=1)
    weight = models.PositiveIntegerField(default=1)
    # Whether its text was written for another design, and may promise cover that this arm lacks.
    needs_review = models.BooleanField(default=False)
    # Its chance of being drawn depends on the other arms' weights, so `Arms` fills this in.
    chance: float

    class Meta:
        ordering = ["letter"]
        constraints = [
            models.UniqueConstraint(name="one_arm_a_letter", fields=["experiment", "letter"]),
            models.CheckConstraint(name="weight_positive", condition=models.Q(weight__gte=1)),
        ]

    def __str__(self) -> str:
        return f"Arm {self.letter}"

    @property
    def protection(self) -> Protection:
        return Protection.find(self.survey)

    @property
    def joined_after_opening(self) -> bool:
        """Whether it opened before its experiment existed, so that its registration omits that."""
        opened_at = self.survey.opened_at
        return opened_at is not None and opened_at < self.experiment.created_at
