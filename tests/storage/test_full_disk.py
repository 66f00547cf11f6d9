"""On a nearly full disk small writes succeed and large ones fail. Nothing may claim otherwise."""

from contextlib import contextmanager
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection
from django.urls import reverse
from django.utils import timezone

from analytics import tasks
from surveys.background import SweptTask
from surveys.ballot_box.counting import count_received
from surveys.heartbeat import record_heartbeat
from surveys.models import Installation
from tests.helpers import cast, finish
from tests.paper.files import make_file, upload
from tests.retention.expiring import age, run_retention

pytestmark = pytest.mark.django_db(transaction=True)
TWENTY = "tabs\n" + "yes\n" * 20


@contextmanager
def full_disk(first_write, and_all_later=False):
    """Refuse the statements that start like this and, if asked, every write after the first."""
    refused = []

    def refuse(execute, sql, *arguments):
        writes = sql.startswith(("INSERT", "UPDATE", "DELETE"))
        if sql.replace('"', "").startswith(first_write) or (and_all_later and refused and writes):
            refused.append(sql)
            raise OperationalError("database or disk is full")
        return execute(sql, *arguments)

    with connection.execute_wrapper(refuse):
        yield
    assert refused


def run_as_worker(task, survey):
    SweptTask()._run_alone("job", lambda: task.run(survey.pk))
    record_heartbeat()


def test_a_deletion_that_is_stuck_is_reported_and_not_claimed(make_survey, api, owner_client):
    Installation.objects.get_or_create()
    cast(survey := make_survey(retention_days=1), {"tabs": 1}, 6)
    finish(survey)
    age(survey, 1)

    with full_disk("UPDATE surveys_tally"):
        run_as_worker(tasks.delete_responses, survey)

    refusal = api.get(f"/api/v1/surveys/{survey.slug}/rows.csv").json()
    assert (refusal["error"], "deleted" in refusal["detail"]) == ("responses_deleted", False)
    health = api.get("/healthz/worker")
    assert (health.status_code, "disk is full" in health.json()["detail"]) == (503, True)
    assert "disk is full" in owner_client.get("/admin/surveys/survey/").text

    run_retention(survey)
    Installation.objects.update(stalled_at=timezone.now() - timedelta(seconds=21))
    record_heartbeat()
    assert (survey.retention_state, api.get("/healthz/worker").status_code) == ("deleted", 200)


def test_a_count_that_is_stuck_is_reported(survey, client):
    Installation.objects.get_or_create()
    cast(survey, {"tabs": 1}, 20)
    record_heartbeat()
    assert client.get("/healthz/worker").status_code == 200

    with full_disk("UPDATE surveys_tally"):
        run_as_worker(tasks.update_survey, survey)

    assert client.get("/healthz/worker").status_code == 503


def test_a_full_disk_fails_the_health_check_while_small_writes_succeed(sqlite, client, monkeypatch):
    assert client.get("/healthz").status_code == 200
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=300_000))
    assert client.get("/healthz").json()["detail"] == "The database's disk is full."


@pytest.mark.parametrize("place", ["API", "admin"])
def test_an_import_that_was_accepted_is_answered_as_done(survey, api, owner_client, place):
    page = reverse("survey:field", args=[survey.pk])
    with full_disk("INSERT INTO surveys_receipt", and_all_later=True):
        if place == "API":
            assert upload(api, survey, TWENTY).json()["new"] == 20
        else:
            form = {"file": make_file(TWENTY), "import": "", "csrfmiddlewaretoken": "any"}
            assert owner_client.post(page, form).get("Location") == page

    assert count_received(survey) == 20
    finish(survey)
    assert api.get(f"/api/v1/surveys/{survey.slug}/results/").json()["counted"] == 20
