import json
from collections import Counter

import pytest
from django.urls import reverse

from analytics.holdouts.checks import end_holdout
from surveys.authoring.lifecycle import open_survey
from tests.analytics.studies import ask, list_all, refuse
from tests.analytics.traits import HOW_MANY, KEYS, THREE_TRAITS, TRAITS
from tests.exports.answered import download, read_csv, read_words
from tests.helpers import QUESTIONNAIRE, fill, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)


def test_the_shares_reach_the_api_the_page_and_the_downloads(api, owner_client, make_survey):
    survey = fill(make_survey(questions=TRAITS), THREE_TRAITS)
    analysis = ask(api, survey, {**HOW_MANY, "questions": KEYS[::-1]})
    result, number = analysis["result"], analysis["id"]
    shares = [0.615, 0.165, 0.125, 0.095]
    assert [share["estimate"] for share in result["shares"]] == pytest.approx(shares)
    assert result["at_least_one"]["interval"] == pytest.approx([0.269431, 0.498746], abs=1e-6)
    assert (result["n"], result["incomplete"], analysis["tests"]) == (1000, 0, 0)
    assert ask(api, survey, HOW_MANY)["id"] == number

    sentence = "Between 27% and 50% would truthfully say yes to at least one of these."
    assert sentence in owner_client.get(reverse("survey:analysis", args=[survey.pk, number])).text
    assert sentence in read_words(download(api, survey, f"analyses/{number}/chart.svg"))
    table = read_csv(download(api, survey, f"analyses/{number}/tables/1.csv"))
    labels = ["At least one", "At least two", "None", "Exactly one", "Exactly two", "All three"]
    expected = dict(zip(labels, [0.385, 0.22, *shares], strict=True))
    assert {row[0]: float(row[1]) for row in table[1:]} == pytest.approx(expected)


def test_a_skip_is_left_out_and_the_rows_hold_all_that_is_shown(api, owner_client, make_survey):
    skips = [({"late": 1, "lied": 1}, 7), ({"team": 0}, 6)]
    survey = fill(make_survey(questions=TRAITS), [*THREE_TRAITS, *skips])
    analysis = ask(api, survey, HOW_MANY)
    rows = [row[:3] for row in read_csv(download(api, survey, "rows.csv"))[1:]]
    yeses = Counter(row.count("1") for row in rows if all(row))

    assert analysis["result"]["reports"] == [yeses[k] for k in range(4)] == [290, 395, 240, 75]
    page = owner_client.get(reverse("survey:analysis", args=[survey.pk, analysis["id"]]))
    assert "Left out: 7 who answered some" in page.text


@pytest.mark.parametrize(("complete", "n"), [(4, None), (5, 5)])
def test_nothing_is_shown_unless_a_smallest_group_answered_all(
    api, owner_client, make_survey, complete, n
):
    responses = [(dict.fromkeys(KEYS, 1), complete), *(({key: 0}, 20) for key in KEYS)]
    survey = fill(make_survey(questions=TRAITS), responses)
    analysis = ask(api, survey, HOW_MANY)
    shown = {name for name, value in analysis["result"].items() if value} - {"warnings"}
    page = owner_client.get(reverse("survey:analysis", args=[survey.pk, analysis["id"]]))
    assert (analysis["result"]["n"], bool(shown)) == (n, bool(n))
    assert ("fewer than 5 people answered all" in page.text) == (not n)


def test_a_wrong_request_is_refused_with_its_cause(api, make_survey):
    survey = fill(make_survey(questions=QUESTIONNAIRE, min_group=1), [({"tabs": 1}, 5)])
    for fields, cause in [
        ({}, "takes 2 to 6 keys in 'questions', not 0"),
        ({"questions": ["tabs"]}, "not 1"),
        ({"questions": list("abcdefg")}, "not 7"),
        ({"questions": ["tabs", "tabs"]}, "named twice"),
        ({"questions": ["tabs", "sick"]}, "'sick' has choices"),
        ({"questions": ["tabs", "remote"]}, "'remote' is a direct question"),
        ({"questions": ["tabs", "sik"]}, "Did you mean 'sick'?"),
        ({"questions": ["tabs", "sick"], "by": ["team"]}, "takes no 'by'"),
    ]:
        assert cause in refuse(api, survey, {"kind": "how_many", **fields})["detail"]


def test_group_totals_refuse_it_in_a_plan_and_afterwards(
    api, owner_client, make_draft, make_survey
):
    draft = make_draft(questions=TRAITS, release="tables", plan=[HOW_MANY])
    assert refuse(api, draft, {}, "open")["error"] == "tables_only"
    survey = fill(make_survey(questions=TRAITS, release="tables"), THREE_TRAITS)
    assert refuse(api, survey, HOW_MANY)["error"] == "tables_only"
    assert "new/how_many" not in owner_client.get(reverse("survey:analyses", args=[survey.pk])).text


def test_a_planned_one_is_registered_and_uses_everyone_while_others_use_the_half(
    api, owner, owner_client, make_draft
):
    survey = make_draft(questions=TRAITS, holdout=True)
    form = reverse("survey:new_analysis", args=[survey.pk, "how_many"])
    assert "Choose 2 to 6 questions, not 1." in owner_client.post(form, {"questions": "late"}).text
    owner_client.post(form, {"questions": KEYS[:2], "hypothesis": "Most do one."})
    survey.refresh_from_db()
    open_survey(survey, owner)
    fill(survey, THREE_TRAITS)
    run_jobs()

    registration = json.loads(download(api, survey, "registration/"))
    registered = json.loads(registration["document"])["plan"]
    assert registered == [{**HOW_MANY, "questions": KEYS[:2], "hypothesis": "Most do one."}]
    (planned,) = list_all(api, survey)
    explored = ask(api, survey, HOW_MANY)
    assert (planned["sample"], planned["result"]["n"]) == ("everyone", 1000)
    assert (explored["sample"], explored["result"]["n"]) == ("exploration", 500)
    pair = {"question": KEYS[0], "other_question": KEYS[1]}
    assert refuse(api, survey, pair, "checks")["error"] == "covered"
    end_holdout(survey, owner)
    assert ask(api, survey, HOW_MANY)["result"]["n"] == 1000
