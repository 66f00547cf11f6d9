"""Seeded checks of the 5% that each method states. `benchmarks/calibration.py` prints the rates."""

from collections import Counter

import pytest
from scipy.stats import binom

from analytics.stats.shares.counts import estimate_exact_total
from surveys.definition.mechanisms import TWO_COIN, Design
from tests.stats.simulations import SHARES, SIMULATIONS, draw_counts, measure_errors, misses

pytestmark = pytest.mark.slow
CASES = [*((share, TWO_COIN) for share in SHARES), (0.1, Design(0.3, 0.05))]
SURVEYS = 250


def list_excesses(simulation):
    """Chance is allowed 6.7% over all 1,000 surveys, and 9.6% in any one case."""
    excesses, errors, given = [], Counter(), Counter()
    for share, design in CASES:
        for name, (rate, n) in measure_errors(simulation, share, 600, design, SURVEYS).items():
            assert n >= 0.3 * SURVEYS, name
            errors[name] += rate * n
            given[name] += n
            if round(rate * n) > binom.ppf(0.999, n, 0.05):
                excesses.append((name, share, rate))
    assert given
    return excesses + [
        (name, "all", errors[name] / n)
        for name, n in given.items()
        if round(errors[name]) > binom.ppf(0.99, n, 0.05)
    ]


@pytest.mark.parametrize("simulation", SIMULATIONS, ids=lambda simulation: simulation.__name__)
def test_intervals_miss_and_tests_reject_no_more_than_stated(simulation):
    assert list_excesses(simulation) == []


def test_an_interval_that_misses_8_percent_of_the_time_is_caught():
    def simulate(random, share, n, design):
        interval = estimate_exact_total(
            *draw_counts(random, share, n, design), design, 0.92
        ).interval
        return {"Too narrow": misses(interval, share)}

    assert list_excesses(simulate)
