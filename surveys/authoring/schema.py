"""A survey's JSON form, for the API and for imports. Its rules are in the model."""

from datetime import datetime
from typing import Any

from django.db import models
from django.utils import timezone
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from surveys.common.serializers import BoundedDictField, BoundedListField, StrictSerializer
from surveys.definition import questions
from surveys.definition.analyses.schema import PlannedSerializer
from surveys.definition.analyses.spec import MAX_PLANNED
from surveys.definition.answer_types import ALL_TYPES, WholeNumber
from surveys.definition.fields import DEFINITION_FIELDS
from surveys.definition.mechanisms import OWN_METHODS, ItemList
from surveys.definition.mechanisms.plain import MAX_GROUPS
from surveys.definition.mechanisms.registry import CHANCES, TEXTS
from surveys.definition.pictures import MAX_ALT, MAX_PICTURES
from surveys.definition.questions import MAX_CHOICE_TEXT, MAX_QUESTIONS, MAX_SECTION, MAX_TEXT
from surveys.models import State, Survey
from surveys.models.survey import RetentionState
from surveys.translations.sentences import name_sentences
from surveys.validators import MAX_EMBED_ORIGINS, validate_year

_END = {"type": "integer"}


class NumberField(serializers.FloatField):
    """A number that stays whole if it is whole, so that a definition comes back as sent."""

    def to_internal_value(self, data: Any) -> float:
        return _keep_whole(super().to_internal_value(data))

    def to_representation(self, value: float) -> Any:
        return _keep_whole(value)


def _keep_whole(number: float) -> float:
    return int(number) if float(number).is_integer() else number


@extend_schema_field({"oneOf": [{"type": "number"}, {"type": "string"}]})
class ChanceField(serializers.CharField):
    def __init__(self, help_text: str) -> None:
        super().__init__(required=False, max_length=40, help_text=help_text)

    def to_internal_value(self, data: Any) -> Any:
        return data if type(data) is float else super().to_internal_value(data)

    def run_validators(self, value: Any) -> None:
        super().run_validators(str(value))

    def to_representation(self, value: Any) -> Any:
        return value


class MethodSerializer(StrictSerializer):
    name = serializers.ChoiceField(tuple(OWN_METHODS))

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        every = [chance for method in OWN_METHODS.values() for chance in method.takes_chances]
        for name in CHANCES:
            meanings = " Or: ".join(chance.about for chance in every if chance.name == name)
            fields[name] = ChanceField(f'{meanings} A number, or a fraction such as "1/6".')
        for name, text in TEXTS.items():
            fields[name] = serializers.CharField(
                max_length=MAX_TEXT, required=False, help_text=f"{text.about.capitalize()}."
            )
        return fields


class ImageField(serializers.CharField):
    """An image as text. Decoding it checks its characters far faster than DRF's validators."""

    def run_validators(self, value: Any) -> None:
        pass


class PictureSerializer(StrictSerializer):
    image = ImageField(help_text="A PNG, JPEG or WebP file, as a `data:` address.")
    alt = serializers.CharField(max_length=MAX_ALT, help_text="What the picture shows.")
    beside = serializers.CharField(
        max_length=MAX_TEXT,
        required=False,
        allow_blank=True,
        help_text="A choice, or a list's item. By default it stands beside the question's text.",
    )


class RangeSerializer(StrictSerializer):
    min = serializers.IntegerField(required=False)
    max = serializers.IntegerField(required=False)


