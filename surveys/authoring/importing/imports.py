"""Reads pasted text or a file, previews what was read, and then saves all of it or nothing."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from rest_framework import serializers

from surveys.authoring.editing import (
    cap_retention,
    check_edit,
    create_survey,
    imply_results,
    revises,
)
from surveys.authoring.importing.lines import read_lines
from surveys.authoring.importing.policy_conflicts import (
    USUAL,
    PolicyConflict,
    Visibility,
    drop_conditions,
)
from surveys.authoring.importing.sheets import is_pasted_table, read_rows
from surveys.authoring.importing.source import Source
from surveys.authoring.importing.xlsform.file import FormFile, open_xlsform
from surveys.authoring.overlaps import warn_of_overlaps
from surveys.authoring.question_keys import link_questions
from surveys.authoring.scales import warn_of_doubts
from surveys.authoring.schema import read_definition
from surveys.common.languages import name_in_english
from surveys.common.quoting import quote_all
from surveys.common.serializers import list_faults
from surveys.common.spreadsheets.text_files import remove_code_fence
from surveys.common.uploads import read_upload, refuses_bad_files
from surveys.definition.fields import DEFINITION_FIELDS, PORTABLE_FIELDS
from surveys.definition.question_rules import clean_questions
from surveys.definition.questions import DIRECT, MAX_QUESTIONS, Question
from surveys.models import Survey
from surveys.translations.rules import clean_translations

UNTITLED = "Untitled survey"
# The fields of a draft against which added questions are checked.
_DRAFT_FIELDS = ("title", "design", "release", "min_group", "language")


@dataclass(frozen=True)
class Preview:
    """What an import would save, which is a whole new survey or questions to add to a draft."""

    definition: dict[str, Any]
    questions: tuple[Question, ...]
    notes: list[str]
    # What was left out or changed, by the place where it stood.
    changes: list[str]

    @property
    def languages(self) -> list[str]:
        tags = [self.definition.get("language", "en"), *self.definition.get("translations", ())]
        return [name_in_english(tag) for tag in dict.fromkeys(tags)]

    @property
    def without_coins(self) -> list[Question]:
        return [question for question in self.questions if not question.private]


@refuses_bad_files(f"A survey holds at most {MAX_QUESTIONS} questions.")
def read_source(text: str = "", file: "UploadedFile[bytes] | None" = None) -> Source | FormFile:
    """Read the text or the file. An XLSForm still needs its owner's decisions afterwards."""
    if bool(text.strip()) == (file is not None):
        raise ValidationError("Either paste questions or choose a file, but not both.")
    if file is None:
        return _read_text(remove_code_fence(text))
    data, name = read_upload(file)
    if PurePath(name).suffix.lower() == ".json":
        return read_json(data)
    return open_xlsform(data, name) or read_rows(data, name)


def _read_text(text: str) -> Source:
    if text.lstrip().startswith("{"):
        return read_json(text)
    if is_pasted_table(text):
        return read_rows(text.encode(errors="replace"), "pasted.tsv")
    return read_lines(text)


