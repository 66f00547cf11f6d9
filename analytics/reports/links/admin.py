"""The Share tab: which report to use, and the links to the internal one."""

import re
from collections.abc import Sequence

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from analytics.reports.links import managing as links
from analytics.reports.links.managing import WHOLE_REPORT, Target, write_sheet
from analytics.reports.public.publishing import read_publication
from analytics.results.groups import are_groups_ready
from surveys.admin.pages import get_user, render_page, survey_page
from surveys.common.downloads import send_file
from surveys.common.links import warn_of_link
from surveys.errors import Refused
from surveys.models import Role, Survey


class LinkForm(forms.Form):
    """Nothing is chosen at first, so that Enter cannot open the whole report by mistake."""

    target = forms.ChoiceField(label="Make a link to")

    def __init__(self, request: HttpRequest, survey: Survey, targets: Sequence[Target]) -> None:
        super().__init__(request.POST if request.method == "POST" else None, label_suffix="")
        self.targets = {"whole": [WHOLE_REPORT]}
        choices: list[tuple[str, object]] = [("", "Choose…"), ("whole", "The whole report")]
        for question in survey.get_questions().grouping:
            if groups := [target for target in targets if target.by == question.key]:
                every = f"{question.key}:"
                each = {every + target.group: [target] for target in groups}
                self.targets |= {every: groups, **each}
                options = [(value, target.group) for value, [target] in each.items()]
                choices.append((question.text, [(every, "Each group, one link each"), *options]))
        self.fields["target"].choices = choices  # type: ignore[attr-defined]


@survey_page(post=Role.OWNER)
def share_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    form, reason = None, ""
    try:
        links.check_shareable(survey)
        if are_groups_ready(survey):
            form = LinkForm(request, survey, links.list_targets(survey))
    except Refused as refusal:
        reason = "" if refusal.code == "not_final" else str(refusal)
    if form and form.is_valid():
        return _make(request, survey, form.targets[form.cleaned_data["target"]])
    texts = {question.key: question.text for question in survey.get_questions().grouping}
    return render_page(
        request,
        survey,
        "admin/share.html",
        "Share",
        form=form,
        reason=reason,
        links=[(link, texts.get(link.by)) for link in links.list_links(survey)],
        has_sheet=links.list_links(survey).exclude(by="").exists(),
        local_warning=warn_of_link(survey.url),
        public=read_publication(survey).url,
    )


def _make(request: HttpRequest, survey: Survey, targets: Sequence[Target]) -> HttpResponse:
    if count := sum(new for _, new in links.make_links(survey, get_user(request), targets)):
        messages.success(request, f"Made {count:,} link{pluralize(count)}.")
    else:
        messages.info(request, "That already has a link, which is listed below.")
    return redirect("survey:share", survey.pk)


@survey_page(Role.OWNER)
@require_POST
def end(request: HttpRequest, survey: Survey) -> HttpResponse:
    if re.fullmatch("all|[0-9]{1,18}", chosen := request.POST.get("link", "")):
        number = None if chosen == "all" else int(chosen)
        if count := links.end_links(survey, get_user(request), number):
            messages.success(request, f"Ended {count:,} link{pluralize(count)}.")
        else:
            messages.info(request, "That link had already been ended.")
    return redirect("survey:share", survey.pk)


@survey_page(Role.OWNER)
def download_sheet(request: HttpRequest, survey: Survey, suffix: str) -> HttpResponse:
    sheet = write_sheet(survey, get_user(request), suffix)
    return send_file(sheet, f"{survey.slug}-links.{suffix}")
