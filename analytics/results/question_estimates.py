"""From a question's counts, overall or in one group, to the figures that are stored for it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from analytics.disclosure.totals import Cell
from analytics.results.overall import IfRandom, QuestionFigures
from analytics.stats.comparisons.groups import compare_samples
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
from analytics.stats.shares.counts import Counted, estimate_exact_total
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
    return Estimator.make(question, tested).estimate(cell, people)


class _Asked(NamedTuple):
    """A cell, with the `people` who were asked and the whole number `n` of them who answered."""

    cell: Cell
    people: float
    n: int

    @property
    def counts(self) -> list[float]:
        return [count or 0 for count in self.cell.counts]

    def make_figures(self, **own: Any) -> QuestionFigures:
        """Join a shape's `own` figures with those that every question has."""
        cell, apart = self.cell, self.cell.not_applicable
        apart = None if apart is None else round(clip(apart, 0, self.people))
        own.setdefault("n", self.n)
        return QuestionFigures(**own, noise=cell.noise, not_applicable=apart, asked=cell.asked)


class Estimator(ABC):
    """Estimates one question, in one cell after another. Each shape of results has a subclass.

    Only everyone's answers are `tested` for their fit, since among many groups some would fail.
    """

    def __init__(self, question: Question, tested: bool) -> None:
        self.question, self.design, self.tested = question, question.design, tested

    @staticmethod
    def make(question: Question, tested: bool = False) -> "Estimator":
        return _ESTIMATORS[question.answer_type.shape](question, tested)

    @cached_property
    def outcome(self) -> Outcome:
        return Outcome.choose(self.question)

    def estimate(self, cell: Cell, people: float) -> QuestionFigures:
        """Estimate from a cell's counts. `people` is the number who were asked."""
        n = round(min(cell.n, people) if cell.noise else cell.n) if cell.n >= 1 else 0
        asked = _Asked(cell, people, n)
        return self.estimate_answers(asked) if n else asked.make_figures()

    @abstractmethod
    def estimate_answers(self, asked: _Asked) -> QuestionFigures: ...

    def estimate_yeses(self, asked: _Asked) -> QuestionFigures:
        count = asked.cell.count_yes(self.outcome, asked.people) or YesCount(0, 0)
        return asked.make_figures(**vars(Counted(count, self.outcome.design).estimate()))

    def estimate_each(self, asked: _Asked, labels: Sequence[str], among: int) -> list[ChoiceResult]:
        """Estimate each count against the rest. A count that was withheld gives only its label."""
        return [
            ChoiceResult.from_share(label, Counted(count, self.design).estimate())
            if (count := asked.cell.count_one(place, among, asked.people))
            else ChoiceResult(label)
            for place, label in enumerate(labels)
        ]

    def estimate_together(
        self, asked: _Asked, labels: Sequence[str], whole: Sequence[int]
    ) -> list[ChoiceResult]:
        """Make the counts and the estimates add up. Each interval still stands on its own."""
        apart = self.estimate_each(asked, labels, len(whole))
        shares = fit_distribution(whole, self.design)
        return [
            replace(choice, count=count, estimate=share)
            for choice, count, share in zip(apart, whole, shares, strict=True)
        ]


class _YesNoEstimator(Estimator):
    def estimate_answers(self, asked: _Asked) -> QuestionFigures:
        figures = self.estimate_yeses(asked)
        if self.tested and not self.design.forces_answers:
            return self._check_method(asked.cell, figures)
        return figures

    def _check_method(self, cell: Cell, figures: QuestionFigures) -> QuestionFigures:
        """Check a method that people carry out in their heads. Its overall counts are exact."""
        yes, n, design = int(cell.counts[0] or 0), int(cell.n), self.design
        if_random = [
            IfRandom(people, **{each.name: getattr(share, each.name) for each in fields(Estimate)})
            for people in ASSUMED
            for share in [estimate_exact_total(yes, n, allow_for_random_answers(design, people))]
        ]
        fit, warnings = None, figures.warnings
        if cell.second_half:
            second = YesCount(*cell.second_half)
            first = YesCount(yes, n).leave_out(second)
            fit = compare_samples({"0": Counted(first, design), "1": Counted(second, design)}).test
        if fit and counts_as_evidence(fit.p_value):
            warnings = [*warnings, "halves_disagree"]
        return replace(figures, if_random=if_random, fit=fit, warnings=warnings)


