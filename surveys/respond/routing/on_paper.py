"""A paper form numbers its questions, names its version and tells people where to go next."""

from collections.abc import Sequence
from dataclasses import dataclass

from surveys.definition.gates import Requirement
from surveys.definition.questions import Question
from surveys.respond.routing.draws import Draw
from surveys.respond.routing.needs import Wanted, drop_implied, find_needs


@dataclass(frozen=True)
class Jump:
    """On paper, whoever lacks a `wanted` answer goes to question `target`, or else has finished."""

    wanted: list[Wanted]
    target: int | None


def number_questions(questions: Sequence[Question]) -> dict[str, int]:
    """Number the questions alike in every version of a paper form, leaving out random ones."""
    keys = [question.key for question in questions if not question.is_random]
    return {key: number for number, key in enumerate(keys, 1)}


def list_cells(questions: Sequence[Question], draw: Draw) -> list[tuple[str, str]]:
    """List the columns and cells that a typist copies from a paper form to give its version.

    A half is named by its question's number, since a list's key can give its statement away.
    """
    needs, numbers = find_needs(questions, draw), number_questions(questions)
    return [
        (f"{numbers[key]}_half", str(value)) if key in numbers else (key, question.choices[value])
        for question in questions
        if (key := question.key) in needs and (value := draw.values.get(key)) is not None
    ]


def find_jumps(questions: Sequence[Question], draw: Draw) -> dict[str, list[Jump]]:
    """Map each question's key to the jumps that are printed at it, with the longest first.

    A jump passes every following question that needs the same answer. Jumps lie inside each other
    and never cross, or someone could land past a test that they have not taken.
    """
    needs, numbers = find_needs(questions, draw), number_questions(questions)
    keys = [key for key in needs if key in numbers]
    implied: dict[str, set[Requirement]] = {}
    for key in keys:
        implied[key] = set(needs[key]).union(*(implied[each.source.key] for each in needs[key]))
    jumps: dict[str, list[Jump]] = {}
    passed: dict[Requirement, int] = {}  # What readers have met, and the place where that ends.
    for place, key in enumerate(keys):
        passed = {requirement: end for requirement, end in passed.items() if end > place}
        limit = min(passed.values(), default=len(keys))
        ends = {
            each: next((n for n in range(place, limit) if each not in implied[keys[n]]), limit)
            for each in needs[key]
            if each not in passed
        }
        passed |= ends
        jumps[key] = [
            Jump(
                [
                    Wanted(each, numbers[each.source.key])
                    for each in drop_implied([each for each in ends if ends[each] == end])
                ],
                numbers[keys[end]] if end < len(keys) else None,
            )
            for end in sorted(set(ends.values()), reverse=True)
        ]
    return jumps
