"""The words that people write for a question's column, kind and type, in any spelling."""

import re
import unicodedata

from surveys.definition.answer_types import ALL_TYPES, OneChoice, Scale, TickAll, WholeNumber, YesNo
from surveys.definition.questions import KINDS

QUESTION_NAMES = ("question", "text", "question text", "questions", "wording")
_TYPE_NAMES = {
    YesNo.name: ("yes no", "yes or no", "yesno", "y n", "boolean", "true false"),
    OneChoice.name: ("choice", "one choice", "single choice", "single", "choose one", "select one"),
    Scale.name: ("scale", "likert", "likert scale", "rating", "rating scale", "ordered"),
    WholeNumber.name: ("number", "whole number", "integer", "numeric"),
    TickAll.name: (
        *("multiple", "checkbox", "checkboxes", "select multiple", "multi select", "multiselect"),
        *(
            f"{verb} all{rest}"
            for verb in ("tick", "check", "select", "choose")
            for rest in ("", " that apply")
        ),
    ),
}
_TYPES = {
    name: type_
    for type_ in ALL_TYPES
    for name in (type_.replace("_", " "), *_TYPE_NAMES.get(type_, ()))
}


def read_label(label: str) -> dict[str, str] | None:
    """Read a kind, a type or both, as in "private scale". Return None for any other words."""
    words = fold_to_words(label).split()
    found = {"kind": words.pop(0)} if words and words[0] in KINDS else {}
    if not words:
        return found
    type_ = _TYPES.get(" ".join(words))
    return found | {"type": type_} if type_ else None


def fold_to_words(label: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold_width(label).casefold()))


def fold_width(cell: str) -> str:
    """Narrow the wide characters of East Asian keyboards. No label needs more than 100."""
    return unicodedata.normalize("NFKC", cell[:100])


def fold_accents(word: str) -> str:
    """Drop a short word's accents, capitals and full stop, so that "Sí." reads as "si"."""
    letters = unicodedata.normalize("NFKD", word[:60].strip(" .").casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
