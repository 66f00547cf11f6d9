"""Post-stratification: the share in a population whose groups have known sizes."""

import math
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import cast

import numpy as np

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.lists.rows import ListRows
from analytics.stats.rates import clip, find_critical_value, to_rate, to_share
from analytics.stats.results import Estimate, Stratum, WeightedShare
from analytics.stats.shares.counts import Counted, find_misfit, find_standard_error
from analytics.stats.shares.intervals import find_effective_interval
from analytics.stats.yes_count import YesCount

# The standard deviation assumed between groups in the share of people who answer a question.
_ANSWERING_SPREAD = 0.15


def weigh(
    samples: Mapping[str, Counted] | Mapping[str, ListRows], population: Mapping[str, float]
) -> WeightedShare:
    """Weight groups to their shares of the population. Counts must all have one design."""
    if any(isinstance(sample, ListRows) for sample in samples.values()):
        return _weigh_lists(cast(Mapping[str, ListRows], samples), population)
    return _weigh_counts(cast(Mapping[str, Counted], samples), population)


def _stratify(n: int, sizes: Mapping[str, float], population: Mapping[str, float]) -> WeightedShare:
    """Start a result with its strata. If it has a warning, no share can be given."""
    strata, total = [], sum(population.values())
    for label, part in population.items():
        share, size = part / total, sizes.get(label, 0)
        strata.append(Stratum(label, round(size), share, share * n / size if size else None))
    empty = not n or any(each.population_share and each.weight is None for each in strata)
    return WeightedShare(n, tuple(strata), warnings=("empty_stratum",) if empty else ())


def _weigh_lists(samples: Mapping[str, ListRows], population: Mapping[str, float]) -> WeightedShare:
    """Give each answer its group's weight, so that a group need not have answers to both lists."""
    joined = ListRows.add_up(list(samples.values()))
    found = _stratify(joined.n, {label: rows.n for label, rows in samples.items()}, population)
    if found.warnings:
        return found
    own = {stratum.label: stratum.weight for stratum in found.strata}
    weights = np.concatenate([np.full(len(samples[k].people), own.get(k) or 0.0) for k in samples])
    rows = replace(joined, people=joined.people * (weights > 0), weights=weights)
    share = rows.estimate()
    figures = {each.name: getattr(share, each.name) for each in fields(Estimate)}
    return replace(found, effective_n=rows.n / rows.kish_effect, warnings=share.warnings, **figures)


def _weigh_counts(samples: Mapping[str, Counted], population: Mapping[str, float]) -> WeightedShare:
    everyone = YesCount.add_up(sample.count for sample in samples.values())
    sizes = {label: _find_size(sample.count, everyone) for label, sample in samples.items()}
    found = _stratify(everyone.to_whole()[1], sizes, population)
    if found.warnings:
        return found

    design, usual = next(iter(samples.values())).design, everyone.yes / everyone.n
    weighted_rate = sampling = noise = squared_weights = 0.0
    for stratum in found.strata:
        if share := stratum.population_share:
            count, size = samples[stratum.label].count, sizes[stratum.label]
            rate = usual + (count.yes - usual * count.n) / size
            weighted_rate += share * rate
            sampling += (share * find_standard_error(rate * size, size, design)) ** 2
            noise += count.find_noise(clip(usual)) * (share / size / design.truthful) ** 2
            squared_weights += share**2 / size
    # Clipping each group first would bias a rare trait upwards, so only the sum is clipped.
    unbiased, effective_n = to_share(weighted_rate, design), 1 / squared_weights
    estimate, rate = clip(unbiased), to_rate(clip(unbiased), design)
    # A small group that happens to report few yeses understates its own variance, so the interval
    # takes the more cautious of two effective sizes.
    by_variance = rate * (1 - rate) / (sampling * design.truthful**2) if sampling else 0
    size = min(effective_n, by_variance or math.inf)
    low, high = find_effective_interval(unbiased, size, design, CONFIDENCE)
    reach = find_critical_value(CONFIDENCE) * math.sqrt(noise)
    warnings = () if everyone.noisy else find_misfit(*everyone.to_whole(), design)
    return replace(
        found,
        effective_n=effective_n,
        unbiased_estimate=unbiased,
        estimate=estimate,
        standard_error=math.sqrt(sampling + noise),
        interval=(
            clip(estimate - math.hypot(estimate - low, reach)),
            clip(estimate + math.hypot(high - estimate, reach)),
        ),
        warnings=(*warnings, "uneven_weights") if effective_n < found.n / 2 else warnings,
    )


def _find_size(count: YesCount, everyone: YesCount) -> float:
    """Estimate how many people in a group answered.

    Dividing by a small group's noisy `n` would bias the sum. So that `n` is drawn towards the
    number who would answer at everyone's rate, by as much as it is uncertain.
    """
    if not count.noisy:
        return count.n
    expected = count.people * clip(everyone.n / everyone.people)
    doubt = (_ANSWERING_SPREAD * count.people) ** 2
    trust = doubt / (doubt + count.yes_variance + count.no_variance)
    return clip(expected + trust * (count.n - expected), 1, count.people)
