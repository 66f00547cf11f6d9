from django import forms
from django.http import HttpRequest, HttpResponse

from analytics.planning.methods_sheet import (
    MAX_K,
    choose_k,
    render_impact_assessment,
    render_methods,
    write_impact_assessment,
    write_methods,
)
from analytics.planning.survey_design import SurveyDesign
from surveys.admin.pages import render_page, survey_page
from surveys.common.downloads import send_file
from surveys.models import Survey


class GroupForm(forms.Form):
    k = forms.IntegerField(label="Give ε for a group of", min_value=2, max_value=MAX_K)


@survey_page()
def methods_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    form = GroupForm({"k": request.GET.get("k", choose_k(survey))}, label_suffix="")
    k = form.cleaned_data["k"] if form.is_valid() else None
    if k and "download" in request.GET:
        return send_file(write_methods(survey, k), f"{survey.slug}-methods.md")
    context = {
        "form": form,
        "sheet": render_methods(survey, k),
        "has_epsilon": SurveyDesign(survey).has_epsilon or survey.epsilon_carried,
    }
    return render_page(request, survey, "admin/survey/methods.html", "Methods", **context)


@survey_page()
def impact_assessment_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if "download" in request.GET:
        return send_file(write_impact_assessment(survey), f"{survey.slug}-impact-assessment.md")
    template, sheet = "admin/survey/impact_assessment.html", render_impact_assessment(survey)
    return render_page(request, survey, template, "Impact assessment", sheet=sheet)
