"""The Invitations tab: totals, downloads, and mailing a roster.

Between checking a roster and sending to it, only the browser holds the addresses.
"""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from surveys.admin.pages import announce_faults, get_user, render_page, survey_page
from surveys.common.downloads import send_file
from surveys.common.spreadsheets.writing import write_csv
from surveys.invitations.downloads import download_invitations
from surveys.invitations.issuing import check_batch
from surveys.invitations.mail import letters, mailings
from surveys.invitations.mail.letters import Letter
from surveys.invitations.rosters import (
    AddressSource,
    RosterReading,
    read_addresses,
    read_roster,
    validate_addresses,
)
from surveys.invitations.voiding import find_voiding_time
from surveys.models import Mailing, Role, State, Survey
from surveys.validators import validate_one_line


class DownloadForm(forms.Form):
    count = forms.IntegerField(label="How many people?", min_value=1)
    format = forms.ChoiceField(
        label="As",
        initial="xlsx",
        widget=forms.RadioSelect,
        choices=[
            ("xlsx", "An Excel sheet of links, for a mail merge"),
            ("csv", "The same as a CSV file"),
            ("slips", "Slips to print, each with a QR code and a short code"),
        ],
    )


@survey_page()
def invitations_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    form = DownloadForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        try:
            return download_invitations(survey, get_user(request), **form.cleaned_data)
        except ValidationError as error:
            form.add_error("count", error)
    progress = mailings.list_progress(survey)
    return render_page(
        request,
        survey,
        "admin/survey/invitations.html",
        "Invitations",
        form=form,
        mail_enabled=settings.MAIL_ENABLED,
        mailings=progress,
        waiting=mailings.list_waiting(survey),
        problem=next((mailing.problem for mailing in progress if mailing.problem), ""),
        failures=mailings.list_failures(survey),
        remindable=any(not mailing.voided for mailing in progress),
        voided_at=find_voiding_time(survey),
    )


@survey_page(Role.EDITOR)
def download_failures(request: HttpRequest, survey: Survey) -> HttpResponse:
    rows = [(row.address, row.reason) for row in mailings.list_failures(survey)]
    return send_file(write_csv([("email", "reason"), *rows]), f"{survey.slug}-failed.csv")


@survey_page(Role.EDITOR)
def download_waiting(request: HttpRequest, survey: Survey) -> HttpResponse:
    rows = [(row.address, row.reason) for row in mailings.list_waiting(survey)]
    return send_file(write_csv([("email", "reason"), *rows]), f"{survey.slug}-waiting.csv")


@survey_page(Role.EDITOR)
@require_POST
def retry(request: HttpRequest, survey: Survey) -> HttpResponse:
    mailings.retry_failures(survey, get_user(request))
    messages.success(request, "The failed addresses will be tried again.")
    return redirect("survey:invitations", survey.pk)


class LetterForm(forms.Form):
    subject = forms.CharField(
        max_length=letters.MAX_SUBJECT,
        validators=[validate_one_line],
        widget=forms.TextInput({"size": 60, "dir": "auto"}),
    )
    message = forms.CharField(
        label="Your message (optional)",
        help_text="Say who asks, why, and what you will do with the results. Plain text.",
        max_length=letters.MAX_MESSAGE,
        required=False,
        widget=forms.Textarea({"rows": 5, "dir": "auto"}),
    )


@survey_page(Role.EDITOR)
@require_POST
def check_roster(request: HttpRequest, survey: Survey) -> HttpResponse:
    mailings.check_mailing(survey)
    try:
        source = _read_source(request)
        reading = read_roster(survey, source, request.POST.get("column", ""))
    except ValidationError as error:
        context = {"fault": " ".join(error.messages), "pasted": request.POST.get("text", "")}
        return render_page(request, survey, "admin/survey/roster_refused.html", "Invite", **context)
    # A page cannot fill in a file input, so the form carries the file's other columns.
    several = len(source.columns) > 1
    kept = signing.dumps(vars(source), salt=__name__, compress=True) if several else ""
    return _show_roster(request, survey, reading, None, kept)


def _read_source(request: HttpRequest) -> AddressSource:
    if "kept" not in request.POST:
        file = next(iter(request.FILES.getlist("file")), None)
        return read_addresses(request.POST.get("text", ""), file)
    try:
        return AddressSource(**signing.loads(request.POST["kept"], salt=__name__))
    except signing.BadSignature:
        raise ValidationError("Choose the file again.") from None


@survey_page(Role.EDITOR)
@require_POST
def send_invitations(request: HttpRequest, survey: Survey) -> HttpResponse:
    addresses = request.POST.get("addresses", "").split()
    form = LetterForm(request.POST, label_suffix="")
    try:
        if form.is_valid():
            letter = Letter(**form.cleaned_data)
            mailings.mail_invitations(survey, get_user(request), addresses, letter)
            _confirm_sending(request, survey)
            return redirect("survey:invitations", survey.pk)
    except ValidationError:  # The page gives the cause, as it did for the file.
        pass
    return _show_roster(request, survey, validate_addresses(survey, enumerate(addresses, 1)), form)


@survey_page(Role.EDITOR)
def remind(request: HttpRequest, survey: Survey) -> HttpResponse:
    form = LetterForm(request.POST, label_suffix="") if request.method == "POST" else None
    with announce_faults(request):
        mailings.check_reminding(survey)
        if not (form and form.is_valid()):
            context = _describe_letter(survey, Mailing.Kind.REMINDER, form)
            return render_page(request, survey, "admin/survey/remind.html", "Remind", **context)
        mailings.mail_reminder(survey, get_user(request), Letter(**form.cleaned_data))
        _confirm_sending(request, survey)
    return redirect("survey:invitations", survey.pk)


def _confirm_sending(request: HttpRequest, survey: Survey) -> None:
    mailing = survey.mailings.latest("id")
    when = {State.SCHEDULED: "when the survey opens", State.PAUSED: "when the survey is resumed"}
    messages.success(
        request,
        f"{mailing.total:,} {mailing.kind}{pluralize(mailing.total)} will be sent "
        f"{when.get(survey.state, 'now')}. You can leave this page.",
    )


def _show_roster(
    request: HttpRequest,
    survey: Survey,
    reading: RosterReading,
    form: LetterForm | None,
    kept: str = "",
) -> HttpResponse:
    context = _describe_letter(survey, Mailing.Kind.INVITATION, form)
    context |= {"reading": reading, "kept": kept}
    try:
        check_batch(survey, len(reading.addresses))
    except ValidationError as error:
        context["obstacle"] = " ".join(error.messages)
    # The lists are joined here, since a template's loop would take seconds over a long one.
    context["addresses"] = "\n".join(reading.addresses)
    context["count"], context["left_out"] = len(reading.addresses), reading.left_out
    context["more_left_out"] = "\n".join(
        f"Row {row.row}: {row.text} ({row.reason})" for row in reading.left_out[100:]
    )
    return render_page(request, survey, "admin/survey/roster.html", "Check the list", **context)


def _describe_letter(survey: Survey, kind: str, form: LetterForm | None) -> dict[str, Any]:
    initial = {"subject": letters.suggest_subject(survey, kind)}
    return {
        "form": form or LetterForm(initial=initial, label_suffix=""),
        "sender": settings.DEFAULT_FROM_EMAIL,
        "sample": letters.write_body(survey, kind, "", letters.SAMPLE_TOKEN),
    }
