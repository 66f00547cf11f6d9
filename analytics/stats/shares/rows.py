"""Reports with their designs, counts and weights, in the one form that every method reads."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytics.stats.numerics.binomial import Floats
from surveys.definition.mechanisms import ChoiceDesign, Design, Mechanism


class WeightedRows:
    """Each row stands for a number of `people`, who share one of the sampling `weights`."""

    people: Floats
    weights: Floats | None

    @cached_property
    def n(self) -> int:
        return int(self.people.sum())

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


@dataclass(frozen=True)
class RandomizedRows(WeightedRows):
    """Each row stands for a number of `people` who all `sent` one report and have one weight.

    A row is `mirrored` if the trait makes a yes less likely, as in most crosswise designs. With yes
    and no swapped, it can be read as forced response like any other row. `forces_answers` says
    whether anyone was really told what to say.
    """

    sent: NDArray[np.bool_]
    mirrored: NDArray[np.bool_]
    forced_yes: Floats
    forced_no: Floats
    people: Floats
    weights: Floats | None
    forces_answers: bool

    def select(self, chosen: NDArray[np.bool_]) -> "RandomizedRows":
        return RandomizedRows(
            sent=self.sent[chosen],
            mirrored=self.mirrored[chosen],
            forced_yes=self.forced_yes[chosen],
            forced_no=self.forced_no[chosen],
            people=self.people[chosen],
            weights=None if self.weights is None else self.weights[chosen],
            forces_answers=self.forces_answers,
        )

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
    def is_plain(self) -> bool:
        """Whether there is one design and no weights, so that the count of reports is binomial."""
        return self.weights is None and self.common_design is not None

    def find_typical_design(self, among: Floats | None = None) -> Design:
        """One design that is about as informative as those of the rows, weighted by `among`."""
        if self.common_design:
            return self.common_design
        yes, no, squared = (
            float(np.average(each, weights=self.mass if among is None else among))
            for each in (self.forced_yes, self.forced_no, self.truthful**2)
        )
        shrink = max(1 - math.sqrt(squared), 0) / (yes + no) if yes + no else 0
        return Design(yes * shrink, no * shrink)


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
    people = np.ones_like(sent) if counts is None else check_amounts(counts, sent, "count")
    weighted = None if weights is None else check_amounts(weights, sent, "weight")
    check_design(design)
    rates = design.find_false_rates()
    mirrored = np.asarray(rates[0] + rates[1] > 1)
    chances = [np.where(mirrored, 1 - rate, rate) for rate in rates]
    if not isinstance(design, Design):  # Rounding lets p and 1 − p come out as the same design.
        chances = [chance.round(14) for chance in chances]
    if mirrored.ndim and mirrored.shape != sent.shape:
        raise ValueError("A chance must be one number, or one for each report.")
    return RandomizedRows(
        sent=sent == 1,
        mirrored=np.broadcast_to(mirrored, sent.shape),
        forced_yes=np.broadcast_to(chances[0], sent.shape),
        forced_no=np.broadcast_to(chances[1], sent.shape),
        people=people if weighted is None else people * (weighted > 0),
        weights=weighted,
        forces_answers=design.forces_answers,
    )


def check_design(design: object) -> None:
    if not isinstance(design, Mechanism) or isinstance(design, ChoiceDesign):
        raise ValueError(f"Yes/no reports need a Design or a FieldDesign, not {design!r}.")


def check_amounts(amounts: ArrayLike, sent: Floats, name: str) -> Floats:
    values = np.asarray(amounts, dtype=float)
    if values.shape != sent.shape or not (np.isfinite(values) & (values >= 0)).all():
        raise ValueError(f"Each report needs one {name} of 0 or more.")
    return values
