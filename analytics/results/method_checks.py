"""What a worker adds to the overall result of a method that people carry out in their heads."""

from dataclasses import asdict, fields
from typing import Any

from analytics.disclosure.totals import Cell
from analytics.stats.comparisons.groups import compare_groups
from analytics.stats.evidence import counts_as_evidence
from analytics.stats.results import Estimate
from analytics.stats.shares.counts import estimate_share
from analytics.stats.shares.random_answers import ASSUMED, allow_for_random_answers
from surveys.definition.mechanisms import Design


def check_method(design: Design, cell: Cell, warnings: tuple[str, ...]) -> dict[str, Any]:
    """Return more fields of a `QuestionResult`. A private question's overall counts are exact."""
    yes, n = int(cell.counts[0] or 0), int(cell.n)
    figures: dict[str, Any] = {"if_random": [_suppose(yes, n, design, each) for each in ASSUMED]}
    if cell.second_half:
        second_yes, second_n = cell.second_half
        halves = {"0": (yes - second_yes, n - second_n), "1": (second_yes, second_n)}
        if fit := compare_groups(halves, design).test:
            disagree = ["halves_disagree"] * counts_as_evidence(fit.p_value)
            figures |= {"fit": asdict(fit), "warnings": [*warnings, *disagree]}
    return figures


def _suppose(yes: int, n: int, design: Design, people: float) -> dict[str, Any]:
    share = estimate_share(yes, n, allow_for_random_answers(design, people))
    return {"random": people, **{each.name: getattr(share, each.name) for each in fields(Estimate)}}
