"""What binds a survey to the other arms of its experiment.

Somebody may have access to one arm alone, so messages name the others only by their letters.
A survey's lock covers all its arms (see `surveys.locks`).
"""

from collections.abc import Collection, Iterable, Sequence

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from surveys.accounts.access import has_role, list_surveys
from surveys.accounts.audit import record
from surveys.common.lists import join_first
from surveys.errors import Refused
from surveys.experiments.shared_questions import match_questions
from surveys.models import Arm, Experiment, Role, State, Survey
from surveys.models.experiment import LETTERS, MIN_ARMS

SCHEDULE = ("opens_at", "closes_at")
NO_INVITATIONS = (
    "An invitation is good for one survey only, while an experiment's link may lead to any arm."
)


class Arms(list[Arm]):
    """An experiment's arms, in the order of their letters. A survey outside one has none."""

    def __init__(self, arms: Iterable[Arm]) -> None:
        super().__init__(arms)
        for arm in self:
            arm.chance = arm.weight / sum(each.weight for each in self)

    @property
    def experiment(self) -> Experiment:
        return self[0].experiment

    @property
    def state(self) -> State:
        return self[0].survey.state

    @property
    def version(self) -> str:
        """A form carries this, to show whether somebody has changed the arms since it loaded."""
        return " ".join(f"{arm.pk}:{arm.weight}" for arm in self)

    @property
    def can_end(self) -> bool:
        """An experiment can end unless opening has registered it."""
        return all(arm.survey.state == State.DRAFT or arm.joined_after_opening for arm in self)

    def grant(self, user: User, role: Role) -> bool:
        """Tell whether the user has this role in every arm."""
        return all(has_role(user, arm.survey, role) for arm in self)


def list_arms(survey: Survey) -> Arms:
    """List the arms of the survey's experiment. Its own arm holds the very object `survey`."""
    rows = Arm.objects.filter(experiment__arms__survey=survey.pk)
    arms = Arms(rows.select_related("survey", "experiment"))
    for arm in arms:
        if arm.survey_id == survey.pk:
            arm.survey = survey
    return arms


def list_editable_arms(survey: Survey, user: User) -> Arms:
    """List the arms, or refuse an editor of only some, who must not move the others."""
    if not (arms := list_arms(survey)).grant(user, Role.EDITOR):
        raise Refused(
            "permission_denied",
            "This survey is an arm of an experiment, whose arms open, pause and close together. "
            "Only an editor of every arm can do that or change the schedule. Ask the owner.",
            403,
        )
    return arms


def list_joined_surveys(survey: Survey) -> list[Survey]:
    """List the surveys of all its experiment's arms, or the survey alone if it is in none."""
    return [arm.survey for arm in list_arms(survey)] or [survey]


def read_arms(experiment: Experiment) -> Arms:
    rows = Arm.objects.filter(experiment=experiment)
    if arms := Arms(rows.select_related("survey", "experiment")):
        return arms
    raise Http404("This experiment has ended.")


def list_experiments(user: User) -> QuerySet[Experiment]:
    """List the experiments in which the user may see every arm."""
    hidden = Arm.objects.exclude(survey__in=list_surveys(user))
    return Experiment.objects.exclude(pk__in=hidden.values("experiment"))


def get_experiment(user: User, role: Role, slug: str) -> Experiment:
    """Find an experiment. Anyone who cannot see every arm is told that it does not exist."""
    experiment = list_experiments(user).filter(slug=slug).first()
    if experiment is None:
        raise Http404("You have no such experiment. It takes access to every arm.")
    if not read_arms(experiment).grant(user, role):
        raise PermissionDenied("Only an editor of every arm can change an experiment.")
    return experiment


def list_shared_fields(survey: Survey, user: User) -> tuple[str, ...]:
    """List the fields that the user cannot change, since that would move somebody else's arm."""
    return () if list_arms(survey).grant(user, Role.EDITOR) else (*SCHEDULE, "time_zone")


def check_comparable(arms: Sequence[Arm]) -> None:
    """Raise `ValidationError` if the arms could not stand behind one link, or be compared."""
    for arm in arms:
        if arm.survey.access == Survey.Access.INVITATION:
            raise ValidationError(f"{arm} uses invitations. {NO_INVITATIONS}")
    shared, left_out = match_questions(arms)
    if any(len(question.asked) == len(arms) for question in shared):
        return
    keys = [[question.key for question in arm.survey.get_questions().outcomes] for arm in arms]
    if common := set(keys[0]).intersection(*keys[1:]):
        reasons = [text for text in left_out if any(repr(key) in text for key in common)]
        raise ValidationError(f"The arms have no question to compare. {' '.join(reasons[:3])}")
    listed = (
        f"{arm} has {join_first([repr(key) for key in own]) or 'none'}."
        for arm, own in zip(arms, keys, strict=True)
    )
    raise ValidationError(
        "The arms share no question key, so there is nothing to compare. Give a private or direct "
        f"question the same key in each. {' '.join(listed)}"
    )


def check_arm_changes(edited: Survey, changed: Collection[str]) -> None:
    if "access" in changed and Arm.objects.filter(survey=edited.pk).exists():
        raise ValidationError({"access": f"This is an arm of an experiment. {NO_INVITATIONS}"})


def share_schedule(survey: Survey, user: User, changed: Collection[str]) -> None:
    """Give the other arms the survey's new times, inside the edit that changed them."""
    if times := {name: getattr(survey, name) for name in SCHEDULE if name in changed}:
        for arm in list_editable_arms(survey, user):
            set_shared_fields(arm.survey, user, times)


def set_shared_fields(survey: Survey, user: User, values: dict[str, object]) -> None:
    """Write values that an arm gets from the other arms, and record them in its audit trail."""
    changed = [name for name, value in values.items() if getattr(survey, name) != value]
    if not changed:
        return
    if survey.opened_at and "opens_at" in changed:
        survey.earlier_opening_times.create(opens_at=survey.opens_at, until=timezone.now())
    Survey.objects.filter(pk=survey.pk).update(**values)
    survey.refresh_from_db(fields=changed)
    record(survey, user, "edited", f"{', '.join(changed)}, with the other arms")


def leave_experiment(survey: Survey, user: User) -> None:
    """Take out an arm that is being deleted. If only one is left, the experiment ends."""
    rest = [arm for arm in list_arms(survey) if arm.survey_id != survey.pk]
    if not rest:
        return
    experiment = rest[0].experiment
    if len(rest) < MIN_ARMS:
        record(rest[0].survey, user, "ended the experiment", "by deleting its other arm")
        experiment.delete()
        return
    Arm.objects.filter(survey=survey).delete()
    if survey.state != State.DRAFT:  # The letters stay as they were registered.
        Experiment.objects.filter(pk=experiment.pk).update(lost_arm=True)
    for letter, arm in zip(LETTERS, rest, strict=False):
        if survey.state == State.DRAFT:
            Arm.objects.filter(pk=arm.pk).update(letter=letter)
        record(arm.survey, user, "changed the experiment", "by deleting another arm")
