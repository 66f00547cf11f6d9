"""What the planner, the checklist and the paperwork say of methods, lists and conditions."""

import json
import math
import re

import numpy as np
import pytest
from django.urls import reverse

from analytics.planning.checklist import make_checklist
from analytics.planning.consent import warn_of_consent, write_consent_paragraph
from analytics.planning.methods_sheet import write_impact_assessment, write_methods
from analytics.stats.planning import find_margin, find_widest_margin
from surveys.authoring.overlaps import warn_of_overlaps
from surveys.definition.mechanisms import Design
from surveys.models import Survey
from tests.analytics.planning.own_methods import (
    BLOCK,
    COINS,
    CROSSWISE,
    EVERYTHING,
    LIST,
    UNRELATED,
)


def test_the_planner_gives_each_method_the_margin_that_simulated_people_give(api):
    query = {
        "share": 0.1,
        "respondents": 600,
        "forced_yes": "0.4",
        "crosswise_p": "4/5",
        "items": 4,
    }
    rows = {row["design"]: row for row in api.get("/api/v1/planner/", query).json()["methods"]}

    random = np.random.default_rng(0)
    true, draw, other = random.random((3, 3000, 600))
    true = true < 0.1
    count = random.binomial(4, 0.5, true.shape)
    same = (true == (other < 0.8)).mean(axis=1)
    estimates = {
        "direct": true.mean(axis=1),
        "two-coin": 2 * np.where(draw < 0.5, true, other < 0.5).mean(axis=1),
        "forced": ((draw < 0.4) | true & (draw > 0.4 + 1 / 12)).mean(axis=1) / (0.6 - 1 / 12),
        "crosswise": same / 0.6,
        "extended-crosswise": same / 0.6,
        "unrelated": np.where(draw < 2 / 3, true, other < 0.5).mean(axis=1) * 1.5,
        "list": (count + true)[:, :300].mean(axis=1) - count[:, 300:].mean(axis=1),
    }
    margins = {name: 1.96 * each.std() for name, each in estimates.items()}
    assert {name: row["margin"] for name, row in rows.items()} == pytest.approx(margins, rel=0.04)
    extra = math.sqrt(margins["list"] ** 2 - margins["direct"] ** 2) / 1.96
    assert rows["list"]["break_even"] == pytest.approx(extra, rel=0.04)
    assert (rows["list"]["epsilon"], rows["crosswise"]["epsilon"]) == (None, math.log(4))
    assert "1 in 16" in rows["list"]["cover"]
    assert "a true 10% reads as 14.0%" in rows["crosswise"]["against"]
    assert "a true 10% reads as 6.5%" in rows["unrelated"]["against"]


@pytest.mark.parametrize("chances", [(0.3, 0.05), (0.05, 0.6), (0.7, 0.1), (0.25, 0.25)])
def test_the_widest_margin_allows_for_unequal_forced_chances(chances):
    margins = [find_margin(share / 1000, 5000, Design(*chances)) for share in range(1001)]
    assert find_widest_margin(5000, Design(*chances)) == pytest.approx(max(margins))


def test_the_planner_refuses_chances_that_a_question_could_not_have(api, owner_client):
    for query, cause in (("crosswise_p=1/2", "says nothing"), ("forced_no=5/6", "add up to 1")):
        response = api.get(f"/api/v1/planner/?share=0.1&respondents=400&{query}")
        assert (response.status_code, cause in response.json()["detail"]) == (400, True)
        assert cause in owner_client.get(f"/admin/planner/?{query}").text


def test_a_survey_without_coins_is_planned_and_described_without_them(owner_client, make_draft):
    draft = make_draft(questions=[LIST, CROSSWISE], min_group=1, expected_responses=800)
    page = owner_client.get(reverse("survey:planner", args=[draft.pk])).text
    told = [item.text for item in make_checklist(draft) if item.topic != "freezing"]
    texts = [write_methods(draft), write_impact_assessment(draft), *told]

    assert "With a list and 800 respondents, expect a margin of ±12.6 points." in page
    assert not re.findall(r"(?<!fair )\bcoin.{,40}", " ".join(texts))
    assert "whole survey" not in texts[0].partition("## Privacy")[2].partition("## What is")[0]
    assert "If 800 answer, expect a margin of up to ±13.0 points." in " ".join(told)


