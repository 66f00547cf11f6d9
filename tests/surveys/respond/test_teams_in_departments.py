"""A question that lies within another, from every entrance to the results."""

import re

import numpy as np
import pytest

from analytics.disclosure.blanking import hide_small_groups
from analytics.rehearsals.outlook import forecast_outlook
from analytics.rehearsals.people import simulate_responses
from analytics.rehearsals.places import Place
from analytics.rehearsals.remedies import list_remedies
from analytics.rehearsals.scenario import Scenario
from surveys.definition.answer_types import SKIP
from surveys.paper.printing import write_paper_form
from tests.helpers import NESTED, fill, payload
from tests.paper.files import encode, list_ballots, upload

DEPT, TEAM, _ = NESTED
CASES = [
    ({"dept": 0, "team": 2, "desk": 1}, None),
    ({"dept": 1}, None),
    ({"dept": 1, "team": 0}, "team"),
    ({"team": 0}, "team"),
    ({"dept": 0, "team": 0, "desk": 0}, "desk"),
    ({"dept": 0, "desk": 0}, "desk"),
]
TABS = {"key": "tabs", "text": "Tabs?", "required": False}


@pytest.mark.parametrize(("answers", "fault"), CASES)
def test_a_team_outside_its_department_is_refused(client, make_survey, answers, fault):
    survey = make_survey(questions=[TABS, *NESTED])
    reply = client.post(f"/s/{survey.slug}/submit", payload(answers), "application/json")
    stored = survey.ballots.count(), survey.receipts.count()
    assert (reply.status_code, stored) == ((400, (0, 0)) if fault else (201, (1, 1)))
    if fault:
        assert f"The answer to {fault!r} must lie under" in reply.json()["detail"]


@pytest.mark.parametrize(("answers", "fault"), CASES)
def test_the_form_without_a_script_comes_back_with_that_team_marked(
    client, make_survey, answers, fault
):
    survey = make_survey(questions=[TABS, *NESTED], own_coins=True)
    form = "&".join(["id=" + "a" * 32, *(f"answer.{k}={v}" for k, v in answers.items())])
    reply = client.post(f"/s/{survey.slug}/own-coins/", form, "application/x-www-form-urlencoded")
    marked = re.findall(r'<fieldset id="q-(\w+)"[^>]*aria-invalid', reply.content.decode())
    found = reply.status_code, survey.ballots.count(), marked
    assert found == ((400, 0, [fault]) if fault else (303, 1, []))


@pytest.mark.parametrize(("answers", "fault"), CASES)
def test_an_import_names_the_row_of_such_a_team(api, make_survey, answers, fault):
    survey = make_survey(questions=[TABS, *NESTED])
    cells = [q["choices"][answers[q["key"]]] if q["key"] in answers else "" for q in NESTED]
    reply = upload(api, survey, f"id,dept,team,desk\n1,Sales,Field,\n2,{','.join(cells)}\n")
    if fault:
        assert (reply.status_code, list_ballots(survey)) == (400, [])
        assert re.search(rf"Row 3, column .{fault}.: .* lies under ", str(reply.json()))
    else:
        assert list_ballots(survey) == encode(survey, {"dept": 1, "team": 1}, answers)


def test_two_teams_of_one_name_are_told_how_to_differ(api):
    twins = TEAM | {"choices": ["Support", "Support"], "parents": ["Tech", "Sales"]}
    reply = api.post("/api/v1/surveys/", {"title": "S", "questions": [DEPT, twins]}, format="json")
    assert "“Support (Tech)” and “Support (Sales)”" in reply.json()["fields"]["questions"][0]


def test_paper_lists_the_teams_under_their_departments_in_any_language(make_survey):
    german = {"questions": {"dept": {"choices": ["Technik", "Vertrieb", ""]}}}
    survey = make_survey(questions=[TABS, DEPT, TEAM], translations={"de": german})
    team = write_paper_form(survey, "de").partition('id="q-team"')[2]
    named = re.findall("Technik|Vertrieb|Legal|Web|Field|Data", team)
    assert named == ["Technik", "Web", "Data", "Vertrieb", "Field"]


@pytest.mark.django_db(transaction=True)
def test_results_name_each_teams_department_and_none_for_the_pooled_teams(api, make_survey):
    survey = make_survey(questions=[TABS, DEPT, TEAM])
    people = {(0, 0): 9, (0, 2): 3, (1, 1): 4, (1, None): 6}
    fill(survey, [({"tabs": 1, "dept": d, "team": t}, n) for (d, t), n in people.items()])

    dept, team = api.get(f"/api/v1/surveys/{survey.slug}/groups/").json()["tables"]

    assert (dept["within"], {group["parent"] for group in dept["groups"]}) == ("", {None})
    assert team["within"] == "dept"
    found = [(group["choices"], group["parent"], group["n"]) for group in team["groups"]]
    assert found == [(["Web"], "Tech", 9), (["Field", "Data"], None, 13)]
    # The exact table of departments less the Web team would give the Data team's three reports.
    assert all(table["groups"][0]["questions"][0]["noise"] for table in (dept, team))


def test_a_rehearsal_and_its_remedies_take_nested_questions(api, make_draft):
    site = {"key": "site", "text": "Site", "kind": "background", "choices": ["A", "B", "C"]}
    draft = make_draft(questions=[TABS, *NESTED, site])
    groups = {"team": {"Web": 60, "Field": 4, "Data": 40}, "site": {"A": 100, "B": 3, "C": 40}}
    scenario = Scenario(100, groups=groups)
    everyone = Place.simulate(draft, scenario, 20)
    outlook = forecast_outlook(everyone)

    merging = list_remedies(everyone, outlook)[0]

    assert [outlook.find_group("dept", each).shown for each in DEPT["choices"]] == [1, 0, 0]
    assert ("“B”" in merging.gain, "“Field”" in merging.gain) == (True, False)


@pytest.mark.parametrize(
    ("groups", "teams"),
    [
        ({}, [500, 1000, 500]),
        ({"team": {"Web": 4000, "Field": 1000, "Data": 1000}}, [2000, 500, 500]),
        ({"dept": {"Tech": 600, "Sales": 2400, "Legal": 0}}, [300, 2400, 300]),
        (
            {"dept": {"Tech": 1500, "Sales": 500, "Legal": 1000}}
            | {"team": {"Web": 100, "Field": 0, "Data": 200}},
            [500, 0, 1000],
        ),
    ],
)
def test_simulated_people_and_their_blanked_rows_keep_to_their_departments(
    make_survey, groups, teams
):
    survey, scenario = make_survey(questions=[TABS, *NESTED]), Scenario(3000, groups=groups)
    layout, people = survey.get_layout(), simulate_responses(survey, scenario, 1)

    for rows in people, hide_small_groups(people, layout.questions, 200):
        assert not [row for row in rows.codes if list(layout.list_misfits(row.tobytes()))]
    team = survey.get_question("team")
    assert scenario.list_sizes(team, layout.questions) == pytest.approx(teams)
    sizes = np.bincount(people.codes[:, 2], people.counts, SKIP)[:3]
    assert sizes == pytest.approx(teams, rel=0.15)
