"""The draws of a form that has no script to make them, as static/respond/draws.js does."""

import math
import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Self

from surveys.definition.questions import Question
from surveys.errors import Refused

MAX_VERSIONS = 36
_COIN = "(coin)"  # No key has brackets.
_FAIR = (1, 1)


@dataclass(frozen=True)
class Draw:
    """What was drawn for one person. `values` has each half and each random answer, by key."""

    values: Mapping[str, int]

    @property
    def swaps(self) -> bool:
        """Whether the two answers of each crosswise question change places."""
        return bool(self.values.get(_COIN))

    @classmethod
    def make(cls, questions: Sequence[Question], source: random.Random | None = None) -> Self:
        choices = (source or random.SystemRandom()).choices
        wanted = list_weights(questions).items()
        return cls({name: choices(range(len(weights)), weights)[0] for name, weights in wanted})

    def to_text(self) -> str:
        """Write each value with three digits, so that every draw has the same length."""
        return "".join(f"{value:03}" for value in self.values.values())

    @classmethod
    def from_text(cls, questions: Sequence[Question], text: str) -> Self:
        wanted = list_weights(questions)
        if re.fullmatch("[0-9]" * 3 * len(wanted), text):
            values = dict(zip(wanted, map(int, re.findall("...", text)), strict=True))
            if all(values[name] < len(weights) for name, weights in wanted.items()):
                return cls(values)
        raise Refused("wrong_value", "The form does not say which version of it was shown.", 400)


UNDRAWN = Draw({})  # The page's script decides.


def list_weights(questions: Sequence[Question]) -> dict[str, Sequence[float]]:
    """Map the name of everything that is drawn for a person to the weights of its values."""
    wanted: dict[str, Sequence[float]] = {}
    for question in questions:
        if question.is_random:
            wanted[question.key] = question.draw_weights
        elif question.has_halves:
            wanted[question.key] = _FAIR
    if any(question.mechanism.swaps_answers for question in questions):
        wanted[_COIN] = _FAIR
    return wanted


def list_versions(questions: Sequence[Question]) -> list[Draw] | None:
    """List the fewest paper forms that have every draw at its rate, unless they are too many."""
    copies = {name: _count_copies(weights) for name, weights in list_weights(questions).items()}
    if math.prod(map(sum, copies.values())) > MAX_VERSIONS:
        return None
    tickets = [
        [value for value, times in enumerate(each) for _ in range(times)]
        for each in copies.values()
    ]
    return [Draw(dict(zip(copies, values, strict=True))) for values in product(*tickets)]


def _count_copies(weights: Sequence[float]) -> list[int]:
    """Find the smallest whole numbers in the proportions of `weights`."""
    exact = [Fraction(str(weight)) for weight in weights]
    shares = [weight / sum(exact) for weight in exact]
    total = math.lcm(*(share.denominator for share in shares))
    return [int(share * total) for share in shares]
