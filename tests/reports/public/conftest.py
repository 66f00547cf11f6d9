import pytest

from tests.helpers import fill
from tests.reports.public.helpers import RESPONSES


@pytest.fixture(autouse=True)
def _no_worker_to_wait_for(monkeypatch):
    monkeypatch.setattr("analytics.reports.public.publishing.WAIT_SECONDS", 0)


@pytest.fixture
def make_closed(transactional_db, make_survey):
    return lambda responses=RESPONSES, **fields: fill(make_survey(**fields), responses)


@pytest.fixture
def closed(make_closed):
    return make_closed()
