"""Analyses of a survey that keeps group totals only, against counts made from its people."""

import html
import random

import pytest
from django.urls import reverse

from tests.analytics.studies import BY_TEAM, LEVEL, ask, list_all, refuse
from tests.exports.answered import read_workbook
from tests.helpers import QUESTIONNAIRE, fill, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)

TEAMS = ["Web", "Data", "Ops", "Law"]
EDITORS = ["Vim", "Emacs", "Code", "Ed"]
CHOICES = {"team": TEAMS, "editor": EDITORS}
QUESTIONS = [
    *({**q, "choices": CHOICES[q["key"]]} if q["key"] in CHOICES else q for q in QUESTIONNAIRE),
    LEVEL,
]
POPULATION = {"Web": 0.4, "Data": 0.4, "Ops": 0.15, "Law": 0.05}
WEIGHTS = {**BY_TEAM, "kind": "weights", "population": POPULATION}


def invent_people():
    """Ops and Law are too small to show."""
    chance = random.Random(3)
    teams = [0] * 120 + [1] * 80 + [2] * 4 + [3] * 2 + [None] * 6
    editors = [1] * 4 + [3] * 4 + [0] * 91 + [2] * 113
    chance.shuffle(editors)
    return [
        {
            "team": team,
            "level": number % 2,
            "editor": editor,
            "tabs": int(chance.random() < 0.45),
            "sick": chance.randrange(3),
            "leave": chance.randrange(4) if team != 0 or number % 7 else None,
            "proud": chance.randrange(5),
            "remote": int(number == 0),
            "age": chance.randrange(20, 60),
            "perks": [code for code in range(3) if chance.random() < 0.4],
        }
        for number, (team, editor) in enumerate(zip(teams, editors, strict=True))
    ]


PEOPLE = invent_people()


def count(key, codes, teams):
    answers = [p[key] for p in PEOPLE if p["team"] in teams and p[key] is not None]
    ticked = [answer if isinstance(answer, list) else [answer] for answer in answers]
    return sum(bool(set(codes) & set(each)) for each in ticked), len(answers)


@pytest.fixture
def close(make_survey):
    def make(people=PEOPLE, **fields):
        survey = make_survey(questions=QUESTIONS, release="tables", **fields)
        return fill(survey, [(person, 1) for person in people])

    return make


@pytest.fixture
def read(owner_client):
    return lambda name, *args: html.unescape(
        owner_client.get(reverse(f"survey:{name}", args=args)).text
    )


def test_breakdowns_of_every_type_count_what_the_people_sent(api, close):
    survey = close()
    # The question, its `yes`, their codes, the chance of a forced yes, and that of no forcing.
    for key, yes, codes, forced, kept in (
        ("tabs", [], [1], 1 / 4, 1 / 2),
        ("sick", [], [2], 1 / 6, 1 / 2),
        ("editor", ["Ed"], [3], 0, 1),
        ("leave", ["Pay", "Hours"], [0, 2], 1 / 4, 1 / 2),
        ("proud", [], [3, 4], 0, 1),
        ("editor", ["Vim"], [0], 0, 1),
        ("editor", ["Emacs", "Ed"], [1, 3], 0, 1),
        ("editor", ["Vim", "Emacs", "Ed"], [0, 1, 3], 0, 1),
        ("perks", ["Bike"], [1], 0, 1),
    ):
        result = ask(api, survey, {**BY_TEAM, "question": key, "yes": yes})["result"]
        counts = [count(key, codes, [team]) for team in (0, 1)]
        assert [(group["yes"], group["n"]) for group in result["groups"]] == counts, (key, yes)
        assert [group["unbiased_estimate"] for group in result["groups"]] == pytest.approx(
            [(said / n - forced) / kept for said, n in counts]
        )
        assert result["not_shown"] == 12


