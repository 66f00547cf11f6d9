"""Paper forms, and importing the responses that come back from the field."""

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from surveys.api.base import FileView, OwnerView, make_serializer
from surveys.common.downloads import MEDIA_TYPES, send_file
from surveys.common.serializers import StrictSerializer
from surveys.paper.blank_sheets import download_blank_sheet
from surveys.paper.importing import ImportReport, import_responses
from surveys.paper.printing import write_paper_form


class ResponseFileSerializer(StrictSerializer):
    file = serializers.FileField(help_text="CSV or XLSX, with a column for each question's key.")
    preview = serializers.BooleanField(default=False, help_text="Only check the file.")


class ResponsesView(OwnerView):
    serializer_class = make_serializer(ImportReport)
    parser_classes = [MultiPartParser]

    @extend_schema(request=ResponseFileSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Import responses that were randomized on paper or on a device: all of them, or none."""
        survey, fields = self.get_survey(), self.read(ResponseFileSerializer)
        return self.send(import_responses(survey, self.user, **fields))


class BlankSheetView(FileView):
    @extend_schema(responses={(200, "text/csv"): str, (200, MEDIA_TYPES[".xlsx"]): bytes})
    def get(self, request: Request, slug: str, suffix: str) -> HttpResponse:
        """An empty sheet to type paper forms into."""
        return download_blank_sheet(self.get_survey(), suffix)


class PaperFormView(FileView):
    @extend_schema(
        parameters=[OpenApiParameter("lang", description="Default: the survey's `language`.")],
        responses={(200, "text/html"): str},
    )
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The survey as a page to print, which needs no other file."""
        form = write_paper_form(self.get_survey(), request.query_params.get("lang", ""))
        return send_file(form, f"{slug}-form.html")
