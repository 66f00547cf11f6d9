"""What a reader of a report link can learn, and what can be learnt of that reader."""

import re

import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import strip_tags

from analytics.models import Commentary, GroupEstimates
from surveys.authoring.editing import start_next_wave
from surveys.authoring.lifecycle import open_survey
from surveys.models import Survey
from tests.reports.links.staff import SHORT, TEAMS, TOTALS_ONLY, answer, make_link

NAMES = {*TEAMS, *(dept for dept, _ in TEAMS.values())}
SALES = {"by": "dept", "group": "Sales"}


def read(client, link):
    return client.get(link["url"]).text, client.get(link["json_url"]).text


def list_numbers(value):
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return [number for part in parts for number in list_numbers(part)]
    return [value] if isinstance(value, int | float) else []


def test_a_link_sets_no_cookie_stores_nothing_and_is_neither_cached_nor_indexed(
    api, owner_client, closed
):
    for link in (make_link(api, closed), make_link(api, closed, **SALES)):
        for address in (link["url"], link["json_url"]):
            with CaptureQueriesContext(connection) as queries:
                response = owner_client.get(address, headers={"Accept-Language": "de"})

            assert not response.cookies
            assert response["Cache-Control"] == "no-store"
            assert response["X-Robots-Tag"] == "noindex"
            assert response["Referrer-Policy"] == "no-referrer"
            assert response["Content-Security-Policy"].startswith("default-src 'none';")
            assert all(query["sql"].startswith("SELECT") for query in queries)
            assert not any("django_session" in query["sql"] for query in queries)
            assert "is for staff" in response.text
            assert "It is not the public report" in response.text
            assert "/admin/" not in response.text
            assert closed.slug not in response.text


@pytest.mark.parametrize("fault", [ValueError, OperationalError])
def test_no_log_line_holds_a_token(api, client, closed, caplog, monkeypatch, fault):
    link = make_link(api, closed)

    def fail(link):
        raise fault(link.token)

    monkeypatch.setattr("analytics.reports.links.views.read_content", fail)
    monkeypatch.setattr("twocoin.http.errors.connection", type("Kept", (), {"close": list}))
    assert client.get(link["url"]).status_code >= 500
    assert client.get(f"{link['url']}.").status_code == 404
    assert client.post(link["url"]).status_code == 405

    assert "A report's link failed" in caplog.text
    assert link["url"][-32:] not in caplog.text


def test_a_groups_link_names_no_other_group_and_has_no_commentary(api, client, closed):
    Commentary.objects.create(survey=closed, text="For the board alone")
    cases = [
        ({}, NAMES),
        (SALES, {"Sales", "Exports", "Retail"}),
        ({"by": "team", "group": "Retail"}, {"Retail"}),
    ]
    for target, names in cases:
        for text in read(client, make_link(api, closed, **target)):
            assert {name for name in NAMES if name in text} == names
            assert ("For the board alone" in text) == (not target)


def test_a_link_gives_no_count_and_no_share_that_is_fine_enough_to_be_one(
    api, client, owner_client, closed
):
    Survey.objects.update(invited=511)
    sizes = {"429", "217", "209", "113", "104", "107", "102", "511"}
    owners_page = owner_client.get(reverse("survey:groups", args=[closed.pk])).text
    assert sizes <= set(re.findall(r"\d+", strip_tags(owners_page)))

    for target in ({}, SALES):
        link = make_link(api, closed, **target)
        page, text = read(client, link)
        assert not sizes & set(re.findall(r"\d+", strip_tags(page) + text))
        assert not re.search(r"\d\.\d+%", strip_tags(page) + text)
        assert "200–499" in page
        assert all(round(x, 2) == x for x in list_numbers(client.get(link["json_url"]).json()))


@pytest.mark.usefixtures("_without_scrubbing")
def test_a_narrow_range_has_decimals_for_the_owner_but_not_in_a_link(
    api, client, owner_client, make_survey
):
    large = answer(make_survey(questions=SHORT, **TOTALS_ONLY), copies=40)
    owners_page = owner_client.get(reverse("survey:groups", args=[large.pk])).text
    assert re.search(r"\d\.\d% to ", strip_tags(owners_page))

    for target in ({}, SALES):
        page, text = read(client, make_link(api, large, **target))
        assert "for everyone" in text
        assert not re.findall(r"\d+\.\d+%", strip_tags(page) + text)


@pytest.mark.parametrize("change", ["untold", "rows", "other owner"])
def test_a_wave_that_could_have_no_link_of_its_own_leaves_no_trace_in_a_later_one(
    api, client, make_closed, owner, outsider, change
):
    first = make_closed(release="rows" if change == "rows" else "tables")
    second = start_next_wave(first, owner)
    Survey.objects.filter(pk=second.pk).update(release="tables")
    open_survey(second, owner)
    answer(second, seed=1, lift=0.3)
    links = [make_link(api, second), make_link(api, second, **SALES)]
    if change != "rows":
        assert all(client.get(link["json_url"]).json()["earlier_wave"] == 1 for link in links)
        first.members.create(user=owner, role="editor")
        fields = {"told_of_sharing": False} if change == "untold" else {"owner": outsider}
        Survey.objects.filter(pk=first.pk).update(**fields)

    shown = [read(client, link) for link in links]
    Survey.objects.filter(pk=second.pk).update(previous_wave=None)

    assert shown == [read(client, link) for link in links]


def test_a_link_asks_for_patience_while_an_earlier_wave_has_no_figures(api, client, closed, owner):
    open_survey(second := start_next_wave(closed, owner), owner)
    link = make_link(api, answer(second, 1), **SALES)
    replies = []
    for address in (link["url"], link["json_url"]):
        GroupEstimates.objects.filter(survey=closed).update(state="failed", error="Out of memory")
        replies.append(client.get(address))

    assert [reply.status_code for reply in replies] == [503, 503]
    assert all("still being worked out" in reply.text for reply in replies)


def test_a_trend_stops_at_a_wave_whose_respondents_were_not_told(api, client, closed, owner):
    waves = [closed]
    for seed in (1, 2):
        open_survey(wave := start_next_wave(waves[-1], owner), owner)
        waves.append(answer(wave, seed))
    link = make_link(api, waves[-1], **SALES)

    def read_score():
        line = client.get(link["json_url"]).json()["charts"][0]["lines"][0]
        return bool(line["change"]), bool(line["trend"])

    assert read_score() == (True, True)
    for untold, shown in ((waves[0], (True, False)), (waves[1], (False, False))):
        Survey.objects.update(told_of_sharing=True)
        Survey.objects.filter(pk=untold.pk).update(told_of_sharing=False)
        assert read_score() == shown
