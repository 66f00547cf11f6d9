from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, softmax

from analytics.stats.traits import always_no, always_no_model
from analytics.stats.traits.how_many import estimate_from_patterns
from analytics.stats.traits.patterns import list_patterns, mix_patterns
from tests.stats import model_simulations as simulations
from twocoin import stats
from twocoin.stats import DIE, TWO_COIN, Design, Numeric, Randomized, Square

MIXED = [TWO_COIN, Design(1 / 3, 1 / 12), Design(1 / 6, 1 / 12)]


def test_the_joint_model_is_the_maximum_of_its_likelihood_written_out():
    design = Design(1 / 6, 1 / 12)
    outcome, (_, age, _), private = simulations.draw_study(
        np.random.default_rng(0), 600, 0.4, 1, design
    )
    x = np.column_stack([np.ones(600), age.values / 50])

    def loss(terms):
        total = 0
        for truth, rate in enumerate([design.forced_yes, 1 - design.forced_no]):
            chances = expit(x @ terms[:2] + truth * terms[2]), expit(x @ terms[3:]), rate
            seen = zip(chances, (outcome, truth, private.reports), strict=True)
            total += np.prod([np.where(yes, p, 1 - p) * x[:, 0] for p, yes in seen], axis=0)
        return -np.log(total).sum()

    best, steps = minimize(loss, np.zeros(5)), 1e-3 * np.eye(5)
    bend = [
        [
            loss(best.x + a + b)
            - loss(best.x + a - b)
            - loss(best.x - a + b)
            + loss(best.x - a - b)
            for a in steps
        ]
        for b in steps
    ]
    without = minimize(lambda terms: loss(terms * [1, 1, 0, 1, 1]), np.zeros(5))
    fit = stats.fit_joint_regression(outcome, [Numeric("age", x[:, 1])], private)
    terms = [*fit.terms, *fit.predictor_terms]
    assert fit.log_likelihood == pytest.approx(-best.fun)
    assert [term.coefficient for term in terms] == pytest.approx(best.x, abs=1e-3)
    errors = np.sqrt(np.diag(np.linalg.inv(np.array(bend) / 4e-6)))
    assert [term.standard_error for term in terms] == pytest.approx(errors, rel=1e-3)
    assert fit.effects[-1].test.statistic == pytest.approx(2 * (without.fun - best.fun), abs=1e-3)
    assert [each.estimate for each in fit.effects[-1].predictions] == pytest.approx(
        [expit(x @ best.x[:2] + truth * best.x[2]).mean() for truth in (0, 1)], abs=1e-4
    )
    # Equal weights leave the coefficients, and the sandwich then nearly agrees with the model.
    weighted = stats.fit_joint_regression(
        outcome, [Numeric("age", x[:, 1])], private, weights=x[:, 0]
    )
    assert [term.standard_error for term in weighted.terms] == pytest.approx(errors[:3], rel=0.05)


@pytest.mark.parametrize("fault", ["nobody has it", "one report", "one outcome", "outcome is it"])
def test_a_joint_model_that_is_not_identified_gives_the_reason_and_no_figures(fault):
    reports, outcome = np.tile([[1, 0, 0, 0, 0, 1, 0, 0, 0, 0], [0] * 5 + [1] * 5], 40)
    reports, outcome = {
        "nobody has it": (reports, outcome),
        "one report": (0 * reports, outcome),
        "one outcome": (outcome, 0 * outcome),
        "outcome is it": (outcome, outcome),
    }[fault]
    fit = stats.fit_joint_regression(outcome, [], Randomized("trait", reports, TWO_COIN))
    assert fit.warnings[0] == "predictor_not_identified"
    assert (fit.log_likelihood, fit.terms, fit.effects, fit.predictor_terms) == (None, (), (), ())


def test_a_square_moves_with_its_number_even_for_a_year():
    outcome, (_, age, _), _ = simulations.draw_study(np.random.default_rng(1), 2000, 0.4, 0)
    year = 2020 - age.values
    fit = stats.fit_regression(outcome, [Numeric("year", year), Square("year", year)], stats.DIRECT)
    curve = np.polynomial.Polynomial([term.coefficient for term in fit.terms])
    number, square = fit.effects
    assert (fit.warnings, fit.terms[2].name, square.predictions) == ((), "year^2", ())
    assert (number.test.degrees_of_freedom, square.test.degrees_of_freedom) == (2, 1)
    assert fit.terms[2].interval[0] < -0.001 < fit.terms[2].interval[1]
    assert [each.estimate for each in number.predictions] == pytest.approx(
        [expit(curve(each.value)) for each in number.predictions]
    )


