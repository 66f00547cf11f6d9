"""Who gets a panel's completion code, and what its link may hold."""

import pytest

from analytics.planning.checklist import make_checklist
from surveys.authoring.editing import edit_survey
from surveys.ballot_box.scrubbing.erasing import empty_ballot_box
from surveys.models import ReceiptDigests
from tests.helpers import cast, finish, payload
from tests.traces import find_tables_with

CODE = {"code": "C7KD92LA", "url": ""}


def post(client, survey, route, data):
    return client.post(f"/s/{survey.slug}/{route}", data, content_type="application/json")


def test_only_a_stored_response_earns_the_completion_code(client, make_survey):
    survey = make_survey(completion_code="C7KD92LA")
    body = payload({"tabs": 1})
    assert post(client, survey, "completion", body).status_code == 404
    assert post(client, survey, "completion", "{").status_code == 400
    post(client, survey, "submit", body)
    assert post(client, survey, "completion", body).json()["completion"] == CODE


def test_the_proof_names_nobody_and_earns_a_later_code_of_its_own_survey(
    client, make_survey, owner
):
    survey, other = make_survey(), make_survey(completion_code="OTHER")
    proofs = set()
    for body in (payload({"tabs": 1}), payload({"tabs": 0})):
        post(client, survey, "submit", body)
        proofs.add(post(client, survey, "completion", body).json()["proof"])
    [proof] = proofs
    edit_survey(survey, owner, {"completion_code": "C7KD92LA"})
    assert post(client, survey, "completion", {"id": proof}).json()["completion"] == CODE
    assert post(client, other, "completion", {"id": proof}).status_code == 404


@pytest.mark.django_db(transaction=True)
def test_a_final_survey_gives_the_code_to_those_who_were_counted_and_nobody_else(
    client, make_survey
):
    survey = make_survey(completion_code="C7KD92LA")
    counted, late = payload({"tabs": 1}), payload({"tabs": 1})
    post(client, survey, "submit", counted)
    finish(survey)
    empty_ballot_box(survey)
    assert post(client, survey, "completion", counted).json()["completion"] == CODE
    assert post(client, survey, "submit", late).status_code == 409
    assert post(client, survey, "completion", late).status_code == 404
    assert find_tables_with(counted["id"]) == set()


@pytest.mark.django_db(transaction=True)
def test_only_a_panels_survey_keeps_digests_and_in_no_order_of_arrival(make_survey):
    panel, plain = make_survey(completion_url="https://panel.test/"), make_survey()
    for survey, times in ((panel, 100), (plain, 5)):
        cast(survey, {"tabs": 1}, times)
        finish(survey)
    assert not ReceiptDigests.objects.filter(survey=plain).exists()
    stored = b"".join(row.digests for row in ReceiptDigests.objects.order_by("first_byte"))
    digests = [stored[start : start + 12] for start in range(0, len(stored), 12)]
    assert len(digests) == 100
    assert digests == sorted(digests)


def check_link(make_draft, value):
    draft = make_draft(completion_url=f"https://panel.test/done?id={value}&study=7")
    return [item.text for item in make_checklist(draft) if item.topic == "panel"]


@pytest.mark.parametrize(
    "value",
    ["XXXX", "%SURVEY_CODE%", "${e://Field/id}", "{{%PROLIFIC_PID%}}", "{{id}}", "[id]", "<id>"],
)
def test_the_checklist_warns_of_a_placeholder_that_nothing_fills(make_draft, value):
    [warning] = check_link(make_draft, value)
    assert warning.startswith("Nothing fills")
    if value != "{{id}}":
        assert f"“{value}”" in warning


@pytest.mark.parametrize("value", ["C7XXXX", "%C3%A9%20", "a%2Fb%2F"])
def test_an_ordinary_link_gets_no_warning(make_draft, value):
    assert check_link(make_draft, value) == []


def test_the_checklist_gives_the_link_that_fills_a_placeholder(make_draft):
    [advice] = check_link(make_draft, "{code}")
    assert "/#code=…" in advice
