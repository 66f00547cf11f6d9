"""The expected figures are those of R's survey 4.1.1, with `svydesign(~1, weights = ~w)`."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from twocoin import stats

WEIGHTS, GROUP, SENT = np.tile([0.5, 1, 3], 4), np.tile([0, 0, 0, 1, 1, 1], 2), np.repeat([0, 1], 6)
COUNTS = np.array([90, 60, 20, 70, 40, 10, 40, 35, 25, 50, 55, 35])


def fit(design, counts=COUNTS, weights=WEIGHTS):
    return stats.fit_regression(
        SENT, [stats.Categorical("g", GROUP, "ab")], design, counts, weights=weights
    )


@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_a_weighted_share_has_the_linearised_variance_whatever_the_unit(unit):
    share = stats.estimate_share(SENT * COUNTS, COUNTS, stats.TWO_COIN, weights=WEIGHTS * unit)
    assert (share.n, share.yes, share.anytime_interval) == (530, 240, None)
    assert share.estimate == approx((0.5384615385 - 0.25) * 2)
    assert share.standard_error == approx(0.0274760624 * 2)
    assert np.ptp(share.interval) > 2 * 1.96 * share.standard_error


@pytest.mark.parametrize(
    ("design", "coefficients", "errors"),
    [
        (stats.DIRECT, [-0.238411, 0.804806], [0.160208, 0.224205]),
        (stats.TWO_COIN, [-0.483797, 1.725510], [0.334754, 0.534471]),
    ],
)
def test_a_weighted_regression_has_the_sandwich_variance(design, coefficients, errors):
    terms = fit(design).terms
    assert [term.coefficient for term in terms] == approx(coefficients, abs=1e-5)
    assert [term.standard_error for term in terms] == approx(errors, abs=1e-5)


def test_a_weighted_test_is_rao_and_scotts():
    assert fit(stats.DIRECT).effects[0].test.statistic == approx(13.154957, abs=1e-3)


@pytest.mark.parametrize("design", [stats.DIRECT, stats.TWO_COIN])
def test_a_weighted_group_on_the_boundary_gets_no_odds_ratio(design):
    found = fit(design, np.where(SENT & GROUP, 0, COUNTS))
    assert (found.terms[1].coefficient, found.terms[1].warnings) == (None, ("on_boundary",))
    assert found.effects[0].predictions[1].interval[1] > 0.01


def test_weights_widen_both_samples_of_a_two_sample_design():
    design = stats.FieldDesign("unrelated", np.where(GROUP, 0.8, 0.3))
    found = stats.estimate_share(SENT * COUNTS, COUNTS, design, weights=WEIGHTS)
    assert found.estimate == approx(1.4 * 0.637931034 - 0.4 * 0.440677966)
    assert found.standard_error == approx(np.hypot(1.4 * 0.036228, 0.4 * 0.039488), rel=0.002)
    assert np.ptp(found.interval) > 2 * 1.95 * found.standard_error


def test_very_uneven_weights_are_pointed_out():
    share = stats.estimate_share([50, 5], [100, 10], stats.DIRECT, weights=[1, 30])
    assert share.warnings == ("uneven_weights",)
