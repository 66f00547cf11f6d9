import secrets

from surveys.casting import cast_ballot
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
