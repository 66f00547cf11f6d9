"""What all API routes share: their base views, one form for errors, and the OpenAPI schema."""

from copy import deepcopy
from dataclasses import asdict
from typing import Any, cast

from django.contrib.auth.models import User
from django.core import exceptions as django_exceptions
from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction
from rest_framework import exceptions, serializers
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import exception_handler
from rest_framework_dataclasses.serializers import DataclassSerializer

from surveys.accounts.access import get_survey
from surveys.common.serializers import list_faults
from surveys.errors import Refused, error_response
from surveys.models import Role, Survey


def make_serializer(shape: type, name: str | None = None, **fields: Any) -> type[Serializer[Any]]:
    """Make a serializer that writes a dataclass as it is, far faster than DRF's fields would.

    The OpenAPI schema describes the dataclass under its own name or `name`, with any `fields` in
    place of those that its annotations give.
    """

    class Described(DataclassSerializer[Any]):
        class Meta:
            dataclass, ref_name = shape, name

        def get_fields(self) -> dict[str, Any]:
            return super().get_fields() | deepcopy(fields)

        def to_representation(self, instance: Any) -> dict[str, Any]:
            return asdict(instance)

    return Described


class OwnerView(GenericAPIView[Any]):
    """The base of every API view: it knows the token's user and finds their surveys."""

    queryset = Survey.objects.none()  # For the schema, which reads the slug's type from it.

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def usual_role(self) -> Role:
        """Unless a route says otherwise, viewers may read and editors may change."""
        return Role.VIEWER if self.request.method in SAFE_METHODS else Role.EDITOR

    def get_survey(self, role: Role | None = None) -> Survey:
        return get_survey(self.user, role or self.usual_role, slug=self.kwargs["slug"])

    def read(self, serializer: type[Serializer[Any]]) -> dict[str, Any]:
        """Check and return the request's fields, which for a GET are those of its query."""
        reading = self.request.method in SAFE_METHODS
        fields = serializer(data=self.request.query_params if reading else self.request.data)
        fields.is_valid(raise_exception=True)
        return dict(fields.validated_data)

    def send(self, instance: object, **options: Any) -> Response:
        """Reply with one object or a list of them, as the view's `serializer_class` writes it."""
        written = self.get_serializer(instance, many=isinstance(instance, list))
        return Response(written.data, **options)

    def send_page(self, rows: QuerySet[Any], serializer: type[Serializer[Any]]) -> Response:
        page = self.paginate_queryset(rows)
        return self.get_paginated_response(serializer(page, many=True).data)


class FileView(OwnerView):
    """A view whose route names the format, so that it ignores what `Accept` asks for."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponseBase | None:
    """Give every error the same form: a code, a sentence, and for bad input its fields."""
    if isinstance(error, Refused):
        return error.as_response()
    if isinstance(error, django_exceptions.RequestDataTooBig):
        return error_response(413, "too_large", "A request holds at most 10 MB.")
    if isinstance(error, RecursionError):
        return error_response(400, "parse_error", "The JSON is nested too deeply.")
    if isinstance(error, django_exceptions.ValidationError | exceptions.ValidationError):
        faults = list_faults(serializers.as_serializer_error(error))
        fields: dict[str, list[str]] = {}
        for path, fault in faults:
            fields.setdefault(path, []).append(fault)
        detail = " ".join(f"{path}: {fault}" if path else fault for path, fault in faults[:10])
        return error_response(400, "invalid", detail, fields=fields)
    if isinstance(error, Http404):
        error = exceptions.NotFound(*error.args)
    elif isinstance(error, django_exceptions.PermissionDenied):
        error = exceptions.PermissionDenied(*error.args)
    response = exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.APIException):
        response.data = {"error": error.default_code, "detail": str(error.detail)}
    return response


class ErrorSerializer(serializers.Serializer[Any]):
    error = serializers.CharField(help_text="A stable code.")
    detail = serializers.CharField(help_text="The cause, in words.")


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "surveys.api.auth.BearerAuthentication"
    name = "bearer"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Schema(AutoSchema):
    def _insert_field_validators(self, field: Any, schema: dict[str, Any]) -> None:
        """Let text be blank or fit its pattern. `oneOf` would forbid a blank that does both."""
        super()._insert_field_validators(field, schema)  # type: ignore[no-untyped-call]
        if getattr(field, "allow_blank", False) and "oneOf" in schema:
            schema["anyOf"] = schema.pop("oneOf")

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        """Add the refusal that any operation can give, always in the same form."""
        bodies = super()._get_response_bodies(direction)
        refusal = self._get_response_for_code(ErrorSerializer, "4XX", ["application/json"])  # type: ignore[no-untyped-call]
        return {**bodies, "4XX": {**refusal, "description": "Refused, with the cause."}}
