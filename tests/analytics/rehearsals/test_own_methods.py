"""Rehearsals of methods, lists, random questions and conditions."""

from collections import defaultdict
from random import Random
from statistics import fmean

import pytest

from analytics.rehearsals.people import simulate_codes
from analytics.rehearsals.scenario import Scenario
from analytics.rehearsals.simulation import rehearse
from analytics.results.groups import read_groups
from analytics.results.overall import read_results
from surveys.models import Survey
from tests.analytics.planning.own_methods import EVERYTHING, ROUTED, SITE
from tests.helpers import fill

SHARE = 0.2


def test_simulated_people_follow_the_routes_and_give_the_share_back_under_every_method():
    perks = {"key": "perks", "kind": "direct", "type": "multiple", "text": "Perks"}
    later = {"key": "floor", "section": "Later", "section_if": {"perks": ["Gym"], "block": ["B"]}}
    questions = [*EVERYTHING, perks | {"choices": ["Car", "Gym"]}, SITE | later]
    draft = Survey(questions=questions, min_group=1)
    layout, result = draft.get_layout(), rehearse(draft, Scenario(8000, SHARE))

    for row in simulate_codes(draft, layout, Scenario(300), 0):
        assert not list(layout.list_misroutes(row.tobytes()))
    for key in ("lied", "stole", "doped", "bribed", "sold", "cheated"):
        found = result["overall"][key]
        assert abs(found["unbiased_estimate"] - SHARE) < 3 * found["standard_error"], key
    floors = next(table for table in result["outlook"]["tables"] if table["by"] == "floor")
    assert floors["groups"][0]["responses"] == pytest.approx(8000 * 3 / 4 / 2 / 2, rel=0.06)
    assert result["overall"]["cheated"]["n"] == pytest.approx(1000, rel=0.12)


def test_a_group_that_a_condition_leaves_out_has_no_forecast():
    routed = ROUTED | {"show_if": {"site": ["North"]}}
    draft = Survey(questions=[SITE, routed], release="tables")
    outlook = rehearse(draft, Scenario(300, SHARE, {"site": {"North": 100, "South": 300}}))[
        "outlook"
    ]
    north, south = outlook["tables"][0]["groups"]

    assert (bool(north["private"]), south["private"]) == (True, None)
    assert north["private"]["gap"] is None
    assert outlook["questions"][0]["asked"] == pytest.approx(73, abs=2)


def invent_response(random):
    """What one person sends, worked out with nothing of the rehearsal's code."""

    def flip(chance):
        return int(random.random() < chance)

    def throw():
        return flip(SHARE) if flip(1 / 2) else flip(1 / 2)

    block, site, half, longer, spin = (
        flip(3 / 4),
        flip(1 / 2),
        flip(1 / 2),
        flip(1 / 2),
        flip(5 / 12),
    )
    return {
        "block": block,
        "site": site,
        "lied": throw(),
        "stole": flip(4 / 5) if spin else flip(SHARE),
        "doped": [half, int(flip(SHARE) == flip(3 / 4 if half else 1 / 4))],
        "bribed": flip(SHARE) if flip(2 / 3) else flip(1 / 2),
        "sold": [longer, sum(flip(1 / 2) for _ in range(3)) + longer * flip(SHARE)],
        "cheated": None if block or site else throw(),
    }


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
@pytest.mark.any_database
def test_each_questions_margins_are_within_a_tenth_of_what_closed_surveys_give(make_survey):
    random, found = Random(1), defaultdict(list)
    for _ in range(20):
        sent = [(invent_response(random), 1) for _ in range(1000)]
        survey = fill(make_survey(questions=EVERYTHING, min_group=1), sent)
        north = next(table for table in read_groups(survey).tables if table.by == "site").groups[0]
        for place, results in (("everyone", read_results(survey)), ("middle_group", north)):
            for result in results.questions:
                found[result.key, place].append((result.interval[1] - result.interval[0]) / 2)

    outlook = rehearse(Survey(questions=EVERYTHING, min_group=1), Scenario(1000, SHARE))["outlook"]
    ratios = {
        (each["key"], place): each[place]["margin"] / fmean(found[each["key"], place])
        for each in outlook["questions"]
        for place in ("everyone", "middle_group")
    }
    print(ratios)
    assert len(ratios) == 10
    assert ratios == pytest.approx(dict.fromkeys(ratios, 1), abs=0.1)
