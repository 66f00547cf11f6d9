"""The designs through `twocoin.stats`. Counts and expected figures are from published surveys."""

from itertools import product

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.optimize import minimize
from scipy.special import expit

from analytics.stats.likelihood import find_confidence_sequence
from analytics.stats.shares.rows import build_rows
from analytics.stats.traits.associations import estimate_row_association
from twocoin import stats
from twocoin.stats import DIRECT, TWO_COIN, ChoiceDesign, FieldDesign

CROSSWISE = FieldDesign("crosswise", 1 / 4)


@pytest.mark.parametrize(
    ("design", "rate"),
    [
        (DIRECT, 0.3),
        (FieldDesign("warner", 0.7), 0.7 * 0.3 + 0.3 * 0.7),
        (FieldDesign("warner", 0.1), 0.1 * 0.3 + 0.9 * 0.7),
        (CROSSWISE, 0.25 * 0.3 + 0.75 * 0.7),
        (FieldDesign("triangular", 0.2), 1 - 0.8 * 0.7),
        (FieldDesign("unrelated", 0.6, unrelated_share=0.1), 0.6 * 0.3 + 0.4 * 0.1),
        (FieldDesign("forced", forced_yes=0.2, forced_no=0.1), 0.2 + 0.7 * 0.3),
    ],
)
def test_each_design_recovers_the_share_behind_its_rate(design, rate):
    share = stats.estimate_share(yes := round(1000 * rate), 1000, design)
    assert (share.yes, share.estimate, share.warnings) == (yes, approx(0.3), ())


def test_a_crosswise_share_matches_rrreg_and_has_the_exact_interval():
    """Jann, Jerke and Krumpal's students, on plagiarism."""
    share = stats.estimate_share(198, 310, CROSSWISE)
    assert share.estimate == approx(0.222581, abs=1e-6)
    assert share.interval == stats.estimate_share(310 - 198, 310, TWO_COIN).interval


def test_two_crosswise_halves_match_rrsp1():
    share = stats.estimate_share([109, 46], [169, 185], FieldDesign("crosswise", [0.2, 0.8]))
    assert share.estimate == approx(0.165725, abs=1e-6)
    assert (share.fit.statistic, share.fit.degrees_of_freedom) == (approx(4.77, abs=0.005), 1)
    assert share.warnings == ("halves_disagree",)


def test_a_count_outside_a_crosswise_design_is_not_blamed_on_too_few_yeses():
    share = stats.estimate_share(900, 1000, CROSSWISE)
    assert (share.estimate, share.warnings) == (0, ("design_misfit",))
    assert share.interval[1] > 0


def test_the_general_likelihood_gives_the_usual_anytime_interval():
    likelihood = build_rows([1, 0], TWO_COIN, [400, 600]).likelihood
    assert find_confidence_sequence(likelihood.evaluate, likelihood.estimate, 0.95) == approx(
        (0.198511, 0.40444), abs=1e-6
    )


def test_a_mix_of_designs_gives_the_likeliest_share_and_its_likelihood_interval():
    yes, n, p = np.array([30, 150, 10]), np.array([100, 200, 80]), np.array([0.8, 0.1, 1])
    share = stats.estimate_share(yes, n, FieldDesign("warner", p))
    grid = np.linspace(1e-5, 1 - 1e-5, 99_999)
    rates = np.outer(grid, p) + np.outer(1 - grid, 1 - p)
    heights = np.log(rates) @ yes + np.log1p(-rates) @ (n - yes)
    accepted = grid[heights >= heights.max() - 3.841459 / 2]
    assert share.estimate == approx(grid[heights.argmax()], abs=2e-5)
    assert share.interval == approx((accepted[0], accepted[-1]), abs=2e-5)
    assert not hasattr(share, "fit")


def test_groups_may_each_have_a_design():
    counts, designs = {"a": (300, 1000), "b": (550, 1000)}, {"a": DIRECT, "b": CROSSWISE}
    found = stats.compare_groups(counts, designs)
    assert [(g.yes, g.estimate) for g in found.groups] == [(300, 0.3), (550, approx(0.4))]
    assert found.differences[0].estimate == approx(0.1)
    assert found.test.statistic == approx(0.1**2 / (0.21 / 1000 + 0.2475 / 250), rel=0.01)


def test_a_crosswise_question_turns_an_association_round():
    reports = stats.Table(neither=193, only_a=359, only_b=203, both=245)
    found = stats.estimate_association(reports, CROSSWISE, design_b=TWO_COIN)
    assert found.correlation == approx(0.460352, abs=1e-6)


def test_equal_weights_leave_an_association_as_it_is():
    counts = [359, 193, 245, 203]
    plain = stats.estimate_association(stats.Table(*counts), TWO_COIN)
    a, b = (build_rows(sent, TWO_COIN, counts, [7] * 4) for sent in ([0, 1, 0, 1], [0, 0, 1, 1]))
    found = estimate_row_association(a, b)
    assert (found.n, found.correlation) == (1000, approx(plain.correlation))
    assert found.interval == approx(plain.interval, abs=0.002)
    assert found.a_given_b.interval == approx(plain.a_given_b.interval, abs=0.002)
    assert found.test.statistic == approx(plain.test.statistic)


