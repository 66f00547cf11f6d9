import math

import pytest

from analytics.stats.shares.counts import estimate_exact_total
from surveys.definition.mechanisms import TWO_COIN
from tests.stats.checks import ANY_DESIGNS, assert_plain, weigh_counts

HALVES = {"web": 0.5, "ops": 0.5}


def test_weighted_share_follows_the_stratified_formulas():
    weighted = weigh_counts({"web": (240, 800), "ops": (100, 200)}, HALVES, TWO_COIN)
    assert weighted.estimate == pytest.approx(0.5 * 0.1 + 0.5 * 0.5)
    assert weighted.standard_error == pytest.approx(math.sqrt(0.21 / 800 + 0.25 / 200))
    assert weighted.effective_n == pytest.approx(640)
    assert [stratum.weight for stratum in weighted.strata] == [0.625, 2.5]


def test_a_sample_like_its_population_is_left_as_it_is():
    weighted = weigh_counts({"web": (200, 500), "ops": (200, 500)}, HALVES, TWO_COIN)
    assert weighted.effective_n == pytest.approx(1000)
    assert weighted.interval == pytest.approx(
        estimate_exact_total(400, 1000, TWO_COIN).interval, abs=2e-3
    )


def test_a_group_below_zero_offsets_the_others():
    weighted = weigh_counts({"web": (20, 100), "ops": (35, 100)}, HALVES, TWO_COIN)
    assert weighted.estimate == pytest.approx(0.05)


def test_a_group_without_answers_gives_no_estimate():
    weighted = weigh_counts({"web": (20, 100)}, HALVES, TWO_COIN)
    assert (weighted.estimate, weighted.warnings) == (None, ("empty_stratum",))


@pytest.mark.parametrize("design", ANY_DESIGNS, ids=str)
@pytest.mark.parametrize("yeses", [(0, 0), (0, 5), (100, 5)])
def test_extreme_counts_give_a_real_interval(yeses, design):
    counts = {"web": (yeses[0], 100), "ops": (yeses[1], 5)}
    weighted = weigh_counts(counts, HALVES, design)
    assert_plain(weighted)
    low, high = weighted.interval
    assert 0 <= low <= weighted.estimate <= high <= 1
    assert high - low > 0.1
    assert "uneven_weights" in weighted.warnings
