"""What owners can see, asked as one question in place of `release` and a smallest group of 1."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.html import format_html
from unfold import widgets

from surveys.authoring.editing import edit_survey
from surveys.common.lists import join_words
from surveys.definition.analyses.spec import Spec
from surveys.definition.policies import CoarsenedRows, EveryRow, Policy, TotalsOnly
from surveys.models import Survey

QUESTION = "Could you recognise people from their background answers?"
GROUP_OF_ONE = f"A group of 1 hides nobody. Enter 2 or more, or choose “{EveryRow.label}”."


@dataclass(frozen=True)
class PolicyAnswer:
    """One answer to `QUESTION`. It decides the `implied` settings too, so the editor hides them."""

    policy: type[Policy]
    answer: str
    effect: str
    release: str = Survey.Release.ROWS.value
    implied: Mapping[str, Any] = field(default_factory=dict)

    @property
    def label(self) -> str:
        html = '<strong>{}: {}.</strong> <span class="tc-choice-help">{}</span>'
        return format_html(html, self.answer, self.policy.label.lower(), self.effect)

    @property
    def fields(self) -> dict[str, Any]:
        """The values that it gives to a survey's fields."""
        return {"release": self.release, **self.implied}


POLICY_ANSWERS = {
    TotalsOnly.name: PolicyAnswer(
        TotalsOnly,
        "Yes",
        "For staff or a class. Nothing is live: once you close, you get totals overall and by "
        "each background question, with a little random noise. The responses are then deleted, so "
        "there are no rows to export and no regression. Nobody can answer on paper or a shared "
        "device.",
        release=Survey.Release.TABLES.value,
        implied={"results": Survey.Results.AFTER_CLOSE},
    ),
    CoarsenedRows.name: PolicyAnswer(
        CoarsenedRows,
        "A few, perhaps",
        "You can also export a row for each response, without its direct answers. In those rows, "
        "rare combinations of background answers are hidden, which can be many in a small survey. "
        "One direct question rules out paper and shared devices.",
    ),
    EveryRow.name: PolicyAnswer(
        EveryRow,
        "No",
        "For a panel or a sample of strangers. You get each response as it was sent, with "
        "nothing hidden. Chance still covers private answers.",
        implied={"min_group": 1},
    ),
}


def make_policy_field(
    widget: type[forms.Widget] = widgets.UnfoldAdminRadioSelectWidget,
) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=QUESTION,
        choices=[(name, answer.label) for name, answer in POLICY_ANSWERS.items()],
        widget=widget,
        help_text="This decides what you can ever see. Respondents are told, and opening "
        "freezes it.",
    )


def show_policy(survey: Survey) -> dict[str, Any]:
    """Return the form's values for the survey's policy.

    If the policy hides the smallest group, its input holds the default, ready for another choice.
    """
    hidden = "min_group" in POLICY_ANSWERS[survey.policy.name].implied
    size = Survey._meta.get_field("min_group").default if hidden else survey.min_group
    return {"release": survey.policy.name, "min_group": size}


def describe_limits() -> dict[str, str]:
    """Say which conditions are allowed, by the name of each policy that limits them."""
    return {
        policy.name: f"With “{policy.label}”, only {join_words(policy.conditional_kinds)} "
        f"questions can have a condition, and only on {join_words(policy.source_kinds)} answers. "
        f"For more, choose “{EveryRow.label}” under Privacy."
        for policy in (TotalsOnly, CoarsenedRows)
    }


class PolicyForm(forms.Form):
    """Asks only what owners can see, with no answer chosen beforehand."""

    policy = make_policy_field(forms.RadioSelect)

    def save(self, draft: Survey, user: User) -> None:
        edit_survey(draft, user, POLICY_ANSWERS[self.cleaned_data["policy"]].fields)
        Survey.objects.filter(pk=draft.pk).update(policy_chosen=True)


def list_needs_for_rows(draft: Survey) -> Iterator[str]:
    """Yield a fault for each thing that needs rows, and that the editor cannot itself remove."""
    needs = ["keeps a holdout"] if draft.holdout else []
    for number, item in enumerate(draft.plan, 1):
        if wanted := Spec.from_json(item).name_need_for_rows(draft.get_questions()):
            needs.append(f"has planned analysis {number} ({wanted})")
    for need in needs:
        yield format_html(
            "This draft {}, which needs rows. Choose rows here, or "
            '<a class="underline" href="{}" target="_blank">remove that in a new tab</a> '
            "and save again.",
            need,
            reverse("survey:analyses", args=[draft.pk]),
        )
