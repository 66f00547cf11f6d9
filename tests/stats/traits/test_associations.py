from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import xlogy

from analytics.stats.results import Table
from analytics.stats.traits.associations import estimate_association
from analytics.stats.traits.how_many import estimate_how_many
from analytics.stats.traits.patterns import mix_patterns
from surveys.definition.mechanisms import TWO_COIN, Design
from surveys.models import Survey
from tests.analytics.planning.own_methods import CROSSWISE
from tests.stats.checks import ANY_DESIGNS, assert_plain, weigh_counts

KNOWN = Table(neither=359, only_a=193, only_b=245, both=203)
COUNTS = st.one_of(st.integers(0, 5), st.integers(0, 500), st.integers(0, 10**6))


def test_correlation_matches_rrreg():
    association = estimate_association(KNOWN, TWO_COIN)
    assert association.correlation == pytest.approx(0.460352, abs=1e-6)
    assert association.a_given_b.estimate == pytest.approx(0.218 / 0.396)
    assert association.b_given_a.estimate == pytest.approx(0.218 / 0.292)
    assert association.warnings == ()


def test_an_uneven_design_recovers_the_true_table():
    # True shares 0.4, 0.1, 0.2, 0.3, where half of the true noes are sent as yes.
    association = estimate_association(Table(100, 150, 200, 550), Design(0.5, 0))
    assert astuple(association.table) == pytest.approx((0.4, 0.1, 0.2, 0.3))


@pytest.mark.parametrize(
    "reports",
    [KNOWN, Table(500, 100, 120, 280), Table(450, 230, 240, 80), Table(4e5, 2e5, 2e5, 2e5)],
    ids=str,
)
def test_intervals_equal_a_general_optimizers_profile(reports):
    association = estimate_association(reports, TWO_COIN)
    counts, mixing = np.array(astuple(reports)), mix_patterns([TWO_COIN] * 2)
    fitted = np.array(astuple(association.table))
    constraints = [
        {"type": "eq", "fun": lambda t: t.sum() - 1},
        {
            "type": "ineq",
            "fun": lambda t: counts @ np.log(mixing @ t / (mixing @ fitted)) + 1.92073,
        },
    ]

    def find_range(figure):
        return [
            figure(
                minimize(
                    lambda t, sign=sign: sign * figure(t),
                    fitted,
                    bounds=[(1e-9, 1)] * 4,
                    constraints=constraints,
                    tol=1e-10,
                ).x
            )
            for sign in (1, -1)
        ]

    def correlate(t):
        return (t[0] * t[3] - t[1] * t[2]) / np.sqrt(np.prod(t[[0, 0, 3, 3]] + t[[1, 2, 1, 2]]))

    assert association.interval == pytest.approx(find_range(correlate), abs=2e-3)
    given_b = find_range(lambda t: t[3] / (t[2] + t[3]))
    assert association.a_given_b.interval == pytest.approx(given_b, abs=2e-3)


@pytest.mark.slow
@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.tuples(COUNTS, COUNTS, COUNTS, COUNTS).filter(any), st.sampled_from(ANY_DESIGNS))
def test_any_counts_give_the_likeliest_table_and_real_intervals(counts, design):
    association = estimate_association(Table(*counts), design)
    assert_plain(association)
    table, mixing = np.array(astuple(association.table)), mix_patterns([design] * 2)
    assert table.min() >= 0
    assert table.sum() == pytest.approx(1)
    # The log-likelihood is concave, so it is at its top if no small step towards a cell helps.
    nearby = 0.999 * table + 0.001 * np.eye(4)
    assert (
        xlogy(counts, nearby @ mixing.T).sum(axis=1).max()
        <= xlogy(counts, mixing @ table).sum() + 1e-4
    )
    for low, high in (association.interval, association.a_given_b.interval):
        assert -1 <= low < high <= 1


def test_a_trait_that_nobody_seems_to_have_gives_no_correlation():
    association = estimate_association(Table(480, 140, 300, 80), TWO_COIN)
    assert (association.correlation, association.b_given_a.estimate) == (None, None)
    assert association.b_given_a.interval == (0, 1)
    assert association.warnings == ("no_variation",)


def test_a_table_on_the_boundary_says_so():
    association = estimate_association(Table(450, 230, 240, 80), TWO_COIN)
    assert (association.table.both, association.warnings) == (0, ("empty_cell",))


def test_a_crosswise_misfit_is_not_blamed_on_coins():
    crosswise = Survey(questions=[CROSSWISE]).get_questions()[0].design

    found = estimate_association(Table(500, 5, 480, 5), crosswise, design_b=TWO_COIN)

    assert found.warnings[0] == "design_misfit"
    assert weigh_counts({"all": (10, 990)}, {"all": 1}, crosswise).warnings == ("design_misfit",)
    assert estimate_how_many([980, 10, 0], crosswise).warnings == ("design_misfit",)


def test_no_reports_give_no_figures_and_negative_counts_are_refused():
    assert estimate_association(Table(0, 0, 0, 0), TWO_COIN).warnings == ("too_little_data",)
    with pytest.raises(ValueError, match="0 or more"):
        estimate_association(Table(5, -1, 0, 0), TWO_COIN)


@pytest.mark.parametrize("reports", [(300, 90, 140, 170), (60, 0, 25, 30), (40, 2, 9, 30)])
@pytest.mark.parametrize("design_b", [Design(0, 0), Design(0.1, 0.4)])
def test_with_two_designs_the_interval_is_that_of_a_search_over_all_tables(reports, design_b):
    """The first question is direct."""
    grid = np.linspace(0.002, 0.998, 160)
    a, after_no, after_yes = np.meshgrid(grid, *[np.linspace(0, 1, 160)] * 2, sparse=True)
    no, yes = (design_b.forced_yes + design_b.truthful * share for share in (after_no, after_yes))
    chances = [(1 - a) * (1 - no), a * (1 - yes), (1 - a) * no, a * yes]
    heights = sum(xlogy(count, chance) for count, chance in zip(reports, chances, strict=True))
    b = a * after_yes + (1 - a) * after_no
    spread = np.sqrt(np.maximum(a * (1 - a) * b * (1 - b), 1e-12))
    accepted = (a * (after_yes - b) / spread)[heights >= heights.max() - 3.8415 / 2]

    found = estimate_association(Table(*reports), Design(0, 0), design_b=design_b)
    assert found.interval == pytest.approx((accepted.min(), accepted.max()), abs=0.015)
