from typing import Any

from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from analytics.exports.files import EXPORTS, Export
from analytics.exports.rows import RowsHeading
from surveys.api.base import FileView, make_serializer
from surveys.common.downloads import MEDIA_TYPES

RowsSerializer = make_serializer(
    RowsHeading,
    rows=serializers.ListField(
        child=serializers.DictField(),
        help_text="From each column's name to a whole number, a choice's label or null.",
    ),
)


def _make_view(export: Export) -> type[FileView]:
    file = {(200, MEDIA_TYPES[export.suffix].partition(";")[0]): bytes}
    responses = RowsSerializer if export.route == "rows.json" else file

    class ExportView(FileView):
        @extend_schema(description=export.description, responses=responses)
        def get(self, request: Request, slug: str, **route: Any) -> HttpResponseBase:
            return export.send(self.get_survey(), self.user, **route)

    return ExportView


ROUTES = [
    path(f"surveys/<slug:slug>/{export.route}", _make_view(export).as_view())
    for export in EXPORTS
    if export.in_api
]
