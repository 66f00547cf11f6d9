import pytest

from tests.reports.links.staff import SHORT, TOTALS_ONLY, answer


@pytest.fixture
def _without_scrubbing(monkeypatch):
    """A scrub cannot run within a test's transaction."""
    for files in ("sqlite_files", "postgresql_files"):
        monkeypatch.setattr(f"surveys.ballot_box.scrubbing.{files}.scrub_tables", lambda *_: None)


@pytest.fixture
def make_closed(make_survey, _without_scrubbing):
    def make(**fields):
        return answer(make_survey(**{"questions": SHORT, **TOTALS_ONLY, **fields}))

    return make


@pytest.fixture
def closed(make_closed):
    return make_closed()
