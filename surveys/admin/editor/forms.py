"""The form for a survey's definition."""

from collections.abc import Mapping
from copy import copy
from typing import Any, cast
from zoneinfo import ZoneInfo

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from unfold import widgets

from surveys.admin.editor.fields import LanguageSelect, OriginsField, TimeField, explain_language
from surveys.admin.editor.policy_choice import (
    GROUP_OF_ONE,
    POLICY_ANSWERS,
    PolicyAnswer,
    list_needs_for_rows,
    make_policy_field,
    show_policy,
)
from surveys.admin.editor.questions import QuestionsField, QuestionsWidget
from surveys.admin.editor.stale import describe_conflict, describe_stale_save, normalize_field
from surveys.authoring.editing import Edit, check_edit
from surveys.authoring.question_keys import link_questions
from surveys.authoring.spent_covers import list_spent_stock
from surveys.authoring.versions import list_changes, make_version
from surveys.definition.fields import DEFINITION_FIELDS
from surveys.definition.mechanisms import DESIGNS
from surveys.errors import Refused
from surveys.models import State, Survey
from surveys.validators import list_time_zones

TIMES = ("opens_at", "closes_at")
DESIGN_CHOICES = [
    (
        name,
        f"{design.noun.capitalize()}: {design.trade_off}. "
        f"Chance replaces {design.replaced.numerator} answer in {design.replaced.denominator}. "
        f"Odds of {design.odds_ratio:g} to 1.",
    )
    for name, design in DESIGNS.items()
]
MARKDOWN = "Markdown works: **bold**, lists and links."


def _explain_retention(survey: Survey) -> str:
    if survey.state != State.DRAFT:
        link = reverse("survey:retention", args=[survey.pk])
        return format_html(
            'The owner can still <a class="tc-link" href="{}">set or shorten it</a>.', link
        )
    limit = settings.MAX_RETENTION_DAYS
    empty = f"This server allows {limit:,} at most." if limit else "Leave empty to keep them."
    return (
        f"Then they are deleted, and the results and group tables stay. {empty} "
        "Respondents are told the period, so after opening it can only be shortened."
    )


class RefreshedField(forms.BoundField):
    """After a stale save, a field that was left alone shows what is stored."""

    def value(self) -> Any:
        refreshed = cast(SurveyForm, self.form).refreshed
        if self.name in refreshed:
            return self.field.prepare_value(refreshed[self.name])
        return super().value()


