"""What Twocoin gives out for a made-up survey, from its own code and with seeded noise.

Its people answer some background questions, then one private question called `secret`.
"""

import numpy as np
from scipy.stats import dlaplace

from analytics.disclosure.blanking import hide_small_groups
from analytics.disclosure.public_tables import (
    UNIT,
    TableSpec,
    count_cells,
    estimate_rows,
    find_scale,
)
from analytics.stats.rates import to_rate
from surveys.ballot_box.patterns import Patterns
from surveys.definition.mechanisms import TWO_COIN
from surveys.definition.questions import BACKGROUND, Question

MIN_GROUP = 5


def make_questions(background, choices):
    labels = tuple(map(str, range(choices)))
    asked = [Question(f"b{n}", "Which?", BACKGROUND, False, labels) for n in range(background)]
    return [*asked, Question("secret", "Have you?")]


def flip_coins(random, secrets):
    return random.random(len(secrets)) < to_rate(secrets, TWO_COIN)


def count(backgrounds, answers):
    rows = np.column_stack([backgrounds, answers]).astype(np.uint8)
    return Patterns.from_rows(rows, np.ones(len(rows), np.int64))


def show_to_owner(tally, questions):
    """The exported rows, from which every exact figure by group is made."""
    shown = hide_small_groups(tally, questions, MIN_GROUP)
    return np.repeat(shown.codes, shown.counts, axis=0)


def publish(random, tally, questions, by, epsilon, question="secret"):
    """The rows of a published table. SciPy stands in for OpenDP, which cannot be seeded."""
    spec, scale = TableSpec(tuple(f"b{n}" for n in by), question), find_scale(int(epsilon * UNIT))
    cells = count_cells(tally, questions, spec)
    noisy = cells + dlaplace.rvs(1 / scale, size=len(cells), random_state=random)
    return estimate_rows(noisy.tolist(), scale, questions, spec, MIN_GROUP)


def seed_gaussian_noise(random):
    """The discrete Gaussian that closing draws from. OpenDP's own sampler cannot be seeded."""

    def add_noise(counts, sigma):
        steps = np.arange(-round(10 * sigma), round(10 * sigma) + 1)
        passed = np.cumsum(np.exp(-(steps**2) / (2 * sigma**2)))
        return (
            counts + steps[passed.searchsorted(passed[-1] * random.random(len(counts)))]
        ).tolist()

    return add_noise


def print_scores(scores):
    for name, score in scores.items():
        print(f"{score:4.0%}  {name}")
