"""The share of true yeses behind rows of reports, which may differ in design and have weights.

Every one-sample design reports yes with a chance that is linear in the true share, so all of them
are read here as forced response.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytics.stats.evidence import CONFIDENCE, counts_as_evidence
from analytics.stats.likelihood import (
    FEW_REPORTS,
    ShareLikelihood,
    find_confidence_sequence,
    judge_likelihoods,
)
from analytics.stats.rates import Floats, check_confidence, clip, to_rate
from analytics.stats.results import FamilyTest, LikelihoodRatio, Share, SplitShare
from analytics.stats.sample import WeightedRows, count_people
from analytics.stats.shares.counts import estimate_exact_total, find_misfit
from analytics.stats.shares.intervals import find_effective_interval
from surveys.definition.mechanisms import ChoiceDesign, Design, Mechanism


@dataclass(frozen=True)
class RandomizedRows(WeightedRows):
    """The people of each row all `sent` the same report, under the same design.

    A row is `mirrored` if the trait makes a yes less likely, as in most crosswise designs. With yes
    and no swapped, it can be read as forced response like any other row. `forces_answers` says
    whether anyone was really told what to say.
    """

    sent: NDArray[np.bool_]
    mirrored: NDArray[np.bool_]
    forced_yes: Floats
    forced_no: Floats
    forces_answers: bool

    @property
    def yes(self) -> int:
        return int(self.people[self.sent].sum())

    @cached_property
    def reports(self) -> NDArray[np.bool_]:
        """Whether each report is the one that the trait makes likelier."""
        return self.sent ^ self.mirrored

    @property
    def telling(self) -> int:
        """How many people sent the report that the trait makes likelier."""
        return int(self.people[self.reports].sum())

    @cached_property
    def truthful(self) -> Floats:
        return 1 - self.forced_yes - self.forced_no

    @cached_property
    def common_design(self) -> Design | None:
        """The design that all rows share, or None if they differ or there are no rows."""
        if not len(self.sent) or np.ptp(self.forced_yes) or np.ptp(self.forced_no):
            return None
        return Design(float(self.forced_yes[0]), float(self.forced_no[0]))

    @property
    def plain_design(self) -> Design | None:
        """The common design if there are no weights. The count of reports is then binomial."""
        return self.common_design if self.weights is None else None

    def find_typical_design(self, among: Floats | None = None) -> Design:
        """Find one design that is about as informative as the rows', weighted by `among`."""
        if self.common_design:
            return self.common_design
        yes, no, squared = (
            float(np.average(each, weights=self.mass if among is None else among))
            for each in (self.forced_yes, self.forced_no, self.truthful**2)
        )
        shrink = max(1 - math.sqrt(squared), 0) / (yes + no) if yes + no else 0
        return Design(yes * shrink, no * shrink)

    def find_chances(self) -> tuple[Floats, Floats]:
        """Find `base` and `gain` such that each row's report has the chance base + gain × share."""
        return (
            np.where(self.reports, self.forced_yes, 1 - self.forced_yes),
            np.where(self.reports, self.truthful, -self.truthful),
        )

    @cached_property
    def likelihood(self) -> ShareLikelihood:
        """The share's likelihood. Weights are scaled so that it is no sharper than it should be."""
        if design := self.plain_design:
            yes = float(self.mass @ self.reports)
            return ShareLikelihood.from_count(yes, self.mass.sum(), design)
        base, gain = self.find_chances()
        # A complex number lets NumPy find the distinct pairs with one quick sort.
        distinct, codes = np.unique(base + 1j * gain, return_inverse=True)
        mass = np.asarray(np.bincount(codes, self.mass), dtype=float)
        likelihood = ShareLikelihood(distinct.real.copy(), distinct.imag.copy(), mass)
        if self.weights is None:
            return likelihood
        scores = likelihood.find_scores(likelihood.estimate)[codes, None]
        return replace(likelihood, mass=mass / self.find_design_effect(scores))

    def estimate(self, confidence: float = CONFIDENCE) -> Share:
        """Estimate the share. The intervals are exact for one design without weights."""
        check_confidence(confidence)
        if not self.n:
            return Share(0, 0)
        if not self.people.all():
            return self.select(self.people > 0).estimate(confidence)
        warnings = (*self.find_misfit(), *self.weight_warnings)
        if design := self.plain_design:
            share = estimate_exact_total(self.telling, self.n, design, confidence)
            return replace(share, yes=self.yes, warnings=warnings)

        likelihood, anytime = self.likelihood, None
        estimate = likelihood.estimate
        if design := self.common_design:
            interval = find_effective_interval(estimate, likelihood.mass.sum(), design, confidence)
        else:
            interval = likelihood.find_interval(confidence)
        if self.weights is None:
            anytime = find_confidence_sequence(likelihood.evaluate, estimate, confidence)
        return Share(
            n=self.n,
            yes=self.yes,
            unbiased_estimate=self.unbiased_estimate,
            estimate=estimate,
            standard_error=self._find_standard_error(estimate),
            interval=interval,
            anytime_interval=anytime,
            warnings=warnings,
        )

    def estimate_overall(self, confidence: float = CONFIDENCE) -> Share:
        """Estimate the share. If the rows have just two designs, test whether the halves agree."""
        share = self.estimate(confidence)
        if not self.n:
            return share
        rows = self.select(self.people > 0)
        first = rows._match_first_design()
        if first.all() or not (second := rows.select(~first))._match_first_design().all():
            return share
        fit = self.judge_equality([rows.select(first), second])
        if counts_as_evidence(fit.p_value):
            share = replace(share, warnings=(*share.warnings, "halves_disagree"))
        alone = LikelihoodRatio(fit.statistic, fit.degrees_of_freedom, fit.p_value)
        return SplitShare(**vars(share), fit=alone)

    def _match_first_design(self) -> NDArray[np.bool_]:
        columns = self.mirrored, self.forced_yes, self.forced_no
        return np.asarray(np.logical_and.reduce([column == column[0] for column in columns]))

    @property
    def unbiased_estimate(self) -> float:
        """The least-squares estimate, which may lie outside 0 to 1."""
        leverage = self.mass * self.truthful
        return float(leverage @ (self.reports - self.forced_yes) / (leverage @ self.truthful))

    def _find_standard_error(self, share: float) -> float:
        """Use the expected information or, where there are weights, the sandwich estimator."""
        rates = self.forced_yes + self.truthful * clip(share, 1e-12, 1 - 1e-12)
        slopes = self.truthful / np.maximum(rates * (1 - rates), 1e-30)
        information = self.mass @ (slopes * self.truthful)
        if self.weights is None or self.n < 2:
            return math.sqrt(1 / information)
        scores = slopes * (self.reports - rates)
        # At 0 or 1 the scores do not add up to 0, and their mean is no part of their variance.
        scores -= slopes * self.truthful * (self.mass @ scores / information)
        spread = self.people @ (self.scaled_weights * scores) ** 2 * self.n / (self.n - 1)
        return float(math.sqrt(spread) / information)

    def find_misfit(self) -> tuple[str, ...]:
        """Warn of a count that the designs could hardly produce.

        Mixed designs are tested as their mean. That is cautious, because they spread a count less.
        """
        mean = self.common_design or Design(
            float(np.average(self.forced_yes, weights=self.people)),
            float(np.average(self.forced_no, weights=self.people)),
        )
        misfit = find_misfit(self.telling, self.n, mean)
        # The usual warnings speak of coins that told people what to say.
        return ("design_misfit",) if misfit and not self.forces_answers else misfit

    def find_rarer_rate(self, share: float) -> float:
        """Find the chance of the less likely report, if this is the true share."""
        rate = to_rate(share, self.find_typical_design())
        return min(rate, 1 - rate)

    @classmethod
    def judge_equality(cls, samples: Sequence[Self]) -> FamilyTest:
        return judge_likelihoods([rows.likelihood for rows in samples])

    @classmethod
    def are_sparse(cls, samples: Sequence[Self]) -> bool:
        shares, sizes = zip(*((rows.unbiased_estimate, rows.n) for rows in samples), strict=True)
        overall = clip(np.average(shares, weights=sizes))
        fewest = min(rows.likelihood.mass.sum() * rows.find_rarer_rate(overall) for rows in samples)
        return bool(round(fewest, 9) < FEW_REPORTS)


