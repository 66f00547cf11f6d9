"""Simulated people, for the joint model and for people who always say no."""

import numpy as np
from scipy.special import expit, logit

from analytics.stats.regression.covariates import Categorical, Numeric, Square
from analytics.stats.regression.models import Randomized, fit_joint_regression
from analytics.stats.traits.always_no import correct_shares, judge_spare_noes
from analytics.stats.traits.patterns import count_patterns
from surveys.definition.mechanisms import TWO_COIN
from tests.stats.traits.trait_simulations import misses

# How traits of one share go together: how likely each kind of person is, and has each trait.
TRUTHS = {
    "independent": lambda share: ([1], [share]),
    "all or none": lambda share: ([1 - share, share], [0, 1]),
    # No pairwise model fits this one.
    "four in ten have none": lambda share: ([0.4, 0.6], [0, share / 0.6]),
    "correlated": lambda share: ([0.25, 0.5, 0.25], [share * 0.3, share * 0.8, share * 2.1]),
}


def send(truth, design, random):
    return random.random(truth.shape) < np.where(truth, 1 - design.forced_no, design.forced_yes)


def draw_reports(random, n, share, designs, always_no=0.0, truth="correlated"):
    """A column of reports for each design."""
    sizes, chances = TRUTHS[truth](share)
    own, willing = random.choice(chances, n, p=sizes), random.random(n) >= always_no
    return [send(random.random(n) < own, design, random) & willing for design in designs]


def draw_patterns(random, n, *how, **more):
    return count_patterns(draw_reports(random, n, *how, **more), np.ones(n))


def measure_false_alarms(share, n, surveys, designs, truth, always_no=0.0):
    random = np.random.default_rng([round(100 * share), n, len(designs)])
    patterns = (draw_patterns(random, n, share, designs, always_no, truth) for _ in range(surveys))
    return np.mean([judge_spare_noes(counts, designs).p_value < 0.05 for counts in patterns])


def measure_corrections(share, n, surveys, designs, always_no, truth="correlated"):
    """The miss rates of the share who always say no, of the corrected shares and of "at least one",
    among the surveys that give figures, and then the share of surveys that do.
    """
    random, missed = np.random.default_rng([round(100 * share), n, len(designs)]), []
    sizes, chances = TRUTHS[truth](share)
    some = 1 - (1 - np.array(chances)) ** len(designs) @ sizes
    for _ in range(surveys):
        counts = draw_patterns(random, n, share, designs, always_no, truth)
        if (found := correct_shares(counts, designs, numbers=True)).always_no:
            shares = np.mean([misses(each.corrected.interval, share) for each in found.questions])
            ends = found.always_no.interval, found.at_least_one.interval
            missed.append([misses(ends[0], always_no), shares, misses(ends[1], some)])
    return *np.mean(missed, axis=0), len(missed) / surveys


def draw_study(random, n, share, effect, design=TWO_COIN):
    """The outcome, the covariates and the predictor. Age's square has a coefficient of −0.001."""
    age, group = random.integers(18, 70, n), random.integers(3, size=n)
    trait = random.random(n) < expit(logit(share) + 0.02 * (age - 44) + 0.3 * (group - 1))
    outcome = random.random(n) < expit(
        0.4 * (group == 1) - 0.001 * (age - 40) ** 2 + effect * trait
    )
    covariates = [Categorical("group", group, "abc"), Numeric("age", age), Square("age", age)]
    return outcome, covariates, Randomized("trait", send(trait, design, random), design)


def measure_joint(share, n, surveys, effect):
    """The miss rates of the private answer's coefficient and of the square's, how often its test
    rejects, and the share of surveys that give figures. Those that give none reject nothing.
    """
    random, missed, rejected = np.random.default_rng([round(100 * share), n]), [], 0
    for _ in range(surveys):
        fit = fit_joint_regression(*draw_study(random, n, share, effect))
        if fit.terms:
            *_, square, private = fit.terms
            wrong = square.interval is not None and misses(square.interval, -0.001)
            missed.append([misses(private.interval, effect), wrong])
            rejected += bool(test := fit.effects[-1].test) and test.p_value < 0.05
    return *np.mean(missed or [[0, 0]], axis=0), rejected / surveys, len(missed) / surveys
