"""The methods sheet, the checklist and the planner, for every kind and type of question."""

import json

import numpy as np
import pytest
from django.urls import reverse

from analytics.planning.checklist import make_checklist
from analytics.planning.consent import warn_of_consent, write_consent_paragraph
from analytics.planning.methods_sheet import render_sheet, write_methods
from analytics.planning.question_margins import count_question_margins
from tests.analytics.planning.test_methods import HOSTILE, list_tags
from tests.helpers import QUESTIONNAIRE

DIRECT, PRIVATE, TEAM = QUESTIONNAIRE[:5], QUESTIONNAIRE[5:8], QUESTIONNAIRE[8]


def read_checklist(survey):
    return {item.topic: item.text for item in make_checklist(survey)}


def test_the_sheet_gives_each_question_its_own_design_and_adds_up_the_epsilons(make_draft):
    sheet = write_methods(make_draft(questions=QUESTIONNAIRE, expected_responses=400), k=2)
    for line in [
        "| | **In confidence** | | |",
        "(`age`) | A whole number from 16 to 99. Direct, no coins (optional) | Noise on totals |",
        "(`perks`) | Any of: Gym; Bike; Lunch. Direct, no coins (optional) | Noise on totals |",
        "(`tabs`) | Yes or no, randomized (required) | 1.10 |",
        "twelve months | Scale: Never; Once; More often. Counted as yes: “More often”. Randomized "
        "(required) | 1.39 |",
        "| Pay; Manager; Hours; Boredom. Randomized (optional) | 1.61 |",
        "| 3 | 2/3 | 1/6 | 4 to 1 | 1.39 |",
        "| One private question with 4 choices | 1.61 | 3.22 |",
        "| All private questions | 4.10 | 8.19 |",  # ln(3 × 4 × 5)
        "at most 5 to 1, for a question with 4 choices",
        "could be at most 36% sure",
        "±9.8 points for a private question and ±4.9 points for a direct one",
        "ε = ln 3 for k = 2, ε = ln 4 for k = 3, ε = ln 5 for k = 4 (at most 4.10 over these",
        "A direct question has no coins.",
    ]:
        assert line in sheet


def test_a_survey_with_only_choices_is_never_told_of_a_forced_yes(make_draft):
    draft = make_draft(questions=PRIVATE[2:], design="die")
    sheet = write_methods(draft)
    assert "1 time in 3 it becomes one of the question's answers" in write_consent_paragraph(draft)
    assert "Each private answer has ε = 2.20" in read_checklist(draft)["privacy"]
    assert "| 4 | 3/4 | 1/12 | 9 to 1 | 2.20 |" in sheet
    for words in ("“yes”", "yes/no", "true yes", "1.61", "direct question"):
        assert words not in sheet


def test_what_owners_see_of_direct_answers_follows_the_smallest_group(make_draft):
    def read(min_group):
        draft = make_draft(questions=QUESTIONNAIRE, min_group=min_group)
        return write_methods(draft) + read_checklist(draft)["direct"]

    counts, rows = read(5), read(1)
    for words in (
        "without its direct answers",
        "cannot prove what you chose",
        "at most 3 times in 4",
    ):
        assert (words in counts, words in rows) == (True, False)
    for words in ("get every row as it was sent", "may recognise you", "what each person chose"):
        assert (words in counts, words in rows) == (False, True)


@pytest.mark.parametrize(("points", "told"), [("012", True), ("123", False), ("abc", False)])
def test_the_paper_says_when_a_mean_is_given_in_a_scales_own_numbers(make_draft, points, told):
    draft = make_draft(questions=[{"text": "Rate it", "type": "scale", "choices": [*points]}])
    assert ("which count as themselves" in write_methods(draft)) is told


def test_nothing_claims_coins_for_a_survey_with_no_private_question(owner_client, make_draft):
    draft = make_draft(questions=[*DIRECT, TEAM], expected_responses=400, holdout=True)
    checklist = read_checklist(draft)
    text = write_methods(draft) + " ".join(checklist.values())
    planner = reverse("survey:planner", args=[draft.pk])

    for words in ("two coins", "throw", "ε-diff", "Chance", "still holds", "randomized rep"):
        assert words.lower() not in text.lower()
    assert "±9.8 points" not in text  # The margin that coins would give.
    assert "| Owners see results | Only after closing |" in text
    assert checklist["precision"].endswith("±5.0 points. It is smaller for a share far from 50%.")
    assert "privacy" not in checklist
    assert "With a direct question and 400 respondents" in owner_client.get(planner).text
    assert 'value="two-coin 900"' in owner_client.get(planner, {"respondents": 900}).text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"questions": PRIVATE[:1]}, {"questions": PRIVATE[1:2]}),
        ({"questions": PRIVATE}, {"questions": [*PRIVATE, DIRECT[0]]}),
        ({"questions": DIRECT}, {"questions": DIRECT, "min_group": 1}),
    ],
    ids=["choices", "a direct question", "rows of direct answers"],
)
def test_a_consent_paragraph_that_promises_too_much_is_out_of_date(make_draft, before, after):
    consent = write_consent_paragraph(make_draft(**before))
    assert consent in write_methods(make_draft(**before))
    assert not warn_of_consent(make_draft(consent=consent, **before))
    assert "paste it again" in warn_of_consent(make_draft(consent=consent, **after))


