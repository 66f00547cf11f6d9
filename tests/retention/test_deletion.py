"""What the end of a retention period deletes, what it leaves, and what it waits for."""

import pytest

from analytics.analyses.requests import request_analysis
from analytics.disclosure.entry import Disclosure
from analytics.disclosure.public_tables import draw_tables
from analytics.holdouts.checks import end_holdout, request_check
from analytics.holdouts.findings import Finding
from analytics.models import GroupEstimates, StoredTables
from analytics.reports.public.publishing import publish_report, read_publication
from analytics.retention import deleting
from analytics.survey_worker import count_survey, finalize_surveys
from surveys.authoring.editing import start_next_wave
from surveys.authoring.lifecycle import open_survey
from surveys.ballot_box.patterns import Patterns
from surveys.errors import Refused
from surveys.models import ReceiptDigests, Survey
from surveys.models.tally import Tally
from tests.analytics.studies import BY_LEVEL, BY_TEAM, RESPONSES, STUDY, ask, refuse
from tests.helpers import cast, fill, finish, run_jobs
from tests.privacy.outputs import fetch_everything
from tests.retention.expiring import age, expire, run_retention
from tests.team.furnished import make_finished_survey

pytestmark = pytest.mark.django_db(transaction=True)
# Two people whose backgrounds are blanked, so that another partition would give other figures.
RARE = [({"tabs": 1, "team": 0}, 2), ({"tabs": 0, "copied": 1, "level": 1}, 1)]


@pytest.fixture
def make_study(make_survey):
    def make(**fields):
        survey = make_survey(**{"questions": STUDY, "retention_days": 30, **fields})
        return fill(survey, RESPONSES + RARE)

    return make


def count_stored(survey):
    return Patterns.from_bytes(Tally.objects.get(survey=survey).patterns).total


def list_actions(survey):
    return list(survey.audit_entries.filter(username="").values_list("action", flat=True))


def test_responses_go_when_the_period_ends_and_only_then(make_study, api):
    survey, unlimited = make_study(), make_study(retention_days=None)
    age(unlimited, 10_000)
    states = []
    for days in (15, 2, 12.99, 0.02):
        age(survey, days)
        run_retention(survey)
        shown = api.get(f"/api/v1/surveys/{survey.slug}/").json()
        states.append((shown["retention_state"], count_stored(survey)))

    assert states == [("kept", 1203), ("ending_soon", 1203), ("ending_soon", 1203), ("deleted", 0)]
    assert shown["retention_ends_at"] < shown["responses_deleted_at"]
    assert count_stored(unlimited) == 1203
    assert list_actions(survey) == ["deleted the responses"]
    assert deleting.list_expired_surveys() == []


@pytest.mark.slow
@pytest.mark.parametrize("holdout", [False, True])
def test_the_stored_tables_are_the_partition_that_owners_always_had(make_study, api, holdout):
    twin, survey = make_study(holdout=holdout), make_study(holdout=holdout)
    if holdout:
        assert api.get(f"/api/v1/surveys/{survey.slug}/groups/").json()["n"] < 700
        end_holdout(twin, twin.owner)
    expire(survey)

    assert not GroupEstimates.objects.filter(survey=survey, row_counts__isnull=False).exists()
    for route, part in (("groups", "tables"), ("results", "questions"), ("results", "background")):
        before, after = (api.get(f"/api/v1/surveys/{s.slug}/{route}/") for s in (twin, survey))
        assert after.json()[part] == before.json()[part] != []


@pytest.mark.slow
def test_every_page_and_route_opens_or_names_the_one_cause(make_survey, api, owner_client):
    survey, *_ = make_finished_survey(make_survey, retention_days=30, completion_code="C0DE")
    run_jobs()
    age(survey, 30)
    base = f"/api/v1/surveys/{survey.slug}/"
    report = read_publication(survey).json_url
    public = api.get(report).json()
    expire(survey)

    outputs = fetch_everything(owner_client, api, survey)

    refused = {a.removeprefix(base) for a, body in outputs.items() if b'responses_deleted"' in body}
    assert refused == {"rows.csv", "rows.json", "rows.xlsx", "replication.zip"}
    for route in ("results/", "groups/", "groups.xlsx", "methods.md", "holdout/", "checks/"):
        assert api.get(base + route).status_code == 200, route
    assert {item["state"] for item in api.get(f"{base}analyses/").json()["results"]} == {"done"}
    assert api.get(report).json()["tables"] == public["tables"] != []
    home = f"/admin/surveys/survey/{survey.pk}/"
    for page in ("export/rows.csv", "export/replication.zip", "analyses/new/regression/"):
        assert "retention period is over" in owner_client.get(home + page, follow=True).text
    assert "rows.csv" not in owner_client.get(f"{home}export/").text
    assert "/analyses/new/" not in owner_client.get(f"{home}analyses/").text
    assert not ReceiptDigests.objects.exists()
    assert list_actions(survey) == ["deleted the responses", "ended the holdout"]


