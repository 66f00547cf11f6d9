"""Metrics of real processes: several web processes, and a worker of its own."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from tests.deployment.metrics.scraping import BEARER, REQUESTS, TOKEN, read_value
from tests.helpers import payload
from tests.servers import find_program, wait_for

pytestmark = [pytest.mark.own_stack, pytest.mark.slow]


def list_web_processes(server):
    return [each for each in server.list_children() if "web_process" in " ".join(each.cmdline())]


def test_counts_add_up_across_processes_and_outlast_a_crash_and_an_outage(
    deploy, production_settings, postgres, tmp_path
):
    settings = {"TWOCOIN_METRICS_TOKEN": TOKEN, "TMPDIR": str(tmp_path), **production_settings}
    server = deploy("--no-worker", "--workers", "2", **settings).__enter__()
    # A connection that is kept open, as the start's was, could lead to a stopped process.
    server.http.headers["Connection"] = "close"
    server.http.get("/healthz")
    read, slug = partial(read_value, server.http), server.open_survey()
    stored = partial(read, REQUESTS, route="respond:submit", status="201")

    # With one process stopped, the other must take every request.
    for stopped in list_web_processes(server):
        stopped.suspend()
        wait_for(lambda process=stopped: process.status() == psutil.STATUS_STOPPED)
        with ThreadPoolExecutor(5) as pool:
            replies = list(pool.map(lambda _: server.submit(slug, {"tabs": 1}), range(20)))
        assert {reply.status_code for reply in replies} == {201}
        server.http.post(f"/s/{slug}/submit", json=payload({"tabs": 7}))
        server.http.get("/healthz")
        stopped.resume()
    assert (stored(), read(REQUESTS, route="respond:submit", status="400")) == (40, 2)
    assert read("twocoin_request_duration_seconds_sum", route="respond:submit") > 0
    assert (read("twocoin_ballots_waiting"), read("twocoin_server_errors_total")) == (40, 0)

    stopped.kill()
    stopped.wait()
    assert stored() == 40

    server.start_worker()
    server.start_beat()
    wait_for(lambda: read("twocoin_ballots_waiting") == 5)
    wait_for(lambda: read("twocoin_worker_heartbeat_age_seconds") < 5)
    assert read("twocoin_worker_behind") == 0

    text = server.http.get("/metrics", headers=BEARER).content
    promtool = find_program("promtool", "prometheus")
    checked = subprocess.run([promtool, "check", "metrics"], input=text, capture_output=True)
    assert (checked.returncode, checked.stderr) == (0, b"")

    postgres.kill()
    assert server.submit(slug, {"tabs": 1}).status_code == 503
    assert read("twocoin_database_up") == 0
    wait_for(lambda: read("twocoin_server_errors_total") == 1)
    postgres.start()
    wait_for(lambda: read("twocoin_database_up") == 1)

    assert list(tmp_path.glob("twocoin-metrics-*"))
    server.stop()
    assert not list(tmp_path.glob("twocoin-metrics-*"))


def test_without_a_token_the_library_is_never_loaded(deploy):
    server = deploy("--no-worker", PYTHONPROFILEIMPORTTIME="1").__enter__()

    assert server.http.get("/metrics", headers=BEARER).status_code == 404
    assert "uvicorn" in server.log
    assert "prometheus_client" not in server.log


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"TWOCOIN_METRICS_TOKEN": "hunter2"}, "TWOCOIN_METRICS_TOKEN must be"),
        ({"TWOCOIN_INSTITUTION_LOGO": __file__}, "needs TWOCOIN_INSTITUTION_NAME"),
        ({"TWOCOIN_INSTITUTION_LOGO": __file__, "TWOCOIN_INSTITUTION_NAME": "A"}, "not a PNG"),
        ({"EMAIL_URL": "postmark://hunter2@127.0.0.1"}, "TWOCOIN_MAIL_FROM must be set"),
    ],
)
def test_half_a_configuration_stops_the_start_with_one_line(deploy, settings, cause):
    server = deploy(**settings)

    ended = server.run("serve", "--port", str(server.port), check=False)

    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 1
    assert cause in line
    assert "hunter2" not in line
