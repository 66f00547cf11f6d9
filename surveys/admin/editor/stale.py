"""Compare a posted form with what a colleague has saved meanwhile, and say how they differ."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from surveys.authoring.importing.lines import write_lines
from surveys.definition.questions import Question
from surveys.models import Survey


def normalize_field(name: str, value: Any) -> Any:
    """Leave out what a browser cannot send back as it was: seconds, and the kind of line break."""
    if name == "questions":
        return [Question.from_json(item) for item in value or []]
    if isinstance(value, datetime):
        return value.timestamp() // 60
    return value.replace("\r\n", "\n").strip() if isinstance(value, str) else value


def describe_stale_save(survey: Survey, labels: Mapping[str, str], conflicts: list[str]) -> str:
    """Name the fields that were changed elsewhere. The `conflicts` were typed in here as well."""
    edit = survey.audit_entries.filter(action="edited").first()
    by = f", last by {edit.username}" if edit else ""
    both = ", ".join(labels[name] for name in conflicts)
    holds = (
        f"You changed {both} too: the form holds your version, with theirs below "
        "it. Copy over what you want to keep, since saving again replaces theirs."
        if conflicts
        else "The form below holds those changes and yours. Check it, and save again."
    )
    changed = ", ".join(labels.values())
    return f"This survey was changed after you loaded it{by}: {changed}. {holds}"


def describe_conflict(survey: Survey, name: str) -> list[str]:
    """Show the stored value of a field that both this user and a colleague have changed."""
    value = getattr(survey, name)
    if name == "questions":
        lines = [
            line
            for number, question in enumerate(survey.get_questions(), 1)
            for line in write_lines(question, number)
        ]
    elif name == "release":
        lines = [survey.policy.label]
    elif isinstance(value, datetime):
        zone = ZoneInfo(survey.time_zone)
        lines = [f"{value.astimezone(zone):%-d %b %Y, %H:%M} ({zone})"]
    elif isinstance(value, bool):
        lines = ["Yes" if value else "No"]
    elif display := getattr(survey, f"get_{name}_display", None):
        lines = [display()]
    else:
        lines = value if isinstance(value, list) else [str(value)] if value else []
    return ["You changed this too. Saving again replaces the saved version:", *(lines or ["Empty"])]
