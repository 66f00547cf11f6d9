"""Make, change and end experiments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils import timezone

from analytics.experiments.copies import copy_as_arm
from surveys.accounts.audit import record
from surveys.authoring.editing import check_edit, revises
from surveys.authoring.versions import check_version
from surveys.ballot_box.counting import count_received
from surveys.common.lists import join_words
from surveys.definition.mechanisms import DIRECT
from surveys.errors import Refused
from surveys.experiments.arms import SCHEDULE, Arms, check_comparable, read_arms, set_shared_fields
from surveys.experiments.checks import has_text_to_review
from surveys.locks import survey_transaction
from surveys.models import Arm, Experiment, State, Survey
from surveys.models.experiment import LETTERS, MAX_ARMS, MAX_WEIGHT, MIN_ARMS, Protection
from surveys.models.survey import MAX_EXPECTED_RESPONSES


@dataclass(frozen=True)
class WantedArm:
    """If `copy_with` names one of `COPIES`, the arm is a new copy of the survey."""

    survey: Survey
    weight: int = 1
    copy_with: str = ""


def compare_with_direct(survey: Survey, user: User) -> Experiment:
    return create_experiment(user, [WantedArm(survey), WantedArm(survey, copy_with=DIRECT.name)])


def create_experiment(user: User, wanted: Sequence[WantedArm]) -> Experiment:
    """Put the surveys behind one link. The caller has checked that the user may edit each."""
    with survey_transaction(*(each.survey.pk for each in wanted)):
        experiment = Experiment.objects.create()
        _set_arms(experiment, user, wanted, {})
    return experiment


def change_experiment(experiment: Experiment, user: User, wanted: Sequence[WantedArm]) -> None:
    """Replace the arms and their weights. A survey that is left out stays an ordinary draft."""
    surveys = [arm.pk for arm in read_arms(experiment)] + [each.survey.pk for each in wanted]
    with survey_transaction(*surveys):
        before = read_arms(experiment)
        if before.state != State.DRAFT:
            raise Refused("frozen", "The arms have been opened, so they and their weights stay.")
        experiment.arms.all().delete()
        _set_arms(experiment, user, wanted, {arm.pk: arm for arm in before})
        for arm in before:
            if not experiment.arms.filter(survey=arm.survey).exists():
                record(arm.survey, user, "left the experiment")


def end_experiment(experiment: Experiment, user: User) -> None:
    """Stop the link, and let each arm carry on as an ordinary survey."""
    with survey_transaction(*(arm.pk for arm in read_arms(experiment))):
        arms = read_arms(experiment)
        if not arms.can_end:
            raise Refused(
                "frozen", "Opening registered this experiment, so it stays. Close its arms instead."
            )
        for arm in arms:
            record(arm.survey, user, "ended the experiment")
        experiment.delete()


def _set_arms(
    experiment: Experiment, user: User, wanted: Sequence[WantedArm], before: dict[int, Arm]
) -> None:
    if not MIN_ARMS <= len(wanted) <= MAX_ARMS:
        raise ValidationError(f"An experiment has two to eight arms, not {len(wanted)}.")
    arms = Arms(
        _make_arm(Arm(experiment=experiment, letter=letter, weight=each.weight), each, user, before)
        for letter, each in zip(LETTERS, wanted, strict=False)
    )
    _check_joinable(arms, drafts_only=bool(before))
    check_comparable(arms)
    _align_schedules(arms, user)
    _share_audience(arms, user, [each.survey.pk for each in before.values() or wanted])
    Arm.objects.bulk_create(arms)
    experiment.had_responses = any(count_received(arm.survey) for arm in arms)
    experiment.save(update_fields=["had_responses"])
    total = sum(arm.weight for arm in arms)
    for arm in arms:
        action = "changed the experiment" if arm.pk in before else "joined an experiment"
        record(arm.survey, user, action, f"as arm {arm.letter}, weight {arm.weight} of {total}")


def _make_arm(arm: Arm, wanted: WantedArm, user: User, before: dict[int, Arm]) -> Arm:
    """Give the arm its survey, which is either the wanted one or a new copy of that."""
    if (survey := Survey.objects.filter(pk=wanted.survey.pk).first()) is None:
        raise Http404("This survey has been deleted.")
    if not 1 <= arm.weight <= MAX_WEIGHT:
        raise ValidationError(f"{arm}'s weight must be a whole number from 1 to {MAX_WEIGHT}.")
    arm.survey = copy_as_arm(survey, user, wanted.copy_with) if wanted.copy_with else survey
    arm.needs_review = survey.pk in before and before[survey.pk].needs_review
    if arm.protection != Protection.find(survey) and has_text_to_review(arm.survey):
        arm.needs_review = True
    return arm


def _check_joinable(arms: Sequence[Arm], drafts_only: bool) -> None:
    if len({arm.survey.pk for arm in arms}) < len(arms):
        raise ValidationError("A survey can be only one of the arms. Use a copy for the other.")
    for arm in arms:
        if Arm.objects.filter(survey=arm.survey).exists():
            detail = f"{arm}'s survey is already in an experiment. Use a copy of it."
            raise Refused("in_experiment", detail)
        # Otherwise an owner could be unable to close their own survey.
        if arm.survey.owner_id != arms[0].survey.owner_id:
            raise ValidationError(
                f"{arm} has another owner than arm A. The arms close together, so they need one "
                "owner. Copy a colleague's survey to make it your own."
            )
    states = {arm.survey.state for arm in arms}
    if len(states) > 1 or State.CLOSED in states or (drafts_only and states != {State.DRAFT}):
        found = join_words([f"arm {arm.letter} is {arm.survey.state}" for arm in arms])
        allowed = "all drafts" if drafts_only else "all drafts or all open"
        raise Refused("wrong_state", f"The arms must be {allowed}, but {found}.")


def _align_schedules(arms: Sequence[Arm], user: User) -> None:
    """Copy the other arms' times to an arm that has none. Past opening times may differ."""
    surveys, now = [arm.survey for arm in arms], timezone.now()
    waiting = any(each.state == State.DRAFT or (each.opens_at or now) > now for each in surveys)
    for name in SCHEDULE if waiting else ["closes_at"]:
        times = {getattr(arm.survey, name) for arm in arms} - {None}
        if len(times) > 1:
            which = "opening" if name == "opens_at" else "closing"
            raise ValidationError(
                f"The arms have different {which} times. They open and close together, so give "
                "them one time, or leave it empty in all but one."
            )
        for arm in arms if times else ():
            set_shared_fields(arm.survey, user, {name: min(times)})
    # Check that one arm's opening time does not follow another's closing time.
    arms[0].survey.clean()


def _share_audience(arms: Arms, user: User, sources: Sequence[int]) -> None:
    """Divide the responses that the `sources` expected among the arms, by their weights."""
    drafts = Survey.objects.filter(pk__in=sources, status=State.DRAFT)
    expected = list(drafts.values_list("expected_responses", flat=True))
    if not expected or None in expected:
        return
    total = min(sum(filter(None, expected)), MAX_EXPECTED_RESPONSES)
    for arm in arms:
        share = max(round(total * arm.chance), 1)
        set_shared_fields(arm.survey, user, {"expected_responses": share})


@revises
def confirm_review(
    survey: Survey, user: User, changes: Mapping[str, Any], version: str | None = None
) -> None:
    """Make any corrections, and record that the user has read the arm's text."""
    check_version(survey, version)
    edit = check_edit(survey, changes)
    with survey_transaction(survey.pk):
        edit.save(user)
        if Arm.objects.filter(survey=survey, needs_review=True).update(needs_review=False):
            record(survey, user, "reviewed the text", "of this arm")
