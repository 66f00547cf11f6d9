"""A survey's languages: how far each has come, and adding or removing one."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from surveys.admin.pages import get_user, render_page, survey_page
from surveys.common.languages import (
    BUILT_IN,
    list_named_languages,
    name_in_english,
    spell_tag,
)
from surveys.models import Survey
from surveys.translations.rows import list_progress
from surveys.translations.saving import add_language, remove_language
from surveys.validators import clean_tag


@survey_page()
def languages_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    typed, fault = request.POST.get("language", "").strip(), ""
    if "remove" in request.POST:
        remove_language(survey, get_user(request), tag := clean_tag(request.POST["remove"]))
        messages.success(request, f"Removed {name_in_english(tag)}.")
        return redirect("survey:languages", survey.pk)
    if request.method == "POST":
        try:
            add_language(survey, get_user(request), tag := _find_tag(typed))
            return redirect("survey:translation", survey.pk, tag)
        except ValidationError as error:
            fault = " ".join(error.messages)
    return render_page(
        request,
        survey,
        "admin/translations/languages.html",
        "Languages",
        progress=list_progress(survey),
        names=sorted(set(list_named_languages().values())),
        typed=typed,
        fault=fault,
    )


def _find_tag(typed: str) -> str:
    """Find a language by its name, or else by its tag. So "Ga" is Ga, though ga is Irish's tag."""
    names = [*list_named_languages().items(), *BUILT_IN.items()]
    named = (tag for tag, name in names if name.casefold() == typed.casefold())
    if tag := spell_tag(next(named, typed)):
        return tag
    raise ValidationError(
        f"No language is called “{typed[:40]}”. Choose its English name from the list, "
        "or type its BCP 47 tag, such as sw or pt-BR."
    )
