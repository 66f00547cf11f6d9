"""Estimates from noisy totals: their arithmetic, and their error rates in seeded surveys."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics.results.question_estimates import estimate_question
from analytics.stats.comparisons.against_the_rest import compare_with_rest
from analytics.stats.shares.counts import Counted
from analytics.stats.shares.noisy_totals import find_noisy_interval, round_counts
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import DIRECT, TWO_COIN
from tests.stats import noisy_surveys as surveys

SHARES = pytest.mark.parametrize("share", [0.05, 0.5, 0.9])
counts = st.builds(
    YesCount, st.floats(-15, 60), st.floats(-5, 60), *[st.floats(1, 30)] * 2, st.integers(1, 60)
)


@given(counts.filter(lambda count: count.answered), st.sampled_from([DIRECT, TWO_COIN]))
def test_the_interval_is_what_a_search_over_all_shares_finds(count, design):
    shares = np.linspace(0, 1, 2001)
    rates = design.forced_yes + design.truthful * shares
    yes = np.clip(count.yes, rates[0] * count.n, rates[-1] * count.n)
    accepted = shares[(yes - rates * count.n) ** 2 <= 1.959964**2 * count.find_variance(rates)]
    assert find_noisy_interval(count, design) == pytest.approx(accepted[[0, -1]], abs=0.001)


@given(counts)
def test_shown_counts_are_whole_and_possible_and_an_n_below_1_gives_no_estimate(count):
    share = Counted(count, DIRECT).estimate()
    assert (type(share.yes), type(share.n)) == (int, int)
    assert 0 <= share.yes <= share.n <= count.people
    assert (share.estimate is None) == (count.n < 1)
    assert count.n < 1 or share.interval[0] <= share.estimate <= share.interval[1]


@given(st.lists(st.floats(-20, 50), min_size=1, max_size=8), st.integers(0, 100))
def test_rounded_counts_add_up(counts, total):
    assert (sum(whole := round_counts(counts, total)), min(whole) >= 0) == (total, True)


def test_rounding_takes_an_excess_equally_from_the_counts_that_can_give_it():
    assert round_counts([12.2, 7.8, -3, 0.4], 18) == [11, 7, 0, 0]


def test_every_table_adds_up_to_the_overall_counts_and_a_private_total_stays_exact():
    for kind, shape in (
        ("direct", {"type": "scale", "choices": tuple("ABCDE")}),
        ("direct", {"choices": tuple("ABCDE")}),
        ("private", {"choices": tuple("ABCDE")}),
    ):
        ((questions, totals),) = surveys.simulate([0.2] * 5, kind, 1, **shape)
        overall = totals.overall[questions[0].key]
        assert isinstance(overall.n, int) == (overall.noise == 0) == (kind == "private")
        for groups in totals.tables.values():
            cells = [group.cells[questions[0].key] for group in groups]
            expected = [sum(overall.counts[3:])] if "type" in shape else overall.counts
            assert np.sum([cell.counts for cell in cells], axis=0) == pytest.approx(
                expected, abs=0.01
            )
            assert sum(cell.n for cell in cells) == pytest.approx(overall.n, abs=0.01)


@pytest.mark.slow
@SHARES
@pytest.mark.parametrize("kind", surveys.KINDS)
def test_intervals_and_tests_err_at_most_six_and_a_half_times_in_a_hundred(share, kind):
    assert max(surveys.measure_misses(share, kind).values()) <= 0.065


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.05, 0.2, 0.5, 0.9])
def test_noise_moves_a_direct_share_in_a_group_of_30_by_at_most_6_points(share):
    assert 0.04 < surveys.measure_error(share) <= 0.06


@pytest.mark.slow
def test_a_department_at_30_against_8_is_found_3_times_in_4():
    assert surveys.measure_power("direct") >= 0.75


@pytest.mark.slow
@SHARES
@pytest.mark.parametrize("kind", surveys.KINDS)
def test_false_standouts_stay_within_their_rate(share, kind):
    assert surveys.measure_false_standouts(share, kind) <= 0.05


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "shares"),
    [
        ({"type": "scale", "choices": tuple("ABCDE")}, [0.02, 0.03, 0.1, 0.45, 0.4]),
        ({"type": "number", "min": 0, "max": 59}, [0.3, 0.2, 0.2, 0.1] + [0.2 / 56] * 56),
    ],
)
def test_a_noisy_means_interval_covers_it(shape, shares):
    truth = np.dot(shares, np.arange(len(shares))) + (shape["type"] == "scale")
    missed = [
        surveys.misses(estimate_question(q, totals.overall[q.key], 300).mean_interval, truth)
        for questions, totals in surveys.simulate(shares, surveys=20, **shape)
        for q in questions
    ]
    assert np.mean(missed) <= 0.065


@pytest.mark.parametrize("noes", [-2, -5, -9])
def test_noise_that_overshoots_makes_a_small_group_no_more_certain(noes):
    team, rest = YesCount(14 - noes, 14, 5.5, 5.5, 14), YesCount(340, 386, 110, 110, 386)
    # Exact counts of 14 in 14 would give 77% to 100%, and no evidence against the others' 88%.
    assert find_noisy_interval(team, DIRECT) == pytest.approx((0.652, 1), abs=0.001)
    assert compare_with_rest(team, rest) > 0.3
