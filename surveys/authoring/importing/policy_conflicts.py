"""What happens when imported questions need owners to see more than the survey lets them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.core.exceptions import ValidationError

from surveys.definition.conditions import ALWAYS
from surveys.definition.gates import list_conditions
from surveys.definition.policies import EveryRow, Policy, TotalsOnly
from surveys.definition.questions import Question

_MOST_FAULTS = 5


@dataclass(frozen=True)
class Visibility:
    """A new survey's `min_group` and `release`, and whether conditions give way to its policy."""

    settings: dict[str, Any] = field(default_factory=dict)
    drop_conditions: bool = False


USUAL = Visibility()


class PolicyConflict(ValidationError):
    """The survey's policy refuses the questions. The owner can choose one of `policies`."""

    def __init__(
        self, policy: Policy, questions: Sequence[Question], places: Sequence[str]
    ) -> None:
        self.policy = policy
        self.policies = [
            p for p in (TotalsOnly(5), EveryRow(1)) if not any(p.find_causes(questions))
        ]
        self.droppable = all(question.kind in policy.kinds for question in questions)
        causes = [
            f"{places[number - 1]}: {cause}" for number, cause in policy.find_causes(questions)
        ]
        self.causes = causes[:_MOST_FAULTS]
        if more := causes[_MOST_FAULTS:]:
            self.causes.append(f"And {len(more)} more.")
        needed = " or ".join(each.how_to_choose for each in self.policies)
        advice = (
            f"These questions need owners to see {needed}, and the survey has “{policy.label}”."
        )
        if self.droppable:
            advice += " Or keep that, and leave these conditions out (drop_conditions)."
        super().__init__([advice, *self.causes])


def drop_conditions(
    policy: Policy, questions: Sequence[Question], places: Sequence[str]
) -> tuple[list[Question], list[str]]:
    """Return the questions without the conditions that the policy refuses, and a note on each.

    A section's condition goes as a whole, and only if it is refused on its own.
    """
    kept, notes = list(questions), {}
    starts = [place for place, question in enumerate(questions) if question.section]

    def drop(place: int, name: str, whose: str) -> None:
        if condition := getattr(kept[place], name):
            kept[place] = replace(kept[place], **{name: ALWAYS})  # type: ignore[arg-type]
            notes[place, whose] = (
                f"{places[place]}: {whose} condition is left out, because “{policy.label}” does "
                f"not allow it. It was: {condition.describe(questions)}."
            )

    for number, _ in policy.find_causes([replace(each, show_if=ALWAYS) for each in questions]):
        start = max((each for each in starts if each < number), default=0)
        drop(start, "section_if", "Its section's")
    for number, _ in list(policy.find_causes(kept)):
        drop(number - 1, "show_if", "Its")
    before, after = list_conditions(questions), list_conditions(kept)
    for place, question in enumerate(kept):
        if question.required and before.get(question.key) != after.get(question.key):
            kept[place] = replace(question, required=False)
            notes[place, "Required"] = f"{places[place]}: It may not apply, so it can be skipped."
    return kept, [notes[each] for each in sorted(notes)]
