"""The two races that promise 4 rests on, each forced at its worst moment."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from surveys.ballot_box import casting, counting
from surveys.ballot_box.patterns import Patterns
from surveys.models import Ballot, Survey, Tally
from tests.helpers import cast, finish
from tests.servers import wait_for

pytestmark = pytest.mark.django_db(transaction=True)


def is_a_writer_kept_out():
    """By the transaction that this thread has open."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted "
                "AND pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            )
            return bool(cursor.fetchall())
    if not connection.in_atomic_block:
        return False
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as other:
        try:
            other.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def test_closing_waits_for_a_cast_that_has_found_the_survey_open(survey, monkeypatch):
    def close():
        try:
            finish(Survey.objects.get())
        finally:
            connection.close()

    def find_then_close(*arguments):
        box = find(*arguments)
        closings.append(pool.submit(close))
        wait_for(lambda: closings[0].done() or is_a_writer_kept_out())
        assert not closings[0].done()
        return box

    find, closings = casting._load_layout, []
    monkeypatch.setattr(casting, "_load_layout", find_then_close)
    with ThreadPoolExecutor(1) as pool:
        cast(survey, {"tabs": 1})

    closings[0].result()
    assert Tally.objects.get().counted == 1
    assert not Ballot.objects.exists()


def test_a_count_that_another_worker_overtook_is_dropped(survey, monkeypatch):
    def overtake(*arguments):
        monkeypatch.undo()
        cast(survey, {"tabs": 0}, times=20)
        assert counting.count_ballots(survey) == 35
        return counting._release_counts(*arguments)

    cast(survey, {"tabs": 1}, times=20)
    monkeypatch.setattr(counting, "_release_counts", overtake)

    assert counting.count_ballots(survey) == 0

    finish(survey)
    patterns = Patterns.from_bytes(Tally.objects.get().patterns)
    assert patterns.count_answers(survey.get_layout(), survey.get_question("tabs")) == (40, (20,))
