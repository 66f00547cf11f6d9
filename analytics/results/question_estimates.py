"""From a question's counts, overall or in one group, to the figures that are stored for it."""

import math
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from analytics.disclosure.totals import Cell
from analytics.stats.comparisons.groups import compare_groups
from analytics.stats.evidence import counts_as_evidence
from analytics.stats.lists.rows import ListRows, spread_counts
from analytics.stats.rates import clip
from analytics.stats.results import ChoiceResult, Estimate
from analytics.stats.shares.choices import (
    estimate_number_mean,
    estimate_scale_mean,
    find_choice_misfit,
    find_median,
    fit_distribution,
)
from analytics.stats.shares.counts import Counted, estimate_share
from analytics.stats.shares.disobedience import ASSUMED, allow_for_random_answers
from analytics.stats.shares.noisy_totals import estimate_noisy_mean, round_counts
from analytics.stats.yes_count import YesCount
from surveys.definition.answer_types import ItemCount, Scale, TickAll, WholeNumber
from surveys.definition.mechanisms import DIRECT, Design
from surveys.definition.outcomes import Outcome, needs_yes
from surveys.definition.questions import Question

Figures = dict[str, Any]


def estimate_question(
    question: Question, cell: Cell, people: float = math.inf, *, tested: bool = False
) -> Figures:
    """The fields of its `QuestionResult` that depend on answers. `people` were asked.

    Only everyone's answers are `tested` for their fit, since among many groups some would fail.
    """
    n = round(min(cell.n, people) if cell.noise else cell.n) if cell.n >= 1 else 0
    figures: Figures = {"n": n, "noise": cell.noise}
    if cell.not_applicable is not None:
        figures["not_applicable"] = round(clip(cell.not_applicable, 0, people))
    if cell.asked is not None:
        figures["asked"] = cell.asked
    if not n:
        return figures
    if isinstance(question.answer_type, ItemCount):
        estimate = ListRows.estimate_overall if tested else ListRows.estimate
        return figures | asdict(estimate(read_list_counts(question, cell.counts)))
    if isinstance(question.answer_type, WholeNumber):
        return figures | _estimate_number(question.answer_type, cell, n, people)
    if not needs_yes(question):
        outcome = Outcome.choose(question)
        count = cell.count_yes(outcome, people) or YesCount(0, 0)
        figures |= vars(Counted(count, outcome.design).estimate())
        if tested and not outcome.design.forces_answers:
            figures |= check_method(outcome.design, cell, figures["warnings"])
    if len(cell.counts) > 1:
        figures |= _estimate_choices(question, cell, people, figures)
    return figures


def _estimate_choices(question: Question, cell: Cell, people: float, found: Figures) -> Figures:
    answer_type, design, n = question.answer_type, question.design, found["n"]
    given = [count for count in cell.counts if count is not None]
    if isinstance(answer_type, TickAll) or len(given) < len(cell.counts):
        among = 2 if isinstance(answer_type, TickAll) else len(cell.counts)
        choices = [
            _estimate_choice(label, cell.count_one(place, among, people), design)
            for place, label in enumerate(question.choices)
        ]
        return {"choices": choices, "warnings": []}
    whole = [int(count) for count in given]
    if cell.noise and isinstance(answer_type, Scale):  # Its choices must add up to its `yes` too.
        split = answer_type.top if answer_type.reverse else -answer_type.top
        first = found["yes"] if answer_type.reverse else n - found["yes"]
        whole = round_counts(given[:split], first) + round_counts(given[split:], n - first)
    elif cell.noise:
        whole = round_counts(given, n)
    figures: Figures = {
        "choices": _estimate_distribution(question.choices, cell, whole, design, people),
        "warnings": [] if cell.noise else find_choice_misfit(whole, design),
    }
    if isinstance(answer_type, Scale):
        figures["mean"], figures["mean_interval"] = (
            estimate_noisy_mean(answer_type.points, given, cell.noise, design)
            if cell.noise
            else estimate_scale_mean(answer_type.points, whole, design)
        )
    return figures


