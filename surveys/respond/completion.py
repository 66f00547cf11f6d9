"""A panel's completion code and link, and the part of a survey's link that follows the #.

The code is in no page until a response is stored. The part after the # reaches the server only if
someone pastes the link, or if a mail gateway escapes the #.
"""

import re
from urllib.parse import quote, unquote

from django.utils.crypto import constant_time_compare, salted_hmac

from surveys.models import Survey

_HASH = re.compile("#|%(?:25){0,3}23")  # As in fragment.js.
_MAX_FRAGMENT = 1000
_PLACEHOLDER = re.compile(r"\{([A-Za-z0-9_]+)\}")  # As in completion.js.
# Other tools' placeholders look like XXXX, %SURVEY_CODE%, ${e://Field/id}, [id] or <id>.
_OTHER_PLACEHOLDER = re.compile(
    r"(?<==)[Xx]{3,}(?![^&#])|(?<==)%(?![0-9A-F]{2})\w+%|(?<==)\[[^&#]*\]|[$#]?[{<][^&#]*|%7B[^&#]*"
)


def find_completion(survey: Survey) -> dict[str, str] | None:
    completion = {"code": survey.completion_code, "url": survey.completion_url}
    return completion if any(completion.values()) else None


def list_placeholders(survey: Survey) -> list[str]:
    """List the names that a browser fills in from the part of the survey's link after the #."""
    return list(dict.fromkeys(_PLACEHOLDER.findall(survey.completion_url)))


def make_panel_link(survey: Survey) -> str:
    return f"{survey.shared_url}#" + "&".join(f"{name}=…" for name in list_placeholders(survey))


def warn_of_placeholders(survey: Survey) -> str:
    rest = re.sub(r"(?<![${#])" + _PLACEHOLDER.pattern, "", survey.completion_url)
    if not (found := _OTHER_PLACEHOLDER.search(rest)):
        return ""
    return (
        f"Nothing fills “{found[0]}” in the completion link, so participants may get no credit. "
        f"Write {{code}} there, and give the panel the link {survey.shared_url}#code=… with its "
        "own placeholder for the dots, such as SONA's %SURVEY_CODE%."
    )


def make_proof(survey: Survey) -> str:
    """Make the proof that unlocks the completion code. It is the same for all, and names nobody."""
    return salted_hmac("twocoin.thanks", str(survey.pk), algorithm="sha256").hexdigest()[:32]


def is_proof(survey: Survey, given: str) -> bool:
    return constant_time_compare(given, make_proof(survey))


def read_token(pasted: str) -> str:
    """Find the invitation in a pasted link, to which a panel may have added its own values."""
    return re.split("[?&]", _HASH.split(pasted)[-1])[0].strip()


def split_fragment(path: str) -> tuple[str, str]:
    """Split a path whose # was escaped into the real path and the fragment, with its #."""
    meant, *rest = _HASH.split(path, maxsplit=1)
    if not rest:
        return meant, ""
    return meant, "#" + quote(unquote(rest[0][:_MAX_FRAGMENT]), safe="=&?")
