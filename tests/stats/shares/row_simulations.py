"""Seeded simulations of the field's designs, in the form of `tests/stats/simulations.py`.

Each brings its own designs, and ignores the one that it is given.
"""

import math

import numpy as np
from scipy.special import expit, logit

from analytics.stats.comparisons.groups import compare_samples
from analytics.stats.shares.choices import build_choice_rows
from analytics.stats.shares.rows import build_rows
from analytics.stats.traits.associations import estimate_row_association
from tests.stats.simulations import misses, rejects
from twocoin.stats import (
    TWO_COIN,
    Categorical,
    ChoiceDesign,
    FieldDesign,
    estimate_share,
    fit_regression,
)


def draw_mixed(random, truth):
    """Reports under one of four crosswise designs, on either side of p = 1/2."""
    p = random.choice([0.1, 0.2, 0.25, 0.8], len(truth))
    return truth == (random.random(len(truth)) < p), FieldDesign("crosswise", p)


def draw_coins(random, truth):
    return random.random(len(truth)) < 0.25 + truth / 2, TWO_COIN


def draw_strata(random, share, n):
    """Each person's chance of the trait, and their weight. The undersampled have it more often."""
    rare = random.random(n) < 0.2
    weights = np.where(rare, 4, 1) * random.lognormal(0, 0.4, n)
    return share * np.where(rare, 1.5, 0.5), weights


def compare_thirds(rows):
    thirds = np.arange(len(rows.sent)) % 3
    return compare_samples({str(third): rows.select(thirds == third) for third in range(3)})


def simulate_designs_by_row(random, share, n, design):
    truth = random.random(n) < share
    same = int((truth == (random.random(n) < 0.25)).sum())
    rows = build_rows(*draw_mixed(random, truth))
    overall, breakdown = rows.estimate_overall(), compare_thirds(rows)
    p = np.array([0.2, 0.8])
    halves = random.binomial(n // 2, p * share + (1 - p) * (1 - share))
    return {
        "Crosswise": misses(
            estimate_share(same, n, FieldDesign("crosswise", 0.25)).interval, share
        ),
        "Crosswise halves: test": rejects(
            estimate_share(halves, n // 2, FieldDesign("crosswise", p)).fit
        ),
        "By row: share": misses(overall.interval, share),
        "By row: test of groups": rejects(breakdown.test),
        "By row: difference": misses(breakdown.differences[0].interval, 0),
    }


def simulate_sampling_weights(random, share, n, design):
    chances, weights = draw_strata(random, share, n)
    truth = random.random(n) < chances
    coins, mixed = (build_rows(*d(random, truth), None, weights) for d in (draw_coins, draw_mixed))
    breakdown = compare_thirds(coins)
    return {
        "Weights: share": misses(coins.estimate_overall().interval, share),
        "Weights, by row: share": misses(mixed.estimate_overall().interval, share),
        "Weights: test of groups": rejects(breakdown.test),
        "Weights: difference": misses(breakdown.differences[0].interval, 0),
    }


def simulate_row_regression(random, share, n, design):
    group, other = random.integers(2, size=n), random.integers(3, size=n)
    covariates = [Categorical("group", group, "ab"), Categorical("other", other, "xyz")]
    chances, weights = draw_strata(random, 1, n)
    model, outcomes = expit(logit(share) + math.log(2) * group), {}
    for name, draw, factor, given in (
        ("By row", draw_mixed, 1, None),
        ("Weights", draw_coins, chances, weights),
    ):
        sent, own = draw(random, random.random(n) < model * factor)
        fit = fit_regression(sent, covariates, own, weights=given)
        if fit.terms:
            outcomes |= {
                f"{name}: odds ratio": misses(fit.terms[1].odds_ratio_interval, 2),
                f"{name}: test of a covariate": rejects(fit.effects[1].test),
                f"{name}: predicted share": misses(fit.effects[0].predictions[0].interval, share),
            }
    return outcomes


def simulate_row_associations(random, share, n, design):
    """The second trait copies the first in 40% of people, which is then their correlation."""
    chances, weights = draw_strata(random, share, n)
    outcomes = {}
    for name, draw, chance, given in (
        ("By row", draw_mixed, share, None),
        ("Weights", draw_coins, chances, weights),
    ):
        a = random.random(n) < chance
        b = np.where(random.random(n) < 0.4, a, random.random(n) < share)
        found = estimate_row_association(
            *(build_rows(*draw(random, truth), None, given) for truth in (a, b))
        )
        outcomes[f"{name}: correlation"] = misses(found.interval, 0.4)
        outcomes[f"{name}: share given the other"] = misses(
            found.b_given_a.interval, 0.4 + 0.6 * share
        )
    return outcomes


def simulate_choices_by_group(random, share, n, design):
    """Four choices, whose last has this share, in three groups that are alike."""
    chances, weights = draw_strata(random, share, n)
    truth = np.where(random.random(n) < chances, 3, random.integers(3, size=n))
    sent = np.where(random.random(n) < 0.5, truth, random.integers(4, size=n))
    outcomes, thirds = {}, np.arange(n) % 3
    for name, given in (("Choices", None), ("Weights, choices", weights)):
        rows = build_choice_rows(sent, ChoiceDesign(list("abcd"), 1 / 8), np.ones(n), given)
        found = compare_samples({str(third): rows.select(thirds == third) for third in range(3)})
        outcomes[f"{name}: test of groups"] = rejects(found.test)
    return outcomes


def simulate_two_samples(random, share, n, design):
    p, outcomes = np.array([0.2, 0.8]), {}
    for name, extra, truth, rates in (
        ("unrelated", "unrelated_share", 0.5, p * share + (1 - p) * 0.5),
        ("cheater-detection", "cheaters", 0.1, share + p * (0.9 - share)),
        ("lie-detector", "honesty", 0.7, 0.7 * share + (1 - share) * (1 - p)),
    ):
        found = estimate_share(random.binomial(n // 2, rates), n // 2, FieldDesign(name, p))
        outcomes[f"`{name}`: share"] = misses(found.interval, share)
        outcomes[f"`{extra}`"] = misses(getattr(found, f"{extra}_interval"), truth)
    chances, weights = draw_strata(random, share, n)
    by_row = np.resize(p, n)
    sent = random.random(n) < by_row * chances + (1 - by_row) * 0.5
    found = estimate_share(sent, 1, FieldDesign("unrelated", by_row), weights=weights)
    return outcomes | {"Weights, two samples: share": misses(found.interval, share)}


SIMULATIONS = (
    simulate_designs_by_row,
    simulate_sampling_weights,
    simulate_row_regression,
    simulate_row_associations,
    simulate_two_samples,
    simulate_choices_by_group,
)
