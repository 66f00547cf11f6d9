"""A pytest plugin that decides which run each test belongs to.

`make test` leaves out the tests marked `slow`. `make test-all` also repeats those marked `database`
on PostgreSQL and Redis. That mark goes to each test that starts a server on the given database, and
to each test in `DIFFERENT_ON_POSTGRESQL` that uses the database, unless it drives a browser.
"""

import gc
import os
from pathlib import Path

import pytest

from tests import servers

TESTS = Path(__file__).parent
# Files and folders below tests/, by the way in which PostgreSQL can differ from SQLite.
DIFFERENT_ON_POSTGRESQL = {
    "It has its own locks, and lets transactions overlap.": [
        "admin/test_repeats.py",
        "admin/test_stale_saves.py",
        "analytics/analyses/test_holdout.py",
        "analytics/test_jobs.py",
        "experiments/test_moving_together.py",
        "reports/public/test_ledger.py",
        "storage",
        "surveys/ballot_box",
    ],
    "It stores, orders and scrubs rows in its own way.": [
        "invitations/test_issuing.py",
        "invitations/test_new_key.py",
        "paper",
        "privacy",
        "retention",
        "surveys/respond/test_completion.py",
        "team/test_deleting.py",
    ],
    "It reorders the keys of stored JSON, and refuses NaN there.": [
        "analytics/analyses/test_analyses.py",
        "analytics/analyses/test_group_totals.py",
        "analytics/analyses/test_plans.py",
        "analytics/rehearsals/test_api.py",
        "analytics/test_results.py",
        "analytics/test_stored_keys.py",
        "languages/test_definitions.py",
        "reports/public/test_stored_keys.py",
        "releases",
        "surveys/authoring/test_question_keys.py",
        "surveys/authoring/test_waves.py",
    ],
    "It refuses NUL, overlong text and huge numbers, and folds letter case differently.": [
        "invitations/test_mail.py",
        "reports/public/test_publication.py",
        "surveys/respond/test_pages.py",
        "surveys/respond/test_submit.py",
        "surveys/test_api.py",
        "team/ownership",
        "team/single_sign_on/test_linking.py",
        "team/single_sign_on/test_logging_in.py",
        "team/test_colleagues.py",
        "team/test_login.py",
        "team/test_schema.py",
    ],
    "It could reject a query that SQLite takes. These reach every route and metric.": [
        "deployment/metrics",
        "team/test_permissions.py",
    ],
}
REPEATED = [TESTS / path for paths in DIFFERENT_ON_POSTGRESQL.values() for path in paths]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if _needs_repeating_on_postgresql(item):
            item.add_marker("database")


def _needs_repeating_on_postgresql(item):
    if item.get_closest_marker("own_stack") or item.get_closest_marker("any_database"):
        return False
    fixtures = set(item.fixturenames)
    if "browser" in fixtures:
        return False  # It is about a page. Tests without a browser run the same queries.
    if "instance" in fixtures:
        return True
    uses_database = item.get_closest_marker("django_db") or {"db", "transactional_db"} & fixtures
    return uses_database and any(map(item.path.is_relative_to, REPEATED))


def pytest_collection_finish():
    """Everything imported so far stays, so garbage collections need not look at it again."""
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_runtest_setup(item):
    """Hold the quick tests to their promise that they need only Python and a browser."""
    quick = not item.get_closest_marker("slow") and not os.environ.get("DATABASE_URL")
    servers.programs_allowed = not quick


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every program that a test needs, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report
