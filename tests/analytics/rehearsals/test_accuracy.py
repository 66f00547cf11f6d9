"""A rehearsal's forecasts, against surveys that are simulated apart from it."""

from collections import Counter, defaultdict
from random import Random
from statistics import fmean

import numpy as np
import pytest

from analytics.disclosure.counting import count_totals
from analytics.rehearsals.scenario import Scenario
from analytics.rehearsals.simulation import rehearse
from analytics.results.groups import read_groups
from analytics.results.standouts import find_standouts
from surveys.ballot_box.patterns import Patterns
from surveys.models import Survey
from tests.analytics.rehearsals.staff import HEADCOUNTS, STAFF, invent_responses
from tests.helpers import fill

RESPONSES, SHARE, SURVEYS = 300, 0.2, 40


def close_surveys(make_survey, release):
    """Each table's hidden shares, and each group's margins, as owners would get them."""
    random, hidden, margins = Random(1), defaultdict(list), defaultdict(list)
    for _ in range(SURVEYS):
        sent = invent_responses(random, RESPONSES, SHARE)
        survey = fill(make_survey(questions=STAFF, release=release), [(each, 1) for each in sent])
        for table in read_groups(survey).tables:
            named = [group for group in table.groups if not group.other]
            given = sum(answers[table.by] is not None for answers in sent)
            hidden[table.by].append((given - sum(group.n for group in named)) / RESPONSES)
            for group in named:
                for result in (result for result in group.questions if result.interval):
                    low, high = result.interval
                    margins[group.label, result.kind].append((high - low) / 2)
    return hidden, margins


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
@pytest.mark.usefixtures("seeded_noise")
@pytest.mark.any_database
@pytest.mark.parametrize("release", ["rows", "tables"])
def test_margins_are_within_a_tenth_and_hidden_shares_within_five_points(make_survey, release):
    draft = Survey(questions=STAFF, release=release)
    tables = rehearse(draft, Scenario(RESPONSES, SHARE, HEADCOUNTS))["outlook"]["tables"]
    hidden, margins = close_surveys(make_survey, release)

    points = [abs(table["hidden"] - fmean(hidden[table["by"]])) for table in tables]
    ratios = [
        abs(group[kind]["margin"] / fmean(margins[group["label"], kind]) - 1)
        for table in tables
        for group in table["groups"]
        for kind in ("private", "direct")
        if group["shown"] >= 0.5
    ]
    print(f"{release}: hidden shares within {max(points):.1%}, margins within {max(ratios):.1%}")
    assert len(ratios) >= 28
    assert max(points) < 0.05
    assert max(ratios) < 0.1


@pytest.mark.parametrize(("share", "table", "code"), [(0.1, 0, 2), (0.8, 2, 1)])
@pytest.mark.slow
def test_the_gap_that_is_promised_stands_out_in_four_surveys_of_five(
    seeded_noise, share, table, code
):
    """Each group is tested on three private questions, and the forecast must allow for that."""
    others = [{"key": key, "text": key} for key in ("left", "lied")]
    draft, random = Survey(questions=STAFF + others, release="tables"), Random(2)
    outlook = rehearse(draft, Scenario(RESPONSES, share, HEADCOUNTS))["outlook"]["tables"][table]
    by, group, layout = outlook["by"], outlook["groups"][code], draft.get_layout()
    odd_share = share + group["private"]["gap"] * (1 if share < 0.5 else -1)

    def stands_out():
        ballots = [
            layout.encode(answers | {"left": random.randrange(2), "lied": random.randrange(2)})
            for answers in invent_responses(random, RESPONSES, share, (by, code), odd_share)
        ]
        responses = Patterns.from_ballots(ballots, layout.width)
        (tables,) = count_totals(layout.questions, draft.policy, responses, seeded_noise)
        standouts = find_standouts(draft.get_questions().private, tables)
        return any((s.group, s.question) == (group["label"], "bullied") for s in standouts)

    found = fmean(stands_out() for _ in range(120))
    print(f"{group['label']} at {odd_share:.0%} stood out in {found:.0%}")
    assert 0.73 < found < 0.92


TEAMS = [38, 30, 18, 32, 24, 14, 28, 22, 12, 26, 18, 10, 22, 16, 12, 20, 14, 8, 16, 12, 8]
NESTED = [
    *STAFF[:2],
    {**STAFF[2], "choices": [f"Department {number}" for number in range(7)]},
    {**STAFF[2], "key": "team", "choices": [f"Team {number}" for number in range(21)]},
]


def invent_nested_responses(random):
    """Each department has three teams, and 2% skip each optional question."""
    teams = random.sample([team for team, size in enumerate(TEAMS) for _ in range(size)], RESPONSES)
    return [
        {"bullied": int(random.random() < 0.25 + SHARE / 2)}
        | {key: code for key, code in optional.items() if random.random() > 0.02}
        for team in teams
        for optional in [{"proud": random.choice([1, 3]), "department": team // 3, "team": team}]
    ]


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
@pytest.mark.usefixtures("seeded_noise")
@pytest.mark.any_database
@pytest.mark.parametrize("release", ["rows", "tables"])
def test_with_teams_in_departments_no_group_of_five_is_missing_and_margins_hold(
    make_survey, release
):
    departments = [sum(TEAMS[first : first + 3]) for first in range(0, 21, 3)]
    headcounts = {
        question["key"]: dict(zip(question["choices"], sizes, strict=True))
        for question, sizes in zip(NESTED[2:], (departments, TEAMS), strict=True)
    }
    draft, random = Survey(questions=NESTED, release=release), Random(3)
    tables = rehearse(draft, Scenario(RESPONSES, SHARE, headcounts))["outlook"]["tables"]
    margins = defaultdict(list)
    for _ in range(SURVEYS):
        sent = invent_nested_responses(random)
        survey = fill(make_survey(questions=NESTED, release=release), [(each, 1) for each in sent])
        for table, question in zip(read_groups(survey).tables, NESTED[2:], strict=True):
            sizes = Counter(question["choices"][a[table.by]] for a in sent if table.by in a)
            named = [group for group in table.groups if not group.other]
            assert {g.label: g.n for g in named} == {k: n for k, n in sizes.items() if n >= 5}
            for group in named:
                assert all(result.n is not None for result in group.questions)
                for result in (result for result in group.questions if result.interval):
                    margins[group.label, result.kind].append(np.ptp(result.interval) / 2)

    ratios = [
        abs(group[kind]["margin"] / fmean(margins[group["label"], kind]) - 1)
        for table in tables
        for group in table["groups"]
        for kind in ("private", "direct")
    ]
    print(f"{release}: margins within {max(ratios):.1%}")
    assert (len(ratios), max(ratios) < 0.1) == (56, True)
