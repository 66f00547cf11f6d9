"""Seeded simulations of scores. `python -m benchmarks.score_calibration` prints the figures."""

import pytest

from analytics.stats.evidence import adjust_in_parts
from tests.stats.score_surveys import (
    CASES,
    SETTINGS,
    measure_changes,
    measure_false_standouts,
    measure_misses,
    measure_power,
)


@pytest.mark.parametrize("setting", SETTINGS)
def test_an_interval_misses_at_most_65_times_in_1000(setting):
    found = [measure_misses(setting, case) for case in CASES]
    assert 0.03 < max(found) <= 0.065


def test_four_private_questions_find_a_department_that_one_mostly_misses():
    assert measure_power(1, surveys=30) < 0.35 < 0.5 <= measure_power(4, surveys=30)


@pytest.mark.parametrize(("kind", "share"), [("direct", 0.03), ("direct", 0.5), ("private", 0.08)])
@pytest.mark.slow
def test_scores_seldom_stand_out_where_no_group_differs(kind, share):
    assert measure_false_standouts(kind, share) <= 0.065


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.slow
def test_a_score_that_has_not_changed_seldom_seems_to(setting):
    missed, clear = zip(*(measure_changes(setting, case) for case in CASES), strict=True)
    assert max(missed) <= 0.065
    assert sum(clear) / len(clear) <= 0.065


def test_scores_and_questions_share_one_false_discovery_rate():
    assert adjust_in_parts([[0.01], [0.01, 0.9]]) == [[0.02], [0.04, 1]]
    assert adjust_in_parts([[], [0.01, 0.9]]) == [[], [0.02, 0.9]]