@extend_schema_field(
    {
        "oneOf": [
            {"type": "string"},
            {"type": "array", "items": {"type": "string"}},
            {"type": "object", "properties": {"min": _END, "max": _END}},
        ]
    }
)
class AnswersField(BoundedListField):
    """One answer, a list of them, or a number's range."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            return dict(RangeSerializer().run_validation(data))
        return super().to_internal_value([data] if isinstance(data, str) else data)

    def to_representation(self, data: Any) -> Any:
        return data


class ConditionField(BoundedDictField):
    child = AnswersField(
        child=serializers.CharField(max_length=MAX_CHOICE_TEXT),
        max_length=WholeNumber.most_values + 1,
    )

    def __init__(self, help_text: str = "") -> None:
        super().__init__(MAX_QUESTIONS, required=False, help_text=help_text)


class OffsetDateTimeField(serializers.DateTimeField):
    def enforce_timezone(self, value: datetime) -> datetime:
        if timezone.is_naive(value):
            raise serializers.ValidationError("Give the offset, as in 2030-05-01T17:00:00+02:00.")
        validate_year(value)
        return super().enforce_timezone(value)


class TranslationsField(serializers.DictField):
    def to_representation(self, value: dict[str, Any]) -> dict[str, Any]:
        return {tag: name_sentences(translation) for tag, translation in value.items()}


def _optional_text(longest: int, about: str | None = None) -> serializers.CharField:
    return serializers.CharField(
        max_length=longest, required=False, allow_blank=True, help_text=about
    )


def _optional_texts(most: int, longest: int, about: str | None = None) -> BoundedListField:
    text = serializers.CharField(max_length=longest)
    return BoundedListField(child=text, max_length=most, required=False, help_text=about)


class QuestionSerializer(StrictSerializer):
    key = serializers.CharField(required=False, help_text=f"Matches `{questions.KEY_PATTERN}`.")
    text = serializers.CharField(max_length=MAX_TEXT)
    kind = serializers.ChoiceField(questions.KINDS, required=False)
    type = serializers.ChoiceField(
        tuple(ALL_TYPES), required=False, help_text="By default `yes_no`, or `choice` with choices."
    )
    required = serializers.BooleanField(required=False)  # type: ignore[assignment]
    choices = _optional_texts(MAX_GROUPS, MAX_CHOICE_TEXT)
    top = serializers.IntegerField(
        required=False, help_text="How many of a scale's last choices count as favourable."
    )
    min = serializers.IntegerField(required=False, help_text="A number's lowest value.")
    max = serializers.IntegerField(required=False, help_text="A number's highest value.")
    help = _optional_text(MAX_TEXT)
    section = _optional_text(MAX_SECTION, "A heading that starts a new section at this question.")
    reverse = serializers.BooleanField(
        required=False, help_text="A scale's first `top` choices are the favourable ones."
    )
    good = serializers.ChoiceField(
        ("yes", "no"), required=False, help_text="The welcome answer to a yes/no question."
    )
    not_applicable = _optional_text(
        MAX_CHOICE_TEXT, "The label of one more answer to a direct question, which no share counts."
    )
    score = _optional_text(MAX_SECTION, "The name of the score that this question belongs to.")
    within = serializers.CharField(
        required=False, help_text="The key of an earlier background question, such as a department."
    )
    parents = _optional_texts(
        MAX_GROUPS, MAX_CHOICE_TEXT, "For each choice, the answer to `within` under which it lies."
    )
    method = MethodSerializer(
        required=False, help_text="How a private yes/no question is protected, in place of coins."
    )
    items = _optional_texts(
        ItemList.most_items,
        MAX_TEXT,
        "A list's harmless statements. Its `text` is the sensitive one.",
    )
    weights = BoundedListField(
        child=NumberField(),
        max_length=questions.MAX_CHOICES,
        required=False,
        help_text="How likely each choice of a random question is. By default all are alike.",
    )
    show_if = ConditionField("The earlier answers that show it.")
    section_if = ConditionField("The earlier answers that show the section that it starts.")
    pictures = BoundedListField(child=PictureSerializer(), max_length=MAX_PICTURES, required=False)


class SurveySerializer(StrictSerializer, serializers.ModelSerializer[Survey]):
    serializer_field_mapping = {
        **serializers.ModelSerializer.serializer_field_mapping,
        models.DateTimeField: OffsetDateTimeField,
    }

    questions = QuestionSerializer(many=True, required=False, max_length=questions.MAX_QUESTIONS)  # type: ignore[call-arg]
    plan = BoundedListField(child=PlannedSerializer(), max_length=MAX_PLANNED, required=False)
    embed_origins = BoundedListField(
        child=serializers.CharField(), max_length=MAX_EMBED_ORIGINS, required=False
    )
    language = serializers.CharField(required=False, help_text="A BCP 47 tag. Default: `en`.")
    translations = TranslationsField(
        required=False,
        help_text='By BCP 47 tag: {"de": {"title": "…", "questions": {"team": {"text": "…", '
        '"choices": ["…"]}}}}. A question also takes `items`, and the texts of its `method`. A '
        "language that is not built in also takes `interface` and `name`.",
    )
    outdated_translations = serializers.DictField(
        required=False,
        help_text="By tag and key, the older wording that a translation was made from. "
        "Leave one out to say that it is still right.",
    )
    state = serializers.ChoiceField(State.values, read_only=True)
    url = serializers.URLField(read_only=True, help_text="Where respondents answer.")
    experiment = serializers.SlugField(
        source="experiment_slug",
        read_only=True,
        allow_null=True,
        help_text="If it is an arm. Then hand out the experiment's link, and not `url`.",
    )
    epsilon_over_waves = serializers.FloatField(
        read_only=True, help_text="For a person who answers this wave and every earlier one."
    )

    retention_state = serializers.ChoiceField(
        RetentionState.values,
        read_only=True,
        help_text="Of the responses. `ending_soon` warns of their deletion, 14 days ahead.",
    )
    retention_ends_at = serializers.DateTimeField(read_only=True, allow_null=True)
    responses_deleted_at = serializers.DateTimeField(read_only=True, allow_null=True)

    class Meta:
        model = Survey
        read_only_fields = ("final", "example", "created_at", "opened_at", "closed_at", "wave")
        fields = (
            *DEFINITION_FIELDS,
            *("state", "url", *read_only_fields, "epsilon_over_waves", "experiment"),
            *("retention_state", "retention_ends_at", "responses_deleted_at"),
        )


def read_definition(data: object, survey: Survey | None = None) -> dict[str, Any]:
    """Check and return the fields that `data` sets, for a new survey or as changes to `survey`."""
    serializer = SurveySerializer(survey, data=data, partial=survey is not None)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
