"""A gate says who is shown a question. It is the whole condition, as sets of stored codes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from surveys.common.lists import join_words
from surveys.definition.answer_types import NOT_APPLICABLE, NOT_APPLICABLE_CODE
from surveys.definition.conditions import ALWAYS, Clause, Condition
from surveys.definition.questions import Question


@dataclass(frozen=True)
class Requirement:
    """The answer to `source` has one of these `codes`. For ticks, each code is a choice's place.

    A skip meets no requirement, and so neither does a question that was not shown.
    """

    source: Question
    codes: frozenset[int]

    @classmethod
    def read(cls, clause: Clause, source: Question) -> "Requirement":
        """Raise `ValueError` with the cause if the clause names no answer of `source`."""
        answer_type = source.answer_type
        if clause.is_range:
            if (codes := answer_type.find_codes(clause.min, clause.max)) is None:
                raise ValueError(f"{source.key!r} is no number, so name its answers in a list.")
            if not codes:
                raise ValueError(f"no answer to {source.key!r} ({answer_type.noun}) is in range.")
            return cls(source, frozenset(codes))
        known = {label: code for code, label in enumerate(answer_type.labels or ("no", "yes"))}
        if source.not_applicable:
            known |= dict.fromkeys([source.not_applicable, NOT_APPLICABLE], NOT_APPLICABLE_CODE)
        if not clause.answers:
            raise ValueError(f"name at least one answer to {source.key!r}.")
        if unknown := [answer for answer in clause.answers if answer not in known]:
            some = join_words([repr(label) for label in list(known)[:5]], "or")
            raise ValueError(
                f"{source.key!r} has no answer {unknown[0][:40]!r}. Name one that it has, such as "
                f"{some}."
            )
        return cls(source, frozenset(known[answer] for answer in clause.answers))

    def is_met(self, stored: bytes) -> bool:
        """Test one ballot's codes in the columns of `source`."""
        if self.source.answer_type.exclusive or stored[0] == NOT_APPLICABLE_CODE:
            return stored[0] in self.codes
        return any(mark == 1 and place in self.codes for place, mark in enumerate(stored))

    def find_met(self, stored: NDArray[np.uint8]) -> NDArray[np.bool_]:
        """Test the codes of many ballots, one in each row."""
        met = np.isin(stored[:, 0], list(self.codes))
        if self.source.answer_type.exclusive:
            return met
        ticked = stored[:, sorted(self.codes - {NOT_APPLICABLE_CODE})] == 1
        return np.where(stored[:, 0] == NOT_APPLICABLE_CODE, met, ticked.any(axis=1))


@dataclass(frozen=True)
class Gate:
    question: Question
    condition: Condition
    requirements: tuple[Requirement, ...]

    def is_open(self, read: Callable[[str], bytes]) -> bool:
        """Test one ballot. `read` gives its codes for the question with a key."""
        return all(each.is_met(read(each.source.key)) for each in self.requirements)

    def excludes(self, other: "Gate") -> bool:
        """Tell whether the two need different answers to one question, as random blocks do."""
        return any(
            mine.source == theirs.source
            and mine.source.answer_type.exclusive
            and mine.codes.isdisjoint(theirs.codes)
            for mine, theirs in product(self.requirements, other.requirements)
        )


def list_conditions(questions: Sequence[Question]) -> dict[str, Condition]:
    """Map each conditional question's key to its whole condition.

    That joins the conditions of its section, of any question that it lies within, and its own.
    """
    conditions, of_section = dict[str, Condition](), ALWAYS
    for question in questions:
        if question.section:
            of_section = question.section_if
        if whole := of_section + conditions.get(question.within, ALWAYS) + question.show_if:
            conditions[question.key] = whole
    return conditions


def find_gates(questions: Sequence[Question]) -> dict[str, Gate]:
    """Map each conditional question's key to its gate. The conditions must be free of faults."""
    by_key: Mapping[str, Question] = {question.key: question for question in questions}
    return {
        key: Gate(
            by_key[key],
            condition,
            tuple(Requirement.read(clause, by_key[clause.key]) for clause in condition.clauses),
        )
        for key, condition in list_conditions(questions).items()
    }


def find_condition_faults(position: int, questions: Sequence[Question]) -> Iterable[str]:
    """Apply the rules that hold whatever owners can see. `policies.py` has the others."""
    question = questions[position]
    if question.section_if and not question.section:
        yield "only a question that starts a section can have a condition for its section."
    for whose, condition in (("its", question.show_if), ("its section's", question.section_if)):
        for clause in condition.clauses:
            if cause := _find_cause(clause, position, questions):
                yield f"{whose} condition cannot be used: {cause}"


def _find_cause(clause: Clause, position: int, questions: Sequence[Question]) -> str:
    place = next((n for n, other in enumerate(questions) if other.key == clause.key), None)
    if place is None:
        return f"no question has the key {clause.key[:40]!r}. Name an earlier question."
    source = questions[place]
    if place == position:
        return "a question cannot depend on its own answer."
    if place > position:
        return f"{source.key!r} comes later. Move it before this question."
    if source.hides_answer:
        return (
            f"{source.key!r} is a {source.kind} question, and showing another one would give its "
            "answer away. Only a direct, background or random answer can decide what is shown."
        )
    try:
        Requirement.read(clause, source)
    except ValueError as error:
        return str(error)
    return ""
