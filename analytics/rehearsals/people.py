"""Simulated respondents. Each answer is independent of the others, so no group truly differs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from analytics.rehearsals.scenario import SKIP_RATES, Scenario, assume_share, choose_outcome
from surveys.ballot_box.patterns import Patterns
from surveys.definition.answer_types import SKIP
from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.conditions import ALWAYS
from surveys.definition.gates import find_gates
from surveys.definition.nesting import Nesting, find_nestings
from surveys.definition.questions import Question
from surveys.models import Survey

# With so many people, the share who meet a condition is right to within about a point.
_PEOPLE = 20_000


def simulate_responses(
    draft: Survey, scenario: Scenario, run: int, layout: BallotLayout | None = None
) -> Patterns:
    """Simulate what would be stored for the draft's questions, or for those of a `layout`."""
    codes = simulate_codes(draft, layout or draft.get_layout(), scenario, run)
    return Patterns.from_rows(codes, np.ones(len(codes), np.int64))


def simulate_codes(
    draft: Survey, layout: BallotLayout, scenario: Scenario, run: int
) -> NDArray[np.uint8]:
    """Simulate a row for each person. A run has the same backgrounds whatever else is asked."""
    people = scenario.responses
    codes = np.empty((people, layout.width), np.uint8)
    nestings = find_nestings(layout.questions)
    for question in layout.questions:
        random = np.random.default_rng([run, crc32(question.key.encode())])
        sent: NDArray[np.generic]
        asked = scenario.list_asked(question, layout.questions) if question.background else None
        if nesting := nestings.get(question.key):
            sent = _draw_within(
                nesting, codes[:, layout.get_column(question.within)], asked, random
            )
        elif question.background:
            sent = _draw_groups(len(question.choices), asked, people, random)
        elif question.is_random:
            weights = np.array(question.draw_weights)
            sent = random.choice(len(weights), people, p=weights / weights.sum())
        else:
            sent = _draw_answers(question, assume_share(question, draft, scenario), people, random)
        start = layout.get_column(question.key)
        own = codes[:, start : start + question.width]
        own[:] = sent.reshape(people, -1)
        if not question.required:
            own[random.random(people) < random.uniform(*SKIP_RATES)] = SKIP
        if gate := layout.gates.get(question.key):
            own[~layout.find_shown(gate, codes)] = SKIP
    return codes


def _draw_groups(
    groups: int, asked: list[int] | None, people: int, random: np.random.Generator
) -> NDArray[np.int64]:
    """Draw the people's groups. Everyone who is asked is as likely to answer, and answers once."""
    if asked is None:
        return random.integers(groups, size=people)
    if sum(asked) < people:  # Teams' headcounts can fall short of their department's.
        return random.choice(groups, people, p=np.divide(asked, sum(asked)))
    answering = random.multivariate_hypergeometric(asked, people)
    return random.permutation(np.repeat(np.arange(groups), answering))


def _draw_within(
    nesting: Nesting, outer: NDArray[np.uint8], asked: list[int] | None, random: np.random.Generator
) -> NDArray[np.int64]:
    """Give each person a team of their own department, if it has any."""
    codes = np.full(len(outer), SKIP)
    for parent in sorted(set(nesting.parents)):
        offered, members = nesting.list_offered(parent), outer == parent
        own = None if asked is None else [asked[code] for code in offered]
        if own is None or any(own):
            drawn = _draw_groups(len(offered), own, int(members.sum()), random)
            codes[members] = np.array(offered)[drawn]
    return codes


def _draw_answers(
    question: Question, share: float, people: int, random: np.random.Generator
) -> NDArray[np.int64] | NDArray[np.bool_]:
    if question.is_list:  # Each harmless statement applies to half of the people.
        half = random.integers(2, size=people)
        count = random.binomial(len(question.items), 0.5, people)
        return np.column_stack([count + half * (random.random(people) < share), half])
    if not question.answer_type.exclusive:
        return random.random((people, len(question.choices)), np.float32) < share
    codes = len(question.answer_type.values)
    if not question.answer_type.has_shares:
        return random.integers(codes, size=people)
    yes = np.isin(np.arange(codes), choose_outcome(question).indices)
    true = np.where(yes, share / yes.sum(), (1 - share) / (~yes).sum())
    design = question.design
    # A yes/no question's first code is no, and a method may force its two answers unequally.
    forced = [design.forced_no, design.forced_yes] if codes == 2 else design.forced_yes
    sent = random.choice(codes, people, p=np.add(forced, design.truthful * true))
    return np.column_stack([sent, random.integers(2, size=people)]) if question.has_halves else sent


def keep_routing(questions: Sequence[Question]) -> BallotLayout:
    """Keep only the questions that form groups, and those that a condition reads."""
    sources = {key for question in questions for key in question.condition.keys}
    return BallotLayout(
        replace(q, show_if=q.condition, section="", section_if=ALWAYS)
        for q in questions
        if q.forms_groups or q.key in sources
    )


class Reach:
    """How many people a draft's conditions let through. Without any, nothing is simulated."""

    def __init__(self, draft: Survey, scenario: Scenario) -> None:
        questions = draft.get_questions()
        self.draft, self.scenario = draft, replace(scenario, responses=_PEOPLE)
        self.gates, self.layout = find_gates(questions), keep_routing(questions)

    @cached_property
    def _codes(self) -> NDArray[np.uint8]:
        return simulate_codes(self.draft, self.layout, self.scenario, 0)

    def find_share(self, question: Question, by: Question | None = None, label: str = "") -> float:
        """Find the share of everyone, or of one group, that is shown the question."""
        if not (gate := self.gates.get(question.key)):
            return 1
        shown = self.layout.find_shown(gate, self._codes)
        if by:
            shown = shown[self._codes[:, self.layout.get_column(by.key)] == by.choices.index(label)]
        return float(shown.mean()) if len(shown) else 0

    def expect_people(self, question: Question, responses: int) -> int:
        """Forecast how many people are asked, to the two digits that a forecast can claim."""
        share = self.find_share(question)
        return responses if share == 1 else round(float(f"{share * responses:.2g}"))
