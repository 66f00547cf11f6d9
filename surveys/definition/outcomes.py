"""Any question read as a yes/no question: "did they choose one of these?".

Chance replaces a private answer with each of its choices equally often, so a set of choices has a
forced yes and a forced no like any yes/no question. The statistics need to know nothing else.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.core.exceptions import ValidationError
from numpy.typing import NDArray

from surveys.common.lists import join_words
from surveys.definition.mechanisms import Design
from surveys.definition.questions import Question


@dataclass(frozen=True)
class Outcome:
    """`yes` holds the labels that count as yes, in order. It is empty for a yes/no question."""

    question: Question
    yes: tuple[str, ...] = ()

    @classmethod
    def choose(cls, question: Question, yes: Sequence[str] = (), field: str = "yes") -> "Outcome":
        """Check which answers count as yes. Without `yes`, a scale's favourable choices do."""
        key, answer_type = question.key, question.answer_type
        if not answer_type.takes_yes:
            if yes:
                what = "a list" if question.is_list else "a yes/no question"
                raise ValidationError(f"{key!r} is {what}, so it takes no 'yes'.")
            return cls(question)
        if not yes and answer_type.favourable:
            return cls(question, answer_type.favourable)
        if not yes:
            raise ValidationError(f"Say in {field!r} which answers to {key!r} count as yes.")
        labels = answer_type.labels
        if unknown := [label for label in yes if label not in labels]:
            raise ValidationError(f"The question {key!r} has no choice {unknown[0][:40]!r}.")
        chosen = tuple(label for label in labels if label in yes)
        if len(chosen) == len(labels) and answer_type.exclusive:
            raise ValidationError(f"At least one answer to {key!r} must count as no.")
        return cls(question, chosen)

    @cached_property
    def design(self) -> Design:
        return self.question.find_design(len(self.yes) or 1)

    @cached_property
    def indices(self) -> list[int]:
        labels = self.question.answer_type.labels
        return [labels.index(label) for label in self.yes] or [1]

    @property
    def split(self) -> tuple[str, ...]:
        """A key for the split. Choosing these answers or all the others gives the same test."""
        answer_type = self.question.answer_type
        if not self.yes or self.indices[0] or not answer_type.exclusive:
            return self.yes
        return tuple(label for label in answer_type.labels if label not in self.yes)

    @property
    def combines_ticks(self) -> bool:
        """Whether any of several ticks counts as yes. Totals cannot count those people."""
        return len(self.yes) > 1 and not self.question.answer_type.exclusive

    def read_reports(self, codes: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Code each yes as 1 and each no as 0. A list has no yes, so it keeps its codes."""
        return codes[:, 0] if self.question.is_list else self.is_yes(codes).astype(np.uint8)

    def is_yes(self, codes: NDArray[np.uint8]) -> NDArray[np.bool_]:
        """Tell for each row of the question's columns whether it is a yes. A skip is not."""
        if not self.question.answer_type.exclusive:
            return np.asarray((codes[:, self.indices] == 1).any(axis=1))
        return np.isin(codes[:, 0], self.indices)


def needs_yes(question: Question) -> bool:
    """Say whether the question has no answers that count as yes by default."""
    return question.answer_type.takes_yes and not question.answer_type.favourable


def name_yes(yes: Sequence[str], question: Question | None = None) -> str:
    names = question.answer_type.name_answers(yes) if question else [f"“{label}”" for label in yes]
    return join_words(names, "or")


def name_favourable(labels: Sequence[str], lead: str = "") -> str:
    """Name a scale's favourable choices. Three or more are given by their ends, after `lead`."""
    return name_yes(labels) if len(labels) < 3 else f"{lead}“{labels[0]}” to “{labels[-1]}”"
