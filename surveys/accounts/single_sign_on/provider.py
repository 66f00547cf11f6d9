"""The code flow with PKCE, which Authlib carries out. Nothing else talks to the provider.

Authlib checks the state, the discovered issuer, and the ID token's signature, issuer, audience,
nonce and expiry. It does not insist on an ID token, nor look at the age of the login.
"""

import ssl
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

import requests
import truststore
from authlib.integrations.base_client.errors import InvalidIDTokenError, InvalidUserInfoError
from authlib.integrations.django_client import OAuth
from authlib.integrations.requests_client import OAuth2Session
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from requests.adapters import HTTPAdapter

from surveys.accounts.single_sign_on.admission import SignOnFailed
from surveys.accounts.single_sign_on.configuration import DISCOVERY_PATH, GOOGLE, get_provider
from surveys.accounts.single_sign_on.fresh_logins import FRESH_MINUTES

TIMEOUT_SECONDS = 5
CLOCK_SKEW_SECONDS = 60
_ASK_OPERATOR = "Whoever runs Twocoin finds the cause in its log."
_UNREACHABLE = "Your organisation's login service is not answering. Try again in a few minutes."
_MISCONFIGURED = f"Twocoin and your organisation's login service do not agree. {_ASK_OPERATOR}"
_NOT_TRUSTED = f"The reply from your organisation's login service is not valid. {_ASK_OPERATOR}"


@dataclass(frozen=True)
class SignOnAttempt:
    """What the session remembers while the browser is at the provider."""

    purpose: str
    next_page: str
    user_id: int | None
    started: float


@dataclass(frozen=True)
class ProviderReply:
    attempt: SignOnAttempt
    id_token: Mapping[str, Any]
    userinfo: Mapping[str, Any] | None

    def check_fresh(self) -> None:
        """Check the signed `auth_time`, since a browser can drop `prompt` from the address."""
        at = self.id_token.get("auth_time")
        earliest = max(self.attempt.started, time.time() - FRESH_MINUTES * 60)
        if not isinstance(at, int | float) or at < earliest - CLOCK_SKEW_SECONDS:
            raise SignOnFailed(
                f"Your organisation did not say that you have just logged in. {_ASK_OPERATOR}",
                "the ID token's auth_time is missing or too old. If the provider cannot send a "
                "fresh one, set TWOCOIN_OIDC_CONFIRM_WITH=code",
            )


def start_attempt(request: HttpRequest, purpose: str, next_page: str, fresh: bool) -> str:
    """Return the address at the provider to which the browser must go."""
    attempt = SignOnAttempt(purpose, next_page, request.user.pk, time.time())
    callback = settings.BASE_URL + reverse("account:sign_on_callback")
    options = choose_fresh_options() if fresh else {}
    client = _make_client()
    with _explain_faults():
        authorization = client.create_authorization_url(callback, **options)
    client.save_authorize_data(
        request, redirect_uri=callback, attempt=asdict(attempt), **authorization
    )
    return str(authorization["url"])


def choose_fresh_options() -> dict[str, str]:
    """Choose parameters that keep the provider from silently answering for a past login."""
    if get_provider().issuer == GOOGLE:  # It never asks for a password again.
        return {"prompt": "select_account"}
    # `max_age` obliges a provider to send `auth_time`. Entra also makes it the lifetime of its
    # tokens, so it must not be 0.
    return {"prompt": "login", "max_age": str(FRESH_MINUTES * 60)}


def finish_attempt(request: HttpRequest) -> ProviderReply | None:
    """Check the reply. Return None if this browser has no such attempt, or it is used or old."""
    client = _make_client()
    stored = client.framework.get_state_data(request.session, request.GET.get("state"))
    if not stored:
        return None
    if request.GET.get("error") == "access_denied":
        raise SignOnFailed(
            "The login was cancelled, or your organisation does not let you use Twocoin.",
            "the provider answered access_denied",
        )
    with _explain_faults():
        if not client.fetch_jwk_set().get("keys"):
            raise SignOnFailed(
                _MISCONFIGURED,
                "the provider's key set (jwks_uri) is empty. Have it sign ID tokens with a key "
                "pair, not with the client secret. In Authentik, choose a Signing Key",
                503,
            )
        token = client.authorize_access_token(
            request, claims_options={"sub": {"essential": True}}, leeway=CLOCK_SKEW_SECONDS
        )
        # Authlib fills `userinfo` from the checked ID token. Without one, it would be unchecked.
        if "id_token" not in token:
            raise InvalidIDTokenError(description="The reply holds no ID token.")
        userinfo = _fetch_userinfo(client, token)
    return ProviderReply(SignOnAttempt(**stored["attempt"]), token["userinfo"], userinfo)


def _fetch_userinfo(client: Any, token: Mapping[str, Any]) -> Mapping[str, Any] | None:
    """Fetch the claims that the ID token may lack, or return None if the provider refuses."""
    if "userinfo_endpoint" not in client.server_metadata:
        return {}
    # Authlib would not send a token that has a minute or less to live. The provider can judge that.
    undated = {name: value for name, value in token.items() if not name.startswith("expires_")}
    try:
        return dict(client.userinfo(token=undated))
    except requests.HTTPError as error:
        if error.response is not None and error.response.status_code in (401, 403):
            return None
        raise


def _make_client() -> Any:
    """Make a new client each time, so that it reads the provider's current settings and keys."""
    provider = get_provider()
    client = OAuth().register(
        "provider",
        client_id=provider.client_id,
        client_secret=provider.client_secret,
        issuer=provider.issuer,
        server_metadata_url=provider.issuer.rstrip("/") + DISCOVERY_PATH,
        client_kwargs={
            "scope": provider.scope,
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )
    client.client_cls = _ProviderSession
    return client


class _ProviderSession(OAuth2Session):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.mount("https://", _SystemTrustAdapter())


class _SystemTrustAdapter(HTTPAdapter):
    """Also trust the system's certificate store, where an institution puts its own authority."""

    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*args, **kwargs)
        return host, {**pool, "ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


@contextmanager
def _explain_faults() -> Iterator[None]:
    try:
        yield
    except SignOnFailed:
        raise
    except Exception as error:  # A reply of the wrong shape can raise any kind inside Authlib.
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, InvalidIDTokenError | InvalidUserInfoError):
            raise SignOnFailed(_NOT_TRUSTED, cause) from error
        raise SignOnFailed(
            _UNREACHABLE if _is_outage(error) else _MISCONFIGURED, cause, 503
        ) from error


def _is_outage(error: Exception) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code >= 500
    unreachable = isinstance(error, requests.ConnectionError | requests.Timeout)
    return unreachable and not isinstance(error, requests.exceptions.SSLError)
