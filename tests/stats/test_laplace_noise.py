import numpy as np
import pytest
from scipy.stats import binom, dlaplace

from analytics.stats.laplace_noise import estimate_noisy_share, find_count_interval
from analytics.stats.rates import to_rate
from analytics.stats.shares.counts import estimate_exact_total
from surveys.definition.mechanisms import TWO_COIN, Design
from tests.stats.checks import ANY_DESIGNS, assert_plain


@pytest.mark.parametrize("scale", [0.1, 0.7, 2, 50])
def test_count_interval_is_the_shortest_that_covers(scale):
    low, high = find_count_interval(1000, scale)
    half_width = high - 1000
    assert low == 1000 - half_width
    assert (
        2 * dlaplace.sf(half_width, 1 / scale) <= 0.05 < 2 * dlaplace.sf(half_width - 1, 1 / scale)
    )


def test_a_count_noised_below_zero_is_shown_as_zero():
    assert find_count_interval(-40, 2) == (0, 6)


@pytest.mark.parametrize("design", [TWO_COIN, Design(0.3, 0.05), Design(0, 0)], ids=str)
@pytest.mark.parametrize(("n", "scale"), [(5, 2), (40, 0.5), (40, 3)])
@pytest.mark.slow
def test_share_interval_covers_when_summed_over_reports_and_noise(n, scale, design):
    noised = np.arange(-round(8 * scale), n + round(8 * scale) + 1)
    shares = [[estimate_noisy_share(y, no, scale, design) for no in noised] for y in noised]
    low, high = np.moveaxis([[s.interval or (0, 1) for s in row] for row in shares], 2, 0)
    yeses = np.arange(n + 1)[:, None]
    yes_noise, no_noise = (dlaplace.pmf(noised - c, 1 / scale) for c in (yeses, n - yeses))
    for share in np.linspace(0, 1, 51):
        chances = (binom.pmf(yeses, n, to_rate(share, design)) * yes_noise).T @ no_noise
        assert chances[(low <= share) & (share <= high)].sum() >= 0.95


def test_noise_widens_the_interval_from_that_of_exact_counts():
    slight, heavy = (estimate_noisy_share(400, 600, scale, TWO_COIN) for scale in (0.01, 20))
    assert slight.interval == pytest.approx(
        estimate_exact_total(400, 1000, TWO_COIN).interval, abs=2e-3
    )
    assert np.ptp(heavy.interval) > 1.5 * np.ptp(slight.interval)


@pytest.mark.parametrize("design", ANY_DESIGNS, ids=str)
@pytest.mark.parametrize(("yes", "no"), [(-30, 31), (900, -5), (0, 10**6)])
def test_counts_that_only_noise_can_give_have_a_real_interval(yes, no, design):
    share = estimate_noisy_share(yes, no, 2, design)
    assert_plain(share)
    assert 0 <= share.interval[0] <= share.estimate <= share.interval[1] <= 1
    assert share.interval[0] < share.interval[1]


def test_a_group_noised_away_has_no_figures():
    assert estimate_noisy_share(3, -3, 2, TWO_COIN).interval is None
