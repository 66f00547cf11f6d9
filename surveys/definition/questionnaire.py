"""All of a survey's questions, and the selections from them that its pages and results need."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from surveys.definition.ballot_layout import BallotLayout
from surveys.definition.gates import list_conditions
from surveys.definition.mechanisms import Design
from surveys.definition.questions import BACKGROUND, DIRECT, LIST, PRIVATE, Question


class Questionnaire(tuple[Question, ...]):
    """Every selection keeps the survey's order."""

    @classmethod
    def from_json(cls, items: Iterable[Mapping[str, Any]], coins: Design) -> Self:
        """Read stored questions, and tell each conditional one who is asked it."""
        questions = [Question.from_json(item, coins) for item in items]
        places = {question.key: place for place, question in enumerate(questions)}
        for key, condition in list_conditions(questions).items():
            earlier = sorted(places[source] for source in condition.keys & places.keys())
            own, words = places[key], condition.describe([questions[n] for n in earlier])
            questions[own] = replace(questions[own], condition=condition, asked_if=words)
        return cls(questions)

    @cached_property
    def by_key(self) -> Mapping[str, Question]:
        return {question.key: question for question in self}

    @cached_property
    def layout(self) -> BallotLayout:
        return BallotLayout(self)

    def _select(self, wanted: Callable[[Question], object]) -> tuple[Question, ...]:
        return tuple(filter(wanted, self))

    def of_kind(self, kind: str) -> tuple[Question, ...]:
        return self._select(lambda question: question.kind == kind)

    @property
    def private(self) -> tuple[Question, ...]:
        return self.of_kind(PRIVATE)

    @property
    def direct(self) -> tuple[Question, ...]:
        return self.of_kind(DIRECT)

    @property
    def background(self) -> tuple[Question, ...]:
        return self.of_kind(BACKGROUND)

    @property
    def lists(self) -> tuple[Question, ...]:
        return self.of_kind(LIST)

    @property
    def grouping(self) -> tuple[Question, ...]:
        """The background and random questions, by whose answers the results are split."""
        return self._select(lambda question: question.forms_groups)

    @property
    def outcomes(self) -> tuple[Question, ...]:
        """The private questions, lists and direct questions, which have results."""
        return self._select(lambda question: not question.forms_groups)

    @property
    def hidden(self) -> tuple[Question, ...]:
        """The private questions and lists."""
        return self._select(lambda question: question.hides_answer)

    @property
    def with_coins(self) -> tuple[Question, ...]:
        return self._select(lambda question: question.uses_coins)

    @property
    def with_methods(self) -> tuple[Question, ...]:
        """The lists, and the private questions that have a method in place of the coins."""
        return self._select(lambda question: question.has_own_method)

    @property
    def live(self) -> tuple[Question, ...]:
        """The questions whose results can be shown before closing.

        The exact number who answered a conditional question would count those who were asked.
        """
        return self._select(lambda question: question.hides_answer and not question.asked_if)

    @property
    def public(self) -> tuple[Question, ...]:
        return self._select(lambda question: question.is_public)

    @property
    def unthrowable(self) -> tuple[Question, ...]:
        """The questions whose wheel no real dice or coins can copy."""
        return self._select(lambda question: not question.mechanism.works_on_paper)

    @property
    def epsilon(self) -> float:
        return math.fsum(question.epsilon or 0 for question in self)

    @property
    def rests_on_covers(self) -> bool:
        """Whether an answer hides behind harmless questions or items, which ε takes as unknown."""
        return any(question.cover_texts for question in self)

    @property
    def rests_on_secrets(self) -> bool:
        """Whether some ε holds only while nobody knows a person's unrelated answers."""
        return any(question.mechanism.rests_on_a_secret for question in self)

    @property
    def draws_versions(self) -> bool:
        """Whether chance decides what a person is shown, by a half or by a random question."""
        return any(question.has_halves or question.is_random for question in self)
