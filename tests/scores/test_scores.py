"""Scores overall and by group, from closing to the API and the files."""

import math

import numpy as np
import pytest

from analytics.disclosure.closing import delete_rows
from analytics.holdouts.checks import end_holdout
from analytics.models import GroupEstimates
from analytics.results import score_estimates
from analytics.survey_worker import update_survey
from tests.helpers import cast, run_jobs
from tests.scores.staff import (
    QUESTIONS,
    TEAMS,
    calculate_support,
    close_with,
    invent_people,
    read,
    read_teams,
)

pytestmark = pytest.mark.django_db(transaction=True)
TOTALS, COARSENED, EVERY_ROW = {"release": "tables"}, {"release": "rows"}, {"min_group": 1}
PEOPLE = invent_people()


def measure(score):
    return score["interval"][1] - score["interval"][0]


@pytest.mark.any_database
@pytest.mark.parametrize("policy", [TOTALS, COARSENED, EVERY_ROW])
def test_a_score_is_the_mean_of_its_questions_shares(api, make_survey, policy):
    survey = close_with(make_survey(questions=QUESTIONS, **policy), PEOPLE)

    support, bullying = read(api, survey, "results")["scores"]
    teams = read_teams(api, survey)

    assert (support["name"], support["questions"]) == ("Support", ["helped", "alone", "heard"])
    assert (support["direction"], bullying["direction"], support["change"]) == (1, -1, None)
    assert support["estimate"] == pytest.approx(calculate_support(PEOPLE))
    said = np.mean([[person["shouted"], person["mocked"]] for person in PEOPLE])
    assert bullying["estimate"] == pytest.approx(2 * said - 0.5)
    for team, label in enumerate(TEAMS[:3]):
        own = teams[label]["scores"][0]
        assert own["estimate"] == pytest.approx(calculate_support(PEOPLE, team))
        assert own["interval"][0] < own["estimate"] < own["interval"][1]


def test_without_rows_each_end_of_the_interval_lies_196_standard_errors_away(api, make_survey):
    survey = close_with(make_survey(questions=QUESTIONS, **TOTALS), PEOPLE)
    group = read_teams(api, survey)["Data"]
    score, questions = group["scores"][0], group["questions"][:3]

    for end in score["interval"]:
        noise = sum((q["noise"] / q["n"]) ** 2 for q in questions) * (end**2 + (1 - end) ** 2) / 9
        error = math.sqrt(end * (1 - end) / min(q["n"] for q in questions) + noise)
        assert abs(end - score["estimate"]) / error == pytest.approx(1.96, abs=0.001)


def test_a_group_below_the_smallest_and_an_unanswered_question_give_no_score(api, make_survey):
    people = [person | ({"heard": None} if person["team"] == 1 else {}) for person in PEOPLE]
    teams = read_teams(api, close_with(make_survey(questions=QUESTIONS, **TOTALS), people))

    assert [score["interval"] for score in teams["Other or not stated"]["scores"]] == [None, None]
    assert [score["estimate"] is None for score in teams["Data"]["scores"]] == [True, False]


def test_too_few_responses_give_no_score(api, make_survey):
    survey = close_with(make_survey(questions=QUESTIONS), PEOPLE[:4])
    assert [score["estimate"] for score in read(api, survey, "results")["scores"]] == [None, None]


