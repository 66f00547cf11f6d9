"""An owner is told of words that promise coins where there are none, and of arms that drift."""

import pytest

from analytics.experiments.building import compare_with_direct
from analytics.planning.checklist import make_checklist
from surveys.authoring.editing import delete_survey, edit_survey
from surveys.experiments.arms import list_arms, read_arms
from surveys.experiments.checks import find_mentions_of_chance, list_differences
from surveys.models import Survey
from tests.experiments.conftest import DIRECT
from tests.helpers import QUESTIONS

PROMISE = "Coins hide your answer."


def list_warnings(survey):
    return [item.text for item in make_checklist(survey) if item.warning and item.topic == "direct"]


@pytest.mark.parametrize(
    "fields",
    [
        {"lawful_basis": PROMISE},
        {"contact": PROMISE},
        {"questions": [{"key": "late", "text": f"Were you late? {PROMISE}"}]},
        {"language": "de", "translations": {"en": {"title": PROMISE}}},
    ],
)
def test_a_promise_needs_a_review_wherever_it_stands(make_draft, owner, fields):
    _, copy = read_arms(compare_with_direct(make_draft(**fields), owner))
    assert copy.needs_review
    assert find_mentions_of_chance(copy.survey) == [PROMISE]


def test_a_direct_copy_that_is_left_alone_is_still_warned(make_draft, owner):
    draft = make_draft(introduction=PROMISE)
    _, copy = read_arms(compare_with_direct(draft, owner))

    delete_survey(draft, owner)

    assert list_warnings(Survey.objects.get(pk=copy.pk)) == [
        f"This survey has no coins, but its text seems to promise them: “{PROMISE}”"
    ]


def test_an_ordinary_survey_may_speak_of_a_chance(make_draft):
    assert list_warnings(make_draft(questions=DIRECT, introduction="A chance to win.")) == []


def test_a_number_that_every_arm_asks_is_no_difference(make_arms):
    age = {"key": "age", "text": "Age", "kind": "direct", "type": "number", "min": 1, "max": 9}
    first, _ = make_arms({"questions": [*QUESTIONS, age]}, {"questions": [*DIRECT, age]})
    assert list_differences(list_arms(first)) == []


@pytest.mark.slow
def test_a_completion_code_that_changes_in_one_open_arm_is_named(owner_client, make_arms, owner):
    first, _ = make_arms(opened=True)
    edit_survey(first, owner, {"completion_code": "C0DE"})
    page = owner_client.get(f"/admin/surveys/survey/{first.pk}/experiment/")
    assert "The arms differ in: completion code." in page.text


@pytest.mark.slow
def test_each_review_leads_to_the_next_and_then_to_what_is_left(owner_client, make_draft):
    draft = make_draft(introduction=PROMISE)
    route = f"/admin/surveys/survey/{draft.pk}/experiment/"
    arms = {"arm_A": draft.pk, "arm_B": "direct", "arm_C": "die"}
    page = owner_client.post(f"{route}arms/", arms, follow=True)

    for letter in "BC":
        assert page.context["survey"].arm.letter == letter
        sent = {"title": draft.title, "introduction": PROMISE, "version": page.context["version"]}
        page = owner_client.post(page.request["PATH_INFO"], sent, follow=True)

    assert page.request["PATH_INFO"] == route
    assert "Arm B has no coins, but its text seems to promise them" in page.text
    direct = Survey.objects.get(arm__letter="B")
    assert (
        f"{route}arms/" in owner_client.get(f"/admin/surveys/survey/{direct.pk}/experiment/").text
    )
    assert owner_client.post(f"{route}direct/")["Location"] == route
    assert Survey.objects.count() == 3