def _estimate_distribution(
    labels: Sequence[str], cell: Cell, whole: Sequence[int], design: Design, people: float
) -> list[Figures]:
    """The counts and the estimates that are shown add up. Each interval stands on its own."""
    return [
        _estimate_choice(label, cell.count_one(place, len(whole), people), design)
        | {"count": whole[place], "estimate": share}
        for place, (label, share) in enumerate(
            zip(labels, fit_distribution(whole, design), strict=True)
        )
    ]


def _estimate_choice(label: str, count: YesCount | None, design: Design) -> Figures:
    """The fields of a `ChoiceResult`."""
    if count is None:
        return {"label": label}
    return vars(ChoiceResult.from_share(label, Counted(count, design).estimate()))


def _estimate_number(numbers: WholeNumber, cell: Cell, n: int, people: float) -> Figures:
    ranges, counts = numbers.ranges, [count or 0 for count in cell.counts]
    if cell.noise:
        whole, figures = round_counts(counts, n), _estimate_from_ranges(numbers, counts, cell.noise)
    else:
        exact = [int(count) for count in counts]
        whole = [sum(exact[code] for code in codes) for codes in ranges.values()]
        mean, interval = estimate_number_mean(numbers.values, exact)
        median, cell = find_median(numbers.values, exact), Cell(n, whole)
        figures = {"mean": mean, "mean_interval": interval, "median": median}
    return figures | {"ranges": _estimate_distribution(list(ranges), cell, whole, DIRECT, people)}


def _estimate_from_ranges(numbers: WholeNumber, counts: Sequence[float], noise: float) -> Figures:
    """An answer can lie anywhere in its range, and the mean's interval allows for that."""
    spans = [(numbers.min + each[0], len(each)) for each in numbers.ranges.values()]
    middles = [first + (width - 1) / 2 for first, width in spans]
    mean, (low, high) = estimate_noisy_mean(middles, counts, noise, DIRECT)
    slack = max(width - 1 for _, width in spans) / 2
    passed = np.cumsum(counts)
    place = int(np.argmax(passed >= passed[-1] / 2))
    (first, width), into = spans[place], 1 - (passed[place] - passed[-1] / 2) / counts[place]
    return {
        "mean": mean,
        "mean_interval": [
            clip(end, numbers.min, numbers.max) for end in (low - slack, high + slack)
        ],
        "median": float(first + min(math.floor(into * width), width - 1)),
    }


def check_method(design: Design, cell: Cell, warnings: tuple[str, ...]) -> dict[str, Any]:
    """Return more fields of a `QuestionResult`. A private question's overall counts are exact."""
    yes, n = int(cell.counts[0] or 0), int(cell.n)
    figures: dict[str, Any] = {"if_random": [_suppose(yes, n, design, each) for each in ASSUMED]}
    if cell.second_half:
        second_yes, second_n = cell.second_half
        halves = {"0": (yes - second_yes, n - second_n), "1": (second_yes, second_n)}
        if fit := compare_groups(
            {k: Counted(YesCount(*c), design) for k, c in halves.items()}
        ).test:
            disagree = ["halves_disagree"] * counts_as_evidence(fit.p_value)
            alone = {"statistic": fit.statistic, "degrees_of_freedom": 1, "p_value": fit.p_value}
            figures |= {"fit": alone, "warnings": [*warnings, *disagree]}
    return figures


def _suppose(yes: int, n: int, design: Design, people: float) -> dict[str, Any]:
    share = estimate_share(yes, n, allow_for_random_answers(design, people))
    return {"random": people, **{each.name: getattr(share, each.name) for each in fields(Estimate)}}


def read_list_counts(question: Question, counts: Sequence[float | None] | None) -> ListRows:
    """`counts` has the people who gave each of the question's codes, or is None for nobody."""
    people = np.zeros(question.answer_type.counted) if counts is None else np.array(counts, float)
    return spread_counts(*np.split(people, [len(question.items) + 1]))
