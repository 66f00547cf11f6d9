"""Simulated scores. A person's answers share a `correlation`, as on a hidden normal trait."""

from statistics import NormalDist

import numpy as np

from analytics.disclosure.counting import count_totals
from analytics.results.score_estimates import prepare_scores
from analytics.results.standouts import find_standouts
from analytics.stats.comparisons.against_the_rest import compare_scores
from analytics.stats.comparisons.groups import subtract_shares
from analytics.stats.evidence import adjust_in_parts
from analytics.stats.rates import to_rate
from analytics.stats.results import IntervalEstimate
from analytics.stats.shares.scores import ScoreCounts, measure_spreads
from analytics.stats.yes_count import YesCount
from docs.examples.outputs import count, seed_gaussian_noise
from surveys.definition.mechanisms import DIRECT, TWO_COIN
from surveys.definition.policies import TotalsOnly
from surveys.definition.questions import Question
from tests.stats.noisy_surveys import BY, TABLES, misses

# The design, the noise in each count, and whether there are rows.
SETTINGS = {
    "Direct, with noise": (DIRECT, 2.34, False),
    "Direct, with rows": (DIRECT, 0, True),
    "Private, exact totals": (TWO_COIN, 0, False),
    "Private, with noise": (TWO_COIN, 2.34, False),
    "Private, with rows": (TWO_COIN, 0, True),
}
# People, each question's share, and the correlation.
CASES = {
    "6 at 50%, alike": (6, [0.5] * 4, 1),
    "12 at 98%": (12, [0.98] * 9, 0.6),
    "40 at 2%, alike": (40, [0.02] * 4, 1),
    "40 at 10% to 80%": (40, [0.1, 0.3, 0.6, 0.8], 0.6),
    "300 at 8%, unrelated": (300, [0.08] * 4, 0),
    "300 at 50%, alike": (300, [0.5] * 2, 1),
}


def draw_truths(random, people, shares, correlation):
    """`people` is a shape. `shares` has one for each question, or a row of them for each person."""
    limits = np.vectorize(NormalDist().inv_cdf)(shares)
    shared, own = (random.normal(size=(*people, width)) for width in (1, limits.shape[-1]))
    return correlation**0.5 * shared + (1 - correlation) ** 0.5 * own < limits


def estimate_groups(setting, case, groups, seed=0):
    """The estimate and interval of each of so many groups that has one. 3% skip each question."""
    (design, sigma, has_rows), (n, shares, correlation) = SETTINGS[setting], CASES[case]
    random, designs = np.random.default_rng(seed), [design] * len(shares)
    truths = draw_truths(random, (groups, n), shares, correlation)
    reports = random.random(truths.shape) < to_rate(truths, design)
    answered = random.random(truths.shape) > 0.03
    yes, no = (
        np.rint(random.normal((side & answered).sum(axis=1), sigma)).tolist()
        for side in (reports, ~reports)
    )
    whole, spreads = answered.all(axis=2), [1] * groups
    if has_rows:
        grouping = np.nonzero(whole)[0], groups
        (spreads,) = measure_spreads(reports[whole], np.ones(whole.sum()), designs, [grouping])
    for yeses, noes, spread in zip(yes, no, spreads, strict=True):
        counts = [
            YesCount(a, a + b, sigma**2, sigma**2, n) for a, b in zip(yeses, noes, strict=True)
        ]
        if (score := ScoreCounts(counts, designs, spread)).answered:
            yield score.estimate()


def measure_misses(setting, case, groups=1500):
    truth = np.mean(CASES[case][1])
    return np.mean([misses(each, truth) for _, each in estimate_groups(setting, case, groups)])


def measure_changes(setting, case, groups=1000):
    """Where nothing changed: how often an interval misses 0, and one of 20 changes is clear."""
    now, before = (estimate_groups(setting, case, groups, seed) for seed in (1, 2))
    changes = [
        subtract_shares(*(IntervalEstimate(*each) for each in pair))
        for pair in zip(now, before, strict=False)
    ]
    p_values = [change.test.p_value for change in changes]
    families = [adjust_in_parts([p_values[n : n + 20]])[0] for n in range(0, len(changes), 20)]
    missed = np.mean([misses(change.interval, 0) for change in changes])
    return missed, np.mean([min(family) < 0.05 for family in families])


def simulate(kind, share, size, surveys, department=None, correlation=0.6, scores=10):
    """Surveys of 300 with four tables, counted with noise as closing counts them."""
    random = np.random.default_rng(0)
    add_noise = seed_gaussian_noise(random)
    asked = [
        Question(f"q{n}", "Do you?", kind, score=f"s{n // size}") for n in range(scores * size)
    ]
    for _ in range(surveys):
        groups = np.column_stack(
            [random.permutation(np.repeat(range(len(sizes)), sizes)) for sizes in TABLES]
        )
        shares = np.where(groups[:, 1:2] == 0, department or share, share).repeat(size, axis=1)
        truths = np.hstack(draw_truths(random, (scores, 300), shares, correlation))
        reports = random.random(truths.shape) < to_rate(truths, asked[0].design)
        totals = count_totals([*BY, *asked], TotalsOnly(5), count(groups, reports), add_noise)[0]
        yield prepare_scores(asked), totals


def measure_power(size, surveys=60, correlation=0.6):
    """How often a score of private questions finds 48 people at 30%, against 8%, unadjusted."""
    found = []
    for scores, totals in simulate("private", 0.08, size, surveys, 0.3, correlation):
        for score in scores:
            own, *others = (score.count_group("b1", group) for group in totals.tables["b1"])
            found.append(compare_scores(own, ScoreCounts.add_up(others)) < 0.05)
    return np.mean(found)


def measure_false_standouts(kind, share, surveys=60):
    """The share of surveys with any standout, where no group differs on two scores of four."""
    return np.mean(
        [
            bool(find_standouts([], totals, scores[first : first + 2]))
            for scores, totals in simulate(kind, share, 4, surveys, correlation=1)
            for first in range(0, 10, 2)
        ]
    )
