"""The Team tab: who may see and change a survey, and what they did."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from surveys.accounts.access import has_role
from surveys.accounts.ownership import list_possible_owners
from surveys.accounts.pages.base import get_page
from surveys.accounts.sharing import list_team, share_survey, unshare_survey
from surveys.admin.pages import get_user, render_page, survey_page
from surveys.authoring.waves import list_visible_waves
from surveys.common.lists import join_words
from surveys.models import Role, Survey


class ShareForm(forms.Form):
    username = forms.CharField()
    role = forms.ChoiceField(choices=Role.choices[:2], required=False)


@survey_page(post=Role.OWNER)
def team_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if request.method == "POST":
        _change_team(request, survey)
        return redirect("survey:team", survey.pk)
    team = list_team(survey)
    others = User.objects.filter(is_active=True).exclude(username__in=[t.username for t in team])
    return render_page(
        request,
        survey,
        "admin/survey/team.html",
        "Team",
        team=team,
        others=others.order_by("username").values_list("username", flat=True),
        can_hand_over=list_possible_owners(survey, get_user(request)).exists(),
        single_sign_on=bool(settings.SINGLE_SIGN_ON),
        entries=get_page(request, survey.audit_entries.all()),
    )


def _change_team(request: HttpRequest, survey: Survey) -> None:
    form = ShareForm(request.POST)
    if not form.is_valid():
        messages.error(request, "Choose a colleague and a role.")
        return
    username, role = form.cleaned_data["username"], form.cleaned_data["role"]
    if role:
        share_survey(survey, get_user(request), username, role)
        messages.success(request, f"{username} now finds this survey in their list.")
    else:
        unshare_survey(survey, get_user(request), username)
        messages.success(request, f"{username} can no longer see this survey.")
    if role != Role.EDITOR:
        _warn_of_other_waves(request, survey, username, Role.EDITOR if role else Role.VIEWER)


def _warn_of_other_waves(request: HttpRequest, survey: Survey, username: str, lost: Role) -> None:
    colleague = User.objects.filter(username=username).first()
    waves = list_visible_waves(survey, get_user(request))
    kept = [f"wave {wave.wave}" for wave in waves if colleague and has_role(colleague, wave, lost)]
    if kept:
        verb = "see" if lost == Role.VIEWER else "edit"
        text = f"{username} can still {verb} {join_words(kept)}. Each wave has its own team."
        messages.warning(request, text)
