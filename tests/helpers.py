import secrets

from rest_framework.test import APIClient

from analytics.updating import update_survey
from surveys.api_tokens import create_token
from surveys.casting import cast_ballot
from surveys.lifecycle import close_survey
from surveys.submissions import Submission

PASSWORD = "correct horse battery"
QUESTIONS = [
    {"key": "tabs", "text": "Do you prefer tabs over spaces?"},
    {"key": "copied", "text": "Have you copied code that you did not read?", "required": False},
    {"key": "team", "text": "Your team", "kind": "background", "choices": ["Web", "Data", "Ops"]},
]


def payload(answers, **fields):
    return {"id": secrets.token_hex(16), "answers": answers, **fields}


def cast(survey, answers, times=1, **fields):
    for _ in range(times):
        cast_ballot(survey.slug, Submission.from_fields(payload(answers, **fields)))


def finish(survey):
    """Close, and do the worker's part. The scrub needs `django_db(transaction=True)`."""
    close_survey(survey, survey.owner)
    update_survey(survey)
    survey.refresh_from_db()
    assert survey.final


def api_for(user, read_only=False):
    return APIClient(headers={"Authorization": f"Bearer {create_token(user, 'test', read_only)}"})
