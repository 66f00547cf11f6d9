"""The rehearsal's page, and what the checklist and the plan take from it."""

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.urls import reverse

from analytics.planning.checklist import make_checklist
from surveys.accounts.sharing import share_survey
from surveys.authoring import editing
from surveys.authoring.editing import edit_survey
from tests.analytics.rehearsals.staff import STAFF
from tests.helpers import QUESTIONS


@pytest.fixture
def draft(make_draft):
    return make_draft(expected_responses=400)


def address(survey, page="rehearsal"):
    return reverse(f"survey:{page}", args=[survey.pk])


def fill_in(client, survey, responses=150, **headcounts):
    form = client.get(address(survey)).context["form"]
    names = {field.label: field.name for field in form}
    return {"responses": responses, "share": 10} | {names[c]: n for c, n in headcounts.items()}


def rehearse(client, survey, **numbers):
    return client.post(address(survey), fill_in(client, survey, **numbers), follow=True)


def read_verdict(survey):
    return next(item for item in make_checklist(survey) if item.topic == "groups")


def test_the_checklist_and_the_planner_lead_to_a_form_with_the_expected_responses(
    owner_client, draft
):
    for page in ("open", "planner"):
        assert address(draft) in owner_client.get(address(draft, page)).text
    assert 'name="responses" value="400"' in owner_client.get(address(draft)).text


def test_a_viewer_sees_the_last_rehearsal_marked_as_simulated_and_no_buttons(
    client, owner_client, owner, draft
):
    assert 'name="remedy"' in rehearse(owner_client, draft, Web=112, Data=60, Ops=3).text
    client.force_login(User.objects.create_user("viewer", is_staff=True))
    share_survey(draft, owner, "viewer", "viewer")
    page = client.get(address(draft)).text
    assert "“Ops” would usually go into “Other or not stated”." in page
    assert page.index("Simulated: Team habits") < page.index("What stands out")
    assert 'name="remedy"' not in page


@pytest.mark.parametrize(
    ("web", "cause"), [(-4, "cannot be negative"), (7, "add up to 67"), ("1.5", "a whole number")]
)
def test_bad_headcounts_get_a_message_and_stay_in_the_form(owner_client, draft, web, cause):
    page = rehearse(owner_client, draft, Web=web, Data=60).text
    assert cause in page
    assert all(f'value="{typed}"' in page for typed in (web, 60, 150))


def test_a_form_from_before_an_edit_gives_no_count_to_another_choice(owner_client, owner, draft):
    typed = fill_in(owner_client, draft, Web=112, Data=60, Ops=9)
    team = QUESTIONS[2] | {"choices": ["Data and Ops", "Web"]}
    edit_survey(draft, owner, {"questions": [QUESTIONS[0], team]})
    page = owner_client.post(address(draft), typed).text
    assert "The choices have changed" in page
    assert ('value="112"' in page, 'value="60"' in page) == (True, False)


def test_one_click_changes_the_draft_and_rehearses_it_but_not_from_a_stale_page(
    owner_client, draft
):
    key = rehearse(owner_client, draft).context["rehearsal"].key
    page = owner_client.post(address(draft), {"remedy": "die", "key": key}, follow=True).text
    assert "7 to 1 instead of 5 to 1" in page
    stale = owner_client.post(address(draft), {"remedy": "three-coin", "key": key}, follow=True)
    assert "has changed since that rehearsal" in stale.text
    draft.refresh_from_db()
    assert draft.design == "die"


@pytest.mark.django_db(transaction=True)
def test_a_remedy_is_checked_outside_the_write_transaction(owner_client, draft, monkeypatch):
    key = rehearse(owner_client, draft).context["rehearsal"].key
    locked = []
    monkeypatch.setattr(
        editing, "check_frozen", lambda *_: locked.append(connection.in_atomic_block)
    )
    owner_client.post(address(draft), {"remedy": "die", "key": key})
    assert locked == [False]


