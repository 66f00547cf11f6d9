"""Check what a browser sent. Messages name keys and types, and never quote an answer."""

import json
import re
from dataclasses import dataclass
from uuid import UUID

from surveys.definition.ballot_layout import BallotLayout
from surveys.errors import Refused

_ID = re.compile("[0-9a-fA-F]{32}")


@dataclass(frozen=True)
class Submission:
    """A response of which only the id is checked yet, since a known id is always acknowledged."""

    id: UUID
    fields: dict[str, object]

    @classmethod
    def from_fields(cls, fields: object) -> "Submission":
        if not isinstance(fields, dict):
            raise _malformed('Send a JSON object with "id" and "answers".')
        given = fields.get("id")
        if not (isinstance(given, str) and _ID.fullmatch(given)):
            raise _malformed('"id" must be a string of 32 hexadecimal digits.')
        return cls(UUID(given), fields)

    @classmethod
    def from_json(cls, body: bytes) -> "Submission":
        try:
            fields = json.loads(body.decode())
        except UnicodeDecodeError:
            raise _malformed("The body is not valid UTF-8.") from None
        except RecursionError:
            raise _malformed("The JSON is nested too deeply.") from None
        except ValueError:
            raise _malformed("The body is not valid JSON.") from None
        return cls.from_fields(fields)

    def read_invitation(self) -> str:
        token = self.fields.get("invitation")
        if not isinstance(token, str | None):
            raise _malformed('"invitation" must be a string or null.')
        return token or ""

    def encode_answers(self, layout: BallotLayout) -> bytes:
        if unknown := self.fields.keys() - {"id", "answers", "invitation"}:
            raise _malformed(f"Unknown field {min(unknown)[:40]!r}.")
        answers = self.fields.get("answers")
        if not isinstance(answers, dict):
            raise _malformed('"answers" must be an object from question keys to answers.')
        return layout.encode(answers)


def _malformed(detail: str) -> Refused:
    return Refused("malformed", detail, 400)
