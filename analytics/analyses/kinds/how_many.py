"""How many of several private yes/no questions each person would truly say yes to."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import zip_longest
from typing import ClassVar, Self

import numpy as np
from django import forms
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from msgspec import convert
from rest_framework import serializers

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.forms import SpecForm, list_choices
from analytics.analyses.kinds.base import AnalysisSpec, Words
from analytics.presentation.summaries import parts
from analytics.presentation.summaries.always_no import summarize_correction
from analytics.presentation.summaries.parts import Chart, Column, Summary, SummaryTable
from analytics.presentation.wording import describe_share
from analytics.stats.results import Correction, TraitShare
from analytics.stats.traits.patterns import FEWEST_TO_CORRECT, MAX_TRAITS
from surveys.common.lists import join_words
from surveys.definition.analyses.spec import MAX_NAMED, find_questions
from surveys.definition.questions import PRIVATE, Question
from surveys.models import Survey

_INCOMPLETE = (
    "who answered some of these questions and skipped others. People may skip what they would "
    "have to admit, so this can bias the result."
)
# People who always say no explain these warnings, so a corrected result drops them.
_EXPLAINED = ("too_few_yes", "yeses_do_not_fit")
_NUMBERS = ("none", "one", "two", "three", "four", "five", "six")


class HowManyForm(SpecForm):
    def add_questions(self, label: str) -> None:
        self.fields["questions"] = forms.MultipleChoiceField(
            label="Private yes/no questions",
            help_text=f"Choose 2 to {MAX_TRAITS}. Each further one widens the intervals. Only "
            "people who answered all of them count.",
            choices=list_choices(self.private),
            initial=[q.key for q in self.private] if len(self.private) <= MAX_TRAITS else [],
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )

    def clean_questions(self) -> list[str]:
        if not 2 <= len(keys := self.cleaned_data["questions"]) <= MAX_TRAITS:
            raise ValidationError(f"Choose 2 to {MAX_TRAITS} questions, not {len(keys)}.")
        return list(keys)

    def add_own_fields(self) -> None:
        if sum(question.mechanism.has_safe_no for question in self.private) >= FEWEST_TO_CORRECT:
            self.fields["always_no"] = forms.BooleanField(
                label="Also estimate how many people always say no",
                help_text=f"This corrects each question's share. It needs {FEWEST_TO_CORRECT} or "
                "more questions, and many answers.",
                required=False,
            )


@dataclass(frozen=True)
class HowManySpec(AnalysisSpec):
    always_no: bool = False

    kind, label = "how_many", "How many of these"
    purpose = "What share would say yes to none, one or more of several questions?"
    needs, allows = (), ("questions",)
    api_fields: ClassVar = {
        "always_no": serializers.BooleanField(
            required=False,
            help_text="For `how_many` with 3 to 6 questions: also estimate how many people always "
            "say no, and correct each question's share.",
        )
    }
    needs_rows, fewest_outcomes = "count of each person's yeses", 2
    form = HowManyForm

    def check(self) -> None:
        if not 2 <= (number := len(self.questions)) <= MAX_TRAITS:
            raise ValidationError(
                f"The kind 'how_many' takes 2 to {MAX_TRAITS} keys in 'questions', not {number}."
            )
        if self.always_no and number < FEWEST_TO_CORRECT:
            raise ValidationError(
                f"Two questions cannot tell how many people always say no. Choose "
                f"{FEWEST_TO_CORRECT} to {MAX_TRAITS}."
            )

    def resolve(self, questions: Sequence[Question]) -> Self:
        found = find_questions(questions, self.questions, PRIVATE)
        if others := [q.key for q in found if not q.is_private_yes_no]:
            raise ValidationError(f"{others[0]!r} has choices, and must be a yes/no question.")
        if self.always_no and (unfit := [q for q in found if not q.mechanism.has_safe_no]):
            raise ValidationError(
                f"{unfit[0].key!r} uses {unfit[0].mechanism.noun}, in which nobody answers no and "
                "no answer is the safe one. Leave it out to estimate who always says no."
            )
        return replace(self, questions=[question.key for question in found])

    def describe(self, questions: Sequence[Question]) -> str:
        also = ", and who always says no" if self.always_no else ""
        return f"How many of {self.name_questions(questions)}{also}"

    @classmethod
    def list_outcomes(cls, survey: Survey, user: User) -> list[Question]:
        return [q for q in super().list_outcomes(survey, user) if q.is_private_yes_no]

    def compute(self, work: Computation) -> Stored:
        from analytics.stats.traits.always_no import correct_shares
        from analytics.stats.traits.how_many import estimate_from_patterns

        keys, designs = self.questions, [each.design for each in work.outcomes.values()]
        patterns = work.disclosure.count_patterns(keys)
        people = patterns.people if patterns else np.zeros(2 ** len(keys))
        result = asdict(estimate_from_patterns(people, designs))
        if self.always_no:
            _add_correction(result, asdict(correct_shares(people, designs, numbers=True)), keys)
            work.enter_test(result, "always_no", *keys)
        if patterns is None:
            return result | {"n": None, "incomplete": None}
        return result | {"incomplete": patterns.incomplete}

    def summarize(self, survey: Survey, result: Stored, words: Words) -> Summary:
        if not result["n"]:
            few = f"fewer than {survey.min_group} people" if survey.min_group > 1 else "nobody"
            return Summary(f"Not shown: {few} answered all of these questions.")
        texts = [words[key].text for key in self.questions]
        counts = _summarize_counts(result, texts)
        if not self.always_no:
            return counts
        found = summarize_correction(convert(result, Correction), texts)
        lead = "Among everyone else" if result["always_no"] else "Without any correction"
        sentence = f"{lead}, {counts.sentence[0].lower()}{counts.sentence[1:]}"
        return replace(
            counts,
            sentence=found.sentence,
            details=[*found.details, sentence, *counts.details],
            charts=[*found.charts, *counts.charts],
            tables=[*found.tables, *counts.tables],
        )


def _summarize_counts(result: Stored, texts: Sequence[str]) -> Summary:
    """Summarize the shares with each number of true yeses, corrected if a correction was fitted."""
    number, corrected = len(texts), bool(result.get("always_no"))

    def read(share: Stored) -> TraitShare:
        return convert(share["corrected"] if corrected else share, TraitShare)

    one, two = read(result["at_least_one"]), read(result["at_least_two"])
    some = [("At least one", one), ("At least two", two)] if number > 2 else [("At least one", one)]
    each = [(_name_count(k, number), read(share)) for k, share in enumerate(result["shares"])]
    basis = f"This rests on the {result['n']:,} who answered {_name_count(number, number).lower()}."
    if not corrected:
        basis += " It assumes nothing about how their answers go together."
    details = [_state(two, "at least two" if number > 2 else "both"), basis]
    if number > MAX_NAMED:
        details.append(f"The questions are {join_words([f'“{text}”' for text in texts])}.")
    if any(share.estimate == 0 for _, share in each):
        details.append("Chance alone often puts a best estimate at 0%, so go by the intervals.")
    codes = [code for code in result["warnings"] if not (corrected and code in _EXPLAINED)]
    warnings = parts.list_warnings(codes)
    if incomplete := result["incomplete"]:
        warnings.insert(0, f"Left out: {incomplete:,} {_INCOMPLETE}")
    rows = [[label, *parts.list_estimate(share)] for label, share in (*some, *each)]
    charts = [
        Chart("Estimated share with some true yeses", parts.list_bars(some)),
        Chart("Estimated share with each number of true yeses", parts.list_bars(each)),
    ]
    tables = [
        SummaryTable("Shares", [Column("True yeses"), *parts.list_share_columns()], rows),
        SummaryTable(
            "Reports that arrived and point towards a yes",
            [Column("Yeses", str), Column("People", "{:,}".format)],
            list(enumerate(result["reports"])),
            technical=True,
        ),
    ]
    return Summary(_state(one, "at least one of these"), details, warnings, charts, tables)


def _add_correction(result: Stored, found: Stored, keys: Sequence[str]) -> None:
    """Put each corrected figure beside its usual one."""
    for name in ("at_least_one", "at_least_two") if result["n"] else ():
        result[name]["corrected"] = found[name]
    for share, corrected in zip_longest(result["shares"], found["shares"]):
        share["corrected"] = corrected
    result["questions"] = [
        {"key": key} | each for key, each in zip(keys, found["questions"], strict=True)
    ]
    result["warnings"] += found["warnings"]
    result |= {name: found[name] for name in ("always_no", "test")}


def _state(share: TraitShare, which: str) -> str:
    sentence = describe_share(share.interval, f"say yes to {which}")
    if which in sentence:
        return sentence
    return f"There are too few answers to tell how many would truthfully say yes to {which}."


def _name_count(count: int, number: int) -> str:
    if count == number:
        return f"All {_NUMBERS[count]}" if number > 2 else "Both"
    return f"Exactly {_NUMBERS[count]}" if count else "None"
