"""Paste or import questions, into a new survey or a draft."""

from dataclasses import asdict, dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.defaultfilters import pluralize

from surveys.admin.editor.import_decisions import (
    KindsForm,
    VisibilityForm,
    XlsFormDecisions,
    digest,
)
from surveys.admin.pages import get_user, redirect_home, render_admin, render_page, survey_page
from surveys.authoring.importing.imports import Preview, preview_import, read_source, save_import
from surveys.authoring.importing.policy_conflicts import PolicyConflict
from surveys.authoring.importing.sheets import EXAMPLES, write_questions
from surveys.authoring.importing.source import Source
from surveys.authoring.importing.xlsform.file import FormFile
from surveys.authoring.scales import is_answered, list_doubts
from surveys.common.downloads import send_file
from surveys.errors import Refused
from surveys.models import Role, State, Survey
from surveys.validators import validate_one_line

_SALT = "kept file"
TEMPLATE = "admin/import.html"
EXAMPLE = "Have you ever cheated in an exam?\nYour year | First | Second | Third"


class ImportForm(forms.Form):
    title = forms.CharField(required=False, max_length=200, validators=[validate_one_line])
    text = forms.CharField(
        label="Paste questions, one a line",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 7, "placeholder": EXAMPLE, "dir": "auto"}),
        help_text="Each line becomes a private yes/no question. For other answers, add the "
        "choices after bars, as in: Your year | First | Second | Third",
    )
    file = forms.FileField(
        label="Or choose a file",
        required=False,
        help_text="A spreadsheet (XLSX or CSV) with a column named “question”, an XLSForm, or a "
        "JSON definition from Twocoin.",
    )


@dataclass(frozen=True)
class KeptFile:
    """What was read from a file. The form carries it, since no page can fill in a file input."""

    name: str
    source: Source | FormFile

    def sign(self) -> str:
        kept = [self.name, isinstance(self.source, FormFile), asdict(self.source)]
        return signing.dumps(kept, salt=_SALT, compress=True)


def import_survey_page(request: HttpRequest) -> HttpResponse:
    if "example" in request.GET:
        return send_file(write_questions(EXAMPLES, "xlsx"), "questions.xlsx")
    return _import(request, None)


@survey_page(Role.EDITOR)
def import_questions_page(request: HttpRequest, survey: Survey) -> HttpResponse:
    if request.method != "POST":  # What has been typed comes back with the refusal.
        _check_draft(survey)
    return _import(request, survey)


def _check_draft(survey: Survey | None) -> None:
    if survey and survey.state != State.DRAFT:
        raise Refused("frozen", "Opening froze the questions. Copy the survey and change the copy.")


def _import(request: HttpRequest, draft: Survey | None) -> HttpResponse:
    form = ImportForm(request.POST or None, request.FILES or None, label_suffix="")
    if draft:
        del form.fields["title"]
    context: dict[str, Any] = {"form": form, "kept": _find_kept_file(request)}
    if form.is_valid():
        try:
            _check_draft(draft)
            source, context["kept"] = _read_source(form, context["kept"])
            title = form.cleaned_data.get("title", "")
            if preview := _ask_and_preview(source, draft, title, request.POST, context):
                context |= _review(preview, request.POST)
                if context["accepted"]:
                    return _save(request, preview.definition, draft)
        except (ValidationError, Refused) as error:
            context |= {"faults": _list_faults(error), "preview": None}
    if draft:
        return render_page(request, draft, TEMPLATE, "Import", **context)
    return render_admin(request, TEMPLATE, {"title": "Paste or import", **context})


def _ask_and_preview(
    read: Source | FormFile,
    draft: Survey | None,
    title: str,
    posted: QueryDict,
    context: dict[str, Any],
) -> Preview | None:
    """Put what the owner is asked into `context`, where `waiting` names what is still open."""
    source = read if isinstance(read, Source) else None
    if isinstance(read, FormFile):
        context["xlsform"] = decisions = XlsFormDecisions(read, draft, posted)
        context["waiting"], source = "xlsform", decisions.convert()
    if source is None:
        return None
    context["kinds"] = kinds = KindsForm(source, posted)
    source = source.decide(kinds.list_kinds())
    doubts = list_doubts(source.questions.values())
    context["doubts"] = [(doubt, posted.get(doubt.name)) for doubt in doubts]
    context["undecided"] = len(source.undecided)
    doubting = not all(is_answered(doubt, posted) for doubt in doubts)
    context["waiting"] = "kinds" if source.undecided else "doubts" if doubting else ""
    if context["waiting"]:
        return None
    source = source.settle_doubts(posted)
    try:
        return preview_import(source, draft, title)
    except PolicyConflict as conflict:
        context["visibility"] = form = VisibilityForm(conflict, draft, posted)
    if visibility := form.read():
        return preview_import(source, draft, title, visibility)
    context["waiting"] = "visibility"
    return None


def _review(preview: Preview, posted: QueryDict) -> dict[str, Any]:
    """Accept the import only if the owner has seen, and where needed ticked, these questions."""
    shown, saving = digest(preview.definition["questions"]), "save" in posted
    changed = saving and posted.get("shown", shown) != shown
    confirmed = not preview.without_coins or posted.get("no_coins") == shown
    return {
        "preview": preview,
        "shown": shown,
        "changed": changed,
        "unconfirmed": saving and not changed,
        "accepted": saving and confirmed and not changed,
    }


def _find_kept_file(request: HttpRequest) -> KeptFile | None:
    """Return the file that the page kept, unless another has just been chosen."""
    if request.FILES or "kept" not in request.POST:
        return None
    try:
        name, is_form, source = signing.loads(request.POST["kept"], salt=_SALT)
    except signing.BadSignature:
        return None
    return KeptFile(name, FormFile(**source) if is_form else Source(**source))


def _read_source(
    form: ImportForm, kept: KeptFile | None
) -> tuple[Source | FormFile, KeptFile | None]:
    text, file = form.cleaned_data["text"], form.cleaned_data["file"]
    if kept and text.strip():
        raise ValidationError(f"To use the pasted questions, untick {kept.name}.")
    if kept:
        return kept.source, kept
    source = read_source(text, file)
    return source, KeptFile(file.name, source) if file else None


def _save(request: HttpRequest, definition: dict[str, Any], draft: Survey | None) -> HttpResponse:
    survey = save_import(definition, get_user(request), draft)
    count = len(definition["questions"])
    messages.success(request, f"Saved {count} question{pluralize(count)}.")
    return redirect_home(survey)


def _list_faults(error: ValidationError | Refused) -> list[str]:
    if isinstance(error, Refused) or not hasattr(error, "error_dict"):
        return error.messages
    return [f"{name}: {' '.join(faults)}" for name, faults in error.message_dict.items()]
