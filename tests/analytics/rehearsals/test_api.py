import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analytics.jobs import list_due_jobs
from analytics.models import Rehearsal
from analytics.rehearsals.requests import run_rehearsal
from tests.analytics.rehearsals.staff import BACKGROUND, HEADCOUNTS, STAFF
from tests.helpers import QUESTIONNAIRE, QUESTIONS

TEAMS = {"team": {"Web": 112, "Data": 60, "Ops": 3}}


def rehearse(api, survey, **scenario):
    return api.post(f"/api/v1/surveys/{survey.slug}/rehearsal/", scenario, format="json")


def read_result(api, survey, **scenario):
    started = rehearse(api, survey, **scenario)
    run_rehearsal(started.json()["id"])
    return api.get(started["Location"]).json()["result"]


def list_remedies(api, survey, **scenario):
    return {each["name"]: each for each in read_result(api, survey, **scenario)["remedies"]}


def test_a_short_rehearsal_answers_at_once_with_each_groups_margin_and_a_report(api, make_draft):
    draft = make_draft()
    response = rehearse(api, draft, responses=150, share=0.1, groups=TEAMS)
    body, result = response.json(), response.json()["result"]
    assert (response.status_code, body["state"], body["simulated"]) == (200, "done", True)
    web, data, ops = result["outlook"]["tables"][0]["groups"]
    assert result["outlook"]["private"]["margin"] < web["private"]["margin"]
    assert web["private"]["margin"] < data["private"]["margin"]
    assert (web["responses"], ops["shown"], ops["private"]) == (96, 0, None)
    assert result["verdict"]["sentences"][-1].startswith("All of “Ops” under “Your team” would go")
    assert result["groups"]["n"] == result["questions"][0]["n"] == 150
    assert "Ops" in result["groups"]["tables"][0]["groups"][-1]["choices"]
    assert api.get(response["Location"]).json() == body
    assert api.get(f"/api/v1/surveys/{draft.slug}/rehearsal/").json() == body


def test_a_long_one_waits_for_a_worker_which_rehearses_the_draft_as_it_was(api, make_draft):
    draft = make_draft()
    response = rehearse(api, draft, responses=100_000)
    assert (response.status_code, response.json()["result"]) == (202, None)
    assert rehearse(api, draft, responses=100_000)["Location"] == response["Location"]
    api.patch(f"/api/v1/surveys/{draft.slug}/", {"questions": QUESTIONS[:1]}, format="json")

    (due,) = list_due_jobs(Rehearsal.objects.all())
    run_rehearsal(due)
    done = api.get(response["Location"]).json()
    assert (done["state"], done["current"]) == ("done", False)
    assert done["result"]["groups"]["n"] == 100_000


def test_a_rehearsal_touches_no_ballot_box_and_keeps_five(api, survey):
    with CaptureQueriesContext(connection) as queries:
        replies = [rehearse(api, survey, responses=n) for n in (1, 2, 3, 4, 400, 1, 500)]
    assert not [q for q in queries if any(t in q["sql"] for t in ("ballot", "tally", "receipt"))]
    statuses = [api.get(reply["Location"]).status_code for reply in replies]
    assert statuses == [200, 404, 200, 200, 200, 200, 200]


@pytest.mark.parametrize(
    ("scenario", "cause"),
    [
        ({"groups": {"team": {"Web": -1, "Data": 500}}}, "“Web” cannot be negative"),
        ({"groups": {"team": {"Web": 10**30}}}, "at most 10,000,000"),
        ({"groups": {"team": {"Web": 400.5}}}, "groups.team.Web: A valid integer"),
        ({"groups": {"team": {"Legal": 400}}}, "'team' has no choice 'Legal'"),
        ({"groups": {"tabs": {"Yes": 400}}}, "has the key 'tabs'. The keys are team."),
        ({"groups": {"\0": {}}}, "No background question"),
        ({"groups": TEAMS}, "add up to 175, too few people to give 300 responses"),
        ({"groups": {"team": {"Web": 200}}}, "A choice without one counts as nobody"),
        ({"groups": {"team": [112, 60, 9]}}, "Expected a dictionary"),
        ({"groups": {"team": dict.fromkeys(map(str, range(251)), 9)}}, "at most 250"),
        ({"responses": 0}, "greater than or equal to 1"),
        ({"responses": 100_001}, "less than or equal to 100000"),
        ({"share": 20}, "less than or equal to 0.999"),
        ({"headcounts": TEAMS}, "headcounts: Unknown field"),
    ],
)
def test_bad_input_is_refused_with_its_cause(api, make_draft, scenario, cause):
    response = rehearse(api, make_draft(), **{"responses": 300} | scenario)
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert not Rehearsal.objects.exists()


def test_one_that_would_take_too_long_or_too_much_memory_is_refused(api, make_draft):
    choices = {"choices": [f"Choice {number}" for number in range(50)]}
    ticks = [{"text": f"{n}", "kind": "direct", "type": "multiple"} | choices for n in range(20)]
    draft = make_draft(questions=[*ticks, *(question | choices for question in BACKGROUND)])
    assert "over 60 seconds" in rehearse(api, draft, responses=5000).json()["detail"]
    assert "20,000,000 answers" in rehearse(api, draft, responses=50_000).json()["detail"]
    assert (
        "Write a" in rehearse(api, make_draft(questions=BACKGROUND), responses=9).json()["detail"]
    )


@pytest.mark.parametrize("release", ["rows", "tables"])
@pytest.mark.parametrize("responses", [1, 5, 200])
@pytest.mark.slow
def test_every_type_of_question_is_rehearsed_at_any_size(api, make_draft, release, responses):
    draft = make_draft(questions=QUESTIONNAIRE, release=release)
    result = read_result(api, draft, responses=responses)
    assert result["groups"]["n"] == (responses if responses >= draft.min_group else 0)
    assert all(question["n"] for question in result["questions"]) or responses < 200
    assert result["verdict"]["warning"] or responses == 200


@pytest.mark.slow
def test_the_gain_of_a_change_is_what_rehearsing_it_then_gives(api, make_draft):
    draft, scenario = make_draft(questions=STAFF), {"responses": 300, "groups": HEADCOUNTS}
    remedies = list_remedies(api, draft, **scenario)
    assert list(remedies) == ["merge", "die", "three-coin", "direct"]
    assert "“Finance”, “People” and “Legal”" in remedies["merge"]["gain"]
    assert "5 to 1 instead of 3 to 1" in remedies["die"]["cost"]

    api.patch(f"/api/v1/surveys/{draft.slug}/", remedies["die"]["changes"], format="json")
    verdict = read_result(api, draft, **scenario)["verdict"]["sentences"][1]
    margin = verdict.partition("has a margin of ")[2].partition(".")[0]
    assert f"the margin is {margin} instead" in remedies["die"]["gain"]


@pytest.mark.parametrize(
    ("fields", "scenario", "offered"),
    [
        ({}, {"responses": 3000}, []),
        ({"design": "three-coin"}, {"responses": 150}, ["direct"]),
        ({"design": "die"}, {"responses": 150, "share": 0.02}, ["three-coin", "direct"]),
        ({"questions": STAFF[1:3]}, {"responses": 100}, ["merge"]),
        ({"questions": QUESTIONS[:1]}, {"responses": 50}, ["die", "three-coin", "direct"]),
    ],
    ids=["large", "three coins", "a die", "no coins", "no groups"],
)
def test_only_what_applies_is_offered(api, make_draft, fields, scenario, offered):
    assert list(list_remedies(api, make_draft(**fields), **scenario)) == offered
