"""Create, change, copy and delete surveys.

Checking a long survey in many languages takes a while, and on SQLite every submission waits for
whoever holds a transaction. So an edit is checked first, with no lock, and then written in a short
transaction. If someone else has saved in between, the edit starts again.
"""

import json
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from surveys.accounts.audit import record
from surveys.accounts.sharing import name_survey, notify_team
from surveys.authoring.question_keys import give_keys, list_relatives, list_used_keys
from surveys.authoring.spent_covers import list_used_covers, renew_stock_questions
from surveys.authoring.versions import check_version, parse_definition
from surveys.authoring.waves import check_next_wave, unlink_wave
from surveys.ballot_box.scrubbing.erasing import scrub_after_deletion
from surveys.definition.fields import DEFINITION_FIELDS, PORTABLE_FIELDS
from surveys.errors import Refused
from surveys.experiments import arms
from surveys.locks import change_survey, reload_survey, survey_transaction
from surveys.models import State, Survey
from surveys.translations.following import follow_changes, keep_unchanged
from surveys.translations.freezing import check_frozen, list_additions
from surveys.translations.rules import clean_translations
from surveys.translations.sentences import name_sentences

P = ParamSpec("P")
T = TypeVar("T")


class Overtaken(Exception):
    """The survey changed while an edit was being checked. Nothing was saved."""


@dataclass(frozen=True)
class Edit:
    """Changes that have passed every check. `entries` is what the audit trail will say of them."""

    stored: Survey
    edited: Survey
    changed: list[str]
    entries: list[tuple[str, str]]

    def save(self, user: User) -> None:
        with change_survey(current := copy(self.stored)):
            if _read_basis(current) != _read_basis(self.stored):
                raise Overtaken
            if not self.changed:
                return
            # The clock, other surveys and experiments can change without touching this survey.
            _check_allowed(current, self.edited, self.changed)
            if "slug" in self.changed:
                self.edited.validate_unique()
            if current.opened_at and "opens_at" in self.changed:
                current.earlier_opening_times.create(
                    opens_at=current.opens_at, until=timezone.now()
                )
            self.edited.used_keys = list_used_keys([current])
            self.edited.revision = secrets.randbits(63)
            self.edited.save(update_fields=[*self.changed, "used_keys", "revision"])
            for action, detail in self.entries:
                record(current, user, action, detail)
            arms.share_schedule(self.edited, user, self.changed)


def _read_basis(survey: Survey) -> list[object]:
    """Read all that an edit's checks rest on."""
    return [getattr(survey, name) for name in (*DEFINITION_FIELDS, "status", "same_wordings")]


def revises(
    operation: Callable[Concatenate[Survey, P], T],
) -> Callable[Concatenate[Survey, P], T]:
    """Run an operation that saves an `Edit` on the latest survey, and again if it is overtaken."""

    @wraps(operation)
    def run(survey: Survey, /, *args: P.args, **kwargs: P.kwargs) -> T:
        while True:
            reload_survey(survey)
            with suppress(Overtaken):
                result = operation(survey, *args, **kwargs)
                reload_survey(survey)
                return result

    return run


def create_survey(owner: User, definition: Mapping[str, Any]) -> Survey:
    survey = Survey(owner=owner, **imply_results(definition))
    survey.full_clean()
    clean_translations(survey)
    with transaction.atomic():
        survey.validate_unique()
        survey.save()
        record(survey, owner, "created")
    return survey


@revises
def edit_survey(
    survey: Survey, user: User, changes: Mapping[str, Any], version: str | None = None
) -> None:
    """Save the changes. Given the `version` that the user read, refuse if that is out of date."""
    check_version(survey, version)
    check_edit(survey, changes).save(user)


def check_edit(stored: Survey, changes: Mapping[str, Any]) -> Edit:
    """Check the changes without saving them. Only fields and languages that differ are checked."""
    edited = copy(stored)
    for name, value in imply_results(changes).items():
        setattr(edited, name, value)
    if "questions" in changes:
        edited.questions = give_keys(stored, edited.questions)
    if "translations" in changes:
        edited.translations = keep_unchanged(stored.translations, edited.translations)
    differing = {name for name in changes if getattr(edited, name) != getattr(stored, name)}
    edited.full_clean(exclude={field.name for field in Survey._meta.fields} - differing)
    _check_allowed(stored, edited, _list_differences(stored, edited))
    follow_changes(stored, edited, keep_marks="outdated_translations" in changes)
    check_frozen(stored, edited)
    changed = _list_differences(stored, edited)
    entries = [("edited", ", ".join(changed)), *list_additions(stored, edited)]
    return Edit(stored, edited, changed, entries)


def imply_results(fields: Mapping[str, Any]) -> Mapping[str, Any]:
    """Set `results` too if the fields ask for group totals, which are shown only after closing."""
    if fields.get("release") == Survey.Release.TABLES:
        return {"results": Survey.Results.AFTER_CLOSE, **fields}
    return fields


