"""Simulated people follow each method, and their reports take the way that real ones do."""

from functools import cache

import numpy as np
import pytest

from analytics.disclosure.totals import Cell
from analytics.results.question_estimates import estimate_question
from analytics.stats.results import IntervalEstimate
from analytics.stats.shares.scores import ScoreCounts
from analytics.stats.yes_count import YesCount
from tests.analytics.methods.asking import METHODS, make_question, respond

pytestmark = pytest.mark.slow
SHARES = [0.02, 0.1, 0.5]
PEOPLE, SURVEYS = 400, 2000


def store(name, truths, chance, at_random=0.0, say_same=0.0):
    """Each person's half and stored code. Some may pick any answer, or always "the same"."""
    halves, reports = respond(name, truths.ravel(), chance)
    stray = chance.random(truths.size)
    reports = np.where(stray < at_random, chance.integers(2, size=truths.size), reports)
    reports = np.where(stray < say_same, 1, reports)
    question = make_question(name)
    codes = [
        [question.encode([half, report] if question.has_halves else report)[0] for report in (0, 1)]
        for half in (0, 1)
    ]
    return halves.reshape(truths.shape), np.array(codes)[halves, reports].reshape(truths.shape)


@cache
def estimate(name, yes, second_half=None):
    cell = Cell(PEOPLE, [yes], second_half=second_half)
    return estimate_question(make_question(name), cell, tested=True)


def simulate(name, share, surveys=SURVEYS, by_half=False, **strays):
    chance = np.random.default_rng(1)
    halves, codes = store(name, chance.random((surveys, PEOPLE)) < share, chance, **strays)
    counts = np.column_stack([each.sum(axis=1) for each in (codes, codes * halves, halves)])
    return [estimate(name, yes, tuple(rest) * by_half or None) for yes, *rest in counts.tolist()]


def measure_coverage(results, share):
    return np.mean([each.interval[0] <= share <= each.interval[1] for each in results])


def measure_alarms(share, surveys=1000, **strays):
    results = simulate("extended", share, surveys, by_half=True, **strays)
    return np.mean(["halves_disagree" in each.warnings for each in results])


@pytest.mark.parametrize("share", SHARES)
@pytest.mark.parametrize("name", METHODS)
def test_each_methods_interval_covers_the_truth(name, share):
    results = simulate(name, share)

    assert 0.94 <= measure_coverage(results, share) <= 0.97
    assert np.mean([r.unbiased_estimate for r in results]) == pytest.approx(share, abs=0.004)


@pytest.mark.parametrize("share", SHARES)
def test_the_fit_test_raises_few_false_alarms(share):
    assert 0.01 <= measure_alarms(share) <= 0.06


def test_the_fit_test_finds_a_favourite_answer_but_not_random_ones():
    assert measure_alarms(0.1, 100, say_same=0.2) > 0.9
    assert measure_alarms(0.1, 100, at_random=0.2) < 0.1


@pytest.mark.parametrize("name", ["crosswise", "unrelated"])
def test_allowing_for_random_answers_restores_the_coverage(name):
    results = simulate(name, 0.02, at_random=0.2)

    assert measure_coverage(results, 0.02) < 0.5
    assert measure_coverage([each.if_random[-1] for each in results], 0.02) >= 0.94


@pytest.mark.parametrize("share", SHARES)
def test_a_score_that_mixes_methods_covers_the_truth(share):
    chance = np.random.default_rng(1)
    truths = chance.random((SURVEYS, PEOPLE)) < share  # At worst, people answer all alike.
    yeses = np.column_stack([store(name, truths, chance)[1].sum(axis=1) for name in METHODS])
    designs = [make_question(name).design for name in METHODS]

    scores = [ScoreCounts([YesCount(y, PEOPLE) for y in own], designs) for own in yeses.tolist()]

    intervals = [IntervalEstimate(*score.estimate()) for score in scores]
    assert 0.935 <= measure_coverage(intervals, share) <= 0.985
