"""Starting and stopping `twocoin serve`."""

import os
import re
import signal
import socket
import stat
import subprocess
import sys

import pytest

from tests.deployment.stacks import CELERY
from tests.servers import as_superuser, free_port, is_running, run_sql, wait_for

pytestmark = [pytest.mark.own_stack, pytest.mark.slow]


def test_a_first_start_has_safe_defaults_and_prints_its_password_once(deploy):
    server = deploy("--no-worker", TWOCOIN_ADMIN_PASSWORD="")
    server.launch()
    wait_for(lambda: "Twocoin is at" in server.log)

    assert server.http.get("/healthz").status_code == 200  # At once: the line means ready.
    created, address = server.log.splitlines()
    password = re.fullmatch(r"Created the user admin\. .*: (\w{20})", created)[1]
    assert address.startswith(f"Twocoin is at {server.url}/admin/")
    form = {"username": "admin", "password": password}
    form["csrfmiddlewaretoken"] = server.http.get("/admin/login/").cookies["csrftoken"]
    assert server.http.post("/admin/login/", data=form).status_code == 302
    assert "URLconf" not in server.http.get("/nowhere").text
    for path in (server.data_dir, *server.data_dir.glob("[st]*")):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path

    server.stop()
    server.start()
    assert server.log.count("password") == 1


@pytest.mark.parametrize(
    ("send", "number", "status"),
    [
        (os.kill, signal.SIGTERM, 0),
        (os.killpg, signal.SIGINT, 0),
        (os.killpg, signal.SIGHUP, 0),
        (os.kill, signal.SIGKILL, -signal.SIGKILL),
    ],
    ids=["SIGTERM", "Ctrl-C", "closed terminal", "kill -9"],
)
def test_stopping_is_quiet_and_leaves_nothing_behind(deploy, send, number, status):
    hangup = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may run under nohup.
    server = deploy("--workers", "2").__enter__()
    signal.signal(signal.SIGHUP, hangup)
    server.close_survey(server.open_survey())
    children = server.list_children()
    assert len(children) >= 3

    send(server.process.pid, number)

    assert server.process.wait() == status
    if status:
        wait_for(lambda: not any(map(is_running, children)))
    assert not any(map(is_running, children))
    assert len(server.log.splitlines()) == 1, server.log
    assert sorted(path.name for path in server.folder.iterdir()) == ["data", "serve.log"]


def test_ctrl_c_during_the_start_is_quiet(deploy):
    server = deploy()
    server.launch()
    children = wait_for(server.list_children)

    os.killpg(server.process.pid, signal.SIGINT)

    assert server.process.wait() == 0
    assert not any(map(is_running, children))
    assert "Traceback" not in server.log


LOAD_WEB = "from twocoin.http.web_process import load_application; load_application()"


def test_a_web_process_loads_no_large_library_that_only_workers_need(deploy):
    script = f"{LOAD_WEB}; import sys; print(*sys.modules)"
    loaded = deploy().run("shell", "-v0", "-c", script).stdout.split()

    assert "surveys.ballot_box.casting" in loaded
    assert not {"scipy", "celery", "opendp", "pyxform", "lark", "openpyxl"} & set(loaded)


@pytest.mark.parametrize(
    "start",
    [
        LOAD_WEB,
        "import twocoin.celery; twocoin.celery.app.loader.import_default_modules()",
    ],
    ids=["web", "worker"],
)
def test_numpy_starts_no_threads_of_its_own(deploy, start):
    script = f"{start}; import psutil, scipy.linalg; print(psutil.Process().num_threads())"
    env = deploy().env | {"DJANGO_SETTINGS_MODULE": "twocoin.settings"}

    assert subprocess.check_output([sys.executable, "-c", script], env=env) == b"1\n"


