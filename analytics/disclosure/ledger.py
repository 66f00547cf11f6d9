"""The ε that a survey's published tables have spent, and what further ones would cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from django.core.exceptions import ValidationError

from analytics.disclosure.public_tables import UNIT, TableSpec, check_publishable
from analytics.models import NoisyTable
from surveys.errors import Refused
from surveys.models import Survey

CAP = 3
DEFAULT_EPSILON = 1.0
MAX_TABLES = 100
MAX_ROWS = 10_000


@dataclass(frozen=True)
class Entry:
    """One table whose noise has been paid for. `ready` turns true once a worker has drawn it."""

    question: str | None
    by: Sequence[str]
    title: str
    epsilon: float
    in_report: bool
    ready: bool


@dataclass(frozen=True)
class Ledger:
    cap: float
    spent: float
    left: float
    tables: list[Entry]


def read_ledger(survey: Survey) -> Ledger:
    questions, entries, spent = survey.get_questions(), [], 0
    stored = NoisyTable.objects.filter(survey=survey)
    for key, cost, in_report, drawn in stored.values_list("key", "cost", "in_report", "drawn"):
        spec = TableSpec.from_key(key)
        title = spec.describe(questions)
        entries.append(Entry(spec.question, spec.by, title, cost / UNIT, in_report, drawn))
        spent += cost
    return Ledger(CAP, spent / UNIT, (CAP * UNIT - spent) / UNIT, entries)


def price_tables(
    survey: Survey, specs: Sequence[TableSpec], epsilon: float
) -> dict[TableSpec, int]:
    """Share `epsilon` equally among the tables that the ledger does not hold yet."""
    specs, questions = list(dict.fromkeys(specs)), survey.get_questions()
    if len(specs) > MAX_TABLES:
        raise ValidationError({"tables": f"A report holds at most {MAX_TABLES} tables."})
    if sum(len(spec.list_groups(questions)) for spec in specs) > MAX_ROWS:
        raise ValidationError({"tables": f"A report holds at most {MAX_ROWS:,} groups in all."})
    check_publishable(survey, specs)
    if not 0 < epsilon <= CAP:
        raise ValidationError({"epsilon": f"ε must be above 0 and at most {CAP}, not {epsilon}."})
    paid = dict(NoisyTable.objects.filter(survey=survey).values_list("key", "cost"))
    new = [spec for spec in specs if spec.key not in paid]
    if not new:
        return {}
    survey.check_unexpired("new published table")
    cost, left = int(Decimal(str(epsilon)) * UNIT), CAP * UNIT - sum(paid.values())
    if cost < len(new):
        raise ValidationError({"epsilon": "ε must be at least 0.000001 for each new table."})
    if cost > left:
        advice = "Choose a smaller ε, or publish" if left else "You can still publish"
        raise Refused(
            "over_cap",
            f"This would pass the survey's cap of ε = {CAP}, of which {Decimal(left) / UNIT} is "
            f"left. {advice} the tables that are already in the ledger.",
        )
    each, odd = divmod(cost, len(new))
    return {spec: each + (place < odd) for place, spec in enumerate(new)}


def pay_for_tables(survey: Survey, specs: Sequence[TableSpec], epsilon: float) -> float:
    """Enter the new tables, and return the ε spent. The caller holds the survey's lock."""
    costs = price_tables(survey, specs, epsilon)
    NoisyTable.objects.bulk_create(
        NoisyTable(survey=survey, key=spec.key, cost=cost) for spec, cost in costs.items()
    )
    return sum(costs.values()) / UNIT
