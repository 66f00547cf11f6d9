"""The designs of published studies, whose chances can differ from one report to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from surveys.definition.mechanisms.base import (
    LEAST_GAIN,
    DesignError,
    Floats,
    Mechanism,
    find_first,
)
from surveys.definition.mechanisms.own_method import RateModel
from surveys.definition.mechanisms.registry import OWN_METHODS

# The methods that a survey can use, and then those that only data files can have.
MODELS = {name: method.model for name, method in OWN_METHODS.items()} | {
    "warner": RateModel(
        "With chance p the question was asked as it stands, and otherwise its opposite. Yes means "
        "yes to whichever was asked.",
        about_p="the chance of being asked the sensitive question as it stands",
        false_rates=lambda p: (1 - p, 1 - p),
        useless="With p = 1/2, a Warner answer says nothing of the true one.",
    ),
    "triangular": RateModel(
        'Yes means "at least one": yes to the sensitive question, or to an unrelated one to which '
        "a share p would say yes, or to both.",
        about_p="the unrelated question's share (yes is 'at least one')",
        false_rates=lambda p: (p, 0 * p),
        useless="With p = 1, every triangular answer is yes, and says nothing of the true one.",
        has_safe_no=True,
    ),
    "cheater-detection": RateModel(
        "Yes means that the true answer is yes, or that chance forced a yes, as it did with chance "
        "p. Cheaters say no in either case.",
        about_p="the chance of a forced yes",
    ),
    "lie-detector": RateModel(
        "Yes means that someone with the trait admitted it, or that someone without it was told "
        "to say yes. Those without it say no with chance p.",
        about_p="the chance that those without the trait say no",
    ),
}


@dataclass(frozen=True)
class FieldDesign(Mechanism):
    """Each chance is a number, a number for each report, or the name of a file's column.

    `opposite` is 1 where a crosswise report rests on the opposite of the unrelated question.
    """

    name: str
    p: ArrayLike | None = None
    unrelated_share: ArrayLike | None = None
    forced_yes: ArrayLike | None = None
    forced_no: ArrayLike | None = None
    opposite: ArrayLike | None = None

    def __post_init__(self) -> None:
        if self.name not in MODELS:
            raise DesignError(f"{self.name!r} is none of the designs {', '.join(MODELS)}.")
        taken, optional = self.model.chances, self.model.optional
        if not set(taken) - {"unrelated_share"} <= self.chances.keys() <= {*taken, *optional}:
            raise DesignError(f"The design {self.name} takes {' and '.join(taken)}.")

    @property
    def model(self) -> RateModel:
        return MODELS[self.name]

    @property
    def chances(self) -> dict[str, ArrayLike]:
        given = {field.name: getattr(self, field.name) for field in fields(self)[1:]}
        return {name: value for name, value in given.items() if value is not None}

    @property
    def meaning(self) -> str:
        opposite = "" if self.opposite is None else " Where opposite is 1, that share is 1 - p."
        return self.model.meaning + opposite

    @property
    def has_two_samples(self) -> bool:
        return self.model.false_rates is None or not set(self.model.chances) <= self.chances.keys()

    @property
    def forces_answers(self) -> bool:
        return self.model.forces_answers

    @property
    def has_safe_no(self) -> bool:
        return self.model.has_safe_no and not self.has_two_samples

    def describe(self) -> dict[str, Any]:
        """Give null for a chance that differs by row, and its column's name under `columns`."""
        return super().describe() | dict.fromkeys(self.columns) | {"columns": self.columns}

    def fill(self, chances: Mapping[str, ArrayLike]) -> "FieldDesign":
        return FieldDesign(self.name, **{**self.chances, **chances})

    def find_false_rates(self) -> tuple[Floats, Floats]:
        model = self.model
        if self.has_two_samples or not model.false_rates:
            raise DesignError("A design with two samples gives only its overall figures.")
        if "opposite" in self.chances and (odd := self.read_chance("opposite") % 1 > 0).any():
            raise DesignError("opposite must be 0 or 1.", find_first(odd))
        names = [name for name in (*model.chances, *model.optional) if name in self.chances]
        chances = np.broadcast_arrays(*map(self.read_chance, names))
        false_yes, false_no = model.false_rates(*chances)
        gain = 1 - false_yes - false_no
        useless = np.asarray((gain if self.forces_answers else np.abs(gain)) <= 2 * LEAST_GAIN)
        if useless.any():
            raise DesignError(model.useless, find_first(useless))
        return false_yes, false_no
