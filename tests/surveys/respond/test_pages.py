import base64
import gzip
import hashlib
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from django.db import OperationalError, connection
from django.urls import reverse
from django.utils import timezone

from surveys.authoring.editing import delete_survey, edit_survey
from surveys.authoring.lifecycle import close_survey, open_survey, pause_survey
from surveys.models.survey import LONG_FIELDS

ROOT = Path(__file__).parents[3]


def read(client, survey):
    return client.get(f"/s/{survey.slug}/").text


def test_a_page_costs_one_query_and_is_rendered_once(client, survey, django_assert_num_queries):
    first = read(client, survey)
    with django_assert_num_queries(1):
        response = client.get(f"/s/{survey.slug}/", headers={"Accept-Encoding": "br, gzip"})
    assert response.templates == []
    assert gzip.decompress(response.content).decode() == first


def test_a_cached_page_reads_no_long_column_and_still_follows_a_translation(
    client, make_survey, owner, django_assert_num_queries
):
    survey = make_survey(translations={"de": {"title": "Gewohnheiten"}})
    client.get(german := f"/s/{survey.slug}/?lang=de")
    with django_assert_num_queries(1) as run:
        client.get(german)
    assert not re.search("|".join([r"\*", *LONG_FIELDS]), run[0]["sql"])
    if connection.vendor == "sqlite":  # It reads through every column before those that it wants.
        columns = connection.cursor().execute(
            "SELECT name FROM pragma_table_info('surveys_survey')"
        )
        assert {name for (name,) in columns.fetchall()[-len(LONG_FIELDS) :]} == set(LONG_FIELDS)

    added = {"title": "Gewohnheiten", "questions": {"tabs": {"text": "Tabulatoren?"}}}
    edit_survey(survey, owner, {"translations": {"de": added}})
    assert "Tabulatoren?" in client.get(german).text


def test_a_client_that_refuses_gzip_gets_plain_text(client, survey):
    response = client.get(f"/s/{survey.slug}/", headers={"Accept-Encoding": "gzip;q=0"})
    assert survey.title in response.text


def test_the_page_follows_each_change_at_once(client, survey, owner):
    assert "<form" in read(client, survey)
    edit_survey(survey, owner, {"contact": "editor@example.org"})
    assert "editor@example.org" in read(client, survey)
    pause_survey(survey, owner)
    assert "It takes no responses for now" in read(client, survey)
    open_survey(survey, owner)
    assert "<form" in read(client, survey)
    close_survey(survey, owner)
    assert "It takes no more responses" in read(client, survey)
    slug = survey.slug
    delete_survey(survey, survey.owner)
    assert client.get(f"/s/{slug}/").status_code == 404


def test_the_page_follows_the_clock(client, make_survey, monkeypatch):
    opens = datetime(2100, 7, 1, 7, tzinfo=UTC)
    survey = make_survey(
        opens_at=opens, closes_at=opens + timedelta(days=1), time_zone="Europe/Berlin"
    )
    assert "It opens on July 1, 2100, 09:00 (Europe/Berlin)" in read(client, survey)
    assert "tabs over spaces" not in read(client, survey)
    monkeypatch.setattr(timezone, "now", lambda: opens)
    assert "tabs over spaces" in read(client, survey)
    monkeypatch.setattr(timezone, "now", lambda: survey.closes_at)
    assert "It takes no more responses" in read(client, survey)


@pytest.mark.parametrize(
    ("design", "ratio", "sure", "each", "total"),
    [
        ("two-coin", 3, 25, "1.10", "2.20"),
        ("die", 5, 36, "1.61", "3.22"),
        ("three-coin", 7, 44, "1.95", "3.90"),
    ],
)
def test_the_page_states_its_designs_cover(client, make_survey, design, ratio, sure, each, total):
    page = read(client, make_survey(design=design))
    for words in (f"{ratio} to 1", f"at most {sure}% sure", f"is {each} for", f"{total} in all"):
        assert words in page


def test_an_example_says_that_it_is_one(client, survey):
    assert "Example survey" not in read(client, survey)
    survey.example = True
    survey.save()
    assert "Example survey" in read(client, survey)


@pytest.mark.parametrize(
    ("route", "allowed"),
    [
        ("", {"script-src", "connect-src"}),
        ("check/", {"script-src"}),
        ("own-coins/", {"form-action"}),
    ],
)
def test_each_page_allows_only_what_it_needs(client, survey, route, allowed):
    response = client.get(f"/s/{survey.slug}/{route}")
    policy = dict(part.split(" ", 1) for part in response["Content-Security-Policy"].split("; "))
    closed = ["default-src", "base-uri", "form-action", "frame-ancestors"]
    opened = dict.fromkeys(["style-src", "img-src", *allowed], "'self'")
    assert policy == dict.fromkeys(closed, "'none'") | opened
    caching = "private, no-cache" if route == "own-coins/" else "no-store"
    assert (response["Referrer-Policy"], response["Cache-Control"]) == ("no-referrer", caching)
    assert not response.cookies


