"""The share of true yeses behind a count of reports, with or without noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.likelihood import (
    FEW_REPORTS,
    MISFIT_LEVEL,
    ShareLikelihood,
    chance_of_at_most,
    judge_gain,
    judge_likelihoods,
)
from analytics.stats.rates import check_confidence, check_counts, clip, clip_rate, to_share
from analytics.stats.results import FamilyTest, Share
from analytics.stats.sample import ReportSample
from analytics.stats.shares.intervals import find_anytime_interval, find_exact_interval
from analytics.stats.shares.noisy_totals import estimate_noisy_total
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import Design


@dataclass(frozen=True)
class Counted(ReportSample):
    """A count of yeses under one design. It counts stored codes, whose yes suggests a true yes."""

    count: YesCount
    design: Design

    @classmethod
    def add_up(cls, samples: Sequence[Self]) -> Self:
        """Join samples that share one design."""
        return cls(YesCount.add_up(each.count for each in samples), samples[0].design)

    @property
    def answered(self) -> bool:
        return self.count.answered

    def estimate(self, confidence: float = CONFIDENCE) -> Share:
        """Estimate the share. Its `yes` counts the reports as they were sent, not as stored."""
        count, design = self.count, self.design
        if count.noisy:
            share = estimate_noisy_total(count, design, confidence)
        else:
            share = estimate_exact_total(int(count.yes), int(count.n), design, confidence)
        if design.forces_answers:
            return share
        return replace(share, yes=design.orient_count(share.yes, share.n))

    @cached_property
    def likelihood(self) -> ShareLikelihood:
        return ShareLikelihood.from_count(self.count.yes, self.count.n, self.design)

    @classmethod
    def judge_equality(cls, samples: Sequence[Self]) -> FamilyTest:
        if any(each.count.noisy for each in samples):
            return _judge_noisy_equality(samples)
        return judge_likelihoods([each.likelihood for each in samples])

    @classmethod
    def are_sparse(cls, samples: Sequence[Self]) -> bool:
        everyone = cls.add_up(samples)
        rate = clip_rate(everyone.count.yes / everyone.count.n, everyone.design)
        return min(each.count.n for each in samples) * min(rate, 1 - rate) < FEW_REPORTS


def _judge_noisy_equality(samples: Sequence[Counted]) -> FamilyTest:
    """Run Pearson's test with the noise in its variances, at the common share that fits best."""
    yes, n, yes_variance, no_variance, people, forced_yes, truthful = np.transpose(
        [(*each.count, each.design.forced_yes, each.design.truthful) for each in samples]
    )
    shares = np.linspace(1e-12, 1 - 1e-12, 101)
    for _ in range(4):  # Each round looks more closely around the best share so far.
        rate = forced_yes + truthful * shares[:, None]
        noise = yes_variance * (1 - rate) ** 2 + no_variance * rate**2
        variance = np.minimum(n, people) * rate * (1 - rate) + noise
        misfits = ((yes - n * rate) ** 2 / variance).sum(axis=1)
        best = int(misfits.argmin())
        shares = np.linspace(shares[max(best - 1, 0)], shares[min(best + 1, 100)], 101)
    return judge_gain(float(misfits[best]) / 2, len(samples) - 1)


@lru_cache(10_000)  # A page of many small groups asks for the same counts over and over.
def estimate_exact_total(yes: int, n: int, design: Design, confidence: float = CONFIDENCE) -> Share:
    """Estimate the true share from exactly `yes` yes reports among `n`."""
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
    """Warn if an exact one-sided test puts the count outside what the design can produce."""
    too_few = chance_of_at_most(yes, n, design.forced_yes) < MISFIT_LEVEL
    if not (too_few or chance_of_at_most(n - yes, n, design.forced_no) < MISFIT_LEVEL):
        return ()
    if not design.forces_answers:  # The other warnings speak of chance telling people what to say.
        return ("design_misfit",)
    return ("too_few_yes",) if too_few else ("too_many_yes",)
