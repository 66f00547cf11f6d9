import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from analytics.disclosure.totals import Cell
from analytics.results.question_estimates import estimate_question
from analytics.stats.shares.choices import (
    estimate_number_mean,
    estimate_scale_mean,
    find_median,
    fit_distribution,
)
from analytics.stats.shares.intervals import find_exact_interval
from surveys.definition.mechanisms import DESIGNS, DIRECT, TWO_COIN, Design
from surveys.definition.questions import Question


def make_scale(points, coins=TWO_COIN, **fields):
    return Question("q", "?", choices=tuple("abcdef"[:points]), type="scale", coins=coins, **fields)


def test_five_choices_give_the_figures_of_an_independent_calculation():
    """The shares were found by EM, and the intervals by inverting the test on a grid."""
    found = estimate_question(make_scale(5), Cell(400, (170, 95, 60, 45, 30)))

    def list_figures(name):
        return [getattr(choice, name) for choice in found.choices]

    assert list_figures("unbiased_estimate") == pytest.approx([0.65, 0.275, 0.1, 0.025, -0.05])
    assert list_figures("estimate") == pytest.approx(
        [0.627027, 0.262162, 0.091892, 0.018919, 0], abs=1e-6
    )
    first, *_, last = list_figures("interval")
    assert first == pytest.approx([0.554211, 0.749832], abs=1e-6)
    assert last == pytest.approx([0, 0.023296], abs=1e-6)
    assert (found.yes, found.estimate) == (75, 0)
    assert found.interval == pytest.approx([0, 0.057859], abs=1e-6)
    assert found.mean == pytest.approx(0.65 + 2 * 0.275 + 3 * 0.1 + 4 * 0.025 - 5 * 0.05)


def test_four_choices_give_the_shares_that_rrreg_gives():
    shares = fit_distribution([541, 298, 208, 153], Design(1 / 12, 3 / 12))
    assert shares == pytest.approx([0.55125, 0.2475, 0.135, 0.06625])


@pytest.mark.parametrize(("name", "odds"), [("two-coin", 6), ("die", 11), ("three-coin", 16)])
def test_five_choices_have_their_own_odds(name, odds):
    assert make_scale(5, DESIGNS[name]).design.odds_ratio == odds


@given(
    st.lists(st.integers(0, 60), min_size=2, max_size=6).filter(any), st.sampled_from([*DESIGNS])
)
def test_no_distribution_is_likelier_than_the_fitted_one(counts, name):
    design = make_scale(len(counts), DESIGNS[name]).design
    shares = np.array(fit_distribution(counts, design))

    # On a simplex, a concave function peaks where no choice's slope exceeds the average slope.
    slopes = counts / (design.forced_yes + design.truthful * shares)
    assert shares.sum() == pytest.approx(1)
    assert slopes.max() == pytest.approx(slopes @ shares)


@pytest.mark.parametrize("kind", ["private", "direct"])
@pytest.mark.parametrize("n", [30, 300])
@pytest.mark.parametrize("truth", [(0.7, 0.2, 0.06, 0.03, 0.01), (0.2,) * 5, (0.97, 0, 0, 0, 0.03)])
def test_intervals_cover_rare_and_common_choices_and_the_mean(kind, n, truth):
    design, random = make_scale(5, kind=kind).design, np.random.default_rng(n)
    answers = random.choice(5, (1500, n), p=truth)
    replaced = random.random(answers.shape) < (0.5 if kind == "private" else 0)
    reports = np.where(replaced, random.integers(5, size=answers.shape), answers)
    surveys = (reports[:, :, None] == np.arange(5)).sum(axis=1)

    for choice in (0, 4):
        counts, times = np.unique(surveys[:, choice], return_counts=True)
        low, high = np.transpose([find_exact_interval(int(count), n, design) for count in counts])
        assert times @ ((low <= truth[choice]) & (truth[choice] <= high)) / 1500 > 0.935
    mean = np.arange(1, 6) @ truth
    low, high = np.transpose(
        [estimate_scale_mean(range(1, 6), c, design)[1] for c in surveys[:600]]
    )
    assert np.mean((low <= mean) & (mean <= high)) > 0.925
    assert np.mean(high - low) < 2 * 2.2 * 1.6 / design.truthful / n**0.5


def test_a_scale_on_which_all_agree_is_not_certain():
    mean, (low, high) = estimate_scale_mean(range(1, 6), [0, 0, 0, 0, 10], DIRECT)
    assert low < 4.5 < mean == high == 5


@given(st.lists(st.integers(-20, 20), min_size=2, max_size=30).filter(lambda x: len(set(x)) > 1))
def test_a_number_has_its_usual_mean_interval_and_median(numbers):
    values = range(-120, 121)
    counts = [numbers.count(value) for value in values]

    mean, interval = estimate_number_mean(values, counts)

    expected = np.clip(stats.ttest_1samp(numbers, 0).confidence_interval(), -120, 120)
    assert [mean, *interval] == pytest.approx([np.mean(numbers), *expected])
    assert find_median(values, counts) == np.median(numbers)


def test_one_number_says_nothing_of_the_mean():
    assert estimate_number_mean(range(10), [0, 1, *[0] * 8]) == (1, (0, 9))


@pytest.mark.parametrize(
    ("lowest", "highest", "first", "last"),
    [(16, 99, "16 to 19", "90 to 99"), (0, 10, "0", "10"), (-124, 125, "-124 to -101", "125")],
)
def test_a_number_falls_into_round_ranges(lowest, highest, first, last):
    question = Question("q", "?", "direct", type="number", min=lowest, max=highest)
    size = highest - lowest + 1

    ranges = estimate_question(question, Cell(size, (1,) * size)).ranges

    assert (ranges[0].label, ranges[-1].label) == (first, last)
    assert sum(each.count for each in ranges) == size


@pytest.mark.parametrize(("rarest", "warnings"), [(30, []), (15, ["too_few_of_a_choice"])])
def test_a_choice_that_chance_should_have_sent_more_often_gets_a_warning(rarest, warnings):
    counts = Cell(400, (200 - rarest, 95, 60, 45, rarest))
    assert estimate_question(make_scale(5), counts).warnings == warnings