class SurveyForm(forms.ModelForm[Survey]):
    bound_field_class = RefreshedField
    read_only = False
    shared_fields: tuple[str, ...] = ()  # These are shared with arms that the user may not edit.
    edit: Edit  # It is set once a stored survey's form is valid.

    questions = QuestionsField(label="Questions", required=False)
    design = forms.ChoiceField(
        label="What replaces answers",
        choices=DESIGN_CHOICES,
        initial="two-coin",
        widget=widgets.UnfoldAdminRadioSelectWidget,
        help_text="The odds are the most that a sent yes or no can shift a guess about that "
        "person. Lower is more private. A question with more choices has higher odds.",
    )
    release = make_policy_field()
    language = forms.CharField(initial="en", widget=LanguageSelect)
    opens_at = TimeField(
        "Opens at",
        "A draft never opens by itself: open it, and it waits until this time. "
        "Leave empty to start at once.",
    )
    closes_at = TimeField(
        "Closes at",
        "Leave empty to close by hand. Closing is final: responses that are still on paper or on "
        "an offline device are not counted.",
    )
    time_zone = forms.ChoiceField(
        choices=lambda: [(name, name) for name in list_time_zones()],
        initial="UTC",
        widget=widgets.UnfoldAdminSelectWidget,
        help_text="Both times are in this zone, wherever you are. "
        "Changing the zone does not move a time that has passed.",
    )
    embed_origins = OriginsField(
        label="Sites that may embed it",
        required=False,
        widget=widgets.UnfoldAdminTextareaWidget({"rows": 2}),
        help_text="One a line, such as https://intranet.example.org. No other site can.",
    )

    class Meta:
        model = Survey
        fields = DEFINITION_FIELDS
        labels = {
            "slug": "Last part of the link",
            "results": "Show me results",
            "access": "Who can answer",
            "own_coins": "Let people use real coins instead",
            "completion_url": "Completion link",
            "retention_days": "Days to keep the responses after closing",
        }
        help_texts = {
            "slug": "The random one cannot be guessed. One that you choose can.",
            "expected_responses": "Optional. Used only to tell you what margin to expect.",
            "min_group": "A group needs this many people to be shown, and live results move in "
            "steps of this many. A larger one hides more of your small groups.",
            "access": "With a link alone, nothing stops one person from answering twice. "
            "Invitations rule out paper and shared devices.",
            "introduction": f"Who asks, and why. {MARKDOWN}",
            "consent": f"If filled in, people must accept it before they answer. {MARKDOWN}",
            "contact": "Whom respondents can ask about this survey.",
            "controller": "Who is responsible for the data, such as your institution and its "
            "address. This and the next two are shown in the privacy notice.",
            "purpose": "What the answers will be used for.",
            "lawful_basis": "Ask your data-protection officer. Twocoin does not judge it.",
            "closing_message": f"Shown after a response has arrived. {MARKDOWN}",
            "own_coins": "A second form that needs no JavaScript, for people who trust no script.",
            "completion_code": "For a panel such as Prolific. Shown after a response has arrived.",
            "completion_url": "Where a panel wants its participants sent afterwards.",
        }
        error_messages = {
            "slug": {"unique": "Another survey has this link. Choose another."},
            "completion_url": {"invalid": "Paste the whole link, starting with https://."},
        }

    class Media:
        js = ("admin/questions.js", "admin/editor.js")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.loaded = copy(self.instance)  # Validating writes what was typed into `instance`.
        self.refreshed: dict[str, Any] = {}
        self.stored = self._normalize(vars(self.instance) | {"release": self.instance.policy.name})
        self.version = make_version(self.stored)
        self.initial.update(self._format_times(self.instance.time_zone))
        # A new survey's values come from its starting point.
        self.initial.update(show_policy(self.instance) | (kwargs.get("initial") or {}))
        if self.instance.pk is None:
            self.initial["retention_days"] = settings.MAX_RETENTION_DAYS
        for name in ("introduction", "consent", "closing_message"):
            self.fields[name].widget.attrs["rows"] = 3
        for name in ("purpose", "lawful_basis"):
            self.fields[name].widget.attrs["rows"] = 2
        self.fields["controller"].widget.attrs["placeholder"] = settings.INSTITUTION_NAME
        self.fields["retention_days"].help_text = _explain_retention(self.instance)
        self.fields["min_group"].widget.attrs["min"] = 2
        self.fields["language"].help_text = explain_language(self.instance, self.read_only)
        self._get_editor().spent = list_spent_stock(self.instance) if self.instance.pk else []
        questions = self.instance.get_questions()
        self._get_editor().cover = "cover" if questions and not questions.with_coins else "coins"
        locked = (*self.instance.locked_fields, *self.shared_fields)
        for name in DEFINITION_FIELDS if self.read_only else locked:
            # A form that was loaded before opening still posts these fields. A change to one must
            # be refused, and not ignored.
            if name in self.fields:
                self.fields[name].disabled = name not in self.data

    def full_clean(self) -> None:
        zone = self["time_zone"].value()
        for name in TIMES:
            stored = getattr(self.instance, name)
            # A new zone moves a time that is still to come, but never one that has passed.
            stays = zone == self.instance.time_zone or (stored and stored <= timezone.now())
            if stays and self[name].value() == self.initial.get(name):
                cast(TimeField, self.fields[name]).unchanged = stored
        with timezone.override(zone if zone in list_time_zones() else "UTC"):
            super().full_clean()
        self._get_editor().errors = [str(error) for error in self.errors.get("questions", ())]

    def _get_editor(self) -> QuestionsWidget:
        return cast(QuestionsWidget, self.fields["questions"].widget)

    def clean_questions(self) -> list[Mapping[str, Any]]:
        stored = self.loaded if self.loaded.pk else None
        return link_questions(stored, self.cleaned_data["questions"])

    def clean(self) -> dict[str, Any]:
        if answer := POLICY_ANSWERS.get(self.cleaned_data.get("release", "")):
            self._apply_policy(answer)
        # A field with a fault has no cleaned value, and what was typed in it must stay.
        faulty = {name: ["faulty"] for name in self.errors if name in self.fields}
        sent = self._normalize(self.cleaned_data) | faulty
        # A text that only the browser has altered keeps its stored spacing and line breaks.
        for name, value in self.cleaned_data.items():
            if isinstance(value, str) and sent[name] == self.stored[name]:
                self.cleaned_data[name] = getattr(self.instance, name)
        if self.instance.pk and (version := self.data.get("version")):
            self._refuse_if_stale(version, sent)
        if answer and "release" in self.cleaned_data:
            self.cleaned_data["release"] = answer.release
        super().clean()
        return self.cleaned_data

    def _apply_policy(self, answer: PolicyAnswer) -> None:
        for name, value in answer.implied.items():  # Whatever a hidden input holds is ignored.
            self.errors.pop(name, None)
            self.cleaned_data[name] = value
        if self.instance.state != State.DRAFT:  # Any change is refused as frozen.
            return
        if "min_group" not in answer.implied and self.cleaned_data.get("min_group") == 1:
            self.add_error("min_group", GROUP_OF_ONE)
        if self.instance.policy.keeps_rows and not answer.policy.keeps_rows:
            for need in list_needs_for_rows(self.instance):
                self.add_error("release", need)

    def _refuse_if_stale(self, version: str, sent: Mapping[str, Any]) -> None:
        """Refuse a save that would undo a colleague's, and lay what was typed over their work."""
        changed = [n for n in list_changes(version, self.stored) if sent[n] != self.stored[n]]
        if not changed:
            return
        typed = list_changes(version, sent)
        if set(TIMES) & set(typed):  # A typed time means nothing without its zone.
            typed.append("time_zone")
        labels = {name: f"“{self[name].label}”" for name in changed}
        conflicts = [name for name in changed if name in typed]
        self.add_error(None, describe_stale_save(self.instance, labels, conflicts))
        zone = self.cleaned_data.get("time_zone") if "time_zone" in typed else None
        stored = vars(self.instance) | self._format_times(zone or self.instance.time_zone)
        stored |= show_policy(self.instance)
        self.refreshed = {name: stored[name] for name in self.fields if name not in typed}
        for name in conflicts:
            self.add_error(name, ValidationError(describe_conflict(self.instance, name)))

    def _normalize(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: normalize_field(name, values.get(name)) for name in self.fields}

    def _format_times(self, zone: str) -> dict[str, str]:
        return {
            name: f"{moment.astimezone(ZoneInfo(zone)):%Y-%m-%dT%H:%M}"
            for name in TIMES
            if (moment := getattr(self.instance, name))
        }

    def _post_clean(self) -> None:
        """Check the edit now, so that its faults appear in the form and saving it is quick."""
        super()._post_clean()  # type: ignore[misc]
        if self.instance.pk and not self.errors:
            try:
                self.edit = check_edit(self.loaded, self.cleaned_data)
            except Refused as refusal:
                self.add_error(None, str(refusal))
            except ValidationError as error:
                self.add_error(None, error)
