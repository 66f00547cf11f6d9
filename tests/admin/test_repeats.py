"""Every admin form, sent twice as a double click or a reload sends it."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.middleware.csrf import get_token
from django.test import Client, RequestFactory
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from analytics.reports.internal.whole import name_version
from surveys.accounts.credentials import create_token
from surveys.admin import posting
from surveys.admin.editor import side_pages
from surveys.authoring.lifecycle import pause_survey
from surveys.models import SentForm, Survey
from tests.helpers import PASSWORD
from tests.team.furnished import make_finished_survey
from tests.team.routes import ROUTES

SURVEY = "surveys/survey/<pk>/"
ADDRESSES = "\n".join(f"person{number}@example.org" for number in range(5))
EDITOR_FORM = {
    **{"title": "New", "slug": "new", "design": "die", "min_group": 5, "results": "live"},
    **{"release": "rows", "access": "link", "language": "en", "time_zone": "UTC"},
}
# Forms that must change something the first time, each with the survey that it needs.
ACTIONS = {
    "tokens/": ("open", {"name": "R"}),
    "tokens/<prefix>/revoke/": ("open", {}),
    "colleagues/": ("open", {"username": "new", "your_password": PASSWORD}),
    "colleagues/<username>/": ("open", {"reset": "", "your_password": PASSWORD}),
    "surveys/survey/add/": ("open", EDITOR_FORM),
    "surveys/survey/import/": ("open", {"text": "Have you lied?", "save": ""}),
    f"{SURVEY}change/": ("draft", EDITOR_FORM),
    f"{SURVEY}import/": ("draft", {"text": "Have you lied?", "save": ""}),
    f"{SURVEY}analyses/new/<kind>/": ("draft", {"question": "tabs"}),
    f"{SURVEY}open/": ("draft", {}),
    f"{SURVEY}delete/": ("draft", {"post": "yes"}),
    f"{SURVEY}copy/": ("open", {}),
    f"{SURVEY}pause/": ("open", {}),
    f"{SURVEY}resume/": ("paused", {}),
    f"{SURVEY}close/": ("open", {}),
    f"{SURVEY}team/": ("open", {"username": "outsider", "role": "viewer"}),
    f"{SURVEY}invitations/": ("open", {"count": 5, "format": "csv"}),
    f"{SURVEY}invitations/mail/": ("open", {"addresses": ADDRESSES, "subject": "Please answer"}),
    f"{SURVEY}analyses/<number>/delete/": ("final", {}),
    f"{SURVEY}analyses/holdout/end/": ("final", {}),
    f"{SURVEY}groups/": ("final", {"text": "We will act.", "version": name_version("")}),
    f"{SURVEY}share/end/": ("final", {"link": "all"}),
    f"{SURVEY}publish/": ("final", {"table_epsilon": 1, "confirm": ""}),
    f"{SURVEY}publish/withdraw/": ("final", {}),
}
BOOKKEEPING = re.compile("surveys_sentform|django_session")


def from_a_page(fields=()):
    return {**dict(fields), "csrfmiddlewaretoken": get_token(RequestFactory().get("/"))}


def send(client, path, form):
    """The reply, and whether anything was changed."""
    with CaptureQueriesContext(connection) as queries:
        response = client.post(path, form)
    statements = [query["sql"] for query in queries if not BOOKKEEPING.search(query["sql"])]
    return response, any(re.match("INSERT|UPDATE|DELETE", sql) for sql in statements)


@pytest.mark.slow
def test_every_admin_form_acts_once(
    make_survey, make_draft, owner, outsider, settings, client, monkeypatch
):
    for files in ("sqlite_files", "postgresql_files"):  # Neither can run within a transaction.
        monkeypatch.setattr(f"surveys.ballot_box.scrubbing.{files}.scrub_tables", lambda *_: None)
    settings.MAIL_ENABLED = True
    User.objects.filter(pk=owner.pk).update(is_superuser=True)
    final, analysis, _ = make_finished_survey(make_survey)
    final.report_links.create()
    surveys = {"draft": make_draft(), "open": make_survey(access="invitation"), "final": final}
    pause_survey(paused := make_survey(), owner)
    surveys["paused"] = paused
    values = {
        "username": "outsider",
        "number": analysis.pk,
        "kind": "share",
        "app_label": "surveys",
    }
    values["prefix"] = create_token(owner, "R", False)[:8]

    acted = set()
    for route in (name.removeprefix("admin/") for name in ROUTES if name.startswith("admin/")):
        state, fields = ACTIONS.get(route, ("final", {}))
        values["pk"] = surveys[state].pk
        path = "/admin/" + re.sub(r"<(\w+)>", lambda name: str(values.get(name[1], 1)), route)
        with transaction.atomic():
            client.force_login(owner)
            first, changed = send(client, path, form := from_a_page(fields))
            second, changed_again = send(client, path, form)
            assert not changed_again, route
            if changed and route in ACTIONS:
                acted.add(route)
                assert second["Location"] == first.get("Location", path), route
                assert client.get(second["Location"], follow=True).status_code == 200, route
            transaction.set_rollback(True)
        client.cookies.clear()
    assert acted == set(ACTIONS)


def test_a_repeat_says_so_and_no_secret_is_kept_for_it(owner_client):
    form = from_a_page({"name": "R"})
    token = owner_client.post("/admin/tokens/", form).context["new_token"]
    again = owner_client.post("/admin/tokens/", form, follow=True).text
    assert posting.REPEATED in again
    assert token not in again
    (kept,) = SentForm.objects.values()
    assert kept.keys() == {"fingerprint", "at", "next_page"}
    assert kept["next_page"] == "/admin/tokens/"


def test_the_same_fields_from_a_fresh_page_act_again(owner_client, survey):
    for _ in range(2):
        owner_client.post(f"/admin/surveys/survey/{survey.pk}/copy/", from_a_page())
    assert Survey.objects.count() == 3


def test_a_preview_can_be_reloaded(owner_client):
    form = from_a_page({"text": "Have you lied?"})
    for _ in range(2):
        assert "Save 1 question" in owner_client.post("/admin/surveys/survey/import/", form).text
    assert not SentForm.objects.exists()


def test_a_form_that_met_a_fault_can_be_sent_again(owner_client, survey, monkeypatch):
    path, form = f"/admin/surveys/survey/{survey.pk}/copy/", from_a_page()
    with monkeypatch.context() as broken, pytest.raises(ZeroDivisionError):  # noqa: PT012
        broken.setattr(side_pages, "copy_survey", lambda *_: 1 / 0)
        owner_client.post(path, form)
    owner_client.post(path, form)
    assert Survey.objects.count() == 2


def test_old_forms_are_forgotten(owner_client, survey):
    path = f"/admin/surveys/survey/{survey.pk}/copy/"
    owner_client.post(path, from_a_page())
    SentForm.objects.update(at=timezone.now() - timedelta(days=15))
    owner_client.post(path, from_a_page())
    assert SentForm.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_repeat_that_overtakes_the_first_waits_for_it(owner, survey, monkeypatch):
    waiting, copy_survey = threading.Event(), side_pages.copy_survey

    def copy_once_the_repeat_waits(*args):
        assert waiting.wait(30)
        return copy_survey(*args)

    monkeypatch.setattr(side_pages, "copy_survey", copy_once_the_repeat_waits)
    monkeypatch.setattr(posting, "sleep", lambda _: waiting.set() or threading.Event().wait(0.01))
    monkeypatch.setattr(posting, "WAIT_SECONDS", 30)
    form, clients = from_a_page(), [Client(), Client()]
    for client in clients:
        client.force_login(owner)

    def post(client):
        try:
            return client.post(f"/admin/surveys/survey/{survey.pk}/copy/", form)["Location"]
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        pages = set(pool.map(post, clients))
    copy = Survey.objects.exclude(pk=survey.pk).get()
    assert pages == {f"/admin/surveys/survey/{copy.pk}/change/"}
