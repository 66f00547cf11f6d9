"""The JSON form of an analysis's spec, alone and in a plan."""

from copy import deepcopy
from typing import Any

from rest_framework import serializers

from surveys.common.serializers import BoundedDictField, BoundedListField, StrictSerializer
from surveys.definition.analyses.spec import KINDS, MAX_HYPOTHESIS
from surveys.definition.mechanisms.plain import MAX_GROUPS
from surveys.definition.questions import (
    MAX_BACKGROUND,
    MAX_CHOICE_TEXT,
    MAX_NUMBERS,
    MAX_QUESTIONS,
)


def make_name_field(**options: Any) -> serializers.CharField:
    """Make a field for a question's key or a choice."""
    return serializers.CharField(max_length=MAX_CHOICE_TEXT, **options)


def make_yes_field(**options: Any) -> BoundedListField:
    """Make a field for the answers that count as yes."""
    return BoundedListField(child=make_name_field(), max_length=MAX_NUMBERS, **options)


class NamedValuesField(BoundedDictField):
    """A dictionary by questions' keys or by choices. DRF would not check those names."""

    def __init__(self, **options: Any) -> None:
        super().__init__(MAX_GROUPS, **options)

    def run_child_validation(self, data: Any) -> Any:
        named = {make_name_field().run_validation(name): value for name, value in data.items()}
        return super().run_child_validation(named)


class KindField(serializers.ChoiceField):
    """DRF builds a field afresh for each use, and by then the kinds have been registered."""

    def __init__(self) -> None:
        super().__init__(list(KINDS))


class SpecSerializer(StrictSerializer):
    kind = KindField()
    question = make_name_field(required=False, help_text="A private or direct question's key.")
    yes = make_yes_field(
        required=False,
        help_text="The choices, or numbers, that count as yes. By default a scale's `top` choices.",
    )
    questions = BoundedListField(
        child=make_name_field(),
        max_length=MAX_QUESTIONS,
        required=False,
        help_text="For associations: the questions' keys. By default the private yes/no questions "
        "and scales, and those in `yes_for`. For `how_many`: 2 to 6 private yes/no questions. "
        "For `side_by_side`: 2 to 8 yes/no questions or lists.",
    )
    yes_for = NamedValuesField(
        child=make_yes_field(),
        required=False,
        help_text="For associations: from a question's key to its `yes`.",
    )
    by = BoundedListField(
        child=make_name_field(),
        max_length=MAX_BACKGROUND,
        required=False,
        help_text="Keys of background questions. In a survey that gives every row, a regression "
        "also takes direct ones, names of scores, a number's square as `age^2`, and for a direct "
        "`question` one private yes/no question.",
    )
    reference = NamedValuesField(
        child=make_name_field(),
        required=False,
        help_text="From a key in `by` to the choice that the others are compared with.",
    )

    def get_fields(self) -> dict[str, Any]:
        own = {name: field for kind in KINDS.values() for name, field in kind.api_fields.items()}
        return super().get_fields() | deepcopy(own)


class PlannedSerializer(SpecSerializer):
    hypothesis = serializers.CharField(max_length=MAX_HYPOTHESIS, required=False, allow_blank=True)
