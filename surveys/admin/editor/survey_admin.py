"""The list of surveys and the page on which one is written."""

from contextlib import suppress
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils.html import format_html
from unfold.admin import ModelAdmin

from surveys.accounts.access import get_survey, has_role, list_surveys
from surveys.admin.editor.forms import SurveyForm
from surveys.admin.editor.importing import import_survey_page
from surveys.admin.editor.starting_points import find_starting_point, start_page
from surveys.admin.pages import (
    announce_faults,
    describe_survey,
    get_home_url,
    get_user,
    redirect_home,
)
from surveys.authoring.editing import Overtaken, create_survey, delete_survey
from surveys.authoring.overlaps import warn_of_overlaps
from surveys.authoring.rewording import count_unconfirmed
from surveys.ballot_box.counting import RECEIVED
from surveys.common.direction import isolate
from surveys.experiments.arms import list_shared_fields
from surveys.models import Role, State, Survey

Fieldset = tuple[str | None, dict[str, list[str]]]
_TEXTS = ("introduction", "consent", "contact", "closing_message")
# Each of these buttons saves the form, and then leads to another page.
_NEXT_PAGES = {
    "_open": "survey:open",
    "_preview": "survey:preview",
    "_languages": "survey:languages",
    "_import": "survey:import",
}


def _list_sections(survey: Survey | None) -> list[Fieldset]:
    """Fold what a first survey can do without. Django unfolds a section that has an error."""
    # A copy or an import brings wording that its owner must see before respondents do.
    has_texts = survey is not None and any(getattr(survey, name) for name in _TEXTS)
    return [
        _show(None, "title", "questions"),
        _show("Privacy", "release", "results", "access"),
        (_show if has_texts else _fold)("Introduction, consent and contact", *_TEXTS),
        _fold("Coins, smallest group and margin", "design", "min_group", "expected_responses"),
        _fold("Languages", "language"),
        _fold("Schedule", "opens_at", "closes_at", "time_zone"),
        _fold(
            "Retention and privacy notice",
            *("retention_days", "controller", "purpose", "lawful_basis"),
        ),
        _fold(
            "Link, embedding and panels",
            *("slug", "own_coins", "embed_origins", "completion_code", "completion_url"),
        ),
    ]


def _show(heading: str | None, *fields: str) -> Fieldset:
    return heading, {"fields": list(fields)}


def _fold(heading: str, *fields: str) -> Fieldset:
    return heading, {"fields": list(fields), "classes": ["collapse"]}


_DjangoAdmin: Any = admin.ModelAdmin  # It is untyped, like Unfold's class that extends it.


class WithoutTransaction(_DjangoAdmin):  # type: ignore[misc]
    """Checks and saves a form without Django's transaction, for which submissions would wait."""

    def changeform_view(self, request: HttpRequest, *args: Any) -> Any:
        with announce_faults(request):  # A refusal can still arise after the form was checked.
            while True:
                # On the next round, the form says what a colleague has changed.
                with suppress(Overtaken):
                    return self._changeform_view(request, *args)
        return redirect(request.path)