def test_the_clock_refuses_new_requests_before_any_worker_has_run(make_study, api):
    survey = make_study(holdout=True)
    age(survey, 30)

    requests = [
        (BY_TEAM, "analyses"),
        ({**BY_TEAM, "kind": "regression"}, "analyses"),
        ({"kind": "associations", "questions": ["tabs", "copied"]}, "analyses"),
        ({"question": "tabs", "choices": {"team": "Web"}}, "checks"),
        ({"tables": [{"by": ["team"]}]}, "publication"),
    ]
    assert {refuse(api, survey, *request)["error"] for request in requests} == {"responses_deleted"}
    assert api.get(f"/api/v1/surveys/{survey.slug}/rows.csv").json()["error"] == "responses_deleted"
    assert count_stored(survey) == 1203


@pytest.mark.slow
def test_what_was_asked_in_time_is_finished_first(make_study, owner):
    plan = [{**BY_TEAM, "hypothesis": "They differ."}]
    at_once = make_study(retention_days=0, plan=plan)
    analysed, checked, published = make_study(), make_study(holdout=True), make_study()
    analysis = request_analysis(analysed, owner, BY_LEVEL)
    check = request_check(checked, owner, Finding("copied", {"team": "Web"}))
    publish_report(published, owner)
    surveys = at_once, analysed, checked, published
    for survey in surveys:
        age(survey, 30)

    run_retention(*surveys)
    assert [count_stored(survey) for survey in surveys] == [1203] * 4
    run_jobs()
    draw_tables(published.pk)
    run_retention(*surveys)

    assert [count_stored(survey) for survey in surveys] == [0] * 4
    for job in (analysis, check, request_analysis(at_once, owner, BY_TEAM)):
        job.refresh_from_db()
        assert job.state == "done"
    assert read_publication(published).ready


def test_a_crash_halfway_loses_nothing_and_the_next_run_finishes(make_study, monkeypatch):
    survey = make_study(holdout=True)
    age(survey, 30)
    monkeypatch.setattr(deleting, "scrub_after_expiry", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        deleting.delete_responses(survey.pk)
    monkeypatch.undo()
    assert (count_stored(survey), StoredTables.objects.count(), list_actions(survey)) == (
        1203,
        1,
        [],
    )

    for _ in range(2):  # Killed before the scrub, and run again.
        deleting.delete_responses(survey.pk)
    survey.refresh_from_db()
    assert (count_stored(survey), survey.retention_state) == (0, "deleting")
    finalize_surveys()
    survey.refresh_from_db()

    assert survey.retention_state == "deleted"
    assert list_actions(survey) == ["deleted the responses", "ended the holdout"]


def test_slow_readers_and_workers_neither_see_an_empty_survey_nor_undo_anything(make_study):
    survey = make_study()
    loaded_earlier, unfinished = Survey.objects.get(), Survey.objects.get()
    unfinished.final = False
    count_survey(unfinished)  # It leaves a scrub of closing behind.
    finalize_surveys()
    assert Survey.objects.get().responses_deleted_at is None
    count_survey(unfinished)
    expire(survey)
    count_survey(unfinished)

    with pytest.raises(Refused) as refusal:
        _ = Disclosure.to_explore(loaded_earlier).rows
    assert refusal.value.code == "responses_deleted"
    assert Tally.objects.get().counted == 1203


@pytest.mark.slow
def test_waves_are_still_compared_and_a_report_still_published(make_study, api, owner):
    first = make_study()
    expire(first)
    second = start_next_wave(first, owner)
    open_survey(second, owner)
    fill(second, RESPONSES)

    for survey in (first, second):
        waves = ask(api, survey, {"kind": "waves", "question": "tabs"})["result"]["waves"]
        assert [wave["n"] for wave in waves] == [1203, 1200]
    assert api.post(f"/api/v1/surveys/{first.slug}/publication/", {}).status_code == 201


@pytest.mark.slow
def test_a_survey_of_group_totals_loses_only_its_receipts_digests(make_survey, api):
    survey = make_survey(release="tables", retention_days=30, completion_code="C0DE")
    for team in range(3):
        cast(survey, {"tabs": team % 2, "team": team}, times=6)
    finish(survey)
    tables = StoredTables.objects.get().counts
    assert ReceiptDigests.objects.exists()
    expire(survey)

    assert not ReceiptDigests.objects.exists()
    assert StoredTables.objects.get().counts == tables
    assert ask(api, survey, BY_TEAM)["state"] == "done"
    assert api.get(f"/api/v1/surveys/{survey.slug}/rows.csv").json()["error"] == "tables_only"
