from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connections
from django.db.models import F

from analytics import jobs
from analytics.analyses.kinds.breakdown import BreakdownSpec
from analytics.analyses.requests import delete_analysis, request_analysis
from analytics.analyses.worker import run_analysis
from analytics.models import Analysis, Family
from tests.analytics.studies import BY_LEVEL, BY_TEAM, RESPONSES, STUDY, ask
from tests.helpers import fill, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def study(make_survey):
    return fill(make_survey(questions=STUDY), RESPONSES)


def interrupt(patch, error, by=("team",)):
    run = BreakdownSpec.compute

    def run_or_raise(self, work):
        if tuple(work.spec.by) == by:
            raise error
        return run(self, work)

    patch.setattr(BreakdownSpec, "compute", run_or_raise)


def let_time_pass():
    Analysis.objects.update(started_at=F("started_at") - jobs.JOB_TIMEOUT)


def list_states():
    return list(Analysis.objects.values_list("state", flat=True))


def test_a_failure_blocks_no_other_and_can_be_asked_again(api, owner, study, monkeypatch):
    with monkeypatch.context() as patch:
        interrupt(patch, ZeroDivisionError("a detail for the log"))
        request_analysis(study, owner, BY_TEAM)
        assert ask(api, study, BY_LEVEL)["state"] == "done"
    failed = Analysis.objects.first()
    assert (failed.state, "detail" in failed.error) == ("failed", False)
    again = ask(api, study, BY_TEAM)
    assert (again["id"], again["state"], again["error"]) == (failed.pk, "done", "")


@pytest.mark.parametrize("stop", [SystemExit, OperationalError])
def test_an_analysis_that_lost_its_worker_or_database_is_taken_up_again(
    owner, study, monkeypatch, stop
):
    for spec in (BY_TEAM, BY_LEVEL):
        request_analysis(study, owner, spec)
    with monkeypatch.context() as patch:
        interrupt(patch, stop())
        with pytest.raises(stop):
            run_jobs()
    run_jobs()
    assert list_states() == ["pending", "done"]
    let_time_pass()
    run_jobs()
    assert list_states() == ["done", "done"]


def test_an_analysis_that_kills_every_worker_is_given_up(owner, study, monkeypatch):
    request_analysis(study, owner, BY_TEAM)
    interrupt(monkeypatch, SystemExit())
    for _ in range(jobs.MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            run_jobs()
        let_time_pass()
    run_jobs()
    assert "stopped 3 times" in Analysis.objects.get(state="failed").error


def test_one_deleted_while_it_runs_leaves_nothing(owner, study, monkeypatch):
    analysis, run = request_analysis(study, owner, BY_TEAM), BreakdownSpec.compute
    monkeypatch.setattr(
        BreakdownSpec,
        "compute",
        lambda self, work: delete_analysis(study, owner, analysis.pk) or run(self, work),
    )
    run_jobs()
    assert (list_states(), Family.objects.count()) == ([], 0)


def test_parallel_workers_lose_no_test_of_the_family(owner, study):
    specs = [{**spec, "question": q} for spec in (BY_TEAM, BY_LEVEL) for q in ("tabs", "copied")]
    ids = [request_analysis(study, owner, spec).pk for spec in specs]

    def work(analysis_id):
        run_analysis(analysis_id)
        connections.close_all()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, ids * 2))
    assert list(Analysis.objects.values_list("state", "attempts")) == [("done", 1)] * 4
    assert len(Family.objects.get().adjusted) == 8


def test_a_long_list_does_not_hold_up_another_survey(owner, study, make_survey, monkeypatch):
    monkeypatch.setattr(jobs, "_PER_SWEEP", 1)
    other = fill(make_survey(questions=STUDY), RESPONSES)
    first, _, last = (
        request_analysis(survey, owner, spec).pk
        for survey, spec in ((study, BY_TEAM), (study, BY_LEVEL), (other, BY_TEAM))
    )
    assert jobs.list_due_jobs(Analysis.objects.all()) == [first, last]
