"""Read the editor's cards and headings as the browser posts them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.http import QueryDict

from surveys.authoring.importing.methods import join_method_parts, read_weights
from surveys.authoring.question_keys import rename_references
from surveys.authoring.scales import is_answered, list_doubts, settle_doubts
from surveys.definition.answer_types import TYPES, ItemCount, OneChoice, Scale, YesNo
from surveys.definition.mechanisms import METHOD_FORMS
from surveys.definition.questions import BACKGROUND, LIST, PRIVATE, RANDOM, find_kind

# A question as it is stored, or as it was typed. A typed one also says what kind it `was` when
# its card appeared, and whether the loss of its cover is `confirmed`. Its `doubts` are the labels
# at the ends of its scale that the owner has yet to call points or not, and its `faults` are what
# could not be read. Other typed cards name it by its `id`, since it may have no key yet.
Card = dict[str, Any]

_NUMBER_LABELS = {
    "top": "count of favourable choices",
    "min": "lowest value",
    "max": "highest value",
}
# A card with none of these is empty, and is left out.
_CONTENT = ("text", "key", "choices", "help", "method", "items", "show_if", "pictures")
_FIXED_TYPES = {BACKGROUND: OneChoice.name, RANDOM: OneChoice.name, LIST: ItemCount.name}


def read_cards(data: QueryDict, name: str) -> list[Card]:
    """Read the cards in order. A heading joins the next card, or else gets an empty one."""
    cards: list[Card] = []
    heading: Card = {}
    ids: dict[str, str] = {}
    for number in dict.fromkeys(data.getlist(name)):
        inputs = _Inputs(data, f"{name}-{number}")
        if (found := _read_heading(inputs))["section"] or found["section_if"]:
            cards += [heading] if heading else []
            heading = found
        card = settle_doubts(_read_card(inputs), data)
        if any(map(card.get, _CONTENT)):
            ids[number] = f"#{len(cards)}"
            cards.append(card | heading | {"id": ids[number]})
            heading = {}
    cards += [heading] if heading else []
    unanswered = {doubt for doubt in list_doubts(cards) if not is_answered(doubt, data)}
    for card in cards:
        card["doubts"] = [doubt for doubt in list_doubts([card]) if doubt in unanswered]
        unanswered -= {*card["doubts"]}

    def find_id(number: str) -> str:
        """Find a card's id. A removed card must not pass for another one on the next page."""
        return ids.get(number, f"removed {number}" if number.isdecimal() else number)

    return [rename_references(card, find_id) for card in cards]


def find_typing_faults(card: Card, cover: str) -> Iterator[str]:
    if card.get("was") == PRIVATE and card["kind"] not in (PRIVATE, LIST) and not card["confirmed"]:
        yield f"it was private. Tick “Take the {cover} away”, or make it private again."
    for doubt in card.get("doubts", ()):
        yield f"say whether “{doubt.label}” is a point on its scale."
    for name, label in _NUMBER_LABELS.items():
        if isinstance(card.get(name), str):
            yield f"its {label} must be a whole number, not {card[name][:40]!r}."
    if card.get("section_if") and not card["section"]:
        yield "name the section that starts here, or remove that section's condition."
    yield from card.get("faults", ())


class _Inputs:
    """One card's or heading's inputs."""

    def __init__(self, data: QueryDict, prefix: str) -> None:
        self.data, self.prefix = data, prefix

    def __contains__(self, name: str) -> bool:
        return f"{self.prefix}-{name}" in self.data

    def read(self, name: str) -> str:
        return str(self.data.get(f"{self.prefix}-{name}", "")).strip()

    def read_lines(self, name: str) -> list[str]:
        return [line for line in self.read(name).splitlines() if line.strip()]

    def read_all(self, name: str) -> list[str]:
        return self.data.getlist(f"{self.prefix}-{name}")

    def read_number(self, name: str) -> int | str | None:
        """Read a whole number. Anything else stays as it was typed, to be shown again."""
        with suppress(ValueError):
            return int(re.sub(r"\.0{1,2}$", "", self.read(name)))
        return self.read(name) or None

    def read_condition(self, name: str) -> dict[str, Any]:
        """Read the JSON that the page's script writes. A clause of another shape has no answers."""
        with suppress(ValueError, RecursionError, AttributeError):
            clauses = json.loads(self.read(name) or "{}").items()
            return {key: given if _is_clause(given) else [] for key, given in clauses}
        return {"unreadable": []}


def _is_clause(given: object) -> bool:
    if isinstance(given, dict):
        return all(type(end) is int for end in given.values())
    return isinstance(given, list) and all(isinstance(answer, str) for answer in given)


def _read_heading(inputs: _Inputs) -> Card:
    return {"section": inputs.read("section"), "section_if": inputs.read_condition("section_if")}


def _read_card(inputs: _Inputs) -> Card:
    """Read one card, ignoring the inputs that its kind and type hide."""
    kind = inputs.read("kind") or PRIVATE
    takes_method = "method" in find_kind(kind).takes and inputs.read("type") in ("", YesNo.name)
    method = inputs.read("method") if takes_method else ""
    kind = LIST if method == LIST else kind
    type_ = _FIXED_TYPES.get(kind) or inputs.read("type")
    settings = [] if kind == LIST else TYPES.get(type_, OneChoice).list_settings()
    answer_type = TYPES.get(type_ or YesNo.name, OneChoice)
    takes = find_kind(kind).takes
    nested = "within" in takes and inputs.read("within")
    applies = {
        "good": issubclass(answer_type, YesNo),
        "score": issubclass(answer_type, YesNo | Scale),
        "not_applicable": "not_applicable" in takes,
        "within": nested,
    }
    return {
        **{name: inputs.read(name) for name in ("key", "text", "help", "was")},
        **{name: inputs.read(name) for name in applies if applies[name]},
        "reverse": "reverse" in settings and "reverse" in inputs,
        "parents": inputs.read_all("parents") if nested else [],
        **{name: inputs.read_number(name) for name in _NUMBER_LABELS if name in settings},
        "kind": kind,
        "type": type_,
        "required": "required" in takes and "required" in inputs,
        "confirmed": "confirmed" in inputs,
        "choices": inputs.read_lines("choices") if "choices" in settings else [],
        "items": inputs.read_lines("items") if "items" in takes else [],
        "show_if": inputs.read_condition("show_if"),
        "pictures": _read_pictures(inputs),
        **(_read_method(inputs, method) if method and "method" in takes else {}),
        **(_read_draw(inputs) if "weights" in takes else {}),
    }


def _read_method(inputs: _Inputs, form: str) -> Card:
    if not (method := METHOD_FORMS.get(form)):
        return {"method": {"name": form}}  # The rules for questions refuse it by name.
    parts = {part: inputs.read(part) for part in method.list_settings()}
    card: Card = {"method": join_method_parts(method.name, parts), "menu": form}
    if method.is_extended() and not parts["opposite"]:
        card["faults"] = [f"write the opposite question, or choose plain {method.name}."]
    return card


def _read_pictures(inputs: _Inputs) -> list[Card]:
    names = ("image", "alt", "beside")
    rows = zip(*map(inputs.read_all, names), strict=False)
    return [dict(zip(names, row, strict=True)) for row in rows]


def _read_draw(inputs: _Inputs) -> Card:
    typed = inputs.read("weights")
    try:
        return {"weights": read_weights(typed)}
    except ValueError as error:
        return {"typed_weights": typed, "faults": [str(error)]}
