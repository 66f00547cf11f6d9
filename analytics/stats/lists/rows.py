"""The answers to a list, in the forms that its methods read: as rows, and half by half."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytics.stats.numerics.binomial import Floats
from analytics.stats.shares.rows import WeightedRows, check_amounts
from surveys.definition.mechanisms import ListDesign


@dataclass(frozen=True)
class Half:
    """For each count from 0: the people who gave it, and the sums of their weights and squares."""

    people: Floats
    mass: Floats
    squares: Floats

    @cached_property
    def n(self) -> int:
        return int(self.people.sum())

    def average(self, values: Floats) -> tuple[Floats, Floats]:
        """The means of some figures, which have a row for each count, and the means' covariance."""
        means = self.mass @ values / self.mass.sum()
        deviations = (values - means) / self.mass.sum()
        return means, (deviations.T * self.squares) @ deviations

    @property
    def effective_n(self) -> float:
        """Kish's size of an unweighted sample that is about as precise."""
        return float(self.mass.sum() ** 2 / self.squares.sum())


@dataclass(frozen=True)
class ListRows(WeightedRows):
    """Each row stands for `people` who gave one of the `answers`, to the long list if `treated`.

    `items` is the length of the short list.
    """

    items: int
    answers: NDArray[np.intp]
    treated: NDArray[np.bool_]
    people: Floats
    weights: Floats | None

    def select(self, chosen: NDArray[np.bool_]) -> "ListRows":
        weights = None if self.weights is None else self.weights[chosen]
        return ListRows(
            self.items, self.answers[chosen], self.treated[chosen], self.people[chosen], weights
        )

    @cached_property
    def by_half(self) -> tuple[Half, Half]:
        """Those with the short list, and those with the long one."""
        width = self.items + 2
        sums = np.array(
            [
                np.bincount(self.answers + width * self.treated, each, 2 * width)
                for each in (self.people, self.mass, self.mass * self.scaled_weights)
            ]
        )
        return Half(*sums[:, : width - 1]), Half(*sums[:, width:])


def build_list_rows(
    answers: ArrayLike,
    treated: ArrayLike,
    items: int,
    counts: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> ListRows:
    """Check the answers. People with a weight of 0 are left out."""
    ListDesign.check_items(items)
    given, half = np.asarray(answers, dtype=float), np.asarray(treated, dtype=float)
    if given.ndim != 1 or half.shape != given.shape or not np.isin(half, (0, 1)).all():
        raise ValueError("Each answer needs one value of treated: 1 for the long list, or else 0.")
    if not (np.isin(given, range(items + 2)) & (given <= items + half)).all():
        raise ValueError(
            f"Each answer must be a whole number from 0 to {items}, or to {items + 1} for the "
            "long list."
        )
    people = np.ones_like(given) if counts is None else check_amounts(counts, given, "count")
    weighted = None if weights is None else check_amounts(weights, given, "weight")
    people = people if weighted is None else people * (weighted > 0)
    return ListRows(items, given.astype(np.intp), half == 1, people, weighted)


def split_codes(
    codes: NDArray[np.integer[Any]], items: int
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Turn a survey's codes into the counts, and whether each is from the long list.

    The long list's codes follow the short list's, which run from 0 to `items`.
    """
    treated = codes > items
    return codes.astype(np.int64) - treated * (items + 1), treated


def spread_counts(short: ArrayLike, long: ArrayLike) -> ListRows:
    """Make rows from how many people gave each count from 0, to the short list and the long one."""
    if np.ndim(short) != 1 or np.shape(long) != (np.size(short) + 1,):
        raise ValueError(
            "Give how many people answered 0, 1, 2 and so on to each list, up to its length. The "
            "long list needs one number more than the short one."
        )
    items = np.size(short) - 1
    answers = np.concatenate([np.arange(items + 1), np.arange(items + 2)])
    treated = np.arange(len(answers)) > items
    return build_list_rows(answers, treated, items, np.concatenate([short, long]))


def join_rows(parts: Sequence[ListRows]) -> ListRows:
    """Put several groups' rows of one list end to end, without any weights."""
    columns = zip(*((part.answers, part.treated, part.people) for part in parts), strict=True)
    answers, treated, people = map(np.concatenate, columns)
    return ListRows(parts[0].items, answers, treated, people, None)
