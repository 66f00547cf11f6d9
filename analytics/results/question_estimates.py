"""From a question's counts, overall or in one group, to the figures that are stored for it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from analytics.disclosure.totals import Cell
from analytics.results.overall import IfRandom, QuestionFigures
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
from surveys.definition.answer_types import ItemCount, OneChoice, Scale, TickAll, WholeNumber, YesNo
from surveys.definition.mechanisms import DIRECT
from surveys.definition.outcomes import Outcome
from surveys.definition.questions import Question


def estimate_question(
    question: Question, cell: Cell, people: float = math.inf, *, tested: bool = False
) -> QuestionFigures:
    """Estimate from one cell, for which so many `people` were asked.

    Only everyone's answers are `tested` for their fit, since among many groups some would fail.
    """
    return _ESTIMATORS[question.answer_type.shape](question, cell, people, tested).estimate()


@dataclass
class _Estimator(ABC):
    """Each shape of results has a subclass, which estimates the figures that the shape has."""

    question: Question
    cell: Cell
    people: float
    tested: bool

    def estimate(self) -> QuestionFigures:
        cell = self.cell
        n = round(min(cell.n, self.people) if cell.noise else cell.n) if cell.n >= 1 else 0
        return self.estimate_answers(n) if n else self.make_figures(n=0)

    def make_figures(self, **own: Any) -> QuestionFigures:
        """Join a shape's `own` figures with those that every question has."""
        cell, apart = self.cell, self.cell.not_applicable
        apart = None if apart is None else round(clip(apart, 0, self.people))
        return QuestionFigures(**own, noise=cell.noise, not_applicable=apart, asked=cell.asked)

    @abstractmethod
    def estimate_answers(self, n: int) -> QuestionFigures:
        """`n` is the number of answers, as the nearest whole number that people could give."""

    def estimate_yeses(self) -> QuestionFigures:
        outcome = Outcome.choose(self.question)
        count = self.cell.count_yes(outcome, self.people) or YesCount(0, 0)
        return self.make_figures(**vars(Counted(count, outcome.design).estimate()))

    def estimate_each(self, labels: Sequence[str], among: int) -> list[ChoiceResult]:
        """Estimate each count against the rest. A count that was withheld gives only its label."""
        design = self.question.design
        return [
            ChoiceResult.from_share(label, Counted(count, design).estimate())
            if (count := self.cell.count_one(place, among, self.people))
            else ChoiceResult(label)
            for place, label in enumerate(labels)
        ]

    def estimate_together(self, labels: Sequence[str], whole: Sequence[int]) -> list[ChoiceResult]:
        """Make the counts and the estimates add up. Each interval still stands on its own."""
        apart = self.estimate_each(labels, len(whole))
        shares = fit_distribution(whole, self.question.design)
        return [
            replace(choice, count=count, estimate=share)
            for choice, count, share in zip(apart, whole, shares, strict=True)
        ]


class _YesNoEstimator(_Estimator):
    def estimate_answers(self, n: int) -> QuestionFigures:
        figures = self.estimate_yeses()
        if self.tested and not self.question.design.forces_answers:
            return self._check_method(figures)
        return figures

    def _check_method(self, figures: QuestionFigures) -> QuestionFigures:
        """Check a method that people carry out in their heads. Its overall counts are exact."""
        yes, n, design = int(self.cell.counts[0] or 0), int(self.cell.n), self.question.design
        if_random = [
            IfRandom(people, **{each.name: getattr(share, each.name) for each in fields(Estimate)})
            for people in ASSUMED
            for share in [estimate_share(yes, n, allow_for_random_answers(design, people))]
        ]
        fit, warnings = None, figures.warnings
        if self.cell.second_half:
            second = YesCount(*self.cell.second_half)
            first = YesCount(yes, n).leave_out(second)
            fit = compare_groups({"0": Counted(first, design), "1": Counted(second, design)}).test
        if fit and counts_as_evidence(fit.p_value):
            warnings = [*warnings, "halves_disagree"]
        return replace(figures, if_random=if_random, fit=fit, warnings=warnings)


class _ChoiceEstimator(_Estimator):
    def estimate_answers(self, n: int) -> QuestionFigures:
        return self.add_choices(self.make_figures(n=n))

    def add_choices(self, figures: QuestionFigures) -> QuestionFigures:
        labels, cell = self.question.choices, self.cell
        if None in cell.counts:
            return replace(figures, choices=self.estimate_each(labels, len(labels)), warnings=[])
        counts = [count or 0 for count in cell.counts]
        whole = self.round_counts(counts, figures) if cell.noise else list(map(int, counts))
        warnings = [] if cell.noise else find_choice_misfit(whole, self.question.design)
        return replace(figures, choices=self.estimate_together(labels, whole), warnings=warnings)

    def round_counts(self, counts: Sequence[float], figures: QuestionFigures) -> list[int]:
        return round_counts(counts, figures.n or 0)


