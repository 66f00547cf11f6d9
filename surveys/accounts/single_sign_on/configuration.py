"""Read the settings of single sign-on. `twocoin.settings` imports this, so it uses no model."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from surveys.common.lists import join_words

# Stored sessions name this path, so moving the class would log their owners out.
PROVIDER_BACKEND = "surveys.accounts.single_sign_on.identities.ProviderBackend"
DISCOVERY_PATH = "/.well-known/openid-configuration"
GOOGLE = "https://accounts.google.com"
_PREFIX = "TWOCOIN_OIDC_"
_REQUIRED = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")
_ALLOWING = ("ALLOWED_DOMAINS", "ALLOWED_GROUPS", "ADMIN_GROUPS")
_NAMES = (*_REQUIRED, *_ALLOWING, "GROUPS_CLAIM", "SCOPES", "CONFIRM_WITH")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class ProviderSettings:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    allowed_domains: frozenset[str]
    allowed_groups: frozenset[str]
    admin_groups: frozenset[str]
    groups_claim: str
    scope: str
    # The provider cannot prove that someone has just logged in, so Twocoin asks for its own code.
    confirms_with_code: bool = False


def get_provider() -> ProviderSettings:
    """Return the settings, where single sign-on is known to be set up."""
    assert settings.SINGLE_SIGN_ON
    return settings.SINGLE_SIGN_ON


def read_provider() -> ProviderSettings | None:
    given = {
        name.removeprefix(_PREFIX): value.strip()
        for name, value in os.environ.items()
        if name.startswith(_PREFIX) and value.strip()
    }
    if not given:
        return None
    if unknown := sorted(given.keys() - set(_NAMES)):
        raise ImproperlyConfigured(
            f"{_PREFIX}{unknown[0]} is not a setting. After {_PREFIX} comes "
            f"{join_words(_NAMES, 'or')}."
        )
    if missing := [_PREFIX + name for name in _REQUIRED if name not in given]:
        raise ImproperlyConfigured(f"Single sign-on also needs {join_words(missing)}.")
    domains, groups, admin_groups = (_read_list(name, given.get(name, "")) for name in _ALLOWING)
    if not (domains or groups or admin_groups):
        names = join_words([_PREFIX + name for name in _ALLOWING], "or")
        raise ImproperlyConfigured(f"Single sign-on would let nobody in. Set {names}.")
    confirm_with = given.get("CONFIRM_WITH", "code" if given["ISSUER"] == GOOGLE else "login")
    if confirm_with not in ("login", "code"):
        raise ImproperlyConfigured(
            f"{_PREFIX}CONFIRM_WITH must be login or code, not {confirm_with!r}."
        )
    scopes = ["openid", "profile", "email", *given.get("SCOPES", "").replace(",", " ").split()]
    return ProviderSettings(
        issuer=_check_issuer(given["ISSUER"]),
        client_id=given["CLIENT_ID"],
        client_secret=given["CLIENT_SECRET"],
        allowed_domains=frozenset(map(_check_domain, domains)),
        allowed_groups=groups,
        admin_groups=admin_groups,
        groups_claim=given.get("GROUPS_CLAIM", "groups"),
        scope=" ".join(dict.fromkeys(scopes)),
        confirms_with_code=confirm_with == "code",
    )


def read_password_login(provider: ProviderSettings | None) -> bool:
    text = os.environ.get("TWOCOIN_PASSWORD_LOGIN", "").strip().lower() or "on"
    if text not in ("on", "off"):
        raise ImproperlyConfigured(f"TWOCOIN_PASSWORD_LOGIN must be on or off, not {text!r}.")
    if text == "off" and provider is None:
        raise ImproperlyConfigured(
            "TWOCOIN_PASSWORD_LOGIN=off would let nobody in. Set up single sign-on first."
        )
    return text == "on"


def list_backends(password_login: bool) -> list[str]:
    """List the backends. Without the one for passwords, Django ends the sessions that used it."""
    passwords = ["django.contrib.auth.backends.ModelBackend"] if password_login else []
    return ["axes.backends.AxesStandaloneBackend", *passwords, PROVIDER_BACKEND]


def _read_list(name: str, text: str) -> frozenset[str]:
    """Read names that commas separate, or a JSON list, whose names may hold commas."""
    if re.match(r'\[\s*"', text):
        with suppress(ValueError):
            names = json.loads(text)
            if all(isinstance(each, str) and each for each in names):
                return frozenset(names)
    # CN=Surveys,OU=Groups could be one name or two.
    elif not re.search("=.*,.*=", text):
        return frozenset(filter(None, map(str.strip, text.split(","))))
    raise ImproperlyConfigured(
        f"{_PREFIX}{name} can be misread. Write it as a JSON list, with each whole name in double "
        'quotes: ["CN=Surveys,OU=Groups", "staff"].'
    )


def _check_issuer(url: str) -> str:
    """Keep the issuer as written, since tokens must match it exactly, final slash included."""
    with suppress(ValueError):
        parts = urlsplit(url)
        secure = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in _LOOPBACK)
        bare = not (parts.query or parts.fragment or parts.username or DISCOVERY_PATH in url)
        if secure and bare and parts.hostname and parts.port != 0:
            return url
    raise ImproperlyConfigured(
        f"{_PREFIX}ISSUER must look like https://login.example.org/staff, with no query and "
        f"without {DISCOVERY_PATH}."
    )


def _check_domain(text: str) -> str:
    domain = text.lower().removeprefix("@")
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", domain):
        raise ImproperlyConfigured(
            f"{_PREFIX}ALLOWED_DOMAINS must list whole domains, such as "
            f"example.org,staff.example.org, not {text!r}."
        )
    return domain
