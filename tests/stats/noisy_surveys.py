"""Simulated surveys of 300 with four tables, through the product's own counting and estimates."""

from functools import cache

import numpy as np

from analytics.disclosure.counting import count_totals
from analytics.results.question_estimates import estimate_question
from analytics.results.standouts import find_standouts
from analytics.stats.comparisons.against_the_rest import compare_with_rest
from analytics.stats.rates import to_rate
from analytics.stats.yes_count import YesCount
from docs.examples.outputs import count, seed_gaussian_noise
from surveys.definition.answer_types import SKIP
from surveys.definition.outcomes import Outcome
from surveys.definition.policies import TotalsOnly
from surveys.definition.questions import BACKGROUND, DIRECT, PRIVATE, Question
from tests.stats.checks import compare_counts, weigh_counts

SIZES = (5, 10, 30, 100)
# The first table has the sizes under test, and the second the design's department of 48.
TABLES = [(*SIZES, 60, 55, 40), (48, 90, 66, 36, 27, 18, 15), (180, 90, 30), (249, 51)]
BY = [
    Question(f"b{place}", "Which?", BACKGROUND, False, tuple("ABCDEFG"[: len(sizes)]))
    for place, sizes in enumerate(TABLES)
]
PER_SURVEY = 50


def simulate(share, kind=DIRECT, surveys=40, department=None, **shape):
    """Each survey's questions and totals. Its questions are independent, and 2% skip each."""
    random = np.random.default_rng(0)
    add_noise = seed_gaussian_noise(random)
    asked = [Question(f"q{n}", "Do you?", kind, False, **shape) for n in range(PER_SURVEY)]
    for _ in range(surveys):
        groups = np.column_stack(
            [random.permutation(np.repeat(range(len(sizes)), sizes)) for sizes in TABLES]
        )
        if shape:  # `share` has one for each answer.
            answers = random.choice(len(share), (300, PER_SURVEY), p=share)
        else:
            shares = np.where(groups[:, 1:2] == 0, department or share, share)
            answers = random.random((300, PER_SURVEY)) < to_rate(shares, asked[0].design)
        answers = np.where(random.random(answers.shape) < 0.02, SKIP, answers)
        tally = count(groups, answers)
        yield asked, count_totals([*BY, *asked], TotalsOnly(5), tally, add_noise)[0]


def misses(interval, truth):
    return not interval[0] - 1e-12 <= truth <= interval[1] + 1e-12


@cache
def measure_misses(share, kind):
    """For each size of group, and then for the other figures, how often the interval misses."""
    found = {name: [] for name in (*SIZES, "Everyone", "Difference", "Weighted", "Test")}
    for questions, totals in simulate(share, kind):
        groups, population = totals.tables["b0"], dict.fromkeys("ABCDEFG", 1 / 7)
        for question in questions:
            cells = {group.n: group.cells[question.key] for group in groups[: len(SIZES)]}
            for size, cell in (*cells.items(), ("Everyone", totals.overall[question.key])):
                people = totals.n if size == "Everyone" else size
                if interval := estimate_question(question, cell, people).interval:
                    found[size].append(misses(interval, share))
            counts = {group.label: group.count_yes(Outcome(question)) for group in groups}
            breakdown = compare_counts({key: counts[key] for key in "BCD"}, question.design)
            found["Difference"].append(misses(breakdown.differences[0].interval, 0))
            found["Test"].append(breakdown.test.p_value < 0.05)
            weighted = weigh_counts(counts, population, question.design)
            found["Weighted"].append(misses(weighted.interval, share))
    return {name: float(np.mean(each)) for name, each in found.items()}


def measure_error(share):
    """The root-mean-square error that noise brings to a direct share in the group of 30."""
    random, add_noise = np.random.default_rng(1), seed_gaussian_noise(np.random.default_rng(2))
    asked, errors = [Question(f"q{n}", "Do you?", DIRECT, False) for n in range(PER_SURVEY)], []
    for _ in range(80):
        groups = [random.permutation(np.repeat(range(len(sizes)), sizes)) for sizes in TABLES]
        answers = random.random((300, PER_SURVEY)) < share
        tally = count(np.column_stack(groups), answers)
        group = count_totals([*BY, *asked], TotalsOnly(5), tally, add_noise)[0].tables["b0"][2]
        noisy = [estimate_question(q, group.cells[q.key], 30).estimate for q in asked]
        errors.append(noisy - answers[groups[0] == 2].mean(axis=0))
    return float(np.sqrt(np.mean(np.square(errors))))


def measure_power(kind):
    """How often a department of 48 at 30%, against 8% elsewhere, is found before adjustment."""
    found = []
    for questions, totals in simulate(0.08, kind, department=0.3):
        for question in questions:
            own, *others = (group.count_yes(Outcome(question)) for group in totals.tables["b1"])
            found.append(compare_with_rest(own, YesCount.add_up(others)) < 0.05)
    return float(np.mean(found))


def measure_false_standouts(share, kind, surveys=400):
    """The share of surveys with any standout, where no group truly differs on ten questions."""
    return float(
        np.mean(
            [
                bool(find_standouts(questions[first : first + 10], totals))
                for questions, totals in simulate(share, kind, surveys // 5)
                for first in range(0, PER_SURVEY, 10)
            ]
        )
    )


KINDS = (DIRECT, PRIVATE)
