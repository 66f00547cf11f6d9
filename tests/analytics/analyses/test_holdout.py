import math
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from django.db.models import QuerySet

from analytics.analyses.requests import request_analysis
from analytics.disclosure.closing import store_totals
from analytics.disclosure.holdout import load_sampler
from analytics.holdouts.checks import end_holdout, request_check
from analytics.holdouts.findings import Finding
from analytics.holdouts.worker import run_check
from analytics.models import Check
from analytics.models.holdout import Holdout
from surveys.ballot_box.patterns import Patterns
from surveys.models import Member
from surveys.models.tally import Tally
from tests.analytics.studies import BY_LEVEL, BY_TEAM, RESPONSES, STUDY, ask, list_all, refuse
from tests.helpers import api_for, fill, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)
WEB = {"question": "tabs", "choices": {"team": "Web"}}
GAP = {**WEB, "reference_choices": {"team": "Ops"}}
PAIR = {"question": "tabs", "other_question": "copied"}


def agree(scale):
    return 100.0


def disagree(scale):
    """Only the figure, which gets the least noise, is left alone."""
    return 0.0 if scale < 0.5 else -100.0


@pytest.fixture
def study(make_survey):
    return fill(make_survey(questions=STUDY, holdout=True), RESPONSES)


def check(api, survey, finding, draw_noise=None):
    return ask(api, survey, finding, "checks", draw_noise)


def read_budget(api, survey):
    return api.get(f"/api/v1/surveys/{survey.slug}/holdout/").json()


def test_closing_splits_once_at_random_and_leaves_the_tally_whole(study, make_survey):
    halves = Holdout.objects.values_list("exploration", "held").get()
    first, second = map(Patterns.from_bytes, halves)
    assert (first.total, second.total) == (600, 600)
    assert first.add(second).to_bytes() == Tally.objects.get().patterns
    store_totals(study)
    assert Holdout.objects.values_list("exploration", "held").get() == halves
    twin = fill(make_survey(questions=STUDY, holdout=True), RESPONSES)
    assert Holdout.objects.get(survey=twin).held != halves[1]


def test_exploring_uses_half_and_overall_and_planned_figures_use_everyone(api, make_survey):
    survey = fill(make_survey(questions=STUDY, holdout=True, plan=[BY_LEVEL]), RESPONSES)
    explored, planned = ask(api, survey, BY_TEAM), ask(api, survey, BY_LEVEL)
    assert (explored["sample"], explored["result"]["n"]) == ("exploration", 600)
    assert (planned["sample"], planned["result"]["n"]) == ("everyone", 1200)
    assert api.get(f"/api/v1/surveys/{survey.slug}/results/").json()["questions"][0]["n"] == 1200


def test_agreement_leaves_the_exploration_figure_and_costs_nothing(api, study):
    breakdown = ask(api, study, {**BY_TEAM, "reference": {"team": "Ops"}})["result"]
    (pair,) = ask(api, study, {"kind": "associations"})["result"]["pairs"]
    shown = [breakdown["groups"][0]["estimate"], breakdown["differences"][0]["estimate"]]
    answers = [check(api, study, finding, agree)["result"] for finding in (WEB, GAP, PAIR)]
    assert [answer["estimate"] for answer in answers] == [*shown, pair["correlation"]]
    assert all(answer["agrees"] for answer in answers)
    assert read_budget(api, study) == {"budget": 10, "spent": 0, "ended_at": None}


def test_disagreement_gives_the_noised_holdout_figure_and_spends_one(api, study):
    answer = check(api, study, WEB, lambda scale: disagree(scale) + 1)["result"]
    explored = answer["exploration_estimate"]
    rate = 0.25 + explored / 2
    noise = 2 * math.sqrt(rate * (1 - rate) / 200)
    assert not answer["agrees"]
    assert answer["estimate"] == pytest.approx(min(1, 2 * 0.7 - explored + noise))
    assert read_budget(api, study)["spent"] == 1


def test_the_noisy_threshold_is_kept_between_checks_that_agree(api, study):
    scales = []
    for finding in (WEB, GAP):
        check(api, study, finding, lambda scale: scales.append(scale) or agree(scale))
    assert scales == [0.5, 1, 1]


def test_the_same_check_gives_the_same_stored_answer_however_it_is_put(api, study):
    swapped = {**WEB, "choices": GAP["reference_choices"], "reference_choices": GAP["choices"]}
    turned = {"question": "copied", "other_question": "tabs"}
    first = [check(api, study, finding) for finding in (GAP, PAIR)]
    assert [answer["state"] for answer in first] == ["done", "done"]
    assert [check(api, study, f, disagree) for f in (GAP, PAIR, swapped, turned)] == first * 2


def test_parallel_checks_cannot_overspend(api, owner, study):
    Holdout.objects.update(spent=8)
    findings = [Finding(q, {"team": t}) for q in ("tabs", "copied") for t in ("Web", "Data", "Ops")]
    ids = [request_check(study, owner, finding).pk for finding in findings]

    def work(check_id):
        run_check(check_id, lambda scale: time.sleep(0.02) or disagree(scale))
        connections.close_all()

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(work, ids * 2))
    checks = list_all(api, study, "checks")
    assert sum(answer["result"] is not None for answer in checks) == 2
    assert sum("spends its budget" in answer["error"] for answer in checks) == 4
    assert read_budget(api, study)["spent"] == 10
    assert refuse(api, study, PAIR, "checks")["error"] == "budget_spent"


