"""The question editor: all of a survey's questions as one form field."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from surveys.admin.editor.cards import Card, find_typing_faults, read_cards
from surveys.admin.editor.method_menu import describe_menu, describe_method
from surveys.admin.editor.policy_choice import describe_limits
from surveys.authoring.importing.methods import write_weights
from surveys.authoring.question_keys import CONDITIONS, link_questions, rename_references
from surveys.authoring.scales import USUAL_SCALES, list_doubts
from surveys.definition.answer_types import TYPES, Scale
from surveys.definition.covers import StockQuestion
from surveys.definition.mechanisms import ItemList, Throw
from surveys.definition.question_rules import find_faults
from surveys.definition.questions import MAX_PRIVATE_CHOICES, MAX_QUESTIONS, PRIVATE, Question


class QuestionsWidget(forms.Widget):
    """Each card and heading posts its id under the field's name, so the page gives the order."""

    template_name = "admin/survey/questions_widget.html"
    # The form sets these: the field's errors, the stock questions that other waves have used, and
    # the word for what protects this survey's private answers.
    errors: Sequence[str] = ()
    spent: Sequence[StockQuestion] = ()
    cover = "coins"

    class Media:
        css = {"all": ("admin/questions.css",)}
        js = (
            "admin/question_cards.js",
            "admin/question_methods.js",
            "admin/question_nesting.js",
            "admin/question_conditions.js",
            "admin/question_condition_menus.js",
            "admin/question_dependents.js",
            "admin/question_order.js",
            "admin/question_pictures.js",
            "admin/questions.js",
        )

    def format_value(self, value: Any) -> Any:
        return value or [{}]

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = super().get_context(name, value, attrs)
        cards = context["widget"]["value"]
        asked = {doubt for card in cards for doubt in card.get("doubts", ())}
        return context | {
            "cards": list(self._describe_cards(cards)),
            "blank": _describe({}, []),
            # A label that was saved as a point is not asked about again.
            "points": [doubt for doubt in list_doubts(cards) if doubt not in asked],
            "types": [
                (name, each.shape, each.title, " ".join(each.list_settings()), name in Throw.types)
                for name, each in TYPES.items()
            ],
            "cover": self.cover,
            "scales": USUAL_SCALES,
            "method_menu": describe_menu(self.spent),
            "item_range": (ItemList.fewest_items, ItemList.most_items),
            "limits": describe_limits(),
            "most_questions": MAX_QUESTIONS,
            "most_private_choices": MAX_PRIVATE_CHOICES,
        }

    def _describe_cards(self, cards: Sequence[Card]) -> Iterator[dict[str, Any]]:
        """Describe each card, with the errors that name it. On the page, its id is its place."""
        ids = {card.get("id") or card.get("key"): str(place) for place, card in enumerate(cards)}
        for number, card in enumerate(cards, 1):
            start = f"Question {number}: "
            faults = [error.removeprefix(start) for error in self.errors if error.startswith(start)]
            yield _describe(rename_references(card, lambda name: ids.get(name, name)), faults)

    def value_omitted_from_data(self, data: Mapping[str, Any], files: Any, name: str) -> bool:
        return False

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> list[Card]:
        return read_cards(cast(QueryDict, data), name)


class QuestionsField(forms.Field):
    """This field refuses only what a form can get wrong. The model holds the other rules."""

    widget = QuestionsWidget

    def validate(self, value: Sequence[Card]) -> None:
        typos = [list(find_typing_faults(card, self.widget.cover)) for card in value]
        if any(typos):
            questions = [Question.from_json(card) for card in link_questions(None, value)]
            raise ValidationError(
                [
                    f"Question {place + 1}: {fault}"
                    for place, found in enumerate(typos)
                    for fault in found or find_faults(questions[place], questions[:place])
                ]
            )


def _describe(card: Card, faults: list[str]) -> dict[str, Any]:
    question = Question.from_json(card)
    usual_top = Question("", "", type=Scale.name, choices=question.choices).top
    kind = PRIVATE if question.is_list else question.kind
    return {
        "question": question,
        "kind": kind,
        **describe_method(question, card.get("menu", "")),
        "weights": card.get("typed_weights") or write_weights(question.weights),
        **{name: json.dumps(getattr(question, name).to_json()) for name in CONDITIONS},
        "parents": list(zip(question.choices, question.parents, strict=False)),
        "doubts": card.get("doubts", ()),
        "was": card.get("was") or kind,
        "confirmed": card.get("confirmed"),
        # While this is left empty, it follows the number of choices.
        "top": None if question.top == usual_top else question.top,
        "faults": faults,
    }