class _ChoiceEstimator(Estimator):
    def estimate_answers(self, asked: _Asked) -> QuestionFigures:
        return self.add_choices(asked, asked.make_figures())

    def add_choices(self, asked: _Asked, figures: QuestionFigures) -> QuestionFigures:
        labels, cell = self.question.choices, asked.cell
        if None in cell.counts:
            choices = self.estimate_each(asked, labels, len(labels))
            return replace(figures, choices=choices, warnings=[])
        counts = asked.counts
        whole = self.round_counts(counts, figures) if cell.noise else list(map(int, counts))
        warnings = [] if cell.noise else find_choice_misfit(whole, self.design)
        choices = self.estimate_together(asked, labels, whole)
        return replace(figures, choices=choices, warnings=warnings)

    def round_counts(self, counts: Sequence[float], figures: QuestionFigures) -> list[int]:
        return round_counts(counts, figures.n or 0)


class _ScaleEstimator(_ChoiceEstimator):
    def estimate_answers(self, asked: _Asked) -> QuestionFigures:
        figures, cell = self.estimate_yeses(asked), asked.cell
        if len(cell.counts) == 1:  # This table has only the favourable answers and the rest.
            return figures
        figures = self.add_choices(asked, figures)
        if None in cell.counts:
            return figures
        points, counts, design = self.question.answer_type.points, asked.counts, self.design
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


class _TickEstimator(Estimator):
    def estimate_answers(self, asked: _Asked) -> QuestionFigures:
        return asked.make_figures(choices=self.estimate_each(asked, self.question.choices, among=2))


class _NumberEstimator(Estimator):
    def estimate_answers(self, asked: _Asked) -> QuestionFigures:
        if asked.cell.noise:
            return self._estimate_from_ranges(asked)
        numbers, ranges = self.question.answer_type.points, self.question.answer_type.ranges
        exact = list(map(int, asked.counts))
        whole = [sum(exact[code] for code in codes) for codes in ranges.values()]
        mean, interval = estimate_number_mean(numbers, exact)
        return asked.make_figures(
            mean=mean,
            mean_interval=interval,
            median=find_median(numbers, exact),
            ranges=self.estimate_together(
                asked._replace(cell=Cell(asked.n, whole)), list(ranges), whole
            ),
        )

    def _estimate_from_ranges(self, asked: _Asked) -> QuestionFigures:
        """Estimate from the ranges' counts, allowing for an answer anywhere within its range."""
        numbers, ranges = self.question.answer_type.points, self.question.answer_type.ranges
        counts = asked.counts
        spans = [(numbers[codes[0]], len(codes)) for codes in ranges.values()]
        middles = [first + (width - 1) / 2 for first, width in spans]
        mean, (low, high) = estimate_noisy_mean(middles, counts, asked.cell.noise, DIRECT)
        slack = max(width - 1 for _, width in spans) / 2
        passed = np.cumsum(counts)
        place = int(np.argmax(passed >= passed[-1] / 2))
        (first, width), into = spans[place], 1 - (passed[place] - passed[-1] / 2) / counts[place]
        return asked.make_figures(
            mean=mean,
            mean_interval=[
                clip(end, numbers[0], numbers[-1]) for end in (low - slack, high + slack)
            ],
            median=float(first + min(math.floor(into * width), width - 1)),
            ranges=self.estimate_together(asked, list(ranges), round_counts(counts, asked.n)),
        )


class _ListEstimator(Estimator):
    def estimate_answers(self, asked: _Asked) -> QuestionFigures:
        rows = read_list_counts(self.question, asked.cell.counts)
        share = rows.estimate_overall() if self.tested else rows.estimate()
        return asked.make_figures(**vars(share))


_ESTIMATORS: dict[str, type[Estimator]] = {
    YesNo.shape: _YesNoEstimator,
    OneChoice.shape: _ChoiceEstimator,
    Scale.shape: _ScaleEstimator,
    TickAll.shape: _TickEstimator,
    WholeNumber.shape: _NumberEstimator,
    ItemCount.shape: _ListEstimator,
}


def read_list_counts(question: Question, counts: Sequence[float | None] | None) -> ListRows:
    """Turn the number of people who gave each code into a list's rows. None means nobody."""
    people = np.zeros(question.answer_type.counted) if counts is None else np.array(counts, float)
    return spread_counts(*np.split(people, [len(question.items) + 1]))
