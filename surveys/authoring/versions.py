"""Tell which fields of a survey have changed since somebody read it.

A version is a short digest of each field in turn. It needs no storage, and it shows which of the
fields differ.
"""

import json
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import asdict
from datetime import datetime
from hashlib import sha256
from typing import Any

from surveys.definition.analyses.spec import Spec
from surveys.definition.fields import DEFINITION_FIELDS
from surveys.errors import Refused
from surveys.models import Survey

_DIGEST_LENGTH = 6


def parse_definition(survey: Survey) -> dict[str, Any]:
    """Read the survey's fields as values that are equal however their JSON was spelled."""
    return {name: getattr(survey, name) for name in DEFINITION_FIELDS} | {
        "questions": survey.get_questions(),
        "plan": [
            (Spec.from_json(item).to_json(), item.get("hypothesis", "")) for item in survey.plan
        ],
    }


def make_version(values: Mapping[str, Any]) -> str:
    return "".join(map(_digest, values.values()))


def list_changes(version: str, values: Mapping[str, Any]) -> list[str]:
    """List the names of the values that are not as they were in `version`."""
    return [
        name
        for place, (name, value) in enumerate(values.items())
        if not version.startswith(_digest(value), place * _DIGEST_LENGTH)
    ]


def read_version(survey: Survey) -> str:
    return make_version(parse_definition(survey))


def check_version(survey: Survey, version: str | None) -> None:
    """Refuse if the survey has changed since the user read `version`, where one is given."""
    if version is not None and (changed := list_changes(version, parse_definition(survey))):
        detail = f"The survey has changed since you read it: {', '.join(changed)}."
        raise Refused("stale", detail, 412)


def _digest(value: Any) -> str:
    text = json.dumps(value, sort_keys=True, default=_to_json)
    return urlsafe_b64encode(sha256(text.encode()).digest()).decode()[:_DIGEST_LENGTH]


def _to_json(value: Any) -> object:
    return value.timestamp() if isinstance(value, datetime) else asdict(value)
