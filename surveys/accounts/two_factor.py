"""Codes from an authenticator app, with recovery codes for a lost phone."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django_otp import verify_token
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from surveys.accounts.audit import record
from surveys.accounts.credentials import end_sessions

RECOVERY_CODES = 10


def has_two_factor(user: User) -> bool:
    return bool(TOTPDevice.objects.filter(user=user, confirmed=True).exists())


def is_two_factor_in_use() -> bool:
    return bool(TOTPDevice.objects.filter(confirmed=True).exists())


def count_recovery_codes(user: User) -> int:
    return int(StaticToken.objects.filter(device__user=user).count())


def prepare_two_factor(user: User) -> TOTPDevice:
    """Return the device for the QR code. It protects nothing until a code has confirmed it."""
    waiting = TOTPDevice.objects.filter(user=user, confirmed=False).first()
    return waiting or TOTPDevice.objects.create(user=user, confirmed=False, name="app")


def turn_on_two_factor(user: User, code: str, session_key: str | None) -> list[str]:
    """Return the recovery codes. Other sessions end, since they never gave a code."""
    device = prepare_two_factor(user)
    if not verify_token(user, device.persistent_id, _normalize_code(code)):
        raise ValidationError("That code is wrong or has expired. Type the one the app shows now.")
    codes = [StaticToken.random_token() for _ in range(RECOVERY_CODES)]
    with transaction.atomic():
        TOTPDevice.objects.filter(pk=device.pk).update(confirmed=True)
        recovery = StaticDevice.objects.create(user=user, name="recovery")
        StaticToken.objects.bulk_create(StaticToken(device=recovery, token=code) for code in codes)
        end_sessions(user, keep=session_key)
        record(None, user, "turned on two-factor login", user.username)
    return codes


@transaction.atomic
def turn_off_two_factor(account: User, user: User | None) -> None:
    if has_two_factor(account):
        record(None, user, "turned off two-factor login", account.username)
    TOTPDevice.objects.filter(user=account).delete()
    StaticDevice.objects.filter(user=account).delete()


def verify_code(user: User, code: str) -> bool:
    """Accept a code once. Each wrong one doubles the wait before another is accepted."""
    code = _normalize_code(code)
    kind = TOTPDevice if len(code) == 6 else StaticDevice
    device = kind.objects.filter(user=user, confirmed=True).first()
    return bool(code and device and verify_token(user, device.persistent_id, code))


def _normalize_code(code: str) -> str:
    return "".join(code.split()).lower()
