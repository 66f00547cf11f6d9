"""Final surveys with known answers, and ways to read what they export."""

import csv
import io
import random

from tests.helpers import cast, finish

LABELS = ['Say "hi", then go', "NA", "=A1", "'=A1", "Ελλάδα", "نعم، لا", "007", "1-5", "a;b #c\\"]
SPELLED = ['Say "hi", then go', "NA", "''=A1", "'=A1", *LABELS[4:]]
AWKWARD = [
    {"key": "rare", "text": '=1+1, or "Πόσο" συχνά;'},
    {"key": "if", "text": "هل غششت؟", "required": False},
    {"key": "team", "text": "@team", "kind": "background", "choices": LABELS},
]


def answer_awkwardly(survey):
    """Twenty people for each label, and twenty with none. `rare` has an estimate of -0.03."""
    chance = random.Random(1)
    for person in range(200):
        team = [*range(len(LABELS)), None][person % 10]
        cast(survey, {"rare": int(person < 47), "if": chance.choice([0, 1, 1, None]), "team": team})
    finish(survey)
    return survey


def download(api, survey, name):
    response = api.get(f"/api/v1/surveys/{survey.slug}/{name}")
    assert response.status_code == 200, response.content
    return response.getvalue()


def read_csv(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))
