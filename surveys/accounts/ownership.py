"""Give a survey a new owner, and show administrators other people's surveys without any answer."""

from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import Http404

from surveys.accounts.audit import record
from surveys.accounts.colleagues import check_administrator
from surveys.accounts.sharing import name_survey, notify_team
from surveys.ballot_box.counting import RECEIVED
from surveys.errors import Refused
from surveys.locks import survey_transaction
from surveys.models import Role, Survey


def list_moving_together(survey: Survey) -> list[Survey]:
    """Return the survey with its owner's other waves and arms, which must stay together."""
    owned = Survey.objects.filter(owner=survey.owner_id)
    found = {survey.pk}
    while more := set(owned.filter(_next_to(found)).values_list("pk", flat=True)) - found:
        found |= more
    return list(owned.filter(pk__in=found).order_by("pk"))


def _next_to(ids: set[int]) -> Q:
    waves = Q(previous_wave__in=ids) | Q(next_wave__in=ids)
    return waves | Q(arm__experiment__arms__survey__in=ids)


def list_possible_owners(survey: Survey, user: User) -> QuerySet[User]:
    active = User.objects.filter(is_active=True).order_by("username")
    if not settings.PASSWORD_LOGIN:  # Nobody could log in to an account that was never linked.
        active = active.filter(identity__isnull=False)
    return active.exclude(pk__in=[survey.owner_id, user.pk])


def transfer_survey(
    survey: Survey, user: User, username: str, stay_as_editor: bool = False
) -> list[Survey]:
    """Return the surveys that moved. The caller checks that the user is owner or administrator."""
    expected = list_moving_together(survey)
    with survey_transaction(survey.pk, *(other.pk for other in expected)):
        if not Survey.objects.filter(pk=survey.pk).exists():
            raise Http404("This survey has been deleted.")
        moving = list_moving_together(survey)
        if survey not in moving or moving != expected:
            raise Refused("changed", "This survey's owner, waves or arms have just changed.")
        new_owner = _find_new_owner(survey, user, username)
        for each in moving:
            _move(each, user, new_owner, stay_as_editor)
        if user != survey.owner:
            what = "a survey" if len(moving) == 1 else f"{len(moving)} surveys"
            record(None, user, f"transferred {what}", f"from {survey.owner} to {new_owner}")
    survey.owner = new_owner
    return moving


def _find_new_owner(survey: Survey, user: User, username: str) -> User:
    if new_owner := list_possible_owners(survey, user).filter(username=username).first():
        return new_owner
    if username == survey.owner.username:
        fault = f"{username} already owns this survey."
    elif username == user.username:
        fault = "Nobody can transfer a survey to themselves."
    else:
        fault = "No active colleague who can log in has this name."
    raise ValidationError({"username": fault})


def _move(survey: Survey, user: User, new_owner: User, stay_as_editor: bool) -> None:
    old_owner, name = survey.owner, name_survey(survey)
    survey.owner = new_owner
    survey.save(update_fields=["owner"])
    survey.members.filter(user=new_owner).delete()
    # The old owner joins the team, if only to get the notice.
    former = survey.members.create(user=old_owner, role=Role.EDITOR)
    if user == old_owner:
        stays = ", and stayed as editor" if stay_as_editor else ""
        record(survey, user, "handed the survey over", f"to {new_owner}{stays}")
        notify_team(survey, user, f"{user} handed {name} over to {new_owner}.")
    else:
        route = f"from {old_owner} to {new_owner}"
        record(survey, user, "transferred the survey", f"{route}, as administrator")
        notify_team(survey, user, f"The administrator {user} transferred {name} {route}.")
    if not stay_as_editor:
        former.delete()


@dataclass(frozen=True)
class SurveyOutline:
    """A survey without its link, with which an administrator could read or answer it."""

    id: int
    title: str
    wave: int
    owner: str
    owner_active: bool
    state: str
    responses: int


def list_all_surveys(administrator: User, owner: str = "", search: str = "") -> QuerySet[Survey]:
    check_administrator(administrator, "see or change other people's surveys")
    surveys = Survey.objects.select_related("owner").annotate(received=RECEIVED)
    if owner:
        surveys = surveys.filter(owner__username=owner)
    return surveys.filter(Q(title__icontains=search) | Q(owner__username__icontains=search))


def get_any_survey(administrator: User, pk: int) -> Survey:
    if survey := list_all_surveys(administrator).filter(pk=pk).first():
        return survey
    raise Http404("There is no such survey.")


def outline_survey(survey: Survey) -> SurveyOutline:
    """Outline a survey that comes from `list_all_surveys`, which counts its responses."""
    return SurveyOutline(
        id=survey.pk,
        title=survey.title,
        wave=survey.wave,
        owner=survey.owner.username,
        owner_active=survey.owner.is_active,
        state=survey.state.value,
        responses=survey.received,  # type: ignore[attr-defined]
    )
