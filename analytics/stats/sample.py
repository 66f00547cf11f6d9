"""A sample is some people's reports to one question. It estimates and compares itself.

`Counted` holds a count of yeses, as a survey's totals do. `RandomizedRows`, `ChoiceRows` and
`ListRows` hold rows, which may have sampling weights. `comparisons/groups.py` takes any of them.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.rates import Floats
from analytics.stats.results import FamilyTest, Group, Share


class ReportSample(ABC):
    @property
    @abstractmethod
    def answered(self) -> bool:
        """Whether there are enough answers to compare this sample with another."""

    @abstractmethod
    def estimate(self, confidence: float = CONFIDENCE) -> Share:
        """Estimate the true share of yes."""

    def estimate_overall(self, confidence: float = CONFIDENCE) -> Share:
        """Estimate everyone's share, and run any test of the method's assumptions.

        Groups are not tested like this, because among many groups some would fail by chance.
        """
        return self.estimate(confidence)

    def estimate_group(self, label: str, confidence: float = CONFIDENCE) -> Group:
        return Group(label=label, **vars(self.estimate(confidence)))

    @classmethod
    @abstractmethod
    def judge_equality(cls, samples: Sequence[Self]) -> FamilyTest:
        """Test whether independent, answered samples have the same true answers."""

    @classmethod
    def are_sparse(cls, samples: Sequence[Self]) -> bool:
        """Say whether the counts are so small that `judge_equality` is only a rough guide."""
        return False


@dataclass(frozen=True)
class WeightedRows(ReportSample):
    """Each row stands for a number of `people`, who share one of the sampling `weights`."""

    people: Floats
    weights: Floats | None

    def select(self, chosen: NDArray[np.bool_]) -> Self:
        columns = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays = (name for name, column in columns.items() if isinstance(column, np.ndarray))
        return replace(self, **{name: columns[name][chosen] for name in arrays})

    @cached_property
    def n(self) -> int:
        return int(self.people.sum())

    @property
    def answered(self) -> bool:
        return self.n > 0

    @cached_property
    def scaled_weights(self) -> Floats:
        """The weights, scaled to average 1 over the people, so that their unit does not matter."""
        if self.weights is None or not self.n:
            return np.ones(len(self.people))
        weights = self.weights / self.weights[self.people > 0].max()
        return np.asarray(weights / np.average(weights, weights=self.people))

    @cached_property
    def mass(self) -> Floats:
        """How much each row counts in an estimate."""
        return self.people * self.scaled_weights

    @property
    def kish_effect(self) -> float:
        """The factor by which the weights multiply a variance, if they are unrelated to answers."""
        if self.weights is None or not self.n:
            return 1.0
        return float(np.average(self.scaled_weights, weights=self.mass))

    @property
    def weight_warnings(self) -> tuple[str, ...]:
        return ("uneven_weights",) if self.kish_effect > 2 else ()

    def find_design_effect(self, scores: Floats) -> float:
        """Find the most by which the weights multiply the variance of any figure of a model.

        `scores` has a column for each parameter. This is Rao and Scott's ratio of the sandwich
        variance to the model's. That ratio alone would trust a rare answer that happened to get
        small weights, so the result is never below Kish's design effect.
        """
        information = (scores.T * self.mass) @ scores
        spread = (scores.T * (self.mass * self.scaled_weights)) @ scores
        ratios = np.linalg.eigvals(np.linalg.pinv(information, 1e-10, hermitian=True) @ spread)
        return max(float(ratios.real.max()), self.kish_effect)


def count_people(
    rows: int, counts: ArrayLike | None, weights: ArrayLike | None
) -> tuple[Floats, Floats | None]:
    """Check the rows' counts and weights. People with a weight of 0 are left out."""

    def check(amounts: ArrayLike, name: str) -> Floats:
        values = np.asarray(amounts, dtype=float)
        if values.shape != (rows,) or not (np.isfinite(values) & (values >= 0)).all():
            raise ValueError(f"Each report needs one {name} of 0 or more.")
        return values

    people = np.ones(rows) if counts is None else check(counts, "count")
    if weights is None:
        return people, None
    weights = check(weights, "weight")
    return people * (weights > 0), weights