@pytest.mark.parametrize(
    ("sizes", "other", "min_group", "warns"),
    [
        ([6, 2], TEAM, 5, False),
        ([6, 3], TEAM, 5, True),
        ([6, 3], DIRECT[0], 5, False),
        ([6, 3], DIRECT[0], 1, True),
    ],
)
def test_k_choices_count_as_one_fewer_questions_for_linking_steps_to_rows(
    make_draft, sizes, other, min_group, warns
):
    questions = [{"text": f"Thing {k}?", "choices": list("abcdef"[:k])} for k in sizes]
    draft = make_draft(questions=[*questions, other], min_group=min_group)
    assert bool({"results", "live results"} & set(read_checklist(draft))) == warns


def test_sections_help_and_a_scales_labels_stay_text(make_draft):
    def render(text):
        scale = {"text": "How?", "type": "scale", "choices": ["No", text]}
        draft = make_draft(questions=[scale | {"section": text, "help": text}])
        return render_sheet(write_methods(draft))

    assert list_tags(render(HOSTILE)) == list_tags(render("Harmless"))


def test_a_registration_holds_each_questions_own_design(make_survey):
    mixed, plain = (
        json.loads(make_survey(questions=questions, holdout=True).registration.document)
        for questions in (QUESTIONNAIRE, PRIVATE[:1])
    )
    assert mixed["randomization"]["leave"] == pytest.approx(
        {"left_alone": 1 / 2, "each_answer_forced": 1 / 8, "epsilon": np.log(5)}
    )
    assert list(mixed["randomization"]["age"].values()) == [1, 0, None]
    assert list(plain) == list(mixed)
    assert plain["randomization"]["tabs"]["each_answer_forced"] == 1 / 4


def test_the_planner_takes_a_number_of_choices(api, owner_client):
    query = {"share": 0.1, "respondents": 400, "choices": 5}
    two_coin, *_, direct = api.get("/api/v1/planner/", query).json()["designs"]
    page = owner_client.get("/admin/planner/", {"share": 10, "choices": 5}).text

    assert two_coin["epsilon"] == pytest.approx(np.log(6))
    assert two_coin["margin"] == pytest.approx(1.96 * (0.15 * 0.85 / 400) ** 0.5 * 2, abs=1e-5)
    assert direct["margin"] == pytest.approx(0.0294, abs=1e-5)
    assert "expect a margin of ±7.0 points" in page
    assert api.get("/api/v1/planner/", query | {"choices": 7}).status_code == 400


def test_a_means_widest_margin_is_that_of_simulated_people_at_both_ends(owner_client, make_draft):
    draft, random = make_draft(questions=QUESTIONNAIRE), np.random.default_rng(1)
    margins = {each.sort: each for each in count_question_margins(draft, 400)}
    truth, chance = random.choice([1, 3], (4000, 400)), random.integers(1, 4, (4000, 400))
    means = 2 * np.where(random.random(truth.shape) < 0.5, truth, chance).mean(axis=1) - 2
    page = owner_client.get(reverse("survey:planner", args=[draft.pk])).text

    assert margins["Private scale of 3 points"].mean == pytest.approx(1.96 * means.std(), rel=0.03)
    assert margins["Direct scale of 5 points"].mean == pytest.approx(1.96 * 2 / 20, abs=1e-4)
    assert all(sort in page for sort in margins)
    assert len(margins) == 8


def test_the_sheet_gives_a_number_its_own_noise_and_a_noisy_mean_its_own_method(make_draft):
    sheet = write_methods(make_draft(questions=QUESTIONNAIRE))
    assert "σ = 1.48 (1.05 for a number)" in sheet
    assert "σ = 1.48, or 1.05 for a number;" in sheet
    assert "Where a scale's counts are noisy, Fieller's method" in sheet
    exact = write_methods(make_draft(questions=QUESTIONNAIRE, min_group=1))
    assert "Fieller" not in exact


@pytest.mark.parametrize(("holdout", "widened"), [(False, "±37.2"), (True, "±42.5")])
def test_the_checklist_and_the_sheet_count_both_draws_of_a_holdout(make_draft, holdout, widened):
    draft = make_draft(questions=QUESTIONNAIRE, holdout=holdout)
    for text in (read_checklist(draft)["direct"], write_methods(draft)):
        assert f"from ±31.0 to {widened} points for 10 people" in text
