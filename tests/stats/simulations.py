"""Seeded simulations of each method, shared by the tests and by `benchmarks/calibration.py`.

Each takes a generator, the true share, the number of respondents and the design, simulates one
survey, and returns whether each interval missed the truth or each test rejected a true null.
None stands for a figure that was not given.
"""

import math
from functools import partial

import numpy as np
from scipy.special import expit, logit

from analytics.stats.comparisons.groups import compare_waves
from analytics.stats.comparisons.pooling import pool_shares
from analytics.stats.evidence import adjust_p_values
from analytics.stats.laplace_noise import estimate_noisy_share
from analytics.stats.rates import to_rate
from analytics.stats.regression.covariates import Categorical, Numeric
from analytics.stats.regression.models import fit_regression
from analytics.stats.results import Table
from analytics.stats.shares.choices import estimate_scale_mean
from analytics.stats.shares.counts import Counted
from analytics.stats.shares.intervals import find_exact_interval
from analytics.stats.thresholdout import (
    check_finding,
    frame_association,
    frame_difference,
    frame_share,
)
from analytics.stats.traits.associations import estimate_association
from analytics.stats.traits.patterns import mix_patterns
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import THREE_COIN, TWO_COIN
from tests.stats.checks import compare_counts, weigh_counts

SHARES = (0.02, 0.1, 0.5)
DEPARTMENTS = (105, 60, 54, 36, 21, 15, 9)


def draw_counts(random, share, n, design):
    return int(random.binomial(n, to_rate(share, design))), n


def draw_table(random, share, correlation, n, design):
    both = share**2 + correlation * share * (1 - share)
    table = [1 - 2 * share + both, share - both, share - both, both]
    return Table(*random.multinomial(n, mix_patterns([design] * 2) @ table).tolist()), both


def draw_discrete_laplace(random, scale):
    up, down = random.geometric(1 - math.exp(-1 / scale), 2)
    return int(up - down)


def misses(interval, truth):
    return None if interval is None else not interval[0] <= truth <= interval[1]


def rejects(test):
    return None if test is None else test.p_value < 0.05


def simulate_choices(random, share, n, design):
    """A private scale of five points, whose last has this share."""
    truth = np.array([*np.array([0.6, 0.25, 0.1, 0.05]) * (1 - share), share])
    one, two = (design.spread_over(5, size) for size in (1, 2))
    counts = random.multinomial(n, to_rate(truth, one)).tolist()
    return {
        "One of five choices": misses(find_exact_interval(counts[-1], n, one), share),
        "Two of five choices": misses(
            find_exact_interval(sum(counts[-2:]), n, two), truth[-2:].sum()
        ),
        "Mean of five points": misses(
            estimate_scale_mean(range(1, 6), counts, one)[1], truth @ range(1, 6)
        ),
    }


