"""What the analysis of a file finds, and the same as JSON."""

import math
from dataclasses import asdict, dataclass, fields
from typing import Any

from analytics.stats.evidence import CONFIDENCE
from analytics.stats.results import (
    EXTRAS,
    Association,
    Breakdown,
    ChoiceShares,
    Correction,
    Pair,
    Regression,
    Share,
)
from surveys.definition.mechanisms import Mechanism


@dataclass(frozen=True)
class ColumnAnalysis:
    """What was found in one column. Its `choices` give a `share` only if some count as yes."""

    key: str
    share: Share | None
    breakdown: Breakdown | None
    regression: Regression | None
    text: str
    design: Mechanism
    epsilon: float | None
    choices: ChoiceShares | None
    choices_by_group: tuple[ChoiceShares, ...]
    # Whether each group had a design of its own, so that the comparison is the result.
    compares_arms: bool = False


@dataclass(frozen=True)
class FileAnalysis:
    """`notes` say how the file was read. `cautions` are those that could change a figure.

    `design` is None if the answers differ in theirs. The `rows` stand for so many `people`.
    """

    design: Mechanism | None
    rows: int
    people: int
    by: str | None
    questions: tuple[ColumnAnalysis, ...]
    pairs: tuple[Pair, ...]
    notes: tuple[str, ...]
    cautions: tuple[str, ...] = ()
    # The column that each `regression` explains, if that is not the answer itself.
    outcome: str | None = None
    correction: Correction | None = None

    @property
    def epsilon(self) -> float | None:
        """The highest ε of any one answer."""
        return max((q.epsilon for q in self.questions if q.epsilon is not None), default=None)


def describe_analysis(analysis: FileAnalysis) -> dict[str, Any]:
    people = analysis.people
    questions = [_describe_question(question, analysis) for question in analysis.questions]
    described: dict[str, Any] = {
        "design": analysis.design and describe_design(analysis.design, analysis.epsilon),
        "design_assumed": False,
        "confidence": CONFIDENCE,
        "rows": analysis.rows,
        "people": people,
        "questions": questions,
    }
    if analysis.outcome is not None:
        described["outcome"] = analysis.outcome
    if analysis.correction:
        correction = _describe_part(analysis.correction, people)
        for question, own in zip(questions, correction.pop("questions"), strict=True):
            question["corrected"] = own["corrected"]
        share = correction.pop("always_no") or {"estimate": None, "interval": None}
        described["always_no"] = share | correction
    if analysis.pairs:
        described["associations"] = [
            {"a": pair.a, "b": pair.b, **_describe_part(pair.association, people)}
            for pair in analysis.pairs
        ]
    return described


def describe_design(design: Mechanism, epsilon: float | None) -> dict[str, Any]:
    return design.describe() | {"epsilon": None if epsilon == math.inf else epsilon}


def _describe_question(question: ColumnAnalysis, analysis: FileAnalysis) -> dict[str, Any]:
    names, people = {"key": question.key, "text": question.text}, analysis.people
    described: dict[str, Any] = names | dict.fromkeys(field.name for field in fields(Share))
    if question.share:
        described |= _describe_part(question.share, people)
    if question.choices:
        _add_choices(described, question.choices)
        described["left_out"] = people - question.choices.n
    for extra in EXTRAS:
        if described.get(f"{extra}_interval", True) is None:
            del described[extra], described[f"{extra}_interval"]
    if analysis.design is None:
        described["design"] = describe_design(question.design, question.epsilon)
    if question.breakdown:
        breakdown = asdict(question.breakdown)
        groups = [{"label": group["label"]} | names | group for group in breakdown.pop("groups")]
        for group, choices in zip(groups, question.choices_by_group, strict=False):
            _add_choices(group, choices)
            if question.share is None:
                group["yes"] = None
        left_out = people - sum(group.n for group in question.breakdown.groups)
        described["groups"] = groups
        described["comparison"] = {"by": analysis.by, **breakdown, "left_out": left_out}
    if question.regression:
        described["regression"] = _describe_part(question.regression, people)
    return described


def _add_choices(described: dict[str, Any], choices: ChoiceShares) -> None:
    warnings = dict.fromkeys([*(described["warnings"] or ()), *choices.warnings])
    described.update(asdict(choices), warnings=list(warnings))


def _describe_part(
    part: Share | Regression | Association | Correction, people: int
) -> dict[str, Any]:
    return asdict(part) | {"left_out": people - part.n}
