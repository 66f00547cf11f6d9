"""Shares that the same people gave by different methods, so that their errors go together."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri

from analytics.stats.comparisons.many import join_errors, subtract_shares
from analytics.stats.lists.rows import build_list_rows, split_codes
from analytics.stats.lists.shares import estimate_without_test
from analytics.stats.numerics.binomial import Floats
from analytics.stats.results import Difference, FamilyTest, Share
from analytics.stats.shares.counts import estimate_count
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import Design

Numbers = NDArray[np.int64]


@dataclass(frozen=True)
class Measured:
    """One question's share. `pulls` says how far one person of each row moves its mean report.

    All questions have the same rows, and `people` is 0 in those that did not answer this one.
    """

    label: str
    share: Share
    people: Numbers
    pulls: Floats

    @classmethod
    def from_reports(
        cls, label: str, reports: Numbers, people: Numbers, design: Design
    ) -> "Measured":
        share = estimate_count(YesCount(int(people @ reports), int(people.sum())), design)
        return cls(label, share, people, _find_pulls(reports, people))

    @classmethod
    def from_list(cls, label: str, codes: Numbers, people: Numbers, items: int) -> "Measured":
        counts, treated = split_codes(codes, items)
        share = estimate_without_test(build_list_rows(counts, treated, items, people))
        long, short = (_find_pulls(counts, people * half) for half in (treated, ~treated))
        return cls(label, share, people, long - short)

    def subtract(self, base: "Measured") -> Difference | None:
        """None unless both have an estimate. Questions that nobody shares are independent."""
        own, other = self.share, base.share
        if not (own.interval and other.interval):
            return None
        together = self._correlate(base)
        estimate, interval, p_value = subtract_shares(
            own.estimate or 0, own.interval, other.estimate or 0, other.interval, together
        )
        error = join_errors(own.standard_error or 0, other.standard_error or 0, together)
        test = FamilyTest(float(chdtri(1, max(p_value, 1e-300))), 1, p_value)
        return Difference(self.label, base.label, estimate, error, interval, test)

    def _correlate(self, base: "Measured") -> float:
        """With Newcombe's correction, so that answers that all agree do not seem certain to."""
        covariance = float(self.people @ (self.pulls * base.pulls))
        if covariance > 0:
            covariance = max(covariance - 1 / (2 * self.share.n * base.share.n), 0)
        variances = math.prod(float(each.people @ each.pulls**2) for each in (self, base))
        return covariance / math.sqrt(variances) if variances else 0.0


def _find_pulls(values: Numbers, people: Numbers) -> Floats:
    n = max(int(people.sum()), 1)
    return np.where(people > 0, (values - people @ values / n) / n, 0.0)
