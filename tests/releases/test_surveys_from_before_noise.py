"""Surveys that were opened or closed before totals had noise, in the states that they were left."""

from importlib import import_module
from unittest.mock import patch

import pytest
from django.apps import apps

from analytics.models import GroupEstimates, StoredTables
from analytics.planning.methods_sheet import write_methods
from analytics.survey_worker import count_survey
from surveys.authoring.lifecycle import close_survey
from surveys.ballot_box.patterns import Patterns
from surveys.models import Survey
from surveys.models.tally import Tally
from tests.analytics.studies import BY_TEAM, LEVEL, ask, list_all
from tests.helpers import QUESTIONNAIRE, cast, fill, finish, run_jobs

pytestmark = pytest.mark.django_db(transaction=True)

QUESTIONS = [*QUESTIONNAIRE[1:4], *QUESTIONNAIRE[5:7], QUESTIONNAIRE[-1], LEVEL]
PEOPLE = [
    {"remote": int(n % 5 < 2), "age": 20 + n % 7, "tabs": n % 2, "sick": n % 3}
    | {"team": n // 20 % 3, "level": n // 60}
    for n in range(120)
]
CLAIM = "at most 3 times in 4"


@pytest.mark.usefixtures("seeded_noise")
@pytest.mark.parametrize(
    ("release", "spec", "yeses"),
    [
        ("rows", {**BY_TEAM, "question": "remote", "by": ["team", "level"]}, [8] * 6),
        ("tables", {**BY_TEAM, "question": "sick", "yes": ["Never"]}, [14, 14, 12]),
    ],
)
def test_a_registered_plan_that_is_now_refused_runs_before_the_answers_go(
    api, make_survey, release, spec, yeses
):
    survey = make_survey(questions=QUESTIONS, release=release)
    assert CLAIM in write_methods(survey)
    aged_20 = {"kind": "share", "question": "age", "yes": ["20"]}
    plan = [{**item, "hypothesis": "As registered."} for item in (spec, aged_20, BY_TEAM)]
    Survey.objects.filter(pk=survey.pk).update(plan=plan, holdout=False)
    for answers in PEOPLE:
        cast(survey, answers)
    close_survey(survey, survey.owner)
    count_survey(survey)
    finish(survey)
    run_jobs()

    early, share, usual = (
        api.get(f"/api/v1/surveys/{survey.slug}/analyses/{each['id']}/").json()
        for each in sorted(list_all(api, survey), key=lambda each: each["id"])
    )
    assert [(a["state"], a["planned"]) for a in (early, share, usual)] == [("done", True)] * 3
    assert [group["yes"] for group in early["result"]["groups"]] == yeses
    assert (share["result"]["yes"], share["result"]["n"]) == (18, 120)
    assert api.get(f"/api/v1/surveys/{survey.slug}/results/").json()["questions"][0]["noise"] > 0
    assert Patterns.from_bytes(Tally.objects.get().patterns).count_answered(0) == 0
    assert (survey.promises_noise, "runs on exact answers" in write_methods(survey)) == (
        False,
        True,
    )


@pytest.mark.parametrize("holdout", [False, True])
def test_a_final_survey_without_totals_gets_its_one_draw_and_keeps_its_tally(
    api, make_survey, seeded_noise, holdout
):
    # Every row keeps all answers in the tally and the halves, as every survey used to.
    survey = make_survey(questions=QUESTIONS, min_group=1, holdout=holdout)
    fill(survey, [(answers, 1) for answers in PEOPLE])
    address = f"/api/v1/surveys/{survey.slug}/"
    results, tally = api.get(f"{address}results/").json(), bytes(Tally.objects.get().patterns)
    for model in (StoredTables, GroupEstimates):
        model.objects.all().delete()
    Survey.objects.update(min_group=5, closed_with_exact_totals=True)
    survey.refresh_from_db()

    with patch("analytics.results.groups.WAIT_SECONDS", 0):
        assert api.get(f"{address}results/").json()["error"] == "not_ready"
    assert not StoredTables.objects.exists()
    GroupEstimates.objects.all().delete()
    import_module("analytics.migrations.0016_groups_of_final_surveys").ask_for_groups(apps, None)
    run_jobs()

    assert api.get(f"{address}results/").json() == results
    stored = StoredTables.objects.get().counts
    by_team = ask(api, survey, {**BY_TEAM, "question": "remote"})["result"]
    share = ask(api, survey, {"kind": "share", "question": "remote"})["result"]

    assert (by_team["noise"] > 1, share["noise"], share["yes"]) == (True, 0, 48)
    assert (StoredTables.objects.get().counts, bytes(Tally.objects.get().patterns)) == (
        stored,
        tally,
    )
    assert "remote" not in api.get(f"{address}rows.csv").getvalue().decode()
    assert CLAIM not in write_methods(survey)


def test_stored_tables_keep_their_merged_groups_and_withheld_counts(api, make_survey):
    survey = make_survey(questions=[QUESTIONNAIRE[2], QUESTIONNAIRE[-1]], release="tables")
    fill(survey, [({"editor": 0, "team": 0}, 50)])
    groups = [
        {"choices": ["Web"], "other": False, "n": 30}
        | {"cells": {"editor": [29, None, [20, None, None]]}},
        {"choices": ["Data", "Ops"], "other": True, "n": 20}
        | {"cells": {"editor": [21, None, [9, None, None]]}},
    ]
    groups = [group | {"incomplete": False} for group in groups]
    StoredTables.objects.update(counts={"n": 50, "fewest": 5, "tables": [["team", groups]]})
    Tally.objects.update(releases={"editor": {"shown": [50, 29, 19, 2], "held": [0, 0]}})
    GroupEstimates.objects.update(state="pending", started_at=None, result=None)

    import_module("analytics.migrations.0009_totals_of_closed_surveys").reshape_tables(apps, None)
    run_jobs()

    (table,) = api.get(f"/api/v1/surveys/{survey.slug}/groups/").json()["tables"]
    figures = [group["questions"][0] for group in table["groups"]]
    assert [(q["n"], q["noise"], [c["count"] for c in q["choices"]]) for q in figures] == [
        (29, 0, [20, None, None]),
        (21, 0, [9, None, None]),
    ]
    spec = {**BY_TEAM, "question": "editor"}
    together, apart = (
        ask(api, survey, spec | {"yes": yes}) for yes in (["Emacs", "Code"], ["Code"])
    )
    assert ([g["yes"] for g in together["result"]["groups"]], apart["result"]["groups"]) == (
        [9],
        [],
    )
    share = ask(api, survey, {"kind": "share", "question": "editor", "yes": ["Code"]})["result"]
    assert (share["yes"], share["n"]) == (2, 50)