def simulate_groups(random, share, n, design):
    equal = {str(part): draw_counts(random, share, n * part // 10, design) for part in (4, 3, 2, 1)}
    breakdown = compare_counts(equal, design)
    unequal = {"4": equal["4"], "higher": draw_counts(random, share + 0.1, n // 5, design)}
    return {
        "Test across four groups": rejects(breakdown.test),
        "Test of one difference": rejects(breakdown.differences[0].test),
        "Difference of 0": misses(breakdown.differences[0].interval, 0),
        "Difference of 10 points": misses(
            compare_counts(unequal, design).differences[0].interval, 0.1
        ),
    }


def simulate_waves(random, share, n, design):
    first = Counted(YesCount(*draw_counts(random, share, n, design)), design)
    second = Counted(YesCount(*draw_counts(random, share / 2, n, THREE_COIN)), THREE_COIN)
    change = compare_waves({"first": first, "second": second}).changes[0]
    return {"Change between waves": misses(change.interval, -share / 2)}


def simulate_associations(random, share, n, design):
    unrelated = estimate_association(draw_table(random, share, 0, n, design)[0], design)
    reports, both = draw_table(random, share, 0.4, n, design)
    related = estimate_association(reports, design)
    return {
        "Test of independence": rejects(unrelated.test),
        "Correlation of 0": misses(unrelated.interval, 0),
        "Correlation of 0.4": misses(related.interval, 0.4),
        "Share among those with the other trait": misses(related.a_given_b.interval, both / share),
    }


def simulate_regression(random, share, n, design):
    group, other, age = (
        random.integers(2, size=n),
        random.integers(3, size=n),
        random.normal(size=n),
    )
    reports = random.random(n) < to_rate(expit(logit(share) + math.log(2) * group), design)
    covariates = [Categorical("group", group, "ab"), Categorical("other", other, "xyz")]
    model = fit_regression(reports, [*covariates, Numeric("age", age)], design)
    if not model.terms:
        return {}
    by_group, by_other, by_age = model.effects
    return {
        "Regression: test of a category": rejects(by_other.test),
        "Regression: test of a number": rejects(by_age.test),
        "Regression: odds ratio of 2": misses(model.terms[1].odds_ratio_interval, 2),
        "Regression: odds ratio of 1": misses(model.terms[-1].odds_ratio_interval, 1),
        "Regression: predicted share": misses(by_group.predictions[0].interval, share),
    }


def simulate_weights(random, share, n, design):
    population = {"few": 0.3, "some": 0.4, "most": 0.3}
    counts = {
        label: draw_counts(random, share * factor, n * part // 10, design)
        for label, factor, part in zip(population, (1.5, 1, 0.5), (1, 3, 6), strict=True)
    }
    weighted = weigh_counts(counts, population, design)
    return {"Weighted share": misses(weighted.interval, share)}


def simulate_noisy_share(random, share, n, design):
    yes, size = draw_counts(random, share, n // 4, design)
    outcomes = {}
    for scale in (2, 20):
        noised = [count + draw_discrete_laplace(random, scale) for count in (yes, size - yes)]
        interval = estimate_noisy_share(*noised, scale, design).interval
        outcomes[f"Published share, noise scale {scale}"] = misses(interval, share)
    return outcomes


def simulate_checks(random, share, n, design):
    def frame_group(true_share):
        halves = [draw_counts(random, true_share, n // 4, design) for _ in range(2)]
        return frame_share(*halves, design)

    def check(finding):
        return check_finding(finding, None, partial(random.laplace, 0))[0]

    group = frame_group(share)
    difference = frame_difference(frame_group(share + 0.1), group)
    try:
        tables = [draw_table(random, share, 0.4, n // 2, design)[0] for _ in range(2)]
        correlation = check(frame_association(*tables, design)).interval
    except ValueError:
        correlation = None
    return {
        "Checked share": misses(check(group).interval, share),
        "Checked difference": misses(check(difference).interval, 0.1),
        "Checked correlation": misses(correlation, 0.4),
    }


def simulate_false_discoveries(random, share, n, design):
    """The share of false ones among the discoveries, from 8 null and 4 real differences."""
    gaps = [0] * 8 + [0.3] * 4
    counts = {
        str(i): draw_counts(random, share + g, n // 2, design) for i, g in enumerate([0, *gaps])
    }
    p_values = [
        difference.test.p_value for difference in compare_counts(counts, design).differences
    ]
    found = [gap for gap, p in zip(gaps, adjust_p_values(p_values), strict=True) if p < 0.05]
    return {"False discovery rate": found.count(0) / max(1, len(found))}


SIMULATIONS = (
    simulate_choices,
    simulate_groups,
    simulate_waves,
    simulate_associations,
    simulate_regression,
    simulate_weights,
    simulate_noisy_share,
    simulate_checks,
    simulate_false_discoveries,
)


def measure_errors(simulation, share, n, design, surveys):
    """Name → (error rate, number of surveys that gave the figure)."""
    random = np.random.default_rng([n, round(share * 100)])
    outcomes = {}
    for _ in range(surveys):
        for name, outcome in simulation(random, share, n, design).items():
            outcomes.setdefault(name, []).extend([] if outcome is None else [outcome])
    return {name: (sum(seen) / max(1, len(seen)), len(seen)) for name, seen in outcomes.items()}


def measure_pooling(shares, surveys):
    """The errors of the pooled and of the unpooled estimates: a row a survey, a column a group."""
    random = np.random.default_rng(0)
    yeses = random.binomial(DEPARTMENTS, to_rate(np.array(shares), TWO_COIN), (surveys, 7))
    pooled = [pool_shares(list(zip(yes, DEPARTMENTS, strict=True)), TWO_COIN) for yes in yeses]
    return np.subtract(pooled, shares), np.clip(2 * yeses / DEPARTMENTS - 0.5, 0, 1) - shares
