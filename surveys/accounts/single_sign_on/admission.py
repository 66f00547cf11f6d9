"""Who the provider says that someone is, and whether the operator's settings let them in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from surveys.accounts.single_sign_on.configuration import GOOGLE, get_provider

MAX_SUBJECT = 255
_ADDRESS = re.compile(r"(?=.{3,254}$)[^@\s]+@[^@\s]+")


class SignOnFailed(Exception):
    """The message is for the person who tried. `cause` is for the log, and names no secret."""

    def __init__(self, message: str, cause: str, status: int = 403) -> None:
        super().__init__(message)
        self.cause = cause
        self.status = status


@dataclass(frozen=True)
class Visitor:
    issuer: str
    subject: str
    # This only suggests a new account's username. It is never used to find an account.
    name: str
    # Twocoin mails its warnings here. It is empty unless the provider has verified the address.
    address: str
    # This is None if no group is named for administrators, who are then chosen in Twocoin.
    administrator: bool | None
    # The reason for turning them away, for the log. It is empty if they may come in.
    objection: str


def read_visitor(id_token: Mapping[str, Any], userinfo: Mapping[str, Any] | None) -> Visitor:
    """Read the claims. If the provider refused to give `userinfo`, the ID token alone decides."""
    refused = "; the userinfo endpoint refused the access token" if userinfo is None else ""
    userinfo = userinfo or {}
    provider, claims = get_provider(), {**userinfo, **id_token}
    subject = id_token["sub"]
    if not (isinstance(subject, str) and 0 < len(subject) <= MAX_SUBJECT and subject.isprintable()):
        raise SignOnFailed(
            "Your organisation's login service did not say who you are.",
            f"the ID token's sub is not a text of 1 to {MAX_SUBJECT} characters",
        )
    address = _read_verified_address(id_token) or _read_verified_address(userinfo)
    domain = address.rpartition("@")[2].lower()
    # Anyone can keep a personal Google account under a work address. Only `hd` shows a managed one.
    if provider.issuer == GOOGLE and "hd" not in id_token:
        domain = ""
    groups = _read_groups(_find_claim(claims, provider.groups_claim))
    administrator = bool(groups & provider.admin_groups)
    allowed = (
        administrator or groups & provider.allowed_groups or domain in provider.allowed_domains
    )
    return Visitor(
        issuer=provider.issuer,
        subject=subject,
        name=address or str(claims.get("preferred_username") or ""),
        address=address,
        administrator=administrator if provider.admin_groups else None,
        objection="" if allowed else _describe_objection(claims, domain, groups) + refused,
    )


def _read_verified_address(claims: Mapping[str, Any]) -> str:
    """Return the address if it is verified, which Microsoft Entra says in `xms_edov`."""
    verdict = claims.get("email_verified", claims.get("xms_edov"))
    address = claims.get("email")
    verified = str(verdict).lower() in ("true", "1")
    if verified and isinstance(address, str) and _ADDRESS.fullmatch(address):
        return address if address.isprintable() else ""
    return ""


def _find_claim(claims: object, name: str) -> object:
    """Follow a path such as `realm_access.roles`. A claim's own name may hold dots too."""
    if not isinstance(claims, Mapping):
        return None
    if name in claims:
        return claims[name]
    inner = (
        _find_claim(value, name.removeprefix(f"{key}."))
        for key, value in claims.items()
        if name.startswith(f"{key}.")
    )
    return next(filter(None, inner), None)


def _read_groups(claim: object) -> frozenset[str]:
    """Read a list of groups, or the lone group that some providers send without a list."""
    groups = claim if isinstance(claim, list) else [claim]
    return frozenset(group for group in groups if isinstance(group, str))


def _describe_objection(claims: Mapping[str, Any], domain: str, groups: frozenset[str]) -> str:
    name = get_provider().groups_claim
    about_domain = f"the domain {domain} is not allowed" if domain else "no verified address came"
    if groups:
        return f"{about_domain}, and no group in the claim {name} is allowed"
    if name in str(claims.get("_claim_names")):
        return f"{about_domain}, and the provider left out the claim {name} as too long"
    return f"{about_domain}, and the claim {name} is missing or empty"
