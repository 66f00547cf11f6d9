"""Import questions, export a definition, and draw a survey's link."""

import json
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.fields import empty
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from surveys.accounts.access import get_survey
from surveys.api.base import FileView, OwnerView
from surveys.authoring.editing import write_definition
from surveys.authoring.importing.imports import preview_import, read_source, save_import
from surveys.authoring.importing.policy_conflicts import Visibility
from surveys.authoring.importing.xlsform.conversion import convert_by_key
from surveys.authoring.importing.xlsform.file import FormFile
from surveys.authoring.importing.xlsform.outline import FORM_KINDS
from surveys.authoring.schema import QuestionSerializer, RangeSerializer, SurveySerializer
from surveys.common.downloads import send_file
from surveys.common.languages import MAX_TAG
from surveys.common.links import draw_qr_code
from surveys.common.lists import join_words
from surveys.common.serializers import BoundedDictField, StrictSerializer
from surveys.models import Role, Survey
from surveys.models.survey import MAX_MIN_GROUP

MAX_ENTRIES = 1000


class ObjectField(BoundedDictField):
    """An object that may come as a JSON string beside a file. DRF would read that as empty."""

    def get_value(self, dictionary: Any) -> Any:
        return dictionary.get(self.field_name, empty)

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        try:
            given = json.loads(data) if isinstance(data, str) else data
        except (ValueError, RecursionError):
            raise serializers.ValidationError("Give a JSON object.") from None
        return super().to_internal_value(given)


class ImportSerializer(StrictSerializer):
    text = serializers.CharField(default="", trim_whitespace=False, help_text="One a line.")
    file = serializers.FileField(required=False, help_text="CSV, XLSX, an XLSForm or a definition.")
    survey = serializers.SlugField(required=False, help_text="A draft to add to. Default: new.")
    title = serializers.CharField(default="", help_text="For a new survey.")
    preview = serializers.BooleanField(default=False, help_text="Only show what was read.")
    kinds = ObjectField(
        MAX_ENTRIES,
        child=serializers.ChoiceField(FORM_KINDS),
        required=False,
        help_text="For an XLSForm: from keys to kinds, with `*` for the rest.",
    )
    ranges = ObjectField(
        MAX_ENTRIES,
        child=RangeSerializer(),
        required=False,
        help_text="For an XLSForm: from an integer's key to its `min` and `max`.",
    )
    languages = ObjectField(
        MAX_ENTRIES,
        child=serializers.CharField(max_length=MAX_TAG),
        required=False,
        help_text="For an XLSForm: from its names for languages, or `default`, to their tags.",
    )
    min_group = serializers.IntegerField(
        min_value=1, max_value=MAX_MIN_GROUP, required=False, help_text="For a new survey."
    )
    release = serializers.ChoiceField(
        Survey.Release.choices, required=False, help_text="For a new survey."
    )
    drop_conditions = serializers.BooleanField(
        default=False,
        help_text="Leave out the conditions that the survey's privacy does not allow.",
    )


class ImportedSerializer(StrictSerializer):
    questions = QuestionSerializer(many=True)
    notes = serializers.ListField(child=serializers.CharField())
    survey = SurveySerializer(allow_null=True, help_text="Null in a preview.")


class ImportView(OwnerView):
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(
        request=ImportSerializer, responses={200: ImportedSerializer, 201: ImportedSerializer}
    )
    def post(self, request: Request) -> Response:
        """Read questions from text or a file, and save all of them or none."""
        given = self.read(ImportSerializer)
        draft = (
            get_survey(self.user, Role.EDITOR, slug=given["survey"])
            if given.get("survey")
            else None
        )
        source = read_source(given["text"], given.get("file"))
        decided = {name: given[name] for name in ("kinds", "ranges", "languages") if name in given}
        if isinstance(source, FormFile):
            source = convert_by_key(source, draft, **decided)
        elif decided:
            raise ValidationError(f"Only an XLSForm takes {join_words([*decided])}.")
        settings: dict[str, Any] = {
            name: given[name] for name in ("min_group", "release") if name in given
        }
        visibility = Visibility(settings, given["drop_conditions"])
        preview = preview_import(source, draft, given["title"], visibility)
        notes = [*preview.notes, *preview.changes]
        body = {"questions": preview.definition["questions"], "notes": notes}
        if given["preview"]:
            return Response(body | {"survey": None})
        survey = save_import(preview.definition, self.user, draft)
        return Response(body | {"survey": SurveySerializer(survey).data}, status=201)


class DefinitionView(FileView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The definition without its link and schedule, ready to import anywhere."""
        return send_file(write_definition(self.get_survey()), f"{slug}.json")


class QrCodeView(FileView):
    @extend_schema(responses={(200, "image/svg+xml"): str})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The link as a QR code, for a slide or a poster. An arm gives its experiment's."""
        return send_file(draw_qr_code(self.get_survey().shared_url), f"{slug}.svg")
