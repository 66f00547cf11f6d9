"""The public report's pages. What is spent stays spent, so a review comes before publishing."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.disclosure.entry import is_holding_out
from analytics.disclosure.ledger import DEFAULT_EPSILON, price_tables
from analytics.disclosure.public_tables import can_break_down
from analytics.reports.public import publishing
from analytics.reports.public.form import PublishForm
from surveys.admin.pages import get_user, render_page, show_faults_in, survey_page
from surveys.common.links import warn_of_link
from surveys.locks import change_survey
from surveys.models import Survey


@survey_page()
def publish_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    status = publishing.read_publication(survey)
    form = PublishForm(survey, status, request.POST if request.method == "POST" else None)
    if form.is_valid() and form.reviewing:
        with show_faults_in(form):
            if "confirm" in request.POST:
                return _publish(request, survey, form)
            return _review(request, survey, form)
    return render_page(
        request,
        survey,
        "admin/publish/page.html",
        "Public report",
        tab="Share",
        status=status,
        form=form,
        direct_questions=len(survey.get_questions().direct),
        lists=len(survey.get_questions().lists),
        overall_only=not all(map(can_break_down, survey.get_questions().private)),
        holding_out=is_holding_out(survey),
        report_warning=warn_of_link(status.url) if status.url else "",
    )


def _review(request: HttpRequest, survey: Survey, form: PublishForm) -> HttpResponse:
    specs, spending = form.cleaned_data["tables"], form.cleaned_data["spending"]
    price_tables(survey, specs, spending or DEFAULT_EPSILON)  # This refuses what publishing would.
    return render_page(
        request,
        survey,
        "admin/publish/review.html",
        "Public report",
        tab="Share",
        form=form,
        tables=list(map(form.describe, specs)),
        spending=spending,
        after=form.status.ledger.spent + spending,
    )


def _publish(request: HttpRequest, survey: Survey, form: PublishForm) -> HttpResponse:
    specs, each = form.cleaned_data["tables"], form.cleaned_data["table_epsilon"]
    with change_survey(survey):  # A second click or tab may have just paid for some of them.
        new = publishing.list_unpaid(survey, specs)
        spending = float(len(new) * each) or DEFAULT_EPSILON
        publishing.publish_report(survey, get_user(request), specs, spending)
    done = "updated" if form.status.url else "published"
    messages.success(request, f"The public report is {done}.")
    return redirect("survey:publish", survey.pk)


@survey_page()
def withdraw_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if request.method != "POST":
        return render_page(request, survey, "admin/publish/withdraw.html", "Withdraw", tab="Share")
    publishing.withdraw_report(survey, get_user(request))
    messages.success(request, "The public report is withdrawn.")
    return redirect("survey:publish", survey.pk)
