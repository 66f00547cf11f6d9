"""The usual scales, and labels such as “N/A” at a scale's end, which are seldom points on it.

Counted as a point, such an answer would pass for the best or the worst. Only the owner knows
whether it is one, so this module changes a question only on the owner's answer.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import takewhile
from typing import Any

from django.template.defaultfilters import pluralize

from surveys.common.lists import join_first
from surveys.definition.questions import Question

# The editor fills these in with one click, and an import can ask for them by name.
USUAL_SCALES = {
    "Agreement": ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"),
    "Frequency": ("Never", "Rarely", "Sometimes", "Often", "Always"),
    "0 to 10": tuple(str(point) for point in range(11)),
}


# The owner's two answers.
POINT, NO_POINT = "point", "no_point"

# Both patterns match folded labels, in the languages of the interface.
_ABBREVIATION = re.compile(r"n ?a|d ?k( n ?a)?|k ?a|n ?z|w ?n|ns( ?n[acr])?|nsp|n ?c|s ?o|nsa")
_PHRASES = (
    "not applicable|inapplicable|not relevant|(does not|doesn ?t) apply|(do not|don ?t) know",
    "not sure|unsure|no opinion|no answer|(cannot|can ?t) (say|judge)|(prefer|rather) not",
    "nicht zutreffend|nicht anwendbar|entfallt|betrifft mich nicht|weiss (ich |es )?nicht",
    "keine (angabe|antwort|meinung|ahnung)|nicht (beurteilen|beurteilbar|sagen)",
    "no (se )?aplica|no aplicable|no procede|no corresponde|no (lo )?se$|no sabe|no contesta",
    "sin opinion|prefiero no",
    "sans objet|(non|pas) (applicable|concernee?)|ne s applique pas|ne sai[st] pas",
    "sans (avis|opinion)|ne (se|me) prononce pas|prefere ne pas",
    "nao (se )?aplica|nao aplicavel|nao sei|nao sabe|sem opiniao|prefiro nao",
    "لا ينطبق|غير منطبق|لا اعرف|لا اعلم|لا ادري|لا راي|غير متاكد|افضل عدم",
)
_PHRASE = re.compile(rf"\b({'|'.join(_PHRASES)})\b")


@dataclass(frozen=True)
class Doubt:
    """A label that may be no point. The owner is asked once, for all the scales that have it.

    If it is `movable`, the label can become the question's “not applicable” answer.
    """

    label: str
    movable: bool

    @property
    def name(self) -> str:
        """The name of the form field that holds the owner's answer."""
        return f"doubt-{sha256(ascii(self).encode()).hexdigest()[:16]}"


def find_doubts(question: Question) -> list[Doubt]:
    if not question.answer_type.favourable:
        return []
    ends = (reversed(question.choices), question.choices)
    labels = dict.fromkeys(label for end in ends for label in takewhile(_is_doubtful, end))
    has_room = question.direct and not question.not_applicable
    return [Doubt(label, has_room and place == 0) for place, label in enumerate(labels)]


def list_doubts(items: Iterable[Mapping[str, Any]]) -> list[Doubt]:
    return list(dict.fromkeys(d for item in items for d in find_doubts(Question.from_json(item))))


def is_answered(doubt: Doubt, answers: Mapping[str, Any]) -> bool:
    return answers.get(doubt.name) in (POINT, NO_POINT)


def settle_doubts(item: dict[str, Any], answers: Mapping[str, Any]) -> dict[str, Any]:
    """Take the labels that the owner called no points off the scale.

    Such a label becomes the “not applicable” answer, or else the question becomes optional.
    """
    question = Question.from_json(item)
    choices = list(question.choices)
    for doubt in find_doubts(question):
        if answers.get(doubt.name) == NO_POINT:
            choices.remove(doubt.label)
            instead = {"not_applicable": doubt.label} if doubt.movable else {"required": False}
            item = item | instead | {"choices": choices}
    return item


def warn_of_doubts(questions: Sequence[Question], first: int = 1) -> list[str]:
    numbers: dict[Doubt, list[str]] = {}
    for number, question in enumerate(questions, first):
        for doubt in find_doubts(question):
            numbers.setdefault(doubt, []).append(str(number))
    return [
        f"In question{pluralize(found)} {join_first(found)}, “{doubt.label}” counts as a "
        "point at the end of the scale, like the best or the worst answer. If it is not one, "
        + (
            "take it out of the choices and make it the “not applicable” answer (not_applicable)."
            if doubt.movable
            else "remove it and let people skip the question. Only a direct question can have "
            "a “not applicable” answer, and only one."
        )
        for doubt, found in numbers.items()
    ]


def _is_doubtful(label: str) -> bool:
    """Match a label, ignoring case, accents, punctuation and a code such as the 9 of “9 = N/A”."""
    letters = unicodedata.normalize("NFKD", label[:200].casefold())
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = " ".join(re.findall(r"[^\W\d_]+", plain))
    return bool(_ABBREVIATION.fullmatch(words) or _PHRASE.search(words))
