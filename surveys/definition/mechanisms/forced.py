"""Forced response: chance sometimes decides the answer, whatever the truth is."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from surveys.definition.mechanisms.base import LEAST_GAIN, DesignError, Floats, Mechanism

FORCED_YES = "Yes means that the true answer is yes, or that chance forced a yes."


@dataclass(frozen=True, eq=False)
class Design(Mechanism):
    """With probability `forced_yes` yes is sent, with `forced_no` no, and otherwise the truth.

    The statistics read every yes/no question as one of these.
    """

    forced_yes: float
    forced_no: float
    name: str = "custom"

    def __post_init__(self) -> None:
        if not (self.forced_yes >= 0 and self.forced_no >= 0 and self.truthful > LEAST_GAIN):
            raise DesignError(
                "The forced-yes and forced-no probabilities must each be 0 or more and add up to "
                f"less than 1, not {self.forced_yes:g} and {self.forced_no:g}."
            )

    def __eq__(self, other: object) -> bool:
        """Compare the chances and the name, since a subclass only adds wording."""
        return isinstance(other, Design) and self.describe() == other.describe()

    def __hash__(self) -> int:
        return hash((self.forced_yes, self.forced_no, self.name))

    @property
    def chances(self) -> dict[str, ArrayLike]:
        return {"forced_yes": self.forced_yes, "forced_no": self.forced_no}

    @property
    def meaning(self) -> str:
        return FORCED_YES

    def find_false_rates(self) -> tuple[Floats, Floats]:
        return np.array(self.forced_yes, float), np.array(self.forced_no, float)

    @property
    def truthful(self) -> float:
        """The probability that chance leaves the answer alone."""
        return 1 - self.forced_yes - self.forced_no

    @property
    def percent_yes(self) -> dict[int, float]:
        """How often a true yes, and a true no, is sent as yes."""
        return {1: 100 * (1 - self.forced_no), 0: 100 * self.forced_yes}

    @property
    def has_safe_no(self) -> bool:
        return self.forced_yes > 0

    @property
    def outcomes(self) -> int:
        """The number of equally likely outcomes, of which one forces a yes."""
        return Fraction(self.forced_yes).limit_denominator(1000).denominator

    def orient_count(self, yes: int, n: int) -> int:
        """Turn a count of stored yeses into one of reports, as if everyone were in half 0."""
        return yes if self.orient(1) else n - yes

    def find_report_rates(self) -> tuple[float, float]:
        """Find the chance that a true no is reported as 1, and a true yes as 0, in half 0."""
        stored = self.forced_yes, self.forced_no
        return stored if self.orient(1) else (1 - self.forced_yes, 1 - self.forced_no)

    def spread_over(self, choices: int, size: int) -> "Design":
        """Make the design of "was it one of these `size` answers?", in a question with `choices`.

        Chance replaces an answer just as often, and picks each choice equally often.
        """
        if choices == 2 * size or self.truthful == 1:
            return self
        each = (self.forced_yes + self.forced_no) / choices
        return Design(each * size, each * (choices - size), self.name)

    def describe_for_registration(self, choices: int) -> dict[str, Any]:
        """Describe how chance treats an answer to a question with so many `choices`."""
        design = self.spread_over(choices, 1)
        return {
            "left_alone": round(design.truthful, 15),
            "each_answer_forced": design.forced_yes,
            "epsilon": design.epsilon if self.hides_answer else None,
        }


@dataclass(frozen=True)
class ChoiceDesign(Mechanism):
    """Each of the `choices` is forced with chance `forced`. Otherwise the true one is sent."""

    choices: Sequence[str]
    forced: float
    name: str = "choices"

    def __post_init__(self) -> None:
        size = len(self.choices)
        if isinstance(self.choices, str) or size < 2 or len(set(self.choices)) < size:
            raise DesignError("Name two or more choices, each once.")
        if not 0 <= size * self.forced < 1 - 2 * LEAST_GAIN:
            raise DesignError(
                f"With {size} choices, each must be forced with a chance from 0 to below "
                f"1/{size}, not {self.forced:g}."
            )

    @property
    def chances(self) -> dict[str, ArrayLike]:
        return {f"each of {len(self.choices)} forced": self.forced}

    @property
    def meaning(self) -> str:
        return f"An answer is the true choice{', or a forced one' if self.forced else ''}."

    def describe(self) -> dict[str, Any]:
        described = {"name": self.name, "forced_yes": None, "forced_no": None}
        return described | {"choices": list(self.choices), "forced": self.forced}

    def find_false_rates(self) -> tuple[Floats, Floats]:
        """Find the rates of one choice against the rest."""
        return self.merge(1).find_false_rates()

    def merge(self, size: int) -> Design:
        """Make the design of the yes/no question whose yes is any of `size` of the choices."""
        return Design(self.forced * size, self.forced * (len(self.choices) - size), self.name)
