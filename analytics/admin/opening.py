"""Open a survey, after its checklist."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from analytics.planning.checklist import ChecklistItem, make_checklist
from surveys.admin.editor.policy_choice import PolicyForm
from surveys.admin.editor.side_pages import ask_before_opening
from surveys.admin.pages import get_user, redirect_home, render_page, survey_page
from surveys.authoring.editing import edit_survey
from surveys.authoring.lifecycle import check_ready, open_survey
from surveys.authoring.versions import check_version, read_version
from surveys.errors import Refused
from surveys.experiments.arms import Arms, list_editable_arms
from surveys.models import Arm, Role, State, Survey


@survey_page(Role.EDITOR)
def open_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if survey.state == State.DRAFT:
        arms = list_editable_arms(survey, get_user(request))
        if asking := _ask_for_policy(request, survey, arms):
            return asking
        if request.method != "POST":
            earlier_step = redirect_to_review(arms) or ask_before_opening(request, survey)
            return earlier_step or _show_checklist(request, survey, arms)
    if "expected_responses" in request.POST:
        expected = request.POST["expected_responses"] or None
        edit_survey(survey, get_user(request), {"expected_responses": expected})
    elif "after_close" in request.POST:
        edit_survey(survey, get_user(request), {"results": Survey.Results.AFTER_CLOSE})
        messages.success(request, "Results will appear once the survey has closed.")
    else:
        return _open(request, survey) if request.method == "POST" else redirect_home(survey)
    return redirect("survey:open", survey.pk)


def _ask_for_policy(request: HttpRequest, survey: Survey, arms: Arms) -> HttpResponse | None:
    """Ask what owners may see, since nobody should get rows of backgrounds by default."""
    drafts = [each for each in [arm.survey for arm in arms] or [survey] if each.needs_policy_choice]
    choosing = "choosing_policy" in request.POST
    if not drafts:  # A second click, or a second tab, must not go on to open the survey.
        return redirect("survey:open", survey.pk) if choosing else None
    form = PolicyForm(request.POST if choosing else None)
    if not form.is_valid():
        return render_page(request, survey, "admin/survey/choose_policy.html", "Open", form=form)
    for draft in drafts:
        form.save(draft, get_user(request))
    return redirect("survey:open", survey.pk)


def _show_checklist(request: HttpRequest, survey: Survey, arms: Arms) -> HttpResponse:
    check_ready(survey)
    checklist = make_checklist(survey)
    others = [_check_arm(arm, checklist) for arm in arms if arm.survey != survey]
    warned = sum(bool(other["warnings"]) for other in others)
    context = {
        "checklist": checklist,
        "warnings": sum(item.warning for item in checklist) + warned,
        "version": read_version(survey),
        "other_arms": others,
        "arms_version": arms.version,
    }
    return render_page(request, survey, "admin/survey/open.html", "Open", **context)


def _check_arm(arm: Arm, shown: list[ChecklistItem]) -> dict[str, object]:
    """Collect the warnings of another arm that opens too, except those already `shown`."""
    warnings = [item for item in make_checklist(arm.survey) if item.warning and item not in shown]
    return {"arm": arm, "warnings": warnings, "version": read_version(arm.survey)}


def _open(request: HttpRequest, survey: Survey) -> HttpResponse:
    """Open the survey, unless it or any other arm has changed since the checklist was read."""

    def check_arms(arms: Arms) -> None:
        if "version" in request.POST and request.POST.get("arms", "") != arms.version:
            raise Refused("stale", "The experiment's arms have changed since you read this.", 412)
        for arm in arms:
            check_version(arm.survey, request.POST.get(f"version-{arm.pk}"))

    wanted_live = survey.results == Survey.Results.LIVE
    try:
        open_survey(survey, get_user(request), request.POST.get("version"), check_arms)
    except Refused as refusal:
        if refusal.code != "stale":
            raise
        messages.error(request, f"{refusal} Check it before you open it.")
        return redirect("survey:open", survey.pk)
    survey.refresh_from_db()
    if wanted_live and not survey.shows_live_results:
        messages.warning(request, "Its results will appear only after closing.")
    if survey.access == Survey.Access.INVITATION and not survey.invited:
        messages.success(request, f"The survey is {survey.state}. Now invite people.")
        return redirect("survey:invitations", survey.pk)
    if survey.experiment_slug:
        messages.success(request, f"The experiment is {survey.state}. Share its link.")
        return redirect("survey:experiment", survey.pk)
    messages.success(request, f"The survey is {survey.state}. Share its link.")
    return redirect_home(survey)


def redirect_to_review(arms: Sequence[Arm]) -> HttpResponse | None:
    return next((redirect("survey:review", arm.pk) for arm in arms if arm.needs_review), None)
