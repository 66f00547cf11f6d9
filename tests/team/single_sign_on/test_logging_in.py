import io
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from surveys.accounts.audit import list_account_entries
from surveys.accounts.colleagues import change_colleague
from surveys.accounts.usernames import choose_free_username, validate_new_username
from tests.helpers import PASSWORD, api_for
from tests.team.logins import is_in, log_in
from twocoin.hosting.startup import prepare_instance

ADA = "ada@example.org"


def whose(client):
    return User.objects.get(pk=client.session["_auth_user_id"])


def test_the_first_login_makes_an_account_that_later_ones_find(sign_on, provider):
    first = sign_on(start="/admin/sign-on/?next=/admin/tokens/")
    assert first["Location"] == "/admin/tokens/"
    assert is_in(first.client)
    assert (provider.asked["response_type"], provider.asked["code_challenge_method"]) == (
        "code",
        "S256",
    )
    assert {cookie["path"] for cookie in first.cookies.values()} == {"/admin/"}
    assert first.client.session.get_expiry_date() <= timezone.now() + timedelta(hours=12)

    account = whose(sign_on(email="countess@example.org").client)
    assert account == User.objects.get()
    assert (account.username, account.email) == (ADA, "countess@example.org")
    assert not account.is_superuser
    assert not account.has_usable_password()
    assert [entry.action for entry in list_account_entries()] == ["joined by single sign-on"]


def test_a_matching_name_or_address_never_takes_over_an_account(sign_on, administrator):
    local = User.objects.create_user("Ada@example.org", ADA, PASSWORD, is_staff=True)

    namesakes = [
        whose(sign_on().client),
        whose(sign_on(sub="another").client),
        whose(sign_on(sub="admin", email=None, preferred_username="admin").client),
    ]

    assert [user.username for user in namesakes] == [f"{ADA}-2", f"{ADA}-3", "admin-2"]
    assert not any(user.is_superuser for user in namesakes)
    assert whose(log_in(local.username).client) == local


@pytest.mark.slow
def test_the_same_subject_at_another_issuer_is_someone_else(sign_on):
    earlier = whose(sign_on().client)
    earlier.identity.issuer = "https://old.example.org"
    earlier.identity.save()
    assert whose(sign_on().client) != earlier


def test_any_name_becomes_a_valid_username(db):
    wishes = {"Ada King": "Ada-King", "..": "colleague", "": "colleague", "<b>é\0": "b-é"}
    for wish, name in {**wishes, "x" * 999: "x" * 140}.items():
        assert choose_free_username(wish) == name
        validate_new_username(name)


def test_someone_who_is_not_allowed_gets_no_account(sign_on, caplog):
    response = sign_on(groups=["students"])
    assert response.status_code == 403
    assert "has not given you access" in response.text
    assert "no group in the claim groups is allowed" in caplog.text
    assert not User.objects.exists()


@pytest.mark.slow
def test_administrators_follow_their_groups_at_each_login(sign_on):
    browser = sign_on(groups=["survey admins"]).client
    assert browser.get("/admin/colleagues/").status_code == 200
    sign_on()
    assert browser.get("/admin/colleagues/").status_code == 403
    sign_on(groups=["survey admins"])
    assert sign_on(groups=[]).status_code == 403
    assert not whose(browser).is_superuser
    changes = list_account_entries().filter(action__endswith="an administrator")
    assert [entry.action.split()[0] for entry in changes] == ["removed", "made"] * 2


@pytest.mark.slow
def test_administrators_are_chosen_by_hand_only_if_no_group_is_named(
    sign_on, configure, administrator
):
    sign_on()
    change = {"administrator": True, "your_password": PASSWORD}
    api, route = api_for(administrator), f"/api/v1/colleagues/{ADA}/"
    assert api.patch(route, change).json()["error"] == "set_by_provider"
    configure(TWOCOIN_OIDC_ADMIN_GROUPS="")
    assert api.patch(route, change).json()["single_sign_on"]
    assert whose(sign_on().client).is_superuser


def test_a_deactivated_account_stays_out(sign_on, administrator):
    browser = sign_on().client
    change_colleague(administrator, whose(browser), active=False)
    response = sign_on()
    assert (response.status_code, "deactivated" in response.text) == (403, True)
    assert not is_in(browser)
    assert not is_in(response.client)
    assert User.objects.count() == 2


@pytest.mark.parametrize("target", ["https://elsewhere.test/admin/", "//elsewhere.test", "logout"])
@pytest.mark.slow
def test_a_login_leads_only_into_the_admin(sign_on, target):
    assert sign_on(start=f"/admin/sign-on/?next={target}")["Location"] == "/admin/"


@pytest.mark.slow
def test_two_tabs_can_both_finish_and_a_reload_does_no_harm(sign_on, provider):
    browser = Client()
    for url in [browser.get("/admin/sign-on/")["Location"] for _ in range(2)]:
        back = provider.authorize(url)
        assert browser.get(back).status_code == 302
    assert browser.get(back)["Location"] == "/admin/"
    assert whose(browser) == User.objects.get()


@pytest.mark.slow
def test_passwords_can_be_turned_off_and_there_is_a_way_back_in(
    sign_on, configure, administrator, monkeypatch
):
    with_password, api = log_in("admin").client, api_for(administrator)
    configure(TWOCOIN_PASSWORD_LOGIN="off")

    assert 'name="password"' not in Client().get("/admin/login/").text
    assert not is_in(log_in("admin").client)
    assert not is_in(with_password)
    new = {"username": "grace", "your_password": PASSWORD}
    assert api.post("/api/v1/colleagues/", new).json()["error"] == "passwords_off"
    assert is_in(sign_on().client)

    monkeypatch.setattr("getpass.getpass", lambda prompt: "a new and long password")
    assert "PASSWORD_LOGIN=on" in call_command("changepassword", "admin", stdout=io.StringIO())
    configure(TWOCOIN_PASSWORD_LOGIN="on")
    assert is_in(log_in("admin", "a new and long password").client)


def test_a_first_start_with_passwords_off_makes_no_password(db, configure, monkeypatch, capsys):
    monkeypatch.delenv("TWOCOIN_ADMIN_PASSWORD", raising=False)
    configure(TWOCOIN_PASSWORD_LOGIN="off")
    prepare_instance()
    assert "with no password" in capsys.readouterr().out
    assert not User.objects.get(username="admin", is_superuser=True).has_usable_password()


@pytest.mark.slow
def test_a_new_administrator_can_be_made_on_the_command_line(sign_on, monkeypatch):
    sign_on()
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", "--noinput", username="rescue", email="", verbosity=0)
    assert log_in("rescue").client.get("/admin/colleagues/").status_code == 200


def test_without_a_provider_nothing_speaks_of_one(owner_client):
    assert "sign-on" not in Client().get("/admin/login/").text
    assert "sign-on" not in owner_client.get("/admin/tokens/").text
    assert Client().get("/admin/sign-on/")["Location"] == "/admin/"
