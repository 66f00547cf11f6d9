import subprocess
import sys

import pytest

from analytics.stats.planning import (
    find_group_size,
    find_margin,
    find_power,
    find_sample_size,
)
from surveys.definition.mechanisms import DIE, DIRECT, THREE_COIN, TWO_COIN
from tests.stats.checks import ANY_DESIGNS


def test_margins_of_400_answers_at_a_share_of_a_tenth():
    margins = [find_margin(0.1, 400, design) for design in (TWO_COIN, DIE, THREE_COIN, DIRECT)]
    assert margins == pytest.approx([0.090, 0.062, 0.052, 0.029], abs=5e-4)


@pytest.mark.parametrize("design", ANY_DESIGNS, ids=str)
def test_sample_size_is_the_smallest_that_reaches_the_margin(design):
    n = find_sample_size(0.2, 0.03, design)
    assert find_margin(0.2, n, design) <= 0.03 < find_margin(0.2, n - 1, design)
    assert find_sample_size(0.2, find_margin(0.2, 400, design), design) == 400


def test_power_and_group_size_match_rr():
    assert find_power(0.3, 0.2, 1000, TWO_COIN) == pytest.approx(0.6368, abs=5e-5)
    assert find_group_size(0.3, 0.2, TWO_COIN) == 1471


def test_power_without_a_difference_is_the_false_alarm_rate():
    assert find_power(0.3, 0.3, 1000, TWO_COIN) == pytest.approx(0.05)


@pytest.mark.parametrize("share", [1.5, float("nan")])
def test_an_impossible_share_is_refused(share):
    with pytest.raises(ValueError, match="share must be"):
        find_margin(share, 100, TWO_COIN)


@pytest.mark.parametrize(
    ("modules", "heavy"),
    [
        (["planning", "messages", "comparisons.groups"], {"scipy"}),
        (
            ["shares.choices", "traits.associations", "regression.models"],
            {"scipy.stats", "scipy.optimize"},
        ),
    ],
)
def test_imports_stay_light(modules, heavy):
    imports = ", ".join(f"analytics.stats.{module}" for module in modules)
    script = f"import sys, {imports}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert heavy.isdisjoint(loaded)
