"""What a holdout can be asked about: a group's share, a difference or an association."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from django.core.exceptions import ValidationError

from analytics.jobs import make_key
from analytics.stats.messages import name_group
from surveys.definition.analyses.spec import (
    Spec,
    check_choices,
    choose_outcome,
    list_used,
    name_outcome,
)
from surveys.definition.outcomes import Outcome
from surveys.definition.policies import Policy
from surveys.definition.questions import Question
from surveys.errors import Refused
from surveys.models import Survey


@dataclass(frozen=True)
class Finding:
    """`choices` names a group, by one or two background questions' keys and a choice of each.

    `yes` holds the answers to `question` that count as yes, and `other_yes` those to the other.
    """

    question: str
    choices: Mapping[str, str] = field(default_factory=dict)
    reference_choices: Mapping[str, str] = field(default_factory=dict)
    other_question: str = ""
    yes: Sequence[str] = ()
    other_yes: Sequence[str] = ()

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    @property
    def key(self) -> str:
        """A key that A against B shares with B against A, so that the noise is drawn only once."""
        groups = sorted(map(make_key, (self.choices, self.reference_choices)))
        asked = sorted(
            [(self.question, list(self.yes)), (self.other_question, list(self.other_yes))]
        )
        return make_key([[key, yes] if yes else key for key, yes in asked], groups)

    def find_outcomes(self, questions: Sequence[Question]) -> list[Outcome]:
        """Return the finding's one outcome, or the two of an association."""
        first = choose_outcome(questions, self.question, self.yes)
        if not self.other_question:
            return [first]
        return [first, choose_outcome(questions, self.other_question, self.other_yes, "other_yes")]

    def resolve(self, questions: Sequence[Question], policy: Policy) -> "Finding":
        """Check the finding against a survey's definition, and give equal findings one spelling."""
        outcome, *others = self.find_outcomes(questions)
        self._check_groups(questions)
        if others or len(self.choices) > 1:
            for each in (outcome, *others):
                policy.check_in_rows(each.question, "finding of this kind")
        elif self.choices:
            policy.check_by_group(outcome)
        return replace(self, yes=list(outcome.yes), other_yes=list(others[0].yes if others else ()))

    def _check_groups(self, questions: Sequence[Question]) -> None:
        check_choices(questions, [*self.choices.items(), *self.reference_choices.items()])
        if self.other_yes and not self.other_question:
            raise ValidationError("'other_yes' needs an 'other_question'.")
        if self.other_question and (self.choices or self.other_question == self.question):
            raise ValidationError("An association takes two different questions and no group.")
        if len(self.choices) > 2:
            raise ValidationError("A group is named by at most two background questions.")
        if self.reference_choices and (
            self.reference_choices.keys() != self.choices.keys()
            or self.reference_choices == self.choices
        ):
            raise ValidationError("A difference takes two groups of the same background questions.")

    def is_covered_by(self, spec: Spec, questions: Sequence[Question]) -> bool:
        """Say whether an analysis shows this finding's figure.

        Which answers count as yes is ignored, since one set's figure says much about another's.
        """
        by = list_used(questions, spec.by)
        # A private predictor has an equation of its own.
        explained = {spec.question, *(question.key for question in by if question.private)}
        used = {spec.question, *(question.key for question in by)}
        if self.other_question:
            pair = {self.question, self.other_question}
            return bool(pair & explained and pair <= used) or pair <= set(spec.questions)
        return self.question in explained and self.choices.keys() <= used

    def describe(self, questions: Sequence[Question]) -> str:
        subject = name_outcome(questions, self.question, self.yes)
        if self.other_question:
            return f"{subject} with {name_outcome(questions, self.other_question, self.other_yes)}"
        group, reference = (
            name_group(choices[q.key] for q in questions if q.key in choices)
            for choices in (self.choices, self.reference_choices)
        )
        return f"{group}{f' minus {reference}' if reference else ''}: {subject}"


def check_unseen(survey: Survey, finding: Finding) -> None:
    """Refuse a finding whose figure is known for everyone, and so for the holdout too."""
    if not (finding.choices or finding.other_question):
        raise Refused(
            "covered",
            "Overall shares use everyone, the holdout included, so it cannot check them. Name a "
            "group or a second question.",
        )
    for number, (spec, _) in enumerate(survey.resolve_plan(), 1):
        if finding.is_covered_by(spec, survey.get_questions()):
            raise Refused(
                "covered",
                f"Planned analysis {number} covers this and used everyone, the holdout included, "
                "so the holdout has nothing new to say. Go by the planned result.",
            )
