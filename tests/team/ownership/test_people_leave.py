"""Owners hand surveys over, and administrators deal with those that were left behind."""

import pytest
from django.contrib.auth.models import User

from surveys.accounts.audit import list_account_entries
from surveys.accounts.colleagues import change_colleague
from surveys.accounts.ownership import transfer_survey
from surveys.accounts.sharing import Teammate, list_notices, list_team, notify_team, share_survey
from surveys.authoring.editing import start_next_wave
from surveys.errors import Refused
from surveys.models import Arm, Experiment, ProviderIdentity, Survey
from tests.helpers import PASSWORD, QUESTIONS, api_for, cast
from tests.team.logins import HOME

CONFIRMED = {"your_password": PASSWORD}
BOTH_WAYS = pytest.mark.parametrize("way", [pytest.param("admin", marks=pytest.mark.slow), "api"])


@pytest.fixture
def viewer(survey, owner):
    user = User.objects.create_user("viewer", is_staff=True)
    share_survey(survey, owner, "viewer", "viewer")
    return user


@pytest.fixture
def oversee(administrator, client):
    """Transfer or delete as the administrator, by either way."""

    def send(way, survey, action, **fields):
        if way == "api":
            return api_for(administrator).post(f"/api/v1/all-surveys/{survey.pk}/{action}/", fields)
        client.force_login(administrator)
        return client.post(f"/admin/all-surveys/{survey.pk}/", {action: "", **fields})

    return send


def read_team(survey):
    survey.refresh_from_db()
    return {teammate.username: teammate.role for teammate in list_team(survey)}


def read_notices(user):
    return [notice["text"] for notice in api_for(user).get("/api/v1/notices/").json()["results"]]


@BOTH_WAYS
@pytest.mark.parametrize("stay", [False, True])
def test_an_owner_hands_a_survey_over(survey, owner, viewer, api, owner_client, way, stay):
    fields = {"username": "viewer", "stay_as_editor": stay}
    if way == "api":
        reply = api.post(f"/api/v1/surveys/{survey.slug}/hand-over/", fields).json()
        assert reply == {"owner": "viewer", "surveys": [survey.slug]}
    else:
        page = owner_client.post(f"{HOME}{survey.pk}/hand-over/", fields, follow=True)
        assert "viewer now owns the survey" in page.text

    assert read_team(survey) == {"viewer": "owner"} | ({"owner": "editor"} if stay else {})
    assert api.delete(f"/api/v1/surveys/{survey.slug}/").status_code == (403 if stay else 404)
    entry = survey.audit_entries.first()
    assert (entry.username, entry.action) == ("owner", "handed the survey over")
    assert read_notices(viewer) == ["owner handed “Team habits” over to viewer."]
    assert not list_notices(owner)


def test_only_another_active_colleague_can_take_it(survey, api, outsider, administrator):
    change_colleague(administrator, outsider, active=False)
    for name, fault in (("owner", "already owns"), ("outsider", "No active"), ("x", "No active")):
        reply = api.post(f"/api/v1/surveys/{survey.slug}/hand-over/", {"username": name})
        assert fault in reply.json()["fields"]["username"][0]
    assert read_team(survey) == {"owner": "owner"}


def test_with_passwords_off_only_a_linked_account_can_take_it(survey, api, outsider, settings):
    settings.PASSWORD_LOGIN = False
    route, fields = f"/api/v1/surveys/{survey.slug}/hand-over/", {"username": "outsider"}
    assert "who can log in" in api.post(route, fields).text
    ProviderIdentity.objects.create(user=outsider, issuer="https://login.test", subject="1")
    assert api.post(route, fields).json()["owner"] == "outsider"


def test_waves_and_arms_move_together(make_survey, owner, outsider):
    first, other_arm, unrelated = make_survey(), make_survey(), make_survey()
    experiment = Experiment.objects.create()
    for letter, survey in zip("AB", (first, other_arm), strict=True):
        Arm.objects.create(survey=survey, experiment=experiment, letter=letter)
    waves = [start_next_wave(survey, owner) for survey in (first, other_arm)]

    moved = transfer_survey(waves[0], owner, "outsider")

    assert moved == [first, other_arm, *waves]
    assert list(owner.surveys.all()) == [unrelated]
    assert all(s.audit_entries.first().action == "handed the survey over" for s in moved)
    assert "owner handed “Team habits” (wave 2) over to outsider." in read_notices(outsider)