def test_expected_counts_give_back_who_always_says_no_and_the_true_shares():
    patterns = list_patterns(3)
    truth = softmax(patterns @ [-2, -1.5, -1] + patterns[:, 0] * patterns[:, 2])
    counts = 0.85e6 * mix_patterns(MIXED) @ truth + 0.15e6 * (patterns.sum(axis=1) == 0)
    found = stats.estimate_always_no(patterns, MIXED, counts.round())
    assert found.always_no.estimate == pytest.approx(0.15, abs=1e-3)
    shares = [each.corrected.estimate for each in found.questions]
    assert shares == pytest.approx(truth @ patterns, abs=1e-3)

    numbers = np.bincount(patterns.sum(axis=1).astype(int), truth)
    assert [share.estimate for share in found.shares] == pytest.approx(numbers, abs=1e-3)
    assert found.at_least_two.estimate == pytest.approx(numbers[2:].sum(), abs=1e-3)

    honest = estimate_from_patterns((1e6 * mix_patterns(MIXED) @ truth).round(), MIXED)
    assert [share.estimate for share in honest.shares] == pytest.approx(numbers, abs=1e-4)


@pytest.mark.parametrize(
    ("counts", "reason"),
    [
        ([30, 5, 5, 2, 5, 2, 2, 1], "always_no_too_few"),
        ([900, 0, 0, 0, 0, 0, 0, 0], "always_no_not_identified"),
        ([900, 2, 1, 1, 2, 0, 1, 1], "always_no_not_identified"),
        ([400, 120, 120, 50, 120, 50, 50, 40], "always_no_not_converged"),
    ],
)
def test_a_correction_that_cannot_be_made_gives_the_reason_and_no_figures(
    monkeypatch, counts, reason
):
    if reason == "always_no_not_converged":
        monkeypatch.setattr(always_no_model, "MAX_STEPS", 2)
    found = always_no.correct_shares(np.array(counts, float), [TWO_COIN] * 3)
    assert (found.warnings, found.always_no) == ((reason,), None)
    assert {each.corrected for each in found.questions} == {None}


@pytest.mark.parametrize(
    ("design", "cause"),
    [
        (stats.FieldDesign("crosswise", 0.25), "no is the safe answer"),
        (stats.DIRECT, "no is the safe answer"),
        (replace(stats.FieldDesign("unrelated", 0.5, 0.5), p=[0.5] * 8), "same chances"),
        ([DIE] * 2, "one for each question"),
    ],
)
def test_always_no_is_refused_where_it_has_no_meaning(design, cause):
    with pytest.raises(ValueError, match=cause):
        stats.estimate_always_no(list_patterns(3), design)


@pytest.mark.slow
@pytest.mark.parametrize("designs", [MIXED, [TWO_COIN] * 6], ids=["three", "six"])
def test_the_check_seldom_raises_a_false_alarm_whatever_the_true_answers(designs):
    """The first two cases lie on the boundary, where it is likeliest."""
    for share, truth in (0, "independent"), (0.3, "all or none"), (0.18, "four in ten have none"):
        for n in (40, 2000):
            assert simulations.measure_false_alarms(share, n, 400, designs, truth) <= 0.05
    assert simulations.measure_false_alarms(0.18, 3000, 50, designs, "correlated", 0.15) > 0.5


@pytest.mark.slow
def test_the_new_intervals_cover():
    """The limits allow for so few surveys. The benchmark measures the rates closely."""
    *missed, given = simulations.measure_corrections(0.18, 3000, 60, [TWO_COIN] * 3, 0.15)
    assert max(missed) <= 0.1 < 0.95 <= given
    *missed, rejected, given = simulations.measure_joint(0.3, 1500, 60, 0)
    assert max(*missed, rejected) <= 0.1 < 0.95 <= given
