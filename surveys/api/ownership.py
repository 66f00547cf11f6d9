"""Hand a survey over, and what administrators do with other people's surveys."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from surveys.accounts import oversight
from surveys.accounts.sharing import dismiss_notices, list_notices
from surveys.accounts.transfers import transfer_survey
from surveys.api.base import OwnerView, make_serializer
from surveys.api.colleagues import AccountView, ConfirmedSerializer
from surveys.authoring.editing import delete_as_administrator
from surveys.common.serializers import StrictSerializer
from surveys.models import Role, TeamNotice


class HandOverSerializer(StrictSerializer):
    username = serializers.CharField(max_length=150, help_text="The new owner.")
    stay_as_editor = serializers.BooleanField(required=False)


class HandedOverSerializer(serializers.Serializer[Any]):
    owner = serializers.CharField()
    surveys = serializers.ListField(
        child=serializers.CharField(), help_text="The slugs of all that moved."
    )


class TransferSerializer(ConfirmedSerializer):
    username = serializers.CharField(max_length=150, help_text="The new owner, who is not you.")


class SurveyFilterSerializer(serializers.Serializer[Any]):
    owner = serializers.CharField(required=False, help_text="A username.")
    search = serializers.CharField(required=False, help_text="Part of a title or username.")


SurveyOutlineSerializer = make_serializer(oversight.SurveyOutline)


class TeamNoticeSerializer(serializers.ModelSerializer[TeamNotice]):
    class Meta:
        model = TeamNotice
        fields = ("id", "at", "text")


class HandOverSurvey(OwnerView):
    @extend_schema(request=HandOverSerializer, responses=HandedOverSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Give the survey to a colleague, with its other waves and arms."""
        survey = self.get_survey(Role.OWNER)
        moved = transfer_survey(survey, self.user, **self.read(HandOverSerializer))
        return Response({"owner": survey.owner.username, "surveys": [s.slug for s in moved]})


class AllSurveysList(OwnerView):
    @extend_schema(
        parameters=[SurveyFilterSerializer], responses=SurveyOutlineSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """For administrators: every survey, newest first, with no questions or answers."""
        surveys = oversight.list_all_surveys(self.user, **self.read(SurveyFilterSerializer))
        page = self.paginate_queryset(surveys) or []
        return self.get_paginated_response([asdict(oversight.outline_survey(s)) for s in page])


class TransferAnySurvey(AccountView):
    @extend_schema(request=TransferSerializer, responses=SurveyOutlineSerializer)
    def post(self, request: Request, number: int) -> Response:
        """Give a survey to someone else, with its other waves and arms. Its team is told."""
        survey = oversight.get_any_survey(self.user, number)
        transfer_survey(survey, self.user, **self.read_confirmed(TransferSerializer))
        return Response(asdict(oversight.outline_survey(survey)))


class DeleteAnySurvey(AccountView):
    @extend_schema(request=ConfirmedSerializer, responses={204: None})
    def post(self, request: Request, number: int) -> Response:
        """Delete a survey with all its responses and results. Its team is told."""
        survey = oversight.get_any_survey(self.user, number)
        self.read_confirmed(ConfirmedSerializer)
        delete_as_administrator(survey, self.user)
        return Response(status=204)


class NoticeList(OwnerView):
    @extend_schema(responses=TeamNoticeSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Transfers of your teams' surveys, and deletions by an administrator, newest first."""
        return self.send_page(list_notices(self.user), TeamNoticeSerializer)


class DismissNotices(OwnerView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, number: int) -> Response:
        """Dismiss the notice with this `id`, and all older ones."""
        dismiss_notices(self.user, up_to=number)
        return Response(status=204)
