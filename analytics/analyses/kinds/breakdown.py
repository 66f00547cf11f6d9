"""The share in each group of one or two background questions."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from django import forms
from msgspec import convert

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.forms import SpecForm, list_choices
from analytics.analyses.kinds.base import AnalysisSpec, Words
from analytics.holdouts.findings import Finding
from analytics.presentation.charts import Bar
from analytics.presentation.summaries.outcome_words import OutcomeWords
from analytics.presentation.summaries.parts import Column, Guess, Summary, SummaryTable
from analytics.presentation.summaries.shares import summarize_breakdown
from analytics.presentation.wording import ESTIMATED_SHARE, POINTS
from analytics.stats.comparisons.groups import compare_samples
from analytics.stats.messages import name_group
from analytics.stats.rates import clip
from analytics.stats.results import Breakdown, ListGroup
from analytics.stats.sample import ReportSample
from surveys.common.quoting import quote_all
from surveys.definition.analyses.spec import BREAKDOWN
from surveys.definition.questions import Question
from surveys.models import Survey

_POOLING = (
    "A small group's own figure is mostly noise, so each best guess leans towards the "
    "other groups. That understates a group that really stands apart. The intervals, differences "
    "and tests use each group's own answers alone: go by those."
)
# With an interval wider than this, the whole table of groups does without decimals.
_NARROW = 0.1


@dataclass(frozen=True)
class ListBreakdown(Breakdown):
    groups: tuple[ListGroup, ...]


class BreakdownForm(SpecForm):
    def add_own_fields(self) -> None:
        choices, policy = list_choices(self.background), self.survey.policy
        self.fields["by"] = forms.ChoiceField(label="Split by", choices=choices)
        if len(choices) > 1 and not policy.keeps_rows:
            self.fields["by"].help_text = "One at a time: this survey keeps group totals only."
        elif len(choices) > 1:
            has_direct = any(map(policy.covers, self.outcomes))
            self.fields["also_by"] = forms.ChoiceField(
                label="And by",
                help_text="For private questions only." if has_direct else "",
                choices=[("", "Nothing else"), *choices],
                required=False,
            )
        groups = [(q.text, [(f"{q.key}={c}", c) for c in q.choices]) for q in self.background]
        self.fields["reference"] = forms.ChoiceField(
            label="Compare the other groups with",
            choices=[("", "The first group"), *groups],
            required=False,
        )

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        key, _, choice = data.get("reference", "").partition("=")
        used = [question for question in self.outcomes if question.key == data.get("question")]
        two_way = data.get("also_by") not in (None, "", data.get("by"))
        if two_way and any(map(self.survey.policy.covers, used)):
            self.add_error("also_by", "A direct question can be split by only one question.")
        if key and key not in (data.get("by"), data.get("also_by")):
            self.add_error("reference", f"“{choice}” is not among the groups of this split.")
        return data

    def read_own_fields(self, data: dict[str, Any]) -> dict[str, Any]:
        return {
            "by": list(dict.fromkeys(filter(None, (data["by"], data.get("also_by"))))),
            "reference": dict([data["reference"].split("=", 1)] if data["reference"] else []),
        }


class BreakdownSpec(AnalysisSpec):
    kind, label = BREAKDOWN, "Breakdown"
    purpose = "Do some groups say yes more than others?"
    needs, allows = ("question", "by"), ("reference", "yes")
    most_by, by_group = 2, True
    form = BreakdownForm

    def describe(self, questions: Sequence[Question]) -> str:
        return f"{self.name_subject(questions)} by {self.name_by(questions)}"

    def compute(self, work: Computation) -> Stored:
        from analytics.analyses.samples import read_groups
        from analytics.stats.comparisons.pooling import pool_counts
        from analytics.stats.shares.counts import Counted

        table = read_groups(work)
        result = self._compare(work, table.groups)
        # People who are in no group are pooled as one more group, as in the results by group.
        pool = [
            each.count
            for each in (*table.groups.values(), table.other)
            if isinstance(each, Counted)
        ]
        private = work.outcome.question.private
        pooled = pool_counts(pool, work.outcome.design) if private else [None] * len(pool)
        for group, guess in zip(result["groups"], pooled, strict=False):
            group["pooled_estimate"] = guess
        return result | {"not_shown": table.not_shown}

    def _compare(
        self, work: Computation, samples: Mapping[tuple[str, ...], ReportSample]
    ) -> Stored:
        """Compare the groups, name them, and enter the tests."""
        # The groups are numbered, because two groups' joined labels could be alike.
        groups = {str(n): dict(zip(self.by, key, strict=True)) for n, key in enumerate(samples)}
        wanted = self.reference.items()
        reference = next((n for n, choices in groups.items() if wanted <= choices.items()), None)
        numbered = dict(zip(groups, samples.values(), strict=True))
        result = asdict(compare_samples(numbered, reference=reference))
        for part in (*result["groups"], *result["differences"]):
            choices = groups[part["label"]]
            part.update(label=name_group(choices.values()), choices=choices)
        work.enter_test(result, "groups", *groups.values())
        for difference in result["differences"]:
            base = groups[difference["reference"]]
            difference.update(reference=name_group(base.values()), reference_choices=base)
            work.enter_test(difference, "groups", base, difference["choices"])
        return result | {"n": sum(group["n"] for group in result["groups"])}

    def list_findings(self, result: Stored) -> list[Finding]:
        """List the differences and groups. A list has none, as checks need yeses and noes."""
        shown = [group for group in result["groups"] if group["n"]]
        if any(group["yes"] is None for group in shown):
            return []
        return [
            Finding(self.question, part["choices"], part.get("reference_choices", {}), yes=self.yes)
            for part in (*result["differences"], *shown)
        ]

    def summarize(self, survey: Survey, result: Stored, words: Words) -> Summary:
        said, shown = words[self.question], [group for group in result["groups"] if group["n"]]
        if said.of_list:
            summary = summarize_breakdown(convert(result, ListBreakdown), said)
        elif said.coins and shown:
            summary = _summarize_pooled(result, shown, said)
        else:
            summary = summarize_breakdown(convert(result, Breakdown), said)
        details = list(summary.details)
        for key in self.by:
            present = {group["choices"][key] for group in shown}
            if absent := [each for each in survey.get_question(key).choices if each not in present]:
                details.append(f"No answers can be shown for {quote_all(absent)}.")
        return replace(summary, details=details)


def _summarize_pooled(result: Stored, shown: Sequence[Stored], words: OutcomeWords) -> Summary:
    """Show each group's pooled estimate as its one figure.

    The groups' own estimates and their differences would seem to contradict it, so they are folded
    away together. Downloads keep every column in its place, and gain the best guess as their last.
    """
    bars = [Bar(_guess(group), group["interval"], group["label"]) for group in shown]
    summary = summarize_breakdown(convert(result, Breakdown), words, bars)
    shares, differences, test = summary.tables
    label, answers, arrived, own, interval = shares.columns
    own, gap = replace(own, name="Own estimate"), Column("Difference, points", POINTS)
    narrow = all(bar.interval[1] - bar.interval[0] <= _NARROW for bar in bars)
    unit = replace(ESTIMATED_SHARE, decimals=int(narrow))
    columns = [
        label,
        answers,
        arrived,
        own,
        replace(interval, show=unit),
        Column("Best guess", unit),
    ]
    rows = [[*row, Guess(b.estimate, b.interval)] for row, b in zip(shares.rows, bars, strict=True)]
    gaps = {str(d["choices"]): Guess(d["estimate"], d["interval"]) for d in result["differences"]}
    unpooled = [
        [g["label"], g["yes"], Guess(g["estimate"], g["interval"]), gaps.get(str(g["choices"]))]
        for g in shown
    ]
    alone = "Each group from its own answers alone"
    tables = [
        SummaryTable(shares.title, columns, rows).keep_off_page(arrived.name, own.name),
        replace(differences, title="Differences, in points").keep_off_page(gap.name),
        test,
        SummaryTable(alone, [label, arrived, own, gap], unpooled, technical=True),
    ]
    return replace(summary, details=[*summary.details, _POOLING], tables=tables, pooled=True)


def _guess(group: Stored) -> float:
    pooled = group.get("pooled_estimate")
    return float(group["estimate"] if pooled is None else clip(pooled, *group["interval"]))
