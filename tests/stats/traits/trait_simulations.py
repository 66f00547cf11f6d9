"""Simulated people and coins, for the intervals of "how many" and of "always no"."""

import numpy as np

from analytics.stats.shares.disobedience import allow_for_ignoring, allow_for_lying
from analytics.stats.shares.intervals import find_exact_interval
from analytics.stats.traits.how_many import estimate_how_many
from surveys.definition.mechanisms import TWO_COIN


def toss(truth, random):
    return np.where(random.random(truth.shape) < 0.5, truth, random.random(truth.shape) < 0.5)


def misses(interval, truth):
    return not interval[0] - 1e-9 <= truth <= interval[1] + 1e-9


def measure_how_many(share, n, surveys, questions, together):
    """The miss rates of "at least one", of "at least two", then of each number of traits.

    Each trait has this share. They are independent, or so tied that people have all or none.
    """
    random = np.random.default_rng([round(100 * share), n, questions, together])
    truth = (np.polynomial.Polynomial([1 - share, share]) ** questions).coef
    if together:
        truth = np.array([1 - share, *[0] * (questions - 1), share])
    missed = []
    for _ in range(surveys):
        traits = random.random((n, 1 if together else questions)) < share
        yeses = toss(np.broadcast_to(traits, (n, questions)), random).sum(axis=1)
        found = estimate_how_many(np.bincount(yeses, minlength=questions + 1), TWO_COIN)
        figures = found.at_least_one, found.at_least_two, *found.shares
        truths = truth[1:].sum(), truth[2:].sum(), *truth
        missed.append([misses(f.interval, t) for f, t in zip(figures, truths, strict=True)])
    return np.mean(missed, axis=0)


def measure_always_no(share, n, surveys, assumed):
    """The miss rates when 20% lie, and when 20% ignore their coins."""
    random, missed = np.random.default_rng([round(100 * share), n]), []
    designs = allow_for_lying(TWO_COIN, assumed), allow_for_ignoring(TWO_COIN, assumed)
    for _ in range(surveys):
        truth, willing = random.random(n) < share, random.random(n) >= 0.2
        sent = toss(truth & willing, random), toss(truth, random) & willing
        missed.append(
            [
                misses(find_exact_interval(int(reports.sum()), n, design), share)
                for reports, design in zip(sent, designs, strict=True)
            ]
        )
    return np.mean(missed, axis=0)
