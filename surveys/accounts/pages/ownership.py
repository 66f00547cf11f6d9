"""Pages for when people leave: owners hand a survey over, and administrators transfer or delete."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from surveys.accounts import ownership
from surveys.accounts.ownership import list_moving_together, list_possible_owners, transfer_survey
from surveys.accounts.pages.forms import ConfirmedForm
from surveys.accounts.pages.frame import render_account_page
from surveys.accounts.sharing import dismiss_notices
from surveys.admin.pages import get_user, render_page, survey_page
from surveys.authoring.editing import delete_as_administrator
from surveys.errors import Refused
from surveys.models import Role, Survey

SURVEYS_A_PAGE = 50


class NewOwnerField(forms.ChoiceField):
    def __init__(self, request: HttpRequest, survey: Survey) -> None:
        names = list_possible_owners(survey, get_user(request)).values_list("username", flat=True)
        super().__init__(
            label="New owner",
            choices=[("", "Choose a colleague"), *((name, name) for name in names)],
            error_messages={"invalid_choice": "Choose another active colleague, not yourself."},
        )


class HandOverForm(forms.Form):
    stay_as_editor = forms.BooleanField(
        label="Stay on the team as an editor", required=False, initial=True
    )

    def __init__(self, request: HttpRequest, survey: Survey) -> None:
        super().__init__(request.POST if request.method == "POST" else None, label_suffix="")
        self.fields["username"] = NewOwnerField(request, survey)


class TransferForm(ConfirmedForm):
    def __init__(self, request: HttpRequest, posted: bool, survey: Survey, **options: Any) -> None:
        super().__init__(request, posted, **options)
        self.fields["username"] = NewOwnerField(request, survey)


@survey_page(Role.OWNER)
def hand_over_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    form = HandOverForm(request, survey)
    if form.is_valid():
        moved = transfer_survey(survey, get_user(request), **form.cleaned_data)
        announce_transfer(request, moved)
        if form.cleaned_data["stay_as_editor"]:
            return redirect("survey:team", survey.pk)
        return redirect("admin:surveys_survey_changelist")
    others = [other for other in list_moving_together(survey) if other != survey]
    template = "admin/ownership/hand_over.html"
    return render_page(request, survey, template, "Hand over", form=form, others=others)


def announce_transfer(request: HttpRequest, moved: list[Survey]) -> None:
    what = "the survey" if len(moved) == 1 else f"all {len(moved)} surveys"
    messages.success(request, f"{moved[0].owner} now owns {what}.")


def all_surveys_page(request: HttpRequest) -> HttpResponse:
    owner, search = (request.GET.get(name, "").replace("\0", "") for name in ("owner", "search"))
    surveys = ownership.list_all_surveys(get_user(request), owner, search.strip())
    page = Paginator(surveys, SURVEYS_A_PAGE).get_page(request.GET.get("page"))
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
    transfer = TransferForm(request, request.method == "POST" and not deleting, survey)
    try:
        if deletion.is_valid():
            delete_as_administrator(survey, user)
            messages.success(request, "The survey is deleted, and its team is told.")
            return redirect("account:all_surveys")
        if transfer.is_valid():
            announce_transfer(request, transfer_survey(survey, user, **transfer.cleaned_data))
            return redirect("account:all_surveys")
    except Refused as refusal:
        (deletion if deleting else transfer).add_error(None, str(refusal))
    except ValidationError as error:
        transfer.add_error(None, error)
    return render_account_page(
        request,
        "manage_survey",
        "Transfer or delete",
        outline=ownership.outline_survey(survey),
        others=[other for other in list_moving_together(survey) if other != survey],
        transfer=transfer,
        deletion=deletion,
    )


def dismiss(request: HttpRequest, number: int) -> HttpResponse:
    if request.method == "POST":
        dismiss_notices(get_user(request), up_to=number)
    return redirect("admin:surveys_survey_changelist")
