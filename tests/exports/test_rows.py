import json
from collections import Counter

import pytest
from django.urls import reverse

from analytics.exports import rows as writing
from analytics.holdouts.checks import end_holdout
from surveys.authoring.lifecycle import close_survey
from tests.exports.answered import AWKWARD, LABELS, SPELLED, answer_awkwardly, download, read_csv
from tests.helpers import api_for, cast, finish

pytestmark = pytest.mark.django_db(transaction=True)
BOTH = pytest.mark.parametrize("name", ["rows.csv", "rows.json"])


def test_csv_holds_a_header_and_a_row_per_response_sorted_by_content(make_survey, api):
    survey = make_survey(min_group=1)
    cast(survey, {"tabs": 1, "team": 2}, times=2)
    cast(survey, {"tabs": 0, "copied": 1})
    cast(survey, {"tabs": 0, "copied": 0, "team": 0})
    finish(survey)
    assert download(api, survey, "rows.csv") == (
        b"tabs,copied,team\r\n0,0,Web\r\n0,1,\r\n1,,Ops\r\n1,,Ops\r\n"
    )
    assert json.loads(download(api, survey, "rows.json"))["rows"] == [
        {"tabs": 0, "copied": 0, "team": "Web"},
        {"tabs": 0, "copied": 1, "team": None},
        *[{"tabs": 1, "copied": None, "team": "Ops"}] * 2,
    ]


@BOTH
def test_rows_wait_until_the_survey_is_final(survey, api, owner, name):
    cast(survey, {"tabs": 1}, times=10)
    address = f"/api/v1/surveys/{survey.slug}/{name}"
    while_open = api.get(address)
    close_survey(survey, owner)
    for response in (while_open, api.get(address)):
        assert (response.status_code, response.json()["error"]) == (409, "not_final")


@pytest.mark.parametrize("name", ["rows.csv", "rows.json", "rows.xlsx", "replication.zip"])
def test_the_audit_trail_names_who_took_the_rows(survey, api, owner_client, name):
    taken = survey.audit_entries.filter(action="downloaded the rows")
    cast(survey, {"tabs": 1}, times=5)
    assert api.get(f"/api/v1/surveys/{survey.slug}/{name}").status_code == 409
    finish(survey)
    download(api, survey, "results.csv")
    assert not taken.exists()

    download(api, survey, name)
    file = owner_client.get(reverse("survey:export", args=[survey.pk]) + name)

    assert [entry.username for entry in taken] == ["owner", "owner"]
    assert all(f'"{survey.slug}-{entry.detail}"' in file["Content-Disposition"] for entry in taken)


@BOTH
def test_rows_say_that_they_are_randomized(survey, api, name):
    cast(survey, {"tabs": 1}, times=5)
    finish(survey)
    response = api.get(f"/api/v1/surveys/{survey.slug}/{name}", headers={"Accept": "text/csv"})
    assert "rows-randomized-do-not-average." in response["Content-Disposition"]
    assert (b"must not be averaged as they are" in response.getvalue()) == (name == "rows.json")


@BOTH
def test_an_outsider_gets_no_rows(survey, outsider, name):
    finish(survey)
    assert api_for(outsider).get(f"/api/v1/surveys/{survey.slug}/{name}").status_code == 404


def test_a_small_team_is_blanked_and_counted_with_the_skips(survey, api):
    cast(survey, {"tabs": 0, "team": 0}, times=9)
    cast(survey, {"tabs": 1, "copied": 1, "team": 2}, times=3)
    cast(survey, {"tabs": 1}, times=4)
    finish(survey)
    assert read_csv(download(api, survey, "rows.csv"))[1:] == (
        [["0", "", "Web"]] * 9 + [["1", "", ""]] * 7
    )
    assert json.loads(download(api, survey, "rows.json"))["not_shown"] == {"team": 7}


def test_too_few_responses_give_no_rows(survey, api):
    cast(survey, {"tabs": 1}, times=4)
    finish(survey)
    assert download(api, survey, "rows.csv") == b"tabs,copied,team\r\n"
    assert json.loads(download(api, survey, "rows.json"))["rows"] == []


def test_rows_are_of_the_exploration_half_until_the_holdout_ends(make_survey, api, owner):
    survey = make_survey(holdout=True)
    cast(survey, {"tabs": 1, "team": 0}, times=20)
    finish(survey)
    response = api.get(f"/api/v1/surveys/{survey.slug}/rows.csv")
    assert "exploration-half" in response["Content-Disposition"]
    assert len(read_csv(response.getvalue())) == 1 + 10
    half = json.loads(download(api, survey, "rows.json"))
    end_holdout(survey, owner)
    everyone = json.loads(download(api, survey, "rows.json"))
    assert [(rows["sample"], rows["count"], len(rows["rows"])) for rows in (half, everyone)] == [
        ("exploration", 10, 10),
        ("everyone", 20, 20),
    ]


def test_every_label_stays_apart_in_csv_and_exact_in_json(make_survey, api):
    survey = answer_awkwardly(make_survey(questions=AWKWARD))
    cells = Counter(row[2] for row in read_csv(download(api, survey, "rows.csv"))[1:])
    values = Counter(row["team"] for row in json.loads(download(api, survey, "rows.json"))["rows"])
    assert cells == dict.fromkeys([*SPELLED, ""], 20)
    assert values == dict.fromkeys([*LABELS, None], 20)


def test_a_skip_in_the_only_column_is_still_a_row(make_survey, api):
    survey = make_survey(questions=[{"text": "Ever?", "required": False}], min_group=1)
    cast(survey, {"q1": 1})
    cast(survey, {}, times=2)
    finish(survey)
    assert read_csv(download(api, survey, "rows.csv")) == [["q1"], ["1"], [""], [""]]


@BOTH
def test_blocks_join_into_the_same_file(make_survey, api, monkeypatch, name):
    survey = answer_awkwardly(make_survey(questions=AWKWARD))
    whole = download(api, survey, name)
    monkeypatch.setattr(writing, "_BLOCK_BYTES", 200)
    blocks = list(api.get(f"/api/v1/surveys/{survey.slug}/{name}").streaming_content)
    assert len(blocks) > 20
    assert b"".join(blocks) == whole
