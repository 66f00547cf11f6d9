"""What an owner needs before a survey opens: the planner, the checklist and the methods sheet."""

import math
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analytics.planning.checklist import ChecklistItem, make_checklist
from analytics.planning.method_forecasts import (
    CHANCE_FIELDS,
    LONGEST_CHANCE,
    USUAL_CHANCES,
    MethodForecast,
    forecast_methods,
)
from analytics.planning.methods_sheet import MAX_K, write_impact_assessment, write_methods
from analytics.planning.planner import SMALLEST_STEP, Assumptions, Forecast, forecast_designs
from surveys.api.base import FileView, OwnerView, make_serializer
from surveys.common.downloads import send_file
from surveys.common.serializers import StrictSerializer
from surveys.definition.mechanisms import ItemList
from surveys.definition.questions import MAX_PRIVATE_CHOICES
from surveys.models.survey import MAX_EXPECTED_RESPONSES


class FractionField(serializers.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=SMALLEST_STEP, max_value=1 - SMALLEST_STEP, **options)

    def to_internal_value(self, data: Any) -> float:
        if math.isnan(value := super().to_internal_value(data)):
            self.fail("invalid")
        return value


class AssumptionsSerializer(StrictSerializer):
    share = FractionField(help_text="The true share that you expect, as a fraction.")
    respondents = serializers.IntegerField(
        min_value=1, max_value=MAX_EXPECTED_RESPONSES, required=False
    )
    margin = FractionField(required=False, help_text="Instead of `respondents`.")
    other_share = FractionField(required=False, help_text="The share in a second group.")
    group_size = serializers.IntegerField(
        min_value=1, max_value=MAX_EXPECTED_RESPONSES, required=False, help_text="Default: half."
    )
    choices = serializers.IntegerField(
        min_value=2,
        max_value=MAX_PRIVATE_CHOICES,
        required=False,
        help_text="For a question with this many choices. The shares are then of one choice.",
    )
    items = serializers.IntegerField(
        min_value=ItemList.fewest_items,
        max_value=ItemList.most_items,
        required=False,
        help_text="The number of a list's harmless statements.",
    )

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            name: serializers.CharField(
                max_length=LONGEST_CHANCE,
                required=False,
                help_text=f"{chance.about} A decimal or a fraction.",
            )
            for name, chance in CHANCE_FIELDS.items()
        }


class MethodsSerializer(StrictSerializer):
    k = serializers.IntegerField(
        min_value=2, max_value=MAX_K, required=False, help_text="Give ε for this many people."
    )


@dataclass(frozen=True)
class Forecasts:
    designs: list[Forecast]
    methods: list[MethodForecast]


@dataclass(frozen=True)
class Checklist:
    items: list[ChecklistItem]


class PlannerView(OwnerView):
    serializer_class = make_serializer(Forecasts)

    @extend_schema(parameters=[AssumptionsSerializer])
    def get(self, request: Request) -> Response:
        """The margin, size and power to expect from each design, method and direct question."""
        given = self.read(AssumptionsSerializer)
        chances = {name: given.pop(name, usual) for name, usual in USUAL_CHANCES.items()}
        designs = forecast_designs(assumptions := Assumptions(**given))
        return self.send(Forecasts(designs, forecast_methods(assumptions, chances)))


class ChecklistView(OwnerView):
    serializer_class = make_serializer(Checklist)

    def get(self, request: Request, slug: str) -> Response:
        """What to know before opening, with any warnings."""
        return self.send(Checklist(make_checklist(self.get_survey())))


class MethodsView(FileView):
    @extend_schema(parameters=[MethodsSerializer], responses={(200, "text/markdown"): str})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The methods sheet as Markdown."""
        text = write_methods(self.get_survey(), **self.read(MethodsSerializer))
        return send_file(text, f"{slug}-methods.md")


class ImpactAssessmentView(FileView):
    @extend_schema(responses={(200, "text/markdown"): str})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """A draft data-protection impact assessment as Markdown, with blanks for legal findings."""
        return send_file(write_impact_assessment(self.get_survey()), f"{slug}-impact-assessment.md")
