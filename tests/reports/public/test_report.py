"""What the public page and its JSON say."""

import subprocess
import sys
from datetime import UTC, datetime

from surveys.models import Registration, Survey
from tests.helpers import QUESTIONS
from tests.reports.public.helpers import (
    COPIED_BY_TEAM,
    TABS_BY_TEAM,
    TEAMS,
    add_nothing,
    publish,
)

PLAN = [
    {"kind": "share", "question": "tabs", "hypothesis": "Most prefer tabs."},
    {"kind": "breakdown", **TABS_BY_TEAM, "hypothesis": "Web prefers tabs."},
    {"kind": "regression", **TABS_BY_TEAM, "hypothesis": "The odds differ."},
]


def test_overall_results_are_the_owners_own_with_no_more_noise(api, client, closed):
    report = client.get(publish(api, closed)["json_url"]).json()
    results = api.get(f"/api/v1/surveys/{closed.slug}/results/").json()
    added = {"planned": False, "procedure": None}
    assert report["questions"] == [item | added for item in results["questions"]]
    assert report["received"] == 323


def test_the_page_gives_sentences_charts_and_the_method(api, client, closed):
    publication = publish(api, closed, add_nothing, tables=[TEAMS, TABS_BY_TEAM], epsilon=2.002)
    page = client.get(publication["url"]).text
    assert "Between 40% and 62% would truthfully say yes." in page
    assert "looks higher for “Web” (65% to 94%) than for “Data” (0% to 32%)." in page
    assert "The highest count is for “Web”, with 194 to 206 people." in page
    assert page.count("Too small to show, going by the noisy counts: Ops.") == 2
    assert page.count('class="tc-chart"') == 4
    assert "the sensitivity is 2" in page
    assert "noise has ε = 1.01" in page
    assert "add up to ε = 2.01" in page


def test_only_noisy_counts_decide_what_is_too_small_to_show(api, client, closed):
    publication = publish(api, closed, lambda counts, scale: [4, -7, 5, 20])
    rows = client.get(publication["json_url"]).json()["tables"][0]["rows"]
    assert [(row["choices"], row["n"], row["interval"]) for row in rows] == [
        (["Web"], None, None),
        (["Data"], None, None),
        (["Ops"], 5, [0, 11]),
        ([None], 20, [14, 26]),
    ]


def test_a_survey_with_too_few_responses_shows_no_result(api, client, make_closed):
    survey = make_closed([({"tabs": 1, "team": 0}, 4)])
    publication = publish(api, survey, add_nothing, tables=[TEAMS, TABS_BY_TEAM])
    page = client.get(publication["url"]).text
    assert page.count("Not shown: fewer than 5 people answered this question.") == 2
    assert page.count("No group is large enough to show.") == 2


def test_results_are_labelled_and_the_whole_plan_is_listed(api, client, make_closed):
    publication = publish(api, make_closed(plan=PLAN), tables=[TABS_BY_TEAM, COPIED_BY_TEAM])
    report = client.get(publication["json_url"]).json()
    assert [share["planned"] for share in report["questions"]] == [True, False]
    assert [table["planned"] for table in report["tables"]] == [True, False]
    assert report["plan"]["sha256"] == Registration.objects.get().sha256
    assert [(item["hypothesis"], item["in_report"]) for item in report["plan"]["analyses"]] == [
        ("Most prefer tabs.", True),
        ("Web prefers tabs.", True),
        ("The odds differ.", False),
    ]


def test_dates_are_those_of_the_surveys_own_time_zone(api, client, make_closed):
    survey = make_closed(time_zone="Australia/Sydney")
    Survey.objects.update(closed_at=datetime(2026, 3, 1, 22, tzinfo=UTC))
    assert "Closed 2 March 2026" in client.get(publish(api, survey)["url"]).text


def test_owners_text_stays_text(api, client, make_closed):
    markup = '"><script>alert(1)</script>'
    questions = [{**question, "text": markup} for question in QUESTIONS]
    questions[2]["choices"] = [f"{markup}{number}" for number in range(3)]
    plan = [{**PLAN[1], "hypothesis": markup}]
    publication = publish(
        api, make_closed(title=markup, questions=questions, plan=plan), add_nothing
    )
    page = client.get(publication["url"]).text
    assert "<script" not in page
    assert "&quot;&gt;&lt;script&gt;alert(1)&lt;/script&gt;0: " in page


def test_the_report_is_read_only_and_tracks_nobody(api, owner_client, closed):
    publication = publish(api, closed)
    for url in (publication["url"], publication["json_url"]):
        response = owner_client.get(url)
        assert not response.cookies
        assert response["Content-Security-Policy"].startswith(
            "default-src 'none'; style-src 'self';"
        )
        assert (response["Referrer-Policy"], response["X-Robots-Tag"]) == ("no-referrer", "noindex")
        assert response["Cache-Control"] == "no-store"
        assert closed.slug not in response.text
        assert owner_client.post(url).status_code == 405


def test_the_web_process_loads_no_noise_library():
    code = "import django, sys; django.setup(); import twocoin.urls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "analytics.reports.public.views" in loaded
    assert not {"opendp", "scipy"} & set(loaded)
