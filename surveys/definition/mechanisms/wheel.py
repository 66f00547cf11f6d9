"""Forced response with the owner's own chances. Respondents see them as a wheel."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from surveys.definition.mechanisms.base import DesignError
from surveys.definition.mechanisms.base import gettext_noop as _
from surveys.definition.mechanisms.forced import FORCED_YES
from surveys.definition.mechanisms.hand_throws import HandThrow, find_hand_throw
from surveys.definition.mechanisms.own_method import (
    ChanceSetting,
    MethodSettings,
    OwnMethod,
    RateModel,
)
from surveys.definition.mechanisms.throws import BY_CHANCE, EFFECTS, ON_TRUST

# The script rolls a die with one byte. Small dice keep the list of forcing throws short.
_SIDES = (*range(12, 1, -1), *range(13, 257))
_TEN_DECIMALS = (10,) * 10
_RADIUS = 20


@dataclass(frozen=True)
class Sector:
    """A slice of the wheel's picture. It `starts` at that fraction of a turn from the top."""

    sends: str
    starts: Fraction
    chance: Fraction

    @property
    def effect(self) -> str:
        return EFFECTS[self.sends]

    @property
    def outline(self) -> str:
        """An SVG path around the origin. Two arcs can span even nearly a full turn."""
        angles = (math.tau * (self.starts + self.chance * part / 2) for part in range(3))
        points = [f"{_RADIUS * math.sin(a):.2f} {-_RADIUS * math.cos(a):.2f}" for a in angles]
        return "M0 0L" + f"A{_RADIUS} {_RADIUS} 0 0 1 ".join(points) + "z"


class Wheel(OwnMethod):
    name = "forced"
    model = RateModel(
        FORCED_YES,
        chances=("forced_yes", "forced_no"),
        false_rates=lambda yes, no: (yes, no),
        useless="The forced-yes and forced-no probabilities must add up to less than 1.",
        forces_answers=True,
        has_safe_no=True,
    )
    takes_chances = tuple(
        ChanceSetting(
            answer,
            label=f"Chance of a forced {answer}",
            about=f"The chance of a forced {answer}.",
            planner_label=f"Forced response: chance of {answer}",
            usual=usual,
            placeholder="1/6",
        )
        for answer, usual in (("yes", "1/6"), ("no", "1/12"))
    )
    thrown, rests_on_a_secret = True, False

    title, noun, cover = "Forced response", "forced response", "the wheel"
    other_names = ("forced response", "wheel")
    arrival = " after the wheel"
    explanation = (
        "People answer truly, and a wheel in their browser may replace the answer. Write a chance "
        "as 1/6, 0.25 or 25%."
    )
    procedure = (
        "Whatever the true answer, a wheel sent “yes” with chance {yes} and “no” with chance {no}. "
        "Otherwise the true answer was sent."
    )
    proviso = ON_TRUST
    drawback = "The same as for coins. Chances that no coin or die can make rule out paper."

    guide, protection = "wheel", BY_CHANCE
    badge = _("Private: protected by the wheel")

    @classmethod
    def find_rates(cls, settings: MethodSettings) -> tuple[Fraction, Fraction]:
        yes, no = super().find_rates(settings)
        if yes + no >= 1:
            raise DesignError(
                f"the chances of a forced yes and a forced no add up to {yes + no}, so no true "
                "answer would be sent. They must add up to less than 1."
            )
        return yes, no

    @property
    def sectors(self) -> list[Sector]:
        yes, no = self.find_rates(self.settings)
        return [
            Sector("truth", yes + no, 1 - yes - no),
            Sector("yes", Fraction(0), yes),
            Sector("no", yes, no),
        ]

    @property
    def by_hand(self) -> HandThrow | None:
        return find_hand_throw(*self.find_rates(self.settings))

    @property
    def works_on_paper(self) -> bool:
        return self.by_hand is not None

    @cached_property
    def for_script(self) -> str:
        """What randomizer.js needs, as JSON: dice whose throws number the wheel's equal slices.

        The first slices force a yes, and the next a no. The chances are exact, unless no dice can
        make their denominator. Then each is rounded up, by less than 1 in 10¹⁰, which adds cover.
        """
        yes, no = self.find_rates(self.settings)
        sides = _choose_dice(math.lcm(yes.denominator, no.denominator))
        first, second = (math.ceil(chance * math.prod(sides)) for chance in (yes, no))
        design = {
            "sides": sides,
            "yes": list(_list_throws(sides, 0, first)),
            "no": list(_list_throws(sides, first, first + second)),
        }
        return json.dumps(design, separators=(",", ":"))


def _choose_dice(slices: int) -> list[int]:
    dice = []
    for sides in _SIDES:
        while slices % sides == 0:
            dice.append(sides)
            slices //= sides
    return dice if slices == 1 else list(_TEN_DECIMALS)


def _list_throws(sides: Sequence[int], start: int, stop: int) -> Iterator[list[int]]:
    """List the throws whose slices lie from `start` up to `stop`.

    A throw lists only its first faces where the later ones make no difference.
    """
    size = math.prod(sides[1:])
    for face in range(1, sides[0] + 1):
        low, high = start - (face - 1) * size, stop - (face - 1) * size
        if low <= 0 and high >= size:
            yield [face]
        elif low < size and high > 0:
            yield from ([face, *rest] for rest in _list_throws(sides[1:], low, high))
