import numpy as np
import pytest

from analytics.holdouts.checks import end_holdout
from analytics.results.always_no_check import list_checked_sets
from surveys.errors import Refused
from tests.analytics.models import (
    ALWAYS_NO,
    CROSSWISE,
    JOINT,
    PREDICTORS,
    SECRETS,
    draw_people,
    draw_secrets,
    list_responses,
)
from tests.analytics.studies import ask, list_all, refuse
from tests.helpers import fill, run_jobs
from twocoin import stats

pytestmark = pytest.mark.django_db(transaction=True)


def read_checks(api, survey):
    return api.get(f"/api/v1/surveys/{survey.slug}/results/").json()["always_no_checks"]


def test_a_planned_joint_model_reads_scores_scales_squares_and_halves(api, make_survey):
    people = draw_people()
    survey = make_survey(questions=PREDICTORS, min_group=1, holdout=True, plan=[JOINT])
    fill(survey, list_responses(people))
    run_jobs()
    analysis = ask(api, survey, {**JOINT, "by": JOINT["by"][::-1]})

    turned, rest = 4 - people["rush"], people["rest"] + 1
    covariates = [
        stats.Categorical("site", people["site"], ["North", "South"]),
        stats.Numeric("age", people["age"]),
        stats.Numeric("age^2", people["age"] ** 2),
        stats.Numeric("Work load", np.where(rest, (turned + rest) / 2, turned)),
        stats.Numeric("heard", people["heard"] + 1),
    ]
    design = stats.FieldDesign("crosswise", p=np.where(people["half"], 0.75, 0.25))
    expected = stats.fit_joint_regression(
        people["quit"], covariates, stats.Randomized("cheated", people["cheated"], design)
    )
    result = analysis["result"]
    assert (analysis["planned"], len(list_all(api, survey)), result["n"]) == (True, 1, 900)
    assert {term["name"]: term["coefficient"] for term in result["terms"]} == pytest.approx(
        {term.name: term.coefficient for term in expected.terms}, abs=1e-4
    )
    low, high = result["terms"][-1]["interval"]
    assert result["terms"][-1]["name"] == "cheated"
    assert 0 < low < 1.5 < high
    assert analysis["title"] == (
        "Regression of “Will you leave?” on “Site”, “Age”, “Age” squared, the score "
        "“Work load”, “I am heard” as a number and “Have you cheated?”"
    )
    # The plan has shown these for everyone, so the holdout cannot check them.
    for finding in (
        {"question": "cheated", "choices": {"site": "North"}},
        {"question": "quit", "other_question": "rest"},
    ):
        assert "Planned analysis 1 covers this" in str(refuse(api, survey, finding, "checks"))

    for change, cause in [
        ({"by": ["cheated", "stole"]}, "one private predictor"),
        ({"question": "stole", "by": ["cheated"]}, "only a direct one"),
        ({"by": ["heard^2"]}, "Name it in 'numeric'"),
        ({"by": ["site^2"]}, "'site' is not a number"),
        ({"by": ["stole^2"]}, "'stole' is not a number"),
        ({"by": ["age^3"]}, "no question 'age^3'"),
        ({"by": ["site"], "numeric": ["site"]}, "no direct scale"),
        ({"by": ["site"], "numeric": ["heard"]}, "must be in 'by' too"),
        ({"by": ["heard"], "numeric": ["heard"], "reference": {"heard": "No"}}, "no one choice"),
        ({"by": ["Work load"], "reference": {"Work load": "No"}}, "no one choice"),
        ({"question": "rush", "by": ["Work load"]}, "part of the score"),
        ({"kind": "breakdown", "by": ["Work load"]}, "no question 'Work load'"),
    ]:
        assert cause in str(refuse(api, survey, {**JOINT, "numeric": [], **change}))


@pytest.mark.parametrize("by", ["cheated", "Work load", "age^2"])
def test_no_plan_reads_a_direct_answer_that_closing_deletes(make_survey, by):
    plan = [{"kind": "regression", "question": "quit" if by == "cheated" else "stole", "by": [by]}]
    with pytest.raises(Refused, match="keeps only noisy totals"):
        make_survey(questions=PREDICTORS, min_group=5, plan=plan)


def test_people_who_always_say_no_are_found_in_the_sample_that_may_be_seen(api, owner, make_survey):
    crosswise = {"key": "copied", "text": "Copied?", "method": CROSSWISE, "required": False}
    survey = make_survey(questions=[*SECRETS, crosswise], holdout=True, plan=[ALWAYS_NO])
    fill(survey, draw_secrets(0.15))
    run_jobs()
    (half,), result = read_checks(api, survey), ask(api, survey, ALWAYS_NO)["result"]
    end_holdout(survey, owner)
    assert read_checks(api, survey) is None
    run_jobs()
    (whole,) = read_checks(api, survey)

    assert (half["sample"], half["n"], half["evidence"]) == ("exploration", 1500, True)
    assert (whole["sample"], whole["n"], result["n"]) == ("everyone", 3000, 3000)
    assert whole["always_no"] == result["always_no"] != half["always_no"]
    assert result["always_no"]["estimate"] == pytest.approx(0.15, abs=0.03)
    assert result["test"]["adjusted_p_value"] < 0.001
    low, high = result["at_least_one"]["corrected"]["interval"]
    assert result["at_least_one"]["interval"][1] < low < 0.5 < high
    for checked, own in zip(whole["questions"], result["questions"], strict=True):
        assert checked == {"key": own["key"], "corrected": own["corrected"]}
        assert own["interval"][1] < 0.18 == pytest.approx(own["corrected"]["estimate"], abs=0.06)

    what_if = api.get(f"/api/v1/surveys/{survey.slug}/results/copied/always-no/")
    assert (what_if.status_code, "nobody answers no" in what_if.text) == (404, True)
    mixed = {**ALWAYS_NO, "questions": ["late", "lied", "copied"]}
    assert "nobody answers no" in str(refuse(api, survey, mixed))
    assert "Two questions" in str(refuse(api, survey, {**ALWAYS_NO, "questions": ["late", "lied"]}))


def test_the_check_corrects_nothing_without_evidence(api, make_survey):
    (check,) = read_checks(api, fill(make_survey(questions=SECRETS), draw_secrets(0)))
    assert (check["evidence"], check["always_no"]) == (False, None)
    assert {each["corrected"] for each in check["questions"]} == {None}


def test_the_check_needs_rows_and_splits_many_questions_into_sets(make_survey):
    questions = [{"key": f"q{number}", "text": f"Ever {number}?"} for number in range(13)]
    assert list(map(len, list_checked_sets(make_survey(questions=questions)))) == [5, 4, 4]
    assert list_checked_sets(make_survey(questions=questions, release="tables")) == []