def test_a_worker_killed_after_drawing_noise_has_spent_and_shown_nothing(
    api, owner, study, monkeypatch
):
    request_check(study, owner, Finding(**WEB))
    update = QuerySet.update

    def die_on_storing(self, **values):
        if "result" in values:
            raise SystemExit
        return update(self, **values)

    with monkeypatch.context() as patch:
        patch.setattr(QuerySet, "update", die_on_storing)
        with pytest.raises(SystemExit):
            run_jobs(disagree)
    assert (list_all(api, study, "checks")[0]["result"], Holdout.objects.get().spent) == (None, 0)
    Check.objects.update(started_at=None)
    assert not check(api, study, WEB, disagree)["result"]["agrees"]
    assert Holdout.objects.get().spent == 1


def test_what_everyone_has_shown_cannot_be_checked(api, make_survey):
    plan = [{**BY_TEAM, "by": ["team", "level"]}, {"kind": "associations"}]
    survey = fill(make_survey(questions=STUDY, holdout=True, plan=plan), RESPONSES)
    for finding, cause in (
        ({"question": "tabs"}, "Overall shares use everyone"),
        (WEB, "Planned analysis 1 covers"),
        (GAP, "Planned analysis 1 covers"),
        (PAIR, "Planned analysis 2 covers"),
    ):
        assert cause in refuse(api, survey, finding, "checks")["detail"]
    assert check(api, survey, {**WEB, "question": "copied"})["state"] == "done"


@pytest.mark.parametrize("others", [50, 0])
def test_a_group_too_small_for_both_halves_cannot_be_checked(api, make_survey, others):
    responses = [({"tabs": 1, "team": 0}, 9), ({"tabs": 1, "team": 1}, others)]
    survey = fill(make_survey(holdout=True), responses)
    for finding in (WEB, PAIR):
        answer = check(api, survey, finding, disagree)
        assert (answer["state"], answer["result"]) == ("failed", None)
        assert "too few answers" in answer["error"]
    assert read_budget(api, survey)["spent"] == 0


def test_a_group_that_is_everyone_cannot_be_checked(api, make_survey):
    survey = fill(make_survey(holdout=True), [({"tabs": 1, "team": 0}, 40)])
    assert "overall share covers it" in check(api, survey, WEB)["error"]


@pytest.mark.parametrize(
    ("finding", "cause"),
    [
        ({**WEB, "choices": {"team": "Sales"}}, "no choice 'Sales'"),
        ({**WEB, "choices": {"copied": "1"}}, "must be a background one"),
        ({**WEB, "reference_choices": {"level": "New"}}, "same background questions"),
        ({**WEB, "reference_choices": {"team": "Web"}}, "two groups"),
        ({**PAIR, "other_question": "tabs"}, "two different questions"),
        ({**WEB, **PAIR}, "no group"),
    ],
)
def test_a_malformed_finding_is_refused(api, study, finding, cause):
    assert cause in refuse(api, study, finding, "checks")["detail"]


def test_a_survey_without_a_holdout_says_so(api, make_survey):
    survey = fill(make_survey(questions=STUDY), RESPONSES)
    for route, item in (("checks", WEB), ("holdout/end", {})):
        assert refuse(api, survey, item, route)["error"] == "no_holdout"


def test_the_owner_ends_it_for_good_and_on_the_record(api, study, outsider):
    answered, half = check(api, study, WEB), ask(api, study, BY_TEAM)
    url = f"/api/v1/surveys/{study.slug}/holdout/end/"
    Member.objects.create(survey=study, user=outsider, role="editor")
    assert api_for(outsider).post(url).status_code == 403
    assert api.post(url).json()["ended_at"] == api.post(url).json()["ended_at"] is not None
    assert study.audit_entries.filter(action="ended the holdout", username="owner").count() == 1

    whole = ask(api, study, BY_TEAM)
    assert (half["result"]["n"], whole["result"]["n"], whole["planned"]) == (600, 1200, False)
    assert check(api, study, WEB) == answered
    assert refuse(api, study, GAP, "checks")["error"] == "holdout_ended"
    assert "It was ended on" in api.get(f"/api/v1/surveys/{study.slug}/methods.md").text


def test_work_that_waits_when_it_ends_says_so(api, owner, study):
    request_analysis(study, owner, BY_TEAM)
    request_check(study, owner, Finding(**WEB))
    end_holdout(study, owner)
    run_jobs()
    for route in ("analyses", "checks"):
        assert "ended" in list_all(api, study, route)[0]["error"]


def test_opendp_draws_at_the_scale_asked_for():
    # The sum of 1,000 absolute draws is Gamma distributed: a false alarm has a chance under 1e-12.
    draw = load_sampler()
    assert 0.25 * 0.75 < sum(abs(draw(0.25)) for _ in range(1000)) / 1000 < 0.25 * 1.3
