"""The public report's form. It shows each table's margin, and refuses one that is all noise."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django import forms

from analytics.analyses.requests import list_analyses
from analytics.disclosure.entry import is_holding_out
from analytics.disclosure.ledger import CAP, DEFAULT_EPSILON
from analytics.disclosure.public_tables import TableSpec, can_break_down, list_breakdowns
from analytics.reports.public.margins import TableForecast, TableMargin
from analytics.reports.public.publishing import PublicationStatus
from surveys.models import Survey

_DRAWN = "Its noise was drawn when it was first published, and cannot be made smaller."


@dataclass(frozen=True)
class TableOption:
    """A table that can be ticked. It would spend `epsilon`, which is 0 if it is in the ledger."""

    key: str
    title: str
    chosen: bool
    planned: bool
    public: bool
    epsilon: float
    forecast: TableMargin
    advice: str


class PublishForm(forms.Form):
    """Each new table gets the same ε, so its margin does not depend on what else is ticked."""

    tables = forms.TypedMultipleChoiceField(coerce=TableSpec.from_key, required=False)
    table_epsilon = forms.DecimalField(
        label="Privacy to spend on each new table (ε)",
        help_text=f"More gives smaller margins and less privacy. A survey has {CAP} in all.",
        min_value=Decimal("0.000001"),
        max_value=CAP,
        decimal_places=6,
        error_messages={
            **dict.fromkeys(["required", "invalid"], "ε must be a number, such as 1."),
            **dict.fromkeys(["min_value", "max_value"], f"ε must be above 0 and at most {CAP}."),
            "max_decimal_places": "ε can have at most 6 decimals.",
        },
        widget=forms.TextInput({"inputmode": "decimal", "size": 8}),
    )

    def __init__(
        self, survey: Survey, status: PublicationStatus, data: Mapping[str, Any] | None
    ) -> None:
        entries = {TableSpec(tuple(t.by), t.question): t for t in status.ledger.tables}
        self.paid = {spec: entry.epsilon for spec, entry in entries.items()}
        self.public = [spec for spec, entry in entries.items() if status.url and entry.in_report]
        self.status, self.left = status, status.ledger.left
        self.usual_epsilon = min(DEFAULT_EPSILON, self.left or DEFAULT_EPSILON)
        chosen, epsilon = [spec.key for spec in self.public], f"{self.usual_epsilon:.7g}"
        super().__init__(data, initial={"tables": chosen, "table_epsilon": epsilon})
        self.reviewing = data is not None and not {"back", "margins"}.intersection(data)
        questions = survey.get_questions()
        self.planned = list_breakdowns(survey.plan, questions)
        likely, others = self._list_tables(survey)
        self.likely = set(likely)
        self.titles = {spec: spec.describe(questions) for spec in likely + others}
        self.forecast = TableForecast(survey)
        field = self.fields["tables"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [(spec.key, title) for spec, title in self.titles.items()]

    def _list_tables(self, survey: Survey) -> tuple[list[TableSpec], list[TableSpec]]:
        """List the tables that the owner is likely to want, and then the others."""
        if not (survey.policy.keeps_rows and survey.final):
            return [], []
        if survey.expired:
            return list(self.paid), []
        questions = survey.get_questions()
        background = questions.grouping
        likely = [*(TableSpec((question.key,)) for question in background), *self.paid]
        if is_holding_out(survey):
            return likely, []
        explored = list(list_analyses(survey).values_list("spec", flat=True))
        likely += [*self.planned, *list_breakdowns(explored, questions)]
        private = filter(can_break_down, questions)
        return likely, [TableSpec((by.key,), one.key) for one in private for by in background]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors or not self.reviewing:
            return data
        data["tables"] = list(dict.fromkeys(data["tables"]))
        for option in map(self.describe, data["tables"]):
            if option.forecast.drowned and not option.public:
                reason = f"{option.forecast.drowned} {option.advice}"
                self.add_error(None, f"{option.title} cannot be published. {reason}")
        new = sum(spec not in self.paid for spec in data["tables"])
        data["spending"] = float(new * data["table_epsilon"])
        if data["spending"] > self.left:
            self.add_error(None, self._explain_cap(new, data["spending"]))
        return data

    def _explain_cap(self, new: int, spending: float) -> str:
        advice = "You can still publish the tables that are already in the ledger."
        if each := int(round(100 * self.left / new, 6)) / 100:
            fewer = "Tick fewer tables, or accept" if new > 1 else "Accept"
            advice = f"{fewer} wider margins by spending at most {each:g} on each."
        return (
            f"This would spend more privacy than the survey has left: ε = {spending:.7g}, of "
            f"{self.left:.7g}. {advice}"
        )

    def describe(self, spec: TableSpec) -> TableOption:
        typed = getattr(self, "cleaned_data", {}).get("table_epsilon", self.usual_epsilon)
        forecast = self.forecast.find_margin(spec, self.paid.get(spec, float(typed)))
        advice = ""
        if forecast.drowned:
            advice = _DRAWN if spec in self.paid else self.forecast.advise(spec, self.left)
        return TableOption(
            key=spec.key,
            title=self.titles[spec],
            chosen=spec.key in (self["tables"].value() or ()),
            planned=spec in self.planned,
            public=spec in self.public,
            epsilon=0 if spec in self.paid else float(typed),
            forecast=forecast,
            advice=advice,
        )

    def list_options(self) -> dict[str, Any]:
        options = list(map(self.describe, self.titles))
        likely, others = options[: len(self.likely)], options[len(self.likely) :]
        return {"likely": likely, "others": others, "open": any(o.chosen for o in others)}
