"""Background questions that lie within others, as teams lie within departments."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from surveys.definition.answer_types import SKIP
from surveys.definition.questions import Question


@dataclass(frozen=True)
class Nesting:
    """People are offered only those choices of `inner` that lie under their answer to `outer`.

    Whoever skips `outer`, or gives an answer with nothing under it, is offered none.
    """

    outer: Question
    inner: Question

    @cached_property
    def parents(self) -> tuple[int, ...]:
        """For each of the inner question's codes, the outer question's code."""
        return tuple(map(self.outer.choices.index, self.inner.parents))

    def list_offered(self, outer_code: int) -> list[int]:
        return [code for code, parent in enumerate(self.parents) if parent == outer_code]

    def allows(self, outer_code: int, inner_code: int) -> bool:
        return inner_code == SKIP or self.parents[inner_code] == outer_code


def find_nestings(questions: Sequence[Question]) -> dict[str, Nesting]:
    """Map each inner question's key to its nesting, in the order of the questions."""
    by_key = {question.key: question for question in questions}
    return {q.key: Nesting(by_key[q.within], q) for q in questions if q.within in by_key}