def test_every_script_and_its_imports_carry_the_hash_of_what_is_served(client, survey):
    scripts = dict(re.findall(r'<script[^>]* src="(.*?)" integrity="(.*?)"', read(client, survey)))
    assert len(scripts) == read(client, survey).count("<script") > 0
    named = []
    for url, integrity in scripts.items():
        response = client.get(url)
        digest = base64.b64encode(hashlib.sha384(response.content).digest()).decode()
        assert integrity == f"sha384-{digest}"
        assert "immutable" in response["Cache-Control"]
        assert set(re.findall(r'from "\./(.*?)"', response.text)) <= set(named)
        named.append(url.rpartition("/")[2])
    assert client.get("/s/_/0123456789/randomizer.js").status_code == 404


def run_manuals_command(address, folder=ROOT):
    program = re.search(
        r"<<'END'\n(.*?)\nEND", (ROOT / "docs/reference/survey-page.md").read_text(), re.S
    )[1]
    command = [sys.executable, "-c", program, address]
    return subprocess.check_output(command, cwd=folder, text=True).splitlines()


def test_the_manuals_command_tells_a_release_from_an_altered_copy(live_server, survey, tmp_path):
    altered = tmp_path / "static" / "respond"
    altered.mkdir(parents=True)
    for script in (ROOT / "static" / "respond").glob("*.js"):
        (altered / script.name).write_bytes(script.read_bytes().replace(b"YES = 1", b"YES = 0"))
    address = f"{live_server.url}/s/{survey.slug}/"

    assert {line.split()[0] for line in run_manuals_command(address)} == {"same"}
    [differing] = [line for line in run_manuals_command(address, tmp_path) if "DIFFERS" in line]
    assert "randomizer.js" in differing


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [(r"<script[^>]*randomizer.*", ""), (r"\w+/randomizer", "elsewhere/randomizer")],
)
def test_the_manuals_command_notices_a_randomizer_that_loads_without_its_hash(
    client, survey, tmp_path, pattern, replacement
):
    page = tmp_path / "page.html"
    page.write_text(re.sub(pattern, replacement, read(client, survey)), "utf-8")

    assert "UNHASHED randomizer.js" in run_manuals_command(page.as_uri())


@pytest.mark.parametrize("route", ["", "check/", "own-coins/", "completion", "submit"])
def test_a_wrong_method_names_its_cause(client, survey, route):
    response = client.put(f"/s/{survey.slug}/{route}")
    assert (response.status_code, response.json()["error"]) == (405, "method_not_allowed")
    assert response["Allow"] in response.json()["detail"]


@pytest.mark.parametrize(
    "typed", ["/s/team", "/s/TEAM/", "/S/TEAM", "/s/team/.", "/s/team/!”", "/s/team?PID=7"]
)
def test_a_link_as_people_type_it_leads_to_the_survey(client, make_survey, typed):
    make_survey(slug="team")
    assert client.get(typed, follow=True).redirect_chain == [("/s/team/", 302)]


@pytest.mark.parametrize(
    ("escaped", "meant"),
    [
        ("/s/team/%23abcd-efgh", "/s/team/#abcd-efgh"),
        ("/s/team%2523abcd?utm_source=mail", "/s/team/#abcd"),
        ("/s/team/%2523code%253DAb%2526x%253D1", "/s/team/#code=Ab&x=1"),
        ("/s/team/%23a%0D%0Ab", "/s/team/#a%0D%0Ab"),
    ],
)
def test_an_escaped_hash_is_restored_and_never_logged(client, db, caplog, escaped, meant):
    caplog.set_level("DEBUG")
    assert client.get(escaped).url == meant
    assert "abcd" not in caplog.text


@pytest.mark.parametrize("filler", ["-", "/", "%2525", "-."])
def test_a_long_wrong_link_is_a_plain_404(client, db, filler):
    """Long enough that trying every split of it would take hours."""
    assert client.get(f"/s/{filler * 500_000}_").status_code == 404


@pytest.mark.parametrize("path", ["/s/draft/", "/s/nothing/", "/s/", "/s/a/b/c", "/s/%00é/"])
def test_a_wrong_link_gets_a_page_in_the_readers_language(client, make_draft, path):
    make_draft(slug="draft")
    response = client.get(path, headers={"Accept-Language": "de-AT,de;q=0.9"})
    assert response.status_code == 404
    assert "keine Umfrage" in response.text
    assert "no survey" in client.get(path, headers={"Accept-Language": "ja"}).text


@pytest.mark.parametrize(("error", "status"), [(OperationalError, 503), (RuntimeError, 500)])
def test_a_failure_gets_a_page_in_the_surveys_language(
    client, make_survey, monkeypatch, error, status
):
    survey = make_survey(language="fr")
    read(client, survey)

    def fail(slug):
        raise error

    monkeypatch.setattr("surveys.respond.lookup.find_cached_survey", fail)
    monkeypatch.setattr("django.db.connection.close", lambda: None)
    response = client.get(f"/s/{survey.slug}/")
    assert response.status_code == status
    assert "Le serveur n’est pas disponible" in response.text


def test_only_the_team_previews_and_a_preview_can_reach_nothing(owner_client, make_draft, outsider):
    url = reverse("survey:preview", args=[make_draft(questions=[]).pk])
    for page in ("survey", "own_coins", "check"):
        policy = owner_client.get(url, {"page": page})["Content-Security-Policy"]
        assert "form-action 'none'" in policy
        assert "connect-src" not in policy
    assert owner_client.get(url, {"page": "other"}).status_code == 404
    owner_client.force_login(outsider)
    assert owner_client.get(url).status_code == 404
