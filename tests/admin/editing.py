"""Use the editor without a browser."""

import json

from django.urls import reverse


def read_form(response):
    """What a browser would send back from the editor."""
    form = response.context["adminform"].form
    fields = {"version": form.version}
    for field in form:
        if field.field.disabled or field.value() in (None, False):
            continue
        if field.name != "questions":
            fields[field.name] = field.value()
            continue
        fields["questions"] = list(range(len(field.value())))
        for number, item in enumerate(field.value()):
            card = {**item, **_flatten(item)}
            fields |= {f"questions-{number}-{name}": card[name] for name in card if card[name]}
    return fields


def _flatten(item):
    method = dict(item.get("method") or {})
    name = method.pop("name", "")
    return {
        **{name: "\n".join(item.get(name, [])) for name in ("choices", "items")},
        **{name: json.dumps(item.get(name, {})) for name in ("show_if", "section_if")},
        **method,
        "method": "extended-crosswise" if "opposite" in method else name,
        "weights": " ".join(map(str, item.get("weights", []))),
    }


def find_editor(survey):
    return reverse("admin:surveys_survey_change", args=[survey.pk])
