import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency, false_discovery_control

from analytics.stats.comparisons.groups import compare_waves
from analytics.stats.evidence import adjust_p_values
from analytics.stats.shares.counts import Counted
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import DIE, THREE_COIN, TWO_COIN
from tests.stats.checks import ANY_DESIGNS, assert_plain, compare_counts


def test_two_groups_match_rrreg():
    breakdown = compare_counts({"men": (497, 1312), "women": (334, 1123)}, DIE)
    (difference,) = breakdown.differences
    assert (difference.label, difference.reference) == ("women", "men")
    assert difference.estimate == pytest.approx(-0.122090, abs=1e-6)
    half_width = 1.96 * difference.standard_error
    assert difference.interval == pytest.approx(
        (-0.12209 - half_width, -0.12209 + half_width), abs=1e-3
    )
    assert breakdown.test.statistic == pytest.approx(17.9174, abs=1e-4)


def test_away_from_the_boundary_the_test_is_the_g_test_of_the_reports():
    test = compare_counts({"a": (40, 100), "b": (110, 200), "c": (30, 90)}, TWO_COIN).test
    expected = chi2_contingency([[40, 60], [110, 90], [30, 60]], lambda_="log-likelihood")
    assert (test.p_value, test.degrees_of_freedom) == (pytest.approx(expected.pvalue), 2)


def test_groups_that_are_both_estimated_at_zero_do_not_differ():
    breakdown = compare_counts({"a": (100, 1000), "b": (240, 1000)}, TWO_COIN)
    assert breakdown.test.p_value == pytest.approx(1, abs=1e-3)
    low, high = breakdown.differences[0].interval
    assert low < 0 < high


def test_a_group_without_answers_is_listed_but_not_compared():
    counts = {"none": (0, 0), "a": (40, 100), "b": (50, 100)}
    breakdown = compare_counts(counts, TWO_COIN)
    assert [group.n for group in breakdown.groups] == [0, 100, 100]
    assert [(d.label, d.reference) for d in breakdown.differences] == [("b", "a")]
    assert breakdown.test.degrees_of_freedom == 1
    assert compare_counts(counts, TWO_COIN, reference="b").differences[0].estimate == pytest.approx(
        -0.2
    )


def test_one_group_gives_no_test():
    breakdown = compare_counts({"a": (4, 10), "b": (0, 0)}, TWO_COIN)
    assert (breakdown.test, breakdown.warnings) == (None, ("too_few_groups",))


def test_an_unknown_reference_is_refused():
    with pytest.raises(ValueError, match="'c' is not one of the groups"):
        compare_counts({"a": (4, 10)}, TWO_COIN, reference="c")


@pytest.mark.parametrize("design", ANY_DESIGNS, ids=str)
def test_extreme_groups_give_plain_figures(design):
    breakdown = compare_counts({"a": (0, 1), "b": (9, 9), "c": (0, 10**6), "d": (0, 0)}, design)
    assert_plain(breakdown)
    assert breakdown.warnings == ("few_reports",)
    assert all(-1 <= d.interval[0] < d.interval[1] <= 1 for d in breakdown.differences)


def test_each_wave_is_read_through_its_own_design_and_set_against_the_last():
    trend = compare_waves(
        {
            "2024": Counted(YesCount(400, 1000), TWO_COIN),
            "2025": Counted(YesCount(0, 0), TWO_COIN),
            "2026": Counted(YesCount(350, 1000), THREE_COIN),
            "2027": Counted(YesCount(200, 1000), THREE_COIN),
        }
    )
    assert_plain(trend)
    steady, fall = trend.changes
    assert (steady.reference, steady.estimate) == ("2024", pytest.approx(0))
    assert steady.test.statistic == pytest.approx(0, abs=1e-6)
    assert (fall.reference, fall.estimate) == ("2026", pytest.approx(-0.2))
    assert trend.warnings == ("independent_waves",)


def test_adjustment_keeps_order_and_passes_over_missing_tests():
    assert adjust_p_values([0.04, None, 0.01, 0.9]) == pytest.approx((0.06, None, 0.03, 0.9))
    assert adjust_p_values([None, 0.02]) == (None, 0.02)
    assert adjust_p_values([]) == ()


@given(st.lists(st.floats(0, 1) | st.sampled_from([0.01, 0.05]), min_size=1))
def test_adjusted_values_equal_those_of_scipy(p_values):
    assert adjust_p_values(p_values) == pytest.approx(false_discovery_control(p_values))


@pytest.mark.parametrize("wrong", [float("nan"), -0.1, 1.1])
def test_adjustment_refuses_what_is_no_p_value(wrong):
    with pytest.raises(ValueError, match="from 0 to 1"):
        adjust_p_values([0.5, wrong, 0.01])
