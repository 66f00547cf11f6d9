"""Seeded list experiments, for the tests and for `benchmarks.list_calibration`."""

import numpy as np
from scipy.special import expit, logit

from analytics.stats.lists.rows import ListRows, spread_counts
from analytics.stats.regression.covariates import Numeric
from analytics.stats.regression.models import fit_list_regression
from twocoin.stats import compare_lists, estimate_list

# The chance of each count of the other statements.
INDEPENDENT = (1 / 8, 3 / 8, 3 / 8, 1 / 8)
# Two of these four statements exclude each other, as the advice on items recommends.
OPPOSED = (0, 0.21, 0.58, 0.21, 0)
# Hardly anyone agrees with none or with all, so several types of people are almost absent.
LOPSIDED = (0.01, 0.22, 0.39, 0.37, 0.01)


def draw_halves(random, share, n, others=INDEPENDENT):
    treated = random.binomial(n, 0.5)
    long = np.convolve(others, [1 - share, share])
    return random.multinomial(n - treated, others), random.multinomial(treated, long)


def measure_misses(share, n, surveys, others=INDEPENDENT):
    random = np.random.default_rng(1)
    rows = (spread_counts(*draw_halves(random, share, n, others)) for _ in range(surveys))
    found = [each.interval for each in map(ListRows.estimate, rows) if each.interval]
    return np.mean([not low <= share <= high for low, high in found])


def measure_anytime_misses(share, n, surveys, looks=20):
    """How often the anytime interval misses at any of many looks."""
    random, missed = np.random.default_rng(2), 0
    for _ in range(surveys):
        steps = zip(*(draw_halves(random, share, n // looks) for _ in range(looks)), strict=True)
        rows = map(spread_counts, *(np.cumsum(half, axis=0) for half in steps))
        found = filter(None, (each.estimate().anytime_interval for each in rows))
        missed += any(not low <= share <= high for low, high in found)
    return missed / surveys


def measure_design_alarms(share, n, surveys, others=INDEPENDENT, deflating=0.0):
    """A share `deflating` of those who see the long list say one fewer than is true."""
    random, alarms = np.random.default_rng(3), 0
    for _ in range(surveys):
        short, long = draw_halves(random, share, n, others)
        lowered = random.binomial(long[1:], deflating)
        long += np.append(lowered, 0) - np.append(0, lowered)
        alarms += "design_effect" in estimate_list(short, long).warnings
    return alarms / surveys


def measure_groups(share, n, surveys):
    """For four equal groups of unequal size: false alarms, and misses of a difference."""
    random, errors = np.random.default_rng(4), []
    for _ in range(surveys):
        groups = {str(k): draw_halves(random, share, n * k // 10) for k in (4, 3, 2, 1)}
        found = compare_lists(groups)
        low, high = found.differences[-1].interval
        errors.append([found.test.p_value < 0.05, not low <= 0 <= high])
    return np.mean(errors, axis=0)


def measure_regression(share, n, surveys, spread=0.0):
    """A covariate that moves only the other statements, beside one that moves the sensitive one.

    The three other statements' log odds lie `spread` apart, which the model does not allow for.
    Return how often the first is found, how often the intervals of the second's odds ratio and of
    its highest predicted share miss, and how often a misfit is reported.
    """
    random, errors = np.random.default_rng(5), []
    for _ in range(surveys):
        idle, real, treated = *random.normal(size=(2, n)), random.integers(2, size=n)
        others = sum(random.random(n) < expit(0.5 * idle + k * spread) for k in (-1, 0, 1))
        trait = random.random(n) < expit(logit(share) + 0.5 * real)
        covariates = [Numeric("idle", idle), Numeric("real", real)]
        fit = fit_list_regression(others + treated * trait, treated, 3, covariates)
        if fit.terms:
            test, (low, high) = fit.effects[0].test, fit.terms[2].interval or (-np.inf, np.inf)
            found = test is not None and test.p_value < 0.05
            top = fit.effects[1].predictions[-1]
            held = top.interval[0] <= expit(logit(share) + 0.5 * top.value) <= top.interval[1]
            misfit = "list_model_misfit" in fit.warnings
            errors.append([found, not low <= 0.5 <= high, not held, misfit])
    return np.mean(errors, axis=0)
