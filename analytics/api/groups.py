from dataclasses import asdict

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework_dataclasses.serializers import DataclassSerializer

from analytics.results.changes import WaveChanges
from analytics.results.groups import GroupResults
from surveys.api.base import OwnerView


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
