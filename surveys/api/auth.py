"""Bearer tokens."""

from django.conf import settings
from django.contrib.auth.models import User
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from surveys.accounts.single_sign_on.identities import TOKEN_GRACE, is_login_overdue
from surveys.models import ApiToken


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        scheme, _, key = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        try:
            token: ApiToken = ApiToken.objects.get_from_key(key.strip())  # type: ignore[assignment]
        except ApiToken.DoesNotExist:
            raise AuthenticationFailed("This token is wrong or has been revoked.") from None
        if not token.user.is_active:
            raise AuthenticationFailed("This token's user has been deactivated.")
        if is_login_overdue(token.user, TOKEN_GRACE):
            raise AuthenticationFailed(
                f"This token's user has not logged in for {TOKEN_GRACE.days} days. It works again "
                f"once they log in at {settings.BASE_URL}/admin/."
            )
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenAllowsMethod(BasePermission):
    message = "This token is read-only."

    def has_permission(self, request: Request, view: object) -> bool:
        token = request.auth
        return isinstance(token, ApiToken) and (
            request.method in SAFE_METHODS or not token.read_only
        )
