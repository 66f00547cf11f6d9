"""The survey form's own fields: its language, its times and the sites that may embed it."""

from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.utils import flatatt
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from unfold import widgets

from surveys.common.languages import BUILT_IN, list_named_languages, name_in_english, spell_tag
from surveys.models import State, Survey
from surveys.validators import validate_year


def list_other_languages() -> list[tuple[str, str]]:
    """List the languages that are not built in, sorted by their English names."""
    others = [pair for pair in list_named_languages().items() if pair[0] not in BUILT_IN]
    return sorted(others, key=lambda pair: pair[1])


class LanguageSelect(widgets.UnfoldAdminSelectWidget):  # type: ignore[misc]
    def optgroups(self, name: str, value: list[str], attrs: Any = None) -> Any:
        """Offer the survey's own tag too, since the API takes more tags than are listed."""
        others = list_other_languages()
        rare = [tag for tag in value if spell_tag(tag) and tag not in BUILT_IN | dict(others)]
        others += [(tag, name_in_english(tag)) for tag in rare]
        self.choices = [*BUILT_IN.items(), ("With your own translation of the buttons", others)]
        return super().optgroups(name, value, attrs)


def explain_language(survey: Survey, read_only: bool) -> str:
    """Write the field's help, with a link to more languages that saves the form if needed."""
    saving = "Save and add languages…"
    attributes = {"href": reverse("survey:languages", args=[survey.pk]) if survey.pk else "#"}
    if not (read_only or survey.state == State.CLOSED):
        attributes |= {"data-save": "_languages", "data-save-label": saving}
    return format_html(
        'The language that you write in. <a class="tc-link"{}>{}</a>',
        flatatt(attributes),
        "Add languages…" if survey.pk else saving,
    )


class OriginsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        text = super().clean(self.prepare_value(value))
        return [line.lower().rstrip("/") for line in text.split()]


class TimeField(forms.DateTimeField):
    """A time on the wall clock of the survey's zone."""

    # The form sets this if the input was left alone. An input cannot show seconds, nor which of the
    # two times is meant on the night that the clocks go back.
    unchanged: datetime | None = None

    def __init__(self, label: str, help_text: str) -> None:
        widget = widgets.UnfoldAdminTextInputWidget({"type": "datetime-local"})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def to_python(self, value: Any) -> datetime | None:
        try:
            moment = self.unchanged or super().to_python(value)
        except ValidationError as error:
            if error.code != "ambiguous_timezone":
                raise
            raise ValidationError(
                f"The clocks change then in {timezone.get_current_timezone_name()}, so this time "
                "comes twice or not at all. Choose an earlier or a later one."
            ) from None
        if moment:
            validate_year(moment)
        return moment
