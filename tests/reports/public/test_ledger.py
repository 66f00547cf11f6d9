"""The cap holds, and a table's noise is drawn once."""

import itertools
import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from analytics.disclosure.public_tables import draw_tables, list_surveys_to_draw
from analytics.models import NoisyTable
from tests.helpers import QUESTIONS
from tests.reports.public.helpers import (
    COPIED_BY_TEAM,
    TABS_BY_TEAM,
    TEAMS,
    add_nothing,
    publish,
    read_ledger,
    route,
)
from tests.servers import wait_for

MORE = [
    {"key": key, "text": key, "kind": "background", "choices": ["x", "y"]} for key in "abcdefgh"
]


def refuse_to_draw(counts, scale):
    raise AssertionError("Noise was drawn again.")


@pytest.mark.parametrize(
    "epsilon",
    [
        *("0", "-1", "3.0000001", "1e-9", "1e999", "9" * 400, "NaN", "Infinity"),
        *('"nan"', '"inf"', '"much"', "true", "null", "[1]"),
    ],
    ids=lambda text: text[:10],
)
def test_a_bad_epsilon_is_refused_and_spends_nothing(api, closed, epsilon):
    response = api.post(route(closed), f'{{"epsilon": {epsilon}}}', content_type="application/json")
    assert response.status_code == 400
    publication = api.get(route(closed)).json()
    assert (publication["url"], publication["ledger"]["spent"]) == (None, 0)


def test_new_tables_share_epsilon_to_the_last_digit(api, closed):
    ledger = publish(api, closed, tables=[TEAMS, TABS_BY_TEAM, COPIED_BY_TEAM, TEAMS])["ledger"]
    assert [table["epsilon"] for table in ledger["tables"]] == [0.333334, 0.333333, 0.333333]
    assert (ledger["spent"], ledger["left"]) == (1, 2)


def test_the_cap_can_be_reached_exactly_and_withdrawing_gives_nothing_back(api, make_closed):
    survey = make_closed(questions=QUESTIONS + MORE)
    for key, epsilon in zip("abc", (0.1, 2.7, 0.2), strict=True):
        publish(api, survey, tables=[{"by": [key]}], epsilon=epsilon)
        api.delete(route(survey))

    refusal = api.post(route(survey), {"tables": [TEAMS], "epsilon": 0.000001})

    assert (refusal.status_code, refusal.json()["error"]) == (409, "over_cap")
    assert api.get(route(survey)).json()["url"] is None
    assert publish(api, survey, refuse_to_draw, tables=[{"by": ["a"]}])["ledger"]["spent"] == 3


def test_publishing_again_draws_nothing_however_the_tables_are_asked_for(api, client, make_closed):
    survey = make_closed(questions=QUESTIONS + MORE)

    def read(mechanism=refuse_to_draw, **fields):
        publication = publish(api, survey, mechanism, **fields)
        assert publication["ledger"]["spent"] == 1
        return client.get(publication["json_url"]).json()["tables"]

    publish(api, survey, tables=[{"question": "tabs", "by": ["team", "a"]}])
    first = read()
    api.delete(route(survey))
    assert read(epsilon=2) == first
    assert read(tables=[]) == read() == []
    assert read(tables=[{"question": "tabs", "by": ["a", "team"]}]) == first


@pytest.mark.slow
def test_parallel_requests_cannot_pass_the_cap(instance):
    slug = instance.open_survey(questions=QUESTIONS + MORE)
    instance.close_survey(slug)
    address = f"surveys/{slug}/publication/"

    def ask(key):
        return instance.api.post(address, json={"tables": [{"by": [key]}], "epsilon": 0.9})

    with ThreadPoolExecutor(16) as pool:
        replies = list(pool.map(ask, "aabbccddeeffgghh"))

    assert sorted(reply.status_code for reply in replies) == [200] * 5 + [201] + [409] * 10
    assert len({reply.json()["url"] for reply in replies if reply.is_success}) == 1
    wait_for(lambda: instance.api.get(address).json()["ready"])
    assert instance.api.get(address).json()["ledger"]["spent"] == 2.7


def test_a_worker_killed_between_drawing_and_storing_publishes_no_second_draw(api, client, closed):
    url = api.post(route(closed), {"tables": [TEAMS, TABS_BY_TEAM]}).json()["json_url"]
    calls = itertools.count()

    def die_after_the_second_draw(counts, scale):
        noised = [count + 1000 for count in counts]
        if next(calls):
            os.kill(os.getpid(), signal.SIGKILL)
        return noised

    connection.close()
    worker = multiprocessing.get_context("fork").Process(
        target=draw_tables, args=(closed.pk, die_after_the_second_draw)
    )
    worker.start()
    worker.join()

    assert worker.exitcode == -signal.SIGKILL
    stored, lost = client.get(url).json()["tables"]
    assert (stored["rows"][0]["n"], lost["rows"]) == (1200, None)
    assert list_surveys_to_draw() == {closed.pk}
    draw_tables(closed.pk, add_nothing)
    assert [table["rows"][0]["n"] for table in client.get(url).json()["tables"]] == [1200, 200]
    assert (read_ledger(api, closed)["spent"], list_surveys_to_draw()) == (1, set())


def test_a_slow_worker_cannot_replace_a_draw_that_is_already_public(api, closed):
    api.post(route(closed))

    def be_overtaken(counts, scale):
        draw_tables(closed.pk, add_nothing)
        return [count + 1000 for count in counts]

    draw_tables(closed.pk, be_overtaken)

    table = NoisyTable.objects.get()
    assert (table.cells, table.rows[0]["n"]) == ([200, 100, 3, 20], 200)
