import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit

from analytics.stats.rates import to_rate
from analytics.stats.regression.covariates import Categorical, Numeric
from analytics.stats.regression.models import fit_regression
from surveys.definition.mechanisms import DIE, TWO_COIN
from tests.stats.checks import ANY_DESIGNS, assert_plain

# Counts from the survey in Nigeria that Blair, Imai and Zhou (2015) analyse.
REPORTS = [0, 0, 0, 0, 1, 1, 1, 1]
CIVIC = Categorical("civic", [0, 0, 1, 1] * 2, ["no", "yes"])
FEMALE = Numeric("female", [0, 1] * 4)
COUNTS = [420, 392, 395, 397, 223, 164, 274, 170]


def fit_groups(counts, design=TWO_COIN, reference=None):
    """Regress on one category, from label → (yes, n)."""
    team = Categorical("team", np.repeat(range(len(counts)), 2), list(counts), reference)
    people = [count for yes, n in counts.values() for count in (yes, n - yes)]
    return fit_regression([1, 0] * len(counts), [team], design, people)


@pytest.mark.parametrize(
    ("covariates", "coefficients", "errors"),
    [
        ([FEMALE], [-0.761986, -0.648692], [0.092593, 0.159425]),
        ([CIVIC, FEMALE], [-0.919772, 0.305315, -0.660159], [0.124890, 0.152968, 0.160630]),
    ],
)
def test_coefficients_match_rrreg(covariates, coefficients, errors):
    model = fit_regression(REPORTS, covariates, DIE, COUNTS)
    assert [term.coefficient for term in model.terms] == pytest.approx(coefficients, abs=1e-4)
    assert [term.standard_error for term in model.terms] == pytest.approx(errors, abs=1e-5)
    assert (model.n, model.warnings) == (2435, ())


def test_likelihoods_match_rrreg():
    both = fit_regression(REPORTS, [CIVIC, FEMALE], DIE, COUNTS)
    female = fit_regression(REPORTS, [FEMALE], DIE, COUNTS)
    assert [term.name for term in both.terms] == ["intercept", "civic=yes", "female"]
    assert both.log_likelihood == pytest.approx(-1551.9843, abs=1e-4)
    assert female.effects[0].test.statistic == pytest.approx(17.9174, abs=1e-4)
    gain = both.log_likelihood - female.log_likelihood
    assert both.effects[0].test.statistic == pytest.approx(2 * gain, abs=1e-4)


def test_counted_patterns_equal_their_rows():
    rows = fit_regression(
        np.repeat(REPORTS, COUNTS), [Numeric("female", np.repeat(FEMALE.values, COUNTS))], DIE
    )
    patterns = fit_regression(REPORTS, [FEMALE], DIE, COUNTS)
    assert rows.terms[1].interval == pytest.approx(patterns.terms[1].interval)


@pytest.mark.parametrize("design", ANY_DESIGNS, ids=str)
def test_fit_equals_a_general_optimizers_whatever_the_unit(design):
    random = np.random.default_rng(2)
    size, team = random.normal(size=3000), random.integers(3, size=3000)
    columns = np.column_stack([np.ones(3000), size, team == 1, team == 2])
    reports = random.random(3000) < to_rate(expit(columns @ [-0.5, 0.8, 0.5, -0.4]), design)

    def cost(coefficients):
        rates = to_rate(expit(columns @ coefficients), design)
        return -np.log(np.where(reports, rates, 1 - rates)).sum()

    best = minimize(cost, np.zeros(4))
    covariates = [Numeric("size", 1e9 + 1e6 * size), Categorical("team", team, "abc")]
    model = fit_regression(reports, covariates, design)
    slopes = np.array([term.coefficient for term in model.terms[1:]]) * [1e6, 1, 1]
    assert slopes == pytest.approx(best.x[1:], abs=1e-4)
    assert model.log_likelihood == pytest.approx(-best.fun, abs=1e-6)
    as_team_b = expit(best.x[0] + best.x[1] * size + best.x[2]).mean()
    assert model.effects[1].predictions[1].estimate == pytest.approx(as_team_b, abs=1e-5)


