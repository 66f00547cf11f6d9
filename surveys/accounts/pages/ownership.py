"""Pages for when people leave: owners hand a survey over, and administrators transfer or delete."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from surveys.accounts import ownership
from surveys.accounts.pages.base import AccountForm, ConfirmedForm, get_page, render_account_page
from surveys.accounts.sharing import dismiss_notices
from surveys.admin.pages import get_user, render_page, show_faults_in, survey_page
from surveys.authoring.editing import delete_as_administrator
from surveys.models import Role, Survey


class HandOverForm(AccountForm):
    stay_as_editor = forms.BooleanField(
        label="Stay on the team as an editor", required=False, initial=True
    )


def _ask_for_new_owner(form: AccountForm, survey: Survey) -> None:
    owners = ownership.list_possible_owners(survey, get_user(form.request))
    form.fields["username"] = forms.ChoiceField(
        label="New owner",
        choices=[("", "Choose a colleague"), *((user.username, user.username) for user in owners)],
        error_messages={"invalid_choice": "Choose another active colleague, not yourself."},
    )


@survey_page(Role.OWNER)
def hand_over_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    form = HandOverForm(request)
    _ask_for_new_owner(form, survey)
    if form.is_valid():
        moved = ownership.transfer_survey(survey, get_user(request), **form.cleaned_data)
        _announce_transfer(request, moved)
        if form.cleaned_data["stay_as_editor"]:
            return redirect("survey:team", survey.pk)
        return redirect("admin:surveys_survey_changelist")
    others = [other for other in ownership.list_moving_together(survey) if other != survey]
    template = "admin/ownership/hand_over.html"
    return render_page(request, survey, template, "Hand over", form=form, others=others)


def _announce_transfer(request: HttpRequest, moved: list[Survey]) -> None:
    what = "the survey" if len(moved) == 1 else f"all {len(moved)} surveys"
    messages.success(request, f"{moved[0].owner} now owns {what}.")


def all_surveys_page(request: HttpRequest) -> HttpResponse:
    owner, search = (request.GET.get(name, "").replace("\0", "") for name in ("owner", "search"))
    surveys = ownership.list_all_surveys(get_user(request), owner, search.strip())
    page = get_page(request, surveys)
    return render_account_page(
        request,
        "all_surveys",
        "All surveys",
        page=page,
        outlines=[ownership.outline_survey(survey) for survey in page],
        owner=owner,
        search=search,
    )


def manage_survey_page(request: HttpRequest, pk: int) -> HttpResponse:
    survey = ownership.get_any_survey(user := get_user(request), pk)
    deleting = "delete" in request.POST
    deletion = ConfirmedForm(request, deleting, auto_id="delete_%s")
    transfer = ConfirmedForm(request, not deleting)
    _ask_for_new_owner(transfer, survey)
    with show_faults_in(deletion if deleting else transfer):
        if deletion.is_valid():
            delete_as_administrator(survey, user)
            messages.success(request, "The survey is deleted, and its team is told.")
            return redirect("account:all_surveys")
        if transfer.is_valid():
            moved = ownership.transfer_survey(survey, user, **transfer.cleaned_data)
            _announce_transfer(request, moved)
            return redirect("account:all_surveys")
    return render_account_page(
        request,
        "manage_survey",
        "Transfer or delete",
        outline=ownership.outline_survey(survey),
        others=[other for other in ownership.list_moving_together(survey) if other != survey],
        transfer=transfer,
        deletion=deletion,
    )


def dismiss(request: HttpRequest, number: int) -> HttpResponse:
    if request.method == "POST":
        dismiss_notices(get_user(request), up_to=number)
    return redirect("admin:surveys_survey_changelist")
