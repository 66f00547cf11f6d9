"""Accounts. A change also needs the caller's password, so that a stolen token is not enough."""

from dataclasses import asdict
from typing import Any

from django.contrib.auth.models import User
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from surveys.accounts import colleagues
from surveys.accounts.login import confirm_identity
from surveys.api.base import OwnerView, make_serializer
from surveys.common.serializers import StrictSerializer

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
    def read_confirmed(self, serializer: type[ConfirmedSerializer]) -> dict[str, Any]:
        colleagues.check_administrator(self.user)
        fields = self.read(serializer)
        password, code = fields.pop("your_password"), fields.pop("your_code", "")
        confirm_identity(self.request._request, self.user, password, code)
        return fields


class ColleagueList(AccountView):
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
        return Response(asdict(login), status=201, headers=_NO_STORE)


class ColleagueDetail(AccountView):
    @extend_schema(request=ColleagueChangeSerializer, responses=ColleagueSerializer)
    def patch(self, request: Request, username: str) -> Response:
        """Change whether a colleague can log in or manage accounts, or revoke their tokens."""
        colleague = colleagues.get_colleague(self.user, username)
        changes = self.read_confirmed(ColleagueChangeSerializer)
        colleagues.change_colleague(self.user, colleague, **changes)
        return Response(ColleagueSerializer(colleague).data)


class PasswordReset(AccountView):
    @extend_schema(request=PasswordResetSerializer, responses=LoginSerializer)
    def post(self, request: Request, username: str) -> Response:
        """Give a colleague a new password. Their sessions, API tokens and any lockout end."""
        colleague = colleagues.get_colleague(self.user, username)
        options = self.read_confirmed(PasswordResetSerializer)
        login = colleagues.reset_password(self.user, colleague, **options)
        return Response(asdict(login), headers=_NO_STORE)
