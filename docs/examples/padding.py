"""Pad a lone person's group with responses of your own, and read their direct answers.

Run from the project's root: python -m docs.examples.padding
"""

import numpy as np

from analytics.disclosure.counting import count_totals
from docs.examples import outputs
from surveys.definition.policies import TotalsOnly
from surveys.definition.questions import BACKGROUND, DIRECT, Question

TABLES, OTHERS = 4, 40
# How often someone's answer goes with their mood.
AGREEMENT = 0.8


def read_target(random, answers, add_noise):
    """For each question, the target's answer as the totals point to it: 1 for yes, −1 for no.

    The target is alone in group 0 of every table, until the owner adds four responses there. The
    owner knows every other answer, and subtracts it. For Gaussian noise, no guess beats this sum.
    """
    by = [Question(f"b{n}", "Which?", BACKGROUND, False, ("A", "B", "C")) for n in range(TABLES)]
    asked = [Question(f"q{n}", "Do you?", DIRECT, False) for n in range(len(answers))]
    padding = outputs.MIN_GROUP - 1
    backgrounds = np.vstack(
        [np.zeros((1 + padding, TABLES)), random.integers(1, 3, (OTHERS, TABLES))]
    )
    known = random.integers(2, size=(padding + OTHERS, len(answers)))
    tally = outputs.count(backgrounds, np.vstack([answers, known]))
    (totals,) = count_totals([*by, *asked], TotalsOnly(outputs.MIN_GROUP), tally, add_noise)

    def lean(cells):
        return np.array([2 * cells[q.key].counts[0] - cells[q.key].n for q in asked])

    overall = lean(totals.overall) - (2 * known - 1).sum(axis=0)
    in_groups = sum(lean(groups[0].cells) for groups in totals.tables.values())
    return (overall + in_groups - TABLES * (2 * known[:padding] - 1).sum(axis=0)) / (TABLES + 1)


def guess_answers(random, add_noise, surveys):
    answers = random.integers(2, size=(surveys, 20))
    leans = np.array([read_target(random, each, add_noise) for each in answers])
    return np.mean((leans + random.normal(0, 1e-6, leans.shape) > 0) == answers)


def guess_moods(random, add_noise, questions, surveys):
    moods = random.integers(2, size=surveys)
    answers = (random.random((surveys, questions)) < AGREEMENT) == moods[:, None]
    leans = np.array([read_target(random, each, add_noise).sum() for each in answers])
    return np.mean((leans + random.normal(0, 1e-6, surveys) > 0) == moods)


def run(surveys=400):
    random = np.random.default_rng(1)
    noise = outputs.seed_gaussian_noise(random)
    return {
        "One answer, from exact totals": guess_answers(random, lambda counts, _: counts, 10),
        "One answer, from Twocoin's totals": guess_answers(random, noise, surveys),
        "A mood, from 12 questions": guess_moods(random, noise, 12, surveys),
        "A mood, from 35 questions": guess_moods(random, noise, 35, surveys),
    }


if __name__ == "__main__":
    outputs.print_scores(run())
