"""A large SQLite database is scrubbed table by table, while responses go on arriving."""

import itertools
import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection, connections
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from analytics.survey_worker import count_survey, finalize_surveys, update_survey
from surveys.authoring.editing import delete_survey
from surveys.authoring.lifecycle import close_survey
from surveys.ballot_box.counting import count_received
from surveys.ballot_box.scrubbing import erasing, sqlite_files, sqlite_rebuild
from surveys.models import Installation, Receipt, Survey, erasure
from surveys.models.installation import Scrub
from tests.helpers import cast, finish
from tests.storage.databases import in_thread
from tests.traces import dump_tables

pytestmark = pytest.mark.usefixtures("sqlite")
ANSWERS = {"tabs": 1}


@pytest.fixture
def large(monkeypatch):
    """Treat the database as a large one."""
    monkeypatch.setattr(sqlite_files, "MAX_VACUUM_BYTES", 0)
    monkeypatch.setattr(sqlite_rebuild, "BATCH_BYTES", 20_000)
    monkeypatch.setattr(erasure, "ROWS_PER_DELETE", 400)


def add_receipts(surveys, count):
    chance = random.Random(1)
    rows = [Receipt(survey=s, id=chance.randbytes(16).hex()) for s in surveys * count]
    Receipt.objects.bulk_create(rows)
    return [[row.id for row in rows if row.survey is survey] for survey in surveys]


def find_in_files(traces):
    path = Path(connection.settings_dict["NAME"])
    # Closing a file drops its process's locks, so another process must read SQLite's files.
    with multiprocessing.get_context("fork").Pool(1) as pool:
        stored = b"".join(pool.map(Path.read_bytes, [path, Path(f"{path}-wal")]))
    return [trace for trace in traces if trace.encode() in stored]


def read_schema():
    query = "SELECT type, name, tbl_name, substr(sql, instr(sql, '(')) FROM sqlite_master"
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert cursor.execute("PRAGMA foreign_key_check").fetchall() == []
        return set(cursor.execute(query).fetchall())


def close_and_count(survey):
    close_survey(survey, survey.owner)
    count_survey(survey)


@pytest.mark.slow
def test_no_receipt_stays_in_the_files_of_a_large_database(large, make_survey):
    surveys = [make_survey() for _ in range(4)]
    *closed, kept = add_receipts(surveys, 700)

    for survey, receipts in zip(surveys, closed, strict=False):
        finish(survey)
        assert find_in_files(receipts) == []
    assert find_in_files(kept) == kept


def test_rebuilding_every_table_changes_nothing_else(large, make_survey, owner):
    add_receipts([make_survey()], 500)
    deleted = make_survey(title="Zeppelin")
    last_id = deleted.pk
    delete_survey(deleted, owner)
    schema, rows = read_schema(), dump_tables()

    finalize_surveys()

    assert read_schema() == schema
    assert dump_tables() == rows | {"surveys_scrub": []}
    assert find_in_files(["Zeppelin"]) == []
    assert make_survey().pk > last_id


def test_responses_and_counts_between_any_two_steps_are_kept(large, make_survey, monkeypatch):
    closed, other = make_survey(), make_survey(min_group=2)
    add_receipts([other], 500)
    close_and_count(closed)
    run, sent = sqlite_rebuild._run, []

    def respond():
        cast(other, ANSWERS)
        update_survey(other)

    def run_after_a_response(*arguments):
        if not connection.in_atomic_block:
            sent.append(in_thread(respond))
        return run(*arguments)

    monkeypatch.setattr(sqlite_rebuild, "_run", run_after_a_response)
    finalize_surveys()

    assert Survey.objects.get(pk=closed.pk).final
    assert count_received(other) == other.receipts.count() - 500 == len(sent) > 50


def finalize_until_killed(writes):
    def count(execute, sql, *arguments):
        nonlocal writes
        if not sql.startswith(("SELECT", "PRAGMA")) and (writes := writes - 1) < 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return execute(sql, *arguments)

    with connection.execute_wrapper(count):
        finalize_surveys()


