"""Compare shares that the same people gave by different methods, so that their errors correlate."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.stats.comparisons.groups import subtract_shares
from analytics.stats.lists.rows import ListRows
from analytics.stats.rates import Floats
from analytics.stats.results import Difference, Share
from analytics.stats.shares.counts import Counted
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import Design

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Measured:
    """One question's share. `pulls` says how far one person of each row moves its mean report.

    All questions have the same rows, and `people` is 0 in those that did not answer this one.
    """

    label: str
    share: Share
    people: Integers
    pulls: Floats

    @classmethod
    def from_reports(
        cls, label: str, reports: Integers, people: Integers, design: Design
    ) -> "Measured":
        share = Counted(YesCount(int(people @ reports), int(people.sum())), design).estimate()
        return cls(label, share, people, _find_pulls(reports, people))

    @classmethod
    def from_list(cls, label: str, codes: Integers, people: Integers, items: int) -> "Measured":
        rows = ListRows.from_codes(codes, items, people)
        long, short = (_find_pulls(rows.answers, people * h) for h in (rows.treated, ~rows.treated))
        return cls(label, rows.estimate(), people, long - short)

    def subtract(self, base: "Measured") -> Difference | None:
        """Subtract another question's share, or return None if either has no estimate."""
        if not (self.share.interval and base.share.interval):
            return None
        found = subtract_shares(self.share, base.share, self._correlate(base))
        return replace(found, label=self.label, reference=base.label)

    def _correlate(self, base: "Measured") -> float:
        """Find the correlation of the two estimates. It is 0 if nobody answered both questions.

        Newcombe's correction keeps answers that all happen to agree from seeming certain to.
        """
        covariance = float(self.people @ (self.pulls * base.pulls))
        if covariance > 0:
            covariance = max(covariance - 1 / (2 * self.share.n * base.share.n), 0)
        variances = math.prod(float(each.people @ each.pulls**2) for each in (self, base))
        return covariance / math.sqrt(variances) if variances else 0.0


def _find_pulls(values: Integers, people: Integers) -> Floats:
    n = max(int(people.sum()), 1)
    return np.where(people > 0, (values - people @ values / n) / n, 0.0)
