"""How the true answers to each pair of several questions go together."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Self

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from msgspec import convert

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.forms import SpecForm, list_choices
from analytics.analyses.kinds.base import AnalysisSpec, Words
from analytics.holdouts.findings import Finding
from analytics.presentation.summaries.associations import sort_tested, summarize_associations
from analytics.presentation.summaries.parts import Summary
from analytics.stats.results import Association, Pair
from surveys.definition.analyses.spec import find_questions
from surveys.definition.outcomes import needs_yes
from surveys.definition.questions import DIRECT, PRIVATE, Question
from surveys.models import Survey

MAX_ASSOCIATED = 40


class AssociationsForm(SpecForm):
    def add_questions(self, label: str) -> None:
        self.fields["questions"] = forms.MultipleChoiceField(
            label=f"{label}s",
            help_text=self.explain_absent(),
            choices=list_choices(self.outcomes),
            initial=[q.key for q in self.private if not needs_yes(q)][:MAX_ASSOCIATED],
            widget=forms.CheckboxSelectMultiple,
        )


class AssociationsSpec(AnalysisSpec):
    kind, label = "associations", "Associations"
    purpose = "Which answers go together?"
    needs, allows = (), ("questions", "yes_for")
    needs_rows, fewest_outcomes = "associations", 2
    form = AssociationsForm

    @classmethod
    def list_outcomes(cls, survey: Survey, user: User) -> list[Question]:
        return [q for q in super().list_outcomes(survey, user) if q.kind in (PRIVATE, DIRECT)]

    def resolve(self, questions: Sequence[Question]) -> Self:
        every = [q.key for q in questions if q.private and not needs_yes(q)] + list(self.yes_for)
        chosen = find_questions(questions, self.questions or every, PRIVATE, DIRECT)
        if not 2 <= len(chosen) <= MAX_ASSOCIATED:
            raise ValidationError(
                f"Associations take 2 to {MAX_ASSOCIATED} questions, not {len(chosen)}."
            )
        outcomes = {question.key: self.find_outcome(questions, question.key) for question in chosen}
        if stray := [key for key in self.yes_for if key not in outcomes]:
            raise ValidationError(f"'yes_for' names {stray[0]!r}, which is not in 'questions'.")
        yes_for = {key: list(outcome.yes) for key, outcome in outcomes.items() if outcome.yes}
        return replace(self, questions=list(outcomes), yes_for=yes_for)

    def describe(self, questions: Sequence[Question]) -> str:
        return f"Associations between {self.name_questions(questions)}"

    def compute(self, work: Computation) -> Stored:
        from analytics.stats.traits.associations import estimate_association

        pairs, outcomes = [], work.outcomes
        for (a, b), table in work.disclosure.count_pairs(list(outcomes.values())).items():
            if table is None:  # Too few people answered both, so even their number is withheld.
                pair = asdict(Association(n=0, warnings=("too_little_data",))) | {"n": None}
            else:
                found = estimate_association(table, outcomes[a].design, design_b=outcomes[b].design)
                pair = asdict(found)
            work.enter_test(pair, "association", work.identify(a), work.identify(b))
            pairs.append(pair | {"a": a, "b": b})
        return {"pairs": pairs}

    def list_findings(self, result: Stored) -> list[Finding]:
        yes = self.yes_for
        return [
            Finding(p.a, other_question=p.b, yes=yes.get(p.a, ()), other_yes=yes.get(p.b, ()))
            for p in sort_tested(_read_pairs(result))
            if p.association.correlation is not None
        ]

    def summarize(self, survey: Survey, result: Stored, words: Words) -> Summary:
        return summarize_associations(_read_pairs(result), words)


def _read_pairs(result: Stored) -> list[Pair]:
    return [
        Pair(pair["a"], pair["b"], convert(pair | {"n": pair["n"] or 0}, Association))
        for pair in result["pairs"]
    ]