@pytest.mark.slow
@pytest.mark.slow
def test_a_kill_before_any_write_of_a_rebuild_loses_nothing(large, make_survey, monkeypatch):
    monkeypatch.setattr(erasing, "list_erased_tables", lambda _: ["surveys_ballot"])
    other, schema = make_survey(), read_schema()

    for writes in itertools.count():
        close_and_count(closed := make_survey())
        cast(other, ANSWERS)
        connections.close_all()
        context = multiprocessing.get_context("fork")
        worker = context.Process(target=finalize_until_killed, args=[writes])
        worker.start()
        worker.join()
        cast(other, ANSWERS)
        finalize_surveys()

        assert Survey.objects.get(pk=closed.pk).final
        assert count_received(other) == 2 * (writes + 1)
        assert read_schema() == schema
        if worker.exitcode != -signal.SIGKILL:
            break
    assert (worker.exitcode, writes > 20) == (0, True)


def count_rewrites():
    with CaptureQueriesContext(connection) as queries:
        finalize_surveys()
    return [query["sql"] for query in queries].count("VACUUM")


def test_one_rewrite_serves_all_that_wait(make_survey, owner):
    for _ in range(5):
        close_and_count(make_survey())
        delete_survey(make_survey(), owner)

    assert count_rewrites() == 1
    assert [survey.final for survey in Survey.objects.all()] == [True] * 5
    assert count_rewrites() == 0


def test_deleting_a_draft_needs_no_rewrite(make_draft, owner):
    delete_survey(make_draft(), owner)

    assert count_rewrites() == 0


def test_a_deletion_that_is_cut_short_is_finished_by_the_worker(survey, owner, monkeypatch):
    from surveys.tasks import scrub_deleted

    (receipts,) = add_receipts([survey], 5)
    with monkeypatch.context() as killed:
        killed.setattr(erasing, "empty_deleted", lambda: None)
        delete_survey(survey, owner)
    assert (count_rewrites(), scrub_deleted.is_due()) == (0, True)

    scrub_deleted()
    finalize_surveys()

    assert find_in_files(receipts) == []
    assert not Scrub.objects.exists()


def retry_at_once():
    Installation.objects.update(scrub_retry_at=None)
    finalize_surveys()


def test_a_disk_without_room_is_named_and_tried_ever_more_rarely(survey, owner_client, monkeypatch):
    close_and_count(survey)
    usage = shutil.disk_usage("/")
    with monkeypatch.context() as full:
        full.setattr(shutil, "disk_usage", lambda _: usage._replace(free=1000))
        waits = []
        for _ in range(9):
            retry_at_once()
            wait = Installation.objects.get().scrub_retry_at - timezone.now()
            waits.append(wait.total_seconds())

    assert waits[0] <= 0
    assert 30 < waits[-1] <= 60
    assert count_rewrites() == 0
    health = owner_client.get("/healthz/worker")
    page = owner_client.get(f"/admin/surveys/survey/{survey.pk}/", follow=True).text
    assert health.status_code == 503
    assert "disk has 0 MB free" in health.text
    assert "disk has 0 MB free" in page
    assert "in a moment" not in page

    retry_at_once()
    assert Survey.objects.get().final
    assert owner_client.get("/healthz/worker").status_code == 200


def test_a_database_that_fills_in_mid_rebuild_says_so_and_recovers(large, make_survey, client):
    closed, other = make_survey(), make_survey()
    add_receipts([other], 2000)
    close_and_count(closed)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        (pages,) = cursor.execute("PRAGMA page_count").fetchone()
        cursor.execute(f"PRAGMA max_page_count={pages + 10}")
    finalize_surveys()
    assert "database or disk is full" in client.get("/healthz/worker").text

    connection.close()
    retry_at_once()
    assert Survey.objects.get(pk=closed.pk).final
    assert other.receipts.count() == 2000


def test_a_reader_delays_the_scrub_and_is_named_only_if_it_stays(survey, client):
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM surveys_receipt").fetchall()
        close_and_count(survey)
        assert count_rewrites() == 0
        assert client.get("/healthz/worker").status_code == 200
        for _ in range(7):
            retry_at_once()
        assert "such as a backup" in client.get("/healthz/worker").text

    retry_at_once()
    assert Survey.objects.get().final
