"""How many people a draft's conditions let through to each question."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analytics.rehearsals.people import simulate_codes
from analytics.rehearsals.scenario import Scenario
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.conditions import ALWAYS
from surveys.definition.gates import find_gates
from surveys.definition.questions import Question
from surveys.models import Survey

# With so many, a share is right to within about a point.
_PEOPLE = 20_000


def keep_routing(questions: Sequence[Question]) -> BallotLayout:
    """Only the questions that form groups, and those that a condition reads."""
    sources = {key for question in questions for key in question.condition.keys}
    return BallotLayout(
        replace(q, show_if=q.condition, section="", section_if=ALWAYS)
        for q in questions
        if q.forms_groups or q.key in sources
    )


class Reach:
    """Nothing is simulated unless a question has a condition."""

    def __init__(self, draft: Survey, scenario: Scenario) -> None:
        questions = draft.get_questions()
        self.draft, self.scenario = draft, replace(scenario, responses=_PEOPLE)
        self.gates, self.layout = find_gates(questions), keep_routing(questions)

    @cached_property
    def _codes(self) -> NDArray[np.uint8]:
        return simulate_codes(self.draft, self.layout, self.scenario, 0)

    def find_share(self, question: Question, by: Question | None = None, label: str = "") -> float:
        """The share of everyone, or of one group, that is shown the question."""
        if not (gate := self.gates.get(question.key)):
            return 1
        shown = self.layout.find_shown(gate, self._codes)
        if by:
            shown = shown[self._codes[:, self.layout.get_column(by.key)] == by.choices.index(label)]
        return float(shown.mean()) if len(shown) else 0

    def expect_people(self, question: Question, responses: int) -> int:
        """How many are asked. Two digits are all that a forecast can claim."""
        share = self.find_share(question)
        return responses if share == 1 else round(float(f"{share * responses:.2g}"))
