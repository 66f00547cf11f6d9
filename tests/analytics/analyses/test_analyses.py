import math
from dataclasses import asdict

import pytest
from scipy.stats import false_discovery_control

from analytics.analyses import requests as analyses
from analytics.stats.results import Table
from analytics.stats.shares.counts import estimate_exact_total
from analytics.stats.traits.associations import estimate_association
from surveys.definition.mechanisms import TWO_COIN
from surveys.models import Member
from tests.analytics.studies import BY_LEVEL, BY_TEAM, RESPONSES, STUDY, ask, list_all, refuse
from tests.helpers import api_for, fill

pytestmark = pytest.mark.django_db(transaction=True)
WEIGHTS = {**BY_TEAM, "kind": "weights", "population": {"Web": 0.2, "Data": 0.3, "Ops": 0.5}}


@pytest.fixture
def study(make_survey):
    return fill(make_survey(questions=STUDY), RESPONSES)


def test_an_analysis_is_accepted_and_left_to_the_worker(api, study):
    accepted = api.post(f"/api/v1/surveys/{study.slug}/analyses/", BY_TEAM)
    waiting = api.get(accepted["Location"]).json()
    assert (accepted.status_code, waiting["state"], waiting["result"]) == (202, "pending", None)
    assert (waiting["planned"], waiting["sample"]) == (False, "everyone")


def test_a_breakdown_gives_exact_intervals_a_test_and_differences(api, study):
    result = ask(api, study, {**BY_TEAM, "reference": {"team": "Ops"}})["result"]
    assert [(g["choices"], g["n"], g["estimate"]) for g in result["groups"]] == [
        ({"team": team}, 400, pytest.approx(share))
        for team, share in (("Web", 0.7), ("Data", 0.3), ("Ops", 0.1))
    ]
    assert result["groups"][0]["interval"] == list(
        estimate_exact_total(240, 400, TWO_COIN).interval
    )
    assert [(d["label"], d["reference"], d["estimate"]) for d in result["differences"]] == [
        ("Web", "Ops", pytest.approx(0.6)),
        ("Data", "Ops", pytest.approx(0.2)),
    ]
    assert (result["test"]["degrees_of_freedom"], result["not_shown"]) == (2, 0)


def test_a_breakdown_by_two_questions_has_a_group_for_each_pair(api, study):
    groups = ask(api, study, {**BY_TEAM, "by": ["level", "team"]})["result"]["groups"]
    assert [(g["label"], g["yes"]) for g in groups][1:3] == [
        ("Web · Senior", 120),
        ("Data · New", 80),
    ]
    assert len(groups) == 6


def test_associations_cover_all_pairs_of_those_who_answered_both(api, make_survey):
    questions = [{"key": key, "text": key, "required": False} for key in "abc"]
    cells = {(0, 0): 359, (1, 0): 193, (0, 1): 245, (1, 1): 203}
    responses = [({"a": a, "b": b}, times) for (a, b), times in cells.items()]
    survey = fill(
        make_survey(questions=questions), [*responses, ({"c": 1}, 9), ({"a": 1, "c": 0}, 4)]
    )
    first, *others = ask(api, survey, {"kind": "associations"})["result"]["pairs"]
    expected = estimate_association(Table(*cells.values()), TWO_COIN)
    assert (first["n"], first["table"]) == (1000, asdict(expected.table))
    assert first["correlation"] == pytest.approx(0.460352, abs=1e-6)
    assert [(p["a"], p["b"], p["n"], p["table"]) for p in others] == [
        ("a", "c", None, None),
        ("b", "c", None, None),
    ]


def test_a_regression_gives_odds_ratios_against_the_chosen_reference(api, study):
    spec = {"kind": "regression", "question": "tabs", "by": ["team", "level"]}
    result = ask(api, study, {**spec, "reference": {"team": "Data"}})["result"]
    assert {t["name"]: t["odds_ratio"] for t in result["terms"][1:]} == pytest.approx(
        {"team=Web": 49 / 9, "team=Ops": 7 / 27, "level=Senior": 1}, rel=1e-4
    )
    team, level = (effect["test"]["adjusted_p_value"] for effect in result["effects"])
    assert team < 0.001 < 0.9 < level


def test_weights_follow_the_population(api, study):
    result = ask(api, study, WEIGHTS)["result"]
    assert result["estimate"] == pytest.approx(0.2 * 0.7 + 0.3 * 0.3 + 0.5 * 0.1)
    assert result["effective_n"] == pytest.approx(400 / (0.04 + 0.09 + 0.25))
    variance = (0.04 * 0.24 + 0.09 * 0.24 + 0.25 * 0.21) / 400
    assert result["standard_error"] == pytest.approx(2 * math.sqrt(variance))