@pytest.mark.parametrize("min_group", [1, 5])
def test_a_scale_is_split_only_into_favourable_and_not(api, close, read, min_group):
    survey = close(min_group=min_group)
    for key, yes in (("proud", ["Neutral"]), ("sick", ["Once", "More often"])):
        refusal = refuse(api, survey, {**BY_TEAM, "question": key, "yes": yes})
        assert "only its favourable answers" in refusal["detail"]
    assert 'type="radio" name="yes-perks"' in read("new_analysis", survey.pk, "breakdown")


def test_weights_treat_the_merged_groups_as_one_stratum(api, close, read):
    survey = close()
    analysis = ask(api, survey, WEIGHTS)
    strata = [(0.4, [0]), (0.4, [1]), (0.2, [2, 3, None])]
    counted = [(share, *count("tabs", [1], teams)) for share, teams in strata]
    result = analysis["result"]
    assert result["unbiased_estimate"] == pytest.approx(
        sum(share * (2 * yes / n - 1 / 2) for share, yes, n in counted)
    )
    assert result["effective_n"] == pytest.approx(1 / sum(share**2 / n for share, _, n in counted))
    assert (result["not_shown"], result["unweighted"]["n"]) == (0, len(PEOPLE))
    assert "“Ops, Law or not stated” is weighted as one" in read(
        "analysis", survey.pk, analysis["id"]
    )

    halves = {"Web": 0.5, "Data": 0.5, "Ops": 0, "Law": 0}
    result = ask(api, survey, {**WEIGHTS, "population": halves})["result"]
    assert result["unbiased_estimate"] == pytest.approx(
        sum(y / n for _, y, n in counted[:2]) - 1 / 2
    )
    assert result["not_shown"] == 12


@pytest.mark.parametrize("people", [PEOPLE, PEOPLE[:4]], ids=["many", "too few"])
def test_a_plan_runs_at_closing_from_the_tables(api, close, read, people):
    survey = close(people, plan=[BY_TEAM, {"kind": "share", "question": "tabs"}, WEIGHTS])
    run_jobs()
    analyses = {a["spec"]["kind"]: ask(api, survey, a["spec"]) for a in list_all(api, survey)}
    assert [(a["planned"], a["state"]) for a in analyses.values()] == [(True, "done")] * 3
    groups = [(g["yes"], g["n"]) for g in analyses["breakdown"]["result"]["groups"]]
    assert groups == [count("tabs", [1], [team]) for team in (0, 1) if people is PEOPLE]
    assert all(
        "blank" not in read("analysis", survey.pk, a["id"]).replace("_blank", "")
        for a in analyses.values()
    )


def test_pages_offer_only_what_tables_give_and_say_why(close, make_draft, owner_client, read):
    draft = make_draft(questions=QUESTIONS, release="tables")
    for survey, kinds in (
        (draft, ["share", "breakdown", "weights"]),
        (close(), ["breakdown", "weights"]),
    ):
        response = owner_client.get(reverse("survey:analyses", args=[survey.pk]))
        assert [kind.kind for kind in response.context["kinds"]] == kinds
        assert "this survey keeps group totals only" in response.text
        assert "Keep a holdout" not in response.text
        assert 'name="also_by"' not in read("new_analysis", survey.pk, "breakdown")
        address = reverse("survey:new_analysis", args=[survey.pk, "regression"])
        assert owner_client.get(address).status_code == 302


def test_background_counts_are_told_as_merged_and_not_as_too_low(api, close, read):
    survey = close()
    page = read("results", survey.pk)
    sheets = read_workbook(api.get(f"/api/v1/surveys/{survey.slug}/results.xlsx").content)
    assert [row[4:7] for row in sheets["Background"][1:5]] == [
        [12, team, size] for team, size in zip(TEAMS, (120, 80, 0, 0), strict=True)
    ]
    assert page.count("In “Other”") == 2
    for text in (page, str(sheets["About"])):
        assert ("too low" in text, "blanked" in text) == (False, False)
