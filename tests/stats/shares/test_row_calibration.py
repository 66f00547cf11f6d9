"""A quick look at each new interval's 5%. `benchmarks/calibration.py` takes a longer one."""

from collections import Counter

import pytest
from scipy.stats import binom

from tests.stats.shares.row_simulations import SIMULATIONS
from tests.stats.simulations import SHARES, measure_errors

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("simulation", SIMULATIONS, ids=lambda simulation: simulation.__name__)
def test_intervals_miss_and_tests_reject_no_more_than_stated(simulation):
    errors, given = Counter(), Counter()
    for share in SHARES:
        for name, (rate, n) in measure_errors(simulation, share, 600, None, 120).items():
            assert n >= 30, name
            assert round(rate * n) <= binom.ppf(0.999, n, 0.05), (name, share)
            errors[name] += round(rate * n)
            given[name] += n
    assert given
    assert [name for name, n in given.items() if errors[name] > binom.ppf(0.995, n, 0.05)] == []
