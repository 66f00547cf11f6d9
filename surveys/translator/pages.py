"""The list of a survey's languages, and the page on which one of them is translated."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse

from surveys.admin.pages import get_user, render_page, survey_page
from surveys.authoring.editing import revises
from surveys.common.languages import BUILT_IN, list_named_languages, name_in_english, spell_tag
from surveys.errors import Refused
from surveys.models import Survey
from surveys.translations.choosing import make_language
from surveys.translations.rules import tidy_text
from surveys.translations.texts import Translation
from surveys.translator.rows import (
    FaultyTexts,
    TranslationRow,
    add_language,
    check_translation,
    list_progress,
    list_rows,
    list_used_rows,
    remove_language,
)
from surveys.translator.sheets import download_sheet, upload_sheet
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


# Each row sends up to three fields, and a request may hold 4,000.
ROWS_A_PAGE = 1000


@dataclass(frozen=True)
class FormRow:
    row: TranslationRow
    value: str
    fault: str
    confirmed: bool

    @property
    def loaded(self) -> str:
        """Digests of the row as it was loaded. The form sends them back, to show what was typed."""
        return f"{_digest(self.row.value)} {_digest(self.row.text.original)}"


def _digest(text: str) -> str:
    return hashlib.sha256(tidy_text(text, multiline=True).encode()).hexdigest()[:8]


@survey_page()
def translation_page(request: HttpRequest, survey: Survey, tag: str) -> HttpResponse:
    tag, typed = clean_tag(tag), _read_typed(request.POST)
    faults: dict[str, str] = {}
    refusals: list[str] = []
    if request.method == "POST":
        try:
            return (_upload if "upload" in request.POST else _save)(survey, request, tag)
        except FaultyTexts as error:
            faults = dict(error.faults)
        except (Refused, ValidationError) as error:
            refusals = error.messages
        survey.refresh_from_db()
    page = Paginator(list_used_rows(survey, tag), ROWS_A_PAGE).get_page(request.GET.get("page"))
    confirmed = request.POST.getlist("confirmed")
    rows = [
        FormRow(row, typed.get(key, row.value), faults.pop(key, ""), key in confirmed)
        for row in page
        for key in [row.text.key]
    ]
    refusals += [f"“{typed.get(key, key)}”: {fault}" for key, fault in faults.items()]
    language = make_language(survey, tag)
    return render_page(
        request,
        survey,
        "admin/translations/side_by_side.html",
        language.english_name,
        language=language,
        own=make_language(survey, survey.language),
        added=tag in survey.translations or tag == survey.language,
        progress=list_progress(survey, language)[0],
        page=page,
        texts=[each for each in rows if each.row.text.is_owners],
        sentences=[each for each in rows if not each.row.text.is_owners],
        faulty=[each for each in rows if each.fault],
        refusals=refusals,
    )


def _read_typed(form: QueryDict) -> dict[str, str]:
    """Read, by key, the texts that the user has changed since the page loaded."""
    sent = {
        name.removeprefix("text."): str(form[name]) for name in form if name.startswith("text.")
    }
    return {
        key: value
        for key, value in sent.items()
        if not form.get(f"loaded.{key}", "").startswith(_digest(value))
    }


@revises
def _save(survey: Survey, request: HttpRequest, tag: str) -> HttpResponse:
    typed, confirmed = _read_typed(request.POST), request.POST.getlist("confirmed")
    _check_unchanged(list_rows(Translation(survey, tag)), request.POST, typed, confirmed)
    edit, count = check_translation(survey, tag, typed, dict.fromkeys(confirmed, ""))
    edit.save(get_user(request))
    if "preview" in request.POST:
        return redirect(f"{reverse('survey:preview', args=[survey.pk])}?lang={tag}")
    messages.success(
        request, f"Saved {count:,} translation{pluralize(count)}." if count else "Saved."
    )
    return redirect(request.get_full_path())


def _check_unchanged(
    rows: dict[str, TranslationRow],
    form: QueryDict,
    typed: dict[str, str],
    confirmed: Sequence[str],
) -> None:
    """Refuse rows that have changed since the page loaded. Other rows may have changed freely."""
    faults = {}
    for key in (*typed, *confirmed):
        value, _, original = form.get(f"loaded.{key}", "").partition(" ")
        if (row := rows.get(key)) is None:
            faults[key] = "the survey no longer has a row for this text."
        elif original != _digest(row.text.original):
            faults[key] = "the original changed after you loaded this page. Check, and save again."
        elif _digest(row.value) not in (value, _digest(typed.get(key, ""))):
            faults[key] = f"it has since been saved as “{row.value}”. Saving again replaces that."
    if faults:
        raise FaultyTexts(faults)


def _upload(survey: Survey, request: HttpRequest, tag: str) -> HttpResponse:
    if not (files := request.FILES.getlist("file")):
        raise ValidationError("Choose the translated spreadsheet first.")
    report = upload_sheet(survey, get_user(request), tag, files[0])
    count = report.changed
    messages.success(request, f"Saved {count:,} new or changed translation{pluralize(count)}.")
    for note in report.notes:
        messages.warning(request, note)
    return redirect(request.get_full_path())


@survey_page()
def download(request: HttpRequest, survey: Survey, tag: str, suffix: str) -> HttpResponse:
    return download_sheet(survey, clean_tag(tag), suffix)
