"""Find the questions that an experiment's arms share. They are matched by key."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from django.template.defaultfilters import pluralize

from surveys.common.lists import join_words
from surveys.definition.answer_types import YesNo
from surveys.definition.questions import Question
from surveys.models import Arm


@dataclass(frozen=True)
class SharedQuestion:
    """`asked` holds the question as each arm asks it, by the arm's letter."""

    key: str
    asked: dict[str, Question]

    @property
    def reworded(self) -> bool:
        return len({(question.text, question.help) for question in self.asked.values()}) > 1

    @property
    def asks_other_people(self) -> bool:
        """Whether the arms show it under different conditions."""
        first, *others = (question.condition for question in self.asked.values())
        return not all(map(first.asks_the_same_people, others))


def match_questions(
    arms: Sequence[Arm], name_numbers: bool = True
) -> tuple[list[SharedQuestion], list[str]]:
    """Return the questions that several arms ask alike, and a sentence on each of the others."""
    versions: dict[str, dict[Hashable, dict[str, Question]]] = defaultdict(dict)
    for arm in arms:
        for question in arm.survey.get_questions().outcomes:
            versions[question.key].setdefault(_identify(question), {})[arm.letter] = question
    shared, left_out = [], []
    for key, found in versions.items():
        asked, *others = sorted(found.values(), key=len, reverse=True)
        unlike = sorted(letter for other in others for letter in other)
        if len(asked) == 1 and not others:
            left_out.append(f"Only {name_arms([*asked])} asks {key!r}.")
        elif not all(question.answer_type.has_shares for question in asked.values()):
            if name_numbers or others:
                left_out.append(f"{key!r} is a number, which has no share to compare.")
        else:
            if unlike:
                left_out.append(
                    f"{key!r} has another type or other choices in {name_arms(unlike)} "
                    f"than in {name_arms([*asked])}."
                )
            if len(asked) > 1:
                shared.append(SharedQuestion(key, asked))
    return shared, left_out


def name_arms(letters: Sequence[str]) -> str:
    return f"arm{pluralize(letters)} {join_words(letters)}"


def _identify(question: Question) -> Hashable:
    """Return what two questions must have in common for their shares to be compared.

    Choices are matched by their labels, so an arm may put them in another order. A list estimates
    the same share as a yes/no question does.
    """
    shape = YesNo.name if question.is_list else question.type
    return shape, frozenset(question.choices), frozenset(question.answer_type.favourable)
