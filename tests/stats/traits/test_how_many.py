from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

from analytics.stats.traits.how_many import estimate_how_many, mix_reports
from surveys.definition.mechanisms import DESIGNS, DIE, TWO_COIN, Design
from tests.stats.simulations import SHARES
from tests.stats.traits.trait_simulations import measure_always_no, measure_how_many


def list_estimates(found):
    return [share.estimate for share in found.shares]


def test_three_questions_give_the_known_shares():
    found = estimate_how_many([290, 395, 240, 75], TWO_COIN)
    assert list_estimates(found) == pytest.approx([0.615, 0.165, 0.125, 0.095], abs=1e-9)
    assert found.at_least_one.estimate == pytest.approx(0.385)
    assert found.at_least_two.estimate == pytest.approx(0.22)
    assert (found.n, found.warnings) == (1000, ())


def test_the_chances_of_each_number_of_yeses_are_those_of_every_way_the_coins_can_fall():
    expected = np.zeros((4, 4))
    chances = {0: 0.3, 1: 0.1, None: 0.6}
    for traits, forced in product(range(4), product(chances, repeat=3)):
        sent = [place < traits if coin is None else coin for place, coin in enumerate(forced)]
        expected[sum(sent), traits] += np.prod([chances[coin] for coin in forced])
    assert mix_reports(3, Design(0.1, 0.3)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("reports", "design"),
    [([290, 395, 240, 75], TWO_COIN), ([180, 160, 55, 5], TWO_COIN), ([9, 4, 6, 0, 1], DIE)],
)
def test_estimates_and_intervals_agree_with_a_general_optimizer(reports, design):
    mixing, size = mix_reports(len(reports) - 1, design), len(reports)

    def fit(chosen=None, total=None):
        rules = [{"type": "eq", "fun": lambda shares: shares.sum() - 1}]
        if chosen is not None:
            rules.append({"type": "eq", "fun": lambda shares: shares[chosen].sum() - total})
        return minimize(
            lambda shares: -np.dot(reports, np.log(mixing @ shares)) / sum(reports),
            np.full(size, 1 / size),
            bounds=[(0, 1)] * size,
            constraints=rules,
            tol=1e-14,
        )

    found, best = estimate_how_many(reports, design), fit()
    assert list_estimates(found) == pytest.approx(best.x, abs=1e-5)
    sets = [slice(1, None), slice(2, None), *range(size)]
    figures = [found.at_least_one, found.at_least_two, *found.shares]
    for chosen, figure in zip(sets, figures, strict=True):
        for end in figure.interval:
            statistic = 2 * sum(reports) * (fit(chosen, end).fun - best.fun)
            assert statistic < 3.8415 if end in (0, 1) else abs(statistic - 3.8415) < 1e-3


def test_a_share_on_the_boundary_is_exactly_zero_and_has_an_interval():
    found = estimate_how_many([180, 160, 55, 5], TWO_COIN)
    assert list_estimates(found) == [1, 0, 0, 0]
    for share in (found.at_least_one, *found.shares[1:]):
        assert share.estimate == share.interval[0] == 0
        assert 0.005 < share.interval[1] < 0.2


@pytest.mark.slow
def test_any_counts_give_shares_that_add_up_inside_their_intervals():
    random = np.random.default_rng(0)
    for design in [*DESIGNS.values()] * 15:
        size, n = random.integers(3, 8), int(10 ** random.uniform(0, 7))
        found = estimate_how_many(random.multinomial(n, random.dirichlet([0.3] * size)), design)
        assert sum(list_estimates(found)) == pytest.approx(1)
        for share in (*found.shares, found.at_least_one, found.at_least_two):
            low, high = share.interval
            assert 0 <= low <= share.estimate <= high <= 1
            assert low < high


@pytest.mark.parametrize(
    ("reports", "warning"),
    [([900, 80, 20, 0], "too_few_yes"), ([500, 0, 0, 500], "yeses_do_not_fit")],
)
def test_counts_that_the_coins_cannot_give_are_flagged(reports, warning):
    assert estimate_how_many(reports, TWO_COIN).warnings == (warning,)


@pytest.mark.slow
@pytest.mark.parametrize("share", SHARES)
def test_intervals_cover_simulated_people(share):
    """`benchmarks.trait_calibration` measures the same more finely."""
    assert measure_how_many(share, 1000, 120, 3, together=False).mean() <= 0.075
    assert max(measure_always_no(share, 1000, 150, assumed=0.2)) <= 0.09


@pytest.mark.slow
def test_intervals_miss_if_those_who_always_say_no_are_not_allowed_for():
    assert min(measure_always_no(0.5, 4000, 20, assumed=0)) > 0.9
