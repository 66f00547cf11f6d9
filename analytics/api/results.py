"""The API's routes for a survey's results, overall and by group."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from analytics.api.planning import FractionField
from analytics.results.always_no import AlwaysNo, read_always_no
from analytics.results.changes import WaveChanges
from analytics.results.groups import GroupResults
from analytics.results.owners import OwnersResults
from surveys.api.base import OwnerView, make_serializer
from surveys.common.serializers import StrictSerializer


class ResultsView(OwnerView):
    serializer_class = make_serializer(OwnersResults, name="Results")

    def get(self, request: Request, slug: str) -> Response:
        """The stored estimates. While the survey is open, read `anytime_interval`."""
        survey = self.get_survey()
        results = WaveChanges.for_user(survey, self.user).read_results()
        return self.send(OwnersResults.complete(survey, results))


class LimitSerializer(StrictSerializer):
    limit = FractionField(
        required=False,
        help_text="The conclusion is that the true share is below this fraction. By default, the "
        "top of the result's interval.",
    )


class AlwaysNoView(OwnerView):
    serializer_class = make_serializer(AlwaysNo)

    @extend_schema(parameters=[LimitSerializer])
    def get(self, request: Request, slug: str, key: str) -> Response:
        """A private yes/no result if 5, 10 or 20% always said no. 409 while it is not shown."""
        return self.send(read_always_no(self.get_survey(), key, **self.read(LimitSerializer)))


class GroupsView(OwnerView):
    serializer_class = make_serializer(GroupResults)

    def get(self, request: Request, slug: str) -> Response:
        """A table for each background question, with every question's and score's figures.

        409 until final. It then waits up to 30 seconds for the worker, before a 409 `not_ready`.
        """
        return self.send(WaveChanges.for_user(self.get_survey(), self.user).read_groups())
