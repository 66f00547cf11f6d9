from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analytics.disclosure.ledger import CAP, DEFAULT_EPSILON, MAX_TABLES
from analytics.disclosure.public_tables import MAX_BY, TableSpec
from analytics.reports.public import publishing
from surveys.api.base import OwnerView, make_serializer
from surveys.common.serializers import BoundedListField, StrictSerializer
from surveys.definition.analyses.schema import make_name_field


class EpsilonField(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):  # `true` would spend an ε of 1, which cannot be undone.
            self.fail("invalid")
        return super().to_internal_value(data)


class TableSpecSerializer(StrictSerializer):
    by = BoundedListField(
        child=make_name_field(), min_length=1, max_length=MAX_BY, help_text="Background questions."
    )
    question = make_name_field(
        required=False,
        allow_null=True,
        help_text="For a breakdown: a private yes/no question, or a private scale, whose "
        "favourable choices count as yes.",
    )


class PublishSerializer(StrictSerializer):
    epsilon = EpsilonField(
        default=DEFAULT_EPSILON,
        help_text=f"Shared equally among the tables not yet in the ledger. Above 0, at most {CAP}.",
    )
    tables = BoundedListField(
        child=TableSpecSerializer(),
        required=False,
        max_length=MAX_TABLES,
        help_text="By default those of the last report or, for the first, the counts of each "
        "background question and the planned breakdowns.",
    )


PublicationSerializer = make_serializer(publishing.PublicationStatus)


class PublicationView(OwnerView):
    serializer_class = PublicationSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The report's links, which are null unless it is public, and the survey's ledger."""
        return self.send(publishing.read_publication(self.get_survey()))

    @extend_schema(
        request=PublishSerializer,
        responses={200: PublicationSerializer, 201: PublicationSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        """Publish a final survey's report, or change its tables. 201 means a new link."""
        survey, asked = self.get_survey(), self.read(PublishSerializer)
        tables, questions = asked.get("tables"), survey.get_questions()
        specs = tables and [TableSpec.from_json(table, questions) for table in tables]
        new = publishing.publish_report(survey, self.user, specs, asked["epsilon"])
        publishing.wait_for_noise(survey)
        return self.send(publishing.read_publication(survey), status=201 if new else 200)

    def delete(self, request: Request, slug: str) -> Response:
        """Withdraw the report. Its link never works again, and the ledger stays as it is."""
        publishing.withdraw_report(self.get_survey(), self.user)
        return Response(status=204)
