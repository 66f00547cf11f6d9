"""What a survey's mechanisms add up to: its usual design, its margins and the limits of its ε."""

import math
from dataclasses import dataclass

from analytics.disclosure.noise import find_sigma
from analytics.stats.planning import Asking, find_margin, find_widest_margin
from surveys.definition.mechanisms import DIRECT, Design, Throw
from surveys.models import Survey


@dataclass(frozen=True)
class CoinDesign:
    """What the coins do to one answer among so many `choices`. A yes/no question has two."""

    choices: int
    design: Design

    @property
    def arrives(self) -> float:
        """The chance that what is sent is the true answer, by luck included."""
        return self.design.truthful + self.design.forced_yes


class SurveyDesign:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.questions = survey.get_questions()

    @property
    def coins(self) -> Throw | None:
        """The coins, if a question uses them or the draft is empty. New questions use coins."""
        others = self.questions.direct or self.questions.with_methods
        return self.survey.get_design() if self.questions.with_coins or not others else None

    @property
    def coin_designs(self) -> list[CoinDesign]:
        """A design for each number of choices that coins protect, with the most cover first."""
        designs = {len(q.answer_type.values): q.design for q in self.questions.with_coins}
        return [CoinDesign(choices, designs[choices]) for choices in sorted(designs)]

    @property
    def usual(self) -> Asking:
        """The coins if it uses them, or else its first method or list, or else a direct question.

        The coins' widest margin, at a share of 50%, is also the widest for any number of choices.
        """
        return self.coins or next((q.mechanism for q in self.questions.with_methods), DIRECT)

    @property
    def hides_answers(self) -> bool:
        return self.usual != DIRECT

    @property
    def has_private_choices(self) -> bool:
        return any(question.choices for question in self.questions.private)

    @property
    def has_epsilon(self) -> bool:
        return bool(self.coins or self.questions.private)

    @property
    def epsilon_covers_all(self) -> bool:
        """Whether every question with results is private, and so counts towards the total ε."""
        return all(question.epsilon for question in self.questions.outcomes)

    def list_limits_of_epsilon(self) -> list[str]:
        """List the caveats that must stand beside the survey's ε. A throw's ε needs none."""
        limits = []
        if self.questions.rests_on_secrets:
            limits.append(
                "The ε of a crosswise or an unrelated question holds only against someone who "
                "cannot know or guess the person's unrelated answers, and only if no two questions "
                "rest on the same fact."
            )
        if self.questions.lists:
            limits.append("A list has no ε, so no sum counts what it reveals.")
        if self.survey.used_covers:
            limits.append(
                "Another wave had unrelated questions or lists. The sum over the waves assumes "
                "that those unrelated answers are unknown, and leaves out any list."
            )
        return limits

    @property
    def direct_sigma(self) -> float:
        """The σ of one draw of noise on a direct question that is counted by group too, or 0."""
        tables = 1 + len(self.questions.background)
        return find_sigma(tables) if self.survey.policy.adds_noise else 0

    @property
    def summed_sigma(self) -> float:
        """The σ of the noise in everyone's totals. With a holdout, those add up two draws."""
        return self.direct_sigma * math.sqrt(2 if self.survey.holdout else 1)

    def find_margin(self, n: int, mechanism: Asking | None = None) -> float:
        """Find the widest overall margin of a yes/no question, by default with the usual design."""
        mechanism = mechanism or self.usual
        if mechanism == DIRECT:
            return find_margin(0.5, n, DIRECT, noise=self.summed_sigma / math.sqrt(2))
        return find_widest_margin(n, mechanism)
