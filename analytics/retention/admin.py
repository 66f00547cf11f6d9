"""The page that shows a retention period, and asks for confirmation before it shortens one."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.retention.periods import check_period, describe_deletion, shorten_retention
from surveys.admin.pages import get_user, redirect_home, render_page, show_faults_in, survey_page
from surveys.models import Role, State, Survey
from surveys.models.survey import LONGEST_RETENTION_DAYS


class RetentionForm(forms.Form):
    days = forms.IntegerField(
        label="Days to keep the responses after closing",
        min_value=0,
        max_value=LONGEST_RETENTION_DAYS,
    )


@survey_page(post=Role.OWNER)
def retention_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if survey.state == State.DRAFT:
        messages.info(request, "A draft's period is set here, under Retention and privacy notice.")
        return redirect_home(survey)
    # The review changes nothing, so it is a GET, which Back and reloading can repeat.
    data = request.POST if request.method == "POST" else request.GET
    form = RetentionForm(data if "days" in data else None, label_suffix="")
    if form.is_valid():
        days = form.cleaned_data["days"]
        with show_faults_in(form, "days"):
            check_period(survey, days)
            if request.method == "POST":
                shorten_retention(survey, get_user(request), days, confirmed=True)
                messages.success(request, "The retention period is set.")
            if days == survey.retention_days:
                return redirect("survey:retention", survey.pk)
            context = {"days": days, "outcome": describe_deletion(survey, days)}
            return render_page(
                request, survey, "admin/retention/confirm.html", "Retention", **context
            )
    days = survey.retention_days
    plan = "" if days is None else describe_deletion(survey, days)
    return render_page(
        request, survey, "admin/retention/page.html", "Retention", form=form, plan=plan
    )
