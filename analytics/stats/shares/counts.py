"""The share of true yeses behind the reports to one question."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from analytics.stats.numerics.binomial import chance_of_at_most
from analytics.stats.rates import check_confidence, check_counts, clip, clip_rate, to_share
from analytics.stats.results import Share
from analytics.stats.shares.intervals import find_anytime_interval, find_exact_interval
from analytics.stats.shares.noisy_totals import estimate_noisy_total
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import Design

MISFIT_LEVEL = 0.01


def estimate_count(count: YesCount, design: Design, confidence: float = 0.95) -> Share:
    """`count` is of stored codes, and the share's `yes` is of reports as they were sent."""
    if count.noisy:
        share = estimate_noisy_total(count, design, confidence)
    else:
        share = estimate_share(int(count.yes), int(count.n), design, confidence)
    if design.forces_answers:
        return share
    # The usual warnings speak of chance that told people what to say.
    warnings = ("design_misfit",) if share.warnings else ()
    return replace(share, yes=design.orient_count(share.yes, share.n), warnings=warnings)


@lru_cache(10_000)  # A page of many small groups asks for the same counts over and over.
def estimate_share(yes: int, n: int, design: Design, confidence: float = 0.95) -> Share:
    """Estimate the true share from `yes` yes reports among `n`."""
    check_counts(yes, n)
    check_confidence(confidence)
    yes, n = int(yes), int(n)
    if n == 0:
        return Share(0, 0)
    unbiased = to_share(yes / n, design)
    return Share(
        n=n,
        yes=yes,
        unbiased_estimate=unbiased,
        estimate=clip(unbiased),
        standard_error=find_standard_error(yes, n, design),
        interval=find_exact_interval(yes, n, design, confidence),
        anytime_interval=find_anytime_interval(yes, n, design, confidence),
        warnings=find_misfit(yes, n, design),
    )


def find_standard_error(yes: float, n: float, design: Design) -> float:
    rate = clip_rate(yes / n, design)
    return math.sqrt(rate * (1 - rate) / n) / design.truthful


def find_misfit(yes: int, n: int, design: Design) -> tuple[str, ...]:
    """Whether an exact one-sided test puts the count outside what the design can produce."""
    if chance_of_at_most(yes, n, design.forced_yes) < MISFIT_LEVEL:
        return ("too_few_yes",)
    if chance_of_at_most(n - yes, n, design.forced_no) < MISFIT_LEVEL:
        return ("too_many_yes",)
    return ()


def find_choice_misfit(counts: Sequence[int], design: Design) -> list[str]:
    """Test the rarest choice, at a level that allows for its being picked from several."""
    chance = chance_of_at_most(min(counts), sum(counts), design.forced_yes)
    return ["too_few_of_a_choice"] if chance < MISFIT_LEVEL / len(counts) else []
