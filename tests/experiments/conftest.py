import pytest
from django.contrib.auth.models import User

from analytics.experiments.building import WantedArm, create_experiment
from surveys.accounts.sharing import share_survey
from surveys.authoring.lifecycle import open_survey
from tests.helpers import QUESTIONS

DIRECT = [{**each, "kind": each.get("kind", "direct"), "required": False} for each in QUESTIONS]


@pytest.fixture
def make_arms(make_draft, owner):
    """Join drafts with these fields, by default coins and a direct question, and return them."""

    def make(*definitions, weights=(1, 1, 1, 1), opened=False):
        definitions = definitions or ({}, {"title": "Asked openly", "questions": DIRECT})
        surveys = [make_draft(**fields) for fields in definitions]
        create_experiment(owner, list(map(WantedArm, surveys, weights)))
        if opened:
            open_survey(surveys[0], owner)
        for survey in surveys:
            survey.refresh_from_db()
        return surveys

    return make


@pytest.fixture
def add_colleague(owner):
    def add(role, *surveys):
        colleague = User.objects.get_or_create(username=role, is_staff=True)[0]
        for survey in surveys:
            share_survey(survey, owner, role, role)
        return colleague

    return add


@pytest.fixture
def no_scrub(monkeypatch):
    """Lets a survey become final inside a test's transaction, where no file can be scrubbed."""
    for files in ("sqlite_files", "postgresql_files"):
        monkeypatch.setattr(f"surveys.ballot_box.scrubbing.{files}.scrub_tables", lambda *_: None)


def list_states(*surveys):
    for survey in surveys:
        survey.refresh_from_db()
    return [survey.state.value for survey in surveys]
