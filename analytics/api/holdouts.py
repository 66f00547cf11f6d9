"""The API's routes for a holdout and its checks."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analytics.disclosure.holdout import HoldoutStatus, read_holdout
from analytics.holdouts import checks as holdouts
from analytics.holdouts.findings import Finding
from analytics.models import Check, JobState
from surveys.api.base import OwnerView, make_serializer
from surveys.common.serializers import StrictSerializer
from surveys.definition.analyses.schema import NamedValuesField, make_name_field, make_yes_field
from surveys.models import Role

HoldoutSerializer = make_serializer(HoldoutStatus)


class FindingSerializer(StrictSerializer):
    question = make_name_field(help_text="A private or direct question's key.")
    yes = make_yes_field(required=False, help_text="Its answers that count as yes.")
    choices = NamedValuesField(
        child=make_name_field(), required=False, help_text="A group, as a breakdown names it."
    )
    reference_choices = NamedValuesField(
        child=make_name_field(),
        required=False,
        help_text="For a difference: the group to subtract.",
    )
    other_question = make_name_field(required=False, help_text="For an association.")
    other_yes = make_yes_field(required=False, help_text="Its answers that count as yes.")


class VerdictSerializer(serializers.Serializer[Any]):
    agrees = serializers.BooleanField()
    exploration_estimate = serializers.FloatField()
    estimate = serializers.FloatField(help_text="The holdout's, with noise, unless they agree.")
    interval = serializers.ListField(child=serializers.FloatField())


class CheckSerializer(serializers.ModelSerializer[Check]):
    finding = FindingSerializer()
    state = serializers.ChoiceField(JobState.values)
    result = VerdictSerializer(allow_null=True)

    class Meta:
        model = Check
        fields = ("id", "finding", "created_at", "state", "error", "result")


class HoldoutView(OwnerView):
    serializer_class = HoldoutSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The budget of a final survey's holdout."""
        return self.send(read_holdout(self.get_survey()))


@extend_schema(request=None)
class EndHoldout(OwnerView):
    serializer_class = HoldoutSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Open all the data, for good."""
        holdouts.end_holdout(survey := self.get_survey(Role.OWNER), self.user)
        return self.send(read_holdout(survey))


class CheckList(OwnerView):
    serializer_class = CheckSerializer

    @extend_schema(operation_id="surveys_checks_list", responses=CheckSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every check, oldest first."""
        return self.send_page(holdouts.list_checks(self.get_survey()), CheckSerializer)

    @extend_schema(request=FindingSerializer, responses={202: CheckSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Ask the holdout about a finding. Poll the check until `state` is not `pending`."""
        survey, finding = self.get_survey(), Finding(**self.read(FindingSerializer))
        check = holdouts.request_check(survey, self.user, finding)
        return self.send(check, status=202, headers={"Location": f"{request.path}{check.pk}/"})


class CheckDetail(OwnerView):
    serializer_class = CheckSerializer

    def get(self, request: Request, slug: str, number: int) -> Response:
        """One check. Its answer never changes."""
        return self.send(holdouts.get_check(self.get_survey(), number))