@pytest.mark.parametrize("designs", [2, pytest.param(15, marks=pytest.mark.slow)])
def test_an_association_by_row_finds_the_table_that_made_the_counts(designs):
    """With 15 designs for each question, similar ones are merged."""
    table, chances, rows = [[0.5, 0.1], [0.15, 0.25]], np.linspace(0.05, 0.85, designs), []
    for p, q, a, b in product(chances, chances, (0, 1), (0, 1)):
        of_a, of_b = ([1 - c, c] if sent else [c, 1 - c] for c, sent in ((p, a), (q, b)))
        rows.append((p, q, a, b, 1000 * np.array(of_a) @ table @ of_b))
    p, q, a, b, counts = np.transpose(rows)
    found = estimate_row_association(
        build_rows(a, FieldDesign("warner", p), counts),
        build_rows(b, FieldDesign("crosswise", q), counts),
    )
    assert list(vars(found.table).values()) == approx([0.5, 0.15, 0.1, 0.25], abs=1e-6)
    assert found.interval[0] < found.correlation < found.interval[1] < found.interval[0] + 0.2


def test_a_regression_by_row_agrees_with_a_general_optimizer():
    random = np.random.default_rng(0)
    x, p = random.normal(size=2000), random.choice([0.1, 0.25, 0.8, 1], 2000)
    sent = (random.random(2000) < expit(x - 1)) == (random.random(2000) < p)

    def loss(coefficients):
        rates = 1 - p + (2 * p - 1) * expit(coefficients[0] + coefficients[1] * x)
        return -np.log(np.where(sent, rates, 1 - rates)).sum()

    best = minimize(loss, [0, 0])
    fit = stats.fit_regression(sent, [stats.Numeric("x", x)], FieldDesign("crosswise", p))
    assert [term.coefficient for term in fit.terms] == approx(best.x, abs=1e-4)
    assert fit.log_likelihood == approx(-best.fun)


def test_a_noisy_arm_does_not_drown_a_direct_one_in_a_cautious_test():
    """Jann, Jerke and Krumpal's arms: 198 of 310 by crosswise, and 7 of 96 directly."""
    arm = stats.Categorical("arm", [0, 0, 1, 1], ["crosswise", "direct"])
    design = FieldDesign("crosswise", [1 / 4, 1 / 4, 1, 1])
    fit = stats.fit_regression([1, 0, 1, 0], [arm], design, [198, 112, 7, 89])
    assert "weak_signal" in fit.warnings
    assert 0.01 < fit.effects[0].test.p_value < 0.05


def test_four_choices_match_rrreg():
    found = stats.estimate_choices([541, 298, 208, 153], ChoiceDesign(list("ABCD"), 1 / 12))
    assert [c.estimate for c in found.choices] == approx([0.55125, 0.2475, 0.135, 0.06625])
    with pytest.raises(ValueError, match="need a ChoiceDesign"):
        stats.estimate_choices([541, 298], TWO_COIN)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: FieldDesign("crosswise", 0.5), "says nothing of the true one"),
        (lambda: FieldDesign("warner", [0.7, 0.5]), "At index 1: With p = 1/2"),
        (lambda: FieldDesign("triangular", 1), "every triangular answer is yes"),
        (lambda: FieldDesign("unrelated", 0, 0.5), "nobody is asked"),
        (lambda: FieldDesign("warner", [0.7, 1.2]), "At index 1: p is 1.2, which is no probab"),
        (lambda: FieldDesign("warner", [0.7, 0.8, 0.9]), "one for each count"),
        (lambda: FieldDesign("warner", "p"), "only analyze_file can read"),
        (lambda: FieldDesign("warner"), "takes p"),
        (lambda: FieldDesign("kuk", 0.2), "is none of the designs"),
        (lambda: FieldDesign("lie-detector", 0.2), "every answer has p = 0.2"),
    ],
)
def test_a_design_that_cannot_be_used_says_why(make, cause):
    with pytest.raises(ValueError, match=cause):
        stats.estimate_share([5, 5], [10, 10], make())


@pytest.mark.parametrize(
    ("design", "warning"),
    [
        (FieldDesign("crosswise", 0.75), "design_misfit"),
        (FieldDesign("warner", 0.75), "design_misfit"),
        (FieldDesign("triangular", 0.25), "design_misfit"),
        (FieldDesign("unrelated", 0.5, 0.5), "design_misfit"),
        (FieldDesign("forced", forced_yes=0.25, forced_no=0.25), "too_few_yes"),
        (TWO_COIN, "too_few_yes"),
    ],
)
def test_only_a_design_that_forces_answers_is_warned_of_in_terms_of_coins(design, warning):
    share = stats.estimate_share(10, 100, design)
    assert (share.estimate, share.warnings) == (0, (warning,))
    assert share.interval[0] == 0 < share.interval[1]
    groups = stats.compare_groups({"a": (10, 100), "b": (50, 100)}, design).groups
    assert groups[0].warnings == (warning,)


def test_a_name_in_place_of_a_design_is_refused():
    with pytest.raises(ValueError, match="need a Design or a FieldDesign, not 'crosswise'"):
        stats.estimate_share(3, 10, "crosswise")
