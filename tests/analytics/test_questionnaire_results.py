"""Overall results of scales, choices, numbers, ticks and background questions."""

from importlib import import_module
from unittest.mock import MagicMock

import pytest
from django.apps import apps
from django.urls import reverse

from analytics.holdouts.checks import end_holdout
from analytics.models import Result
from analytics.survey_worker import update_survey
from surveys.definition.answer_types import find_points
from tests.helpers import QUESTIONNAIRE, cast, fill, finish

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.any_database]

MOST = {"proud": 4, "remote": 1, "editor": 2, "age": 30, "perks": [0, 2], "team": 0}
SOME = {"proud": 1, "remote": 0, "editor": 0, "age": 50, "perks": [], "team": 1}
RESPONSES = [
    ({**MOST, "tabs": 1, "sick": 0, "leave": 3}, 60),
    ({**SOME, "tabs": 0, "sick": 2, "leave": 0}, 37),
    ({"tabs": 0, "sick": 1, "team": 2}, 3),
]


def read_api(api, survey):
    results = api.get(f"/api/v1/surveys/{survey.slug}/results/").json()
    return {each["key"]: each for each in results["questions"] + results["background"]}


def read_page(client, survey, name="results", **query):
    return client.get(reverse(f"survey:{name}", args=[survey.pk]), query).content.decode()


def count_choices(result):
    return [choice["count"] for choice in result["choices"]]


def test_every_type_has_its_figures_and_its_sentence(api, owner_client, make_survey):
    survey = fill(make_survey(questions=QUESTIONNAIRE, min_group=1), RESPONSES)

    found = read_api(api, survey)

    proud, sick, age = found["proud"], found["sick"], found["age"]
    assert (proud["kind"], proud["type"], proud["epsilon"]) == ("direct", "scale", None)
    assert (proud["n"], proud["yes"], count_choices(proud)) == (97, 60, [0, 37, 0, 0, 60])
    assert proud["mean"] == pytest.approx((37 * 2 + 60 * 5) / 97)
    assert (age["mean"], age["median"]) == pytest.approx(((60 * 30 + 37 * 50) / 97, 30))
    assert (found["perks"]["n"], count_choices(found["perks"])) == (97, [60, 0, 60])
    assert (sick["yes"], sick["estimate"]) == pytest.approx((37, (0.37 - 1 / 6) * 2))
    assert sick["epsilon"] == pytest.approx(1.386294)
    assert count_choices(found["team"]) == [60, 37, 3]
    page = read_page(owner_client, survey)
    for sentence in (
        "62% chose “Agree” or “Strongly agree”.",
        "The mean is 3.86 (3.56 to 4.15), counting “Strongly disagree” as 1",
        "62% said yes.",
        "“Code” was chosen most, by 62%.",
        "The mean is 37.63, and the median 30.",
        "“Gym” and “Lunch” were ticked most, by 62% each.",
        "would truthfully choose “More often”.",
        "“Boredom” is the most common.",
        "ε = 1.10 to 1.61 per question",
        "by at most 5 to 1",
    ):
        assert sentence in page


@pytest.mark.parametrize("min_group", [1, 5])
def test_only_private_questions_are_live_and_on_the_projector(
    api, owner_client, make_survey, min_group
):
    survey = make_survey(questions=QUESTIONNAIRE, min_group=min_group)
    cast(survey, RESPONSES[0][0], times=20)
    update_survey(survey)

    found = read_api(api, survey)

    counted = 20 if min_group == 1 else 15
    assert count_choices(found["sick"]) == [counted, 0, 0]
    assert "team" not in found
    for key in ("proud", "remote", "editor", "age", "perks"):
        figures = [found[key], *(found[key]["choices"] or ())]
        given = {
            name for each in figures for name, value in each.items() if value not in (None, [])
        }
        assert given <= {
            "key",
            "text",
            "kind",
            "type",
            "top",
            "choices",
            "label",
            "noise",
            "reverse",
        }
    page = read_page(owner_client, survey)
    assert "5 questions are asked directly" in page
    assert page.count('id="result-') == 3
    slide = read_page(owner_client, survey, "projector", slide=4)
    assert "Question 2 of 3" in slide
    assert f"{counted} counted" in slide

    finish(survey)
    assert read_api(api, survey)["proud"]["yes"] == 20