class SurveyAdmin(ModelAdmin, WithoutTransaction):  # type: ignore[misc]
    form = SurveyForm
    radio_fields = {"results": admin.HORIZONTAL, "access": admin.HORIZONTAL}
    list_display = ["link", "badge", "received", "owner", "created"]
    list_display_links = None
    list_select_related = ["owner", "arm"]
    search_fields = ["title"]
    actions = None

    def get_urls(self) -> list[URLPattern]:
        as_view = self.admin_site.admin_view
        return [
            path("start/", as_view(start_page), name="surveys_survey_start"),
            path("import/", as_view(import_survey_page), name="surveys_survey_import"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Survey]:
        return list_surveys(get_user(request)).annotate(received=RECEIVED)

    @admin.display(description="Survey", ordering="title")
    def link(self, survey: Survey) -> str:
        title = isolate(survey.title)
        return format_html('<a class="tc-link" href="{}">{}</a>', get_home_url(survey), title)

    @admin.display(description="State")
    def badge(self, survey: Survey) -> str:
        return render_to_string("admin/survey/badge.html", {"survey": survey})

    @admin.display(description="Responses", ordering="received")
    def received(self, survey: Any) -> str:
        return f"{survey.received:,}"

    @admin.display(description="Created", ordering="created_at")
    def created(self, survey: Survey) -> str:
        return f"{survey.created_at:%-d %b %Y}"

    # Access follows ownership and sharing, not Django's model permissions.

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return True

    def has_view_permission(self, request: HttpRequest, obj: Survey | None = None) -> bool:
        return True

    def has_change_permission(self, request: HttpRequest, obj: Survey | None = None) -> bool:
        """Let a viewer load the form, which is then disabled, but not post it."""
        return request.method != "POST" or self._has_role(request, obj, Role.EDITOR)

    def has_delete_permission(self, request: HttpRequest, obj: Survey | None = None) -> bool:
        return self._has_role(request, obj, Role.OWNER)

    def _has_role(self, request: HttpRequest, survey: Survey | None, role: Role) -> bool:
        return survey is None or has_role(get_user(request), survey, role)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> Survey:
        if not object_id.isdecimal():
            raise Http404
        return get_survey(get_user(request), Role.VIEWER, pk=object_id)

    def get_fieldsets(self, request: HttpRequest, obj: Survey | None = None) -> Any:
        return _list_sections(obj)

    def get_form(self, request: HttpRequest, obj: Survey | None = None, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, **kwargs)
        form.read_only = not self._has_role(request, obj, Role.EDITOR)
        form.shared_fields = list_shared_fields(obj, get_user(request)) if obj else ()
        return form

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], **kwargs: Any
    ) -> Any:
        if survey := kwargs["obj"]:
            # A refused form has left its values on `survey`; the header shows the stored ones.
            stored = Survey.objects.get(pk=survey.pk)
            context |= describe_survey(request, stored)
            context["overlaps"] = warn_of_overlaps(stored.get_questions())
        return super().render_change_form(request, context, **kwargs)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return super().changelist_view(request, {"title": "Surveys"})

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> Any:
        # Saving puts the new slug into this page's address, so that Back leads to the draft.
        slug = request.GET.get("saved", "") if request.method == "GET" else ""
        if slug.isprintable() and (draft := self.get_queryset(request).filter(slug=slug).first()):
            return redirect("admin:surveys_survey_change", draft.pk)
        context = {"title": "New survey", "start": find_starting_point(request)}
        return super().add_view(request, form_url, context)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        if not (start := find_starting_point(request)):
            return {}
        return start.settings | (start.example if "examples" in request.GET else {})

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> Any:
        return super().change_view(request, object_id, form_url, {"title": "Edit"})

    def save_model(self, request: HttpRequest, obj: Survey, form: SurveyForm, change: bool) -> None:
        if change:
            form.edit.save(get_user(request))
        else:
            obj.pk = create_survey(get_user(request), form.cleaned_data).pk

    def response_change(self, request: HttpRequest, obj: Survey) -> HttpResponse:
        for button, page in _NEXT_PAGES.items():
            if button in request.POST:
                return redirect(page, obj.pk)
        messages.success(request, "Saved.")
        obj.refresh_from_db()
        if obj.state == State.DRAFT and count_unconfirmed(obj, get_user(request)):
            return redirect("survey:reworded", obj.pk)
        return redirect_home(obj)

    response_add = response_change

    def get_deleted_objects(self, objs: list[Survey], request: HttpRequest) -> Any:
        """List nothing, since Django would load and list every ballot and receipt."""
        return [], {}, set(), []

    def delete_model(self, request: HttpRequest, obj: Survey) -> None:
        delete_survey(obj, get_user(request))

    def response_delete(self, request: HttpRequest, *args: Any) -> HttpResponse:
        """Confirm without the title, which Django's own message would leave in the session."""
        messages.success(request, "The survey is deleted.")
        return redirect("admin:surveys_survey_changelist")

    def history_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        raise Http404

    def log_addition(self, *args: Any) -> None:
        """Log nothing. Django's log would outlive the survey, whose audit trail does this job."""

    log_change = log_deletions = log_addition
