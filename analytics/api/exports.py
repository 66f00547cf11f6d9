from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework_dataclasses.serializers import DataclassSerializer

from analytics.exports import files
from analytics.exports.rows import RowsHeading
from surveys.api.base import FileView


class RowsSerializer(DataclassSerializer[RowsHeading]):
    rows = serializers.ListField(
        child=serializers.DictField(), help_text="From each key to 0, 1, a choice's label or null."
    )

    class Meta:
        dataclass = RowsHeading


class RowsCsvView(FileView):
    @extend_schema(responses={(200, "text/csv"): str})
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """One randomized row per response, not to be averaged as it is. 409 until final."""
        return files.send_rows_csv(self.get_survey())


class RowsJsonView(FileView):
    @extend_schema(responses=RowsSerializer)
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The same rows, with the design and the number of answers not shown. 409 until final."""
        return files.send_rows_json(self.get_survey())
