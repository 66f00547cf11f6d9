import re
import time
from base64 import b32decode
from datetime import timedelta
from importlib import import_module
from ipaddress import ip_network

import pytest
from axes.models import AccessAttempt
from django.apps import apps
from django.core.management import call_command
from django.db.models import F
from django_otp.oath import TOTP

from surveys.accounts.colleagues import reset_password
from surveys.accounts.two_factor import has_two_factor
from tests.helpers import PASSWORD, api_for
from tests.team.logins import is_in, log_in
from tests.traces import find_tables_with

PAGE = "/admin/two-factor/"


def guess(username, **meta):
    return [log_in(username, "a guess", **meta).status_code for _ in range(5)]


def test_five_wrong_passwords_lock_a_name_for_a_quarter_of_an_hour(owner):
    assert guess("owner") == [200, 200, 200, 200, 429]
    locked = log_in("owner")
    assert "15 minutes" in locked.text
    assert not is_in(locked.client)
    assert find_tables_with("a guess") == set()

    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=15))
    assert is_in(log_in("owner").client)


def test_a_stranger_behind_the_same_proxy_locks_out_no_other_name(owner, outsider):
    guess("outsider")
    guess("nobody")
    assert is_in(log_in("owner").client)


def test_behind_a_trusted_proxy_a_stranger_locks_out_only_themselves(owner, settings):
    settings.TRUSTED_PROXIES = (ip_network("127.0.0.1"),)
    guess("owner", HTTP_X_FORWARDED_FOR="192.0.2.1")
    assert is_in(log_in("owner", HTTP_X_FORWARDED_FOR="192.0.2.2").client)
    assert log_in("owner", HTTP_X_FORWARDED_FOR="192.0.2.2, 192.0.2.1").status_code == 429


def test_a_forged_header_evades_no_lockout(owner):
    guess("owner")
    assert log_in("owner", HTTP_X_FORWARDED_FOR="192.0.2.9", HTTP_USER_AGENT="x").status_code == 429


def test_the_operator_or_an_administrator_lifts_a_lockout(owner, administrator):
    guess("owner")
    call_command("unlock", "owner")
    assert is_in(log_in("owner").client)
    guess("owner")
    assert is_in(log_in("owner", reset_password(administrator, owner).password).client)


class Phone:
    """An authenticator app, set up from the key on the page."""

    def __init__(self, client):
        secret = re.search('id="secret">(.*?)<', client.get(PAGE).text)[1]
        self.totp = TOTP(b32decode(secret.replace(" ", "")))

    def show(self, later=0):
        self.totp.time = time.time() + later
        return f"{self.totp.token():06}"

    def enrol(self, client):
        page = client.post(PAGE, {"code": self.show(), "your_password": PASSWORD}).text
        self.recovery = re.search('id="codes">(.*?)<', page, re.S)[1].split()
        return self


@pytest.fixture
def phone(owner_client, settings):
    settings.OTP_TOTP_THROTTLE_FACTOR = settings.OTP_STATIC_THROTTLE_FACTOR = 0
    return Phone(owner_client).enrol(owner_client)


def test_once_enrolled_a_login_takes_a_code_and_each_code_works_once(phone, outsider):
    code = phone.show(later=30)
    assert not is_in(log_in("owner").client)
    assert not is_in(log_in("owner", "a guess", code).client)
    assert is_in(log_in("owner", code=f"{code[:3]} {code[3:]}").client)
    assert not is_in(log_in("owner", code=code).client)
    assert is_in(log_in("outsider").client)


def test_a_recovery_code_stands_in_for_the_phone_once(phone):
    assert len(set(phone.recovery)) == 10
    assert is_in(log_in("owner", code=phone.recovery[0].upper()).client)
    assert not is_in(log_in("owner", code=phone.recovery[0]).client)


def test_wrong_codes_lock_like_wrong_passwords_and_are_not_stored(phone):
    assert [log_in("owner", code="mistyped").status_code for _ in range(5)][-2:] == [200, 429]
    assert not is_in(log_in("owner", code=phone.recovery[0]).client)
    assert find_tables_with("mistyped") == set()


def test_enrolling_takes_the_password_and_a_right_code(owner_client, owner):
    phone = Phone(owner_client)
    owner_client.post(PAGE, {"code": phone.show(), "your_password": "a guess"})
    owner_client.post(PAGE, {"code": phone.show(later=3000), "your_password": PASSWORD})
    assert not has_two_factor(owner)
    assert is_in(log_in("owner").client)


def test_enrolling_ends_the_sessions_that_gave_no_code(owner_client, outsider):
    earlier, unrelated = log_in("owner").client, log_in("outsider").client
    Phone(owner_client).enrol(owner_client)
    assert [is_in(client) for client in (owner_client, earlier, unrelated)] == [True, False, True]


def test_an_upgrade_erases_the_failed_forms_that_are_stored(owner):
    log_in("owner", "a guess")
    assert AccessAttempt.objects.update(post_data=f"your_password={PASSWORD}") == 1
    import_module("surveys.migrations.0020_forget_failed_forms").forget_forms(apps, None)
    assert find_tables_with(PASSWORD) == set()


def test_turning_it_off_takes_a_code_too_and_a_failure_stores_neither(phone, owner_client, owner):
    owner_client.post(PAGE, {"off": "", "your_code": "mistyped", "your_password": PASSWORD})
    assert has_two_factor(owner)
    assert AccessAttempt.objects.exists()
    assert find_tables_with(PASSWORD) == find_tables_with("mistyped") == set()
    owner_client.post(PAGE, {"off": "", "your_code": phone.recovery[0], "your_password": PASSWORD})
    assert is_in(log_in("owner").client)


def test_a_lost_phone_is_settled_by_an_administrator(phone, owner, administrator):
    assert not is_in(log_in("owner", reset_password(administrator, owner).password).client)
    assert is_in(log_in("owner", reset_password(administrator, owner, True).password).client)


def test_a_lost_phone_is_settled_on_the_command_line(phone):
    call_command("unlock", "owner", "--two-factor")
    assert is_in(log_in("owner").client)


def test_the_api_asks_an_enrolled_administrator_for_a_code(phone, owner):
    owner.is_superuser = True
    owner.save()
    api, fields = api_for(owner), {"username": "editor", "your_password": PASSWORD}
    assert api.post("/api/v1/colleagues/", fields).status_code == 403
    fields["your_code"] = phone.recovery[0]
    assert api.post("/api/v1/colleagues/", fields).status_code == 201


def test_the_admin_asks_an_enrolled_administrator_for_a_code(phone, owner, owner_client):
    owner.is_superuser = True
    owner.save()

    def add(username, code):
        fields = {"username": username, "your_password": PASSWORD, "your_code": code}
        return owner_client.post("/admin/colleagues/", fields).text

    assert "two-factor code is wrong" in add("editor", "a guess")
    assert "already exists" in add("Owner", phone.recovery[0])
    assert 'id="password"' in add("editor", phone.recovery[0])
