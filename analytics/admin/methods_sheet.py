from django import forms
from django.http import HttpRequest, HttpResponse

from analytics.planning.methods_sheet import (
    MAX_K,
    choose_k,
    render_sheet,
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
    sheet = write_methods(survey, k)
    if k and "download" in request.GET:
        return send_file(sheet, f"{survey.slug}-methods.md")
    has_epsilon = SurveyDesign(survey).has_epsilon or survey.epsilon_carried
    context = {"form": form, "sheet": render_sheet(sheet), "has_epsilon": has_epsilon}
    return render_page(request, survey, "admin/survey/methods.html", "Methods", **context)


@survey_page()
def impact_assessment_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    sheet, template = write_impact_assessment(survey), "admin/survey/impact_assessment.html"
    if "download" in request.GET:
        return send_file(sheet, f"{survey.slug}-impact-assessment.md")
    return render_page(request, survey, template, "Impact assessment", sheet=render_sheet(sheet))
