from contextlib import ExitStack

import pytest

from tests.deployment.stacks import Deployment
from tests.instance import SQLITE
from tests.servers import Postgres, Redis, create_database


@pytest.fixture(scope="session")
def shared_postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres(shared_postgres):
    if shared_postgres.process.poll() is not None:  # A failed test left it down.
        shared_postgres.start()
    return shared_postgres


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture
def production_settings(postgres, redis):
    return {
        "DATABASE_URL": create_database(postgres.url),
        "REDIS_URL": redis.url,
        "TWOCOIN_SECRET_KEY": "shared by every process of one instance " * 2,
    }


@pytest.fixture
def deploy(tmp_path_factory):
    """Make a deployment that is not started yet, and is stopped when the test ends."""
    with ExitStack() as running:

        def make(*arguments, **settings):
            folder = tmp_path_factory.mktemp("deployment")
            settings = {**SQLITE, "TWOCOIN_SUBMIT_LIMIT": "0", **settings}
            return running.push(Deployment(folder, arguments=arguments, **settings))

        yield make


@pytest.fixture
def laptop(deploy):
    """One `serve` on SQLite, with its own worker."""
    return deploy().__enter__()


@pytest.fixture
def production(deploy, production_settings):
    """Two web processes, a worker and beat, on PostgreSQL and Redis."""
    deployment = deploy("--no-worker", "--workers", "2", **production_settings).__enter__()
    deployment.worker = deployment.start_worker()
    deployment.start_beat()
    return deployment


@pytest.fixture(params=["laptop", "production"])
def deployment(request):
    return request.getfixturevalue(request.param)
