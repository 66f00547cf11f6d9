"""What is left to translate, and the translator's spreadsheet."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from surveys.api.base import FileView, OwnerView, make_serializer
from surveys.common.downloads import MEDIA_TYPES
from surveys.common.serializers import StrictSerializer
from surveys.translations.sentences import list_sentences
from surveys.translator.rows import list_progress
from surveys.translator.sheets import SavedTranslation, download_sheet, upload_sheet
from surveys.validators import clean_tag


class KeyField(serializers.CharField):
    """Writes a text as its key. In a definition, a sentence of the interface goes by its name."""

    def to_representation(self, text: Any) -> str:
        return list_sentences()[text.path[1]].name if text.interface else str(text.key)


class LanguageSerializer(StrictSerializer):
    tag = serializers.CharField(source="language.tag")
    name = serializers.CharField(source="language.name", help_text="In the language itself.")
    direction = serializers.CharField(source="language.direction", help_text="`ltr` or `rtl`.")
    untranslated = serializers.ListField(child=KeyField(), help_text="Their keys.")
    outdated = serializers.ListField(child=KeyField(), help_text="Their keys.")
    untranslated_interface = serializers.ListField(
        source="sentences", child=KeyField(), help_text="Their keys in a translation's `interface`."
    )


class LanguagesSerializer(StrictSerializer):
    languages = LanguageSerializer(many=True)


class TranslationSheetSerializer(StrictSerializer):
    file = serializers.FileField(help_text="The translator's sheet, as CSV or XLSX.")


class LanguagesView(OwnerView):
    serializer_class = LanguagesSerializer

    @extend_schema(operation_id="surveys_languages_list")
    def get(self, request: Request, slug: str) -> Response:
        """The survey's languages, its own first, with what is untranslated or outdated."""
        return self.send({"languages": list_progress(self.get_survey())})


class TranslationUploadView(OwnerView):
    serializer_class = make_serializer(SavedTranslation)
    parser_classes = [MultiPartParser]

    @extend_schema(request=TranslationSheetSerializer)
    def post(self, request: Request, slug: str, tag: str) -> Response:
        """Save a translator's sheet: all of its rows or none. An empty cell changes nothing."""
        survey, file = self.get_survey(), self.read(TranslationSheetSerializer)["file"]
        return self.send(upload_sheet(survey, self.user, clean_tag(tag), file))


class TranslationSheetView(FileView):
    @extend_schema(responses={(200, "text/csv"): bytes})
    def get(self, request: Request, slug: str, tag: str) -> HttpResponse:
        """The sheet for a translator into this language, which the survey need not have yet."""
        return download_sheet(self.get_survey(), clean_tag(tag), "csv")


class TranslationWorkbookView(FileView):
    @extend_schema(responses={(200, MEDIA_TYPES[".xlsx"]): bytes})
    def get(self, request: Request, slug: str, tag: str) -> HttpResponse:
        """The translator's sheet as a workbook."""
        return download_sheet(self.get_survey(), clean_tag(tag), "xlsx")