def build_rows(
    reports: ArrayLike,
    design: Mechanism,
    counts: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> RandomizedRows:
    """Check the reports and join them with their design. People with a weight of 0 are left out."""
    sent = np.asarray(reports, dtype=float)
    if sent.ndim != 1 or not ((sent == 0) | (sent == 1)).all():
        raise ValueError("Each report must be 0 or 1.")
    people, weights = count_people(len(sent), counts, weights)
    check_design(design)
    rates = design.find_false_rates()
    mirrored = np.asarray(rates[0] + rates[1] > 1)
    chances = [np.where(mirrored, 1 - rate, rate) for rate in rates]
    if not isinstance(design, Design):  # Rounding lets p and 1 − p come out as the same design.
        chances = [chance.round(14) for chance in chances]
    if mirrored.ndim and mirrored.shape != sent.shape:
        raise ValueError("A chance must be one number, or one for each report.")
    return RandomizedRows(
        people=people,
        weights=weights,
        sent=sent == 1,
        mirrored=np.broadcast_to(mirrored, sent.shape),
        forced_yes=np.broadcast_to(chances[0], sent.shape),
        forced_no=np.broadcast_to(chances[1], sent.shape),
        forces_answers=design.forces_answers,
    )


def check_design(design: object) -> None:
    if not isinstance(design, Mechanism) or isinstance(design, ChoiceDesign):
        raise ValueError(f"Yes/no reports need a Design or a FieldDesign, not {design!r}.")
