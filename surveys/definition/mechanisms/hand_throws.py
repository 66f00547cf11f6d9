"""Find real dice or coins that give a wheel's chances exactly, for forms without a script."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product

from surveys.definition.mechanisms.base import gettext_noop as _
from surveys.definition.mechanisms.throws import Rule

COIN, DIE = (0, 1), (1, 2, 3, 4, 5, 6)
# What people can be asked to throw, and how often. The least trouble comes first.
_KITS = (
    *((DIE, 1), (COIN, 2), (COIN, 3), (DIE, 2), (COIN, 4)),
    *((DIE, 3), (COIN, 5), (COIN, 6), (DIE, 4)),
)
# Two dice have 11 totals. Of more, a rule may name only a few, or it would be misread.
_FEW_TOTALS, _MOST_NAMED = 11, 5


@dataclass(frozen=True)
class HandThrow:
    """People throw `count` times and add up the `faces`, where heads counts as 1.

    The totals in `yes` and `no` force that answer.
    """

    faces: tuple[int, ...]
    count: int
    yes: tuple[int, ...]
    no: tuple[int, ...]

    @property
    def uses_coins(self) -> bool:
        return self.faces == COIN

    @property
    def rules(self) -> list[Rule]:
        return [
            Rule("", "yes", [(total,) for total in self.yes]),
            Rule("", "no", [(total,) for total in self.no]),
            Rule(_("Any other number"), "truth", []),
        ]


@lru_cache(maxsize=256)
def find_hand_throw(yes: Fraction, no: Fraction) -> HandThrow | None:
    """Find the simplest throw. Where they can, low totals force a yes and high ones a no."""
    for faces, count in _KITS:
        ways = Counter(map(sum, product(faces, repeat=count)))
        pairs = product(_list_totals(ways, yes), _list_totals(ways, no))
        if apart := [(low, high) for low, high in pairs if set(low).isdisjoint(high)]:
            return HandThrow(faces, count, *min(apart, key=lambda pair: pair[0][-1] - pair[1][0]))
    return None


def _list_totals(ways: Mapping[int, int], chance: Fraction) -> Iterator[tuple[int, ...]]:
    """List every short list of totals that together have exactly this chance."""
    wanted = chance * sum(ways.values())
    most = len(ways) if len(ways) <= _FEW_TOTALS else _MOST_NAMED
    for size in range(1, most + 1) if wanted.denominator == 1 else ():
        for totals in combinations(sorted(ways), size):
            if sum(map(ways.__getitem__, totals)) == wanted.numerator:
                yield totals
