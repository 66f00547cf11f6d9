"""Post-stratification: the share in a population whose groups have known sizes."""

import math
from collections.abc import Mapping

from analytics.stats.rates import check_confidence, clip, find_critical_value, to_rate, to_share
from analytics.stats.results import Stratum, WeightedShare
from analytics.stats.shares.counts import find_misfit, find_standard_error
from analytics.stats.shares.intervals import find_effective_interval
from analytics.stats.yes_count import YesCount
from surveys.definition.analyses.populations import check_population
from surveys.definition.mechanisms import Design

# How far a group's rate of answering a question is taken to lie from everyone's, as a deviation.
_ANSWERING_SPREAD = 0.15


def estimate_weighted_share(
    counts: Mapping[str, tuple[int, int] | YesCount],
    population: Mapping[str, float],
    design: Design,
    confidence: float = 0.95,
) -> WeightedShare:
    """Weight groups, given as label → (yes, n), to their shares of the population."""
    check_confidence(confidence)
    check_population(population)
    groups = {label: YesCount(*count) for label, count in counts.items()}
    for label, count in groups.items():
        if count.n and label not in population:
            raise ValueError(f"{label!r} has answers but no population share.")
    everyone, total = YesCount.add_up(groups.values()), sum(population.values())
    sizes = {label: _find_size(count, everyone) for label, count in groups.items()}
    n, shares = everyone.to_whole()[1], {label: part / total for label, part in population.items()}
    strata = tuple(
        Stratum(label, round(size), share, share * n / size if size else None)
        for label, share in shares.items()
        for size in [sizes.get(label, 0)]
    )
    if not n or any(share and not sizes.get(label) for label, share in shares.items()):
        return WeightedShare(n, strata, warnings=("empty_stratum",))

    # Clipping each group first would bias a rare trait upwards, so only the sum is clipped.
    usual = everyone.yes / everyone.n
    used = [
        (share, count, size, usual + (count.yes - usual * count.n) / size)
        for label, share in shares.items()
        if share
        for count, size in [(groups[label], sizes[label])]
    ]
    unbiased = to_share(sum(share * rate for share, _, _, rate in used), design)
    sampling = math.fsum(
        (share * find_standard_error(rate * size, size, design)) ** 2
        for share, _, size, rate in used
    )
    noise = math.fsum(
        count.find_noise(clip(usual)) * (share / size / design.truthful) ** 2
        for share, count, size, _ in used
    )
    effective_n = float(1 / sum(share**2 / size for share, _, size, _ in used))
    # A small group that happens to report few yeses understates its own variance, so the interval
    # takes the more cautious of two effective sizes.
    estimate, rate = clip(unbiased), to_rate(clip(unbiased), design)
    by_variance = rate * (1 - rate) / (sampling * design.truthful**2) if sampling else math.inf
    low, high = find_effective_interval(
        unbiased, min(effective_n, by_variance or math.inf), design, confidence
    )
    reach = find_critical_value(confidence) * math.sqrt(noise)
    warnings = () if everyone.noisy else find_misfit(*everyone.to_whole(), design)
    return WeightedShare(
        n=n,
        strata=strata,
        effective_n=effective_n,
        unbiased_estimate=unbiased,
        estimate=estimate,
        standard_error=math.sqrt(sampling + noise),
        interval=(
            clip(estimate - math.hypot(estimate - low, reach)),
            clip(estimate + math.hypot(high - estimate, reach)),
        ),
        warnings=(*warnings, "uneven_weights") if effective_n < n / 2 else warnings,
    )


def _find_size(count: YesCount, everyone: YesCount) -> float:
    """How many in a group answered.

    Dividing by a small group's noisy `n` would bias the sum. So that `n` is drawn towards the
    number who would answer at everyone's rate, by as much as it is uncertain.
    """
    if not count.noisy:
        return count.n
    expected = count.people * clip(everyone.n / everyone.people)
    doubt = (_ANSWERING_SPREAD * count.people) ** 2
    trust = doubt / (doubt + count.yes_variance + count.no_variance)
    return clip(expected + trust * (count.n - expected), 1, count.people)
