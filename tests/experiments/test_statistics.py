"""The coverage of a difference between arms, and the planner against simulated experiments."""

from functools import cache

import numpy as np
import pytest

from analytics.experiments.planner import forecast_experiment
from analytics.stats.comparisons.groups import compare_samples, find_anytime_difference
from analytics.stats.likelihood import judge_counts
from analytics.stats.rates import to_rate
from analytics.stats.shares.counts import Counted
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import DIE, DIRECT, THREE_COIN, TWO_COIN

PLANNER = "/api/v1/planner/experiment/"


def count(yes, n, design):
    return Counted(YesCount(yes, n), design)


def watch(*counts):
    return lambda confidence: count(*counts).estimate(confidence).anytime_interval


@cache
def subtract(arm, reference):
    return compare_samples({"reference": count(*reference), "arm": count(*arm)}).differences[0]


def simulate(designs, shares, sizes, times):
    chance = np.random.default_rng(1)
    draws = [
        [(int(yes), n, design) for yes in chance.binomial(n, to_rate(share, design), times)]
        for design, share, n in zip(designs, shares, sizes, strict=True)
    ]
    return list(map(subtract, *draws))


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.02, 0.1, 0.5])
@pytest.mark.parametrize(("other", "part"), [(DIRECT, 1), (DIRECT, 0.5), (DIE, 1)])
def test_a_differences_interval_covers_the_truth(share, other, part):
    found = simulate((TWO_COIN, other), (share, part * share), (400, 200), 1000)

    covered = np.mean(
        [low <= share - part * share <= high for low, high in (d.interval for d in found)]
    )

    assert 0.935 <= covered <= 0.995


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.02, 0.1, 0.5])
def test_the_anytime_interval_covers_the_truth_at_every_look(share):
    chance, looks, missed = np.random.default_rng(1), np.arange(1, 9) * 50, 0
    for _ in range(40):
        coins, die = (
            chance.binomial(50, to_rate(share, design), len(looks)).cumsum()
            for design in (TWO_COIN, DIE)
        )
        intervals = [
            find_anytime_difference(watch(a, n, TWO_COIN), watch(b, n, DIE))
            for a, b, n in zip(coins, die, looks, strict=True)
        ]
        missed += not all(low <= 0 <= high for low, high in intervals)
    assert missed <= 2
    assert intervals[-1][1] - intervals[-1][0] < 0.7


@pytest.mark.slow
def test_the_planned_size_and_split_have_their_power():
    best = forecast_experiment([TWO_COIN, DIRECT], [0.3, 0.2]).best

    found = simulate((TWO_COIN, DIRECT), (0.3, 0.2), best.arm_sizes, 1500)

    assert np.mean([each.test.p_value < 0.05 for each in found]) == pytest.approx(0.8, abs=0.03)


def test_two_like_arms_need_what_two_groups_do():
    forecast = forecast_experiment([TWO_COIN] * 2, [0.3, 0.2], respondents=2000)

    assert forecast.best == forecast.even
    assert forecast.even.arm_sizes == [1471, 1471]  # Both figures are those of R's rr.
    assert forecast.even.power == pytest.approx(0.6368, abs=1e-4)


def test_the_noisier_arm_gets_more_people(api):
    query = "design=two-coin&share=0.3&design=direct&share=0.2&weight=1&weight=3"

    body = api.get(f"{PLANNER}?{query}").json()

    # Neyman's split, in proportion to the standard deviations 0.98 and 0.4, is 71 to 29.
    assert abs(body["best"]["weights"][0] - 71) <= 2
    totals = [body[name]["respondents"] for name in ("best", "even", "given")]
    assert totals == sorted(set(totals))
    four = forecast_experiment([TWO_COIN, DIE, THREE_COIN, DIRECT], [0.3, 0.3, 0.3, 0.2])
    assert four.best.weights[:3] == sorted(four.best.weights[:3], reverse=True)
    assert four.best.respondents < four.even.respondents
    assert four.best.power == pytest.approx(0.8, abs=0.002)


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("design=die&share=0.2", "two to eight arms"),
        ("design=die&design=die&share=0.2", "each arm a design and a share"),
        ("design=die&design=direct&share=0.2&share=0.2", "must differ"),
        ("design=die&design=coin&share=0.2&share=0.3", "not a valid choice"),
        ("design=die&design=die&share=nan&share=0.3", "valid number"),
        ("design=die&design=die&share=0.2&share=0.3&power=0.01", "at least 50%"),
    ],
)
def test_the_planner_names_what_it_cannot_use(api, query, reason):
    assert reason in api.get(f"{PLANNER}?{query}").json()["detail"]


def test_balance_is_judged_against_the_weights():
    assert judge_counts([300, 100], [0.75, 0.25]).p_value == 1
    assert judge_counts([0, 0], [0.5, 0.5]).p_value == 1
    # 2 × (60 ln 1.2 + 40 ln 0.8)
    assert judge_counts([60, 40], [0.5, 0.5]).statistic == pytest.approx(4.0271, abs=1e-4)
