"""Each folder here was stored by a release, and is never changed."""

import gzip
import json
import sqlite3
import subprocess
from contextlib import ExitStack, closing
from unittest.mock import patch

import pytest

from tests.instance import Instance
from tests.mail import MailServer
from tests.releases.storing import FOLDER, SETTINGS
from tests.servers import Postgres, create_database, run_sql, wait_for

pytestmark = [pytest.mark.own_stack, pytest.mark.slow]
RELEASES = sorted(path.parent.name for path in FOLDER.glob("*/sqlite.gz"))
# These are Twocoin's own sentences, which were never stored and may change.
WORDING = {"untranslated_interface", "notice", "caveat"}


def keep_known(new, old):
    """Later releases may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        kept = {key: keep_known(new[key], old[key]) for key in old if key in new}
        return kept | {key: old[key] for key in kept.keys() & WORDING}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(keep_known, new, old))
    if isinstance(old, str) and isinstance(new, str) and "“" in old and new.startswith(old):
        return old  # An analysis's title may say more.
    return old if isinstance(old, float) and new == pytest.approx(old) else new


def move_to_postgresql(instance, postgres):
    """As the manual says: upgrade, stop, import. Each mistake on the way is refused."""
    path, url = instance.data_dir / "twocoin.sqlite3", create_database(postgres.url)

    def run_import(**settings):
        with patch.dict(instance.env, DATABASE_URL=url, **settings):
            return instance.run("import_sqlite", path, check=False)

    assert "not from this version" in run_import().stderr
    instance.start("--no-worker")
    assert "Stop Twocoin first" in run_import().stderr
    instance.stop()
    assert "another secret key" in run_import(TWOCOIN_SECRET_KEY="other " * 10).stderr
    imported = run_import()
    assert imported.returncode == 0, imported.stderr
    assert "in use. Name an empty one" in run_import().stderr

    with closing(sqlite3.connect(path)) as source:
        for (table,) in run_sql(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
            count = f"SELECT count(*) FROM {table}"
            assert run_sql(url, count) == source.execute(count).fetchall(), table
    path.unlink()
    instance.env["DATABASE_URL"] = url


@pytest.fixture
def mail_server():
    with MailServer() as server:
        yield server


@pytest.fixture
def opened(release, database, moved, mail_server, tmp_path):
    stored = gzip.decompress((FOLDER / release / f"{database}.gz").read_bytes())
    record = json.loads(gzip.decompress((FOLDER / release / f"{database}.json.gz").read_bytes()))
    instance = Instance(tmp_path, **SETTINGS, EMAIL_URL=mail_server.url)
    with ExitStack() as running:
        if database == "sqlite":
            instance.data_dir.mkdir()
            (instance.data_dir / "twocoin.sqlite3").write_bytes(stored)
            if moved:
                move_to_postgresql(instance, running.enter_context(Postgres()))
        else:
            postgres = running.enter_context(Postgres())
            instance.env["DATABASE_URL"] = url = create_database(postgres.url)
            psql = [postgres.initdb.with_name("psql"), "--set", "ON_ERROR_STOP=1", url]
            subprocess.run(psql, input=stored, stdout=subprocess.DEVNULL, check=True)
        running.push(instance)
        instance.start()
        instance.api.headers["Authorization"] = record["held"]["authorization"]
        yield instance, record["replies"], record["held"]


@pytest.mark.parametrize(
    ("release", "database", "moved"),
    [
        *((release, name, False) for release in RELEASES for name in ("sqlite", "postgresql")),
        (RELEASES[0], "sqlite", True),
    ],
)
def test_what_a_release_stored_opens_whole_and_carries_on(opened, mail_server):
    instance, replies, held = opened
    api = instance.api
    wait_for(lambda: instance.http.get("/healthz/worker").is_success)

    for path, said in replies.items():
        assert keep_known(api.get(instance.url + path).json(), said) == said, path

    # A summary reads a stored result back into its classes, which is strict about its shape.
    for path in (path for path in replies if path.endswith("/analyses/")):
        for analysis in replies[path]["results"]:
            api.get(f"{instance.url}{path}{analysis['id']}/chart.svg").raise_for_status()

    instance.http.get("/admin/login/")
    login = {"username": "colleague", "password": held["password"]}
    token = {"X-CSRFToken": instance.http.cookies["csrftoken"]}
    assert instance.http.post("/admin/login/", data=login, headers=token).is_redirect

    # Receipts, invitations, addresses, waiting ballots and the tally of the open survey.
    assert instance.http.post("/s/staff/submit", json=held["sent"]).status_code == 200
    codes = {held["sent"]["invitation"]: 403, held["unused_code"]: 201}
    for code, status in (codes | {held["mailed_link"].partition("#")[2]: 201}).items():
        assert instance.submit("staff", {"tabs": 0}, invitation=code).status_code == status
    api.post("surveys/staff/invitations/remind/", json={}).raise_for_status()
    assert wait_for(lambda: mail_server.list_links(held["mailed_to"])) == [held["mailed_link"]]
    tabs = instance.close_survey("staff")["questions"][0]
    assert (tabs["n"], tabs["yes"]) == (13, 4)

    # What makes an imported file count once.
    for typed in held.get("typed_files", ()):
        upload = {"file": ("typed.csv", typed)}
        api.post("surveys/fieldwork/responses/", files=upload).raise_for_status()
        assert instance.results("fieldwork")["received"] == 20

    # The half that is still held out, and the whole tally behind it.
    finding = {"question": "tabs", "other_question": "copied"}
    check = api.post("surveys/study/checks/", json=finding).raise_for_status().json()["id"]
    wait_for(lambda: api.get(f"surveys/study/checks/{check}/").json()["state"] != "pending")
    assert api.get(f"surveys/study/checks/{check}/").json()["state"] == "done"
    api.post("surveys/study/holdout/end/").raise_for_status()
    assert len(api.get("surveys/study/rows.csv").text.splitlines()) == 1 + 240
