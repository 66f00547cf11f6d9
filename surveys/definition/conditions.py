"""A condition as its owner writes it: the earlier answers that show a question or a section."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from surveys.common.lists import join_words

if TYPE_CHECKING:
    from surveys.definition.questions import Question


@dataclass(frozen=True)
class Clause:
    """The answer to `key` is one of `answers`, or else a number from `min` to `max`."""

    key: str
    answers: tuple[str, ...] = ()
    min: int | None = None
    max: int | None = None

    @classmethod
    def from_json(cls, key: str, given: str | Sequence[str] | Mapping[str, int]) -> Self:
        if isinstance(given, Mapping):
            return cls(key, (), given.get("min"), given.get("max"))
        answers = [given] if isinstance(given, str) else given
        return cls(key, tuple(dict.fromkeys(" ".join(answer.split()) for answer in answers)))

    def to_json(self) -> list[str] | dict[str, int]:
        ends = {"min": self.min, "max": self.max}
        return {name: end for name, end in ends.items() if end is not None} or list(self.answers)

    @property
    def is_range(self) -> bool:
        return (self.min, self.max) != (None, None)

    def describe(self, source: "Question | None") -> str:
        subject = f"“{source.text}”" if source else self.key
        if not self.is_range:
            verb = "includes" if source and not source.answer_type.exclusive else "is"
            return f"{subject} {verb} {join_words([f'“{each}”' for each in self.answers], 'or')}"
        if self.min is None or self.max is None:
            end = f"{self.max} or less" if self.min is None else f"{self.min} or more"
            return f"{subject} is {end}"
        return f"{subject} is {self.min}{f' to {self.max}' if self.min != self.max else ''}"


@dataclass(frozen=True)
class Condition:
    """Every clause must hold. A condition without clauses always does, and is false in Python."""

    clauses: tuple[Clause, ...] = ()

    @classmethod
    def from_json(cls, item: Mapping[str, Any] | None) -> Self:
        """Sort the clauses, since PostgreSQL does not keep the order of an object's keys."""
        return cls(tuple(Clause.from_json(*pair) for pair in sorted((item or {}).items())))

    def to_json(self) -> dict[str, Any]:
        return {clause.key: clause.to_json() for clause in self.clauses}

    def __bool__(self) -> bool:
        return bool(self.clauses)

    def __add__(self, other: "Condition") -> "Condition":
        return Condition(tuple(dict.fromkeys(self.clauses + other.clauses)))

    @property
    def keys(self) -> set[str]:
        return {clause.key for clause in self.clauses}

    def asks_the_same_people(self, other: "Condition") -> bool:
        mine, theirs = (
            {(each.key, frozenset(each.answers), each.min, each.max) for each in condition.clauses}
            for condition in (self, other)
        )
        return mine == theirs

    def relabel(self, labels: Mapping[str, Mapping[str, str]]) -> "Condition":
        """Follow renamed answers. `labels` maps each question's key to its old and new labels."""
        return Condition(
            tuple(
                replace(c, answers=tuple(labels.get(c.key, {}).get(a, a) for a in c.answers))
                for c in self.clauses
            )
        )

    def describe(self, questions: Sequence["Question"]) -> str:
        """Word the condition for owners, as in: “Department” is “Sales” and “Age” is 18 or more."""
        by_key = {question.key: question for question in questions if question.key in self.keys}
        places = {key: place for place, key in enumerate(by_key)}
        clauses = sorted(self.clauses, key=lambda clause: places.get(clause.key, len(places)))
        return " and ".join(clause.describe(by_key.get(clause.key)) for clause in clauses)


ALWAYS = Condition()
