"""A share weighted to a population whose groups have known sizes."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.forms import SpecForm
from analytics.analyses.kinds.base import AnalysisKind, Words
from analytics.presentation.summaries import parts
from analytics.presentation.summaries.parts import (
    Column,
    Guess,
    Json,
    Summary,
    SummaryTable,
)
from analytics.presentation.wording import (
    PLAIN_PERCENT,
    format_number,
    format_percent,
)
from analytics.stats.yes_count import YesCount
from surveys.common.spreadsheets import quote_all
from surveys.definition.analyses.populations import check_population
from surveys.definition.analyses.spec import Spec, check_choices, find_questions
from surveys.definition.questions import BACKGROUND, Question
from surveys.models import Survey


class WeightsForm(SpecForm):
    def add_own_fields(self) -> None:
        key = self.sent.get("instead", self.sent.get("weighted"))
        self.weighted = next((q for q in self.background if q.key == key), self.background[0])
        for number, choice in enumerate(self.weighted.choices):
            self.fields[f"share_{number}"] = forms.FloatField(
                label=f"{choice}, % of the population", min_value=0, max_value=100
            )

    def read_own_fields(self, data: dict[str, Any]) -> dict[str, Any]:
        choices = enumerate(self.weighted.choices)
        shares = {choice: round(data[f"share_{number}"] / 100, 12) for number, choice in choices}
        return {"by": [self.weighted.key], "population": shares}


class WeightsKind(AnalysisKind):
    name, label = "weights", "Weights"
    purpose = "Correct for groups that answered more than others."
    fields = ("question", "yes", "by", "population")
    most_by, by_group = 1, True
    form = WeightsForm

    def check(self, spec: Spec) -> None:
        try:
            check_population(spec.population)
        except ValueError as error:
            raise ValidationError(str(error)) from None

    def resolve(self, spec: Spec, questions: Sequence[Question]) -> Spec:
        spec = super().resolve(spec, questions)
        (by,) = find_questions(questions, spec.by, BACKGROUND)
        check_choices(questions, ((by.key, choice) for choice in spec.population))
        if missing := [choice for choice in by.choices if choice not in spec.population]:
            raise ValidationError(f"Give the population share of {missing[0]!r}, even if 0.")
        return spec

    def describe(self, spec: Spec, questions: Sequence[Question]) -> str:
        shares = ", ".join(f"{name} {p * 100:g}%" for name, p in sorted(spec.population.items()))
        return f"{spec.name_subject(questions)} weighted by {spec.name_by(questions)} ({shares})"

    def compute(self, work: Computation) -> Stored:
        from analytics.stats.comparisons.weights import estimate_weighted_share
        from analytics.stats.shares.counts import estimate_count

        table, choices = work.count_groups(), work.survey.get_question(work.spec.by[0]).choices
        counts = {choice: count for (choice,), count in table.groups.items()}
        population = {choice: work.spec.population[choice] for choice in choices}
        not_shown = table.not_shown
        merged = {choice: share for choice, share in population.items() if choice in table.merged}
        if table.other and any(merged.values()):
            # The merged choices form one stratum, together with the people who skipped.
            label = f"{', '.join(merged)} or not stated"
            while label in counts:  # One of the owner's own choices may have this name.
                label += " (merged)"
            population = {c: share for c, share in population.items() if c not in merged}
            population[label], counts[label], not_shown = sum(merged.values()), table.other, 0
        unweighted = estimate_count(YesCount.add_up(counts.values()), work.design)
        result = asdict(estimate_weighted_share(counts, population, work.design))
        return result | {"not_shown": not_shown, "unweighted": asdict(unweighted)}

    def summarize(self, survey: Survey, spec: Spec, result: Json, words: Words) -> Summary:
        said = words[spec.question]
        shares = [
            {**result, "label": "Weighted"},
            {**result["unweighted"], "label": "Not weighted"},
        ]
        if result["interval"]:
            share = said.state_share(result["estimate"], result["interval"])
            sentence = f"In your population: {share[0].lower()}{share[1:]}"
            details = [
                f"Weighting makes these {result['n']:,} answers worth about "
                f"{result['effective_n']:,.0f}, the effective sample size. It corrects for how "
                "many answered in each group, not for who did."
            ]
            choices = survey.get_question(spec.by[0]).choices
            details += [
                f"“{stratum['label']}” is weighted as one group, since this survey keeps no "
                "separate counts for it. Those who skipped count as its members, which can bias "
                "the result."
                for stratum in result["strata"]
                if stratum["label"] not in choices
            ]
        else:
            sentence = "No weighted share can be given."
            empty = [s["label"] for s in result["strata"] if s["population_share"] and not s["n"]]
            details = [f"No answers can be shown for {quote_all(empty)}."] if empty else []
        return Summary(
            sentence,
            details,
            warnings=parts.list_warnings(result["warnings"], coins=said.coins),
            charts=[
                parts.chart_groups(f"{said.share.capitalize()}, with and without weights", shares)
            ],
            tables=[
                SummaryTable(
                    "Shares",
                    [
                        Column("Estimate"),
                        *parts.list_share_columns(said.coins),
                        Column("Standard error", PLAIN_PERCENT),
                        Column("Effective answers", "{:,.0f}".format),
                    ],
                    [
                        [
                            s["label"],
                            *parts.list_estimate(s),
                            Guess(s["standard_error"], s["interval"]),
                            size or None,
                        ]
                        for s, size in zip(
                            shares, (result["effective_n"], result["n"]), strict=True
                        )
                    ],
                ),
                SummaryTable(
                    "Weights",
                    [
                        Column("Group"),
                        parts.ANSWERS,
                        Column("Share of the population", format_percent),
                        Column("Weight", format_number),
                    ],
                    [
                        [s["label"], s["n"] or None, s["population_share"], s["weight"]]
                        for s in result["strata"]
                    ],
                ),
            ],
        )
