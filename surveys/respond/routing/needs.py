"""The earlier answers that a form's question still needs, for its script and in words."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from surveys.definition.answer_types import NOT_APPLICABLE, NOT_APPLICABLE_CODE
from surveys.definition.gates import Requirement, find_gates
from surveys.definition.questions import Question
from surveys.respond.routing.draws import Draw, list_weights

Needs = tuple[Requirement, ...]


def has_routing(questions: Sequence[Question]) -> bool:
    """Tell whether people can be shown different things, so that the page needs routing.js."""
    return bool(list_weights(questions) or find_gates(questions))


def find_needs(questions: Sequence[Question], draw: Draw) -> dict[str, Needs]:
    """Map each question's key to the answers that must still be given to show it.

    A question that `draw` rules out has no entry.
    """
    gates, needs = find_gates(questions), dict[str, Needs]()
    for question in questions:
        own = gates[question.key].requirements if question.key in gates else ()
        parts = [_settle(requirement, draw, needs) for requirement in own]
        if None not in parts:
            needs[question.key] = tuple(dict.fromkeys(r for part in parts for r in part or ()))
    return needs


def _settle(requirement: Requirement, draw: Draw, needs: Mapping[str, Needs]) -> Needs | None:
    """Return what is left of a requirement after the draw, or None if it cannot be met."""
    key = requirement.source.key
    if key not in needs:
        return None
    if key not in draw.values:
        return (requirement,)
    return needs[key] if draw.values[key] in requirement.codes else None


def list_answers(requirement: Requirement) -> list[int | str]:
    """List the submitted answers, or the ticks, that meet the requirement."""
    answer_type = requirement.source.answer_type
    return [
        NOT_APPLICABLE if code == NOT_APPLICABLE_CODE else answer_type.decode(code)
        for code in sorted(requirement.codes)
    ]


def drop_implied(needs: Sequence[Requirement]) -> list[Requirement]:
    """Drop what a narrower requirement implies, such as "Sales or Support" beside "Sales"."""
    return [
        wide
        for wide in needs
        if not any(each.source.key == wide.source.key and each.codes < wide.codes for each in needs)
    ]


def write_for_script(needs: Needs) -> str:
    pairs = [[each.source.key, list_answers(each)] for each in needs]
    return json.dumps(pairs, separators=(",", ":"))


@dataclass(frozen=True)
class Wanted:
    """A requirement as respondents read it. On paper, `number` names the earlier question."""

    requirement: Requirement
    number: int = 0

    @property
    def labels(self) -> list[str]:
        source, answers = self.requirement.source, set(list_answers(self.requirement))
        options = [*source.answer_type.list_options(), (NOT_APPLICABLE, source.not_applicable)]
        return [label for answer, label in options if answer in answers]

    @property
    def bounds(self) -> list[str]:
        """The lowest and the highest wanted answer, if those are a run of numbers."""
        return self.requirement.source.answer_type.find_bounds(self.requirement.codes)
