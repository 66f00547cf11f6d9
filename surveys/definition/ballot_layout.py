"""Where each answer lies in a ballot, and so in a tally's patterns."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate, groupby

import numpy as np
from numpy.typing import NDArray

from surveys.definition.answer_types import NOT_APPLICABLE, SKIP
from surveys.definition.gates import Gate, find_gates
from surveys.definition.nesting import Nesting, find_nestings
from surveys.definition.questions import BACKGROUND, DIRECT, PRIVATE, RANDOM, Question
from surveys.errors import Refused

MAX_SUBMISSION_BYTES = 16 * 1024
_LONGEST_INVITATION = 64


class BallotLayout:
    """Columns of one byte, in the survey's order of questions. Stored tallies rely on it.

    A question has one column, but "tick all that apply" has one for each choice. A question with
    halves has one more, after its answer.
    """

    def __init__(self, questions: Iterable[Question]) -> None:
        self.questions = tuple(questions)
        starts = [0, *accumulate(question.width for question in self.questions)]
        self.width = starts[-1]
        self._spans = {
            question.key: slice(start, start + question.answer_type.width)
            for start, question in zip(starts, self.questions, strict=False)
        }
        self.private_columns = self._list_columns(PRIVATE)
        self.direct_columns = self._list_columns(DIRECT)
        self.grouping_columns = self._list_columns(BACKGROUND, RANDOM)

    def _list_columns(self, *kinds: str) -> list[int]:
        chosen = (question for question in self.questions if question.kind in kinds)
        return [self.get_column(q.key) + offset for q in chosen for offset in range(q.width)]

    def get_span(self, key: str) -> slice:
        """Return all the columns of a question's answer."""
        return self._spans[key]

    def read_codes(self, ballots: NDArray[np.uint8], question: Question) -> NDArray[np.uint8]:
        """Read the codes by which a question is counted, from ballots that have a row each."""
        start = self.get_column(question.key)
        return question.answer_type.read_columns(ballots[:, start : start + question.width])

    def get_half_column(self, key: str) -> int:
        return int(self._spans[key].stop)

    def get_column(self, key: str) -> int:
        """Return a question's first column. If it was skipped, all its columns say so."""
        return int(self._spans[key].start)

    def get_columns(self, keys: Iterable[str]) -> list[int]:
        return [self.get_column(key) for key in keys]

    @property
    def longest_submission(self) -> int:
        """The most bytes that a submission takes as compact JSON. The page pads each to this."""
        answers = {question.key: _find_longest(question) for question in self.questions}
        return _measure(
            {"id": "0" * 32, "answers": answers, "invitation": "0" * _LONGEST_INVITATION}
        )

    def encode(self, answers: Mapping[str, object]) -> bytes:
        """Make a ballot of submitted answers. Refusals name keys, and never quote an answer."""
        if not answers.keys() <= self._spans.keys():
            unknown = min(answers.keys() - self._spans.keys())
            raise Refused("unknown_key", f"No question has the key {unknown[:40]!r}.", 400)
        ballot = b"".join(
            [
                # A dictionary alone would take true and 1.0 for 1.
                (type(answer := answers.get(key)) is int and codes.get(answer))
                or _encode(question, answer, question.required and key not in self.gates)
                for key, codes, question in self._lookups
            ]
        )
        for nesting in self.list_misfits(ballot):
            inner, outer = nesting.inner.key, nesting.outer.key
            detail = f"The answer to {inner!r} must lie under the answer to {outer!r}."
            raise Refused("wrong_value", detail, 400)
        for gate, shown in self.list_misroutes(ballot):
            if shown:
                raise _refuse_skip(gate.question)
            detail = f"{gate.question.key!r} is not shown after these answers, so it must be null."
            raise Refused("wrong_value", detail, 400)
        return ballot

    @cached_property
    def gates(self) -> dict[str, Gate]:
        return find_gates(self.questions)

    def find_shown(self, gate: Gate | None, ballots: NDArray[np.uint8]) -> NDArray[np.bool_]:
        """Tell for each row whether the gate is open. A question without one is shown to all."""
        shown = np.ones(len(ballots), bool)
        for requirement in gate.requirements if gate else ():
            shown &= requirement.find_met(ballots[:, self.get_span(requirement.source.key)])
        return shown

    def list_misroutes(self, ballot: bytes) -> Iterator[tuple[Gate, bool]]:
        """List the conditions that a ballot breaks, each with whether its question was shown.

        A question that was not shown must be skipped, and a required one that was shown must not.
        """
        for run in self._gate_runs:
            shown = run[0][0].is_open(lambda source: ballot[self._spans[source]])
            for gate, column in run:
                skipped = ballot[column] == SKIP
                if (skipped and gate.question.required) if shown else not skipped:
                    yield gate, shown

    @cached_property
    def _gate_runs(self) -> list[list[tuple[Gate, int]]]:
        """Gates with their columns. A section's questions share a condition, which is read once."""
        return [
            [(gate, self.get_column(gate.question.key)) for gate in run]
            for _, run in groupby(self.gates.values(), lambda gate: gate.condition)
        ]

    def list_misfits(self, ballot: bytes) -> Iterator[Nesting]:
        """List the nestings that a ballot breaks, as with a team outside its department."""
        for nesting, outer, inner in self._nestings:
            if not nesting.allows(ballot[outer], ballot[inner]):
                yield nesting

    @cached_property
    def _nestings(self) -> list[tuple[Nesting, int, int]]:
        return [
            (nesting, self.get_column(nesting.outer.key), self.get_column(key))
            for key, nesting in find_nestings(self.questions).items()
        ]

    @cached_property
    def _lookups(self) -> list[tuple[str, dict[int, bytes], Question]]:
        """Each question's codes by answer. Looking an answer up is far faster than checking it."""
        return [(question.key, _list_codes(question), question) for question in self.questions]


def _list_codes(question: Question) -> dict[int, bytes]:
    if question.width > 1:
        return {}
    return {answer: question.encode(answer) for answer, _ in question.answer_type.list_options()}


def _find_longest(question: Question) -> object:
    extra = NOT_APPLICABLE if question.not_applicable else None
    longest = question.answer_type.longest_answer
    return max(None, extra, [0, longest] if question.has_halves else longest, key=_measure)


def _measure(value: object) -> int:
    return len(json.dumps(value, separators=(",", ":")))


def _refuse_skip(question: Question) -> Refused:
    return Refused("missing_answer", f"{question.key!r} needs an answer.", 400)


def _encode(question: Question, answer: object, required: bool) -> bytes:
    if answer is None and required:
        raise _refuse_skip(question)
    try:
        return question.encode(answer)
    except ValueError as allowed:
        extra = f', or "{NOT_APPLICABLE}"' if question.not_applicable else ""
        detail = f"The answer to {question.key!r} must be {allowed}{extra}."
        raise Refused("wrong_value", detail, 400) from None
