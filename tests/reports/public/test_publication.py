"""Publishing and withdrawing, through the API and the admin."""

import pytest
from django.conf import settings
from django.urls import reverse

from analytics.disclosure.public_tables import draw_tables
from analytics.holdouts.checks import end_holdout
from surveys.models import Member
from tests.helpers import QUESTIONS, api_for
from tests.reports.public.helpers import (
    COPIED_BY_TEAM,
    TABS_BY_TEAM,
    TEAMS,
    publish,
    read_ledger,
    route,
)

PLAN = [{"kind": "breakdown", **TABS_BY_TEAM, "hypothesis": "Web prefers tabs."}]


def list_tables(client, publication):
    return [(t["question"], t["by"]) for t in client.get(publication["json_url"]).json()["tables"]]


def test_an_empty_request_gives_links_that_work_even_before_the_noise_is_drawn(api, client, closed):
    response = api.generic("POST", route(closed))

    publication = response.json()
    assert (response.status_code, publication["ready"]) == (201, False)
    assert publication["url"].startswith(f"{settings.BASE_URL}/r/")
    assert publication["ledger"]["spent"] == 1
    page, early = client.get(publication["url"]), client.get(publication["json_url"]).json()
    assert "being prepared" in page.text
    assert page["Refresh"]
    assert (early["ready"], early["tables"][0]["rows"]) == (False, None)
    assert early["questions"][0]["yes"] == 163

    draw_tables(closed.pk)
    assert client.get(publication["json_url"]).json()["ready"]
    assert "Refresh" not in client.get(publication["url"])


def test_a_survey_without_background_questions_spends_nothing(api, make_closed):
    survey = make_closed([({"tabs": 1, "copied": 0}, 20)], questions=QUESTIONS[:2])
    publication = api.post(route(survey)).json()
    assert (publication["ready"], publication["ledger"]["spent"]) == (True, 0)


def test_a_survey_that_is_not_final_cannot_be_published(api, survey):
    response = api.post(route(survey))
    assert (response.status_code, response.json()["error"]) == (409, "not_final")


def test_a_withdrawn_link_stays_dead_and_looks_like_a_wrong_one(api, client, closed):
    first = publish(api, closed)
    assert [api.delete(route(closed)).status_code for _ in range(2)] == [204, 204]
    assert api.get(route(closed)).json()["url"] is None

    second = publish(api, closed)

    assert client.get(second["url"]).status_code == 200
    pages = [client.get(url) for url in (first["url"], f"/r/{'0' * 32}", "/r/", "/r/a%00/b")]
    assert {(page.status_code, page.text) for page in pages} == {(404, pages[0].text)}
    assert "no report at this link" in pages[0].text
    assert client.get(first["json_url"]).json()["error"] == "not_found"
    actions = list(closed.audit_entries.values_list("action", flat=True)[:3])
    assert actions == ["published the report", "withdrew the report", "published the report"]


def test_deleting_the_survey_ends_its_report(api, client, closed):
    publication = publish(api, closed)
    assert api.delete(f"/api/v1/surveys/{closed.slug}/").status_code == 204
    assert client.get(publication["url"]).status_code == 404


def test_changing_the_tables_keeps_the_link(api, client, closed):
    first = publish(api, closed)
    response = api.post(route(closed), {"tables": [TABS_BY_TEAM]})
    assert (response.status_code, response.json()["url"]) == (200, first["url"])
    assert list_tables(client, first) == [("tabs", ["team"])]


def test_the_first_report_has_the_counts_and_the_planned_breakdowns(api, client, make_closed):
    publication = publish(api, make_closed(plan=PLAN))
    assert list_tables(client, publication) == [(None, ["team"]), ("tabs", ["team"])]


def test_breakdowns_wait_until_the_holdout_has_ended(api, client, make_closed, owner):
    survey = make_closed(plan=PLAN, holdout=True)
    for table in (TABS_BY_TEAM, COPIED_BY_TEAM):
        refusal = api.post(route(survey), {"tables": [TEAMS, table]})
        assert (refusal.status_code, refusal.json()["error"]) == (409, "holdout_lasts")
    assert read_ledger(api, survey)["spent"] == 0
    assert list_tables(client, publish(api, survey)) == [(None, ["team"])]

    end_holdout(survey, owner)
    publication = publish(api, survey, tables=[TABS_BY_TEAM])
    assert list_tables(client, publication) == [("tabs", ["team"])]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"by": ["teem"]}, "Did you mean 'team'?"),
        ({"by": ["tabs"]}, "must be a background one"),
        ({"by": ["team"], "question": "team"}, "must be a private one"),
        ({"by": ["team", "team"]}, "two different ones"),
        ({"by": []}, "tables.1.by"),
        ({"by": ["team"], "epsilon": 1}, "Unknown field"),
    ],
)
def test_a_wrong_table_is_refused_with_its_cause(api, closed, table, cause):
    response = api.post(route(closed), {"tables": [TEAMS, table]})
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert read_ledger(api, closed)["tables"] == []


def test_a_report_with_too_many_groups_is_refused(api, make_closed):
    choices = [str(number) for number in range(50)]
    wide = [{"key": key, "text": key, "kind": "background", "choices": choices} for key in "abcde"]
    survey = make_closed([({"tabs": 1}, 20)], questions=[QUESTIONS[0], *wide])
    response = api.post(route(survey), {"tables": [{"by": ["a", key]} for key in "bcde"]})
    assert "at most 10,000 groups" in response.json()["detail"]


@pytest.mark.parametrize(
    ("role", "statuses"),
    [(None, [404, 404, 404]), ("viewer", [200, 403, 403]), ("editor", [200, 201, 204])],
)
def test_only_editors_publish_and_withdraw(closed, outsider, client, role, statuses):
    if role:
        Member.objects.create(survey=closed, user=outsider, role=role)
    api = api_for(outsider)
    assert [call(route(closed)).status_code for call in (api.get, api.post, api.delete)] == statuses

    client.force_login(outsider)
    address = reverse("survey:publish", args=[closed.pk])
    assert client.get(address).status_code == statuses[0]
    for page in (address, f"{address}withdraw/"):
        response = client.post(page, {"table_epsilon": 1, "confirm": ""})
        assert response.status_code == (302 if role == "editor" else statuses[1])


def test_the_admin_shows_the_cost_before_it_spends_anything(owner_client, api, closed):
    address = reverse("survey:publish", args=[closed.pk])
    asked = {"tables": [":team", "tabs:team"], "table_epsilon": "1"}

    review = owner_client.post(address, asked).text

    assert "±6 people in each count" in review
    assert "points for the largest group" in review
    assert "can lift a group of fewer than 5 into view" in review
    assert "This spends ε = 2.00 for good" in review
    assert read_ledger(api, closed)["spent"] == 0
    for _ in range(2):
        assert owner_client.post(address, {**asked, "confirm": ""}).status_code == 302
    assert read_ledger(api, closed)["spent"] == 2


@pytest.mark.parametrize(
    ("epsilon", "cause"),
    [("0", "above 0"), ("3.5", "at most 3"), ("nan", "be a number"), ("2.5", "at most 2 on each")],
)
def test_the_admin_refuses_a_bad_epsilon_and_keeps_the_ticks(
    owner_client, api, closed, epsilon, cause
):
    publish(api, closed)
    asked = {"tables": ["tabs:team"], "table_epsilon": epsilon, "confirm": ""}
    page = owner_client.post(reverse("survey:publish", args=[closed.pk]), asked).text
    assert cause in page
    assert 'value="tabs:team" checked' in page
    assert read_ledger(api, closed)["spent"] == 1