@pytest.mark.parametrize(("policy", "used"), [(TOTALS, []), (COARSENED, [1]), (EVERY_ROW, [0, 1])])
def test_only_rows_that_owners_get_shape_an_interval(api, make_survey, policy, used):
    """Two surveys have the same totals. In one, each person answers a score's questions alike."""

    def read_widths(step):
        people = [
            {"team": n % 2, "helped": 4 * a, "alone": 4 - 4 * b, "heard": 4 * a}
            | {"shouted": a, "mocked": b}
            for n in range(160)
            for a, b in [(n // 2 % 2, n // step % 2)]
        ]
        survey = close_with(make_survey(questions=QUESTIONS, **policy), people)
        overall, sales = read(api, survey, "results"), read_teams(api, survey)["Sales"]
        return np.array([list(map(measure, each["scores"])) for each in (overall, sales)])

    narrower = read_widths(step=4) < read_widths(step=2)
    assert narrower.tolist() == [[place in used for place in (0, 1)]] * 2


def test_while_a_holdout_lasts_no_score_reads_the_held_rows(api, owner, make_survey, monkeypatch):
    seen, read_rows = [], score_estimates._read_rows
    monkeypatch.setattr(
        score_estimates,
        "_read_rows",
        lambda score, rows: seen.append(rows.patterns.total) or read_rows(score, rows),
    )
    survey = close_with(make_survey(questions=QUESTIONS, holdout=True, **EVERY_ROW), PEOPLE)

    assert set(seen) == {read(api, survey, "groups")["n"]} != {len(PEOPLE)}
    support = read(api, survey, "results")["scores"][0]
    assert support["estimate"] == pytest.approx(calculate_support(PEOPLE))
    end_holdout(survey, owner)
    run_jobs()
    assert seen[-1] == len(PEOPLE)


def test_groups_that_are_estimated_after_the_rows_are_gone_have_scores(api, make_survey):
    survey = close_with(make_survey(questions=QUESTIONS, **EVERY_ROW), PEOPLE)
    with_rows = read_teams(api, survey)["Sales"]["scores"][0]
    delete_rows(survey)
    type(survey).objects.update(responses_deleted_at=survey.opened_at)
    GroupEstimates.objects.update(state="pending", result=None, attempts=0, started_at=None)
    run_jobs()

    without = read_teams(api, survey)["Sales"]["scores"][0]
    assert without["estimate"] == with_rows["estimate"]
    assert measure(without) > measure(with_rows)


def test_groups_that_were_stored_without_scores_still_open(api, make_survey):
    plain = [question | {"score": ""} for question in QUESTIONS]
    survey = close_with(make_survey(questions=plain), invent_people((0.2, 0.8, 0.8, 0.8)))
    stored = GroupEstimates.objects.get().result
    for each in (*stored["tables"][0][1], *stored["standouts"]):
        each.pop("scores" if "scores" in each else "score")
    GroupEstimates.objects.update(result=stored)

    assert read_teams(api, survey)["Sales"]["scores"] == []
    assert {each["score"] for each in read(api, survey, "groups")["standouts"]} == {None}


def test_a_team_stands_out_on_a_score_and_the_others_do_not_echo_it(api, make_survey):
    people = invent_people((0.7, 0.15, 0.7, 0.7))
    survey = close_with(make_survey(questions=QUESTIONS, **TOTALS), people)

    (found,) = [each for each in read(api, survey, "groups")["standouts"] if each["score"]]

    assert [found[name] for name in ("score", "question", "group", "higher")] == [
        *("Support", None, "Data", False)
    ]
    rest = [person for person in people if person["team"] in (0, 2)]
    assert found["rest_estimate"] == pytest.approx(calculate_support(rest))


@pytest.mark.parametrize("results", ["live", "after_close"])
def test_an_open_survey_shows_a_score_only_if_all_its_questions_are_live(api, make_survey, results):
    quiet = [{"key": f"rare{n}", "text": f"{n}?", "required": False, "score": "Rare"} for n in "ab"]
    survey = make_survey(questions=[*QUESTIONS, *quiet], results=results)
    for person in PEOPLE[:30]:
        cast(survey, person | {"rarea": 1})
    update_survey(survey)

    found = read(api, survey, "results")
    shown = [score["name"] for score in found["scores"] if score["interval"]]
    assert shown == ["Bullying"] * (results == "live")
    assert bool(found["questions"][5]["n"]) == (results == "live")
