import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.special import xlogy

from twocoin.stats import FieldDesign, estimate_share

EXTRAS = {
    "unrelated": "unrelated_share",
    "cheater-detection": "cheaters",
    "lie-detector": "honesty",
}
RATES = {
    "unrelated": lambda p, share, other: p * share + (1 - p) * other,
    "cheater-detection": lambda p, share, cheat: share + (1 - share - cheat) * p,
    "lie-detector": lambda p, share, honest: share * honest + (1 - share) * (1 - p),
}


@pytest.mark.parametrize(
    ("name", "yes", "p", "expected"),
    [
        ("cheater-detection", [427, 679], [0.25, 0.75], (0.301, 0.195)),
        ("unrelated", [356, 469], [0.8, 0.3], (0.3108, 0.5368)),
        ("lie-detector", [720, 360], [0.2, 0.8], (0.4, 0.6)),
    ],
)
def test_the_estimates_match_rrreg_and_the_formula(name, yes, p, expected):
    found = estimate_share(yes, 1000, FieldDesign(name, p))
    assert (found.estimate, getattr(found, EXTRAS[name])) == approx(expected)
    assert (found.n, found.yes, found.warnings) == (2000, sum(yes), ())
    # Far from the boundary, the interval is all but the normal one.
    assert np.ptp(found.interval) == approx(2 * 1.96 * found.standard_error, rel=0.01)


@pytest.mark.parametrize("name", EXTRAS)
@pytest.mark.parametrize("yes", [(15, 85), (85, 15), (40, 45), (0, 0), (100, 100)])
def test_estimates_and_intervals_match_a_grid_on_the_boundary_too(name, yes):
    share, extra = np.meshgrid(*[np.linspace(0, 1, 251)] * 2)
    possible = share + extra <= (1 + 1e-9 if name == "cheater-detection" else 2)
    share, extra, heights = share[possible], extra[possible], 0
    for p, count in zip((0.2, 0.8), yes, strict=True):
        rates = RATES[name](p, share, extra).clip(0, 1)
        heights += xlogy(count, rates) + xlogy(100 - count, 1 - rates)
    accepted = heights >= heights.max() - 3.841459 / 2

    found = estimate_share(yes, 100, FieldDesign(name, [0.2, 0.8]))
    assert found.estimate == approx(share[heights.argmax()], abs=0.005)
    for interval, values in (
        (found.interval, share),
        (getattr(found, f"{EXTRAS[name]}_interval"), extra),
    ):
        assert interval == approx((values[accepted].min(), values[accepted].max()), abs=0.01)
        assert interval[0] < interval[1]


def test_nobody_with_the_trait_leaves_honesty_unknown():
    found = estimate_share([850, 150], 1000, FieldDesign("lie-detector", [0.2, 0.8]))
    assert (found.estimate, found.honesty, found.honesty_interval) == (0, None, (0, 1))
    assert found.warnings == ("design_misfit",)


def test_honesty_is_unknown_when_the_counts_are_just_those_of_a_share_of_0():
    found = estimate_share([80, 20], 100, FieldDesign("lie-detector", [0.2, 0.8]))
    assert (found.estimate, found.honesty, found.honesty_interval) == (approx(0), None, (0, 1))
