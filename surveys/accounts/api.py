"""The API's routes for accounts, teams, transfers and the audit trail."""

from typing import Any

from django.contrib.auth.models import User
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from surveys.accounts import colleagues, ownership
from surveys.accounts.audit import list_account_entries
from surveys.accounts.login import confirm_identity
from surveys.accounts.sharing import (
    Teammate,
    dismiss_notices,
    list_notices,
    list_team,
    share_survey,
    unshare_survey,
)
from surveys.api.base import OwnerView, make_serializer
from surveys.authoring.editing import delete_as_administrator
from surveys.common.serializers import StrictSerializer
from surveys.models import AuditEntry, Role, TeamNotice

_NO_STORE = {"Cache-Control": "no-store"}


class ColleagueSerializer(serializers.Serializer[Any]):
    username = serializers.CharField()
    active = serializers.BooleanField(source="is_active")
    administrator = serializers.BooleanField(source="is_superuser")
    single_sign_on = serializers.SerializerMethodField()

    def get_single_sign_on(self, user: User) -> bool:
        return hasattr(user, "identity")


LoginSerializer = make_serializer(colleagues.Login)


class ConfirmedSerializer(StrictSerializer):
    your_password = serializers.CharField(
        trim_whitespace=False, help_text="With single sign-on, the temporary one of a fresh login."
    )
    your_code = serializers.CharField(required=False, help_text="If you use two-factor login.")


class NewColleagueSerializer(ConfirmedSerializer):
    username = serializers.CharField(max_length=150)
    administrator = serializers.BooleanField(required=False)


class ColleagueChangeSerializer(ConfirmedSerializer):
    active = serializers.BooleanField(required=False)
    administrator = serializers.BooleanField(required=False)
    revoke_tokens = serializers.BooleanField(required=False, help_text="All their API tokens.")


class PasswordResetSerializer(ConfirmedSerializer):
    two_factor = serializers.BooleanField(required=False, help_text="Turn theirs off as well.")


class AccountView(OwnerView):
    # A change also needs the caller's password, so that a stolen token is not enough.
    def read_confirmed(self, serializer: type[ConfirmedSerializer]) -> dict[str, Any]:
        colleagues.check_administrator(self.user)
        fields = self.read(serializer)
        password, code = fields.pop("your_password"), fields.pop("your_code", "")
        confirm_identity(self.request._request, self.user, password, code)
        return fields


class ColleagueList(AccountView):
    serializer_class = LoginSerializer

    @extend_schema(responses=ColleagueSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Everyone with whom a survey can be shared. Administrators see the deactivated too."""
        users = User.objects.select_related("identity").order_by("username")
        if not self.user.is_superuser:
            users = users.filter(is_active=True)
        return self.send_page(users, ColleagueSerializer)

    @extend_schema(request=NewColleagueSerializer, responses={201: LoginSerializer})
    def post(self, request: Request) -> Response:
        """Add a colleague. This reply is the only copy of their password."""
        login = colleagues.add_colleague(self.user, **self.read_confirmed(NewColleagueSerializer))
        return self.send(login, status=201, headers=_NO_STORE)


class ColleagueDetail(AccountView):
    serializer_class = ColleagueSerializer

    @extend_schema(request=ColleagueChangeSerializer)
    def patch(self, request: Request, username: str) -> Response:
        """Change whether a colleague can log in or manage accounts, or revoke their tokens."""
        colleague = colleagues.get_colleague(self.user, username)
        changes = self.read_confirmed(ColleagueChangeSerializer)
        colleagues.change_colleague(self.user, colleague, **changes)
        return self.send(colleague)


class PasswordReset(AccountView):
    serializer_class = LoginSerializer

    @extend_schema(request=PasswordResetSerializer)
    def post(self, request: Request, username: str) -> Response:
        """Give a colleague a new password. Their sessions, API tokens and any lockout end."""
        colleague = colleagues.get_colleague(self.user, username)
        options = self.read_confirmed(PasswordResetSerializer)
        login = colleagues.reset_password(self.user, colleague, **options)
        return self.send(login, headers=_NO_STORE)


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


SurveyOutlineSerializer = make_serializer(ownership.SurveyOutline)


class TeamNoticeSerializer(serializers.ModelSerializer[TeamNotice]):
    class Meta:
        model = TeamNotice
        fields = ("id", "at", "text")


class HandOverSurvey(OwnerView):
    serializer_class = HandedOverSerializer

    @extend_schema(request=HandOverSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Give the survey to a colleague, with its other waves and arms."""
        survey = self.get_survey(Role.OWNER)
        moved = ownership.transfer_survey(survey, self.user, **self.read(HandOverSerializer))
        return self.send({"owner": survey.owner.username, "surveys": [s.slug for s in moved]})


class AllSurveysList(OwnerView):
    @extend_schema(
        parameters=[SurveyFilterSerializer], responses=SurveyOutlineSerializer(many=True)
    )
    def get(self, request: Request) -> Response:
        """For administrators: every survey, newest first, with no questions or answers."""
        surveys = ownership.list_all_surveys(self.user, **self.read(SurveyFilterSerializer))
        page = self.paginate_queryset(surveys) or []
        outlines = SurveyOutlineSerializer(map(ownership.outline_survey, page), many=True)
        return self.get_paginated_response(outlines.data)


class TransferAnySurvey(AccountView):
    serializer_class = SurveyOutlineSerializer

    @extend_schema(request=TransferSerializer)
    def post(self, request: Request, number: int) -> Response:
        """Give a survey to someone else, with its other waves and arms. Its team is told."""
        survey = ownership.get_any_survey(self.user, number)
        ownership.transfer_survey(survey, self.user, **self.read_confirmed(TransferSerializer))
        return self.send(ownership.outline_survey(survey))


class DeleteAnySurvey(AccountView):
    @extend_schema(request=ConfirmedSerializer, responses={204: None})
    def post(self, request: Request, number: int) -> Response:
        """Delete a survey with all its responses and results. Its team is told."""
        survey = ownership.get_any_survey(self.user, number)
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


TeammateSerializer = make_serializer(Teammate)


class ShareSerializer(StrictSerializer):
    role = serializers.ChoiceField(Role.values[:2])


class AuditEntrySerializer(serializers.ModelSerializer[AuditEntry]):
    class Meta:
        model = AuditEntry
        fields = ("at", "username", "action", "detail")


class TeamView(OwnerView):
    serializer_class = TeammateSerializer
    pagination_class = None

    @extend_schema(responses=TeammateSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The owner, then everyone with whom the survey is shared."""
        return self.send(list_team(self.get_survey()))


class TeammateView(OwnerView):
    serializer_class = TeammateSerializer

    @extend_schema(request=ShareSerializer)
    def put(self, request: Request, slug: str, username: str) -> Response:
        """Share the survey with a colleague, or change their role."""
        survey, role = self.get_survey(Role.OWNER), self.read(ShareSerializer)["role"]
        share_survey(survey, self.user, username, role)
        return self.send(Teammate(username, role))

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
        colleagues.check_administrator(self.user)
        return self.send_page(list_account_entries(), AuditEntrySerializer)
