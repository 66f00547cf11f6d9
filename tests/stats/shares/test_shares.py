import math

import numpy as np
import pytest
from scipy.stats import binom

from analytics.stats.shares.counts import estimate_exact_total
from analytics.stats.shares.intervals import find_anytime_interval, find_exact_interval
from surveys.definition.mechanisms import DESIGNS, TWO_COIN
from tests.stats.checks import ANY_DESIGNS, assert_plain
from tests.stats.known_estimates import ESTIMATES


@pytest.mark.parametrize("known", ESTIMATES, ids=lambda known: str(known[:3]))
def test_share_matches_known_results(known):
    design, n, yes, unbiased, error, interval, anytime, *warnings = known
    share = estimate_exact_total(yes, n, DESIGNS[design])
    assert share.unbiased_estimate == pytest.approx(unbiased, abs=1e-6)
    assert share.estimate == pytest.approx(min(max(unbiased, 0), 1), abs=1e-6)
    assert share.standard_error == pytest.approx(error, abs=1e-6)
    assert share.interval == pytest.approx(interval, abs=1e-6)
    assert share.anytime_interval == pytest.approx(anytime, abs=1e-6)
    assert share.warnings == tuple(warnings)


def test_no_reports_give_no_figures():
    share = estimate_exact_total(0, 0, TWO_COIN)
    assert (share.n, share.estimate, share.interval, share.warnings) == (0, None, None, ())


@pytest.mark.parametrize("design", ANY_DESIGNS, ids=str)
@pytest.mark.parametrize(
    ("yes", "n"),
    [(0, 1), (1, 1), (0, 10), (20, 100), (25, 100), (38, 38), (0, 10**7), (1, 10**7), (10**7,) * 2],
)
def test_extreme_counts_give_a_real_interval_around_the_estimate(yes, n, design):
    share = estimate_exact_total(np.int64(yes), np.int64(n), design)
    assert_plain(share)
    for low, high in (share.interval, share.anytime_interval):
        assert 0 <= low <= share.estimate <= high <= 1
        assert low < high


@pytest.mark.parametrize(("yes", "n", "confidence"), [(5, 4, 0.95), (-1, 4, 0.95), (1, 4, 95)])
def test_impossible_input_is_refused(yes, n, confidence):
    with pytest.raises(ValueError, match="must be"):
        estimate_exact_total(yes, n, TWO_COIN, confidence)


@pytest.mark.parametrize("design", ANY_DESIGNS, ids=str)
@pytest.mark.parametrize(("n", "confidence"), [(7, 0.95), (40, 0.8), (100, 0.95)])
def test_exact_interval_covers_every_share(n, confidence, design):
    low, high = np.transpose([find_exact_interval(y, n, design, confidence) for y in range(n + 1)])
    shares = np.linspace(0, 1, 1001)[:, None]
    chances = binom.pmf(np.arange(n + 1), n, design.forced_yes + design.truthful * shares)
    coverage = (chances * ((low <= shares) & (shares <= high))).sum(axis=1)
    assert coverage.min() >= confidence - 1e-9


@pytest.mark.parametrize("design", ANY_DESIGNS, ids=str)
@pytest.mark.parametrize("n", [3, 30, 150])
def test_exact_interval_equals_inversion_on_a_grid(n, design):
    counts = np.arange(n + 1)
    shares = np.linspace(1e-9, 1 - 1e-9, 4001)
    chances = binom.pmf(counts, n, design.forced_yes + design.truthful * shares[:, None])
    best = binom.pmf(counts, n, np.clip(counts / n, design.forced_yes, 1 - design.forced_no))
    ratios = chances / best
    for yes in counts[:: 1 + n // 20]:
        accepted = shares[(chances * (ratios > ratios[:, [yes]])).sum(axis=1) < 0.95]
        low, high = find_exact_interval(yes, n, design)
        assert low - 1e-8 <= accepted[0]
        assert accepted[-1] <= high + 1e-8
        for edge, inward in ((low, 1e-7), (high, -1e-7)):
            near = binom.pmf(counts, n, design.forced_yes + design.truthful * (edge + inward))
            assert near[near / best > near[yes] / best[yes]].sum() < 0.95


def test_error_falls_as_one_over_root_n():
    random = np.random.default_rng(1)
    sizes = [100, 1_000, 10_000, 100_000]
    errors = []
    for n in sizes:
        shares = [estimate_exact_total(yes, n, TWO_COIN) for yes in random.binomial(n, 0.4, 120)]
        errors.append(math.sqrt(np.mean([(s.unbiased_estimate - 0.3) ** 2 for s in shares])))
        assert errors[-1] == pytest.approx(shares[0].standard_error, rel=0.2)
    assert np.polyfit(np.log(sizes), np.log(errors), 1)[0] == pytest.approx(-0.5, abs=0.04)


@pytest.mark.parametrize("share", [0.02, 0.5])
def test_anytime_interval_survives_repeated_looks_where_the_exact_one_does_not(share):
    def chance_of_ever_missing(find_interval, step=10, looks=20):
        rate = 0.25 + share / 2
        unmissed = np.ones(1)
        for n in range(step, step * looks + 1, step):
            unmissed = np.convolve(unmissed, binom.pmf(np.arange(step + 1), step, rate))
            for yes in np.flatnonzero(unmissed > 1e-5):
                low, high = find_interval(yes, n, TWO_COIN)
                unmissed[yes] *= low <= share <= high
        return 1 - unmissed.sum()

    assert chance_of_ever_missing(find_anytime_interval) < 0.05
    assert chance_of_ever_missing(find_exact_interval) > 0.15


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_epsilon_is_what_opendp_gives(design):
    import opendp.prelude as dp

    dp.enable_features("contrib")
    mechanism = dp.m.make_randomized_response_bool(1 - design.forced_no)
    assert design.epsilon == pytest.approx(mechanism.map(1), abs=1e-9)
