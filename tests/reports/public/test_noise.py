"""The sensitivity, the scale and the coverage of published tables."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, dlaplace

from analytics.disclosure.public_tables import (
    SENSITIVITY,
    UNIT,
    TableSpec,
    count_cells,
    estimate_rows,
    find_scale,
    make_measurement,
)
from analytics.models import NoisyTable
from analytics.reports.public.sections import compare_rows
from analytics.stats.rates import to_rate
from surveys.ballot_box.patterns import Patterns
from surveys.definition.answer_types import SKIP
from surveys.definition.mechanisms import TWO_COIN
from surveys.definition.questions import BACKGROUND, Question
from tests.reports.public.helpers import publish

QUESTIONS = [
    Question("team", "Team", BACKGROUND, False, ("Web", "Data", "Ops")),
    Question("tabs", "Tabs?"),
    Question("site", "Site", BACKGROUND, False, ("North", "South")),
]
SPECS = [TableSpec(by, of) for by in [("site",), ("team", "site")] for of in (None, "tabs")]
RESPONSE = st.tuples(*(st.sampled_from([*range(size), SKIP]) for size in (3, 2, 2)))


def count(responses, spec):
    patterns = Patterns.from_rows(np.array(responses, np.uint8), np.ones(len(responses), np.int64))
    return np.array(count_cells(patterns, QUESTIONS, spec))


@given(st.lists(RESPONSE, max_size=12), RESPONSE, RESPONSE, st.sampled_from(SPECS))
def test_replacing_one_response_moves_a_table_by_at_most_the_sensitivity(others, one, other, spec):
    before, after = count([*others, one], spec), count([*others, other], spec)
    assert len(before) == len(spec.list_groups(QUESTIONS)) * (3 if spec.question else 1)
    assert before.sum() == after.sum() == len(others) + 1
    assert abs(before - after).sum() in (0, SENSITIVITY)


def test_each_row_is_made_from_its_own_groups_cells():
    responses = [(1, 1, SKIP)] * 7 + [(1, 0, SKIP)] * 2 + [(1, SKIP, SKIP)] * 5 + [(SKIP, 0, 1)] * 6
    rows = estimate_rows(count(responses, SPECS[3]), 2, QUESTIONS, SPECS[3], 5)
    shown = {row.choices: (row.n, row.yes) for row in rows if row.n}
    assert shown == {("Data", None): (9, 7), (None, "South"): (6, 0)}


@given(st.integers(1, 3 * UNIT))
def test_the_noise_is_never_less_than_the_ledger_says(cost):
    scale = find_scale(cost)
    assert SENSITIVITY / Fraction(scale) <= Fraction(cost, UNIT)
    assert make_measurement(scale).map(SENSITIVITY) == pytest.approx(cost / UNIT, rel=1e-12)


def test_opendps_noise_has_the_stated_scale(api, make_closed):
    """The one test that cannot be seeded. Exact binomial bounds keep false alarms under 1e-9."""
    choices = [str(number) for number in range(50)]
    wide = [{"key": key, "text": key, "kind": "background", "choices": choices} for key in "abc"]
    survey = make_closed([({"tabs": 1}, 10)], questions=[{"key": "tabs", "text": "Tabs?"}, *wide])
    tables = [{"question": "tabs", "by": list(by)} for by in ("ab", "ac", "bc")]
    publish(api, survey, tables=tables, epsilon=1.5)
    # Everyone is in the last group, so every other cell is noise alone.
    noise = np.concatenate([table.cells[:-3] for table in NoisyTable.objects.all()])

    def fits(scale):
        edges = np.array([-9, -4, -1, 0, 3, 8])
        chances = dlaplace.cdf(edges, 1 / scale)
        seen = (noise[:, None] <= edges).sum(axis=0)
        tails = binom.cdf(seen, len(noise), chances), binom.sf(seen - 1, len(noise), chances)
        return np.min(tails) > 1e-11  # Twelve tails, so 1.2e-10 in all.

    assert fits(2 / 0.5)
    assert not fits(1 / 0.5)


@pytest.mark.parametrize("epsilon", [0.1, 1])
@pytest.mark.parametrize("share", [0.02, 0.1, 0.5])
@pytest.mark.slow
def test_published_intervals_cover_the_truth_95_times_in_100(share, epsilon):
    chance, surveys = np.random.default_rng([round(share * 100), round(epsilon * 10)]), 600
    scale, sizes = find_scale(round(epsilon * UNIT)), np.array([1000, 100, 20, 0])
    teams = np.repeat([0, 1, 2, SKIP], sizes)
    missed = {"tabs": [], None: []}
    for _ in range(surveys):
        reports = chance.random(len(teams)) < to_rate(share, TWO_COIN)
        responses = np.column_stack([teams, reports, np.zeros_like(teams)])
        for question, truths in (("tabs", [share] * 4), (None, sizes)):
            spec = TableSpec(("team",), question)
            cells = count(responses, spec)
            noisy = cells + dlaplace.rvs(1 / scale, size=len(cells), random_state=chance)
            rows = estimate_rows(noisy.tolist(), scale, QUESTIONS, spec, 5)
            missed[question].append(
                [
                    bool(row.interval) and not row.interval[0] <= truth <= row.interval[1]
                    for row, truth in zip(rows, truths, strict=True)
                ]
            )

    error = math.sqrt(0.05 * 0.95 / surveys)
    for outcomes in missed.values():
        assert np.mean(outcomes, axis=0).max() < 0.05 + 3 * error
        assert np.any(outcomes)  # An interval that is too wide to miss would pass, too.


@pytest.mark.parametrize("groups", [2, 30])
def test_a_breakdown_of_equal_groups_seldom_names_a_difference(groups):
    chance, surveys, scale = np.random.default_rng(groups), 200, find_scale(UNIT)
    team = Question("team", "Team", BACKGROUND, False, tuple(map(str, range(groups))))
    tabs, spec = Question("tabs", "Tabs?"), TableSpec(("team",), "tabs")

    def names_one(rates):
        yes = chance.binomial(1000, rates)
        cells = np.append(np.column_stack([1000 - yes, yes, 0 * yes]), [0, 0, 0])
        noisy = cells + dlaplace.rvs(1 / scale, size=len(cells), random_state=chance)
        rows = estimate_rows(noisy.tolist(), scale, [tabs, team], spec, 5)
        return "looks higher" in compare_rows(rows, scale, TWO_COIN)

    assert np.mean([names_one([0.5] * groups) for _ in range(surveys)]) < 0.05
    assert names_one([0.65] + [0.5] * (groups - 1))