@pytest.mark.parametrize(("answers", "shown"), [(0, False), (1, True)])
def test_a_direct_question_is_shown_if_its_noisy_n_reaches_1(
    api, owner_client, make_survey, answers, shown
):
    few = [({"tabs": 0, "sick": 0, "age": 63}, answers), ({"tabs": 0, "sick": 0, "proud": 1}, 20)]
    survey = fill(make_survey(questions=QUESTIONNAIRE), few)
    age = read_api(api, survey)["age"]
    assert [age[name] is not None for name in ("mean", "median", "ranges")] == [shown] * 3
    assert (age["n"], age["noise"]) == (answers, pytest.approx(1.048, abs=0.001))
    page = read_page(owner_client, survey)
    assert "the noise drowns them" in page
    assert "The noise adds " in page
    assert ("so the mean and the median are approximate" in page) is shown


def test_background_counts_hide_small_groups(api, owner_client, make_survey):
    survey = fill(make_survey(questions=QUESTIONNAIRE), RESPONSES)

    team = read_api(api, survey)["team"]

    assert (count_choices(team), team["n"], team["not_shown"]) == ([60, 37, 0], 97, 3)
    assert "any answer that fewer than 5 people gave" in read_page(owner_client, survey)


def test_background_counts_respect_a_holdout(api, owner, make_survey):
    even = [({"tabs": 0, "team": team}, 40) for team in range(3)]
    survey = fill(make_survey(holdout=True), even)

    team = read_api(api, survey)["team"]
    assert (team["sample"], count_choices(team)) == ("exploration", [20, 20, 20])

    end_holdout(survey, owner)
    team = read_api(api, survey)["team"]
    assert (team["sample"], count_choices(team)) == ("everyone", [40, 40, 40])


@pytest.mark.parametrize(
    ("labels", "points"),
    [
        ("0|1|2", (0, 1, 2)),
        ("-1|0|+1", (-1, 0, 1)),
        ("\N{MINUS SIGN}1|0|1", (-1, 0, 1)),
        ("0|5|20", (0, 5, 20)),
        ("3 Good|2|1 Bad", (3, 2, 1)),
        ("0 = Never|1|2 or more", (0, 1, 2)),
        ("0|1-2|3-5", (1, 2, 3)),
        ("Never|1|2", (1, 2, 3)),
        ("0.5|1.5|2.5", (1, 2, 3)),
    ],
)
def test_numbered_choices_count_as_their_numbers(labels, points):
    assert find_points(labels.split("|")) == points


def test_a_scale_from_0_to_10_has_its_mean_in_its_own_numbers(api, owner_client, make_survey):
    scale = {"key": "q", "text": "?", "kind": "direct", "type": "scale"}
    questions = [{**scale, "choices": [str(point) for point in range(11)]}]
    survey = fill(make_survey(questions=questions, min_group=1), [({"q": 7}, 30), ({"q": 9}, 30)])

    page = read_page(owner_client, survey)

    assert "The mean is 8.00" in page
    assert "The intervals allow for sampling," in page
    assert read_api(api, survey)["q"]["mean"] == pytest.approx(8)


@pytest.mark.parametrize("kind", ["private", "direct"])
def test_upgrading_restates_a_mean_that_was_stored_counted_from_1(api, make_survey, kind):
    questions = [{"key": "q", "text": "?", "kind": kind, "type": "scale", "choices": [*"025"]}]
    survey = make_survey(questions=questions, design="die", min_group=1)
    fill(survey, [({"q": 0}, 20), ({"q": 1}, 30), ({"q": 2}, 40)])
    right = read_api(api, survey)["q"]
    stored = Result.objects.get(survey=survey)
    stored.shares["q"] |= {"mean": 2.2, "mean_interval": [2.0, 2.4]}
    stored.save()

    def get_model(app, name):  # A later migration deletes the summaries.
        return MagicMock() if name == "StoredSummary" else apps.get_model(app, name)

    migration = import_module("analytics.migrations.0007_scale_means")
    migration.restate_means(MagicMock(get_model=get_model), None)

    found = read_api(api, survey)["q"]
    assert found["mean"] == pytest.approx(right["mean"])
    assert found["mean_interval"] == pytest.approx(right["mean_interval"])


def test_a_chart_holds_each_choice_within_its_interval(api, owner_client, make_survey):
    uncovered = [({"tabs": 0, "sick": 0}, 230), ({"tabs": 0, "sick": 1}, 90)]
    survey = fill(make_survey(questions=QUESTIONNAIRE), uncovered)

    never = read_api(api, survey)["sick"]["choices"][0]

    assert never["estimate"] < never["interval"][0]
    assert f"Never · {never['interval'][0]:.0%}" in read_page(owner_client, survey)
