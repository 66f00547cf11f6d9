"""Clients that stall, and work that takes long. No test here depends on how fast anything is."""

import time
from contextlib import suppress

import httpx
import pytest

from tests.servers import wait_for
from tests.serving.clients import HOST, in_chunks, read_to_end, send_raw
from twocoin.http import connections
from twocoin.http.gateway import routing
from twocoin.http.middleware import NO_ROOM

STALLS = {
    "silence": "",
    "headers": "GET /s/a/ HTTP/1.1\r\n",
    "submission": f"POST /s/a/submit {HOST}Content-Length: 99\r\n\r\n{{",
    "form": f"POST /s/a/own-coins/ {HOST}Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n",
    "upload": f"POST /api/v1/surveys/ {HOST}Content-Length: 99\r\n\r\n{{",
    "download": f"GET /api/v1/rows?endless {HOST}\r\n",
}


def check_respondents_are_served(site):
    assert site.http.get("/s/b/").text == "done"
    assert site.http.post("/s/b/own-coins/", content="form").text == "form"
    assert site.http.post("/s/b/submit", content="json").text == "json"


@pytest.mark.parametrize("stall", STALLS)
def test_stalled_clients_keep_neither_respondents_nor_owners_waiting(serve, held, stall):
    site = serve()
    for _ in range(20):
        held.enter_context(send_raw(site.port, STALLS[stall]))
    wait_for(lambda: len(site.connections) == 21, pause=0.01)

    check_respondents_are_served(site)
    assert site.http.get("/admin/").text == "done"
    assert len(site.connections) == 21  # They were served before any of the 20 was dropped.


@pytest.mark.slow
def test_each_kind_of_stall_times_out_but_waiting_for_the_server_does_not(serve, held, monkeypatch):
    site = serve()
    waiting = send_raw(site.port, f"GET /admin/?slow {HOST}Connection: close\r\n\r\n")
    for request in STALLS.values():
        held.enter_context(send_raw(site.port, request))
    wait_for(lambda: len(site.seen) == 3 and len(site.connections) == len(STALLS) + 2, pause=0.01)

    monkeypatch.setattr(connections, "CLIENT_TIMEOUT", 0.2)

    wait_for(lambda: len(site.connections) == 1 and site.ended_downloads, seconds=20)
    site.release.set()
    assert read_to_end(waiting).endswith(b"done")
    assert len(site.seen) == 3  # No unfinished request reached the application.


@pytest.mark.parametrize("stall", ["headers", "upload"])
@pytest.mark.slow
def test_a_byte_now_and_then_keeps_no_connection_open(serve, held, monkeypatch, stall):
    site = serve()
    client = held.enter_context(send_raw(site.port, STALLS[stall].replace("99", "9999")))
    monkeypatch.setattr(connections, "CLIENT_TIMEOUT", 0.3)

    def is_dropped():
        with suppress(ConnectionError):
            return not client.send(b"a")
        return True

    wait_for(is_dropped, seconds=20, pause=0.05)


def test_a_slow_upload_that_keeps_moving_earns_its_time(serve, held):
    site = serve()
    client = held.enter_context(
        send_raw(site.port, f"POST /admin/ {HOST}Content-Length: 99999\r\n\r\n")
    )

    def measure_wait(now):
        (upload,) = [each for each in site.connections if each.client == client.getsockname()]
        return now - upload._waiting_since

    wait_for(lambda: len(site.connections) == 2, pause=0.01)
    time.sleep(0.1)
    before = time.monotonic()
    client.sendall(bytes(60_000))

    wait_for(lambda: measure_wait(before) <= 0, seconds=20, pause=0.01)


@pytest.mark.parametrize(
    "line",
    [
        "POST /admin/login/",
        "GET /admin/",
        "GET /api/v1/surveys/",
        "GET /r/a/",
        "POST /s/a/own-coins/",
        "GET /s/a/field/",
        "GET /s/a/field/worker-0123.js",
    ],
)
def test_64_slow_requests_leave_room_for_another_surveys_respondents(serve, held, line):
    site = serve()
    clients = [
        held.enter_context(send_raw(site.port, f"{line}?slow {HOST}\r\n")) for _ in range(64)
    ]
    wait_for(lambda: len(site.connections) == 65 and len(site.seen) > 1, pause=0.01)

    check_respondents_are_served(site)
    assert site.http.get("/s/b/field/").text == "done"
    assert site.http.get("/healthz").text == "done"

    site.release.set()
    assert all(client.recv(12) == b"HTTP/1.1 200" for client in clients)


def test_passwords_are_hashed_one_at_a_time_while_owners_work_on(serve, held):
    site = serve()
    for _ in range(32):
        held.enter_context(send_raw(site.port, f"POST /admin/login/?slow {HOST}\r\n"))
    wait_for(lambda: len(site.connections) == 33 and len(site.seen) > 1, pause=0.01)

    assert site.http.get("/admin/").text == "done"
    assert [each["PATH_INFO"] for each in site.seen].count("/admin/login/") == 1


def test_a_download_ends_when_its_client_has_gone(serve):
    site = serve()

    with send_raw(site.port, STALLS["download"]) as client:
        assert client.recv(12) == b"HTTP/1.1 200"

    wait_for(lambda: site.ended_downloads, seconds=20, pause=0.01)


def test_a_download_that_breaks_off_cannot_pass_for_a_whole_one(serve):
    with pytest.raises(httpx.RemoteProtocolError):
        serve().http.get("/api/v1/rows?broken")


def test_uploads_share_a_bounded_memory_that_respondents_do_not_need(serve, monkeypatch):
    monkeypatch.setattr(routing, "UPLOAD_MEMORY_BYTES", 100_000)
    site = serve()
    upload = f"POST /admin/?slow {HOST}Content-Length: 90000\r\nConnection: close\r\n\r\n"
    first = send_raw(site.port, upload + "a" * 90_000)
    wait_for(lambda: len(site.seen) == 2, pause=0.01)

    site.http.post("/admin/", content=in_chunks(bytes(50_000), 10_000))
    assert NO_ROOM in site.seen[-1]
    check_respondents_are_served(site)

    site.release.set()
    read_to_end(first)
    assert site.http.post("/admin/", content=bytes(50_000)).content == bytes(50_000)


def test_an_upload_without_room_is_told_to_try_again(api):
    reply = api.post("/api/v1/surveys/", {}, **{NO_ROOM: True})

    assert (reply.status_code, reply.json()["error"]) == (503, "unavailable")
