"""Promise 3 on PostgreSQL, for someone who also reads xmin, ctid, pg_stats and the server's log."""

import random

import psycopg
import pytest

from tests.helpers import payload
from tests.instance import Instance
from tests.servers import Postgres, as_superuser, create_database, run_sql, wait_for

pytestmark = [pytest.mark.own_stack, pytest.mark.slow]
RESPONSES = [
    {"tabs": number % 2, "copied": number // 2 % 2, "team": number % 3} for number in range(40)
]
ADD_INVITATIONS = """
from surveys.ballot_box.casting import digest_token
from surveys.models import Survey
for survey in Survey.objects.filter(final=False):
    for number in range(40):
        survey.invitations.create(digest=digest_token(survey.pk, f"token{number}"))
"""


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="module")
def instance(postgres, tmp_path_factory):
    settings = {"DATABASE_URL": create_database(postgres.url), "REDIS_URL": ""}
    with Instance(tmp_path_factory.mktemp("instance"), **settings) as running:
        yield running


def query(instance, statement):
    return run_sql(as_superuser(instance.env["DATABASE_URL"]), statement)


def read_everything(instance):
    """Each row of each table and of the statistics: its two transactions, its place, its text."""
    tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
    return [
        row
        for (table,) in [*query(instance, tables), ("pg_statistic",)]
        for row in query(
            instance, f"SELECT xmin::text, xmax::text, ctid::text, t::text FROM {table} t"
        )
    ]


def test_nothing_of_a_cast_is_left_after_closing(instance):
    slugs = [instance.open_survey(access="invitation") for _ in range(2)]
    instance.run("shell", "-c", ADD_INVITATIONS)
    for slug, responses in zip(
        slugs, [RESPONSES, random.Random(1).sample(RESPONSES, 40)], strict=True
    ):
        for number, answers in enumerate(responses):
            assert instance.submit(slug, answers, invitation=f"token{number}").status_code == 201
        wait_for(lambda slug=slug: instance.results(slug)["counted"])
    query(instance, "ANALYZE")  # As autovacuum does at any time.
    receipts = query(instance, "SELECT xmin::text, id::text FROM surveys_receipt")
    casts = {transaction for transaction, _ in receipts}
    traces = [
        key
        for _, key in receipts + query(instance, "SELECT 0, digest::text FROM surveys_invitation")
    ]
    # While the survey is open, xmin does tie each waiting ballot to an invitation.
    ties = "SELECT 1 FROM surveys_ballot b JOIN surveys_invitation i ON b.xmin = i.xmin"
    assert len(query(instance, ties)) >= 10

    for slug in slugs:
        assert instance.close_survey(slug)["counted"] == 40

    rows = read_everything(instance)
    assert not casts & {transaction for row in rows for transaction in row[:2]}
    text = str(rows)
    assert not [trace for trace in traces if trace in text]
    sampled = query(instance, "SELECT tablename, attname FROM pg_stats WHERE schemaname = 'public'")
    boxes = ("surveys_ballot", "surveys_receipt", "surveys_invitation", "surveys_tally")
    assert {column for table, column in sampled if table in boxes} == {"survey_id"}
    assert ("analytics_result", "shares") not in sampled
    # One row holds all of a survey's responses, so its place cannot order them.
    first, second = query(
        instance, "SELECT patterns, releases FROM surveys_tally WHERE counted = 40"
    )
    assert first == second


# The transaction that wrote each row that is still in a page, deleted or not.
IN_PAGES = """
    SELECT t_xmin::text FROM generate_series(0, pg_relation_size('{0}')::int / 8192 - 1) page,
    heap_page_items(get_raw_page('{0}', page)) WHERE t_xmin IS NOT NULL
"""


def count_ties_in_pages(instance):
    ballots, invitations = (
        set(query(instance, IN_PAGES.format(table)))
        for table in ("surveys_ballot", "surveys_invitation")
    )
    return len(ballots & invitations)


def test_a_survey_is_final_only_once_its_pages_tie_no_ballot_to_an_invitation(instance):
    query(instance, "CREATE EXTENSION IF NOT EXISTS pageinspect")
    slug = instance.open_survey(access="invitation", min_group=20)
    instance.run("shell", "-c", ADD_INVITATIONS)
    for number, answers in enumerate(RESPONSES[:20]):
        instance.submit(slug, answers, invitation=f"token{number}").raise_for_status()
    assert count_ties_in_pages(instance) == 20

    with psycopg.connect(instance.env["DATABASE_URL"]) as backup:
        backup.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        instance.api.post(f"surveys/{slug}/close/").raise_for_status()
        wait_for(lambda: query(instance, "SELECT scrub_failures FROM surveys_installation")[0][0])
        assert not instance.results(slug)["final"]
    instance.wait_until_final(slug)

    assert count_ties_in_pages(instance) == 0
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        run_sql(instance.env["DATABASE_URL"], "SELECT get_raw_page('surveys_receipt', 0)")


def test_only_a_superusers_login_is_warned_of(instance, monkeypatch):
    assert "superuser" not in instance.log
    monkeypatch.setitem(instance.env, "DATABASE_URL", as_superuser(instance.env["DATABASE_URL"]))
    assert "is a superuser" in instance.run("check", "--database", "default").stderr


def test_the_log_of_postgresql_quotes_no_response_that_failed(instance, postgres):
    slug = instance.open_survey()
    query(
        instance,
        "CREATE FUNCTION fill_disk() RETURNS trigger LANGUAGE plpgsql "
        "AS 'BEGIN RAISE disk_full; END'",
    )
    body = payload({"tabs": 1, "copied": 0, "team": 2})

    for table in ("surveys_ballot", "surveys_receipt"):
        query(
            instance, f"CREATE TRIGGER fail BEFORE INSERT ON {table} EXECUTE FUNCTION fill_disk()"
        )
        assert instance.http.post(f"/s/{slug}/submit", json=body).status_code == 503
        query(instance, f"DROP TRIGGER fail ON {table}")
        assert f"STATEMENT:  INSERT INTO {table}" in postgres.log

    logs = (postgres.log + instance.log).replace("-", "")
    assert body["id"] not in logs
    assert "x010002" not in logs