def read_refusal(server, *arguments):
    ended = server.run(*arguments, check=False)
    assert (ended.returncode, ended.stdout) == (1, "")
    [line] = ended.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TWOCOIN_BASE_URL", "surveys.example.org"),
        ("TWOCOIN_BASE_URL", "https://example.org/surveys"),
        ("TWOCOIN_SUBMIT_LIMIT", "-1"),
        ("TWOCOIN_TRUSTED_PROXIES", "nginx"),
        ("TWOCOIN_DATA_DIR", "/dev/null/data"),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/twocoin"),
        ("DATABASE_URL", "postgresql://user:hunter2@127.0.0.1:port/twocoin"),
        ("DATABASE_URL", "sqlite://"),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1/first"),
        ("EMAIL_URL", "mail.example.org"),
    ],
)
def test_a_bad_setting_stops_the_start_with_one_line_that_names_it(deploy, name, value):
    server = deploy(**{name: value})

    line = read_refusal(server, "serve", "--port", str(server.port))

    assert name in line
    assert "hunter2" not in line


@pytest.mark.parametrize("command", ["serve", "token"])
def test_an_unreachable_database_is_one_line(deploy, command):
    server = deploy(DATABASE_URL=f"postgresql://user:hunter2@127.0.0.1:{free_port()}/twocoin")
    arguments = ["admin"] if command == "token" else ["--port", str(server.port), "--workers", "2"]

    line = read_refusal(server, command, *arguments)

    assert line.startswith("twocoin: DATABASE_URL: cannot use the database")
    assert "hunter2" not in line


def test_a_file_that_is_no_database_is_one_line(deploy):
    server = deploy()
    server.data_dir.mkdir()
    (server.data_dir / "twocoin.sqlite3").write_text("not a database " * 100)

    assert "file is not a database" in read_refusal(server, "serve", "--port", str(server.port))


@pytest.mark.parametrize("on_postgresql", [False, True])
def test_an_unmigrated_database_is_one_line(deploy, request, on_postgresql):
    server = deploy(**(request.getfixturevalue("production_settings") if on_postgresql else {}))

    assert "Run `twocoin serve` once first" in read_refusal(server, "token", "admin")


def test_a_port_in_use_is_one_line(deploy):
    server = deploy()
    with socket.create_server(("127.0.0.1", server.port)):
        line = read_refusal(server, "serve", "--port", str(server.port))

    assert f"port {server.port}: Address already in use" in line


def test_a_second_serve_cannot_share_the_port_of_one_that_is_starting_or_running(deploy):
    first, second = deploy("--no-worker"), deploy()
    first.launch()
    wait_for(first.list_children)

    assert "already in use" in read_refusal(second, "serve", "--port", str(first.port))
    first.wait_until_up()
    assert "already in use" in read_refusal(second, "serve", "--port", str(first.port))


def test_a_worker_of_its_own_needs_redis(deploy):
    ended = subprocess.run([*CELERY, "worker"], env=deploy().env, capture_output=True, timeout=120)

    assert ended.returncode == 1
    assert b"REDIS_URL must be set" in ended.stderr


def test_the_deployment_checks_pass_with_an_https_address(deploy):
    arguments = ["check", "--deploy", "--fail-level", "WARNING"]

    assert "no issues" in deploy(TWOCOIN_BASE_URL="https://example.org").run(*arguments).stdout
    assert "security.W010" in deploy().run(*arguments, check=False).stderr


def test_the_start_warns_of_settings_that_break_a_promise(deploy, production_settings):
    server = deploy("--no-worker", **{**production_settings, "TWOCOIN_SECRET_KEY": "short"})
    name = server.env["DATABASE_URL"].rpartition("/")[2]
    server.query(f"ALTER DATABASE {name} SET synchronous_commit = off")
    superuser = as_superuser(server.env["DATABASE_URL"])
    run_sql(superuser, f"ALTER DATABASE {name} SET log_min_duration_statement = '1h'")

    server.start()

    for cause in ("TWOCOIN_SECRET_KEY has fewer", "synchronous_commit off", "logs the values"):
        assert cause in server.log