class _ScaleEstimator(_ChoiceEstimator):
    def estimate_answers(self, n: int) -> QuestionFigures:
        figures, cell = self.estimate_yeses(), self.cell
        if len(cell.counts) == 1:  # This table has only the favourable answers and the rest.
            return figures
        figures = self.add_choices(figures)
        if None in cell.counts:
            return figures
        points, design = self.question.answer_type.points, self.question.design
        counts = [count or 0 for count in cell.counts]
        if cell.noise:
            mean, interval = estimate_noisy_mean(points, counts, cell.noise, design)
        else:
            mean, interval = estimate_scale_mean(points, list(map(int, counts)), design)
        return replace(figures, mean=mean, mean_interval=interval)

    def round_counts(self, counts: Sequence[float], figures: QuestionFigures) -> list[int]:
        """Round each side on its own, so that the favourable choices add up to `yes`."""
        n, yes, top = figures.n or 0, figures.yes or 0, self.question.top or 0
        split, first = (top, yes) if self.question.reverse else (-top, n - yes)
        return round_counts(counts[:split], first) + round_counts(counts[split:], n - first)


class _TickEstimator(_Estimator):
    def estimate_answers(self, n: int) -> QuestionFigures:
        return self.make_figures(n=n, choices=self.estimate_each(self.question.choices, among=2))


class _NumberEstimator(_Estimator):
    def estimate_answers(self, n: int) -> QuestionFigures:
        counts = [count or 0 for count in self.cell.counts]
        if self.cell.noise:
            return self._estimate_from_ranges(n, counts)
        numbers, ranges = self.question.answer_type.points, self.question.answer_type.ranges
        exact = list(map(int, counts))
        whole = [sum(exact[code] for code in codes) for codes in ranges.values()]
        mean, interval = estimate_number_mean(numbers, exact)
        return self.make_figures(
            n=n,
            mean=mean,
            mean_interval=interval,
            median=find_median(numbers, exact),
            ranges=replace(self, cell=Cell(n, whole)).estimate_together(list(ranges), whole),
        )

    def _estimate_from_ranges(self, n: int, counts: Sequence[float]) -> QuestionFigures:
        """An answer can lie anywhere in its range, and the mean's interval allows for that."""
        numbers, ranges = self.question.answer_type.points, self.question.answer_type.ranges
        spans = [(numbers[codes[0]], len(codes)) for codes in ranges.values()]
        middles = [first + (width - 1) / 2 for first, width in spans]
        mean, (low, high) = estimate_noisy_mean(middles, counts, self.cell.noise, DIRECT)
        slack = max(width - 1 for _, width in spans) / 2
        passed = np.cumsum(counts)
        place = int(np.argmax(passed >= passed[-1] / 2))
        (first, width), into = spans[place], 1 - (passed[place] - passed[-1] / 2) / counts[place]
        return self.make_figures(
            n=n,
            mean=mean,
            mean_interval=[
                clip(end, numbers[0], numbers[-1]) for end in (low - slack, high + slack)
            ],
            median=float(first + min(math.floor(into * width), width - 1)),
            ranges=self.estimate_together(list(ranges), round_counts(counts, n)),
        )


class _ListEstimator(_Estimator):
    def estimate_answers(self, n: int) -> QuestionFigures:
        rows = read_list_counts(self.question, self.cell.counts)
        return self.make_figures(
            **vars(rows.estimate_overall() if self.tested else rows.estimate())
        )


_ESTIMATORS: dict[str, type[_Estimator]] = {
    YesNo.shape: _YesNoEstimator,
    OneChoice.shape: _ChoiceEstimator,
    Scale.shape: _ScaleEstimator,
    TickAll.shape: _TickEstimator,
    WholeNumber.shape: _NumberEstimator,
    ItemCount.shape: _ListEstimator,
}


def read_list_counts(question: Question, counts: Sequence[float | None] | None) -> ListRows:
    """`counts` has the people who gave each of the question's codes, or is None for nobody."""
    people = np.zeros(question.answer_type.counted) if counts is None else np.array(counts, float)
    return spread_counts(*np.split(people, [len(question.items) + 1]))
