"""A share weighted to a population whose groups have known sizes."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar, Self

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from msgspec import convert
from rest_framework import serializers

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.forms import SpecForm
from analytics.analyses.kinds.base import AnalysisSpec, Words
from analytics.presentation.summaries import parts
from analytics.presentation.summaries.parts import Chart, Column, Guess, Summary, SummaryTable
from analytics.presentation.wording import PLAIN_PERCENT, format_number, format_percent
from analytics.stats.results import Estimate, WeightedShare
from surveys.common.quoting import quote_all
from surveys.definition.analyses.schema import NamedValuesField
from surveys.definition.analyses.spec import check_choices, find_questions
from surveys.definition.questions import BACKGROUND, Question
from surveys.models import Survey

_PRECISION = Column("Standard error", PLAIN_PERCENT), Column("Effective answers", "{:,.0f}".format)
_STRATA = (
    Column("Group"),
    parts.ANSWERS,
    Column("Share of the population", format_percent),
    Column("Weight", format_number),
)


class WeightsForm(SpecForm):
    """A button named "instead" shows the form again, unchecked, for another grouping question."""

    def __init__(self, data: QueryDict | None, *args: Any) -> None:
        sent = data or QueryDict()
        self.key = sent.get("instead", sent.get("weighted"))
        super().__init__(None if "instead" in sent else data, *args)
        if "instead" in sent:
            self.initial = {
                name: each.widget.value_from_datadict(sent, MultiValueDict(), name)
                for name, each in self.fields.items()
                if not (name.startswith("share_") or each.disabled)
            }

    def add_own_fields(self) -> None:
        self.weighted = next((q for q in self.background if q.key == self.key), self.background[0])
        for number, choice in enumerate(self.weighted.choices):
            self.fields[f"share_{number}"] = forms.FloatField(
                label=f"{choice}, % of the population", min_value=0, max_value=100
            )

    def read_own_fields(self, data: dict[str, Any]) -> dict[str, Any]:
        choices = enumerate(self.weighted.choices)
        shares = {choice: round(data[f"share_{number}"] / 100, 12) for number, choice in choices}
        return {"by": [self.weighted.key], "population": shares}


@dataclass(frozen=True)
class WeightsSpec(AnalysisSpec):
    population: Mapping[str, float] = field(default_factory=dict)

    kind, label = "weights", "Weights"
    purpose = "Correct for groups that answered more than others."
    needs = ("question", "by", "population")
    api_fields: ClassVar = {
        "population": NamedValuesField(
            child=serializers.FloatField(),
            required=False,
            help_text="For weights: from each choice to its share of the population, 0 to 1.",
        )
    }
    most_by, by_group = 1, True
    form = WeightsForm

    def check(self) -> None:
        for label, share in self.population.items():
            if not 0 <= share <= 1:
                raise ValidationError(
                    f"The population share of {label!r} must be between 0 and 1, not {share:g}."
                )
        # Rounded percentages rarely add up to exactly 100.
        if abs((total := sum(self.population.values())) - 1) > 0.02 + 1e-9:
            raise ValidationError(f"The population shares must add up to 100%, not {total:.1%}.")

    def resolve(self, questions: Sequence[Question]) -> Self:
        spec = super().resolve(questions)
        (by,) = find_questions(questions, self.by, BACKGROUND)
        check_choices(questions, ((by.key, choice) for choice in self.population))
        if missing := [choice for choice in by.choices if choice not in self.population]:
            raise ValidationError(f"Give the population share of {missing[0]!r}, even if 0.")
        return spec

    def describe(self, questions: Sequence[Question]) -> str:
        shares = ", ".join(f"{name} {p * 100:g}%" for name, p in sorted(self.population.items()))
        return f"{self.name_subject(questions)} weighted by {self.name_by(questions)} ({shares})"

    def compute(self, work: Computation) -> Stored:
        from analytics.analyses.samples import read_groups
        from analytics.stats.comparisons.weights import weigh

        table, choices = read_groups(work), work.survey.get_question(self.by[0]).choices
        samples = {choice: table.groups.get((choice,), table.empty) for choice in choices}
        population = {choice: self.population[choice] for choice in choices}
        not_shown = table.not_shown
        merged = {choice: share for choice, share in population.items() if choice in table.merged}
        if table.other and any(merged.values()):
            # The merged choices form one stratum, together with the people who skipped.
            label = f"{', '.join(merged)} or not stated"
            while label in samples:  # One of the owner's own choices may have this name.
                label += " (merged)"
            population = {c: share for c, share in population.items() if c not in merged}
            population[label], samples[label], not_shown = sum(merged.values()), table.other, 0
        unweighted = table.empty.add_up(list(samples.values())).estimate()
        result = asdict(weigh(samples, population))
        return result | {"not_shown": not_shown, "unweighted": asdict(unweighted)}

    def summarize(self, survey: Survey, result: Stored, words: Words) -> Summary:
        said, found = words[self.question], convert(result, WeightedShare)
        if found.estimate is not None and found.interval:
            share = said.state_share(found.estimate, found.interval)
            sentence = f"In your population: {share[0].lower()}{share[1:]}"
            details = [
                f"Weighting makes these {found.n:,} answers worth about {found.effective_n:,.0f}, "
                "the effective sample size. It corrects for how many answered in each group, not "
                "for who did."
            ]
            details += [
                f"“{stratum.label}” is weighted as one group, since this survey keeps no separate "
                "counts for it. Those who skipped count as its members, which can bias the result."
                for stratum in found.strata
                if stratum.label not in survey.get_question(self.by[0]).choices
            ]
        else:
            sentence = "No weighted share can be given."
            empty = [each.label for each in found.strata if each.population_share and not each.n]
            details = [f"No answers can be shown for {quote_all(empty)}."] if empty else []
        shares = [("Weighted", found), ("Not weighted", convert(result["unweighted"], Estimate))]
        rows = [
            [label, *parts.list_estimate(s), Guess(s.standard_error, s.interval), size or None]
            for (label, s), size in zip(shares, (found.effective_n, found.n), strict=True)
        ]
        columns = [Column("Estimate"), *parts.list_share_columns(said.coins), *_PRECISION]
        strata = [[s.label, s.n or None, s.population_share, s.weight] for s in found.strata]
        title = f"{said.share.capitalize()}, with and without weights"
        return Summary(
            sentence,
            details,
            parts.list_warnings(found.warnings, coins=said.coins),
            charts=[Chart(title, parts.list_bars(shares))],
            tables=[
                SummaryTable("Shares", columns, rows),
                SummaryTable("Weights", _STRATA, strata),
            ],
        )
