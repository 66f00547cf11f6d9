"""What the statistics return. Web processes read these, so nothing here may import SciPy."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Self

from analytics.stats.rates import Interval

EXTRAS = ("unrelated_share", "cheaters", "honesty")


@dataclass(frozen=True)
class LikelihoodRatio:
    statistic: float
    degrees_of_freedom: int
    p_value: float


@dataclass(frozen=True)
class FamilyTest(LikelihoodRatio):
    """A test that is one of many. Whoever knows its whole family fills in `adjusted_p_value`."""

    adjusted_p_value: float | None = None


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """The figures of one share. Those that cannot be estimated, or may not be shown, are None."""

    unbiased_estimate: float | None = None
    estimate: float | None = None
    standard_error: float | None = None
    interval: Sequence[float] | None = None
    anytime_interval: Sequence[float] | None = None


@dataclass(frozen=True)
class IntervalEstimate:
    """An estimate that is known to exist, with its 95% interval."""

    estimate: float
    interval: Sequence[float]


@dataclass(frozen=True)
class Share(Estimate):
    """The share of yes behind `yes` yes reports among `n`. `warnings` are in `messages.py`."""

    n: int
    yes: int
    warnings: tuple[str, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class ChoiceResult(Estimate):
    """One choice's share. `count` is as reported, after any coins."""

    label: str
    count: int | None = None

    @classmethod
    def from_share(cls, label: str, share: Share) -> Self:
        figures = {each.name: getattr(share, each.name) for each in fields(Estimate)}
        return cls(label, share.yes, **figures)


@dataclass(frozen=True)
class Stratum:
    """A group of a weighted share. Each answer counts `weight` times, which is None without any."""

    label: str
    n: int
    population_share: float
    weight: float | None


@dataclass(frozen=True)
class WeightedShare(Estimate):
    """`effective_n` is Kish's: the size of an unweighted sample that is about as precise."""

    n: int
    strata: tuple[Stratum, ...]
    effective_n: float | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Group(Share):
    label: str


@dataclass(frozen=True)
class Difference:
    """The share in group `label` minus the share in group `reference`."""

    label: str
    reference: str
    estimate: float
    standard_error: float
    interval: Interval
    test: FamilyTest


@dataclass(frozen=True)
class Breakdown:
    """`test` asks whether all groups have one share. It is None unless two have answers."""

    groups: tuple[Group, ...]
    test: FamilyTest | None
    differences: tuple[Difference, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Trend:
    """`changes` sets each wave with answers against the one before it."""

    waves: tuple[Group, ...]
    changes: tuple[Difference, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """A 2 × 2 table of questions a and b. It holds counts of reports, or estimated true shares."""

    neither: float
    only_a: float
    only_b: float
    both: float


@dataclass(frozen=True)
class ConditionalShare:
    """The share with one trait among those who have the other. It is None if nobody seems to."""

    estimate: float | None
    interval: Interval


@dataclass(frozen=True)
class Association:
    """`interval` is the correlation's. `test` asks whether the two traits are independent."""

    n: int
    table: Table | None = None
    correlation: float | None = None
    interval: Interval | None = None
    a_given_b: ConditionalShare | None = None
    b_given_a: ConditionalShare | None = None
    test: FamilyTest | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pair:
    """The association between the questions with keys `a` and `b`."""

    a: str
    b: str
    association: Association


@dataclass(frozen=True)
class Term:
    """`interval` is the coefficient's. Where the figures are None, `warnings` says why."""

    name: str
    covariate: str | None = None
    level: str | None = None
    coefficient: float | None = None
    standard_error: float | None = None
    interval: Interval | None = None
    odds_ratio: float | None = None
    odds_ratio_interval: Interval | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Prediction:
    """`value` is a level, or a numeric covariate's 10th, 50th or 90th percentile."""

    value: str | float
    estimate: float
    interval: Interval


@dataclass(frozen=True)
class Effect:
    """`test` asks whether a covariate adds to the others. A collinear one has no predictions."""

    name: str
    reference: str | None
    test: FamilyTest | None
    predictions: tuple[Prediction, ...]


@dataclass(frozen=True)
class Regression:
    """Without a fit, `log_likelihood` is None, there are no terms, and `warnings` says why."""

    n: int
    log_likelihood: float | None = None
    terms: tuple[Term, ...] = ()
    effects: tuple[Effect, ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class JointRegression(Regression):
    """The last of the `terms` is a private answer, which `predictor_terms` explain in turn."""

    predictor_terms: tuple[Term, ...] = ()


@dataclass(frozen=True)
class TraitShare(IntervalEstimate):
    def turn(self) -> "TraitShare":
        """The share of everyone else."""
        return TraitShare(1 - self.estimate, (1 - self.interval[1], 1 - self.interval[0]))


@dataclass(frozen=True)
class CorrectedShare:
    """The usual `estimate` and `interval` are those of the same people, uncorrected."""

    estimate: float | None
    interval: Sequence[float] | None
    corrected: TraitShare | None = None


@dataclass(frozen=True)
class Correction:
    """`test` asks whether anyone always says no, and needs no model.

    Without a fit, `always_no` and each `corrected` are None, and `warnings` says why.
    """

    n: int
    questions: tuple[CorrectedShare, ...]
    test: FamilyTest | None = None
    always_no: TraitShare | None = None
    # Among everyone else, the shares with 0, 1, 2 and more of the traits.
    shares: tuple[TraitShare, ...] = ()
    at_least_one: TraitShare | None = None
    at_least_two: TraitShare | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class SplitShare(Share):
    """The share in a sample whose two halves had different designs. `fit` tests their agreement."""

    fit: LikelihoodRatio


@dataclass(frozen=True)
class TwoSampleShare(Share):
    """Each design estimates one of the three extras. `honesty` is None if the share is 0."""

    unrelated_share: float | None = None
    unrelated_share_interval: Interval | None = None
    cheaters: float | None = None
    cheaters_interval: Interval | None = None
    honesty: float | None = None
    honesty_interval: Interval | None = None


@dataclass(frozen=True)
class ChoiceShares:
    n: int
    choices: tuple[ChoiceResult, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class DesignEffectTest(LikelihoodRatio):
    """The statistic is that of the set of inequalities that fits worse, and the degrees of freedom
    count that set. The p-value comes from a mixture of chi-squared distributions, and is doubled.
    """

    method: str = "Blair and Imai, Bonferroni, without moment selection"


@dataclass(frozen=True)
class NoCover:
    """How many people gave the long list an answer that shows their true one."""

    all: int
    none: int


@dataclass(frozen=True, kw_only=True)
class ListShare(Share):
    """`counts_by_half` says how many answered 0, 1, 2 and so on to the short and the long list.

    Nobody reports a yes, so `yes` is None.
    """

    yes: None = field(kw_only=False)  # type: ignore[assignment]
    counts_by_half: tuple[Sequence[int], Sequence[int]]
    no_cover: NoCover
    design_effect: DesignEffectTest | None = None


@dataclass(frozen=True, kw_only=True)
class ListGroup(ListShare, Group):
    pass


@dataclass(frozen=True)
class ListRegression(Regression):
    """`terms` explain the sensitive statement, and `control_terms` each of the others."""

    control_terms: tuple[Term, ...] = ()