def cap_retention(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Shorten a copy's, a wave's or an import's retention period to the instance's limit."""
    periods = (fields.get("retention_days"), settings.MAX_RETENTION_DAYS)
    return {**fields, "retention_days": min((p for p in periods if p is not None), default=None)}


def _check_allowed(stored: Survey, edited: Survey, changed: list[str]) -> None:
    if stored.state != State.DRAFT and "retention_days" in changed:
        raise Refused(
            "frozen",
            "This survey has been opened, so its retention period can only be set or shortened, "
            "by its owner: on its retention page, or with POST retention/ in the API.",
        )
    if locked := [name for name in changed if name in stored.locked_fields]:
        since = "closed" if stored.state == State.CLOSED else "been opened"
        raise Refused(
            "frozen",
            f"This survey has {since}, so these cannot change: {', '.join(locked)}. "
            "Copy the survey and change the copy.",
        )
    arms.check_arm_changes(edited, changed)
    # Closing is final, so a mistyped date must not close the survey.
    if stored.state != State.DRAFT and "closes_at" in changed:
        check_closing_time(edited)


def _list_differences(stored: Survey, edited: Survey) -> list[str]:
    before, after = parse_definition(stored), parse_definition(edited)
    return [name for name in DEFINITION_FIELDS if before[name] != after[name]]


def check_closing_time(survey: Survey) -> None:
    if survey.closes_at and survey.closes_at <= timezone.now():
        raise ValidationError({"closes_at": "The closing time has already passed."})


def copy_survey(survey: Survey, user: User) -> Survey:
    """Make a new draft that the user owns, with a new link and no schedule."""
    return create_survey(user, inherit_definition(survey))


def inherit_definition(survey: Survey) -> dict[str, Any]:
    """Return the fields that a copy, a next wave or a new arm starts with."""
    definition = {name: getattr(survey, name) for name in PORTABLE_FIELDS}
    used_keys = list_used_keys(list_relatives(survey))
    return cap_retention(definition) | {
        "used_keys": used_keys,
        "policy_chosen": survey.policy_chosen,
    }


def write_definition(survey: Survey) -> str:
    definition = {name: getattr(survey, name) for name in PORTABLE_FIELDS}
    definition["translations"] = {
        tag: name_sentences(each) for tag, each in survey.translations.items()
    }
    return json.dumps(definition, ensure_ascii=False, indent=2) + "\n"


def start_next_wave(survey: Survey, user: User) -> Survey:
    """Make a copy for the same people. It keeps the owner and the team, who compare the waves."""
    reload_survey(survey)
    check_next_wave(survey)  # From here on its questions are frozen, so no lock is needed to copy.
    definition = inherit_definition(survey)
    with change_survey(survey):
        check_next_wave(survey)
        draft = Survey(previous_wave=survey, wave=survey.wave + 1, **definition)
        # Nobody knows who drew which arm of an experiment, so the costliest arm counts.
        draft.epsilon_carried = max(s.epsilon_over_waves for s in arms.list_joined_surveys(survey))
        draft.used_covers = list_used_covers(survey)
        save_for_team(draft, survey, user, f"as wave {draft.wave}")
    _renew_covers(draft, user)
    return draft


@revises
def _renew_covers(draft: Survey, user: User) -> None:
    """Give a wave unused stock birthdays, and record that its questions are still the same."""
    if not (renewed := renew_stock_questions(draft)):
        return
    questions = draft.get_questions()
    same = {q.key: [q.wording, renewed[q.key].wording] for q in questions if q.key in renewed}
    edit = check_edit(draft, {"questions": [renewed.get(q.key, q).to_json() for q in questions]})
    with survey_transaction(draft.pk):
        edit.save(user)
        Survey.objects.filter(pk=draft.pk).update(same_wordings=draft.same_wordings | same)


def save_for_team(draft: Survey, source: Survey, user: User, detail: str) -> None:
    """Save a wave or an arm with the owner and the team of its `source`, who compare the two."""
    draft.owner = source.owner
    draft.save()
    for member in source.members.all():
        draft.members.create(user_id=member.user_id, role=member.role)
    record(draft, user, "created", detail)


def delete_survey(survey: Survey, user: User) -> None:
    with change_survey(survey):
        unlink_wave(survey)
        arms.leave_experiment(survey, user)
        scrub_after_deletion(survey)
        # The survey's audit trail is deleted with it. Its title is recorded only if an
        # administrator deleted it, who must account for that.
        title = "" if user == survey.owner else f"“{survey.title}” "
        detail = f"{title}of {survey.owner}, which was {survey.state.value}"
        record(None, user, "deleted a survey", detail)
        survey.delete()


def delete_as_administrator(survey: Survey, user: User) -> None:
    with change_survey(survey):
        name = name_survey(survey)
        text = f"The administrator {user} deleted {name}, a survey of {survey.owner}."
        notify_team(survey, user, text, outlast_survey=True)
        delete_survey(survey, user)