def test_a_former_owners_second_request_moves_nothing(survey, owner, outsider, viewer):
    stale = Survey.objects.get(pk=survey.pk)
    transfer_survey(survey, owner, "outsider")
    with pytest.raises(Refused, match="just changed"):
        transfer_survey(stale, owner, "viewer")
    assert list_team(Survey.objects.get())[0] == Teammate("outsider", "owner")


def test_an_administrator_sees_an_outline_and_nothing_more(
    survey, make_draft, owner, administrator, client
):
    cast(survey, {"tabs": 1}, times=3)
    make_draft(title="Other")
    change_colleague(administrator, owner, active=False)
    api = api_for(administrator)
    client.force_login(administrator)

    assert api.get("/api/v1/all-surveys/?search=HABITS").json()["results"] == [
        {"id": survey.pk, "title": "Team habits", "owner": "owner", "owner_active": False}
        | {"wave": 1, "state": "open", "responses": 3}
    ]
    counts = [api.get(f"/api/v1/all-surveys/?owner={name}") for name in ("owner", "admin")]
    assert [reply.json()["count"] for reply in counts] == [2, 0]
    for path in ("/admin/all-surveys/", f"/admin/all-surveys/{survey.pk}/"):
        page = client.get(path).text
        assert "Team habits" in page
        assert survey.slug not in page
        assert QUESTIONS[0]["text"] not in page
    assert api.get(f"/api/v1/surveys/{survey.slug}/results/").status_code == 404


@BOTH_WAYS
def test_an_administrator_transfers_in_plain_sight(survey, owner, outsider, viewer, oversee, way):
    oversee(way, survey, "transfer", username="admin", **CONFIRMED)
    oversee(way, survey, "transfer", username="outsider", your_password="a guess")
    assert read_team(survey) == {"owner": "owner", "viewer": "viewer"}

    oversee(way, survey, "transfer", username="outsider", **CONFIRMED)

    assert read_team(survey) == {"outsider": "owner", "viewer": "viewer"}
    entry = survey.audit_entries.first()
    assert (entry.username, entry.detail) == ("admin", "from owner to outsider, as administrator")
    assert list_account_entries().get(action="transferred a survey").username == "admin"
    told = "The administrator admin transferred “Team habits” from owner to outsider."
    assert [read_notices(user) for user in (owner, outsider, viewer)] == [[told]] * 3


@BOTH_WAYS
def test_a_deletion_stays_on_the_record_and_in_the_teams_sight(
    survey, owner, outsider, viewer, oversee, client, way
):
    Survey.objects.update(title="<b>Habits</b>")
    oversee(way, survey, "delete", your_password="a guess")
    assert Survey.objects.exists()

    oversee(way, survey, "delete", **CONFIRMED)

    assert not Survey.objects.exists()
    entry = list_account_entries().get(action="deleted a survey")
    assert (entry.username, entry.detail) == ("admin", "“<b>Habits</b>” of owner, which was open")
    assert [len(list_notices(user)) for user in (owner, viewer, outsider)] == [1, 1, 0]
    client.force_login(viewer)
    assert "admin deleted “&lt;b&gt;Habits&lt;/b&gt;”" in client.get(HOME).text


@pytest.mark.parametrize("root", ["/admin", "/api/v1"])
def test_dismissing_leaves_newer_notices_and_other_peoples(
    survey, owner, viewer, administrator, api, owner_client, root
):
    notify_team(survey, administrator, "older")
    seen = list_notices(owner).get().pk
    notify_team(survey, administrator, "newer")
    (owner_client if root == "/admin" else api).post(f"{root}/notices/{seen}/dismiss/")
    assert (read_notices(owner), read_notices(viewer)) == (["newer"], ["newer", "older"])
