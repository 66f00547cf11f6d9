"""The API's routes for a survey's results, overall and by group."""

from dataclasses import asdict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework_dataclasses.serializers import DataclassSerializer

from analytics.api.planning import FractionField
from analytics.results.always_no import AlwaysNo, read_always_no
from analytics.results.changes import WaveChanges
from analytics.results.groups import GroupResults
from analytics.results.owners import OwnersResults
from surveys.api.base import OwnerView
from surveys.common.serializers import StrictSerializer


class ResultsSerializer(DataclassSerializer[OwnersResults]):
    class Meta:
        dataclass = OwnersResults
        ref_name = "Results"


class ResultsView(OwnerView):
    serializer_class = ResultsSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The stored estimates. While the survey is open, read `anytime_interval`."""
        survey = self.get_survey()
        results = WaveChanges.for_user(survey, self.user).read_results()
        return Response(asdict(OwnersResults.complete(survey, results)))


class LimitSerializer(StrictSerializer):
    limit = FractionField(
        required=False,
        help_text="The conclusion is that the true share is below this fraction. By default, the "
        "top of the result's interval.",
    )


class AlwaysNoSerializer(DataclassSerializer[AlwaysNo]):
    class Meta:
        dataclass = AlwaysNo


class AlwaysNoView(OwnerView):
    serializer_class = AlwaysNoSerializer

    @extend_schema(parameters=[LimitSerializer])
    def get(self, request: Request, slug: str, key: str) -> Response:
        """A private yes/no result if 5, 10 or 20% always said no. 409 while it is not shown."""
        survey, query = self.get_survey(), LimitSerializer(data=request.query_params.dict())
        query.is_valid(raise_exception=True)
        return Response(asdict(read_always_no(survey, key, **query.validated_data)))


class GroupResultsSerializer(DataclassSerializer[GroupResults]):
    class Meta:
        dataclass = GroupResults


class GroupsView(OwnerView):
    serializer_class = GroupResultsSerializer

    def get(self, request: Request, slug: str) -> Response:
        """A table for each background question, with every question's and score's figures.

        409 until final. It then waits up to 30 seconds for the worker, before a 409 `not_ready`.
        """
        groups = WaveChanges.for_user(self.get_survey(), self.user).read_groups()
        return Response(asdict(groups))
