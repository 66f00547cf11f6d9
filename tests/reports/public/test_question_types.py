"""A report of a survey with every kind and type of question."""

import pytest
from django.urls import reverse

from analytics.models import NoisyTable
from tests.helpers import QUESTIONNAIRE
from tests.reports.public.helpers import TEAMS, add_nothing, publish, read_ledger, route

SICK_BY_TEAM = {"question": "sick", "by": ["team"]}
DIRECT = {"proud": 4, "remote": 1, "editor": 1, "age": 77, "perks": [0, 2]}
RESPONSES = [
    ({**DIRECT, "tabs": 1, "sick": 2, "leave": 0, "team": 0}, 150),
    ({"tabs": 1, "sick": 1, "leave": 1, "team": 0}, 100),
    ({"tabs": 0, "sick": 0, "leave": 2, "team": 0}, 50),
    ({"tabs": 0, "team": 0}, 7),
    ({"tabs": 0, "sick": 0, "leave": 3, "team": 1}, 240),
    ({"tabs": 0, "sick": 2, "team": 1}, 60),
]
PLAN = [
    {"kind": "share", "question": "proud", "hypothesis": "Most are proud."},
    {"kind": "breakdown", "question": "remote", "by": ["team"], "hypothesis": "Web is remote."},
    {"kind": "regression", "question": "tabs", "by": ["age^2"], "hypothesis": "Your age matters."},
    {"kind": "associations", "questions": ["remote", "tabs"], "hypothesis": "Tabs are remote."},
    {"kind": "breakdown", "question": "leave", "yes": ["Pay"], "by": ["team"], "hypothesis": ""},
    {"kind": "breakdown", **SICK_BY_TEAM, "yes": ["Once"], "hypothesis": ""},
    {"kind": "share", "question": "sick", "yes": ["Once", "More often"], "hypothesis": ""},
    {"kind": "share", "question": "leave", "yes": ["Pay"], "hypothesis": ""},
    {"kind": "breakdown", **SICK_BY_TEAM, "hypothesis": ""},
]


def test_a_report_holds_nothing_of_a_direct_question(api, client, owner_client, make_closed):
    survey = make_closed(RESPONSES, questions=QUESTIONNAIRE, plan=PLAN, min_group=1)
    tab = owner_client.get(reverse("survey:publish", args=[survey.pk])).text
    publication = publish(api, survey, add_nothing)
    page, file = (client.get(publication[name]) for name in ("url", "json_url"))
    report = file.json()

    for words in ("proud", "remote", "from home", "Emacs", "Your age", "perks", "Lunch", "agree"):
        assert words not in page.text + file.text
    assert [share["key"] for share in report["questions"]] == ["tabs", "sick", "leave"]
    assert [share["planned"] for share in report["questions"]] == [False, False, True]
    assert report["direct_questions_left_out"] == 5
    assert [item["in_report"] for item in report["plan"]["analyses"]] == [False] * 7 + [True] * 2
    assert "leaves out 5 questions that were asked directly" in page.text
    assert "Manager · " in page.text
    assert "leaves out this survey's 5 direct questions" in tab
    assert 'value="leave:team"' not in tab


def test_a_scale_is_published_by_group_as_its_favourable_share(api, client, make_closed):
    survey = make_closed(RESPONSES, questions=QUESTIONNAIRE)
    publication = publish(api, survey, add_nothing, tables=[SICK_BY_TEAM])
    (table,) = client.get(publication["json_url"]).json()["tables"]

    assert NoisyTable.objects.get(key="sick:team").cells == [150, 150, 7, 240, 60, 0, *[0] * 6]
    assert table["yes"] == ["More often"]
    assert [row["estimate"] for row in table["rows"][:2]] == pytest.approx([2 / 3, 1 / 15])
    assert "choose “More often” looks higher for “Web”" in client.get(publication["url"]).text


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"question": "remote", "by": ["team"]}, "never holds one"),
        ({"question": "leave", "by": ["team"]}, "published only overall"),
        ({"by": ["editor"]}, "must be a background one"),
        ({**SICK_BY_TEAM, "yes": ["Once"]}, "Unknown field"),
    ],
)
def test_a_table_that_a_report_cannot_hold_is_refused_and_costs_nothing(
    api, make_closed, table, cause
):
    survey = make_closed(RESPONSES, questions=QUESTIONNAIRE)
    response = api.post(route(survey), {"tables": [TEAMS, table]})
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert read_ledger(api, survey)["spent"] == 0


def test_a_report_with_no_private_question_claims_no_coins(api, client, make_closed):
    survey = make_closed([(DIRECT, 9)], questions=[*QUESTIONNAIRE[:5], QUESTIONNAIRE[-1]])
    page = client.get(publish(api, survey)["url"]).text
    assert "leaves out 5 questions" in page
    for words in ("Chance could", "a throw", "the coins", "locally"):
        assert words not in page
