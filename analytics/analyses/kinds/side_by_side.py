"""One trait, asked by several methods in one survey: each share, and its gap to the direct one."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Self

from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from msgspec import convert

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.forms import SpecForm
from analytics.analyses.kinds.base import AnalysisSpec, Words
from analytics.presentation.summaries import parts
from analytics.presentation.summaries.parts import Chart, Column, Summary, SummaryTable
from analytics.presentation.wording import state_evidence
from analytics.stats.results import Difference, Estimate
from surveys.common.lists import join_words
from surveys.definition.analyses.spec import find_questions
from surveys.definition.questions import DIRECT, LIST, PRIVATE, Question
from surveys.models import Survey

MAX_COMPARED = 8
_CAUTION = (
    "A higher share does not prove that people were more truthful. The questions' wording and "
    "order, misread instructions and random answers can move a share too."
)


class SideBySideForm(SpecForm):
    def add_questions(self, label: str) -> None:
        self.fields["questions"] = forms.MultipleChoiceField(
            label="Questions that ask the same thing",
            help_text=f"Choose 2 to {MAX_COMPARED}. Each is compared with the first direct one "
            "among them, or else with the first.",
            choices=[(question.key, _name(question)) for question in self.outcomes],
            widget=forms.CheckboxSelectMultiple,
        )


class SideBySideSpec(AnalysisSpec):
    kind, label = "side_by_side", "Methods side by side"
    purpose = "Do several ways of asking the same thing give the same share?"
    needs, allows = (), ("questions",)
    needs_rows, fewest_outcomes = "comparison of methods", 2
    form = SideBySideForm

    def check(self) -> None:
        if not 2 <= (number := len(self.questions)) <= MAX_COMPARED:
            raise ValidationError(f"Compare 2 to {MAX_COMPARED} questions, not {number}.")

    def resolve(self, questions: Sequence[Question]) -> Self:
        found = find_questions(questions, self.questions, PRIVATE, LIST, DIRECT)
        if others := [question.key for question in found if question.answer_type.takes_yes]:
            raise ValidationError(f"{others[0]!r} must be a yes/no question or a list.")
        return replace(self, questions=[question.key for question in found])

    def describe(self, questions: Sequence[Question]) -> str:
        return f"{self.name_questions(questions)} side by side"

    @classmethod
    def list_outcomes(cls, survey: Survey, user: User) -> list[Question]:
        return [q for q in super().list_outcomes(survey, user) if not q.answer_type.takes_yes]

    @classmethod
    def is_offered(cls, survey: Survey, user: User) -> bool:
        has_methods = bool(survey.get_questions().with_methods)
        return has_methods and super().is_offered(survey, user)

    def compute(self, work: Computation) -> Stored:
        from analytics.stats.comparisons.side_by_side import Measured

        found = {}
        for key, outcome in work.outcomes.items():
            work.disclosure.policy.check_in_rows(outcome.question, self.needs_rows)
            reports, people = work.disclosure.rows.read_reports(outcome)
            if items := len(outcome.question.items):
                found[key] = Measured.from_list(key, reports, people, items)
            else:
                found[key] = Measured.from_reports(key, reports, people, outcome.design)
        base = found[max(found, key=lambda key: work.outcomes[key].question.direct)]
        gaps = (each.subtract(base) for each in found.values() if each is not base)
        differences = [asdict(gap) for gap in gaps if gap]
        for gap in differences:
            work.enter_test(gap, "side_by_side", gap["label"], gap["reference"])
        fields = ("n", "unbiased_estimate", "estimate", "standard_error", "interval", "warnings")
        shares = [
            {"label": key} | {name: getattr(each.share, name) for name in fields}
            for key, each in found.items()
        ]
        return {"shares": shares, "differences": differences}

    def summarize(self, survey: Survey, result: Stored, words: Words) -> Summary:
        questions = {key: survey.get_question(key) for key in self.questions}
        nouns = [question.mechanism.noun for question in questions.values()]
        names = {
            key: f"{noun} ({key})" if nouns.count(noun) > 1 else noun
            for key, noun in zip(questions, nouns, strict=True)
        }
        shares, rows, codes = [], [], []
        for stored in result["shares"]:
            label, share = _name(questions[stored["label"]]), convert(stored, Estimate)
            shares.append((label, share))
            rows.append([label, stored["n"] or None, *parts.list_estimate(share)])
            codes.append((label, stored["warnings"]))
        gaps = [
            replace(gap, label=names[gap.label], reference=names[gap.reference])
            for gap in convert(result["differences"], list[Difference])
        ]
        columns = [Column("Question"), parts.ANSWERS, *parts.list_share_columns()]
        return Summary(
            _state(gaps),
            [_CAUTION],
            parts.list_warnings((), codes),
            charts=[Chart("The share by each method", parts.list_bars(shares))],
            tables=[
                SummaryTable("Shares", columns, rows),
                parts.tabulate_differences("Differences", "Question", gaps),
            ],
            test="test that allows for the same people answering both questions",
        )


def _name(question: Question) -> str:
    return f"{question.mechanism.noun.capitalize()}: {question.text}"


def _state(gaps: Sequence[Difference]) -> str:
    if not gaps:
        return "Too few people answered these questions to compare them."
    clear: dict[str, list[str]] = {}
    for gap in gaps:
        if parts.is_evidence(gap.test):
            clear.setdefault("higher" if gap.estimate > 0 else "lower", []).append(gap.label)
    ways = ", and ".join(f"{way} with {join_words(names)}" for way, names in clear.items())
    claim = f"the share is {ways} than with {gaps[0].reference}"
    return f"{state_evidence(bool(clear), claim if clear else 'the shares differ')}."