def test_reference_level_turns_the_odds_ratio_and_leaves_predictions():
    counts = {"web": (350, 1000), "ops": (500, 1000)}
    first, chosen = fit_groups(counts), fit_groups(counts, reference="ops")
    assert (first.terms[1].level, first.terms[1].odds_ratio) == ("ops", pytest.approx(4))
    assert (chosen.terms[1].level, chosen.terms[1].odds_ratio) == ("web", pytest.approx(1 / 4))
    assert chosen.effects[0].reference == "ops"
    assert [p.estimate for p in chosen.effects[0].predictions] == pytest.approx([0.2, 0.5])


@pytest.mark.parametrize("yes", [0, 200, 250, 800])
def test_a_level_on_the_boundary_has_no_coefficient_and_spares_the_others(yes):
    model = fit_groups({"web": (350, 1000), "ops": (500, 1000), "data": (yes, 1000)})
    _, ops, data = model.terms
    assert (data.coefficient, data.odds_ratio, data.warnings) == (None, None, ("on_boundary",))
    assert ops.odds_ratio == pytest.approx(4, rel=1e-4)
    assert "on_boundary" in model.warnings
    assert model.effects[0].test.p_value < 1e-6
    low, high = model.effects[0].predictions[2].interval
    assert high - low > 0.05


def test_a_reference_on_the_boundary_leaves_no_odds_ratio():
    model = fit_groups({"web": (200, 1000), "ops": (500, 1000)})
    assert [term.warnings for term in model.terms] == [("on_boundary",)] * 2
    assert model.effects[0].predictions[1].estimate == pytest.approx(0.5, abs=1e-4)


def test_repeated_and_constant_covariates_are_reported_as_collinear():
    male, year = Numeric("male", [1, 0] * 4), Numeric("year", [0.1] * 8)
    model = fit_regression(REPORTS, [CIVIC, FEMALE, male, year], DIE, COUNTS)
    assert [term.warnings for term in model.terms] == [(), (), (), ("collinear",), ("collinear",)]
    assert model.terms[2].coefficient == pytest.approx(-0.660159, abs=1e-4)
    assert [bool(e.test or e.predictions) for e in model.effects] == [True, False, False, False]


def test_a_level_without_answers_is_never_the_reference():
    model = fit_groups({"none": (0, 0), "web": (350, 1000), "ops": (500, 1000)}, reference="none")
    assert model.effects[0].reference == "web"
    assert (model.terms[1].level, model.terms[1].warnings) == ("none", ("no_answers",))


def test_too_few_answers_give_no_fit():
    few = fit_groups({"web": (4, 9), "ops": (5, 9)})
    for model in (few, fit_regression([], [Numeric("age", []), Categorical("t", [], [])], DIE)):
        assert (model.terms, model.log_likelihood, model.warnings) == (
            (),
            None,
            ("too_little_data",),
        )


@pytest.mark.parametrize(
    ("reports", "covariate", "message"),
    [
        ([1, 2], Numeric("age", [1, 2]), "0 or 1"),
        ([1, 0], Numeric("age", [1, np.nan]), "'age' needs one finite value"),
        ([1, 0], Numeric("age", [1]), "'age' needs one finite value"),
        ([1, 0], Categorical("team", [0, 2], "ab"), "none of its levels"),
        ([1, 0], Categorical("team", [0, 1], "ab", "c"), "'c' is not a level"),
        ([1, 0], Categorical("id", [0, 1], [str(i) for i in range(10**5)]), "at most 1,000"),
    ],
)
def test_bad_input_is_refused_with_its_cause(reports, covariate, message):
    with pytest.raises(ValueError, match=message):
        fit_regression(reports, [covariate], TWO_COIN)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([0, 1, 7, 30, 10**5]), min_size=12, max_size=12),
    st.sampled_from(ANY_DESIGNS),
)
def test_any_counts_give_a_fit_without_huge_coefficients(counts, design):
    covariates = [Categorical("team", [0, 1] * 6, "ab"), Numeric("age", [0, 0, 1, 1, 2, 2] * 2)]
    model = fit_regression([0] * 6 + [1] * 6, covariates, design, counts)
    assert_plain(model)
    assert "not_converged" not in model.warnings
    assert all(abs(term.coefficient or 0) < 30 for term in model.terms)


def test_memory_does_not_grow_with_rows_times_levels():
    random = np.random.default_rng(3)
    levels = [str(level) for level in range(50)]
    covariates = [Categorical(name, random.integers(50, size=50_000), levels) for name in "abc"]
    tracemalloc.start()
    model = fit_regression(random.integers(2, size=50_000), covariates, TWO_COIN)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(model.terms) == 148
    assert peak < 50_000 * 148 * 8 / 4
