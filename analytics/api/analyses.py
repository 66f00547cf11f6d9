"""The API's routes for asking for analyses, and for reading and deleting them."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework_dataclasses.serializers import DataclassSerializer

from analytics.analyses import requests as analyses
from analytics.models import JobState, Sample
from surveys.api.base import OwnerView
from surveys.definition.analyses.schema import SpecSerializer


class AnalysisSerializer(DataclassSerializer[analyses.AnalysisResult]):
    spec = SpecSerializer()
    sample = serializers.ChoiceField(Sample.values)
    state = serializers.ChoiceField(JobState.values)
    result = serializers.DictField(allow_null=True, help_text="Its fields depend on the kind.")

    class Meta:
        dataclass = analyses.AnalysisResult


class AnalysisList(OwnerView):
    serializer_class = AnalysisSerializer

    @extend_schema(operation_id="surveys_analyses_list", responses=AnalysisSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The planned analyses, then the exploratory ones, oldest first."""
        survey = self.get_survey()
        page = self.paginate_queryset(analyses.list_analyses(survey)) or []
        results = analyses.read_analyses(survey, self.user, page)
        return self.get_paginated_response(AnalysisSerializer(results, many=True).data)

    @extend_schema(request=SpecSerializer, responses={202: AnalysisSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Ask for an analysis of a final survey. Poll it until `state` is not `pending`."""
        survey, spec = self.get_survey(), self.read(SpecSerializer)
        analysis = analyses.request_analysis(survey, self.user, spec)
        (result,) = analyses.read_analyses(survey, self.user, [analysis])
        return self.send(result, status=202, headers={"Location": f"{request.path}{result.id}/"})


class AnalysisDetail(OwnerView):
    serializer_class = AnalysisSerializer

    def get(self, request: Request, slug: str, number: int) -> Response:
        """One analysis. Its adjusted p-values change as more exploratory tests are run."""
        return self.send(analyses.read_analysis(self.get_survey(), self.user, number))

    def delete(self, request: Request, slug: str, number: int) -> Response:
        """Delete an exploratory analysis. Its tests still count in the others' adjustment."""
        analyses.delete_analysis(self.get_survey(), self.user, number)
        return Response(status=204)
