"""Every route of the admin and the API, against every kind of caller."""

import re

import pytest
from django.contrib.admindocs.views import simplify_regex
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver

from analytics.holdouts.findings import Finding
from analytics.rehearsals.requests import request_rehearsal
from analytics.rehearsals.scenario import Scenario
from surveys.accounts.credentials import create_token
from surveys.accounts.sharing import share_survey
from surveys.models import Experiment
from tests.helpers import PASSWORD
from tests.team.furnished import make_finished_survey
from tests.team.routes import (
    ADMINISTRATOR,
    ANYONE,
    COLLEAGUE,
    EDITOR,
    NOBODY,
    OWNER,
    ROUTES,
    VIEWER,
)

# These have no login, and tests of their own.
FOR_THE_PUBLIC = ("s/", "r/", "healthz", "metrics")
SURVEY_ROLES = {VIEWER, EDITOR, OWNER}
MAY = {
    "anonymous": set(),
    "outsider": {COLLEAGUE},
    "administrator": {COLLEAGUE, ADMINISTRATOR},
    "viewer": {COLLEAGUE, VIEWER},
    "editor": {COLLEAGUE, VIEWER, EDITOR},
    "owner": {COLLEAGUE, *SURVEY_ROLES},
    "read-only token": {COLLEAGUE, ADMINISTRATOR, *SURVEY_ROLES},
}
WRONG_METHOD = {
    ("GET", "admin/logout/"),
    ("GET", "admin/tokens/<prefix>/revoke/"),
    ("POST", "admin/jsi18n/"),
    ("POST", "admin/password_change/done/"),
}
FORM = {"finding": Finding("copied", {"team": "Web"}).key}
WRITES = re.compile(r"\s*(INSERT|UPDATE|DELETE)")


def list_routes(patterns, prefix=""):
    for entry in patterns:
        route = prefix + simplify_regex(str(entry.pattern))[1:]
        if hasattr(entry, "url_patterns"):
            yield from list_routes(entry.url_patterns, route)
        elif route and not route.startswith(FOR_THE_PUBLIC):
            view = getattr(entry.callback, "cls", None)
            methods = set(view().allowed_methods) - {"OPTIONS"} if view else {"GET", "POST"}
            yield re.sub(r"<\w+:", "<", route).replace("<object_id>", "<pk>"), methods


def test_every_route_and_method_has_a_row():
    assert dict(list_routes(get_resolver().url_patterns)) == {
        route: set(rule) for route, rule in ROUTES.items()
    }


def expect(caller, route, method, least):
    api = route.startswith("api/")
    let_in = {405 if (method, route) in WRONG_METHOD else "allowed"}
    if route == "admin/logout/" and caller in ("anonymous", "read-only token"):
        return {"allowed"}  # It only leads back to the admin's first page.
    if least == ANYONE:
        return let_in
    if caller == "anonymous" or (caller == "read-only token" and not api):
        return {401 if api else "login"}
    if least == NOBODY:
        return {403, 404, 405}
    if caller == "read-only token" and method != "GET":
        return {403}
    if least in MAY[caller]:
        return let_in
    return {404 if least in SURVEY_ROLES and VIEWER not in MAY[caller] else 403}


def judge(response, queries):
    """A request that is let in may still be faulty, or come at the wrong time."""
    if "/admin/login/" in response.get("Location", ""):
        verdict = "login"
    elif response.status_code in (401, 403, 404, 405) or response.status_code >= 500:
        verdict = response.status_code
    else:
        return "allowed"
    return "refused, yet wrote" if any(WRITES.match(q["sql"]) for q in queries) else verdict


# PostgreSQL repeats only the owner and the administrator, who between them get into every route.
@pytest.mark.parametrize(
    "caller",
    [
        pytest.param(
            caller, marks=() if caller in ("owner", "administrator") else pytest.mark.any_database
        )
        for caller in MAY
    ],
)
@pytest.mark.slow
def test_each_caller_gets_as_far_as_the_table_says(caller, make_survey, owner, monkeypatch):
    for files in ("sqlite_files", "postgresql_files"):  # Neither can run within a transaction.
        monkeypatch.setattr(f"surveys.ballot_box.scrubbing.{files}.scrub_tables", lambda *_: None)
    survey, analysis, check = make_finished_survey(make_survey)
    numbers = {"checks": check.pk, "rehearsal": request_rehearsal(survey, Scenario(30)).pk}
    numbers["all-surveys"] = survey.pk
    numbers["report-links"] = survey.report_links.create().pk
    users = {"owner": owner, "read-only token": owner}
    for name in ("outsider", "administrator", "viewer", "editor", "teammate"):
        users[name] = User.objects.create_user(name, password=PASSWORD, is_staff=True)
    # Under the survey's slug, so that one value fills every route.
    experiment, arms = Experiment.objects.create(slug=survey.slug), [make_survey(), make_survey()]
    for letter, arm in zip("AB", arms, strict=True):
        experiment.arms.create(survey=arm, letter=letter)
    for name, role in (("viewer", VIEWER), ("editor", EDITOR), ("teammate", VIEWER)):
        for shared in (survey, *arms):
            share_survey(shared, owner, name, role)
    user, token = users.get(caller), ""
    if user:
        User.objects.filter(pk=user.pk).update(is_superuser=ADMINISTRATOR in MAY[caller])
        token = create_token(user, "test", read_only=caller == "read-only token")
    values = {
        **{"slug": survey.slug, "pk": survey.pk, "username": "teammate", "kind": "breakdown"},
        **{"total": 1, "prefix": token[:8] or "none", "app_label": "surveys", "url": "auth/user/"},
        **{"key": "tabs", "by": "team", "place": 0},
        "tag": "sw",
        "table": 1,
        "content_type_id": ContentType.objects.get_for_model(survey).pk,
    }

    client = Client(raise_request_exception=False)

    def call(route, method):
        values["number"] = numbers.get(route.partition("/<number>")[0].split("/")[-1], analysis.pk)
        path = "/" + re.sub(r"<(\w+)>", lambda name: str(values[name[1]]), route)
        client.cookies.clear()
        client.defaults.clear()
        if user and caller != "read-only token" and route.startswith("admin/"):
            client.force_login(user)
        elif user:
            client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {token}"
        with CaptureQueriesContext(connection) as queries:
            if route.startswith("api/"):
                response = client.generic(method, path, "{}", "application/json")
            else:
                response = client.get(path) if method == "GET" else client.post(path, FORM)
        return judge(response, queries)

    wrong = {}
    for route, rule in ROUTES.items():
        for method, least in rule.items():
            with transaction.atomic():
                if (verdict := call(route, method)) not in expect(caller, route, method, least):
                    wrong[f"{method} {route}"] = verdict
                transaction.set_rollback(True)
    assert wrong == {}