def test_waves_are_compared_only_for_people_who_may_see_each(api, make_survey, outsider):
    first = fill(make_survey(), [({"tabs": 1}, 300), ({"tabs": 0}, 700)])
    second = make_survey(previous_wave=first, design="die")
    fill(second, [({"tabs": 1}, 500), ({"tabs": 0}, 500)])
    spec = {"kind": "waves", "question": "tabs"}
    result = ask(api, second, spec)["result"]
    assert [wave["survey"] for wave in result["waves"]] == [first.slug, second.slug]
    assert result["changes"][0]["estimate"] == pytest.approx(0.4)
    assert result["warnings"] == ["independent_waves"]

    Member.objects.create(survey=second, user=outsider, role="editor")
    colleague = api_for(outsider)
    (seen,) = list_all(colleague, second)
    assert seen["result"] is None
    assert "not shared with you" in seen["error"]
    assert refuse(colleague, second, spec)["error"] == "one_wave"
    Member.objects.create(survey=first, user=outsider, role="viewer")
    assert list_all(colleague, second)[0]["result"] == result


def test_adjusted_values_cover_every_exploratory_test_even_deleted_ones(api, study):
    def list_tests(result):
        return [result["test"], *(difference["test"] for difference in result["differences"])]

    alone = ask(api, study, BY_TEAM)
    other = ask(api, study, BY_LEVEL)
    url = f"/api/v1/surveys/{study.slug}/analyses/{other['id']}/"
    assert (api.delete(url).status_code, api.get(url).status_code) == (204, 404)

    (later,) = list_all(api, study)
    p_values = [test["p_value"] for test in [*list_tests(alone["result"]), other["result"]["test"]]]
    assert (alone["tests"], later["tests"]) == (3, 4)
    assert [test["adjusted_p_value"] for test in list_tests(later["result"])] == list(
        false_discovery_control(p_values)[:3]
    )


def test_repeating_a_test_does_not_pad_its_family(api, study):
    first = ask(api, study, BY_TEAM)
    assert ask(api, study, BY_TEAM) == first
    # Only Ops against Data is new.
    assert ask(api, study, {**BY_TEAM, "reference": {"team": "Data"}})["tests"] == 4


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({**BY_TEAM, "question": "tbas"}, "no question 'tbas'. Did you mean 'tabs'?"),
        ({**BY_TEAM, "question": "team"}, "'team' is a background question"),
        ({**BY_TEAM, "by": ["copied"]}, "'copied' is a private question"),
        ({**BY_TEAM, "by": []}, "needs 'by'"),
        ({**BY_TEAM, "by": ["team", "team"]}, "named twice"),
        ({**BY_TEAM, "by": ["a", "b", "c"]}, "at most 2"),
        ({**BY_TEAM, "reference": {"team": "web"}}, "no choice 'web'. Did you mean 'Web'?"),
        ({**BY_TEAM, "reference": {"level": "New"}}, "does not use"),
        ({**BY_TEAM, "reference": {"te\0am": "Web"}}, "Null characters"),
        ({**BY_TEAM, "population": {"Web": 1}}, "takes no 'population'"),
        ({**BY_TEAM, "planned": True}, "Unknown field"),
        ({**WEIGHTS, "population": {"Web": 20, "Data": 30, "Ops": 50}}, "between 0 and 1"),
        ({**WEIGHTS, "population": {"Web": 0.2, "Data": 0.3, "Ops": 0.1}}, "not 60.0%"),
        ({**WEIGHTS, "population": {"Web": "nan", "Data": 0.5, "Ops": 0.5}}, "population"),
        ({**WEIGHTS, "population": {"Web": 0.5, "Data": 0.5}}, "share of 'Ops'"),
        ({"kind": "associations", "questions": ["tabs"]}, "2 to 40"),
        ({"kind": "anova"}, "not a valid choice"),
        ([], "Expected a dictionary"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(api, make_survey, spec, cause):
    survey = fill(make_survey(questions=STUDY), RESPONSES)
    assert cause in refuse(api, survey, spec)["detail"]
    assert list_all(api, survey) == []


def test_nothing_is_analysed_before_the_final_results(api, survey):
    assert refuse(api, survey, BY_TEAM)["error"] == "not_final"


def test_a_survey_keeps_a_limited_number(api, study, monkeypatch):
    monkeypatch.setattr(analyses, "MAX_ANALYSES", 1)
    ask(api, study, BY_TEAM)
    assert "at most 1 analyses" in refuse(api, study, BY_LEVEL)["detail"]


def test_viewers_read_and_outsiders_find_nothing(api, study, outsider, make_survey):
    number = ask(api, study, BY_TEAM)["id"]
    other, url = api_for(outsider), f"/api/v1/surveys/{study.slug}/analyses/"

    def try_all():
        tries = (
            other.get(f"{url}{number}/"),
            other.post(url, BY_LEVEL),
            other.delete(f"{url}{number}/"),
        )
        return [response.status_code for response in tries]

    assert try_all() == [404, 404, 404]
    Member.objects.create(survey=study, user=outsider, role="viewer")
    assert try_all() == [200, 403, 403]
    assert api.get(f"/api/v1/surveys/{make_survey().slug}/analyses/{number}/").status_code == 404
    assert api.get(f"{url}{10**30}/").status_code == 404