def test_the_paperwork_gives_each_question_its_own_method_and_every_sum_its_limits(api, make_draft):
    plan = [{"kind": "share", "question": "lied"}]
    draft = make_draft(questions=EVERYTHING, min_group=1, expected_responses=400, plan=plan)
    sheet, items = write_methods(draft), {item.topic: item for item in make_checklist(draft)}
    api.post(f"/api/v1/surveys/{draft.slug}/open/")
    registered = json.loads(Survey.objects.get(pk=draft.pk).registration.document)
    designs = registered["randomization"]

    for words in (
        "| 4 | 1/3 | 1/12 | 8 to 1 | 2.08 |",
        "for half: Was your first teacher born in April to December? | 1/4 | 3 to 1 | 1.10 |",
        "| 2/3 | Was that coach born in January to June? | 0.5 | 5 to 1 | 1.61 |",
        r"| 7 | I sold my vote | I own a \*bicycle\*; I read",
        "A (1/4); B (3/4",
        "Shown only if “Block” is “A” and “Site” is “North”.",
        "| All private questions | 6.99 |",
        "We asked two sensitive yes/no questions by randomized response",
    ):
        assert words in sheet
    for text in (sheet, write_impact_assessment(draft), items["privacy"].text):
        assert "holds only against someone who cannot know" in text
        assert "A list has no ε, so no sum counts" in text
    assert re.search("Of 400 people, about (49|5[01]) would be asked", items["conditions"].text)
    assert items["conditions"].warning
    assert items["results"].warning
    assert (designs["stole"]["false_yes"], designs["stole"]["false_no"]) == (1 / 3, 1 / 12)
    assert [key for key, each in designs.items() if "epsilon_holds_if" in each] == [
        "doped",
        "bribed",
    ]
    assert designs["block"]["chances"] == {"A": 0.25, "B": 0.75}
    assert (designs["sold"]["epsilon"], registered["epsilon_total_leaves_out"]) == (None, ["sold"])


def test_every_page_rounds_a_methods_odds_up_to_two_decimals(owner_client, make_draft):
    method = CROSSWISE["method"] | {"p": 0.3}  # Its odds are 7 to 3, or 2.333… to 1.
    draft = make_draft(questions=[CROSSWISE | {"method": method}])
    for page in ("planner", "open", "methods", "results"):
        text = owner_client.get(f"/admin/surveys/survey/{draft.pk}/{page}/").text
        assert set(re.findall(r"2\.\d+ to 1\b", text)) == {"2.34 to 1"}, page


def test_a_pasted_consent_paragraph_is_out_of_date_once_a_method_changes():
    drafts = [Survey(questions=[each], min_group=1) for each in (COINS, CROSSWISE, UNRELATED, LIST)]
    for pasted in drafts:
        for draft in drafts:
            draft.consent = write_consent_paragraph(pasted)
            assert bool(warn_of_consent(draft)) == (draft is not pasted)


def test_overlaps_count_lists_and_covers_but_not_wordings_that_nobody_sees_together():
    def warn(*questions):
        return " ".join(warn_of_overlaps(Survey(questions=questions).get_questions()))

    sold = {"key": "again", "text": "Have you sold your vote?"}
    direct = sold | {"kind": "direct"}
    in_a, in_b = ({"show_if": {"block": [block]}} for block in "AB")

    assert "weaken each other's cover. Consider" in warn(LIST, sold)
    assert "gives away the list one" in warn(LIST, direct)
    assert "takes that cover away" in warn(LIST, direct | {"text": "Do you own a bicycle?"})
    assert warn(BLOCK, LIST | in_a, direct | in_b) == ""
    assert "gives away" in warn(BLOCK, LIST | in_a, direct | in_a)


def test_the_notice_tells_respondents_of_their_own_methods_and_no_others(client, make_survey):
    def read(questions, **fields):
        survey = make_survey(questions=questions, min_group=1, **fields)
        return client.get(f"/s/{survey.slug}/privacy/").text

    words = ["Chance may replace", "two questions are the same", "either of two questions"]
    words += ["how many statements", "which version of some", "which questions you were asked"]
    for questions, expected in (
        ([COINS], [1, 0, 0, 0, 0, 0]),
        ([UNRELATED], [0, 0, 1, 0, 0, 0]),
        (EVERYTHING, [1, 1, 1, 1, 1, 1]),
    ):
        notice = read(questions)
        assert [notice.count(each) for each in words] == expected
    assert "welche Fragen Ihnen gestellt wurden" in read(EVERYTHING, language="de")
