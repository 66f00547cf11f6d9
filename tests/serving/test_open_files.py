"""A host that allows few open files, as a terminal on macOS does."""

import json
import resource
import subprocess
import sys

import pytest

from tests.helpers import payload
from tests.instance import Instance
from tests.servers import wait_for
from tests.serving.clients import HOST, read_to_end, send_raw
from twocoin.hosting.sockets import raise_open_file_limit

pytestmark = pytest.mark.slow


class FewFiles(Instance):
    def launch(self, *arguments):
        command, self.command = self.command, ["sh", "-c", 'ulimit -n 256; exec "$@"', "sh"]
        self.command += command
        super().launch(*arguments)
        self.command = command


@pytest.fixture(scope="module")
def cramped(tmp_path_factory):
    """It cannot raise its limit either."""
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    raise_open_file_limit()  # For the clients.
    with FewFiles(tmp_path_factory.mktemp("cramped"), arguments=["--no-worker"]) as instance:
        yield instance
    resource.setrlimit(resource.RLIMIT_NOFILE, before)


def answer_at_once(instance, slug, phones):
    bodies = [json.dumps(payload({"tabs": 1})) for _ in range(phones)]
    request = f"POST /s/{slug}/submit {HOST}Content-Length: {len(bodies[0])}\r\n\r\n"
    return [send_raw(instance.port, request + body) for body in bodies]


@pytest.mark.parametrize(("hard", "raised"), [(1024, 1024), (4096, 4096)])
def test_the_limit_is_raised_as_far_as_the_host_allows(hard, raised):
    script = (
        "from resource import *; from twocoin.hosting.sockets import *;"
        f"setrlimit(RLIMIT_NOFILE, (256, {hard})); raise_open_file_limit();"
        "print(getrlimit(RLIMIT_NOFILE)[0], count_allowed_connections())"
    )

    files, connections = map(int, subprocess.check_output([sys.executable, "-c", script]).split())

    assert files == raised
    assert raised - 200 < connections < raised


def test_a_hall_of_300_phones_is_stored_with_256_files(cramped, held):
    slug = cramped.open_survey()

    phones = [held.enter_context(phone) for phone in answer_at_once(cramped, slug, 300)]

    assert {phone.recv(12) for phone in phones} == {b"HTTP/1.1 201"}
    assert cramped.results(slug)["received"] == 300
    assert len(cramped.log.splitlines()) <= 1, cramped.log


def test_respondents_are_served_while_2000_idle_connections_are_held(cramped, held):
    slug = cramped.open_survey()
    for _ in range(2000):
        held.enter_context(send_raw(cramped.port))

    phones = [held.enter_context(phone) for phone in answer_at_once(cramped, slug, 20)]

    for phone in phones:
        phone.settimeout(25)  # Sooner than the idle ones would time out.
    assert {phone.recv(12) for phone in phones} == {b"HTTP/1.1 201"}
    assert len(cramped.log.splitlines()) <= 1, cramped.log


def test_a_full_server_queues_newcomers_and_drops_nobody_whom_it_owes_a_reply(serve):
    site = serve(capacity=8)
    site.http.close()
    wait_for(lambda: not site.connections, pause=0.01)
    request = f"GET /admin/?slow {HOST}Connection: close\r\n\r\n"
    clients = [send_raw(site.port, request) for _ in range(20)]

    wait_for(lambda: len(site.connections) >= 8, pause=0.01)
    clients[-1].settimeout(1.3)  # Past the time at which an idle one would give way.
    with pytest.raises(TimeoutError):
        clients[-1].recv(1)
    clients[-1].settimeout(60)
    assert len(site.connections) == 8

    site.release.set()
    assert all(read_to_end(client).endswith(b"done") for client in clients)
