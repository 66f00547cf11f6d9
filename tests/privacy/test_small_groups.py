"""In rows, and in all that is counted from them, no subtraction isolates a small group."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from django.urls import reverse
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from analytics.analyses.requests import list_analyses, request_analysis
from analytics.disclosure.blanking import hide_small_groups
from analytics.holdouts.checks import request_check
from analytics.holdouts.findings import Finding
from surveys.definition.answer_types import SKIP
from surveys.definition.question_rules import clean_questions
from surveys.models import Survey
from tests.analytics.studies import BY_LEVEL, BY_TEAM, STUDY, ask
from tests.helpers import fill
from tests.privacy.outputs import fetch_everything
from tests.privacy.replaying import ReplayedNoise, close_again
from tests.surveys.test_small_group_rule import to_patterns

KEYS = [question["key"] for question in STUDY]
SPECS = [
    BY_TEAM,
    {**BY_TEAM, "question": "copied", "by": ["team", "level"]},
    {**BY_TEAM, "kind": "regression", "by": ["team", "level"]},
    {**BY_TEAM, "kind": "weights", "population": {"Web": 0.5, "Data": 0.5, "Ops": 0}},
    {"kind": "associations"},
    {"kind": "how_many", "questions": ["tabs", "copied"]},
]
backgrounds = st.tuples(st.sampled_from([0, 1, 2, SKIP]), st.sampled_from([0, 1, SKIP]))
# How many people have each team and level.
staffs = st.dictionaries(backgrounds, st.integers(1, 14), min_size=2)
THREE_IN_OPS = {(0, 0): 12, (0, 1): 11, (1, 0): 6, (1, 1): 14, (2, 0): 2, (2, 1): 1}


def answer(staff, chance):
    return [
        (chance.choice([0, 1]), chance.choice([0, 1, SKIP]), *background)
        for background, size in staff.items()
        for _ in range(size)
    ]


def to_responses(people):
    return [({k: c for k, c in zip(KEYS, p, strict=True) if c != SKIP}, 1) for p in people]


def find_crowds(people, min_group):
    """Who hides among whom: a person's background is traced through the rule by a marker."""
    survey = Survey(questions=clean_questions([{"text": "Marker"}, *STUDY[2:]]))
    marked = Counter((place, *person[2:]) for place, person in enumerate(people))
    crowds = defaultdict(list)
    shown = hide_small_groups(to_patterns(marked), survey.get_questions(), min_group)
    for place, *background in shown.codes.tolist():
        crowds[tuple(background)].append(place)
    return list(crowds.values())


@pytest.mark.django_db(transaction=True)
@settings(max_examples=1, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(staffs, st.integers(2, 6), st.booleans(), st.integers(0, 100))
@example(THREE_IN_OPS, 5, False, 0)
@example(THREE_IN_OPS, 5, True, 0)
@pytest.mark.slow
@pytest.mark.any_database
def test_no_output_changes_when_reports_are_swapped_within_crowds_of_the_smallest_group(
    make_survey, owner, owner_client, api, monkeypatch, staff, min_group, holdout, seed
):
    """Then nothing that can be worked out from all outputs together tells those people apart.

    The noisy counts are held as they were drawn, so this is about all that is exact.
    """
    monkeypatch.setattr(
        "analytics.disclosure.closing.default_rng", lambda: np.random.default_rng(seed)
    )
    noise = ReplayedNoise(monkeypatch)
    chance = random.Random(seed)
    people = answer(staff, chance)
    survey = make_survey(questions=STUDY, min_group=min_group, holdout=holdout, plan=[BY_LEVEL])
    fill(survey, to_responses(people))
    for spec in SPECS:
        request_analysis(survey, owner, spec)
    for team in ("Web", "Data", "Ops") if holdout else ():
        request_check(survey, owner, Finding("tabs", {"team": team}))

    swapped = list(people)
    for crowd in find_crowds(people, min_group):
        assert len(crowd) >= min_group
        for place, other in zip(crowd, chance.sample(crowd, len(crowd)), strict=True):
            swapped[place] = people[other][:2] + people[place][2:]

    outputs = []
    for responses in (people, swapped):
        close_again(survey, to_patterns(Counter(responses)), noise)
        outputs.append(fetch_everything(owner_client, api, survey))
    assert {analysis.state for analysis in list_analyses(survey)} == {"done"}
    assert [address for address in outputs[0] if outputs[0][address] != outputs[1][address]] == []
    survey.delete()


@pytest.mark.django_db(transaction=True)
def test_a_team_of_three_is_in_no_breakdown_and_rows_say_whom_they_lost(
    api, owner_client, make_survey
):
    people = answer(THREE_IN_OPS, random.Random(0))
    survey = fill(make_survey(questions=STUDY), to_responses(people))

    one_way, two_way = (ask(api, survey, {**BY_TEAM, "by": by}) for by in (["team"], KEYS[2:]))

    assert [group["n"] for group in one_way["result"]["groups"]] == [23, 20]
    assert (one_way["result"]["not_shown"], two_way["result"]["not_shown"]) == (3, 9)
    assert two_way["result"]["lost"] == [
        {"by": "team", "group": "Data", "n": 20, "lost": 6},
        {"by": "level", "group": "New", "n": 20, "lost": 8},
        {"by": "level", "group": "Senior", "n": 26, "lost": 1},
    ]
    page = owner_client.get(reverse("survey:analysis", args=[survey.pk, two_way["id"]])).text
    assert page.index("6 of 20 in") < page.index('class="tc-finding"')
    rows = api.get(f"/api/v1/surveys/{survey.slug}/rows.csv").getvalue().decode()
    assert "Ops" not in f"{one_way['result']}{two_way['result']}{rows}"
