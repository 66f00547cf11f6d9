"""Which designs a survey's questions have. Each number of choices has its own, and its own ε."""

import math
from dataclasses import dataclass

from analytics.disclosure.noise import find_sigma
from analytics.stats.planning import Asking, find_margin, find_widest_margin
from surveys.definition.mechanisms import DIRECT, Design
from surveys.models import Survey


@dataclass(frozen=True)
class SharedDesign:
    """`design` is that of one answer against the rest. A yes/no question has two `choices`."""

    choices: int
    design: Design

    @property
    def arrives(self) -> float:
        """The chance that what is sent is the true answer, by luck included."""
        return self.design.truthful + self.design.forced_yes


def list_private_designs(survey: Survey) -> list[SharedDesign]:
    """The designs of the questions with coins, from the most cover to the least."""
    designs = {len(q.answer_type.values): q.design for q in survey.get_questions().with_coins}
    return [SharedDesign(choices, designs[choices]) for choices in sorted(designs)]


def has_private_choices(survey: Survey) -> bool:
    return any(question.choices for question in survey.get_questions().private)


def uses_coins(survey: Survey) -> bool:
    """An empty draft counts as using coins, since a new question is private."""
    others = len(survey.get_questions().direct) or survey.get_questions().with_methods
    return bool(survey.get_questions().with_coins) or not others


def find_usual_design(survey: Survey) -> Design:
    """The survey's coins if it uses them, or else its first method, or else a direct question.

    The coins' widest margin, at a share of 50%, is also the widest for any number of choices.
    """
    if uses_coins(survey):
        return survey.get_design()
    return next((question.design for question in survey.get_questions().private), DIRECT)


def plan_usual_design(survey: Survey) -> Asking:
    """As `find_usual_design`, but a list counts as a method, since it has a margin too."""
    own = () if uses_coins(survey) else survey.get_questions().with_methods
    return own[0].mechanism if own else find_usual_design(survey)


def hides_answers(survey: Survey) -> bool:
    return plan_usual_design(survey) != DIRECT


def find_usual_margin(survey: Survey, n: int) -> float:
    """The widest overall margin of the survey's usual design."""
    if hides_answers(survey):
        return find_widest_margin(n, plan_usual_design(survey))
    return find_direct_margin(survey, n)


def has_epsilon(survey: Survey) -> bool:
    return uses_coins(survey) or bool(survey.get_questions().private)


def list_limits_of_epsilon(survey: Survey) -> list[str]:
    """The caveats that must stand beside a survey's ε. Only a throw's ε needs none."""
    limits = []
    if survey.get_questions().rests_on_secrets:
        limits.append(
            "The ε of a crosswise or an unrelated question holds only against someone who cannot "
            "know or guess the person's unrelated answers, and only if no two questions rest on "
            "the same fact."
        )
    if survey.get_questions().lists:
        limits.append("A list has no ε, so no sum counts what it reveals.")
    if survey.used_covers:
        limits.append(
            "Another wave had unrelated questions or lists. The sum over the waves assumes that "
            "those unrelated answers are unknown, and leaves out any list."
        )
    return limits


def find_direct_sigma(survey: Survey) -> float:
    """The σ of one draw of noise on a direct question that is counted by group too, or 0."""
    return find_sigma(1 + len(survey.get_questions().background)) * survey.policy.adds_noise


def find_summed_sigma(survey: Survey) -> float:
    """The σ of the noise in everyone's totals, which with a holdout are the sum of two draws."""
    return find_direct_sigma(survey) * math.sqrt(1 + survey.holdout)


def find_direct_margin(survey: Survey, n: int) -> float:
    """The widest overall margin of a direct yes/no question."""
    return find_margin(0.5, n, DIRECT, noise=find_summed_sigma(survey) / math.sqrt(2))