def test_an_edit_puts_the_rehearsal_away_and_keeps_its_headcounts(owner_client, owner, draft):
    rehearse(owner_client, draft, Web=112, Data=60, Ops=9)
    edit_survey(draft, owner, {"min_group": 10})
    page = owner_client.get(address(draft)).text
    assert ("Rehearse it again" in page, "What stands out" in page) == (True, False)
    assert 'value="112"' in page


def test_the_checklist_repeats_the_verdict_while_the_headcounts_fit(owner_client, owner, draft):
    equal = read_verdict(draft)
    assert equal.text.startswith("Groups can be compared, but small gaps go unseen.\nIf 400")
    assert (equal.text.endswith("taken to be equal."), equal.warning) == (True, False)

    verdict = rehearse(owner_client, draft, Web=150, Data=30, Ops=3).context["result"]["verdict"]
    assert read_verdict(draft).text == "\n".join([verdict["headline"], *verdict["sentences"]])
    assert read_verdict(draft).warning

    edit_survey(draft, owner, {"design": "die", "expected_responses": 170})
    assert "If 170 answer" in read_verdict(draft).text
    assert "“Data”" in read_verdict(draft).text
    edit_survey(draft, owner, {"expected_responses": 300})
    assert read_verdict(draft).text.endswith("taken to be equal.")


def test_the_checklist_keeps_the_headcounts_of_teams_that_hold_only_some_people(
    owner_client, make_draft
):
    dept = {"key": "dept", "text": "Department", "kind": "background", "choices": ["Tech", "HR"]}
    team = dept | {"key": "team", "text": "Team", "choices": ["Web", "Ops"], "within": "dept"}
    draft = make_draft(questions=[dept, team | {"parents": ["Tech", "Tech"]}, {"text": "Tabs?"}])
    page = rehearse(owner_client, draft, Tech=100, HR=100, Web=97, Ops=3)
    verdict = page.context["result"]["verdict"]
    assert read_verdict(draft).text == "\n".join([verdict["headline"], *verdict["sentences"]])


def test_the_checklist_does_not_simulate_what_would_keep_it_waiting(make_draft):
    assert "A rehearsal says by how much" in read_verdict(make_draft(expected_responses=10**8)).text


def test_the_checklist_and_the_planner_lead_with_odds(owner_client, draft):
    privacy = next(item for item in make_checklist(draft) if item.topic == "privacy")
    assert "3 to 1" in privacy.summary
    assert ("ε" in privacy.summary, "ε = 1.10" in privacy.details) == (False, True)
    planner, _, details = owner_client.get(address(draft, "planner")).text.partition("worked out")
    assert ("<td>7 to 1</td>" in planner, "ε" in planner, "ε" in details) == (True, False, True)


@pytest.mark.parametrize(
    ("fields", "on_plan", "in_planner"),
    [
        ({"expected_responses": 4000}, "offered", True),
        ({"expected_responses": 400}, "folded away", False),
        ({"expected_responses": 400, "holdout": True}, "offered", True),
        ({"expected_responses": 4000, "release": "tables"}, "absent", False),
    ],
)
def test_a_holdout_that_cannot_help_is_out_of_the_way(
    owner_client, make_draft, fields, on_plan, in_planner
):
    draft = make_draft(**fields)
    shown, _, folded = owner_client.get(address(draft, "analyses")).text.partition("For larger")
    place = "offered" if "holdout" in shown else "folded away" if "holdout" in folded else "absent"
    assert place == on_plan
    assert ("holdout" in owner_client.get(address(draft, "planner")).text) == in_planner


@pytest.mark.parametrize(("responses", "start"), [(25, "Most groups"), (120, "With coins, most")])
def test_coins_are_blamed_only_where_asking_directly_would_do(make_draft, responses, start):
    draft = make_draft(questions=[*STAFF[:2], STAFF[4]], expected_responses=responses)
    assert read_verdict(draft).text.startswith(start)
