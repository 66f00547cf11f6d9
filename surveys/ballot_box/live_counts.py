"""When the live counts of a question may move.

Skips can leave a question with fewer answers than ballots. So that no change gives away a few
people's reports, its counts move by at least `min_group` answers and leave at least as many for the
next step, which may be the closing one. All of a question's counts move together.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple


class Counts(NamedTuple):
    """`n` people answered. `chosen` has their yeses, or a count for each choice or number."""

    n: int
    chosen: tuple[int, ...]


NOTHING = Counts(0, (0,))


@dataclass(frozen=True)
class Release:
    """`shown` is what owners see. `held` is a later count that waits for answers behind it."""

    shown: Counts = NOTHING
    held: Counts = NOTHING

    @classmethod
    def from_json(cls, item: dict[str, Any]) -> "Release":
        return cls(**{name: Counts(n, tuple(chosen)) for name, (n, *chosen) in item.items()})

    def to_json(self) -> dict[str, list[int]]:
        return {name: [counts.n, *counts.chosen] for name, counts in vars(self).items()}

    def advance(self, counted: Counts, waiting: int, min_group: int) -> "Release":
        """Move on after a count of an open survey, which left `waiting` answers in the box."""
        reserve = find_reserve(min_group)
        shown = self.shown
        for candidate in (counted, self.held):
            behind = counted.n + waiting - candidate.n
            if candidate.n - self.shown.n >= min_group and behind >= reserve:
                shown = candidate
                break
        # Without `held`, a question that many skip would hardly ever have enough answers waiting.
        return Release(shown, self.held if self.held.n - shown.n >= min_group else counted)


def find_reserve(min_group: int) -> int:
    """Find how many ballots stay uncounted, so that the step at closing is never a small one."""
    return min_group if min_group > 1 else 0


def find_threshold(counted: int, min_group: int) -> int:
    """Find how many ballots must wait before a count. The 1% keeps the total work linear."""
    return max(min_group, math.ceil(counted / 100)) + find_reserve(min_group)
