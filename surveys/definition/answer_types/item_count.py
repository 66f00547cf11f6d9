"""The answer to a list: how many of its statements apply."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from surveys.definition.answer_types.base import AnswerType
from surveys.definition.answer_types.codes import SKIP


@dataclass(frozen=True)
class ItemCount(AnswerType):
    """`statements` counts the sensitive one too, except in the half that does not see it."""

    name = shape = "count"
    title = "How many apply"
    takes_yes = False
    statements: int

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        return cls(len(settings["items"]) + 1)

    def for_half(self, half: int) -> "ItemCount":
        return self if half else ItemCount(self.statements - 1)

    @property
    def values(self) -> Sequence[int]:
        return range(self.statements + 1)

    @property
    def noun(self) -> str:
        """The planner's name for it, after the kind, as in "List with 3 other statements"."""
        return f"with {self.statements - 1} other statements"

    def describe_answers(self) -> str:
        return "How many of a list's statements apply"

    @property
    def counted(self) -> int:
        return 2 * self.statements + 1

    def read_columns(self, columns: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Join each count with its half, so that the long list's codes follow the short list's."""
        count, half = columns[:, :1], columns[:, 1:]
        return np.where(count == SKIP, count, count + half * self.statements)
