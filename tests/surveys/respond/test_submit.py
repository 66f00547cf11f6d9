import json
from datetime import timedelta

import pytest
from django.utils import timezone

from surveys.authoring.lifecycle import close_survey, pause_survey
from surveys.ballot_box.casting import digest_token
from surveys.models import Ballot, Invitation, Receipt, Survey
from tests.helpers import payload

ID = "9f2c4e7a1b3d5f60718293a4b5c6d7e8"


def post(client, survey, body):
    data = body if isinstance(body, bytes) else json.dumps(body)
    return client.post(f"/s/{survey.slug}/submit", data, content_type="application/json")


def stored_answers():
    return [bytes(answers) for answers in Ballot.objects.values_list("answers", flat=True)]


def test_a_response_is_stored_as_one_byte_a_question(client, survey):
    response = post(client, survey, payload({"team": 2, "tabs": 1, "copied": None}))

    assert response.status_code == 201
    assert stored_answers() == [bytes([1, 255, 2])]
    assert not response.cookies


def test_a_repeated_id_is_acknowledged_and_the_first_answers_stand(client, survey):
    post(client, survey, {"id": ID, "answers": {"tabs": 1}})

    assert post(client, survey, {"id": ID.upper(), "answers": {"tabs": 0}}).status_code == 200
    assert post(client, survey, {"id": ID, "answers": "anything"}).status_code == 200
    assert stored_answers() == [bytes([1, 255, 255])]


def test_a_retry_is_acknowledged_during_a_pause(client, survey, owner):
    body = payload({"tabs": 1})
    post(client, survey, body)
    pause_survey(survey, owner)

    assert post(client, survey, body).status_code == 200


def test_one_id_counts_in_each_of_two_surveys(client, make_survey):
    body = payload({"tabs": 1})

    assert [post(client, make_survey(), body).status_code for _ in range(2)] == [201, 201]


def answering(value):
    return b'{"id": "%s", "answers": {"tabs": %s}}' % (ID.encode(), value)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        *[
            (answering(value), "'tabs' must be a whole number, 0 or 1")
            for value in [b"true", b'"1"', b"1.5", b"1.0", b"NaN", b"2", b"-1", b"[1]", b"1e999"]
        ],
        (answering(b"null"), "'tabs' needs an answer"),
        (answering(b"9" * 5000), "not valid JSON"),
        (b"[" * 16_000, "nested too deeply"),
        (answering(b'"\xff"'), "UTF-8"),
        (b"", "not valid JSON"),
        ([], "JSON object"),
        ({"answers": {"tabs": 1}}, "32 hexadecimal digits"),
        ({"id": ID + "\n", "answers": {"tabs": 1}}, "32 hexadecimal digits"),
        ({"id": ID}, '"answers" must be an object'),
        (
            {"id": ID, "answers": {"tabs": 1, "team": 3}},
            "'team' must be a whole number, from 0 to 2",
        ),
        ({"id": ID, "answers": {"tabs": 1, "tbas": 1}}, "No question has the key 'tbas'"),
        ({"id": ID, "answers": {"tabs": 1, "\ud800": 1}}, "No question has the key"),
        ({"id": ID, "answers": {"tabs": 1}, "email": "x"}, "Unknown field 'email'"),
        ({"id": ID, "answers": {"tabs": 1}, "invitation": 5}, '"invitation" must be a string'),
    ],
    ids=lambda value: repr(value)[-40:],
)
def test_a_bad_submission_names_its_cause_and_stores_nothing(client, survey, body, cause):
    response = post(client, survey, body)

    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert not Ballot.objects.exists()
    assert not Receipt.objects.exists()


def test_a_submission_past_16_kb_is_too_large(client, survey):
    assert post(client, survey, answering(b"1").ljust(16 * 1024 + 1)).status_code == 413
    assert post(client, survey, answering(b"1").ljust(16 * 1024)).status_code == 201


def test_a_draft_looks_like_no_survey(client, make_draft):
    responses = [
        post(client, survey, payload({"tabs": 1})) for survey in (make_draft(), Survey(slug="none"))
    ]

    assert [response.status_code for response in responses] == [404, 404]
    assert responses[0].content == responses[1].content


def test_a_survey_that_takes_no_responses_says_its_state(client, make_survey, owner):
    scheduled = make_survey(opens_at=timezone.now() + timedelta(hours=1))
    pause_survey(paused := make_survey(), owner)
    close_survey(closed := make_survey(), owner)

    responses = [post(client, s, payload({"tabs": 1})) for s in (scheduled, paused, closed)]

    assert [response.status_code for response in responses] == [409] * 3
    assert [response.json()["state"] for response in responses] == ["scheduled", "paused", "closed"]
    assert not Receipt.objects.exists()


def test_an_invitation_is_spent_by_the_first_good_response_only(client, make_survey):
    survey = make_survey(access="invitation")
    Invitation.objects.create(survey=survey, digest=digest_token(survey.pk, "abcd-efgh"))
    good = payload({"tabs": 1}, invitation="ABCD EFGH")

    statuses = [
        post(client, survey, body).status_code
        for body in (
            payload({"tabs": 1}),
            payload({"tabs": 1}, invitation="wrong\ud800"),
            payload({"tabs": 7}, invitation="abcd-efgh"),
            good,
            good,
            payload({"tabs": 1}, invitation="abcd-efgh"),
        )
    ]

    assert statuses == [403, 403, 400, 201, 200, 403]
    assert Ballot.objects.count() == Receipt.objects.count() == 1
