"""A list's statistics, against published figures, direct computation and seeded simulations."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from analytics.stats.comparisons.weights import weigh
from analytics.stats.lists.rows import build_list_rows, spread_counts
from tests.stats.lists import simulated_lists as lists
from tests.stats.lists.race import BY_SOUTH, LONG, SHORT
from twocoin.stats import (
    TWO_COIN,
    Categorical,
    Numeric,
    Randomized,
    compare_lists,
    estimate_list,
    fit_joint_regression,
    fit_list_regression,
)


def test_the_share_is_welchs_difference_in_means():
    short, long = (np.repeat(range(len(half)), half) for half in BY_SOUTH["1"])
    expected, found = stats.ttest_ind(long, short, equal_var=False), estimate_list(*BY_SOUTH["1"])
    assert found.estimate / found.standard_error == pytest.approx(expected.statistic)
    assert found.interval == pytest.approx(expected.confidence_interval(), abs=1e-3)


def test_an_interval_has_width_even_if_everyone_agrees_or_the_gap_is_negative():
    assert estimate_list([0, 50, 0], [0, 50, 0, 0]).interval == pytest.approx((0, 0.078), abs=1e-3)
    below = estimate_list([0, 100, 300], [0, 300, 100, 0])
    assert (below.unbiased_estimate, below.estimate) == (-0.5, 0)
    assert below.interval[1] > 0.05
    assert below.warnings == ("design_effect",)


def test_a_group_that_lacks_a_half_is_left_out_of_the_comparison():
    found = compare_lists({"few": ([1, 0, 0, 0], [0, 5, 0, 0, 0]), **BY_SOUTH}, reference="few")
    assert found.groups[0].warnings == ("half_missing",)
    assert [(each.label, each.reference) for each in found.differences] == [("1", "0")]
    assert found.test.degrees_of_freedom == 1


def test_the_design_effect_test_follows_its_distribution_for_six_items():
    """The statistic is a projection, so its null distribution can be simulated directly."""
    short, long = np.array([9, 30, 60, 90, 60, 30, 21]), np.array([9, 40, 66, 84, 60, 24, 12, 5])
    found = estimate_list(short, long).design_effect
    at_most = [np.cumsum(half)[:6] / 300 for half in (short, long)]
    covariance = sum(np.minimum.outer(f, f) - np.outer(f, f) for f in at_most) / 300
    root = np.linalg.cholesky(covariance)

    def project(whitened):
        return optimize.nnls(np.linalg.inv(root), whitened)[1] ** 2

    statistic = project(np.linalg.solve(root, at_most[0] - at_most[1]))
    draws = np.random.default_rng(0).normal(size=(8000, 6))
    assert found.statistic == pytest.approx(statistic, rel=1e-2)
    expected = 2 * np.mean([project(draw) > statistic for draw in draws])
    assert 0.05 < found.p_value == pytest.approx(expected, abs=0.03)


def test_weights_count_as_people_in_the_estimate_but_not_in_its_error():
    rows = spread_counts(SHORT, LONG)
    weights = np.where(rows.answers == 4, 3.0, 1.0)
    weighted = build_list_rows(rows.answers, rows.treated, 3, rows.people, 7 * weights)
    found, tripled = weighted.estimate_overall(), estimate_list(SHORT, [*LONG[:4], 3 * LONG[4]])
    assert found.estimate == pytest.approx(tripled.estimate)
    assert found.standard_error > 1.05 * tripled.standard_error

    groups = {label: spread_counts(*halves) for label, halves in BY_SOUTH.items()}
    assert weigh(groups, {"0": 0, "1": 1}).estimate == pytest.approx(0.258651, 1e-5)


def test_the_regression_is_the_maximum_of_imais_likelihood():
    random, n = np.random.default_rng(0), 5000
    age, (sex, treated) = random.normal(40, 10, n), random.integers(2, size=(2, n))
    trait = random.random(n) < special.expit(-3 + 0.06 * age + 0.5 * sex)
    answers = random.binomial(3, special.expit(0.5 - 0.4 * sex)) + treated * trait
    columns = np.column_stack([np.ones(n), age / 10, sex])

    def depth(coefficients):
        share, chance = special.expit(coefficients.reshape(2, 3) @ columns.T)
        without, having = (stats.binom.pmf(answers - k, 3, chance) for k in (0, 1))
        return -np.log(without + treated * share * (having - without)).sum()

    best = optimize.minimize(depth, np.zeros(6), method="BFGS", jac="3-point")
    covariates = [Numeric("age", age / 10), Categorical("sex", sex, ["F", "M"])]
    fit = fit_list_regression(answers, treated, 3, covariates)
    terms = fit.terms + fit.control_terms
    assert (fit.log_likelihood, fit.warnings) == (pytest.approx(-best.fun), ())
    assert [term.coefficient for term in terms] == pytest.approx(best.x, abs=1e-3)
    assert fit.effects[0].test.p_value < 0.001
    even = fit_list_regression(answers, treated, 3, covariates, weights=np.full(n, 2.0))
    errors = [term.standard_error for term in even.terms + even.control_terms]
    assert errors == pytest.approx([term.standard_error for term in terms], rel=0.1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: estimate_list(SHORT, SHORT), "one number more"),
        (lambda: estimate_list([1, -1], [1, 1, 1]), "count of 0 or more"),
        (lambda: fit_list_regression([4], [0], 3, []), "from 0 to 3, or to 4 for the long list"),
        (lambda: fit_list_regression([1], [2], 3, []), "1 for the long list"),
    ],
)
def test_impossible_counts_are_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.02, 0.1, 0.5])
def test_intervals_cover_and_tests_keep_their_size(share):
    """Each bound is 5% plus two of the simulation's standard errors."""
    assert 0.01 < lists.measure_misses(share, 1200, 2000) < 0.06
    assert lists.measure_misses(share, 60, 1000, lists.OPPOSED) < 0.064
    assert lists.measure_anytime_misses(share, 2000, 100, looks=10) < 0.094
    assert lists.measure_design_alarms(share, 400, 500) < 0.07
    assert lists.measure_design_alarms(share, 100, 200, lists.LOPSIDED) < 0.081
    assert max(lists.measure_groups(share, 2000, 200)) < 0.081
    assert max(lists.measure_regression(share, 600, 60)) < 0.107


@pytest.mark.slow
def test_a_design_effect_is_noticed_and_a_wrong_model_still_gives_honest_intervals():
    assert lists.measure_design_alarms(0.02, 2000, 100, deflating=0.25) > 0.9
    # The likelihood's own interval for the odds ratio misses in a third of these surveys.
    *errors, reported = lists.measure_regression(0.5, 4000, 40, spread=1.5)
    assert (max(errors) < 0.12, reported > 0.9) == (True, True)


def test_a_model_of_two_equations_that_does_not_converge_gives_no_figures(monkeypatch):
    monkeypatch.setattr("analytics.stats.regression.fitting.MAX_STEPS", 1)
    rows = spread_counts(SHORT, LONG)
    private = Randomized("private", [0, 0, 1, 1], TWO_COIN)
    for fit in (
        fit_list_regression(rows.answers, rows.treated, 3, [], rows.people),
        fit_joint_regression([0, 1, 0, 1], [], private, [400, 200, 200, 200]),
    ):
        assert (fit.warnings, fit.terms, fit.effects) == (("not_converged",), (), ())