def preview_import(
    source: Source, draft: Survey | None = None, title: str = "", visibility: Visibility = USUAL
) -> Preview:
    source.check_decided()
    kept = draft.questions if draft else []
    places = [*(f"Question {number}" for number in range(1, len(kept) + 1)), *source.questions]
    if not source.questions:
        raise ValidationError("No questions were found.")
    if len(places) > MAX_QUESTIONS:
        raise ValidationError(
            f"{places[MAX_QUESTIONS]}: a survey holds at most {MAX_QUESTIONS} questions."
        )
    items = [*kept, *source.questions.values()]
    questions = clean_questions(link_questions(draft, items), places)
    notes, changes = list(source.notes), source.changes
    if direct := [item["text"] for item in questions[len(kept) :] if item["kind"] == DIRECT]:
        notes.append(f"No coins for what is marked as direct: {quote_all(direct, most=3)}.")
    fields, remarks = _choose_fields(source, draft, title, visibility)
    result = Survey(**imply_results(fields), questions=questions)
    result.clean_fields(exclude=["owner"])
    if visibility.drop_conditions:
        allowed, dropped = drop_conditions(result.policy, result.get_questions(), places)
        result.questions = questions = [question.to_json() for question in allowed]
        notes += dropped
    if any(result.policy.find_causes(result.get_questions())):
        raise PolicyConflict(result.policy, result.get_questions(), places)
    result.clean()
    clean_translations(result)
    added = result.get_questions()[len(kept) :]
    notes += remarks + warn_of_doubts(added, first=len(kept) + 1)
    notes += warn_of_overlaps(result.get_questions())
    return Preview(fields | {"questions": questions[len(kept) :]}, added, notes, changes)


def _choose_fields(
    source: Source, draft: Survey | None, title: str, visibility: Visibility
) -> tuple[dict[str, Any], list[str]]:
    """Return the survey's fields other than its questions, and notes on them."""
    translated = {"translations": source.list_translations()} if source.translations else {}
    if draft:
        if visibility.settings:
            raise ValidationError("An import leaves a draft's min_group and release as they are.")
        own = {name: getattr(draft, name) for name in _DRAFT_FIELDS}
        note = "Only the questions are added. Your draft keeps its title and settings."
        return own | translated, [note] if source.fields else []
    fields = source.fields | translated | visibility.settings
    fields["title"] = title or fields.get("title") or UNTITLED
    if visibility.settings:
        fields["policy_chosen"] = True
    if (days := cap_retention(fields)["retention_days"]) == fields.get("retention_days"):
        return fields, []
    note = f"This server keeps responses for {days:,} days after closing at most."
    return fields | {"retention_days": days}, [note]


def save_import(definition: Mapping[str, Any], user: User, draft: Survey | None = None) -> Survey:
    if draft is None:
        return create_survey(user, definition)
    _add_questions(draft, user, definition)
    return draft


@revises
def _add_questions(draft: Survey, user: User, definition: Mapping[str, Any]) -> None:
    changes = {"questions": [*draft.questions, *definition["questions"]]}
    if added := definition.get("translations"):
        changes["translations"] = _merge(added, draft.translations)
    check_edit(draft, changes).save(user)


def _merge(added: Any, own: Any) -> Any:
    """Merge imported translations into a draft's. Where both have a text, the draft's wins."""
    if not (isinstance(added, dict) and isinstance(own, dict)):
        return own
    return added | {name: _merge(added.get(name), each) for name, each in own.items()}


def read_json(data: bytes | str) -> Source:
    """Read a survey's JSON definition, and check it exactly as the API does."""
    try:
        definition = json.loads(data)
    except json.JSONDecodeError as error:
        raise ValidationError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise ValidationError("The file is not JSON in UTF-8, or is nested too deeply.") from None
    if not isinstance(definition, dict):
        raise ValidationError("A definition is a JSON object with a title and questions.")
    own = [name for name in DEFINITION_FIELDS if name not in PORTABLE_FIELDS]
    dropped = [name for name in own if definition.pop(name, None)]
    try:
        fields = read_definition(definition)
    except serializers.ValidationError as error:
        faults = list_faults(error.detail)
        raise ValidationError([f"{_name_place(path)}: {fault}" for path, fault in faults]) from None
    questions = enumerate(fields.pop("questions", []), 1)
    note = (
        f"The draft gets its own link and schedule, so these were left out: {', '.join(dropped)}."
    )
    return Source(
        {f"Question {number}": item for number, item in questions},
        fields,
        [note] if dropped else [],
    )


def _name_place(path: str) -> str:
    numbered = re.sub(r"^questions\.(\d+)", lambda found: f"Question {int(found[1]) + 1}", path)
    return numbered.replace(".", ", ")
