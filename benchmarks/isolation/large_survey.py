"""Put another owner and their large open survey straight into an instance's database.

It runs in `twocoin shell`, since so many requests would take minutes.
"""

import secrets
from itertools import chain

import numpy as np
from django.contrib.auth.models import User
from django.db import connection, transaction

from surveys.accounts.credentials import create_token
from surveys.authoring.editing import create_survey
from surveys.authoring.lifecycle import open_survey
from surveys.ballot_box.patterns import Patterns
from surveys.models import Ballot
from surveys.models.tally import Tally
from tests.helpers import PASSWORD

PRIVATE, BACKGROUND, CHOICES = 37, 3, 8


def add_large_survey(responses):
    """Print its slug and its owner's token. Nearly all its responses differ: the worst case."""
    owner = User.objects.create_user("other", password=PASSWORD, is_staff=True)
    labels = [f"Choice {number}" for number in range(CHOICES)]
    questions = [{"key": f"q{number}", "text": "Have you?"} for number in range(PRIVATE)]
    questions += [
        {"key": f"b{number}", "text": "Which?", "kind": "background", "choices": labels}
        for number in range(BACKGROUND)
    ]
    survey = create_survey(owner, {"title": "Large", "questions": questions})
    open_survey(survey, owner)

    options = [2] * PRIVATE + [CHOICES] * BACKGROUND
    answers = np.random.default_rng(0).integers(
        options, size=(responses, len(options)), dtype=np.uint8
    )
    waiting, counted = np.split(answers, [responses // 200])  # Too few for a count to be due.
    patterns = Patterns.from_rows(counted, np.ones(len(counted), np.int64)).to_bytes()
    with transaction.atomic():
        Tally.objects.filter(survey=survey).update(counted=len(counted), patterns=patterns)
        Ballot.objects.bulk_create(
            Ballot(id=secrets.randbits(63), survey=survey, answers=row.tobytes()) for row in waiting
        )
        _add_receipts(survey, responses)
    print(survey.slug, create_token(owner, "Benchmark", read_only=False))


def _add_receipts(survey, count):
    """In a random order, as they would arrive."""
    with connection.cursor() as cursor:
        for done in range(0, count, 400):
            rows = [(survey.pk, secrets.token_hex(16)) for _ in range(min(400, count - done))]
            places = ", ".join(["(%s, %s)"] * len(rows))
            cursor.execute(
                f"INSERT INTO surveys_receipt (survey_id, id) VALUES {places}", list(chain(*rows))
            )
