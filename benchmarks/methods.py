"""How long the statistical methods take.

Run from the project's root: python -m benchmarks.methods
"""

import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import expit

from analytics.stats.rates import to_rate
from analytics.stats.regression.covariates import Categorical, Numeric
from analytics.stats.regression.models import (
    Randomized,
    fit_joint_regression,
    fit_list_regression,
    fit_regression,
)
from analytics.stats.results import Table
from analytics.stats.shares.intervals import find_exact_interval
from analytics.stats.traits.associations import estimate_association
from surveys.definition.mechanisms import TWO_COIN, FieldDesign

ROWS = 100_000


def prepare_regression(
    numbers: int, categories: int, levels: int = 5, by_row: bool = False, weighted: bool = False
) -> Callable[[], object]:
    random = np.random.default_rng(0)
    values = random.normal(size=(numbers, ROWS))
    codes = random.integers(levels, size=(categories, ROWS))
    log_odds = -1 + 0.3 * values.sum(axis=0) + 0.3 * (codes % 3 - 1).sum(axis=0)
    reports = random.random(ROWS) < to_rate(expit(log_odds), TWO_COIN)
    labels = [str(level) for level in range(levels)]
    covariates = [
        *(Numeric(f"number {i}", column) for i, column in enumerate(values)),
        *(Categorical(f"category {i}", column, labels) for i, column in enumerate(codes)),
    ]
    if not by_row:
        return partial(fit_regression, reports, covariates, TWO_COIN)
    # No two rows have the same design.
    p = np.abs(random.integers(2, size=ROWS) - random.uniform(0.05, 0.3, ROWS))
    reports = (random.random(ROWS) < expit(log_odds)) == (random.random(ROWS) < p)
    weights = random.lognormal(0, 0.5, ROWS) if weighted else None
    return partial(
        fit_regression, reports, covariates, FieldDesign("crosswise", p), weights=weights
    )


def prepare_list_regression(numbers: int, categories: int) -> Callable[[], object]:
    random = np.random.default_rng(0)
    values, codes = random.normal(size=(numbers, ROWS)), random.integers(5, size=(categories, ROWS))
    moved = 0.3 * values.sum(axis=0) + 0.3 * (codes % 3 - 1).sum(axis=0)
    treated, trait = random.integers(2, size=ROWS), random.random(ROWS) < expit(moved - 1)
    answers = random.binomial(4, expit(moved / 2)) + treated * trait
    covariates = [
        *(Numeric(f"number {i}", column) for i, column in enumerate(values)),
        *(Categorical(f"category {i}", column, "abcde") for i, column in enumerate(codes)),
    ]
    return partial(fit_list_regression, answers, treated, 4, covariates)


def prepare_joint_model(numbers: int, categories: int) -> Callable[[], object]:
    random = np.random.default_rng(0)
    values, codes = random.normal(size=(numbers, ROWS)), random.integers(5, size=(categories, ROWS))
    log_odds = -1 + 0.3 * values.sum(axis=0) + 0.3 * (codes % 3 - 1).sum(axis=0)
    trait = random.random(ROWS) < expit(log_odds)
    reports = random.random(ROWS) < np.where(trait, 1 - TWO_COIN.forced_no, TWO_COIN.forced_yes)
    outcome = random.random(ROWS) < expit(trait - log_odds / 2 - 1)
    covariates = [
        *(Numeric(f"number {i}", column) for i, column in enumerate(values)),
        *(Categorical(f"category {i}", column, "abcde") for i, column in enumerate(codes)),
    ]
    return partial(fit_joint_regression, outcome, covariates, Randomized("it", reports, TWO_COIN))


def report(name: str, job: Callable[[], object], repeat: int = 5) -> None:
    seconds = np.median(timeit.repeat(job, number=1, repeat=repeat))
    print(f"| {name} | {seconds * 1000:,.0f} ms |", flush=True)


if __name__ == "__main__":
    report("Exact interval, n = 1,000,000", partial(find_exact_interval, 350_000, 10**6, TWO_COIN))
    report("Association", partial(estimate_association, Table(359, 193, 245, 203), TWO_COIN))
    report("Regression, 5 numbers", prepare_regression(5, 0))
    report("Regression, 5 categories of 5 levels", prepare_regression(0, 5))
    report("Regression, 2 numbers and 3 categories", prepare_regression(2, 3))
    report("The same, with a design for each row", prepare_regression(2, 3, by_row=True))
    report("The same, with weights too", prepare_regression(2, 3, by_row=True, weighted=True))
    report("A list's regression, 5 numbers", prepare_list_regression(5, 0))
    report("A list's regression, 2 numbers and 3 categories", prepare_list_regression(2, 3))
    report("Joint model, 6 numbers", prepare_joint_model(6, 0))
    report("Joint model, 6 categories of 5 levels", prepare_joint_model(0, 6))
    report("Regression, 12 categories of 50 levels", prepare_regression(0, 12, 50), repeat=1)
