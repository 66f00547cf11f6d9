"""What binds a survey to the other arms of its experiment.

Somebody may have access to one arm alone, so messages name the others only by their letters.
A survey's lock covers all its arms (see `surveys.locks`).
"""

from collections.abc import Collection, Sequence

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


def list_arms(survey: Survey) -> list[Arm]:
    """The arms of the survey's experiment, if any. Its own arm holds the very object `survey`."""
    arms = Arm.objects.filter(experiment__arms__survey=survey.pk)
    found = list(arms.select_related("survey", "experiment"))
    for arm in found:
        if arm.survey_id == survey.pk:
            arm.survey = survey
    return found


def read_arms(experiment: Experiment) -> list[Arm]:
    if arms := list(Arm.objects.filter(experiment=experiment).select_related("survey")):
        return arms
    raise Http404("This experiment has ended.")


def list_chances(arms: Sequence[Arm]) -> list[float]:
    total = sum(arm.weight for arm in arms)
    return [arm.weight / total for arm in arms]


def joined_after_opening(arm: Arm) -> bool:
    """Such an arm was registered before its experiment existed, so the record omits it."""
    return arm.survey.opened_at is not None and arm.survey.opened_at < arm.experiment.created_at


def has_role_in_all(user: User, arms: Sequence[Arm], role: Role) -> bool:
    return all(has_role(user, arm.survey, role) for arm in arms)


def list_experiments(user: User) -> QuerySet[Experiment]:
    """The experiments in which the user may see every arm."""
    hidden = Arm.objects.exclude(survey__in=list_surveys(user))
    return Experiment.objects.exclude(pk__in=hidden.values("experiment"))


def get_experiment(user: User, role: Role, **lookup: object) -> Experiment:
    """Anyone who cannot see every arm is told that the experiment does not exist."""
    experiment = list_experiments(user).filter(**lookup).first()
    if experiment is None:
        raise Http404("You have no such experiment. It takes access to every arm.")
    if not has_role_in_all(user, read_arms(experiment), role):
        raise PermissionDenied("Only an editor of every arm can change an experiment.")
    return experiment


def check_edits_all(user: User, arms: Sequence[Arm]) -> None:
    """An editor of one arm must not open or close a survey that is not shared with them."""
    if not has_role_in_all(user, arms, Role.EDITOR):
        raise Refused(
            "permission_denied",
            "This survey is an arm of an experiment, whose arms open, pause and close together. "
            "Only an editor of every arm can do that or change the schedule. Ask the owner.",
            403,
        )


def list_shared_fields(survey: Survey, user: User) -> tuple[str, ...]:
    """The fields that the user cannot change, since they would move an arm that is not theirs."""
    return () if has_role_in_all(user, list_arms(survey), Role.EDITOR) else (*SCHEDULE, "time_zone")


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
    times = [name for name in SCHEDULE if name in changed]
    if times and (arms := list_arms(survey)):
        check_edits_all(user, arms)
        for arm in arms:
            set_shared_fields(arm.survey, user, {name: getattr(survey, name) for name in times})


def set_shared_fields(survey: Survey, user: User, values: dict[str, object]) -> None:
    changed = [name for name, value in values.items() if getattr(survey, name) != value]
    if not changed:
        return
    if survey.opened_at and "opens_at" in changed:
        survey.earlier_opening_times.create(opens_at=survey.opens_at, until=timezone.now())
    Survey.objects.filter(pk=survey.pk).update(**values)
    survey.refresh_from_db(fields=changed)
    record(survey, user, "edited", f"{', '.join(changed)}, with the other arms")


def find_epsilon_spent(survey: Survey) -> float:
    """The ε that a next wave carries. Nobody knows who drew which arm, so the costliest counts."""
    surveys = [arm.survey for arm in list_arms(survey)] or [survey]
    return max(each.epsilon_over_waves for each in surveys)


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


def sign_arms(arms: Sequence[Arm]) -> str:
    """A form carries this value, to show whether somebody has changed the arms since it loaded."""
    return " ".join(f"{arm.pk}:{arm.weight}" for arm in arms)
