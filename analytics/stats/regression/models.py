"""The regressions that the application and users' scripts can ask for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.lists.rows import ListRows, build_list_rows
from analytics.stats.rates import check_confidence
from analytics.stats.regression.covariates import Covariate
from analytics.stats.regression.joint import fit_joint_rows
from analytics.stats.regression.lists import regress_list
from analytics.stats.regression.logistic import regress_reports
from analytics.stats.results import JointRegression, ListRegression, Regression
from analytics.stats.shares.rows import RandomizedRows, build_rows
from surveys.definition.mechanisms import Mechanism


@dataclass(frozen=True)
class Randomized:
    """A predictor that is seen only as 0/1 `reports`, through a `design`."""

    name: str
    reports: ArrayLike
    design: Mechanism


def regress(
    rows: RandomizedRows | ListRows, covariates: Sequence[Covariate], confidence: float = CONFIDENCE
) -> Regression:
    """Explain the true answers by covariates that have a value for each of the rows."""
    if isinstance(rows, ListRows):
        return regress_list(rows, covariates, confidence)
    return regress_reports(rows, covariates, confidence)


def fit_regression(
    reports: ArrayLike,
    covariates: Sequence[Covariate],
    design: Mechanism,
    counts: ArrayLike | None = None,
    confidence: float = CONFIDENCE,
    weights: ArrayLike | None = None,
) -> Regression:
    """Fit rows of 0/1 `reports`, each standing for `counts` people. Nothing may be missing."""
    check_confidence(confidence)
    return regress_reports(build_rows(reports, design, counts, weights), covariates, confidence)


def fit_list_regression(
    answers: ArrayLike,
    treated: ArrayLike,
    items: int,
    covariates: Sequence[Covariate],
    counts: ArrayLike | None = None,
    confidence: float = CONFIDENCE,
    weights: ArrayLike | None = None,
) -> ListRegression:
    """Fit rows of `answers`, each standing for `counts` people. Nothing may be missing.

    `treated` is 1 for those who had the long list, and `items` is the length of the short one.
    """
    check_confidence(confidence)
    rows = build_list_rows(answers, treated, items, counts, weights)
    return regress_list(rows, covariates, confidence)


def fit_joint_regression(
    outcome: ArrayLike,
    covariates: Sequence[Covariate],
    predictor: Randomized,
    counts: ArrayLike | None = None,
    confidence: float = CONFIDENCE,
    weights: ArrayLike | None = None,
) -> JointRegression:
    """Fit rows of a direct 0/1 `outcome`, each standing for `counts` people.

    The last term is the `predictor`'s true answer. Nothing may be missing.
    """
    check_confidence(confidence)
    if np.shape(outcome) != np.shape(predictor.reports):
        raise ValueError(f"{predictor.name!r} needs one report for each outcome.")
    rows = build_rows(predictor.reports, predictor.design, counts, weights)
    return fit_joint_rows(outcome, covariates, predictor.name, rows, confidence)
