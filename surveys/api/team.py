"""A survey's team and its audit trail."""

from dataclasses import asdict

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from surveys.accounts.audit import list_account_entries
from surveys.accounts.colleagues import check_administrator
from surveys.accounts.sharing import Teammate, list_team, share_survey, unshare_survey
from surveys.api.base import OwnerView, make_serializer
from surveys.common.serializers import StrictSerializer
from surveys.models import AuditEntry, Role

TeammateSerializer = make_serializer(Teammate)


class ShareSerializer(StrictSerializer):
    role = serializers.ChoiceField(Role.values[:2])


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    class Meta:
        model = AuditEntry
        fields = ("at", "username", "action", "detail")


class TeamView(OwnerView):
    pagination_class = None

    @extend_schema(responses=TeammateSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The owner, then everyone with whom the survey is shared."""
        return Response([asdict(teammate) for teammate in list_team(self.get_survey())])


class TeammateView(OwnerView):
    serializer_class = TeammateSerializer

    @extend_schema(request=ShareSerializer)
    def put(self, request: Request, slug: str, username: str) -> Response:
        """Share the survey with a colleague, or change their role."""
        survey, role = self.get_survey(Role.OWNER), self.read(ShareSerializer)["role"]
        share_survey(survey, self.user, username, role)
        return Response(asdict(Teammate(username, role)))

    def delete(self, request: Request, slug: str, username: str) -> Response:
        """Stop sharing the survey with a colleague. Other waves keep their own teams."""
        unshare_survey(self.get_survey(Role.OWNER), self.user, username)
        return Response(status=204)


class SurveyAudit(OwnerView):
    @extend_schema(responses=AuditEntrySerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """What the team did, newest first. An empty `username` is Twocoin itself."""
        return self.send_page(self.get_survey().audit_entries.all(), AuditEntrySerializer)


class AccountAudit(OwnerView):
    @extend_schema(responses=AuditEntrySerializer(many=True))
    def get(self, request: Request) -> Response:
        """For administrators: changes to accounts, newest first."""
        check_administrator(self.user)
        return self.send_page(list_account_entries(), AuditEntrySerializer)
